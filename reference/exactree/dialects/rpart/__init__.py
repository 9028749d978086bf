"""The rules of R's rpart, for classification."""

from dataclasses import dataclass

from exactree.candidate import Gap
from exactree.conventions import Midpoint
from exactree.data import Table
from exactree.dialect import Dialect
from exactree.dialects.rpart.pruning import ComplexityParameter
from exactree.dialects.rpart.selection import BestOfPrefixes
from exactree.dialects.rpart.surrogates import BySurrogates, below_midpoint
from exactree.tree import Hyperplane, Normal, Preprocessing


@dataclass(frozen=True, slots=True)
class BelowMidpoint:
    """The test is x < (a + b)/2, in double precision.  [RPART-4]"""

    def __call__(self, normal: Normal, gap: Gap, table: Table) -> Hyperplane:
        if gap.above is None or normal.axis is None:
            return Midpoint()(normal, gap, table)
        return below_midpoint(normal, gap.below, gap.above)

    def objection(self, test: Hyperplane, gap: Gap, table: Table) -> str | None:
        return None if test == self(test.normal, gap, table) else "RPART-4"


# [RPART-1] [RPART-2]
RPART = Dialect(
    "rpart",
    preprocessing=Preprocessing(drop_blank_rows=True),
    selection=BestOfPrefixes(),
    placement=BelowMidpoint(),
    missing=BySurrogates(),
    max_depth=30,
    min_split=20,
    min_leaf=7,
    zero_gain=False,
    pruning=ComplexityParameter(),
    pruners={"cp": ComplexityParameter()},
)
