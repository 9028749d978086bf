"""Exact real numbers built from rationals and base-2 logarithms."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from decimal import Context
from fractions import Fraction
from functools import cached_property

from exactree.exact.decimals import Rational
from exactree.exact.polynomials import (
    Monomial,
    Polynomial,
    add,
    enclosure,
    evaluate,
    multiply,
    rebased,
)

_ONE: Polynomial = {(): Fraction(1)}
_MINUS_ONE: Polynomial = {(): Fraction(-1)}
_SMALL_PRIMES = (3, 5, 7, 11, 13, 17, 19, 23, 29, 31)


@dataclass(frozen=True, eq=False, repr=False)
class Real:
    """A quotient of polynomials in logarithms. Arithmetic and comparison are exact.  [NUM-2]"""

    numerator: Polynomial
    denominator: Polynomial = field(default_factory=_ONE.copy)  # always positive

    def __add__(self, other: Exact) -> Real:
        that = _real(other)
        if self.denominator == that.denominator:
            return Real(add(self.numerator, that.numerator), self.denominator)
        return Real(
            add(
                multiply(self.numerator, that.denominator),
                multiply(that.numerator, self.denominator),
            ),
            multiply(self.denominator, that.denominator),
        )

    def __mul__(self, that: Exact) -> Real:
        if not isinstance(that, Real):
            return Real({m: c * that for m, c in self.numerator.items() if that}, self.denominator)
        return Real(
            multiply(self.numerator, that.numerator), multiply(self.denominator, that.denominator)
        )

    def __truediv__(self, other: Exact) -> Real:
        if not isinstance(other, Real):
            return self * (1 / Fraction(other))
        if not other:
            raise ZeroDivisionError("division by an exact zero")
        unit = _ONE if other > 0 else _MINUS_ONE
        return self * Real(multiply(other.denominator, unit), multiply(other.numerator, unit))

    def __neg__(self) -> Real:
        return Real({m: -c for m, c in self.numerator.items()}, self.denominator)

    def __sub__(self, other: Exact) -> Real:
        return self + -other

    def __radd__(self, other: Rational) -> Real:
        return self + other

    def __rsub__(self, other: Rational) -> Real:
        return -self + other

    def __rmul__(self, other: Rational) -> Real:
        return self * other

    def __rtruediv__(self, other: Rational) -> Real:
        return _real(other) / self

    @cached_property
    def _enclosure(self) -> tuple[float, float]:
        return enclosure(self.numerator) if self.denominator == _ONE else (-math.inf, math.inf)

    def _compare(self, other: Exact) -> int:
        that = _real(other)
        (low, high), (other_low, other_high) = self._enclosure, that._enclosure
        if high < other_low or low > other_high:
            return 1 if low > other_high else -1
        return sign(self - that)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Real | int | Fraction) and self._compare(other) == 0

    __hash__ = None  # type: ignore[assignment]  # equal values have many forms

    def __lt__(self, other: Exact) -> bool:
        return self._compare(other) < 0

    def __le__(self, other: Exact) -> bool:
        return self._compare(other) <= 0

    def __gt__(self, other: Exact) -> bool:
        return self._compare(other) > 0

    def __ge__(self, other: Exact) -> bool:
        return self._compare(other) >= 0

    def __bool__(self) -> bool:
        return sign(self) != 0

    def __float__(self) -> float:
        return float(Context().divide(evaluate(self.numerator, 18), evaluate(self.denominator, 18)))

    def __repr__(self) -> str:
        value = simplest(self)
        if not isinstance(value, Real):
            return str(value)
        if value.denominator == _ONE:
            return _spell(value.numerator)
        return f"({_spell(value.numerator)}) / ({_spell(value.denominator)})"


Exact = Rational | Real


def _real(value: Exact) -> Real:
    return value if isinstance(value, Real) else Real({(): Fraction(value)} if value else {})


def log2(value: Rational) -> Real:
    """log₂ of a positive rational, held symbolically, with its powers of two taken out.  [NUM-2]"""
    top, bottom = value.as_integer_ratio()
    up, down = (top & -top).bit_length() - 1, (bottom & -bottom).bit_length() - 1
    terms: dict[Monomial, int] = {(): up - down, (top >> up,): 1, (bottom >> down,): -1}
    return Real({m: Fraction(c) for m, c in terms.items() if c and m != (1,)})


def sign(value: Exact) -> int:
    """−1, 0 or 1, decided without any tolerance.  [NUM-2]"""
    decisive = evaluate(value.numerator) if isinstance(value, Real) else value
    return (decisive > 0) - (decisive < 0)


def distance(a: Exact, b: Exact) -> Exact:
    difference = a - b
    return difference * sign(difference)


def simplest(value: Exact) -> Exact:
    """The same number with like terms gathered: a `Fraction` if the logarithms cancel."""
    if not isinstance(value, Real):
        return value
    basis = [n for monomial in (*value.numerator, *value.denominator) for n in monomial]
    top = rebased(value.numerator, (*basis, *_SMALL_PRIMES))
    bottom = rebased(value.denominator, (*basis, *_SMALL_PRIMES))
    first = min(bottom)
    ratio = top.get(first, Fraction(0)) / bottom[first]
    if top == multiply(bottom, {(): ratio}):
        return ratio
    if set(bottom) == {()}:
        return Real(multiply(top, {(): 1 / bottom[()]}))
    return Real(top, bottom)


def _spell(polynomial: Polynomial) -> str:
    terms = []
    for monomial, coefficient in sorted(polynomial.items()):
        factors = [f"log2({integer})" for integer in monomial]
        if abs(coefficient) != 1 or not factors:
            factors.insert(0, str(abs(coefficient)))
        terms.append(("- " if coefficient < 0 else "+ ") + "*".join(factors))
    text = " ".join(terms)
    return text[2:] if text.startswith("+") else "-" + text[2:]
