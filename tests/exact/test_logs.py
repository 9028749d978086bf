import math
from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactree.errors import UndecidedError
from exactree.exact import distance, log2, polynomials, sign, simplest

pytestmark = pytest.mark.clause("NUM-2")


@given(st.lists(st.tuples(st.integers(1, 40), st.integers(-4, 4)), max_size=6))
def test_a_sum_of_logarithms_has_the_sign_of_its_product(terms):
    product = math.prod(Fraction(base) ** power for base, power in terms)
    total = sum(power * log2(base) for base, power in terms)
    assert sign(total) == (product > 1) - (product < 1)
    assert total == log2(product)
    assert float(total) == pytest.approx(math.log2(product), abs=1e-13)


@given(st.lists(st.integers(1, 10**4), max_size=6))
def test_a_coprime_basis_spans_its_integers(integers):
    basis = polynomials.coprime_basis(integers)
    assert all(math.gcd(a, b) == 1 for a, b in combinations(basis, 2))
    assert all(math.prod(basis) ** 14 % integer == 0 for integer in integers)


def test_a_difference_far_below_any_double_has_its_sign_and_its_digits():
    tiny = log2(10**200 + 1) - log2(10**200)
    assert 0 < tiny <= Fraction(2, 10**200)
    assert not tiny >= Fraction(2, 10**200)
    assert math.isclose(float(tiny), 1e-200 / math.log(2))


def test_quotients():
    assert log2(9) / log2(3) == 2 == 1 / (log2(Fraction(1, 5)) / log2(Fraction(1, 25)))
    assert log2(15) / log2(3) - log2(5) / log2(3) == 1
    assert log2(3) / log2(5) < log2(5) / log2(7)  # 0.683 and 0.827
    assert distance(1, log2(3)) == distance(log2(3), 1) == log2(Fraction(3, 2))
    with pytest.raises(ZeroDivisionError):
        log2(3) / (log2(9) - 2 * log2(3))


def test_the_simplest_form():
    assert simplest(log2(36) - 2 * log2(3)) == Fraction(2)
    assert type(simplest(log2(25) / log2(125))) is Fraction
    assert repr(log2(45) / 2 - 1) == "-1 + log2(3) + 1/2*log2(5)"
    assert repr(log2(3) / log2(10)) == "(log2(3)) / (1 + log2(5))"


@pytest.mark.clause("NUM-3")
def test_products_give_up_at_the_cap_but_sums_never_do(monkeypatch):
    monkeypatch.setattr(polynomials, "MAX_PRODUCT_DIGITS", 96)
    tiny = log2(10**200 + 1) - log2(10**200)
    assert tiny > 0
    with pytest.raises(UndecidedError, match="96 digits"):
        sign(tiny * log2(3))
