"""A hyperplane's normal, and the records' values along it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import repeat
from operator import itemgetter, mul
from typing import Any

from exactree.data import Table
from exactree.errors import ExactreeError, OptionError
from exactree.exact import Rational, rational

Terms = tuple[tuple[int, Rational], ...]

# Fewer normals than this are quicker to project one at a time.
FEWEST_SHARING = 4
MOST_SHARING = 16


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
        return _together([self], table, rows)[0]

    def factors(self, table: Table) -> tuple[dict[int, int], int]:
        """The integer that multiplies each scaled column, and the denominator of their sum."""
        ratios = [(w.numerator, w.denominator * table.scaled(j).denominator) for j, w in self.terms]
        factors, denominator = _over_one_denominator(ratios)
        return {j: f for (j, _), f in zip(self.terms, factors, strict=True)}, denominator


def _sums(factors: Iterable[int], columns: Iterable[Sequence[Any]]) -> list[int]:
    products = map(map, repeat(mul), map(repeat, factors), columns)
    return list(map(sum, zip(*products, strict=True)))


def _sums_of_each(
    forms: Sequence[dict[int, int]], columns: dict[int, Sequence[Any]]
) -> list[list[int]]:
    """Each form's sum in each row. The forms share long integers, a field of bits to each."""
    if len(forms) < FEWEST_SHARING:
        return [_sums(form.values(), map(columns.__getitem__, form)) for form in forms]
    largest = {j: max(max(column), -min(column)) for j, column in columns.items()}
    half = (
        1 << max(sum([abs(f) * largest[j] for j, f in form.items()]) for form in forms).bit_length()
    )
    shifts, mask = range(0, half.bit_length() * len(forms), half.bit_length()), 2 * half - 1
    packed = dict.fromkeys(columns, 0)
    for form, shift in zip(forms, shifts, strict=True):
        for j, factor in form.items():
            packed[j] += factor << shift
    bias = sum([half << shift for shift in shifts])  # so that no field is negative
    totals = [total + bias for total in _sums(packed.values(), columns.values())]
    return [[(total >> shift & mask) - half for total in totals] for shift in shifts]


def _together(normals: Sequence[Normal], table: Table, rows: Sequence[int]) -> list[Projection]:
    """The projections along some oblique normals, in one pass over the rows.  [TWO-3]"""
    used = {j for normal in normals for j, _ in normal.terms}
    known = rows
    for j in used & table.incomplete:
        if len(normals) > 1:  # each may lack other rows
            return [normal.project(table, rows) for normal in normals]
        known = [row for row in known if not math.isnan(table.columns[j][row])]
    forms = [normal.factors(table) for normal in normals]
    if not known:
        return [Projection(dict.fromkeys(rows, math.nan), denominator) for _, denominator in forms]
    gather = itemgetter(*known, known[0])  # the repeat makes a tuple of one row too
    columns = {j: gather(table.scaled(j).numerators) for j in used}
    projections = []
    for sums, (_, denominator) in zip(
        _sums_of_each([f for f, _ in forms], columns), forms, strict=True
    ):
        values = {} if known is rows else dict.fromkeys(rows, math.nan)
        values.update(zip(known, sums, strict=False))
        projections.append(Projection(values, denominator))
    return projections


def projections(
    normals: Sequence[Normal], table: Table, rows: Sequence[int]
) -> Iterator[Projection]:
    """Each oblique normal's projection in turn: quicker than `project` for each."""
    for start in range(0, len(normals), MOST_SHARING):
        yield from _together(normals[start : start + MOST_SHARING], table, rows)
