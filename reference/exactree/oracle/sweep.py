"""The oracle's own search: one pass along each normal, in sorted order.

Floats only shortlist; exact scores choose. Nothing here comes from `fast/`.
"""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from operator import add, lt, sub

from exactree.candidate import Feature, Gap, Split
from exactree.criteria import GINI, Criterion
from exactree.data import Records
from exactree.dialect import Dialect, Engine
from exactree.dialects.numeric.records import NumericRecords
from exactree.oracle.bars import Bars
from exactree.oracle.statistics import ClassWeights, Hopeful, Statistic, is_packed
from exactree.oracle.totals import statistic_of
from exactree.partitions import cheapest_first
from exactree.splits import Definition
from exactree.tree import Normal, Projection

# A child with less than this share of its parent's rows sorts them afresh.
INHERITING_SHARE = 1 / 8


@dataclass(slots=True)
class Ordering:
    """A node's rows in the order of a normal, with those that lack a value at one end or aside."""

    normal: Normal
    projection: Projection
    rows: Sequence[int]
    cuts: range  # how many of the rows may lie on the left
    missing: int | None = None  # the child that the rows with no value join
    aside: int = 0

    def gap(self, cut: int) -> Gap:
        values = self.projection.values
        below, above = values[self.rows[cut - 1]], values[self.rows[cut]]
        return Gap(below, above if above == above else None, self.projection.denominator)

    def has_cut(self, cut: int, rules: Dialect) -> bool:
        gap = self.gap(cut)
        return gap.above is None or rules.has_cut(self.normal, gap.below, gap.above)

    def makes(self, cut: int, split: Split) -> bool:
        own = self.normal, self.gap(cut), self.missing
        return own == (split.feature, split.shape, split.missing)


