"""A dialect: one frozen record of rules, which drives both `fit` and `audit`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, Protocol, Self

from exactree.candidate import Feature, Gap, Objection, Split
from exactree.conventions import BestChild, Midpoint
from exactree.criteria import GINI, Criterion
from exactree.data import Attribute, Dataset, Records, Table
from exactree.errors import DataError
from exactree.exact import Exact, Rational
from exactree.geometry import Axes
from exactree.parallel import Observer
from exactree.tree import Condition, Hyperplane, Normal, Preprocessing, Recipe, Route, Tree, Voting
from exactree.tree.structure import Edges

if TYPE_CHECKING:
    from concurrent.futures import Executor

NominalRule = Literal["multiway", "binary", "one_vs_rest"]
OrdinalRule = Literal["multiway", "binary", "intervals"]
# Each α of the cost-complexity sequence, from the lowest up, with the branches that it cuts.
Links = Iterable[tuple[Exact, list[int]]]


@dataclass(frozen=True)
class Dialect:
    """The rules that define a set of legal trees, and its canonical member.  [DIAL-1]"""

    name: str = "custom"
    preprocessing: Preprocessing = field(default_factory=Preprocessing)

    # The candidates
    directions: tuple[Finder, ...] = (Axes(),)  # none: the user has waived them
    nominal_split: NominalRule | None = "binary"  # None: nominal columns are refused
    ordinal_split: OrdinalRule = "binary"
    separates: Callable[[float, float], bool] | None = None  # which neighbours on an axis are cut
    missing: MissingRule = field(default_factory=BestChild)

    # The choice among them
    criterion: Criterion = GINI
    threshold_criterion: Criterion | None = None  # for step 3a, where that has its own
    selection: Selection | None = None  # a peer's own step 3
    tie_break: Callable[[Sequence[Split], Records], Split] | None = None  # None: the first
    placement: Placement = field(default_factory=Midpoint)

    # Pre-pruning. A limit that is met exactly does not stop growth, except for depth.
    max_depth: int | None = None
    max_leaves: int | None = None
    by_level: bool = False  # audit: that budget is spent level by level, and not best first
    min_split: int = 2
    min_split_weight: Rational = 0
    min_leaf: int = 1
    min_leaf_weight: Rational = 0
    min_leaf_share: Rational = 0
    two_children_suffice: bool = False  # else every child must be large enough
    min_impurity: Rational = 0
    min_gain: Rational = 0
    min_weighted_gain: Rational = 0
    zero_gain: bool = True

    # Post-pruning
    collapse: Pruner | None = None  # a pass that a peer counts as part of growth
    pruning: Pruner | None = None
    pruners: Mapping[str, Pruner] = field(default_factory=dict, hash=False)  # own, for `prune=`

    # What other learners do, which `audit` judges and `fit` does not grow
    max_features: int | None = None  # the columns that each node draws
    draws_past_constants: bool = False  # the draw goes on until some column varies
    random_thresholds: bool = False  # each drawn column offers one threshold, drawn at random
    edges: Edges | Literal["used"] | None = None
    max_bins: int | None = None
    cuts: tuple[Sequence[float] | None, ...] | None = None  # the last double left of each edge
    impute: Literal["mean", "median", "zero"] | None = None
    zero_weights_count: bool = False
    stops_below_zero: bool = False  # a gain of 0 that comes out negative in floats makes a leaf
    unknown_settings: str = ""  # those of a peer that no rule here describes

    seed: int = 0
    voting: Voting = field(default_factory=Voting)
    precision: Rational = Fraction(1, 2**52)  # the float epsilon of a learner under audit
    leeway: Rational = 0  # what the audit adds to a selection's own limits on weight  [AUD-5]
    # How `dialects.resolve` made this record. A changed copy has none, as no name describes it.
    recipe: Recipe | None = field(default=None, init=False, compare=False, repr=False)

    def on(self, data: Dataset) -> Self:
        """The rules for the nodes of one data set, where a share of its weight is a weight."""
        for attribute in data.table.attributes:
            is_flag = all(isinstance(value, bool) for value in attribute.values)
            if attribute.kind == "nominal" and self.nominal_split is None and not is_flag:
                raise DataError(
                    f"column {attribute.name!r} is nominal, which the {self.name} dialect does "
                    "not split; encode it as numbers, or use the cart dialect"
                )
        least = max(self.min_leaf_weight, self.min_leaf_share * data.total_weight)
        return replace(self, min_leaf_weight=least, min_leaf_share=0)

    def changed(self, **rules: Any) -> Self:
        """A copy for an audit, which still names the options that its report lists.  [AUD-10]"""
        copy = replace(self, **rules)
        object.__setattr__(copy, "recipe", self.recipe)
        return copy

    def root(self, data: Dataset) -> Records:
        """The records that a tree starts from."""
        return Records.of(data)

    def share(self, records: Records) -> Rational:
        """What a split's score at a node is multiplied by, to give what it gains the tree."""
        return Fraction(records.weight, records.data.total_weight)

    def split_rule(self, attribute: Attribute) -> NominalRule | OrdinalRule:
        """How the values of a nominal or ordinal attribute may be grouped."""
        return self.ordinal_split if attribute.kind == "ordinal" else self.nominal_split or "binary"

    def has_cut(self, normal: Normal, below: float, above: float) -> bool:
        """Whether a threshold may lie between two neighbouring values.  [SPLIT-4] [BIN-1]"""
        if normal.axis is None or self.random_thresholds:
            return True
        if self.cuts is not None and (cuts := self.cuts[normal.axis]) is not None:
            return bisect_left(cuts, below) < bisect_left(cuts, above)
        return self.separates is None or self.separates(below, above)

    @property
    def limits_size(self) -> bool:
        return self.min_leaf > 1 or bool(self.min_leaf_weight)

    def least_weight(self, scale: int) -> int:
        """The least scaled weight of a large enough child."""
        return -(-self.min_leaf_weight.numerator * scale // self.min_leaf_weight.denominator)

    def admits(self, rows: Sequence[int], table: Sequence[Sequence[int]], scale: int) -> bool:
        """Whether these non-empty children are large enough.  [STOP-3]"""
        least = self.least_weight(scale)
        large = [n >= self.min_leaf and sum(c) >= least for n, c in zip(rows, table, strict=True)]
        return sum(large) >= 2 if self.two_children_suffice else all(large)


class Finder(Protocol):
    """The paper's search function: candidate normals for a node's records.  [TWO-2] [DIR-1]"""

    def __call__(self, records: Records, rules: Dialect, /) -> Sequence[Normal]: ...


class Selection(Protocol):
    """Which candidates may win at a node, for a peer that does not simply take the best."""

    def winners(
        self, search: Search, features: Sequence[Feature], rules: Dialect, *, ties: bool = True
    ) -> list[Split]:
        """The legal splits, the canonical one first. With `ties` false, the first is enough."""

    def objection(
        self, split: Split, search: Search, features: Sequence[Feature], rules: Dialect
    ) -> Objection | None:
        """None if a candidate is legal."""


class Placement(Protocol):
    """Where in its gap a threshold goes."""

    def __call__(self, normal: Normal, gap: Gap, table: Table) -> Hyperplane: ...

    def objection(self, test: Hyperplane, gap: Gap, table: Table) -> str | None:
        """The clause that a test in the right gap breaks, for a peer that has a rule of its own."""


class MissingRule(Protocol):
    """What is done with a record that lacks the tested value."""

    @property
    def joins(self) -> bool:
        """Whether the missing rows join a child while a split is scored, or are set aside."""

    @property
    def spreads(self) -> bool:
        """Whether they then go to every child, with fractions of their weight."""

    def route(self, split: Split, test: Condition, search: Search, /) -> Route:
        """The canonical route for the branch that makes `split` by `test`."""

    def objection(
        self, route: Route, split: Split, test: Condition, search: Search, /
    ) -> Objection | None:
        """None if another route is legal too."""


class Pruner(ABC):
    """A way to cut back a tree.  [TWO-7]"""

    @abstractmethod
    def __call__(self, tree: Tree, data: Dataset, rules: Dialect, engine: Engine) -> Tree:
        """Prune a tree whose counts are true. `data` is preprocessed, and is `divide`'s second."""

    def divide(self, data: Dataset, seed: int) -> tuple[Dataset, Dataset]:
        """The rows to grow on, and the rows to prune on."""
        return data, data

    def keeping_normals(self) -> Pruner:
        """The same rule, without any step that turns a hyperplane."""
        return self

    def objections(
        self, tree: Tree, data: Dataset, rules: Dialect, engine: Engine
    ) -> Iterable[tuple[int, Objection]]:
        """By node, what shows that a tree is not this pruner's result, whatever it came from."""
        return ()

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
    def draws_rows(self) -> bool:
        """Whether the result depends on a random division of the rows."""
        return False


class Search(Protocol):
    """A way to find the splits of one node's records. Every search leads to the same tree."""

    @property
    def records(self) -> Records: ...

    def contenders(
        self,
        features: Sequence[Feature],
        rules: Dialect,
        *,
        rival: Split | None = None,
        slack: float = 0,
        floor: float | None = None,
        ties: bool = True,
    ) -> list[Split]:
        """Candidates in canonical order, including each within `slack` of the best score.  [FAST-1]

        One that scores below `rival` may be left out, and so may one whose gain is more than
        `slack` below `floor`. With `ties` false, so may one that merely equals the rival or an
        earlier candidate.
        """

    def known(self, normal: Normal) -> tuple[int, int]:
        """The rows that have a value along a normal, and their scaled weight."""

    def cut_count(self, normal: Normal, rules: Dialect) -> int:
        """How many candidates a normal has when the missing rows are set aside."""

    def descend(self, parts: Sequence[Records]) -> Sequence[Search]:
        """The searches of the node's children."""

    def over(self, records: Records) -> Search:
        """A search of the same kind, for any other records."""


@dataclass(frozen=True, slots=True)
class Engine:
    """How a run is carried out. Nothing here changes its result."""

    search: Callable[[Records], Search]
    weakest_links: Callable[[Tree, dict[int, Exact]], Links] | None = None  # None: by definition
    observer: Observer | None = None
    executor: Executor | None = None

    def announce(self, event: object) -> None:
        if self.observer is not None:
            self.observer(event)

    def alone(self) -> Engine:
        """For a part of the run that a worker may take: serial, and with no events."""
        return replace(self, observer=None, executor=None)
