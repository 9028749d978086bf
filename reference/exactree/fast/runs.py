"""Each class's values in sorted order, so that the counts left of a cut are one bisect each."""

import math
import struct
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from exactree.data import Records, Table
from exactree.data.records import Weights
from exactree.tree import Projection

# The values of some rows, column by column.
Gather = Callable[[list[int]], Iterable[list[float]]]

# A search of less than one row in this many reads the columns, and does not copy the table.
COPIED_SHARE = 8
# Removing a row from a run costs about as much as sorting this many afresh.
REMOVAL_COST = 3


def missing_last(values: list[float]) -> list[float]:
    return [x if x == x else math.inf for x in values]


def values_along(projection: Projection, table: Table, rows: list[int]) -> list[list[float]]:
    values = [projection.values[row] for row in rows]
    return [missing_last(values) if table.incomplete else values]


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

    def sums(self, naturals: Sequence[int]) -> Sequence[Sequence[int]]:
        """In each run, the weight before each position."""
        weighted = [tuple(accumulate(w, initial=0)) for w in self.weights]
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
    """One class's rows at a node. Their runs are made when needed, if possible from a parent's."""

    rows: list[int]
    difference: "tuple[Runs, ClassRows] | None" = None  # the parent's runs, and the rows that left
    _runs: Runs | None = None

    def runs(self, weights: Weights | None, gather: Gather) -> Runs:
        if self.difference:
            (whole, rest), self.difference = self.difference, None
            self._runs = subtract(whole, rest.runs(weights, gather))
        self._runs = self._runs or sort_runs(self.rows, weights, gather)
        return self._runs

    def divided(self, few: list[int], many: list[int]) -> "tuple[ClassRows, ClassRows]":
        rest, runs = ClassRows(few), self._runs if len(few) * REMOVAL_COST < len(many) else None
        return rest, ClassRows(many, (runs, rest) if runs else None) if few else self
