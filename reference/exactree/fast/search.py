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
from exactree.fast.halving import scan_for_first, scan_lines
from exactree.fast.lines import Line
from exactree.fast.masses import error_mass
from exactree.fast.packed import PackedRows
from exactree.fast.runs import Cells, ClassRows, Runs, missing_last, sort_runs
from exactree.fast.scan import Scan
from exactree.fast.shortlist import Shortlist
from exactree.partitions import cheapest_first, grouping_contenders
from exactree.splits import Definition
from exactree.tree import Normal, Projection
from exactree.tree.normal import projections


@dataclass(slots=True)
class FastSearch:
    """The search that leaves out the candidates that provably lose.  [FAST-1]"""

    records: Records
    cells: Cells
    coarse: Mapping[int, list[float]]  # these axes are on the grid, once there is one
    grid: Grid | None
    packed: PackedRows | None = None
    order: bytes = b""  # of `packed`: this node's, or an ancestor's
    classes: dict[int, ClassRows] = field(default_factory=dict)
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
        records, grid, ties = self.records, self.grid, ties or slack > 0 or floor is not None
        done = () if slack else self._packable(features, rules)
        found = []
        if done and self.packed:
            self.order = self.packed.among(self.order, records)
            found = self.packed.best(self.order, records, rules, ties)
        if len(done) == len(features):
            return found
        error, weight = grid.error(records.size) if grid else 0, sum(records.scaled_counts)
        if (kept := Shortlist.at(records, rules.criterion, slack, error)) is None:
            return Definition(records).contenders(features, rules)
        kept.ties, skipped = ties, set(map(id, done))
        if floor is not None and not kept.is_ratio:
            kept.tighten(-floor * weight)
        for split in found:
            kept.offer(features.index(split.feature), split)
        rest = [(i, f) for i, f in cheapest_first(features, records) if id(f) not in skipped]
        self._scan([(i, f) for i, f in rest if isinstance(f, Normal)], rules, kept)
        for i, f in [(i, f) for i, f in rest if isinstance(f, int)]:
            least = -kept.cutoff / (1 if kept.is_ratio else weight)
            for split in grouping_contenders(records, f, rules, slack, least=least, ties=ties):
                kept.offer(i, split)
        return kept.survivors()

    def known(self, normal: Normal) -> tuple[int, int]:
        if normal.axis is not None and normal.axis not in self.cells.table.incomplete:
            return self.records.size, sum(self.records.scaled_counts)
        line = self._line(0, normal).known()
        return sum(line.end), sum(line.left_of(line.end))

    def cut_count(self, normal: Normal, rules: Dialect) -> int:
        return self._line(0, normal).known().cut_count(rules, self.records.scale)

    def _packable(self, features: Sequence[Feature], rules: Dialect) -> Sequence[Normal]:
        """The normals of a small node that are searched all at once.  [FAST-9]"""
        records, gappy = self.records, self.cells.table.incomplete
        if rules.criterion is not GINI or not PackedRows.can_hold(records):
            return ()
        if self.packed and self.packed.features is features:
            return self.packed.normals
        if self.grid and self.grid.is_quicker(records.size):
            return ()
        normals = [f for f in features if isinstance(f, Normal) and gappy.isdisjoint(dict(f.terms))]
        if normals and not (self.packed and self.packed.normals == normals):
            self.packed = PackedRows(records, features, normals, self.cells)
            self.order = self.packed.order
        return normals

    def _scan(self, normals: list[tuple[int, Normal]], rules: Dialect, kept: Shortlist) -> None:
        records, grid, on_grid, lines = self.records, self.grid, {}, []
        oblique = [w for _, w in normals if w.axis is None]
        along = projections(oblique, self.cells.table, records.rows if oblique else ())
        for position, w in normals:
            if grid and w.axis in grid.spans and w.axis not in self._runs:
                on_grid[w.axis] = position, w
            else:
                lines.append(self._line(position, w, next(along) if w.axis is None else None))
        is_plateau = kept.mass is error_mass and not kept.ties
        (scan_for_first if is_plateau else scan_lines)(records, rules, kept, lines)
        if grid and on_grid:
            sums, scan = [c.total(grid.codes) for c in self._classes()], Scan(records, rules, kept)
            grid.search(sums, list(on_grid), lambda j: self._line(*on_grid[j]), scan)

    def _classes(self) -> list[ClassRows]:
        known, pairs = self.classes, self.records.by_class.items()
        return [known.get(c) or known.setdefault(c, ClassRows(rows)) for c, rows in pairs]

    def _line(self, position: int, normal: Normal, along: Projection | None = None) -> Line:
        """The axes that are not on the grid are sorted together, and any other normal alone."""
        records, table, axis = self.records, self.cells.table, normal.axis
        counted = self.coarse if self.grid else ()
        if axis is not None and axis not in self._runs and axis not in counted:
            axes = [j for j, a in enumerate(table.attributes) if a.is_numeric and j not in counted]
            gather = partial(self.cells.gather, axes)
            by_class = [each.runs(records.weights, gather) for each in self._classes()]
            self._runs.update(zip(axes, self._by_column(by_class), strict=True))
        if axis in self._runs:
            return Line(position, normal, *self._runs[axis])
        along = along or normal.project(table, records.rows if axis is None else ())

        def alone(rows: list[int]) -> list[list[float]]:
            values = [along.values[row] for row in rows]
            return [missing_last(values) if table.incomplete else values]

        by_class = [sort_runs(rows, records.weights, alone) for rows in records.by_class.values()]
        ((runs, sums),) = self._by_column(by_class)
        if axis is not None:
            self._runs[axis] = runs, sums
        return Line(position, normal, runs, sums, along.denominator)

    def _by_column(self, by_class: list[Runs]) -> Any:
        sums = zip(*[runs.sums(self.cells.naturals) for runs in by_class], strict=True)
        return zip(zip(*[runs.values for runs in by_class], strict=True), sums, strict=True)

    def descend(self, parts: Sequence[Records]) -> list[FastSearch]:
        """A class that stays whole is reused, and one in two parts subtracted from.  [FAST-4]"""
        is_reweighted = any(part.weights is not self.records.weights for part in parts)
        if is_reweighted or (self.coarse and not self.grid):
            return [FastSearch.of(part, self.coarse) for part in parts]
        shared = self.cells, self.coarse, self.grid, self.packed, self.order
        children = [FastSearch(part, *shared) for part in parts]
        for label, whole in self.classes.items() if self._runs else ():
            held = [(c, rows) for c in children if (rows := c.records.by_class.get(label))]
            held.sort(key=lambda entry: len(entry[1]))
            if held and len(held[-1][1]) == len(whole.rows):
                held[-1][0].classes[label] = whole
            elif len(held) == 2 and len(held[0][1]) + len(held[1][1]) == len(whole.rows):
                (smaller, few), (larger, many) = held
                smaller.classes[label] = rest = ClassRows(few)
                larger.classes[label] = whole.less(rest, many)
        return children
