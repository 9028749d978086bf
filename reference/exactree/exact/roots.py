"""Square roots of rationals, exactly: enough arithmetic for a unit vector."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction

from exactree.exact.decimals import Rational


def _rational_root(square: Fraction) -> Fraction | None:
    root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
    return root if root * root == square else None


def _signed_square(number: Root | Rational) -> Fraction:
    if isinstance(number, Root):
        return number.signed_square
    return number * abs(Fraction(number))


def _number(signed_square: Fraction) -> Root | Fraction:
    """The x with this x·|x|, as a fraction if it is one."""
    if (root := _rational_root(abs(signed_square))) is None:
        return Root(signed_square)
    return root if signed_square > 0 else -root


def sqrt(square: Rational) -> Root | Fraction:
    """The exact square root."""
    if square < 0:
        raise ArithmeticError(f"{square} has no real square root")
    return _number(Fraction(square))


@dataclass(frozen=True, slots=True)
class Root:
    """An irrational x = ±√r, held as x·|x|. Two can be added only if their ratio is rational."""

    signed_square: Fraction

    def __mul__(self, other: Root | Rational) -> Root | Fraction:
        return _number(self.signed_square * _signed_square(other))

    __rmul__ = __mul__

    def __truediv__(self, other: Root | Rational) -> Root | Fraction:
        return _number(self.signed_square / _signed_square(other))

    def __rtruediv__(self, other: Rational) -> Root | Fraction:
        return _number(_signed_square(other) / self.signed_square)

    def __add__(self, other: Root | Rational) -> Root | Fraction:
        ratio = other / self
        if isinstance(ratio, Root):
            raise ArithmeticError(f"{self} + {other} is not the root of a rational")
        return self * (1 + ratio)

    __radd__ = __add__

    def __neg__(self) -> Root:
        return Root(-self.signed_square)

    def __sub__(self, other: Root | Rational) -> Root | Fraction:
        return self + -other

    def __float__(self) -> float:
        top, bottom = abs(self.signed_square).as_integer_ratio()
        size = math.isqrt(top * bottom << 128) / (bottom << 64)  # the square may overflow a double
        return size if self.signed_square > 0 else -size

    def __str__(self) -> str:
        square = abs(self.signed_square)
        radicand = square if square.denominator == 1 else f"({square})"
        return f"{'-' * (self.signed_square < 0)}√{radicand}"
