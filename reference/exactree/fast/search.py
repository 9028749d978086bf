"""The fast search at one node, and what it hands down to its children."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import getitem
from typing import Any

from exactree.candidate import Feature, Split
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.fast.counting import scan_grid
from exactree.fast.cut_count import count_cuts
from exactree.fast.grid import Grid, Left, coarse_axes
from exactree.fast.lines import Frame, Line, scan_for_first, scan_line
from exactree.fast.runs import Axes, SortedClass, sort_runs
from exactree.fast.sieve import Sieve
from exactree.partitions import grouping_contenders
from exactree.splits import Definition
from exactree.tree import Normal, Projection
from exactree.tree.normal import projections


@dataclass(slots=True)
class FastSearch:
    """The search that leaves out the candidates that provably lose.  [FAST-1]

    Coarse axes are counted on a grid once the node is small enough; the others keep sorted runs.
    """

    records: Records
    coarse: Mapping[int, list[float]]
    axes: Axes
    grid: Grid | None
    classes: dict[int, SortedClass] = field(default_factory=dict)
    totals: dict[int, int] = field(default_factory=dict)  # each class's sum on the grid, if known
    _runs: list[Any] | None = None
    _lefts: list[Left] | None = None
    _lone_lines: dict[int, Line] = field(default_factory=dict)

    @classmethod
    def of(cls, records: Records, coarse: Mapping[int, list[float]] | None = None) -> FastSearch:
        coarse = coarse_axes(records.data.table) if coarse is None else coarse
        grid = None if records.is_pure else Grid.of(records, coarse)
        return cls(records, coarse, Axes.of(records, coarse if grid else ()), grid)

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
        records, grid = self.records, self.grid
        sieve = Sieve.at(records, rules.criterion, slack, grid.error(records.size) if grid else 0)
        if sieve is None:
            return Definition(records).contenders(features, rules)
        if rival is not None and not ties and not slack and rival.is_perfect:
            return []
        if rival is not None:
            sieve.tighten(sieve.loss(rival.table, rival.aside))
        if floor is not None and not sieve.is_ratio:
            sieve.tighten(-floor * sum(records.scaled_counts))
        totals = [records.scaled_counts[label] for label in records.by_class]
        whole = Frame(records, rules, sieve, totals, records.size)
        self._scan_normals(features, whole, ties=ties or slack > 0 or floor is not None)
        if records.data.table.categorical:
            for position, feature in enumerate(features):
                if isinstance(feature, int):
                    for split in grouping_contenders(records, feature, rules, slack):
                        sieve.offer(position, split)
        return sieve.survivors()

    def known(self, normal: Normal) -> tuple[int, int]:
        if normal.axis is not None and normal.axis not in self.records.data.table.incomplete:
            return self.records.size, sum(self.records.scaled_counts)
        line = self._line(0, normal)
        return sum(map(len, line.runs)), sum(map(getitem, line.sums, map(len, line.runs)))

    def cut_count(self, normal: Normal, rules: Dialect) -> int:
        return count_cuts(self._line(0, normal), rules, self.records.scale)

    def _scan_normals(self, features: Sequence[Feature], whole: Frame, *, ties: bool) -> None:
        grid, on_grid = self.grid, {}
        scan = partial(scan_line, whole) if self.records.data.table.incomplete else whole.scan
        if whole.sieve.masses.is_integral and not ties:
            scan = partial(scan_for_first, whole)
        oblique = self._oblique(features)
        for position, normal in enumerate(features):
            if isinstance(normal, int):
                continue
            if normal.axis is None:
                scan(self._sorted_afresh(position, normal, next(oblique)))
            elif grid and normal.axis in grid.spans and normal.axis not in self._lone_lines:
                on_grid[normal.axis] = position, normal
            else:
                scan(self._line(position, normal))
                if whole.sieve.is_perfect and not ties:
                    break
        if grid and on_grid:
            self._lefts = self._lefts or grid.lefts(self._grid_totals(grid))
            scan_grid(
                grid, self._lefts, list(on_grid), lambda j: self._line(*on_grid[j]), whole, ties
            )

    def _oblique(self, features: Sequence[Feature]) -> Iterator[Projection]:
        normals = [f for f in features if isinstance(f, Normal) and f.axis is None]
        yield from projections(normals, self.records.data.table, self.records.rows)

    def _line(self, position: int, normal: Normal) -> Line:
        if (axis := normal.axis) is None:
            return self._sorted_afresh(position, normal)
        if axis in self.axes.slot:
            runs, sums = (self._runs or self._gather_runs())[self.axes.slot[axis]]
            return Line(position, normal, runs, sums)
        if axis not in self._lone_lines:
            self._lone_lines[axis] = self._sorted_afresh(position, normal)
        return Line(position, normal, self._lone_lines[axis].runs, self._lone_lines[axis].sums)

    def _class(self, label: int) -> SortedClass:
        if label not in self.classes:
            self.classes[label] = SortedClass(self.records.by_class[label], self.records.weights)
        return self.classes[label]

    def _gather_runs(self) -> list[Any]:
        """For each axis, the runs and the running weights of all the classes."""
        by_class = [self._class(label).runs(self.axes) for label in self.records.by_class]
        values = zip(*[runs.values for runs in by_class], strict=True)
        self._runs = list(
            zip(values, zip(*[runs.sums for runs in by_class], strict=True), strict=True)
        )
        return self._runs

    def _grid_totals(self, grid: Grid) -> list[int]:
        for label, rows in self.records.by_class.items():
            if label not in self.totals:
                self.totals[label] = grid.total(rows)
        return [self.totals[label] for label in self.records.by_class]

    def _sorted_afresh(
        self, position: int, normal: Normal, known: Projection | None = None
    ) -> Line:
        records, table = self.records, self.records.data.table
        projection = known or normal.project(table, () if normal.axis is not None else records.rows)
        column = [(projection.values, bool(table.incomplete))]
        runs = [
            sort_runs(rows, records.weights, column, self.axes.naturals)
            for rows in records.by_class.values()
        ]
        values, sums = [r.values[0] for r in runs], [r.sums[0] for r in runs]
        return Line(position, normal, values, sums, projection.denominator)

    def over(self, records: Records) -> FastSearch:
        return FastSearch.of(records, {})

    def descend(self, parts: Sequence[Records]) -> list[FastSearch]:
        """Each child keeps what it can of this node's sorting and counting.  [FAST-4]"""
        records, grid = self.records, self.grid
        is_reweighted = any(part.weights is not records.weights for part in parts)
        if is_reweighted or (self.coarse and not grid):
            return [FastSearch.of(part, self.coarse) for part in parts]
        children = [FastSearch(part, self.coarse, self.axes, grid) for part in parts]
        if all(len(part.by_class) < 2 for part in parts):
            return children
        for label, rows in records.by_class.items():
            holders = [child for child in children if label in child.records.by_class]
            if sum([len(child.records.by_class[label]) for child in holders]) == len(rows):
                self._hand_down(label, holders)
        return children

    def _hand_down(self, label: int, holders: list[FastSearch]) -> None:
        """A class that stays whole is reused, and one that loses few rows is subtracted from."""
        if len(holders) == 1:
            if label in self.classes:
                holders[0].classes[label] = self.classes[label]
            if label in self.totals:
                holders[0].totals[label] = self.totals[label]
        elif len(holders) == 2:
            small, large = sorted(holders, key=lambda child: len(child.records.by_class[label]))
            if label in self.classes:
                large._class(label).derive(self.classes[label], small._class(label))
            if self.grid and label in self.totals:
                small.totals[label] = self.grid.total(small.records.by_class[label])
                large.totals[label] = self.totals[label] - small.totals[label]
