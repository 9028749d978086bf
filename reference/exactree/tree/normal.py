"""A hyperplane's normal, and the records' values along it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import repeat
from operator import itemgetter, mul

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


def _over_one_denominator(ratios: Sequence[tuple[int, int]]) -> tuple[list[int], int]:
    common = math.lcm(*[bottom for _, bottom in ratios])
    return [top * (common // bottom) for top, bottom in ratios], common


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
    def direction(self) -> tuple[tuple[int, int], ...]:
        """The weights as coprime integers, the first positive: equal just for parallel normals."""
        weights, _ = _over_one_denominator([weight.as_integer_ratio() for _, weight in self.terms])
        common = math.gcd(*weights) if weights[0] > 0 else -math.gcd(*weights)
        return tuple([(j, w // common) for (j, _), w in zip(self.terms, weights, strict=True)])

    def project(self, table: Table, rows: Sequence[int]) -> Projection:
        """Each row's w·x, exactly. It is missing if any value that it needs is.  [TWO-3]"""
        if self.axis is not None:
            return Projection(table.columns[self.axis])
        columns, ratios, known = [], [], rows
        for j, weight in self.terms:
            scaled, (top, bottom) = table.scaled(j), weight.as_integer_ratio()
            columns.append(scaled.numerators)
            ratios.append((top, bottom * scaled.denominator))
            if j in table.incomplete:
                known = [row for row in known if not math.isnan(table.columns[j][row])]
        factors, denominator = _over_one_denominator(ratios)
        values = {} if len(known) == len(rows) else dict.fromkeys(rows, math.nan)
        if known:
            gather = itemgetter(
                *known, known[0]
            )  # the repeat makes it give a tuple for one row too
            products = map(map, repeat(mul), map(repeat, factors), map(gather, columns))
            values.update(zip(known, map(sum, zip(*products, strict=True)), strict=False))
        return Projection(values, denominator)