@dataclass(slots=True)
class Sweep:
    """The search of every audit.  [SWEEP-1]"""

    records: Records
    inherited: dict[int, Ordering] = field(default_factory=dict)  # the parent's `orders`
    orders: dict[int, Ordering] = field(default_factory=dict)  # by axis: the known rows, sorted
    _rows: set[int] | None = None
    _marks: bytearray | None = None  # in place of the set, at a packed node
    _statistics: dict[Criterion, Statistic | None] = field(default_factory=dict)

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
        """Every candidate whose float score is within its error of the best.  [SWEEP-3]"""
        records = self.records
        if (statistic := self._statistic(rules)) is None:
            return Definition(records).contenders(features, rules)
        to_beat = None if ties or slack else rival  # only better splits than this are asked for
        bar = statistic.to_beat if to_beat else statistic.score
        if (best := bar(rival) if rival else -math.inf) == math.inf:
            return []
        margin = 2 * statistic.error + (slack and slack * statistic.unit)
        if floor is not None and not rules.criterion.is_ratio:
            best = max(best, floor * statistic.unit)
        found: list[tuple[int, Split]] = []
        shortlist: list[tuple[int, Ordering, Hopeful]] = []
        for place, feature in cheapest_first(features, records):
            if isinstance(feature, int):
                splits = statistic.groupings(feature, rules, slack, best - margin, ties=ties)
                found += [(place, split) for split in splits]
                best = max([best, *map(statistic.score, splits)])
                continue
            for ordering in self._orderings(feature, rules):
                hopeful = statistic.reaching(ordering.rows, best - margin)
                if hopeful and (cuts := list(self._best_cuts(ordering, hopeful, rules, margin))):
                    shortlist.append((place, ordering, cuts))
                    best = max(best, cuts[0][0])
        for place, ordering, cuts in shortlist:
            kept = sorted([cut for score, cut in cuts if score >= best - margin])
            kept = kept if ties or margin else kept[:1]  # with no margin, these all tie
            kept = [cut for cut in kept if not (to_beat and ordering.makes(cut, to_beat))]
            found += [(place, split) for split in _splits(ordering, kept, statistic)]
        return [split for _, split in sorted(found, key=lambda pair: (pair[0], pair[1].rank))]

    def _statistic(self, rules: Dialect) -> Statistic | None:
        records, criterion = self.records, rules.criterion
        if criterion not in self._statistics:
            kind = Bars if criterion is GINI else ClassWeights
            self._statistics[criterion] = (
                statistic_of(records)
                if isinstance(records, NumericRecords)
                else kind.of(records, criterion)
            )
        return self._statistics[criterion]

    def _best_cuts(
        self, ordering: Ordering, hopeful: Hopeful, rules: Dialect, margin: float
    ) -> Iterator[tuple[float, int]]:
        """The allowed cuts that come within the margin of their best, from the highest down."""
        rows, values, best = ordering.rows, ordering.projection.values, -math.inf
        hopeful = [(s, cut) for s, cut in hopeful if values[rows[cut - 1]] != values[rows[cut]]]
        allowed = self._allowed(ordering, rules) if hopeful else ()
        for score, cut in sorted(hopeful, reverse=True):
            if score < best - margin:
                return
            if cut in allowed and ordering.has_cut(cut, rules):
                best = max(best, score)
                yield score, cut

    def _allowed(self, ordering: Ordering, rules: Dialect) -> Sequence[int]:
        statistic = self._statistic(rules) or ClassWeights(self.records, rules.criterion, math.inf)
        large, cuts = statistic.large_enough(ordering.rows, rules), ordering.cuts
        return range(max(cuts.start, large.start), min(cuts.stop, large.stop))

    def _sorted(self, normal: Normal) -> Ordering:
        """The rows that have a value along a normal, in its order."""
        if (axis := normal.axis) in self.orders:
            return self.orders[axis]
        if axis in self.inherited:
            projection = (parent := self.inherited[axis]).projection
            order = self._among(parent.rows)
        else:
            table, order = self.records.data.table, sorted(self.records.rows)
            values = (projection := normal.project(table, order)).values
            if table.incomplete:
                order = [row for row in order if values[row] == values[row]]
            order.sort(key=values.__getitem__)
        rows = array("I", order) if is_packed(self.records) else order
        ordering = Ordering(normal, projection, rows, range(1, len(rows)))
        if axis is not None:
            self.orders[axis] = ordering
        return ordering

    def _among(self, rows: Sequence[int]) -> list[int]:
        """Those of the parent's rows that are here."""
        if not is_packed(self.records):
            self._rows = here = self._rows or set(self.records.rows)
            return [row for row in rows if row in here]
        if not (marks := self._marks):
            self._marks = marks = bytearray(len(self.records.data))
            for row in self.records.rows:
                marks[row] = 1
        return [row for row in rows if marks[row]]

    def _orderings(self, normal: Normal, rules: Dialect) -> list[Ordering]:
        """The rows with no value go first and then last, or are set aside.  [MISS-1] [MISS-2]"""
        ordering = self._sorted(normal)
        known, values, size = ordering.rows, ordering.projection.values, self.records.size
        if 0 < len(known) < size:
            absent = list(set(self.records.rows).difference(known))
            if rules.missing.joins:
                first, last = range(len(absent) + 1, size), range(1, len(known) + 1)
                return [
                    Ordering(normal, ordering.projection, [*absent, *known], first, 0),
                    Ordering(normal, ordering.projection, [*known, *absent], last, 1),
                ]
            ordering = replace(ordering, aside=self.records.weigh(absent))
        return [ordering] if known and values[known[0]] != values[known[-1]] else []

    def worst_cut(
        self, normal: Normal, rules: Dialect, bar: float, rival: Split | None = None
    ) -> tuple[list[Split], float]:
        """The worst that a random threshold can do, unless it can fail to make a candidate or
        surely fail to beat `rival`; and the share of the values' range in which it scores at most
        `bar`, or fails.  [DRAW-4]"""
        statistic, known = self._statistic(rules), self._sorted(normal)
        ends = [known.projection.values[row] for row in (*known.rows[:1], *known.rows[-1:])]
        if (
            statistic is None
            or statistic.error == math.inf
            or not ends
            or not (rules.separates or lt)(*ends)
        ):
            return [], 1.0
        orderings = self._orderings(normal, rules)
        most = bar * statistic.unit + 2 * statistic.error
        draws: list[tuple[float, int, int, float]] = []  # score, ordering, cut, width of the gap
        for j, ordering in enumerate(orderings):
            values = list(map(ordering.projection.values.__getitem__, ordering.rows))
            scores, allowed = statistic.scores(ordering.rows), self._allowed(ordering, rules)
            draws += [
                (scores[cut - 1] if cut in allowed else -math.inf, j, cut, b / 2 - a / 2)
                for cut in ordering.cuts
                if (a := values[cut - 1]) != (b := values[cut])
            ]
        score, j, cut, _ = min(draws)
        share = float(score <= most)
        if share and len(orderings) == 1 and (span := sum([draw[3] for draw in draws])):
            share = sum([width for each, _, _, width in draws if each <= most]) / span
        if score == -math.inf or (rival and score < statistic.to_beat(rival) - 2 * statistic.error):
            return [], share
        return list(_splits(orderings[j], [cut], statistic)), share

    def leads(self, split: Split, rival: Split, rules: Dialect, lead: float) -> bool:
        """Whether floats alone show that a split beats its rival by more than `lead`.  [SWEEP-3]"""
        if (statistic := self._statistic(rules)) is None:
            return False
        least = statistic.score(rival) + 2 * statistic.error + 2 * lead * statistic.unit
        return statistic.score(split) > least

    def known(self, normal: Normal) -> tuple[int, int]:
        order = self._sorted(normal).rows
        return len(order), self.records.weigh(order)

    def cut_count(self, normal: Normal, rules: Dialect) -> int:
        ordering = self._sorted(normal)
        order, values = ordering.rows, ordering.projection.values
        gaps = ((values[order[c - 1]], values[order[c]]) for c in self._allowed(ordering, rules))
        return sum([rules.has_cut(normal, a, b) for a, b in gaps if a != b])

    def descend(self, parts: Sequence[Records]) -> list[Sweep]:
        """A large child takes its order from the parent's, and needs no sorting."""
        large = len(self.records) * INHERITING_SHARE
        return [Sweep(part, self.orders if len(part) > large else {}) for part in parts]

    def over(self, records: Records) -> Sweep:
        return Sweep(records)


def _splits(ordering: Ordering, cuts: list[int], statistic: Statistic) -> Iterator[Split]:
    """The candidate at each of these ascending cuts, counted exactly."""
    rows = ordering.rows
    if not cuts:
        return
    pieces = [statistic.sums(rows[a:b]) for a, b in pairwise([0, *cuts, len(rows)])]
    *lefts, total = accumulate(pieces, lambda a, b: tuple(map(add, a, b)))
    for cut, left in zip(cuts, lefts, strict=True):
        table, sizes = (left, tuple(map(sub, total, left))), (cut, len(rows) - cut)
        gap = ordering.gap(cut)
        yield Split(ordering.normal, gap, table, sizes, ordering.missing, ordering.aside)


SWEEP = Engine(Sweep)
