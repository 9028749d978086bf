"""The paper's two-stage tree."""

from exactree.directions import LDA, Axes
from exactree.pruning.refinement import Refined
from exactree.rules import Dialect, Limits
from exactree.rules.widest_gap import widest_gap

_REFINED = Refined(default_folds=5)

# [TSDT-1]
TSDT = Dialect(
    "tsdt",
    directions=(Axes(), LDA(least=0.1, with_means=True)),
    tie_break=widest_gap,
    limits=Limits(min_leaf=2, zero_gain=False),
    pruning=_REFINED,
    pruners={"ccp": _REFINED.keeping_normals(), "refined": _REFINED},
)
