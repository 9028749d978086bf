"""Counting instead of sorting, for axes with few distinct values.

A row is one long integer, with a field for each cut. It counts in those that it lies left of.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, count, repeat
from operator import itemgetter, mul
from struct import Struct
from typing import Any

from exactree.candidate import Gap, Split
from exactree.criteria import GINI
from exactree.data import Records, Table
from exactree.dialect import Dialect
from exactree.fast.packed import times
from exactree.fast.shortlist import Shortlist, table_of
from exactree.geometry import Axes

# An axis is coarse if it has at most this many values, each held by this many rows on average.
MAX_VALUES, ROWS_PER_VALUE = 40, 3
# Fewer coarse axes are searched sooner one by one.
LEAST_AXES = 3
# A larger node waits until its children are small enough.
MAX_ROWS, MAX_BYTES = 2**16 - 1, 2**26
# Pairs are counted at a node with no more rows than this, nor rows times its largest class.
PAIRED_ROWS, PAIRED_PRODUCT = 2**11, 2**17


def coarse_axes(table: Table) -> dict[int, list[float]]:
    """The distinct values of each numeric column that has few, and none missing."""
    most, coarse = min(MAX_VALUES, len(table) // ROWS_PER_VALUE), {}
    for j, column in enumerate(table.columns):
        is_whole = table.attributes[j].is_numeric and j not in table.incomplete
        if is_whole and len(set(column[: 2 * most])) <= most and len(values := set(column)) <= most:
            coarse[j] = sorted(values)
    return coarse if len(coarse) >= LEAST_AXES else {}


def _numbers(strings: Iterable[bytes]) -> Iterator[int]:
    return map(int.from_bytes, strings, repeat("little"))  # type: ignore[arg-type]


def _read(total: int, layout: Struct) -> tuple[Any, ...]:
    return layout.unpack(total.to_bytes(layout.size, "little"))


class Grid:
    """The rows of one subtree. A field's first two bytes count rows, and any others weigh them."""

    def __init__(self, records: Records, coarse: Mapping[int, list[float]], width: int):
        self.width, self.normals = width, [w for w in Axes()(records, ()) if w.axis in coarse]
        one, gather, pieces = b"\1".ljust(width, b"\0"), itemgetter(*(rows := records.rows)), []
        self.cuts = []  # for each field: its normal, and the values from its own upwards
        for w, (j, values) in zip(self.normals, coarse.items(), strict=True):
            size = len(values) - 1
            self.cuts += [(w, values[i:]) for i in range(size)]
            fields = {x: bytes(width * i) + one * (size - i) for i, x in enumerate(values)}
            pieces.append(map(fields.__getitem__, gather(records.data.table.columns[j])))
        codes = _numbers(map(b"".join, zip(*pieces, strict=True)))
        if (weights := records.weights) is not None:
            codes = map(mul, codes, [weights[row] << 16 | 1 for row in rows])
        self.codes, size = dict(zip(rows, codes, strict=True)), len(self.cuts)
        inner = b"".join([bytes([255 * (len(values) > 2)]) * width for _, values in self.cuts])
        self.ones, self.inner = _numbers([one * size, inner])  # without each axis's last field
        self.counts = Struct("<" + f"H{width - 2}x" * size if width > 2 else f"<{size}H")
        self.weights = Struct(f"2x{width - 2}s" * size) if width > 2 else self.counts

    @staticmethod
    def of(records: Records, coarse: Mapping[int, list[float]]) -> "Grid | None":
        """The grid of a node, if it has coarse axes and is small enough.  [FAST-7]"""
        bits = 0 if records.weights is None else sum(records.scaled_counts).bit_length()
        width, cuts = (bits + 23) // 8, sum(map(len, coarse.values())) - len(coarse)
        fits = cuts and records.size <= min(MAX_ROWS, MAX_BYTES // width // cuts)
        return Grid(records, coarse, width) if fits and len(records.by_class) > 1 else None

    def sums(self, records: Records) -> dict[int, int]:
        return {c: sum(map(self.codes.__getitem__, rows)) for c, rows in records.by_class.items()}

    def pairs(self, sums: dict[int, int], totals: Sequence[int]) -> list[Any]:
        """The pairs of rows of one class that are left of each cut, and right of it.  [FAST-12]"""
        left = ends = pairs = 0
        for c, seen in sums.items():
            if (total := totals[c]) > 1:
                left += times(seen, seen, total, self.ones) - seen >> 1
                ends, pairs = ends + (total - 1) * seen, pairs + math.comb(total, 2)
        return [_read(x, self.counts) for x in (left, pairs * self.ones - ends + left)]

    def contenders(
        self, sums: dict[int, int], records: Records, rules: Dialect, slack: float, ties: bool
    ) -> list[Split]:
        """Score the cuts that follow a row of the node, and take them best first.  [FAST-7]"""
        n, totals, total, kept = records.size, records.scaled_counts, sum(sums.values()), None
        sizes, least = _read(total, self.counts), max(rules.min_leaf, 1)
        at_value = _read(total - ((total & self.inner) << 8 * self.width), self.counts)
        cuts = [i for i in compress(count(), at_value) if least <= sizes[i] <= n - least]
        is_plain = rules.criterion is GINI and records.weights is None and not slack
        if is_plain and n <= PAIRED_ROWS and n * max(totals) <= PAIRED_PRODUCT:
            L, R = self.pairs(sums, totals)
            losses = [(L[i] * ((k := sizes[i]) - n) - R[i] * k) / (k * (n - k)) for i in cuts]
        elif kept := Shortlist.at(records, rules.criterion, slack):
            read = [map(_read(x, self.weights).__getitem__, cuts) for x in sums.values()]
            parts = list(zip(*map(_numbers, read) if self.width > 2 else read, strict=True))
            loss = kept.cut_loss([totals[c] for c in sums])
            losses = list(map({part: loss(part) for part in set(parts)}.__getitem__, parts))
        found, cutoff, met = dict[int, Split](), math.inf, set()
        for at in sorted(range(len(cuts)), key=losses.__getitem__):
            if losses[at] > cutoff or (found and not (ties or kept)):
                break
            (w, values), k = self.cuts[i := cuts[at]], sizes[i]
            part = parts[at] if kept else tuple([x >> 16 * i & 0xFFFF for x in sums.values()])
            above = values[bisect_right(sizes, k, i, i + len(values) - 1) - i]
            if (ties or part not in met) and rules.has_cut(w, values[0], above):
                table, rows = table_of(records, part), (k, n - k)
                if not rules.min_leaf_weight or rules.admits(rows, table, records.scale):
                    found[i] = Split(w, Gap(values[0], above), table, rows)
                    cutoff = min(cutoff, losses[at] + (kept.margin if kept else 0))
                    met.add(part)
        return [found[i] for i in sorted(found)]
