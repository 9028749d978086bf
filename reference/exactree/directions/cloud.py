"""A node's records as standardised points, and the way back to a normal in the original units.

Sums are exact integers and are rounded once, so no float here depends on the order of the rows or
on the place of a column's decimal point.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from math import sqrt
from operator import itemgetter, mul
from statistics import median_low
from struct import Struct
from typing import Any

from exactree.data import Records
from exactree.directions.linear import Matrix, Vector, dot
from exactree.tree import Normal

# Stage one reads a column's range at the node to eight decimal places, which fit in 32 bits.
GRID = 10**8


@dataclass(slots=True)
class Column:
    """One attribute at a node. A value v stands for the node's least plus v/steps · 10^decade."""

    attribute: int
    values: list[int]
    steps: int
    decade: int
    is_complete: bool


def _column(
    attribute: int, values: Sequence[Any], known: Sequence[Any], denominator: int
) -> Column:
    if not (is_complete := len(known) == len(values)):
        median = median_low(known)
        values = [x if x == x else median for x in values]
    low = min(known)
    span = max(known) - low
    decade = len(str(span)) - len(str(denominator))
    top, bottom = denominator * 10 ** max(decade, 0), 10 ** max(-decade, 0)
    if span * bottom >= top:
        decade, top = decade + 1, top * 10
    if top % bottom == 0 and GRID % (steps := top // bottom) == 0:  # the same grid, but coarser
        return Column(attribute, [x - low for x in values], steps, decade, is_complete)
    factor = GRID * bottom
    return Column(attribute, [(x - low) * factor // top for x in values], GRID, decade, is_complete)


def _columns(records: Records) -> Iterator[Column]:
    """The numeric attributes that vary. A missing value counts as its column's median."""
    table, gather = records.data.table, itemgetter(*records.rows)
    for j in (j for j, attribute in enumerate(table.attributes) if attribute.is_numeric):
        scaled = table.scaled(j)
        values = gather(scaled.numerators)
        known = [x for x in values if x == x] if j in table.incomplete else values
        if known and known.count(known[0]) < len(known):
            yield _column(j, values, known, scaled.denominator)


def _products(
    weighted: Sequence[Sequence[int]], columns: Sequence[Sequence[int]], most: int
) -> list[list[int]]:
    """Σ a·b for each a in `weighted` and b in `columns`, where no sum exceeds `most`.

    Each row is packed into one long integer, so that one product does the work of a whole row.
    """
    size = max(4, most.bit_length() // 8 + 1)
    pack = Struct("<" + f"I{size - 4}x" * len(columns)).pack
    rows = [int.from_bytes(row, "little") for row in map(pack, *columns)]
    shifts, mask = range(0, 8 * size * len(columns), 8 * size), 256**size - 1
    totals = [sum(map(mul, column, rows)) for column in weighted]
    return [[total >> shift & mask for shift in shifts] for total in totals]


@lru_cache(maxsize=2**14)
def _decimal(spelling: str, shift: int) -> Fraction:
    return Fraction(Decimal(spelling)) * Fraction(10) ** shift


@dataclass
class Cloud:
    """The records on some columns, each with mean 0 and variance 1 at this node.  [DIR-2]"""

    records: Records
    columns: list[Column]

    @cached_property
    def _classes(self) -> list[tuple[slice, int]]:
        """Where each class present lies in a column, and its weight."""
        groups = self.records.by_class
        ends = pairwise(accumulate(map(len, groups.values()), initial=0))
        counts = self.records.scaled_counts
        return [(slice(*pair), counts[label]) for pair, label in zip(ends, groups, strict=True)]

    @cached_property
    def _weight(self) -> int:
        return sum(self.records.scaled_counts)

    @cached_property
    def _weighted(self) -> list[list[int]]:
        if (by_row := self.records.weights) is None:
            return [column.values for column in self.columns]
        weights = [by_row[row] for row in self.records.rows]
        return [list(map(mul, weights, column.values)) for column in self.columns]

    @cached_property
    def _sums(self) -> list[int]:
        return list(map(sum, self._weighted))

    @cached_property
    def _deviations(self) -> list[float]:
        n = self._weight
        return [
            sqrt((n * sum(map(mul, weighted, c.values)) - total**2) / (n * c.steps) ** 2) or 1.0
            for c, weighted, total in zip(self.columns, self._weighted, self._sums, strict=True)
        ]

    def _standardised(self, sums: Sequence[int], weight: int) -> list[float]:
        """The mean of some records, from their sum in each column and their weight."""
        n = self._weight
        return [
            (n * part - weight * total) / (n * weight * column.steps) / deviation
            for part, total, column, deviation in zip(
                sums, self._sums, self.columns, self._deviations, strict=True
            )
        ]

    @cached_property
    def class_shares(self) -> list[float]:
        return [weight / self._weight for _, weight in self._classes]

    @cached_property
    def class_means(self) -> Matrix:
        return [
            self._standardised([sum(column[rows]) for column in self._weighted], weight)
            for rows, weight in self._classes
        ]

    def covariance(self, of_class: int | None = None) -> Matrix:
        """Of all the records, or of one of the classes present; divided by their weight."""
        rows, n = (slice(None), self._weight) if of_class is None else self._classes[of_class]
        weighted = [column[rows] for column in self._weighted]
        most = n * max(column.steps for column in self.columns) ** 2
        products = _products(weighted, [column.values[rows] for column in self.columns], most)
        units = [n * column.steps for column in self.columns]
        facts = list(zip(map(sum, weighted), units, self._deviations, strict=True))
        return [
            [(n * xy - x * y) / (u * v) / (s * t) for xy, (y, v, t) in zip(row, facts, strict=True)]
            for row, (x, u, s) in zip(products, facts, strict=True)
        ]

    def points(self) -> list[tuple[Vector, int, int]]:
        """Each record's (point, class, scaled weight), in sorted order."""
        cells = iter(zip(*(column.values for column in self.columns), strict=True))
        return sorted(
            (self._standardised(next(cells), 1), label, self.records.weigh([row]))
            for label, rows in self.records.by_class.items()
            for row in rows
        )

    def narrowed(self, width: int) -> Cloud:
        """The cloud on the columns whose class means lie farthest apart, if it has too many."""
        if len(self.columns) <= width:
            return self
        means = zip(*self.class_means, strict=True)
        spreads = [dot(self.class_shares, [m * m for m in column]) for column in means]
        best = sorted(range(len(spreads)), key=spreads.__getitem__, reverse=True)[:width]
        return Cloud(self.records, [self.columns[i] for i in sorted(best)])

    def normal(self, direction: Vector, digits: int, least: float) -> Normal | None:
        """A direction in the original units, rounded so that it can be printed.  [DIR-3]

        The term that matters most gets the weight ±1. One that matters less than `least` times as
        much is dropped.
        """
        sizes = list(map(abs, direction))
        if not (largest := max(sizes)):
            return None
        lead = sizes.index(largest)
        kept = [i for i, size in enumerate(sizes) if size > least * largest or i == lead]
        scale = self._deviations[lead] / (largest if direction[kept[0]] > 0 else -largest)
        terms = []
        for i in kept:
            column, weight = self.columns[i], direction[i] * scale / self._deviations[i]
            shift = self.columns[lead].decade - column.decade
            terms.append((column.attribute, _decimal(f"{weight:.{digits - 1}e}", shift)))
        return Normal(tuple(terms))


def clouds(records: Records, width: int) -> list[Cloud]:
    """The cloud on every column, and where values are missing, on the complete ones.  [DIR-2]"""
    columns = list(_columns(records)) if len(records) > 1 else []
    complete = [column for column in columns if column.is_complete]
    choices = [columns] if len(complete) == len(columns) else [columns, complete]
    return [Cloud(records, chosen).narrowed(width) for chosen in choices if chosen]
