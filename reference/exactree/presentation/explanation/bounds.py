"""How an upper limit U on a leaf's error rate arises. A peer's module adds its own bound."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from exactree.exact import Rational, spell
from exactree.markup import Markup, formulas, maths, paragraph, say
from exactree.presentation.explanation.arithmetic import amount, counted, decimal, result
from exactree.pruning import bounds

MAX_WORKED_ERRORS, MAX_WORKED_WEIGHT = 3, 100


class Limit(NamedTuple):
    weight: Rational
    errors: Rational
    confidence: Rational
    rate: Rational  # U


class Account(NamedTuple):
    """A bound in words, and its working for one leaf."""

    words: str
    working: Callable[[Limit], Iterator[Markup]]


def without_errors(limit: Limit) -> Markup:
    root = f"{spell(limit.confidence)}^(1/{amount(limit.weight)})"
    return formulas(f"U = 1 - {root} {result(limit.rate)}")


def by_normal_approximation(limit: Limit, added: Rational = 0) -> Iterator[Markup]:
    """U lies z of its own standard errors above the observed rate f."""
    observed, u = Fraction(limit.errors + added, limit.weight), limit.rate
    if not observed < u < 1:
        return
    z = f"{float(u - observed) / math.sqrt(u * (1 - u) / limit.weight):.4f}"
    n, f = amount(limit.weight), amount(observed)
    errors = f"({amount(limit.errors)} + {amount(added)})" if added else amount(limit.errors)
    root = f"sqrt({f} * (1 - {f}) / {n} + {z}^2 / (4 * {n}^2))"
    yield formulas(
        f"f = {errors} / {n} {'=' if f == spell(observed) else '~'} {f}",
        f"z ~ {z}",
        f"U = ({f} + {z}^2 / (2 * {n}) + {z} * {root}) / (1 + {z}^2 / {n}) ~ {decimal(u)}",
    )


def _binomial(limit: Limit) -> Iterator[Markup]:
    n, e, u = limit.weight, limit.errors, decimal(limit.rate)
    if not e:
        yield without_errors(limit)
        return
    if e.denominator != 1:
        yield paragraph(say("{} lies between the limits for whole errors.", maths(f"U ~ {u}")))
        return
    sentence = f"At the rate {{}}, the chance of at most {counted(e, 'error')} in {amount(n)} is"
    yield paragraph(say(f"{sentence} {spell(limit.confidence)}.", maths(f"U ~ {u}")))
    if e <= MAX_WORKED_ERRORS and n <= MAX_WORKED_WEIGHT and n.denominator == 1:
        terms = [
            f"{math.comb(int(n), k)} * {u}^{k} * " * bool(k) + f"(1 - {u})^{n - k}"
            for k in range(int(e) + 1)
        ]
        yield formulas(f"chance = {' + '.join(terms)} ~ {spell(limit.confidence)}")


ACCOUNTS: dict[bounds.Bound, Account] = {
    bounds.binomial: Account(
        "U is the error rate at which so few errors would be seen with just that chance [PRUNE-7].",
        _binomial,
    ),
    bounds.wilson: Account(
        "U is the upper end of the two-sided normal interval around the observed rate f, which "
        "misses with that chance [PRUNE-8].",
        by_normal_approximation,
    ),
}
