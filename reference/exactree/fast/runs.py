"""Each class's values in sorted order, so that the counts left of a cut are one bisect each."""

from __future__ import annotations

import struct
from array import array
from bisect import bisect_left
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import itemgetter
from typing import Any, TypeVar

from exactree.data import Records
from exactree.data.records import Weights

Column = Sequence[float] | Mapping[int, float]
Items = TypeVar("Items", bound=Sequence[Any])

# Removing a row from a run costs about as much as sorting this many afresh.
REMOVAL_COST = 3
# Shorter runs stay lists, which are quicker to make; longer ones are packed, to stay in cache.
PACKED_LENGTH = 64
# In a shorter run, closing each gap is quicker than joining the pieces between the gaps.
SHIFTED_LENGTH = 2048


@dataclass(slots=True)
class Runs:
    """One class's known values on some features, each ascending.

    `sums[f][i]` is the weight of the first i values of feature f. Unweighted runs need no more;
    weighted ones also keep the row and the weight of each value.
    """

    values: list[Sequence[float]]
    sums: list[Sequence[int]]
    rows: list[list[int]] | None = None
    weights: list[list[int]] | None = None


def sort_runs(
    rows: list[int],
    weights: Weights | None,
    columns: Sequence[tuple[Column, bool]],
    naturals: Sequence[int],
) -> Runs:
    """Sort some rows of one class by each (column, may it have missing values).  [FAST-4]"""
    if weights is None:
        gather = itemgetter(*rows) if len(rows) > 1 else lambda column: (column[rows[0]],)
        values: list[Sequence[float]] = []
        for column, gappy in columns:
            run = sorted([x for x in gather(column) if x == x] if gappy else gather(column))
            values.append(_packed(run, column) if len(run) > PACKED_LENGTH else run)
        return Runs(values, [naturals] * len(columns))
    orders = [
        sorted(
            [r for r in rows if column[r] == column[r]] if gappy else rows, key=column.__getitem__
        )
        for column, gappy in columns
    ]
    values = [
        _packed(run, column) if len(run := [column[row] for row in order]) > PACKED_LENGTH else run
        for (column, _), order in zip(columns, orders, strict=True)
    ]
    return _weighted(values, orders, [[weights[row] for row in order] for order in orders])


def _packed(values: list[float], column: Column) -> Sequence[float]:
    """Doubles go into an array; a projection's exact integers may not fit one."""
    if not isinstance(column, array):
        return values
    return array("d", struct.pack(f"{len(values)}d", *values))


def _weighted(
    values: list[Sequence[float]], rows: list[list[int]], weights: list[list[int]]
) -> Runs:
    return Runs(values, [list(accumulate(run, initial=0)) for run in weights], rows, weights)


def _without(items: Items, positions: list[int]) -> Items:
    kept: Any
    if len(items) <= SHIFTED_LENGTH:
        kept = items[:]
        for position in reversed(positions):
            del kept[position]
        return kept  # type: ignore[no-any-return]
    kept, start = items[:0], 0
    for position in positions:
        kept += items[start:position]
        start = position + 1
    kept += items[start:]
    return kept  # type: ignore[no-any-return]


def subtract(whole: Runs, part: Runs) -> Runs:
    """The runs of the rows in `whole` but not in `part`, without sorting again.  [FAST-4]"""
    positions: list[list[int]] = []
    for f, (run, gone) in enumerate(zip(whole.values, part.values, strict=True)):
        at = -1
        if whole.rows is None or part.rows is None:
            positions.append([at := bisect_left(run, value, at + 1) for value in gone])
        else:  # equal values differ in weight, so find the very row among them
            find, pairs = whole.rows[f].index, zip(gone, part.rows[f], strict=True)
            positions.append([at := find(row, bisect_left(run, x, at + 1)) for x, row in pairs])
    values = list(map(_without, whole.values, positions))
    if whole.rows is None or whole.weights is None:
        return Runs(values, whole.sums)
    rows = list(map(_without, whole.rows, positions))
    return _weighted(values, rows, list(map(_without, whole.weights, positions)))


@dataclass(slots=True)
class Axes:
    """The numeric columns that are searched by their runs, shared by many nodes."""

    columns: list[tuple[Column, bool]]
    slot: dict[int, int]  # attribute -> its place in `columns`
    naturals: list[int]  # the running weights of any unweighted run

    @classmethod
    def of(cls, records: Records, without: Container[int]) -> Axes:
        table = records.data.table
        chosen = [j for j, a in enumerate(table.attributes) if a.is_numeric and j not in without]
        return cls(
            [(table.columns[j], j in table.incomplete) for j in chosen],
            {j: place for place, j in enumerate(chosen)},
            list(range(max(map(len, records.by_class.values()), default=0) + 1)),
        )


@dataclass(slots=True)
class SortedClass:
    """One class's runs on every axis at a node, made when first needed."""

    rows: list[int]
    weights: Weights | None
    made: Runs | None = None
    difference: tuple[Runs, SortedClass] | None = None

    def runs(self, axes: Axes) -> Runs:
        if self.made is None:
            if self.difference is None:
                self.made = sort_runs(self.rows, self.weights, axes.columns, axes.naturals)
            else:
                whole, part = self.difference
                self.made, self.difference = subtract(whole, part.runs(axes)), None
        return self.made

    def derive(self, whole: SortedClass, rest: SortedClass) -> None:
        """Plan to get these runs by removing the rest from the whole, if that is quicker."""
        if whole.made is not None and len(rest.rows) * REMOVAL_COST < len(self.rows):
            self.difference = whole.made, rest
