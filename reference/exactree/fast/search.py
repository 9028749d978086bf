"""The fast search at one node, and what it hands down to its children."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from exactree.candidate import Feature, Split
from exactree.criteria import GINI
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.fast.grid import Grid, coarse_axes
from exactree.fast.halving import scan_lines
from exactree.fast.lines import Line
from exactree.fast.packed import PackedRows
from exactree.fast.runs import Cells, ClassRows, Runs, sort_runs, values_along
from exactree.fast.shortlist import Shortlist
from exactree.partitions import cheapest_first, grouping_contenders
from exactree.splits import Definition
from exactree.tree import Normal
from exactree.tree.normal import projections

# At a small node, fewer coarse axes are packed with the other columns sooner than counted apart.
COUNTED_APART = 16


@dataclass(slots=True)
class FastSearch:
    """The search that leaves out the candidates that provably lose.  [FAST-1]"""

    records: Records
    cells: Cells
    coarse: Mapping[int, list[float]]  # these axes are on the grid, once there is one
    grid: Grid | None
    packed: PackedRows | None = None
    order: bytes = b""  # of `packed`: this node's, or an ancestor's
    sums: dict[int, int] | None = None  # each class's, on the grid
    classes: dict[tuple[int, bool], ClassRows] = field(default_factory=dict)  # coarse axes apart
    _runs: dict[int, Any] = field(default_factory=dict)  # by axis, all classes' runs and sums

    @staticmethod
    def of(records: Records, coarse: Mapping[int, list[float]] | None = None) -> FastSearch:
        coarse = coarse_axes(records.data.table) if coarse is None else coarse
        return FastSearch(records, Cells(records), coarse, Grid.of(records, coarse))

    def over(self, records: Records) -> FastSearch:
        return FastSearch.of(records, {})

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
        records, ties = self.records, ties or slack > 0 or floor is not None
        is_small = rules.criterion is GINI and not slack and PackedRows.can_hold(records)
        if not (is_small or (kept := Shortlist.at(records, rules.criterion, slack))):
            return Definition(records).contenders(features, rules)
        (counted, packed), found = self._together(features, rules, is_small), []
        if self.grid and counted:
            self.sums = self.sums or self.grid.sums(records)
            found = self.grid.contenders(self.sums, records, rules, slack, ties)
        if packed:  # [FAST-9]
            if not (self.packed and self.packed.normals == packed):
                self.packed = PackedRows(records, packed, self.cells)
                self.order = self.packed.order
            self.order = self.packed.among(self.order, records)
            found += self.packed.best(self.order, records, rules, ties)
        if len(features) in (len(counted), len(packed)):
            return found
        kept = Shortlist.at(records, GINI, 0) if is_small else kept
        assert kept
        kept.ties, done, weight = ties, set(map(id, counted + packed)), sum(records.scaled_counts)
        if floor is not None and not kept.is_ratio:
            kept.tighten(-floor * weight)
        for split in found:
            kept.offer(features.index(split.feature), split)
        rest = [(i, f) for i, f in cheapest_first(features, records) if id(f) not in done]
        lines = self._lines([(i, f) for i, f in rest if isinstance(f, Normal)])
        scan_lines(records, rules, kept, lines)
        for i, f in [(i, f) for i, f in rest if isinstance(f, int)]:
            least = -kept.cutoff / (1 if kept.is_ratio else weight)
            for split in grouping_contenders(records, f, rules, slack, least=least, ties=ties):
                kept.offer(i, split)
        return kept.survivors()

    def known(self, normal: Normal) -> tuple[int, int]:
        if normal.axis is not None and normal.axis not in self.cells.table.incomplete:
            return self.records.size, sum(self.records.scaled_counts)
        line = self._lines([(0, normal)])[0].known()
        return sum(line.end), sum(line.left_of(line.end))

    def cut_count(self, normal: Normal, rules: Dialect) -> int:
        return self._lines([(0, normal)])[0].known().cut_count(rules, self.records.scale)

    def _together(
        self, features: Sequence[Feature], rules: Dialect, is_small: bool
    ) -> tuple[list[Normal], list[Normal]]:
        """The normals that are counted on the grid, and those that are packed."""
        grid, counted, rest = self.grid, [], [f for f in features if isinstance(f, Normal)]
        if grid and (not is_small or len(self.coarse) >= min(len(rest), COUNTED_APART)):
            if rest == grid.normals:
                return rest, []
            if (coarse := [w for w in rest if w.axis in self.coarse]) == grid.normals:
                counted, rest = coarse, [w for w in rest if w.axis not in self.coarse]
        if is_small and not rules.missing.joins and (gappy := self.cells.table.incomplete):
            rest = [w for w in rest if gappy.isdisjoint(dict(w.terms))]
        return counted, rest if is_small else []

    def _lines(self, normals: list[tuple[int, Normal]]) -> list[Line]:
        records, table, lines = self.records, self.cells.table, []
        oblique = [w for _, w in normals if w.axis is None]
        along = projections(oblique, table, records.rows if oblique else ())
        for position, w in normals:
            if w.axis is not None:
                lines.append(Line(position, w, *(self._runs.get(w.axis) or self._sorted(w.axis))))
                continue
            gather = partial(values_along, projection := next(along), table)
            own = [sort_runs(rows, records.weights, gather) for rows in records.by_class.values()]
            ((runs, sums),) = self._by_column(own)
            lines.append(Line(position, w, runs, sums, projection.denominator))
        return lines

    def _sorted(self, axis: int) -> Any:
        """The coarse axes are sorted together, and so are all the others."""
        records, is_coarse, runs = self.records, axis in self.coarse, []
        numeric = [j for j, each in enumerate(self.cells.table.attributes) if each.is_numeric]
        axes = [j for j in numeric if (j in self.coarse) == is_coarse]
        for label, rows in records.by_class.items():
            own = self.classes.setdefault((label, is_coarse), ClassRows(rows))
            runs.append(own.runs(records.weights, partial(self.cells.gather, axes)))
        self._runs.update(zip(axes, self._by_column(runs), strict=True))
        return self._runs[axis]

    def _by_column(self, by_class: list[Runs]) -> Any:
        sums = zip(*[runs.sums(self.cells.naturals) for runs in by_class], strict=True)
        return zip(zip(*[runs.values for runs in by_class], strict=True), sums, strict=True)

    def descend(self, parts: Sequence[Records]) -> list[FastSearch]:
        """A class that stays whole is reused, and one in two parts subtracted from.  [FAST-4]"""
        records, grid = self.records, self.grid
        if (self.coarse and not grid) or any(part.weights is not records.weights for part in parts):
            return [FastSearch.of(part, self.coarse) for part in parts]
        shared = self.cells, self.coarse, grid, self.packed, self.order
        children = [FastSearch(part, *shared) for part in parts]
        if len(parts) != 2 or parts[0].size + parts[1].size != records.size:
            return children
        if grid and self.sums:
            smaller, larger = children if parts[0].size < parts[1].size else children[::-1]
            smaller.sums = gone = grid.sums(smaller.records)
            larger.sums = {c: self.sums[c] - gone.get(c, 0) for c in larger.records.by_class}
        for key, whole in self.classes.items() if self._runs else ():
            held = [part.by_class.get(key[0], []) for part in parts]
            if held[j := len(held[0]) < len(held[1])]:
                few, many = whole.divided(held[1 - j], held[j])
                children[1 - j].classes[key], children[j].classes[key] = few, many
        return children
