"""The confidence interval for a proportion, which evaluation and pruning share."""

from collections.abc import Callable
from decimal import Decimal
from statistics import NormalDist

from exactree.errors import OptionError
from exactree.exact import Rational


def to_decimal(value: Rational) -> Decimal:
    """A rational, rounded to the current decimal precision."""
    return Decimal(value.numerator) / value.denominator


def upper_quantile(tail: Rational) -> Decimal:
    """The z that a standard normal exceeds with this chance: a double, read as a decimal."""
    if not 0 < float(tail) < 1:
        raise OptionError("the confidence is too close to 0 or 1 to give a normal quantile")
    return Decimal(repr(0 - NormalDist().inv_cdf(float(tail))))


def wilson_limits(
    acc: Decimal, n: Decimal, z: Decimal, sqrt: Callable[[Decimal], Decimal] = Decimal.sqrt
) -> tuple[Decimal, Decimal]:
    """(2N·acc + z² ± z√(z² + 4N·acc − 4N·acc²)) / 2(N + z²).  [EVAL-6]"""
    centre = 2 * n * acc + z**2
    spread = z * sqrt(z**2 + 4 * n * acc * (1 - acc))
    return (centre - spread) / (2 * (n + z**2)), (centre + spread) / (2 * (n + z**2))
