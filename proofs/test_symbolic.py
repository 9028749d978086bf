"""The tools of proof refuse what is false."""

import math
import random
from decimal import Context, Decimal, localcontext

import sympy

from proofs.floats import LIBM_ULPS
from proofs.symbolic import cases, is_nonnegative, is_positive, is_zero, log2, positive, real

a, b, c = positive("x", 3)
(free,) = real("t", 1)


def test_false_identities_are_refused():
    assert is_zero(log2(4 * a / (a * b + a * c)) - 2 + log2(b + c))
    assert not is_zero(log2(a + b) - log2(a) - log2(b))
    assert not is_zero(sympy.sqrt(free**2) - free)
    assert not is_zero(a / (b - b))


def test_false_inequalities_are_refused():
    assert is_nonnegative(free**2 + a / (a + b))
    for claim in (a - b, free, free * a, log2(a), 1 / (a - b), a - sympy.sqrt(a)):
        assert not is_nonnegative(claim)
    assert not is_positive(free**2)
    assert not is_positive(a - a)


def test_the_cases_cover_every_outcome():
    assert {case.maximum([a, b, c]) for case in cases()} == {a, b, c}
    assert all(case.shows_nonnegative(3 * case.maximum([a, b, c]) - a - b - c) for case in cases())
    assert not all(case.shows_nonnegative(2 * case.maximum([a, b]) - a - c) for case in cases())
    assert not all(case.shows_zero(case.maximum([a, 5]) - a) for case in cases())


def test_this_machines_library_is_as_accurate_as_assumed():
    """A spot check of the one assumption, and not a proof."""
    source = random.Random(0)
    with localcontext(Context(prec=50)):
        for _ in range(300):
            counts = [source.getrandbits(source.randint(1, 52)) + 1 for _ in range(50)]
            x = (counts[0] + counts[1]) / counts[1]
            length = Decimal(sum(count**2 for count in counts)).sqrt()
            for computed, true in [
                (math.log2(x), Decimal(x).ln() / Decimal(2).ln()),
                (x**2, Decimal(x) ** 2),
                (math.hypot(*counts), length),
                (math.dist(counts, [0] * 50), length),
            ]:
                assert abs(Decimal(computed) - true) <= LIBM_ULPS * math.ulp(computed)
