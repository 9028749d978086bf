"""Our tuned recipe for two-stage trees. The paper's own rules are `textbook.PAPER`."""

from exactree.dialect import Dialect
from exactree.dialects.tsdt.refinement import Refined
from exactree.dialects.tsdt.widest_gap import widest_gap
from exactree.directions import LDA, Axes

_REFINED = Refined(default_folds=5)

# [TSDT-1]
TSDT = Dialect(
    "tsdt",
    directions=(Axes(), LDA(least=0.1, with_means=True)),
    tie_break=widest_gap,
    min_leaf=2,
    zero_gain=False,
    pruning=_REFINED,
    pruners={"ccp": _REFINED.keeping_normals(), "refined": _REFINED},
)
