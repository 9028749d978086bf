"""The rules of scikit-learn's DecisionTreeClassifier."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from exactree.candidate import Feature, Gap, Objection, Split, beaten_by, optimal
from exactree.conventions import Midpoint
from exactree.data import Records, Table
from exactree.dialect import Dialect, Search
from exactree.exact import decimal_value
from exactree.pruning import CostComplexity
from exactree.splits import admissible, grouped, tally
from exactree.tree import Condition, Hyperplane, Normal, Preprocessing, Route, ToChild

_LEAST_GAP = array("f", [1e-7])[0]


def apart_in_single_precision(below: float, above: float) -> bool:
    """Neighbours are cut only if the upper exceeds the lower plus 1e-7, in float32.  [SK-2]"""
    return above > array("f", [below + _LEAST_GAP])[0]


@dataclass(frozen=True, slots=True)
class HalvesAdded:
    """The threshold is a/2 + b/2 in double precision, and nowhere else.  [SK-3]"""

    def __call__(self, normal: Normal, gap: Gap, table: Table) -> Hyperplane:
        if gap.above is None or normal.axis is None:
            return Midpoint()(normal, gap, table)
        return Hyperplane(normal, decimal_value(gap.below / 2 + gap.above / 2))

    def objection(self, test: Hyperplane, gap: Gap, table: Table) -> str | None:
        return None if test == self(test.normal, gap, table) else "SK-3"


@dataclass(frozen=True, slots=True)
class LearntSide:
    """As by default, but an unforeseen missing value goes where most rows went.  [SK-4]"""

    joins, spreads = True, False

    def route(self, split: Split, test: Condition, search: Search) -> Route:
        if split.missing is not None:
            return ToChild(split.missing, learnt=True)
        return ToChild(0 if split.rows[0] > split.rows[1] else 1)

    def objection(
        self, route: Route, split: Split, test: Condition, search: Search
    ) -> Objection | None:
        if split.missing is None and isinstance(route, ToChild):
            expected = self.route(split, test, search)
            if expected != ToChild(route.child):
                return Objection(
                    "SK-4", "a missing value should go to the child with more rows, or right"
                )
        return None


def _share(records: Records, counts: Sequence[int]) -> Fraction:
    """The first class's share of some records, or their mean target."""
    if records.data.classes:
        return Fraction(counts[0], sum(counts))
    return Fraction(*records.unscaled(counts))


def _ordered_partitions(records: Records, attribute: int, rules: Dialect) -> list[Split]:
    """The cuts of the categories in the order of their class shares, between unequal shares."""
    counted = tally(records, attribute)
    shares = {int(v): _share(records, each.counts) for v, each in counted.bins.items()}
    sides = (
        sorted(tuple(v for v in shares if (shares[v] <= last) == low) for low in (True, False))
        for last in sorted(set(shares.values()))[:-1]
    )
    return admissible(counted, [grouped(counted, tuple(groups)) for groups in sides], rules)


@dataclass(frozen=True, slots=True)
class OrderedCategories:
    """Only Breiman's ordering is tried, although a leaf limit may rule out its best cut.  [SK-8]"""

    is_by_score = True

    def winners(
        self, search: Search, features: Sequence[Feature], rules: Dialect, *, ties: bool = True
    ) -> list[Split]:
        splits = search.contenders([f for f in features if isinstance(f, Normal)], rules, ties=ties)
        for attribute in (feature for feature in features if isinstance(feature, int)):
            splits += _ordered_partitions(search.records, attribute, rules)
        return optimal(splits, rules.criterion)

    def objection(
        self, split: Split, search: Search, features: Sequence[Feature], rules: Dialect
    ) -> Objection | None:
        rivals = self.winners(search, features, rules, ties=False)
        return beaten_by(rivals, split, rules.criterion, "GAIN-4")


def with_categories(rules: Dialect) -> Dialect:
    """The rules for a model with categorical columns.  [SK-8]"""
    is_limited = rules.limits_size or rules.min_leaf_share
    selection = OrderedCategories() if is_limited and not rules.random_thresholds else None
    return rules.changed(nominal_split="binary", selection=selection)


# [SK-1]
SKLEARN = Dialect(
    "sklearn",
    preprocessing=Preprocessing(float32=True),
    nominal_split=None,
    separates=apart_in_single_precision,
    placement=HalvesAdded(),
    missing=LearntSide(),
    draws_past_constants=True,
    stops_below_zero=True,  # [SK-9]
    pruners={"ccp": CostComplexity(risk="impurity", zero_prunes=False)},  # [SK-7]
)
