"""Why a node is a leaf: Hunt's base cases, and pre-pruning."""

from dataclasses import dataclass
from enum import Enum
from fractions import Fraction

from exactree.criteria import Criterion
from exactree.data import Records
from exactree.exact import Exact, Rational
from exactree.splits import Split


class Stop(Enum):
    """A reason to stop, with its clause."""

    EMPTY = "HUNT-3", "no record reaches the node"
    PURE = "HUNT-2", "its records are all of one class"
    NO_SPLIT = "HUNT-4", "no allowed split divides its records"
    DEPTH = "STOP-1", "it is at the depth limit"
    SIZE = "STOP-2", "it has too few records to split"
    IMPURITY = "STOP-4", "its impurity is below the limit"
    GAIN = "STOP-5", "its best split gains too little"
    ZERO_GAIN = "STOP-6", "its best split gains nothing"
    LEAF_BUDGET = "STOP-7", "the tree has all the leaves that it may have"

    def __init__(self, clause: str, reason: str) -> None:
        self.clause, self.reason = clause, reason


def weighted_gain(split: Split, records: Records, criterion: Criterion, total: Rational) -> Exact:
    """A split's score times its node's share of the whole tree's weight.  [STOP-5]"""
    return split.score(criterion) * Fraction(records.weight, total)


@dataclass(frozen=True, slots=True)
class Limits:
    """Pre-pruning. A limit that is met exactly does not stop growth, except for depth."""

    max_depth: int | None = None
    min_split: int = 2
    min_split_weight: Rational = 0
    min_leaf: int = 1
    min_leaf_weight: Rational = 0
    min_leaf_share: Rational = 0
    min_impurity: Rational = 0
    min_gain: Rational = 0
    min_weighted_gain: Rational = 0
    zero_gain: bool = True
    max_leaves: int | None = None

    def before_search(self, records: Records, depth: int, criterion: Criterion) -> Stop | None:
        """The limits on the node itself.  [STOP-1] [STOP-2] [STOP-4]"""
        if self.max_depth is not None and depth >= self.max_depth:
            return Stop.DEPTH
        if len(records) < self.min_split:
            return Stop.SIZE
        if self.min_split_weight and records.weight < self.min_split_weight:
            return Stop.SIZE
        if self.min_impurity and criterion.impurity(records.scaled_counts) < self.min_impurity:
            return Stop.IMPURITY
        return None

    def after_search(
        self, split: Split, records: Records, criterion: Criterion, total: Rational
    ) -> Stop | None:
        """The limits on what the best split gains.  [STOP-5] [STOP-6]"""
        if self.min_gain and split.score(criterion) < self.min_gain:
            return Stop.GAIN
        least = self.min_weighted_gain
        if least and weighted_gain(split, records, criterion, total) < least:
            return Stop.GAIN
        if not self.zero_gain and not split.score(criterion):
            return Stop.ZERO_GAIN
        return None
