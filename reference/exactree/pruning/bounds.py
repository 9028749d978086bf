"""Upper bounds on a leaf's true errors. Each takes its weight n, its errors e and a confidence."""

from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, getcontext, localcontext
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from exactree.capacity import MAX_BINOMIAL_ERRORS, require_at_most
from exactree.exact import Rational
from exactree.intervals import to_decimal, upper_quantile, wilson_limits

Bound = Callable[[Decimal, Decimal, Rational], Decimal]

# A bound is irrational in general, so it is computed to this many decimal places.  [PRUNE-6]
PLACES = 30

_HALF = Decimal("0.5")
_C45_QUANTILES = [
    (Decimal(confidence), Decimal(z))
    for confidence, z in zip(
        ("0", "0.001", "0.005", "0.01", "0.05", "0.1", "0.2", "0.4", "1"),
        ("4", "3.09", "2.58", "2.33", "1.65", "1.28", "0.84", "0.25", "0"),
        strict=True,
    )
]


def _without_errors(n: Decimal, confidence: Rational) -> Decimal:
    """n·p, for the p at which n clean trials have the given chance: (1 − p)ⁿ = CF."""
    return n * (1 - (_ln(confidence, getcontext().prec) / n).exp())


@lru_cache(maxsize=64)
def _ln(value: Rational, digits: int) -> Decimal:
    return to_decimal(value).ln()


def _chance_of_at_most(e: int, n: Decimal, p: Decimal) -> tuple[Decimal, Decimal]:
    """The binomial P(X ≤ e), and how fast it falls as p grows."""
    term = total = (n * (1 - p).ln()).exp()
    odds = p / (1 - p)
    for i in range(e):
        term *= odds * (n - i) / (i + 1)
        total += term
    return total, term * (n - e) / (1 - p)


def _binomial_rate(n: Decimal, e: int, confidence: Rational) -> Decimal:
    """The p at which P(X ≤ e) = CF, by Newton's method inside a shrinking bracket."""
    low, high, target = Decimal(0), Decimal(1), to_decimal(confidence)
    p, close = (e + 1) / (n + 2), Decimal(1).scaleb(8 - getcontext().prec)
    while e < n and high - low > close:
        chance, slope = _chance_of_at_most(e, n, p)
        low, high = (p, high) if chance > target else (low, p)
        step = (chance - target) / slope if slope else high - low
        if abs(step) < close:
            return p
        p = p + step if low < p + step < high else (low + high) / 2
    return high


def binomial(n: Decimal, e: Decimal, confidence: Rational) -> Decimal:
    """The exact binomial limit, interpolated between whole numbers of errors.  [PRUNE-7]"""
    whole = int(e)
    require_at_most(whole, MAX_BINOMIAL_ERRORS, "errors at a node", "Use bound='wilson'.")
    below = n * _binomial_rate(n, whole, confidence) if whole else _without_errors(n, confidence)
    if e == whole:
        return below
    return below + (e - whole) * (n * _binomial_rate(n, whole + 1, confidence) - below)


def wilson(n: Decimal, e: Decimal, confidence: Rational) -> Decimal:
    """The textbook's bound: the upper end of the two-sided interval at 1 − CF.  [PRUNE-8]"""
    return n * wilson_limits(e / n, n, upper_quantile(Fraction(confidence) / 2))[1]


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
    base = _without_errors(n, confidence)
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


BOUNDS: dict[str, Bound] = {"binomial": binomial, "c45": c45, "j48": j48, "wilson": wilson}


@lru_cache(maxsize=2**14)
def estimated_errors(
    weight: Rational, errors: Rational, confidence: Rational, bound: str
) -> Rational:
    """A leaf's bound, rounded to `PLACES` decimal places. An empty leaf costs 0.  [PRUNE-6]"""
    if not weight:
        return 0
    digits = PLACES + 14 + len(str(int(weight)))
    with localcontext(Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX)):
        estimate = BOUNDS[bound](to_decimal(weight), to_decimal(errors), confidence)
        return Fraction(round(estimate.scaleb(PLACES)), 10**PLACES)
