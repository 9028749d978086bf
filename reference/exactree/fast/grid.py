"""Counting instead of sorting, for axes with few distinct values.

A row is one long integer, with a field for each cut of each such axis that holds the row's weight
if the row lies left of that cut. Adding up a class's rows then counts it at every cut at once.
"""

from __future__ import annotations

import heapq
import sys
from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from operator import itemgetter

from exactree.data import Records, Table

# An axis is coarse if it has at most this many values, each held by this many rows on average.
MAX_VALUES = 40
ROWS_PER_VALUE = 3
# Fewer coarse axes are searched sooner one by one.
LEAST_AXES = 3
# A larger node waits until its children are small enough.
MAX_ROWS = 2**16 - 1
MAX_BYTES = 2**26

Left = tuple[int, ...]  # each class's weight left of a cut


def coarse_axes(table: Table) -> dict[int, list[float]]:
    """The distinct values of each numeric column that has few, and none missing."""
    most = min(MAX_VALUES, len(table) // ROWS_PER_VALUE)
    coarse = {}
    for j, column in enumerate(table.columns):
        is_whole = table.attributes[j].is_numeric and j not in table.incomplete
        if is_whole and len(set(column[: 2 * most])) <= most and len(values := set(column)) <= most:
            coarse[j] = sorted(values)
    return coarse if len(coarse) >= LEAST_AXES else {}


@dataclass(frozen=True, slots=True)
class Grid:
    """The rows of one subtree as integers. Weights too long for a field lose `shift` bits."""

    cuts: list[tuple[int, float]]  # for each field, the axis and the last value on the left
    spans: dict[int, slice]  # each axis's fields
    typecode: str
    shift: int
    codes: Mapping[int, int]

    @classmethod
    def of(cls, records: Records, coarse: Mapping[int, list[float]]) -> Grid | None:
        """The grid of a node, if it has coarse axes and is small enough.  [FAST-7]"""
        typecode = "H" if records.weights is None else "Q"
        cuts = [(j, value) for j, values in coarse.items() for value in values[:-1]]
        if not cuts or not 1 < len(records) <= MAX_ROWS:
            return None
        if len(records) * len(cuts) * array(typecode).itemsize > MAX_BYTES:
            return None
        rows, spans, pieces = records.rows, {}, []
        start = 0
        for j, values in coarse.items():
            spans[j] = slice(start, start := start + len(values) - 1)
            fields = {
                x: array(typecode, [x <= cut for cut in values[:-1]]).tobytes() for x in values
            }
            pieces.append(map(fields.__getitem__, itemgetter(*rows)(records.data.table.columns[j])))
        codes = map(int.from_bytes, map(b"".join, zip(*pieces, strict=True)), repeat(sys.byteorder))
        shift = max(0, sum(records.scaled_counts).bit_length() - 64)
        if (weights := records.weights) is not None:
            codes = map(int.__mul__, codes, [weights[row] >> shift for row in rows])
        return cls(cuts, spans, typecode, shift, dict(zip(rows, codes, strict=True)))

    def total(self, rows: Sequence[int]) -> int:
        return sum(map(self.codes.__getitem__, rows))

    def lefts(self, totals: Sequence[int]) -> list[Left]:
        """The class weights left of every cut, from each class's `total`.  [FAST-7]"""
        size = len(self.cuts) * array(self.typecode).itemsize
        fields = [array(self.typecode, total.to_bytes(size, sys.byteorder)) for total in totals]
        return list(zip(*fields, strict=True))

    def error(self, rows: int) -> int:
        """A bound on what the lost bits can do to a sum of masses.  [FAST-7]"""
        return rows << self.shift + 10 if self.shift else 0


def by_rising_loss(
    lefts: Sequence[Left], loss: Callable[[Left], float], cutoff: Callable[[], float]
) -> Iterator[Iterator[int]]:
    """The places of each distinct table in turn, for as long as its loss is within the cutoff."""
    distinct = set(lefts)
    heap = list(zip(map(loss, distinct), distinct, strict=True))
    heapq.heapify(heap)
    while heap and heap[0][0] <= cutoff():
        yield _places(lefts, heapq.heappop(heap)[1])


def _places(lefts: Sequence[Left], left: Left) -> Iterator[int]:
    place = -1
    try:
        while True:
            yield (place := lefts.index(left, place + 1))
    except ValueError:
        return
