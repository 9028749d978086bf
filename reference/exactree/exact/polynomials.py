"""Polynomials in base-2 logarithms of integers, and their exact sign."""

import math
from collections.abc import Iterable, Iterator
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import chain

from exactree.errors import UndecidedError

# {(3, 5): c} is c·log₂3·log₂5, and {(): c} is the constant c. Every integer is odd and above 1.
Monomial = tuple[int, ...]
Polynomial = dict[Monomial, Fraction]

FIRST_DIGITS = 24
MAX_PRODUCT_DIGITS = 3_072


def _collect(terms: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    total: Polynomial = {}
    for monomial, coefficient in terms:
        total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def add(*polynomials: Polynomial) -> Polynomial:
    return _collect(chain.from_iterable(polynomial.items() for polynomial in polynomials))


def multiply(a: Polynomial, b: Polynomial) -> Polynomial:
    return _collect((tuple(sorted(m + n)), c * d) for m, c in a.items() for n, d in b.items())


def coprime_basis(integers: Iterable[int]) -> list[int]:
    """Pairwise coprime integers of which each given one is a product, found by gcds alone."""
    basis: list[int] = []
    pending = list(integers)
    while pending:
        new = pending.pop()
        if new == 1:
            continue
        sharing = next((old for old in basis if math.gcd(old, new) > 1), None)
        if sharing is None:
            basis.append(new)
        else:
            basis.remove(sharing)
            common = math.gcd(sharing, new)
            pending += [common, sharing // common, new // common]
    return basis


def _factors(integer: int, basis: list[int]) -> Iterator[int]:
    for factor in basis:
        while integer % factor == 0:
            integer //= factor
            yield factor


def rebased(polynomial: Polynomial, also: Iterable[int] = ()) -> Polynomial:
    """The same value over a coprime basis, whose logarithms are linearly independent.  [NUM-2]"""
    integers = set(chain.from_iterable(polynomial))
    basis = coprime_basis([*integers, *also])
    logs = {n: _collect(((f,), Fraction(1)) for f in _factors(n, basis)) for n in integers}
    factored: list[list[Polynomial]] = [
        [{(): c}, *map(logs.__getitem__, m)] for m, c in polynomial.items()
    ]
    return add(*(reduce(multiply, factors) for factors in factored))


@lru_cache(maxsize=2**16)
def _ln(integer: int, digits: int) -> Decimal:
    return Context(prec=digits).ln(Decimal(integer))


def estimate(polynomial: Polynomial, digits: int) -> tuple[Decimal, Decimal]:
    """The value to `digits` digits of its largest terms, and a bound on the error."""
    with localcontext(Context(prec=digits)):
        terms = [
            math.prod((_ln(n, digits) / _ln(2, digits) for n in m), start=Decimal(c.numerator))
            / c.denominator
            for m, c in polynomial.items()
        ]
        # Each operation is correctly rounded: four for a factor, and two more for a term.
        operations = sum(4 * len(monomial) + 2 for monomial in polynomial)
        size = sum(map(abs, terms), Decimal(0))
        return sum(terms, Decimal(0)), (operations * size).scaleb(1 - digits)


def enclosure(polynomial: Polynomial) -> tuple[float, float]:
    """Doubles that lie below and above the value."""
    value, error = estimate(polynomial, FIRST_DIGITS)
    centre, radius = float(value), 2 * float(error) + 4 * math.ulp(float(value))
    return centre - radius, centre + radius


def evaluate(polynomial: Polynomial, correct_digits: int = 0) -> Decimal:
    """The value, with its true sign and `correct_digits` digits; 0 only if it is 0.  [NUM-2]

    A linear form that is not formally zero is not zero, so rising precision must end. No such
    theorem is known for products of logarithms, so those give up at a cap.  [NUM-3]
    """
    digits = FIRST_DIGITS
    while polynomial:
        value, error = estimate(polynomial, digits)
        if value.copy_abs() > error.scaleb(correct_digits, Context(prec=digits)):
            return value
        if digits == FIRST_DIGITS:
            polynomial = rebased(polynomial)
        elif digits >= MAX_PRODUCT_DIGITS and max(map(len, polynomial)) > 1:
            raise UndecidedError(f"two gain ratios agree to {digits:,} digits")
        digits *= 2
    return Decimal(0)
