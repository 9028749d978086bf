"""rpart's rule for missing values: other columns' splits stand in for the branch's test."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from exactree.candidate import Gap, Objection, Split
from exactree.conventions import SetAside
from exactree.criteria import ERROR
from exactree.data import Records
from exactree.dialect import Dialect, Search
from exactree.errors import OptionError
from exactree.exact import decimal_value
from exactree.splits import tally
from exactree.tree import (
    Condition,
    Grouping,
    Hyperplane,
    Normal,
    Route,
    Stay,
    Surrogate,
    Surrogates,
    ToChild,
    partition,
)
from exactree.tree.text import shown_counts

# A cut agrees with the primary split as far as it would classify the rows by their side.
_BY_AGREEMENT = Dialect(criterion=ERROR, missing=SetAside(), min_leaf=2)


class StandIn(NamedTuple):
    """A surrogate, and the scaled weight that it sends the same way as the primary split."""

    agreement: int
    surrogate: Surrogate


def below_midpoint(normal: Normal, below: float, above: float) -> Hyperplane:
    """The test x < (a + b)/2, in doubles; or x < b, where the midpoint rounds to a.  [RPART-4]"""
    middle = below / 2 + above / 2
    return Hyperplane(normal, decimal_value(middle if middle > below else above), strict=True)


def left_child(table: Sequence[Sequence[int]]) -> int:
    """The child with the lower mean class index, or the second if they are equal.  [RPART-4]"""
    means = [Fraction(sum(c * n for c, n in enumerate(row)), sum(row) or 1) for row in table]
    return 0 if means[0] < means[1] else 1


def known_left(test: Condition, records: Records) -> int:
    """The child that rpart calls left. Of a factor's groups, the second has the last value."""
    parts = partition(records, test, Stay())
    table = [part.scaled_counts for part in parts]
    if isinstance(test, Grouping) and max(test.groups[0]) > max(test.groups[1]):
        return 1 - left_child(table[::-1])
    return left_child(table)


def larger(sizes: Sequence[int]) -> ToChild | Stay:
    """The larger of two children; between equals a row stays where it is.  [RPART-6]"""
    return Stay() if sizes[0] == sizes[1] else ToChild(int(sizes[1] > sizes[0]))


def by_side(test: Condition, records: Records) -> Records:
    """The rows that a test places, with the child that each goes to as its class."""
    if test.arity != 2:
        raise OptionError(
            f"surrogates stand in for binary splits, and one has {test.arity} branches"
        )
    sides = [sorted(part.rows) for part in partition(records, test, Stay())]
    data = replace(records.data, classes=(0, 1))
    return Records(data, dict(enumerate(sides)), records.weights, records.scale)


def agreement_of(surrogate: Surrogate, sides: Records) -> int:
    parts = partition(sides, surrogate.test, Stay())
    return sum(p.scaled_counts[child] for p, child in zip(parts, surrogate.children, strict=True))


def _cut_stand_in(attribute: int, search: Search, records: Records) -> StandIn | None:
    """The lowest cut that agrees best, with two rows on each side.  [RPART-5]"""
    table, sides = records.data.table, search.records
    is_numeric = table.attributes[attribute].is_numeric
    feature = Normal.along(attribute) if is_numeric else attribute
    least_gain = 1 / sum(sides.scaled_counts)
    found = search.contenders([feature], _BY_AGREEMENT, floor=least_gain, ties=False)
    if not found:
        return None
    best = max(found, key=lambda split: sum(map(max, split.table)))
    below = best.shape.below if isinstance(best.shape, Gap) else best.shape[0][-1]
    # The next value may be that of a row which the primary split cannot place.
    above = min(x for x in map(table.columns[attribute].__getitem__, records.rows) if x > below)
    test: Condition
    if isinstance(feature, Normal):
        test = below_midpoint(feature, below, above)
    else:
        values, cut = tuple(range(len(table.attributes[feature].values))), int(below + above) // 2
        test = Grouping(feature, (values[: cut + 1], values[cut + 1 :]))
    children = (0, 1) if best.table[0][0] > best.table[0][1] else (1, 0)
    return StandIn(sum(map(max, best.table)), Surrogate(test, children))


