"""The fast search at one node, and how it passes its sorted runs to the children."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from exactree.data import Records
from exactree.splits.definition import Definition, candidates
from exactree.splits.fast.lines import Frame, Line, scan_line
from exactree.splits.fast.partitions import partition_contenders
from exactree.splits.fast.runs import Axes, Runs, SortedClass, sort_runs
from exactree.splits.fast.sieve import Sieve
from exactree.splits.split import Feature, Split
from exactree.splits.tally import tally
from exactree.splits.terms import Terms
from exactree.tree import Normal


@dataclass(slots=True)
class FastSearch:
    """The search that leaves out the candidates that provably lose.  [FAST-1]"""

    records: Records
    axes: Axes
    classes: dict[int, SortedClass]

    @classmethod
    def of(cls, records: Records, axes: Axes | None = None) -> FastSearch:
        classes = {c: SortedClass(rows, records.weights) for c, rows in records.by_class.items()}
        return cls(records, axes or Axes.of(records), classes)

    def contenders(
        self,
        features: Sequence[Feature],
        terms: Terms,
        *,
        rival: Split | None = None,
        slack: float = 0,
        ties: bool = True,
    ) -> list[Split]:
        records = self.records
        sieve = Sieve.at(records, terms.criterion, slack)
        if sieve is None:
            return Definition(records).contenders(features, terms)
        if rival is not None:
            sieve.tighten(sieve.loss(rival.table, rival.aside))
        totals = [records.scaled_counts[label] for label in records.by_class]
        whole = Frame(records, terms, sieve, totals, records.size)
        for line in self._lines(features):
            scan_line(line, whole)
        if records.data.table.categorical:
            for position, feature in enumerate(features):
                if isinstance(feature, int):
                    for split in self._groupings(feature, terms, sieve, best_only=not slack):
                        sieve.offer(position, split)
        return sieve.survivors()

    def _lines(self, features: Sequence[Feature]) -> Iterator[Line]:
        on_axes: list[Runs] = []
        for position, feature in enumerate(features):
            if isinstance(feature, int):
                continue
            if feature.axis is None:
                yield self._oblique_line(position, feature)
                continue
            on_axes = on_axes or [group.runs(self.axes) for group in self.classes.values()]
            f = self.axes.slot[feature.axis]
            yield Line(
                position, feature, [r.values[f] for r in on_axes], [r.sums[f] for r in on_axes]
            )

    def _oblique_line(self, position: int, normal: Normal) -> Line:
        records, table = self.records, self.records.data.table
        projection = normal.project(table, records.rows)
        column = [(projection.values, bool(table.incomplete))]
        runs = [
            sort_runs(rows, records.weights, column, self.axes.naturals)
            for rows in records.by_class.values()
        ]
        values, sums = [r.values[0] for r in runs], [r.sums[0] for r in runs]
        return Line(position, normal, values, sums, projection.denominator)

    def _groupings(
        self, feature: int, terms: Terms, sieve: Sieve, *, best_only: bool
    ) -> list[Split]:
        attribute = self.records.data.table.attributes[feature]
        if attribute.kind == "nominal" and terms.nominal == "binary" and len(attribute.values) > 2:
            counted = tally(self.records, feature)
            if len(counted.bins) > 2:
                return partition_contenders(counted, attribute, terms, sieve, best_only=best_only)
        return candidates(self.records, feature, terms)

    def descend(self, parts: Sequence[Records]) -> list[FastSearch]:
        children = [FastSearch(part, self.axes, {}) for part in parts]
        for label, group in self.classes.items():
            holders = [child for child in children if label in child.records.by_class]
            pieces = [(child.records.by_class[label], child.records.weights) for child in holders]
            for child, piece in zip(holders, group.divided(pieces), strict=True):
                child.classes[label] = piece
        return children
