"""A figure that a person typed, which claims no more than its digits."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from typing import Any, Self

from exactree.exact import parse


class Rounded(Fraction):
    """A decimal that stands for any number within half a unit of its last digit.  [AUD-3]"""

    __slots__ = ("digits",)
    digits: str

    def __new__(cls, digits: str) -> Self:
        figure = super().__new__(cls, parse(digits))
        figure.digits = digits
        return figure

    @property
    def resolution(self) -> Fraction:
        return Fraction(10) ** int(Decimal(self.digits).as_tuple().exponent) / 2

    # Fraction's own methods would call the class with a numerator and a denominator.
    @classmethod
    def from_float(cls, f: float) -> Any:
        return Fraction.from_float(f)

    def __reduce__(self) -> tuple[Any, ...]:
        return Rounded, (self.digits,)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self