def _factor_stand_in(attribute: int, sides: Records, left: int) -> StandIn | None:
    """Each value goes with most of its weight. Two rows must agree, and two not.  [RPART-5]"""
    weights = {int(v): b.counts for v, b in tally(sides, attribute).bins.items()}
    totals = [sum(counts[side] for counts in weights.values()) for side in (0, 1)]
    on_tie = left if totals[left] > totals[1 - left] else 1 - left
    way = {v: on_tie if a == b else int(b > a) for v, (a, b) in weights.items()}
    rows = weights
    if sides.weights is not None:
        counted = tally(Records(sides.data, sides.by_class, None, 1), attribute)
        rows = {int(v): b.counts for v, b in counted.bins.items()}
    if min(sum(rows[v][way[v] ^ differ] for v in way) for differ in (0, 1)) < 2:
        return None
    children = (0, 1) if way[min(way)] == 0 else (1, 0)
    test = Grouping(attribute, tuple(tuple(v for v in way if way[v] == side) for side in children))
    return StandIn(sum(map(max, weights.values())), Surrogate(test, children))


def _column_of(test: Condition) -> int | None:
    return test.attribute if isinstance(test, Grouping) else test.normal.axis


def stand_ins(test: Condition, node: Search, sides: Records) -> Iterator[StandIn]:
    """Each other column's best surrogate, if it beats sending every row one way.  [RPART-5]"""
    records = node.records
    search, left = node.over(sides), known_left(test, records)
    for j, attribute in enumerate(records.data.table.attributes):
        if j == _column_of(test):
            continue
        if attribute.kind == "nominal":
            found = _factor_stand_in(j, sides, left)
        else:
            found = _cut_stand_in(j, search, records)
        if found is not None and found.agreement > max(sides.scaled_counts):
            yield found


def _best(found: list[StandIn], count: int) -> list[StandIn]:
    return sorted(found, key=lambda stand_in: -stand_in.agreement)[:count]


@dataclass(frozen=True, slots=True)
class BySurrogates:
    """By the surrogates that agree best, and failing those to the heavier child.  [RPART-6]"""

    max_surrogates: int = 5
    follows_majority: bool = True
    joins, spreads = False, False

    def _rankings(self, test: Condition, search: Search, sides: Records) -> list[list[StandIn]]:
        """rpart's own list, and the best. With room for two, a new best drops both.  [RPART-5]"""
        found = list(stand_ins(test, search, sides)) if self.max_surrogates else []
        kept: list[StandIn] = []
        for new in found:
            is_lost = self.max_surrogates == len(kept) == 2 and new.agreement > kept[0].agreement
            kept = [new] if is_lost else _best([*kept, new], self.max_surrogates)
        return [kept, _best(found, self.max_surrogates)]

    def fallback(self, sides: Records) -> ToChild | Stay:
        """In training, rpart finds the heavier child only while it looks for surrogates."""
        goes_on = self.follows_majority and self.max_surrogates
        return larger(sides.scaled_counts) if goes_on else Stay()

    def is_fallback_open(self, sides: Records) -> bool:
        """Equal sums of fractional weights need not be equal in floats."""
        is_tied = sides.scale > 1 and len(set(sides.scaled_counts)) == 1
        return is_tied and self.follows_majority and self.max_surrogates > 0

    def route(self, split: Split, test: Condition, search: Search) -> Route:
        sides = by_side(test, records := search.records)
        tests = tuple(stand_in.surrogate for stand_in in self._rankings(test, search, sides)[0])
        route = Surrogates(tests, self.fallback(sides))
        if not self.follows_majority:
            return route
        return with_sizes(route, [len(part) for part in partition(records, test, route)])

    def objection(
        self, route: Route, split: Split, test: Condition, search: Search
    ) -> Objection | None:
        """Surrogates that agree equally well are equally legal."""
        if not isinstance(route, Surrogates):
            return Objection("RPART-6", "a row that lacks the value should be placed by surrogates")
        sides = by_side(test, search.records)
        own, best = ([s.agreement for s in each] for each in self._rankings(test, search, sides))
        found = [agreement_of(surrogate, sides) for surrogate in route.tests]
        if found not in (own, best):
            ours, theirs = (shown_counts(sides.unscaled(weights)) for weights in (found, best))
            return Objection(
                "RPART-5", f"the surrogates agree on the weights {ours}, the best on {theirs}"
            )
        if route.fallback != self.fallback(sides) and not self.is_fallback_open(sides):
            return Objection(
                "RPART-6", "a row that no surrogate places does not go where it should"
            )
        return None


def with_sizes(route: Surrogates, rows: Sequence[int]) -> Surrogates:
    """In prediction the last resort is the child with more training rows.  [RPART-6]"""
    later = larger(rows)
    return route if later == route.fallback else replace(route, in_prediction=later)
