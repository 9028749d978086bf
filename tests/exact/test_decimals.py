import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exactree.errors import ExactreeError
from exactree.exact import decimal_value, largest_double, parse, rational, spell

pytestmark = pytest.mark.clause("NUM-1")
doubles = st.floats(allow_nan=False, allow_infinity=False)


def test_a_double_means_its_printed_decimal():
    assert decimal_value(0.1) + decimal_value(0.2) == decimal_value(0.3) == Fraction(3, 10)
    assert decimal_value(5e-324) == Fraction(5, 10**324)


@given(doubles, doubles)
def test_decimal_values_keep_order(a, b):
    assert (a < b) == (decimal_value(a) < decimal_value(b))


@given(doubles, st.sampled_from([-1, 0, 1]), st.booleans())
def test_the_largest_double_passes_and_the_next_does_not(near, offset, strict):
    bound = decimal_value(near) + Fraction(offset, 10**400)

    def passes(x):
        if math.isinf(x):
            return x < 0
        return Fraction(repr(x)) < bound if strict else Fraction(repr(x)) <= bound

    last = largest_double(bound, strict=strict)
    assert passes(last)
    assert not passes(math.nextafter(last, math.inf))


def test_bounds_beyond_every_double():
    assert largest_double(10**400) == 1.7976931348623157e308
    assert largest_double(-(10**400)) == -math.inf


@given(st.fractions() | doubles.map(decimal_value))
def test_spelling_loses_nothing(value):
    assert parse(spell(value)) == Fraction(spell(value)) == value


@pytest.mark.parametrize("text", ["0", "-2.45", "100", "1/3", "0.000001", "5e-8", "1.25e+308"])
def test_spellings_are_the_short_ones(text):
    assert spell(Fraction(text)) == text


def test_every_kind_of_number_is_read():
    assert [rational(x) for x in (0.25, "1/4", " .25", Decimal("0.25"), Fraction(1, 4))] == [
        0.25
    ] * 5


@pytest.mark.parametrize("bad", ["1e999999999", "1/0", "nan", "9" * 5000, math.inf, None, [1]])
def test_what_is_no_finite_number_is_refused(bad):
    with pytest.raises(ExactreeError, match="not a finite number"):
        rational(bad)
