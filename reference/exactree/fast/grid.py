"""Counting instead of sorting, for axes with few distinct values.

A row is one long integer, with its weight in the field of each cut that it lies left of.
"""

import math
import sys
from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, repeat
from operator import eq, itemgetter

from exactree.data import Records, Table
from exactree.fast.lines import Line
from exactree.fast.scan import Scan

# An axis is coarse if it has at most this many values, each held by this many rows on average.
MAX_VALUES, ROWS_PER_VALUE = 40, 3
# Fewer coarse axes are searched sooner one by one.
LEAST_AXES = 3
# A larger node waits until its children are small enough.
MAX_ROWS, MAX_BYTES = 2**16 - 1, 2**26
# What a search of the grid costs, in packed cells: to begin, and for each cut.
BASE_COST, CUT_COST = 1000, 4


def coarse_axes(table: Table) -> dict[int, list[float]]:
    """The distinct values of each numeric column that has few, and none missing."""
    most, coarse = min(MAX_VALUES, len(table) // ROWS_PER_VALUE), {}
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

    @staticmethod
    def of(records: Records, coarse: Mapping[int, list[float]]) -> "Grid | None":
        """The grid of a node, if it has coarse axes and is small enough.  [FAST-7]"""
        typecode = "H" if records.weights is None else "Q"
        cuts = [(j, value) for j, values in coarse.items() for value in values[:-1]]
        one, spans, pieces, end = array(typecode, [1]).tobytes(), {}, [], 0
        most = min(MAX_ROWS, MAX_BYTES // len(one) // len(cuts)) if cuts else 0
        if len(records.by_class) < 2 or records.size > most:
            return None
        gather = itemgetter(*(rows := records.rows))
        for j, values in coarse.items():
            spans[j] = slice(end, end := end + (size := len(values) - 1))
            fields = {x: bytes(len(one) * i) + one * (size - i) for i, x in enumerate(values)}
            pieces.append(map(fields.__getitem__, gather(records.data.table.columns[j])))
        codes = map(int.from_bytes, map(b"".join, zip(*pieces, strict=True)), repeat(sys.byteorder))
        shift = max(0, sum(records.scaled_counts).bit_length() - 64)
        if (weights := records.weights) is not None:
            codes = map(int.__mul__, codes, [weights[row] >> shift for row in rows])
        return Grid(cuts, spans, typecode, shift, dict(zip(rows, codes, strict=True)))

    def fields(self, total: int) -> Sequence[int]:
        """The weight left of every cut, from a sum of rows."""
        size = len(self.cuts) * array(self.typecode).itemsize
        return array(self.typecode, total.to_bytes(size, sys.byteorder))

    def is_quicker(self, rows: int) -> bool:
        return rows * len(self.spans) > BASE_COST + CUT_COST * len(self.cuts)

    def error(self, rows: int) -> int:
        """A bound on what the lost bits can do to a sum of masses.  [FAST-7]"""
        return rows << self.shift + 10 if self.shift else 0

    def search(
        self, sums: list[int], axes: list[int], line_at: Callable[[int], Line], scan: Scan
    ) -> None:
        """Offer the cuts of these axes, best first, confirming each on its line.  [FAST-7]"""
        kept, seen, fields = scan.kept, set(), list(map(self.fields, sums))
        spans = [slice(None)] if axes == list(self.spans) else [self.spans[j] for j in axes]
        cuts = [cut for span in spans for cut in self.cuts[span]]
        lefts = [left for span in spans for left in zip(*[f[span] for f in fields], strict=True)]
        totals = [total >> self.shift for total in scan.totals]
        # An ancestor's grid can round a light node's weights to nothing, and then tells nothing.
        rough_loss = kept.cut_loss(totals) if all(totals) else lambda _: -math.inf
        losses = {left: rough_loss(left) for left in set(lefts)}
        for left in sorted(losses, key=losses.__getitem__):
            if losses[left] * (1 if kept.is_ratio else 2**self.shift) > kept.cutoff:
                break
            for axis, value in compress(cuts, map(eq, lefts, repeat(left))):
                cut = (line := line_at(axis)).cut_after(value)
                if (axis, sum(cut)) not in seen:
                    seen.add((axis, sum(cut)))
                    if scan.offer(line, cut) and not kept.ties and not self.shift:
                        break  # the same table, further on, can only tie
