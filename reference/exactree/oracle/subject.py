"""What is put before the audit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from exactree.data import Dataset, Label
from exactree.dialect import Dialect
from exactree.oracle.findings import Finding
from exactree.tree import Tree


class Scope(IntEnum):
    """How much of a tree can be judged. Each level includes those before it.  [AUD-7]"""

    NOTHING = 0
    COUNTS = 1  # labels and stored statistics
    LIMITS = 2  # no node is split where it must stop, and no child is too small
    THRESHOLDS = 3  # each split is the best on its own feature
    SPLITS = 4  # each split is the best of all
    ALL = 5  # each leaf had to stop


@dataclass(frozen=True)
class Subject:
    """A tree, the data that it was grown on (under the tree's schema), and its rules."""

    tree: Tree
    data: Dataset
    dialect: Dialect
    scope: Scope = Scope.ALL
    unchecked: tuple[str, ...] = ()  # why the scope is narrow, and anything else left unchecked
    predictions: Sequence[Label] | None = field(default=None, repr=False)  # the model's, on `data`
    unpruned: Tree | None = None  # the very tree that was pruned, on the user's word
    refitted: Tree | None = None  # a guess at it, which can confirm but never refute
    member: int | None = None  # its place in an ensemble
    faults: tuple[Finding, ...] = ()  # what an importer found while reading, such as a stored NaN
