"""The impurities, the gain and the gain ratio, on symbols."""

from itertools import combinations
from operator import add

import pytest
import sympy

from exactree.criteria import (
    child_impurity,
    gain,
    gain_ratio,
    gini,
    parent_of,
    split_information,
)
from proofs.symbolic import (
    cases,
    impurity_named,
    is_positive,
    is_zero,
    log2,
    mass,
    positive,
    real,
    table,
)

CLASSES = (2, 3, 4)
IMPURITIES = ("gini", "entropy", "error")
entropy = impurity_named("entropy")


def any_impurity(counts):
    return sympy.Function("I")(*counts)


def curvature(impurity, x, d):
    """The second derivative of the mass at the weights x, in the direction d."""
    slope = mass(impurity, x)
    for _ in range(2):
        slope = sum(step * slope.diff(weight) for weight, step in zip(x, d, strict=True))
    return slope


@pytest.mark.clause("IMP-1", "IMP-2", "IMP-3")
def test_an_impurity_depends_only_on_the_shares():
    """For all weights of 2 to 4 classes, each impurity is unchanged by scaling the weights, by
    reordering the classes, and by adding an absent class."""
    (scale,) = positive("s", 1)
    for name in IMPURITIES:
        for x in (positive("x", c) for c in CLASSES):
            # A swap and a rotation generate every order.
            for y in ([scale * n for n in x], [x[1], x[0], *x[2:]], [*x[1:], x[0]], [*x, 0]):
                for case in cases():
                    impurity = impurity_named(name, case)
                    assert case.shows_zero(impurity(x) - impurity(y))


@pytest.mark.clause("IMP-1", "IMP-2", "IMP-3")
def test_an_impurity_is_zero_exactly_on_a_pure_node():
    """Each impurity is 0 for any weight of one class, and positive for all positive weights of 2
    to 4 classes. For entropy, each term is a share times the logarithm of a number above 1."""
    for name in IMPURITIES:
        assert all(is_zero(impurity_named(name, case)(positive("x", 1))) for case in cases())
    for x in (positive("x", c) for c in CLASSES):
        assert is_positive(gini(x))
        assert all(is_positive(impurity_named("error", case)(x)) for case in cases())
        assert is_zero(mass(entropy, x) - sum(n * log2(1 + (sum(x) - n) / n) for n in x))


@pytest.mark.clause("IMP-2", "FAST-2")
def test_gini_is_concave():
    """For all weights of 2 to 4 classes, the second derivative of weight × Gini in any direction
    is minus a sum of squares, which is 0 only if the direction keeps the shares."""
    for c in CLASSES:
        x, d = positive("x", c), real("d", c)
        squares = sum((step * sum(x) - n * sum(d)) ** 2 for n, step in zip(x, d, strict=True))
        assert is_zero(curvature(gini, x, d) + 2 * squares / sum(x) ** 3)


@pytest.mark.clause("IMP-1", "FAST-2")
def test_entropy_is_concave():
    """For all weights of 2 to 4 classes, the second derivative of weight × entropy in any
    direction is minus a sum of squares, which is 0 only if the direction keeps the shares."""
    for c in CLASSES:
        x, d = positive("x", c), real("d", c)
        pairs = combinations(range(c), 2)
        squares = sum((x[i] * d[j] - x[j] * d[i]) ** 2 / (x[i] * x[j]) for i, j in pairs)
        assert is_zero(curvature(entropy, x, d) + squares / (sum(x) * sympy.log(2)))


@pytest.mark.clause("IMP-3", "FAST-2")
def test_the_error_is_concave():
    """For all weights of 2 to 4 classes, weight × error is the least of the linear functions
    "all the weight but one class's", and so is concave."""
    for x in (positive("x", c) for c in CLASSES):
        for case in cases():
            errors = mass(impurity_named("error", case), x)
            assert all(case.shows_nonnegative(sum(x) - n - errors) for n in x)
            assert any(is_zero(sum(x) - n - errors) for n in x)


@pytest.mark.clause("IMP-1", "IMP-2", "IMP-3")
def test_the_maxima():
    """At equal weights of c = 1 to 12 classes, entropy is log₂ c, and Gini and error are 1 − 1/c.
    Where they are symmetric and concave, as proved for c ≤ 4, these are the maxima."""
    for c in range(1, 13):
        even = positive("x", 1) * c
        assert is_zero(entropy(even) - log2(c))
        for name in ("gini", "error"):
            limit = 1 - sympy.Rational(1, c)
            assert all(is_zero(impurity_named(name, case)(even) - limit) for case in cases())


@pytest.mark.clause("GAIN-1")
def test_the_gain_is_never_negative():
    """For any impurity and all tables of 2 to 4 children and classes, with or without an empty
    child, N·Δ is the parent's mass less the children's. Jensen's inequality then gives Δ ≥ 0 for
    each concave impurity."""
    for counts in (table(k, c) for k in CLASSES for c in CLASSES):
        parent = list(map(sum, zip(*counts, strict=True)))
        saved = mass(any_impurity, parent) - sum(mass(any_impurity, child) for child in counts)
        for children in (counts, [[0] * len(parent), *counts]):
            assert is_zero(sum(parent) * gain(children, any_impurity) - saved)


@pytest.mark.clause("GAIN-1")
def test_the_gini_gain_is_a_sum_of_squares():
    """For all tables of two children and 2 to 4 classes, the Gini gain is u(1 − u)·Σᵢ(pᵢ − qᵢ)²,
    where u is one child's share of the weight, and p and q are the children's class shares."""
    for left, right in (table(2, c) for c in CLASSES):
        u = sum(left) / (sum(left) + sum(right))
        gaps = [a / sum(left) - b / sum(right) for a, b in zip(left, right, strict=True)]
        assert is_zero(gain([left, right], gini) - u * (1 - u) * sum(gap**2 for gap in gaps))


@pytest.mark.clause("GAIN-1", "REM-1")
def test_refining_a_split_never_lowers_the_gain():
    """For any impurity and all tables of 2 to 4 children and classes, dividing one child in two
    raises Δ by that child's share times the gain of the division, which is not negative."""
    for a, b, *others in (table(k + 1, c) for k in CLASSES for c in CLASSES):
        child = list(map(add, a, b))
        rise = gain([a, b, *others], any_impurity) - gain([child, *others], any_impurity)
        share = sum(child) / sum(parent_of([child, *others]))
        assert is_zero(rise - share * gain([a, b], any_impurity))


@pytest.mark.clause("GAIN-2", "GAIN-3")
def test_the_gain_ratio_lies_between_0_and_1():
    """For all tables of 2 or 3 children and classes, SplitInfo is the entropy of the children's
    weights, and 1 − GainRatio is a mean of entropies over SplitInfo. So the ratio is at most 1,
    and like the gain it is at least 0."""
    for counts in (table(k, c) for k in (2, 3) for c in (2, 3)):
        information = split_information(counts, log2)
        assert is_zero(information - entropy(list(map(sum, counts))))
        within_classes = child_impurity(list(zip(*counts, strict=True)), entropy)
        assert is_zero(information - gain_ratio(counts, log2) * information - within_classes)
