"""Gini at a small node of unweighted rows: every cut of every normal at once, in one long integer.

A *cell* is a normal and a place in its order. It stands for the cut after that place.
"""

import struct
from collections.abc import Iterator, Sequence
from functools import cache
from operator import mul, sub, truediv

from exactree.candidate import Gap, Split
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.fast.runs import Cells
from exactree.tree import Normal
from exactree.tree.normal import projections

# So that a row's number, and any count of rows, is one byte.
MAX_ROWS = 255
_BYTES = bytes(range(256))
_IS_NOT_ZERO = b"\0" + b"\1" * 255


def spread(values: bytes, width: int) -> int:
    """An integer with a field of `width` bytes for each value, the first lowest."""
    fields = bytearray(width * len(values))
    fields[::width] = values
    return int.from_bytes(fields, "little")


def running(steps: int, bits: int) -> int:
    """Each field's sum with all below it, for fields that add up to zero.  [FAST-9]"""
    return steps // (1 - (1 << bits))


def larger(x: int, y: int, guards: int, bits: int) -> int:
    """The maximum in each field. `guards` has each field's top bit, which is clear in x and y."""
    excess = (x | guards) - y
    is_ahead = excess & guards
    return y + (excess & is_ahead - (is_ahead >> bits - 1))


def two_class_fields(members: bytes, total: int, n: int, ones: int) -> int:
    """|n·a − k·A| in 16 bits. Its square over k(n − k) rises with the gain.  [FAST-9]"""
    lead, bias = running(n * spread(members, 2) - total * ones, 16), ones << 14
    return larger(bias + lead, bias - lead, ones << 15, 16) - bias


def many_class_fields(classes: Sequence[tuple[bytes, int]], n: int, d: int, ones: int) -> int:
    """(n − k)·ΣL² + k·ΣR² in 24 bits, given the classes of more than one row.  [FAST-9]"""
    last = (bytes(n - 1) + b"\1") * d
    ends, squares, ranks, extras = int.from_bytes(last, "little"), n, 0, 0
    for members, total in classes:
        marks = int.from_bytes(members, "little")
        ranks += running(marks - total * ends, 8) << 8 & marks * 255
        extras += (total - 1) * marks
        squares += total * total - total
    ranks, extras = (spread(x.to_bytes(n * d, "little"), 3) for x in (ranks, extras))
    places = products = spread(_BYTES[1 : n + 1] * d, 3)
    for bit in range(max([total - 1 for _, total in classes], default=0).bit_length()):
        products += (places & (extras >> bit & ones) * 255) << bit
    overlaps = running(extras + ones - squares * spread(last, 3), 24) << 24
    return running(2 * (n * ranks - overlaps - products) + (n + squares) * ones, 24)


def highest(fields: int, n: int, d: int, guards: int, width: int) -> tuple[int, ...]:
    """The highest field at each place, of d normals with n places each."""
    while d > 1:
        shift, d = d // 2 * n * 8 * width, (d + 1) // 2  # of an odd number, the halves overlap
        guards >>= shift
        low = fields & (1 << d * n * 8 * width) - 1
        fields = larger(low, fields >> shift, guards, 8 * width)
    narrow, wide = fields.to_bytes(n * width, "little"), bytearray(4 * n)
    for byte in range(width):
        wide[byte::4] = narrow[byte::width]
    return struct.unpack(f"<{n}I", wide)


@cache
def _products(n: int) -> list[int]:
    return [k * (n - k) for k in range(1, n)]


