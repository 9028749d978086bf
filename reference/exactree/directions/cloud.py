"""A node's records as standardised points, and the way back to a normal in the original units.

Sums are exact integers, so no float here depends on the order of the rows or
on the place of a column's decimal point.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise, starmap
from math import sqrt
from operator import itemgetter, mul

from exactree.data import Records
from exactree.directions.columns import Column, Products, varying_columns
from exactree.directions.linear import Matrix, Vector, dot
from exactree.tree import Normal

# Some of a node's records, by their places in its list of rows.
Positions = Sequence[int]


def _picker(positions: Positions) -> Callable[[list[int]], Sequence[int]]:
    if isinstance(positions, range):
        return itemgetter(slice(positions.start, positions.stop))
    if len(positions) > 1:
        return itemgetter(*positions)
    return lambda values: [values[position] for position in positions]


@lru_cache(maxsize=2**14)
def _decimal(spelling: str, shift: int) -> Fraction:
    return Fraction(Decimal(spelling)) * Fraction(10) ** shift


@dataclass
class Cloud:
    """The records on some columns, each with mean 0 and variance 1 at this node.  [DIR-2]"""

    records: Records
    columns: list[Column]

    @cached_property
    def members(self) -> list[range]:
        """The positions of the records of each class present."""
        ends = accumulate(map(len, self.records.by_class.values()), initial=0)
        return list(starmap(range, pairwise(ends)))

    @cached_property
    def weights(self) -> list[int]:
        """The scaled weight of the record at each position."""
        by_row, rows = self.records.weights, self.records.rows
        return [1] * len(rows) if by_row is None else [by_row[row] for row in rows]

    def weigh(self, positions: Positions) -> int:
        return sum(_picker(positions)(self.weights))

    @cached_property
    def _weighted(self) -> list[list[int]]:
        if self.records.weights is None:
            return [column.values for column in self.columns]
        return [list(map(mul, self.weights, column.values)) for column in self.columns]

    @cached_property
    def _scales(self) -> list[tuple[float, float]]:
        """Each column's mean and standard deviation, in units of its decade."""
        n, scales = sum(self.weights), []
        for column, weighted in zip(self.columns, self._weighted, strict=True):
            total, squares = sum(weighted), sum(map(mul, weighted, column.values))
            variance = (n * squares - total * total) / (n * column.steps) ** 2
            scales.append((total / (n * column.steps), sqrt(variance) or 1.0))
        return scales

    @cached_property
    def points(self) -> Matrix:
        """The record at each position."""
        columns = (
            [(value / column.steps - mean) / deviation for value in column.values]
            for column, (mean, deviation) in zip(self.columns, self._scales, strict=True)
        )
        return list(zip(*columns, strict=True))

    def mean(self, positions: Positions) -> Vector:
        n, pick = self.weigh(positions), _picker(positions)
        facts = zip(self._weighted, self.columns, self._scales, strict=True)
        return [(sum(pick(xs)) / (n * c.steps) - mean) / size for xs, c, (mean, size) in facts]

    @cached_property
    def _products(self) -> Products:
        most = sum(self.weights) * max(column.steps for column in self.columns) ** 2
        return Products([column.values for column in self.columns], most)

    def covariance(
        self, positions: Positions | None = None, *, lower: bool = False
    ) -> list[list[float]]:
        """Of these records, or of all; divided by their weight. `lower` keeps that triangle."""
        positions = range(len(self.records)) if positions is None else positions
        n, pick = self.weigh(positions), _picker(positions)
        weighted, rows = list(map(pick, self._weighted)), pick(self._products.rows)
        facts = [
            (sum(values), n * column.steps, deviation)
            for values, column, (_, deviation) in zip(
                weighted, self.columns, self._scales, strict=True
            )
        ]
        matrix = []
        for i, (x, u, s) in enumerate(facts):
            sums = self._products.sums(weighted[i], rows, i + 1 if lower else len(facts))
            entries = zip(sums, facts, strict=False)
            matrix.append([(n * xy - x * y) / (u * v) / s / t for xy, (y, v, t) in entries])
        return matrix

    @cached_property
    def class_shares(self) -> Vector:
        total = sum(self.weights)
        return [self.weigh(positions) / total for positions in self.members]

    @cached_property
    def class_means(self) -> Matrix:
        return list(map(self.mean, self.members))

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
        scale = self._scales[lead][1] / (largest if direction[kept[0]] > 0 else -largest)
        terms = []
        for i in kept:
            column, weight = self.columns[i], direction[i] * scale / self._scales[i][1]
            shift = self.columns[lead].decade - column.decade
            terms.append((column.attribute, _decimal(f"{weight:.{digits - 1}e}", shift)))
        return Normal(tuple(terms))


def clouds(records: Records) -> list[Cloud]:
    """The cloud on every column, and where values are missing, on the complete ones.  [DIR-2]"""
    columns = list(varying_columns(records))
    complete = [column for column in columns if column.is_complete]
    choices = [columns] if len(complete) == len(columns) else [columns, complete]
    return [Cloud(records, chosen) for chosen in choices if chosen]
