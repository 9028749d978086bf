"""The tree's diagram, drawn by Matplotlib with one unit to a point."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from exactree.criteria import Criterion
from exactree.presentation.figures import marks_for
from exactree.presentation.pictures.style import BOLD, Picture, styled
from exactree.tree import Tree
from exactree.tree.drawing.diagram import MAX_NODES, lay_out
from exactree.tree.drawing.shapes import Box, Shape, Words

MAX_PIXELS = 12_000


def _draw(axes: Axes, shape: Shape) -> None:
    if isinstance(shape, Box):
        corners = f"round,pad=0,rounding_size={6 if shape.outline else 0}"
        box = FancyBboxPatch((shape.x, shape.y), shape.width, shape.height, corners, lw=shape.pen)
        box.set(facecolor=shape.fill, edgecolor=shape.outline or "none")
        axes.add_artist(box)
    elif isinstance(shape, Words):
        words = axes.text(shape.x, shape.y, shape.text, ha="center", color=shape.colour)
        words.set(size=shape.size, **BOLD if shape.bold and shape.text.isascii() else {})
    else:
        axes.plot(*zip(*shape.points, strict=True), color=shape.colour, lw=shape.pen, zorder=0)


@styled
def draw_tree(
    tree: Tree,
    max_nodes: int = MAX_NODES,
    *,
    impurity: str | Criterion | None = None,
    record: Any = None,
) -> Picture:
    """The tree from the top, as far as `max_nodes` reach. The figure is as large as it needs.

    `impurity` names the measure to show at each node, and `record` is a row to follow.
    """
    diagram = lay_out(tree, max_nodes, marks_for(tree, impurity, record))
    inches = diagram.width / 72, diagram.height / 72
    figure = Picture(inches, dpi=min(120, MAX_PIXELS / max(inches)))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, diagram.width), ylim=(diagram.height, 0))
    axes.set_axis_off()
    for shape in diagram.shapes():
        _draw(axes, shape)
    return figure
