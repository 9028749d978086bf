"""A dialect: one frozen record of rules, which drives both `fit` and `audit`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

from exactree.criteria import GINI, Criterion
from exactree.data import Dataset
from exactree.directions import Axes, Finder
from exactree.exact import Rational
from exactree.rules.missing import BestChild, MissingRule
from exactree.rules.placement import Midpoint, Placement
from exactree.rules.selection import BestScore, Selection, TieBreak
from exactree.rules.stopping import Limits
from exactree.splits.terms import NominalRule, OrdinalRule, Separation
from exactree.tree import Preprocessing, Recipe, Tree, Voting

if TYPE_CHECKING:
    from concurrent.futures import Executor

# Is handed each event of a run as it happens.
Observer = Callable[[object], None]


@dataclass(frozen=True, slots=True)
class Workshop:
    """What a pruner may use besides the tree and its data."""

    dialect: Dialect
    regrow: Callable[[Dataset], Tree]  # grows on other rows by the same rules
    observer: Observer | None = None
    executor: Executor | None = None

    def apply(self, pruner: Pruner, tree: Tree, data: Dataset) -> Tree:
        pruned = pruner(tree, data, self)
        if self.observer is not None:
            self.observer(Pass(pruner, tree, pruned))
        return pruned


@dataclass(frozen=True, slots=True)
class Pass:
    """The event that closes one pass of pruning."""

    pruner: Pruner
    before: Tree
    after: Tree


class Pruner(ABC):
    """A way to cut back a tree.  [TWO-7]"""

    @abstractmethod
    def __call__(self, tree: Tree, data: Dataset, workshop: Workshop) -> Tree:
        """Prune a tree whose counts are true. `data` is preprocessed, and is `divide`'s second."""

    def divide(self, data: Dataset, seed: int) -> tuple[Dataset, Dataset]:
        """The rows to grow on, and the rows to prune on."""
        return data, data

    def nudged(self, error: Rational) -> Pruner:
        """The same rule, inclined to prune by this share of the whole weight more.  [AUD-5]"""
        return self

    @property
    def clause(self) -> str:
        return "TWO-7"

    @property
    def moves_splits(self) -> bool:
        """Whether a split can end up on other rows than it was chosen for."""
        return False

    @property
    def moves_empty_leaves(self) -> bool:
        """Whether an empty leaf can keep its label under a parent with another majority."""
        return False

    @property
    def is_local(self) -> bool:
        """Whether each node's fate follows from its own subtree alone."""
        return True

    @property
    def draws_rows(self) -> bool:
        """Whether the result depends on a random division of the rows."""
        return False


@dataclass(frozen=True)
class Dialect:
    """The rules that define a set of legal trees, and its canonical member.  [DIAL-1]"""

    name: str
    preprocessing: Preprocessing = field(default_factory=Preprocessing)
    directions: tuple[Finder, ...] = (Axes(),)
    nominal_split: NominalRule | None = "binary"  # None: nominal columns are refused
    ordinal_split: OrdinalRule = "binary"
    separates: Separation | None = None
    criterion: Criterion = GINI
    selection: Selection = field(default_factory=BestScore)
    tie_break: TieBreak | None = None  # None: the first in canonical order
    placement: Placement = field(default_factory=Midpoint)
    missing: MissingRule = field(default_factory=BestChild)
    limits: Limits = field(default_factory=Limits)
    collapse: Pruner | None = None  # a pass that the peer counts as part of growth
    pruning: Pruner | None = None
    pruners: Mapping[str, Pruner] = field(default_factory=dict, hash=False)  # own, for `prune=`
    seed: int = 0
    voting: Voting = field(default_factory=Voting)
    precision: Rational = Fraction(1, 2**52)  # the float epsilon of a learner under audit
    # How `dialects.resolve` made this record. A changed copy has none, as no name describes it.
    recipe: Recipe | None = field(default=None, init=False, compare=False, repr=False)
