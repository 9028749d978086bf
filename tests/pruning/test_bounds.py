import math
from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactree as et
from exactree.capacity import MAX_BINOMIAL_ERRORS
from exactree.dialects.options import BOUNDS
from exactree.errors import CapacityError
from exactree.pruning import bounds
from exactree.pruning.bounds import estimated_errors


def estimate(n, e, bound, confidence=F(1, 4)):
    return float(estimated_errors(F(str(n)), F(str(e)), confidence, BOUNDS[bound]))


@pytest.mark.clause("PRUNE-7", "PRUNE-8", "PRUNE-9")
@pytest.mark.parametrize(
    ("bound", "confidence", "rates", "leaves"),
    [
        ("binomial", F(1, 4), [0.20630, 0.14276, 0.75, 0.15961], 1),
        ("c45", F(1, 4), [0.20630, 0.14276, 0.75, 0.15668], 1),
        ("j48", F(1, 4), [0.20630, 0.14276, 0.75, 0.15473], 1),
        ("wilson", F(1, 2), [0.07048, 0.04812, 0.31268, 0.11662], 3),
    ],
)
def test_quinlans_u25(bound, confidence, rates, leaves):
    cases = [(6, 0), (9, 0), (1, 0), (16, 1)]
    assert [round(estimate(n, e, bound, confidence) / n, 5) for n, e in cases] == rates
    X, y = [["n"]] * 6 + [["y"]] * 9 + [["u"]], [0] * 15 + [1]
    assert et.fit(X, y, dialect="hunt", bound=bound, confidence=confidence).leaf_count == leaves


@pytest.mark.clause("PRUNE-8")
def test_the_textbooks_bound():
    leaf, first, second = (estimate(n, e, "wilson") for n, e in [(7, 2), (4, 1), (3, 1)])
    assert [round(rate, 5) for rate in (leaf / 7, first / 4, second / 3)] == [
        0.50311,
        0.53681,
        0.65010,
    ]
    assert (round(leaf, 4), round(first + second, 4)) == (3.5217, 4.0975)


@pytest.mark.clause("PRUNE-9", "PRUNE-10")
@pytest.mark.parametrize(
    ("n", "e", "c45", "weka"),
    [
        (6, 0, 1.237797, 1.237797),
        (16, 1, 2.506894, 2.475715),
        (14, 5, 6.794993, 6.761120),
        (2, 1, 1.796241, 1.791493),
        (5, 0.5, 1.740846, 1.730521),
        (1.2, 0.6, 1.009209, 1.048809),
    ],
)
def test_the_two_programs_estimates(n, e, c45, weka):
    assert estimate(n, e, "c45") == pytest.approx(c45, abs=1e-6)
    assert estimate(n, e, "j48") == pytest.approx(weka, abs=1e-6)
    assert estimate(n, e, "j48", F(3, 4)) == e


@pytest.mark.clause("PRUNE-6", "PRUNE-7")
@given(st.integers(2, 60), st.data(), st.sampled_from([F(1, 1000), F(1, 4), F(9, 10)]))
def test_the_binomial_bound_solves_its_equation_to_many_places(n, data, confidence):
    e = data.draw(st.integers(0, n - 1))
    p = estimated_errors(n, e, confidence, bounds.binomial) / n
    chance = sum(math.comb(n, i) * p**i * (1 - p) ** (n - i) for i in range(e + 1))
    assert abs(chance - confidence) < F(1, 10**28)


@pytest.mark.clause("PRUNE-6", "PRUNE-7")
def test_empty_and_fractional_leaves():
    assert estimate(0, 0, "c45") == 0
    halfway = (estimate(5, 1, "binomial") + estimate(5, 2, "binomial")) / 2
    assert estimate(5, 1.5, "binomial") == pytest.approx(halfway)
    assert estimate(0.5, 0.25, "binomial") == pytest.approx(0.75 * 0.5 * (1 - 0.25**2) + 0.25 * 0.5)


@pytest.mark.clause("PRUNE-7")
@pytest.mark.parametrize(("n", "e"), [(7, 2), (50, 1), (50, 40), (10**6, 30), (10**30, 3)])
def test_newtons_method_needs_few_steps(n, e, monkeypatch):
    # The digits double at each step, where halving the bracket would take over a hundred.
    steps, chance = [], bounds._chance_of_at_most
    monkeypatch.setattr(bounds, "_chance_of_at_most", lambda *a: steps.append(a) or chance(*a))
    assert e < estimated_errors.__wrapped__(n, e, F(1, 4), bounds.binomial) < n
    assert len(steps) <= 9


@pytest.mark.clause("PRUNE-6", "PRUNE-7")
def test_the_places_do_not_depend_on_the_weight():
    # With no errors, n(1 − CF^(1/n)) tends to ln(1/CF).
    limit = F("1.386294361119890618834464242916353136")
    assert abs(estimated_errors(10**40, 0, F(1, 4), bounds.binomial) - limit) < F(1, 10**30)
    assert estimated_errors(3, 3, F(1, 4), bounds.binomial) == 3


@pytest.mark.clause("PRUNE-7")
def test_too_many_errors_for_the_binomial_bound():
    with pytest.raises(CapacityError, match=r" errors at a node\b.* Use bound='wilson'\.$"):
        estimate(10**9, MAX_BINOMIAL_ERRORS + 1, "binomial")


@pytest.mark.clause("PRUNE-9", "PRUNE-10")
def test_the_edges_of_the_two_programs_bounds():
    # At CF = 1/2, z = 0, and only the half error is added.
    assert estimate(10, 1.5, "j48", F(1, 2)) == 2
    # Where that half fills the leaf, C4.5 adds 0.67 of the rest, and J48 all of it, if any.
    assert (estimate(2, 1.5, "c45"), estimate(2, 1.5, "j48")) == (1.5 + 0.67 * 0.5, 2)
    clean = 0.5 * (1 - 0.25**2)
    assert estimate(0.5, 0.25, "j48") == 0.25 + clean + 0.25 * (0 - clean)


@pytest.mark.clause("PRUNE-7")
@pytest.mark.parametrize("confidence", [F(1, 10**9), 1 - F(1, 10**9)])
def test_the_bound_at_an_extreme_confidence(confidence):
    # With all but one trial wrong, P(X ≤ n − 1) = 1 − pⁿ.
    p = estimated_errors(200, 199, confidence, bounds.binomial) / 200
    assert abs(1 - p**200 - confidence) < F(1, 10**28)