class PackedRows:
    """The rows of a small subtree, numbered as bytes, along normals on which none is missing.

    A node's *order* holds its rows as the first normal sorts them, then as the second does...
    """

    def __init__(self, records: Records, features: object, normals: list[Normal], cells: Cells):
        self.features, self.normals = features, normals
        rows, numbers = records.rows, _BYTES[: records.size]
        self.numbers = dict(zip(rows, numbers, strict=True))
        axes = cells.gather([w.axis for w in normals if w.axis is not None], rows)
        oblique = projections([w for w in normals if w.axis is None], cells.table, rows)
        along = [next(oblique) if w.axis is None else None for w in normals]
        self.values = [[p.values[row] for row in rows] if p else next(axes) for p in along]
        self.denominators = [p.denominator if p else None for p in along]
        self.order = b"".join([bytes(sorted(numbers, key=v.__getitem__)) for v in self.values])
        self.members, start = {}, 0  # for each class, a table that marks its rows
        for label, group in records.by_class.items():
            self.members[label] = (bytes(start) + b"\1" * len(group)).ljust(256, b"\0")
            start += len(group)
        self.equals: list[bytes] = []  # for each normal, a table that names equal values alike

    @staticmethod
    def can_hold(records: Records) -> bool:
        return records.weights is None and records.size <= MAX_ROWS and len(records.by_class) > 1

    def among(self, order: bytes, records: Records) -> bytes:
        """A node's order, from an ancestor's."""
        own = bytes(map(self.numbers.__getitem__, records.rows))
        return order.translate(None, _BYTES.translate(None, own))

    def best(self, order: bytes, records: Records, rules: Dialect, ties: bool) -> list[Split]:
        """The optimal splits, or the first. These floats are equal just if the scores are."""
        n, d, totals = records.size, len(self.normals), records.scaled_counts
        least = max(rules.min_leaf, rules.least_weight(records.scale), 1)
        if 2 * least > n:
            return []
        width = 2 if len(records.by_class) == 2 else 3
        ones = int.from_bytes(b"\1\0\0"[:width] * len(order), "little")
        if width == 2:
            c = next(iter(records.by_class))
            every = two_class_fields(order.translate(self.members[c]), totals[c], n, ones)
        else:
            several = [c for c in records.by_class if totals[c] > 1]
            classes = [(order.translate(self.members[c]), totals[c]) for c in several]
            every = many_class_fields(classes, n, d, ones)
        for mask in self._masks(order, n, rules):
            fields = every & spread(mask, width) * (256**width - 1) if mask else every
            tops = highest(fields, n, d, ones << 8 * width - 1, width)
            scores = list(map(truediv, map(mul, tops, tops) if width == 2 else tops, _products(n)))
            best, k = max(allowed := scores[least - 1 : n - least]), least - 2
            places = [k := scores.index(best, k + 1) for _ in range(allowed.count(best))]
            raw, splits = fields.to_bytes(width * len(order), "little"), []
            wanted = [(k, tops[k].to_bytes(width, "little")) for k in places]
            for start in range(0, len(order), n):
                for k, top in wanted:
                    is_best = raw.startswith(top, (start + k) * width)
                    if is_best and (gap := self._gap(order, n, start + k, rules)):
                        splits.append(self._split(order, start + k, gap, records))
                        if not ties:
                            return splits
            if splits:
                return splits
        return []

    def _masks(self, order: bytes, n: int, rules: Dialect) -> Iterator[bytes]:
        """Ever fewer cells, with all the cuts among them, for as long as no cut is the best."""
        if not self.equals:
            yield b""
            for values in self.values:
                names = dict(zip(values, _BYTES, strict=False))
                self.equals.append(bytes(map(names.__getitem__, values)).ljust(256))
        named = [order[j * n : j * n + n].translate(table) for j, table in enumerate(self.equals)]
        x = int.from_bytes(b"".join(named), "little")
        yield (x ^ x >> 8).to_bytes(len(order), "little").translate(_IS_NOT_ZERO)
        if rules.separates is not None:
            cells = range(len(order))
            yield bytes([(c + 1) % n > 0 and bool(self._gap(order, n, c, rules)) for c in cells])

    def _gap(self, order: bytes, n: int, cell: int, rules: Dialect) -> Gap | None:
        j = cell // n
        below, above = self.values[j][order[cell]], self.values[j][order[cell + 1]]
        is_cut = below < above and rules.has_cut(self.normals[j], below, above)
        return Gap(below, above, self.denominators[j]) if is_cut else None

    def _split(self, order: bytes, cell: int, gap: Gap, records: Records) -> Split:
        (j, k), totals = divmod(cell, records.size), records.scaled_counts
        rows, left = order[cell - k : cell + 1], [0] * len(totals)
        for label in records.by_class:
            left[label] = rows.translate(self.members[label]).count(1)
        table = tuple(left), tuple(map(sub, totals, left))
        return Split(self.normals[j], gap, table, (k + 1, records.size - k - 1))
