"""A node's records as standardised points, and the way back to a normal in the original units.

Sums are exact integers and are rounded once, so no float here depends on the order of the rows or
on the place of a column's decimal point.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from math import sqrt
from operator import itemgetter, mul
from statistics import median_low
from typing import Any

from exactree.data import Records
from exactree.directions.linear import Matrix, Vector, dot
from exactree.tree import Normal


@dataclass(slots=True)
class Column:
    """One attribute at a node, as exact integers. Its floats are in units of its span."""

    attribute: int
    values: Sequence[int]
    weighted: Sequence[int]  # each value times its row's weight
    is_complete: bool
    span: int
    denominator: int

    def span_in_decimal(self) -> tuple[float, int]:
        """The true span as m·10ᵉ. Moving the decimal point changes e alone."""
        exponent = len(str(self.span * 10**400 // self.denominator)) - 401
        return float(Fraction(self.span, self.denominator) / Fraction(10) ** exponent), exponent


def varying_columns(records: Records) -> list[Column]:
    """The numeric attributes that vary. A missing value counts as its column's median."""
    table, rows = records.data.table, records.rows
    columns = []
    if len(rows) < 2:
        return []
    gather = itemgetter(*rows)
    weights = None if records.weights is None else gather(records.weights)
    for j in (j for j, attribute in enumerate(table.attributes) if attribute.is_numeric):
        scaled = table.scaled(j)
        values: Sequence[Any] = gather(scaled.numerators)
        known = [x for x in values if x == x] if j in table.incomplete else values
        if known and (span := max(known) - min(known)):
            if not (is_complete := len(known) == len(values)):
                median = median_low(known)
                values = [x if x == x else median for x in values]
            weighted = values if weights is None else list(map(mul, weights, values))
            columns.append(Column(j, values, weighted, is_complete, span, scaled.denominator))
    return columns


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
    def _sums(self) -> list[int]:
        return [sum(column.weighted) for column in self.columns]

    @cached_property
    def _deviations(self) -> list[float]:
        n = self._weight
        return [
            sqrt((n * sum(map(mul, c.weighted, c.values)) - total**2) / (n * c.span) ** 2)
            for c, total in zip(self.columns, self._sums, strict=True)
        ]

    def _standardised(self, sums: Sequence[int], weight: int) -> list[float]:
        """The mean of some records, from their sum in each column and their weight."""
        n = self._weight
        return [
            (n * part - weight * total) / (n * weight * column.span) / deviation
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
            self._standardised([sum(column.weighted[rows]) for column in self.columns], weight)
            for rows, weight in self._classes
        ]

    def covariance(self, of_class: int | None = None) -> Matrix:
        """Of all the records, or of one of the classes present; divided by their weight."""
        rows, n = (slice(None), self._weight) if of_class is None else self._classes[of_class]
        matrix: list[list[float]] = []
        done: list[tuple[Sequence[int], int, int, float]] = []
        for column, deviation in zip(self.columns, self._deviations, strict=True):
            weighted, unit = column.weighted[rows], n * column.span
            total = sum(weighted)
            done.append((column.values[rows], total, unit, deviation))
            row = [
                (n * sum(map(mul, weighted, y)) - total * y_total) / (unit * u) / (deviation * s)
                for y, y_total, u, s in done
            ]
            for earlier, entry in zip(matrix, row, strict=False):
                earlier.append(entry)
            matrix.append(row)
        return matrix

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

    @cached_property
    def _units(self) -> list[tuple[float, int]]:
        """Each column's true standard deviation, as m·10ᵉ."""
        spans = map(Column.span_in_decimal, self.columns)
        return [(m * s, e) for (m, e), s in zip(spans, self._deviations, strict=True)]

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
        lead_unit, lead_exponent = self._units[lead]
        scale = lead_unit / (largest if direction[kept[0]] > 0 else -largest)
        terms = []
        for i in kept:
            unit, exponent = self._units[i]
            figures, _, power = f"{direction[i] * scale / unit:.{digits - 1}e}".partition("e")
            shift = int(power) - (digits - 1) + lead_exponent - exponent
            whole = int(figures.replace(".", ""))
            weight = whole * 10**shift if shift >= 0 else Fraction(whole, 10**-shift)
            terms.append((self.columns[i].attribute, weight))
        return Normal(tuple(terms))


def clouds(records: Records, width: int) -> list[Cloud]:
    """The cloud on every column, and where values are missing, on the complete ones.  [DIR-2]"""
    columns = varying_columns(records)
    complete = [column for column in columns if column.is_complete]
    choices = [columns] if len(complete) == len(columns) else [columns, complete]
    return [Cloud(records, chosen).narrowed(width) for chosen in choices if chosen]
