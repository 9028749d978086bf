"""The notes' §5: pre-pruning, and the reasons why a node is a leaf."""

from enum import Enum
from fractions import Fraction

from exactree.candidate import Split
from exactree.criteria import Criterion
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.exact import Exact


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


def weighted_gain(split: Split, records: Records, criterion: Criterion) -> Exact:
    """A split's score times its node's share of the whole tree's weight.  [STOP-5]"""
    return split.score(criterion) * Fraction(records.weight, records.data.total_weight)


def limit_on_node(records: Records, depth: int, rules: Dialect) -> Stop | None:
    """The limit that keeps a node from being split at all, if any."""
    if rules.max_depth is not None and depth >= rules.max_depth:  # [STOP-1]
        return Stop.DEPTH
    if len(records) < rules.min_split:  # [STOP-2]
        return Stop.SIZE
    if rules.min_split_weight and records.weight < rules.min_split_weight:  # [STOP-2]
        return Stop.SIZE
    least = rules.min_impurity
    if least and rules.criterion.impurity(records.scaled_counts) < least:  # [STOP-4]
        return Stop.IMPURITY
    return None


def limit_on_gain(split: Split, records: Records, rules: Dialect) -> Stop | None:
    """The limit that a node's best split falls short of, if any."""
    if rules.min_gain and split.score(rules.criterion) < rules.min_gain:  # [STOP-5]
        return Stop.GAIN
    least = rules.min_weighted_gain
    if least and weighted_gain(split, records, rules.criterion) < least:  # [STOP-5]
        return Stop.GAIN
    if not rules.zero_gain and not split.score(rules.criterion):  # [STOP-6]
        return Stop.ZERO_GAIN
    return None
