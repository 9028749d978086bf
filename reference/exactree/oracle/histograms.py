"""The sweep over a node's bins, in place of its rows."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from operator import sub
from typing import Any

from exactree.candidate import Feature, Gap, Split
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.dialects.numeric import NumericDialect
from exactree.dialects.numeric.bins import Bins
from exactree.dialects.numeric.records import numeric
from exactree.oracle.sweep import Ordering, Sweep
from exactree.oracle.totals import Totals, statistic_of
from exactree.tree import Normal, Projection


@dataclass
class Histograms(Sweep):
    """A bin stands in the sweep as one row would, with the sum of its statistics.  [LOSS-8]"""

    bins: Bins = field(kw_only=True)
    shortlists: bool = True  # else every candidate is scored exactly
    parent: Histograms | None = None
    sibling: Histograms | None = None  # if that is the smaller
    memory: dict[object, bool] = field(default_factory=dict)  # for the dialect's selection
    _by_column: dict[int, list[Ordering]] = field(default_factory=dict)

    @cached_property
    def histogram(self) -> list[int]:
        """The sums are exact, so the larger child's are its parent's less its sibling's."""
        if self.parent and self.sibling and "histogram" in vars(self.parent):
            return list(map(sub, self.parent.histogram, self.sibling.histogram))
        sums, by_row = [0] * self.bins.starts[-1], self.bins.by_row
        statistics = numeric(self.records).loss.statistics
        for row in self.records.rows:
            statistic = statistics[row]
            for place in by_row[row]:
                sums[place] += statistic
        return sums

    @cached_property
    def _totals(self) -> Totals:
        return (statistic_of if self.shortlists else Totals)(numeric(self.records), self.histogram)

    def _statistic(self, rules: Dialect) -> Totals:
        return self._totals

    def contenders(self, features: Sequence[Feature], rules: Dialect, **limits: Any) -> list[Split]:
        rows = numeric(self.records).loss.rows
        return [
            replace(split, rows=tuple(rows(total) for (total,) in split.table))
            for split in super().contenders(features, rules, **limits)
        ]

    def _orderings(self, normal: Normal, rules: Dialect) -> list[Ordering]:
        if (column := normal.axis or 0) not in self._by_column:
            self._by_column[column] = list(self._filled_bins(normal))
        return self._by_column[column]

    def _filled_bins(self, normal: Normal) -> Iterator[Ordering]:
        bins, tops = self.bins.of_values(normal.axis or 0), Projection(self.bins.tops)
        known = list(compress(bins, self.histogram[bins.start : bins.stop]))
        if known and self.histogram[bins.stop]:
            yield Ordering(normal, tops, [bins.stop, *known], range(2, len(known) + 1), 0)
            yield Ordering(normal, tops, [*known, bins.stop], range(1, len(known) + 1), 1)
        elif known[1:]:
            yield Ordering(normal, tops, known, range(1, len(known)))

    def _allowed(self, ordering: Ordering, rules: Dialect) -> Sequence[int]:
        assert isinstance(rules, NumericDialect)
        cuts, column = super()._allowed(ordering, rules), ordering.normal.axis or 0
        bins = self.bins.of_values(column)
        own = self.histogram[bins.start : bins.stop + 1]
        if (counted := rules.counted_cuts(column, own, numeric(self.records))) is None:
            return cuts
        # From how many of the column's bins lie on the left, to how many of those that hold rows.
        known = [place - bins.start for place in ordering.rows if place != bins.stop]
        left, right = (
            range(bisect_left(known, each[0]), bisect_left(known, each[-1]) + 1) if each else each
            for each in counted
        )
        if ordering.missing == 0:
            return [cut for cut in cuts if cut - 1 in left]
        if ordering.missing == 1:  # the missing rows alone on the left are the last cut, mirrored
            return [cut for cut in cuts if cut in right or (cut == len(known) and 0 in left)]
        return [cut for cut in cuts if cut in left or cut in right]

    def allows(self, split: Split, rules: Dialect) -> bool:
        """Whether a split is among the candidates."""
        gap, normal = split.shape, split.feature
        assert isinstance(gap, Gap)
        assert isinstance(normal, Normal)
        last = self.bins.holding(normal.axis or 0, gap.below)
        return any(
            ordering.rows.index(last) + 1 in self._allowed(ordering, rules)
            for ordering in self._orderings(normal, rules)
            if ordering.missing == (1 if split.isolates_missing else split.missing)
        )

    def descend(self, parts: Sequence[Records]) -> list[Sweep]:
        children = [self.over(part) for part in parts]
        for child in children:
            child.parent = self
        if len(children) == 2 and sum(map(len, parts)) == len(self.records):
            smaller, larger = sorted(children, key=lambda child: len(child.records))
            larger.sibling = smaller
        return list(children)

    def over(self, records: Records) -> Histograms:
        return Histograms(records, bins=self.bins, shortlists=self.shortlists)
