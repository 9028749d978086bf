"""A hyperplane's normal, and the records' values along it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from operator import add

from exactree.data import Table
from exactree.errors import ExactreeError, OptionError
from exactree.exact import Rational, rational

Terms = tuple[tuple[int, Rational], ...]


def terms_of(weights: Iterable[object] | Mapping[int, object]) -> Terms:
    """The non-zero weights, exactly, from one weight per column or from {column: weight}."""
    pairs = weights.items() if isinstance(weights, Mapping) else enumerate(weights)
    try:
        terms = sorted((j, rational(weight)) for j, weight in pairs)
    except ExactreeError as error:
        raise OptionError(f"in a normal, {error}") from None
    if not any(weight for _, weight in terms):
        raise OptionError("a normal needs a weight that is not zero")
    return tuple((j, weight) for j, weight in terms if weight)


def canonical_factor(terms: Terms) -> Rational:
    """What makes the first weight positive, and a lone weight 1.  [TIE-2]"""
    first = terms[0][1]
    return 1 / Fraction(first) if len(terms) == 1 else 1 if first > 0 else -1


@dataclass(frozen=True, slots=True)
class Projection:
    """w·x for some rows, as numbers ordered like the exact ones; NaN where it is missing."""

    values: Sequence[float] | Mapping[int, float]
    denominator: int | None = None  # of integer values; None for the doubles of one column


@dataclass(frozen=True, slots=True)
class Normal:
    """The vector w, by its non-zero weights: rational, and of any length.  [GEO-2]"""

    terms: Terms
    # One non-zero weight is an axis, and two or more are oblique (erratum E3).  [GEO-3]
    axis: int | None = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "axis", self.terms[0][0] if len(self.terms) == 1 else None)

    @classmethod
    def of(cls, weights: Iterable[object] | Mapping[int, object]) -> Normal:
        """The canonical normal along these weights."""
        terms = terms_of(weights)
        factor = canonical_factor(terms)
        return cls(tuple((j, weight * factor) for j, weight in terms))

    @classmethod
    def along(cls, attribute: int) -> Normal:
        """The one-hot normal, whose test is univariate.  [GEO-7]"""
        return cls(((attribute, 1),))

    @property
    def direction(self) -> Terms:
        """The weights with the first scaled to 1: equal exactly for parallel normals."""
        return tuple((j, Fraction(weight, self.terms[0][1])) for j, weight in self.terms)

    def project(self, table: Table, rows: Sequence[int]) -> Projection:
        """Each row's w·x, exactly. It is missing if any value that it needs is.  [TWO-3]"""
        if self.axis is not None:
            return Projection(table.columns[self.axis])
        columns = [table.scaled(j) for j, _ in self.terms]
        steps = [Fraction(w, c.denominator) for (_, w), c in zip(self.terms, columns, strict=True)]
        denominator = math.lcm(*(step.denominator for step in steps))
        known = rows
        for j in table.incomplete.intersection(j for j, _ in self.terms):
            known = [row for row in known if not math.isnan(table.columns[j][row])]
        sums: list[float] = [0] * len(known)
        for step, column in zip(steps, columns, strict=True):
            factor, numerators = int(step * denominator), column.numerators
            sums = list(map(add, sums, [factor * numerators[row] for row in known]))
        values = dict.fromkeys(rows, math.nan)
        values.update(zip(known, sums, strict=True))
        return Projection(values, denominator)
