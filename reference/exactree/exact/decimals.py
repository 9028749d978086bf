"""Doubles, text and the rationals that they mean."""

import math
import numbers
import operator
import re
import sys
from decimal import Decimal
from fractions import Fraction

from exactree.capacity import MAX_NUMBER_LENGTH
from exactree.errors import ExactreeError

Rational = int | Fraction

# The exponent is short so that no spelling stands for an enormous integer.
_SPELLING = re.compile(r"[+-]?(\d+/0*[1-9]\d*|(\d+(\.\d*)?|\.\d+)([eE][+-]?\d{1,3})?)", re.ASCII)


def _decimal_ratio(double: float) -> tuple[int, int]:
    return Decimal(repr(double)).as_integer_ratio()


def decimal_value(double: float) -> Fraction:
    """A double means the decimal that Python prints for it: 0.1 is 1/10.  [NUM-1]"""
    return Fraction(*_decimal_ratio(double))


def midpoint(below: float, above: float) -> Fraction:
    """Halfway between the decimals that two doubles mean.  [NUM-1]"""
    (a, b), (c, d) = _decimal_ratio(below), _decimal_ratio(above)
    return Fraction(a * d + c * b, 2 * b * d)


def largest_double(bound: Rational, *, strict: bool = False) -> float:
    """The largest double whose decimal value is at most `bound` (below it, if strict).  [NUM-1]"""
    top, bottom = bound.as_integer_ratio()
    try:
        nearest = top / bottom
    except OverflowError:
        return sys.float_info.max if top > 0 else -math.inf
    a, b = _decimal_ratio(nearest)
    fits = a * bottom < top * b if strict else a * bottom <= top * b
    return nearest if fits else math.nextafter(nearest, -math.inf)


def parse(text: str) -> Rational:
    """Read an integer, a decimal or a fraction such as 3/10."""
    if len(text) > MAX_NUMBER_LENGTH or not _SPELLING.fullmatch(text):
        raise ExactreeError(f"{text[:40]!r} is not a finite number")
    value = Fraction(text)
    return value.numerator if value.denominator == 1 else value


def rational(value: object) -> Rational:
    """The exact value of any finite number that a caller may pass.  [NUM-1]"""
    if type(value) is float and math.isfinite(value):  # the common case, ahead of slower checks
        return decimal_value(value)
    if isinstance(value, numbers.Integral):
        return operator.index(value)
    if isinstance(value, Fraction):
        return value
    if isinstance(value, str | Decimal):
        return parse(str(value).strip())
    if isinstance(value, numbers.Real) and math.isfinite(value):
        return decimal_value(float(value))
    raise ExactreeError(f"{value!r} is not a finite number")


def spell(value: Rational) -> str:
    """Write a rational without loss: as a decimal where one exists, else as a fraction."""
    numerator, denominator = value.as_integer_ratio()
    places = denominator.bit_length()
    digits, remainder = divmod(abs(numerator) * 10**places, denominator)
    if remainder:
        return f"{numerator}/{denominator}"
    if not digits:
        return "0"
    significant = str(digits).rstrip("0")
    exponent = len(str(digits)) - len(significant) - places
    decimal = Decimal(f"{'-' * (numerator < 0)}{significant}e{exponent}")
    return format(decimal, "f" if -7 < decimal.adjusted() < 21 else "e")
