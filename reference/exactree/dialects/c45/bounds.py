"""The bounds on a leaf's errors that C4.5 and J48 prune by."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from exactree.evaluation import to_decimal, upper_quantile, wilson_limits
from exactree.exact.decimals import Rational
from exactree.pruning.bounds import without_errors

_HALF = Decimal("0.5")
_C45_QUANTILES = [
    (Decimal(confidence), Decimal(z))
    for confidence, z in zip(
        ("0", "0.001", "0.005", "0.01", "0.05", "0.1", "0.2", "0.4", "1"),
        ("4", "3.09", "2.58", "2.33", "1.65", "1.28", "0.84", "0.25", "0"),
        strict=True,
    )
]


def _quinlan(
    n: Decimal,
    e: Decimal,
    confidence: Rational,
    z: Decimal,
    when_full: Callable[[Decimal], Decimal],
) -> Decimal:
    """Exact for no errors, linear up to one, and then Wilson's limit with half an error added."""

    def added(errors: Decimal) -> Decimal:
        if errors + _HALF >= n:
            return when_full(n - errors)
        return n * wilson_limits((errors + _HALF) / n, n, z)[1] - errors

    if e >= 1:
        return e + added(e)
    base = without_errors(n, confidence)
    return e + base + e * (added(Decimal(1)) - base)


def c45(n: Decimal, e: Decimal, confidence: Rational) -> Decimal:
    """The bound of C4.5 Release 8, whose z is interpolated in a table.  [PRUNE-9]"""
    level = to_decimal(confidence)
    (a, z_a), (b, z_b) = next(pair for pair in pairwise(_C45_QUANTILES) if level <= pair[1][0])
    z = z_a + (z_b - z_a) * (level - a) / (b - a)
    return _quinlan(n, e, confidence, z, lambda rest: Decimal("0.67") * rest)


def j48(n: Decimal, e: Decimal, confidence: Rational) -> Decimal:
    """J48's bound: the true quantile, and nothing added if CF is above one half.  [PRUNE-10]"""
    if confidence > Fraction(1, 2):
        return e
    return _quinlan(n, e, confidence, upper_quantile(confidence), lambda rest: rest.max(0))
