"""Each class's values in sorted order, so that the counts left of a cut are one bisect each."""

import math
import struct
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from exactree.data import Records
from exactree.data.records import Weights

# The values of some rows, column by column.
Gather = Callable[[list[int]], Iterable[list[float]]]

# A search of less than one row in this many reads the columns, and does not copy the table.
COPIED_SHARE = 8
# Removing a row from a run costs about as much as sorting this many afresh.
REMOVAL_COST = 3
# In a shorter run, closing each gap is quicker than joining the pieces between the gaps.
SHIFTED_LENGTH = 2048


def missing_last(values: list[float]) -> list[float]:
    return [x if x == x else math.inf for x in values]


class Cells:
    """A table row by row, so that reading a scattered row misses the cache only once."""

    def __init__(self, records: Records) -> None:
        self.table, self.naturals = records.data.table, list(range(records.size + 1))
        columns = self.table.columns if records.size * COPIED_SHARE > len(self.table) else ()
        cells = array("d", [0]) * (len(columns) * len(self.table))
        for j, column in enumerate(columns):
            cells[j :: len(columns)] = column
        self.raw = cells.tobytes()

    def gather(self, axes: Iterable[int], rows: list[int]) -> Iterator[list[float]]:
        raw, columns, size = self.raw, self.table.columns, 8 * len(self.table.columns)
        block = array("d", b"".join([raw[row * size : (row + 1) * size] for row in rows]))
        for j in axes:
            values = block[j :: len(columns)].tolist() or [columns[j][row] for row in rows]
            yield missing_last(values) if j in self.table.incomplete else values


@dataclass(slots=True)
class Runs:
    """One class's values in some columns, each ascending, and by weight where they are equal."""

    values: list[Sequence[float]]
    weights: list[list[int]]  # empty if the rows have none

    def sums(self, naturals: Sequence[int]) -> list[Sequence[int]]:
        """In each run, the weight before each position."""
        weighted: list[Sequence[int]] = [list(accumulate(w, initial=0)) for w in self.weights]
        return weighted or [naturals] * len(self.values)


def sort_runs(rows: list[int], weights: Weights | None, gather: Gather) -> Runs:
    """Sort some rows of one class by each column.  [FAST-4]"""
    runs = Runs([], [])
    if weights is not None:
        rows = sorted(rows, key=weights.__getitem__)
        own = [weights[row] for row in rows]
    for run in gather(rows):
        if weights is not None:
            runs.weights.append([own[i] for i in sorted(range(len(run)), key=run.__getitem__)])
        run.sort()
        is_array = isinstance(run[0], float)  # a projection's exact integers may not fit one
        runs.values.append(array("d", struct.pack(f"{len(run)}d", *run)) if is_array else run)
    return runs


def _without(items: Any, positions: list[int]) -> Any:
    if len(items) <= SHIFTED_LENGTH:
        kept = items[:]
        for position in reversed(positions):
            del kept[position]
        return kept
    kept, start = items[:0], 0
    for position in [*positions, len(items)]:
        kept += items[start:position]
        start = position + 1
    return kept


def subtract(whole: Runs, part: Runs) -> Runs:
    """The runs of the rows in `whole` but not in `part`, without sorting again.  [FAST-4]"""
    positions: list[list[int]] = []
    for j, (run, gone) in enumerate(zip(whole.values, part.values, strict=True)):
        at = -1
        if whole.weights:
            find, pairs = whole.weights[j].index, zip(gone, part.weights[j], strict=True)
            positions.append([at := find(w, bisect_left(run, x, at + 1)) for x, w in pairs])
        else:
            positions.append([at := bisect_left(run, x, at + 1) for x in gone])
    return Runs(*[list(map(_without, each, positions)) for each in (whole.values, whole.weights)])


@dataclass(slots=True)
class ClassRows:
    """One class's rows at a node, with their runs and their sum on the grid, made when needed.

    Where they are a parent's less a `rest`, the parent's runs and sum are there to subtract from.
    """

    rows: list[int]
    rest: "ClassRows | None" = None
    parent_runs: Runs | None = None
    parent_total: int | None = None
    _runs: Runs | None = None
    _total: int | None = None

    def runs(self, weights: Weights | None, gather: Gather) -> Runs:
        if self.rest and self.parent_runs:
            self._runs = subtract(self.parent_runs, self.rest.runs(weights, gather))
            self.parent_runs = None
        self._runs = self._runs or sort_runs(self.rows, weights, gather)
        return self._runs

    def total(self, codes: Mapping[int, int]) -> int:
        if self._total is None and self.rest and self.parent_total is not None:
            self._total = self.parent_total - self.rest.total(codes)
        elif self._total is None:
            self._total = sum(map(codes.__getitem__, self.rows))
        return self._total

    def less(self, rest: "ClassRows", rows: list[int]) -> "ClassRows":
        is_few = len(rest.rows) * REMOVAL_COST < len(rows)
        return ClassRows(rows, rest, self._runs if is_few else None, self._total)
