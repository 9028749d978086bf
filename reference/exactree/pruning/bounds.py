"""Upper bounds on a leaf's true errors. Each takes its weight n, its errors e and a confidence."""

from collections.abc import Callable
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, getcontext, localcontext
from fractions import Fraction
from functools import lru_cache

from exactree.capacity import MAX_BINOMIAL_ERRORS, require_at_most
from exactree.evaluation import to_decimal, upper_quantile, wilson_limits
from exactree.exact import Rational

Bound = Callable[[Decimal, Decimal, Rational], Decimal]

# A bound is irrational in general, so it is computed to this many decimal places.  [PRUNE-6]
PLACES = 30


def without_errors(n: Decimal, confidence: Rational) -> Decimal:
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
    below = n * _binomial_rate(n, whole, confidence) if whole else without_errors(n, confidence)
    if e == whole:
        return below
    return below + (e - whole) * (n * _binomial_rate(n, whole + 1, confidence) - below)


def wilson(n: Decimal, e: Decimal, confidence: Rational) -> Decimal:
    """The textbook's bound: the upper end of the two-sided interval at 1 − CF.  [PRUNE-8]"""
    return n * wilson_limits(e / n, n, upper_quantile(Fraction(confidence) / 2))[1]


@lru_cache(maxsize=2**14)
def estimated_errors(
    weight: Rational, errors: Rational, confidence: Rational, bound: Bound
) -> Rational:
    """A leaf's bound, rounded to `PLACES` decimal places. An empty leaf costs 0.  [PRUNE-6]"""
    if not weight:
        return 0
    digits = PLACES + 14 + len(str(int(weight)))
    with localcontext(Context(prec=digits, Emin=MIN_EMIN, Emax=MAX_EMAX)):
        estimate = bound(to_decimal(weight), to_decimal(errors), confidence)
        return Fraction(round(estimate.scaleb(PLACES)), 10**PLACES)
