"""Gini at a small node of unweighted rows: every cut of every normal at once, in one long integer.

A *cell* is a normal and a place in its order. It stands for the cut after that place.
"""

import struct
from collections.abc import Iterator, Sequence
from itertools import product
from math import inf
from operator import mul, truediv

from exactree.candidate import Gap, Split
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.fast.runs import Cells, values_along
from exactree.fast.shortlist import in_order, table_of
from exactree.tree import Normal, Projection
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


def times(x: int, y: int, most: int, ones: int) -> int:
    """The product in each field, where x's have up to 16 bits, and y's are at most `most`."""
    total = x & (y & ones) * 0xFFFF
    for bit in range(1, most.bit_length()):
        total += (x & (y >> bit & ones) * 0xFFFF) << bit
    return total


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
    largest = max([total for _, total in classes], default=1)
    products = times(spread(_BYTES[1 : n + 1] * d, 3), extras + ones, largest, ones)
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


class PackedRows:
    """The rows of a small subtree, numbered as bytes.

    A normal is one *line*, or two if rows lack a value: with those rows first, and with them last.
    A node's *order* holds its rows as the first line sorts them, then as the second does...
    """

    def __init__(self, records: Records, normals: list[Normal], cells: Cells):
        self.normals, rows, numbers = normals, records.rows, _BYTES[: records.size]
        self.numbers = dict(zip(rows, numbers, strict=True))
        axes = cells.gather([w.axis for w in normals if w.axis is not None], rows)
        oblique = projections([w for w in normals if w.axis is None], cells.table, rows)
        self.lines: list[tuple[int, list[float], Projection | None]] = []
        for i, w in enumerate(normals):
            p = next(oblique) if w.axis is None else None
            values = values_along(p, cells.table, rows)[0] if p else next(axes)
            if cells.table.incomplete and inf in values:
                self.lines.append((i, [x if x < inf else -x for x in values], p))
            self.lines.append((i, values, p))
        orders = [bytes(sorted(numbers, key=values.__getitem__)) for _, values, _ in self.lines]
        self.order, self.members, start = b"".join(orders), {}, 0
        for label, group in records.by_class.items():  # a table that marks the class's rows
            self.members[label] = (bytes(start) + b"\1" * len(group)).ljust(256, b"\0")
            start += len(group)
        self.equals: list[bytes] = []  # for each line, a table that names equal values alike

    @staticmethod
    def can_hold(records: Records) -> bool:
        return records.weights is None and records.size <= MAX_ROWS and len(records.by_class) > 1

    def among(self, order: bytes, records: Records) -> bytes:
        """A node's order, from an ancestor's."""
        own = bytes(map(self.numbers.__getitem__, records.rows))
        return order.translate(None, order[: len(order) // len(self.lines)].translate(None, own))

    def best(self, order: bytes, records: Records, rules: Dialect, ties: bool) -> list[Split]:
        """The optimal splits, or the first. These floats are equal just if the scores are."""
        n, d, totals = records.size, len(self.lines), records.scaled_counts
        if 2 * (least := max(rules.min_leaf, rules.least_weight(records.scale), 1)) > n:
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
        for mask in self._masks(order, records, rules):
            fields = every & spread(mask, width) * (256**width - 1) if mask else every
            tops = highest(fields, n, d, ones << 8 * width - 1, width)
            sizes = map(mul, range(1, n), range(n - 1, 0, -1))
            scores = list(map(truediv, map(mul, tops, tops) if width == 2 else tops, sizes))
            best, k = max(allowed := scores[least - 1 : n - least]), least - 2
            places = [k := scores.index(best, k + 1) for _ in range(allowed.count(best))]
            raw, found = fields.to_bytes(width * n * d, "little"), list[tuple[int, Split]]()
            wanted = [(k, tops[k].to_bytes(width, "little")) for k in places]
            for j, (k, top) in product(range(d), wanted):
                if found and not ties and self.lines[j][0] != found[0][0]:
                    break
                is_best = raw.startswith(top, (j * n + k) * width)
                if is_best and (split := self._split(order, j, k, records, rules)):
                    if not ties and d == len(self.normals):
                        return [split]
                    found.append((self.lines[j][0], split))
            if found:
                return in_order(found)[: None if ties else 1]
        return []

    def _masks(self, order: bytes, records: Records, rules: Dialect) -> Iterator[bytes]:
        """Ever fewer cells, with all the cuts among them, for as long as no cut is the best."""
        if not self.equals:
            yield b""
            for _, values, _ in self.lines:
                names = dict(zip(values, _BYTES, strict=False))
                self.equals.append(bytes(map(names.__getitem__, values)).ljust(256))
        n = records.size
        named = [order[j * n : j * n + n].translate(table) for j, table in enumerate(self.equals)]
        x = int.from_bytes(b"".join(named), "little")
        yield (x ^ x >> 8).to_bytes(len(order), "little").translate(_IS_NOT_ZERO)
        if rules.separates is not None:
            cells = product(range(len(self.lines)), range(n))
            yield bytes([bool(self._split(order, j, k, records, rules)) for j, k in cells])

    def _split(
        self, order: bytes, j: int, k: int, records: Records, rules: Dialect
    ) -> Split | None:
        """The cut after the k-th place of a line, if there is one."""
        (i, values, p), n = self.lines[j], records.size
        w, rows = self.normals[i], order[j * n : j * n + n]
        below, above = values[rows[k]], values[rows[k + 1 - n]]
        if not (-inf < below < above and (above == inf or rules.has_cut(w, below, above))):
            return None
        part = [rows.translate(self.members[c]).count(1, 0, k + 1) for c in records.by_class]
        missing = 0 if values[rows[0]] == -inf else 1 if values[rows[-1]] == inf else None
        gap = Gap(below, above if above < inf else None, p.denominator if p else None)
        return Split(w, gap, table_of(records, part), (k + 1, n - k - 1), missing)
