from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactree.exact.lazy import ZERO, Lazy

pytestmark = pytest.mark.clause("C45-10")
numbers = st.fractions(-(10**6), 10**6, max_denominator=10**30)


@given(numbers, numbers, numbers.filter(lambda number: number > 0))
def test_the_bound_holds_through_arithmetic(a, b, c):
    x, y, z = map(Lazy.of, (a, b, c))
    result = Lazy.mean([(x - y) / z, x, y])
    assert result.compute() == ((a - b) / c + a + b) / 3
    assert abs(Fraction(result.near) - result.compute()) <= result.error


@given(numbers, numbers, st.sampled_from([-1, 0, 1]))
def test_a_difference_that_doubles_lose_is_decided(a, by, side):
    higher = a + by + Fraction(side, 10**80)
    assert Lazy.of(higher).exceeds(Lazy.of(a), Lazy.of(by)) == (side > 0)


def test_nothing_is_computed_when_doubles_suffice():
    never = Lazy(1.0, 0.1, lambda: pytest.fail("computed"))
    assert never.exceeds(ZERO, ZERO)
    assert not never.exceeds(never, ZERO)
