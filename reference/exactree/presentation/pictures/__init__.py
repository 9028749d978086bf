"""Pictures drawn with Matplotlib. Each function returns a `Figure`, and leaves pyplot alone."""

from importlib.util import find_spec

if find_spec("matplotlib") is None:
    raise ImportError('pictures need Matplotlib: pip install ".[plot]" in the exactree folder')

from exactree.presentation.pictures.curves import draw_errors, draw_impurity, draw_pruning_path
from exactree.presentation.pictures.regions import draw_regions
from exactree.presentation.pictures.stages import draw_stages
from exactree.presentation.pictures.tree import draw_tree

__all__ = [
    "draw_errors",
    "draw_impurity",
    "draw_pruning_path",
    "draw_regions",
    "draw_stages",
    "draw_tree",
]
