"""Exact numbers that are computed only when their doubles cannot decide a comparison."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from exactree.exact.decimals import Rational
from exactree.exact.logs import Exact

# Four times the relative error of one operation, which also covers rounding in the bounds.
_ROUNDING = 2.0**-51


@dataclass(slots=True, eq=False)
class Lazy:
    """A number that lies within `error` of `near`, and the way to compute it.  [C45-10]"""

    near: float
    error: float
    compute: Callable[[], Exact]

    @classmethod
    def of(cls, value: Rational) -> Lazy:
        try:
            return cls(near := float(value), _ROUNDING * abs(near) + math.ulp(0), lambda: value)
        except OverflowError:
            return cls(0.0, math.inf, lambda: value)

    @classmethod
    def mean(cls, terms: list[Lazy]) -> Lazy:
        near = math.fsum([term.near for term in terms]) / len(terms)
        error = 2 * max([term.error for term in terms]) + _ROUNDING * abs(near)
        share = Fraction(1, len(terms))
        return cls(near, error, lambda: share * sum(term.compute() for term in terms))

    def __sub__(self, other: Lazy) -> Lazy:
        near = self.near - other.near
        error = 2 * (self.error + other.error) + _ROUNDING * abs(near)
        return Lazy(near, error, lambda: self.compute() - other.compute())

    def __truediv__(self, other: Lazy) -> Lazy:
        """The quotient by a positive number."""
        near, error = 0.0, math.inf
        if other.near > 2 * other.error:
            near = self.near / other.near
            error = 4 * (self.error + abs(near) * other.error) / other.near + _ROUNDING * abs(near)
        return Lazy(near, error, lambda: Fraction(1) * self.compute() / other.compute())

    def exceeds(self, other: Lazy, by: Lazy) -> bool:
        """Whether self − other > by, exactly."""
        difference = self.near - other.near
        error = 2 * (self.error + other.error + by.error) + _ROUNDING * abs(difference)
        if abs(difference - by.near) > error:
            return difference > by.near
        return (0 if self is other else self.compute() - other.compute()) > by.compute()


ZERO = Lazy(0.0, 0.0, lambda: 0)
