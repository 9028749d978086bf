"""The search of a nominal column's partitions: its lemmas on symbols, and itself by enumeration."""

from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product

import pytest
import sympy

import exactree as et
from exactree.conventions import BestChild, SetAside
from exactree.criteria import CRITERIA, Criterion
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.partitions.separable import above_lines, by_shares
from exactree.partitions.sides import Side
from proofs.small import data_sets
from proofs.symbolic import impurity_named, is_positive, is_zero, mass, positive, table
from tests.splits.test_partitions import PATHS, assert_only_losers_go, column_of


@pytest.mark.clause("SPLIT-6", "SPLIT-11")
@pytest.mark.parametrize("classes", [2, pytest.param(3, marks=pytest.mark.thorough)])
def test_a_mass_is_strictly_concave_along_a_value_with_other_shares(classes):
    """For all weights A of a side and x of a value, with 2 classes (thorough: 3): the second
    derivative of the side's mass along x is minus a sum of squares, under Gini and entropy. They
    all vanish only where x has the shares of A. The split information is the case of 2 classes."""
    (side, value), t = table(2, classes), sympy.Symbol("t", positive=True)
    n, w, pairs = sum(side), sum(value), list(zip(side, value, strict=True))
    squares = {
        "gini": 2 * sum((n * x - w * a) ** 2 for a, x in pairs) / n**3,
        "entropy": sum((x * b - y * a) ** 2 / (a * b) for (a, x), (b, y) in combinations(pairs, 2))
        / (n * sympy.log(2)),
    }
    for name, curvature in squares.items():
        along = mass(impurity_named(name), [a + t * x for a, x in pairs])
        assert is_zero(along.diff(t, 2).subs(t, 0) + curvature)


@pytest.mark.clause("SPLIT-11")
def test_a_dominated_side_lies_in_its_rivals_triangle():
    """For all weights of two classes: if a side is richer in the first class than the rest is, and
    a rival has more of that class and less of the other, then the side is a mean of the rival, the
    empty side and the whole, with a share below 1 for the rival. A convex score that is at most 0
    at the last two is therefore lower at the side."""
    kept, less, more, spare, lead = positive("p", 5)
    b = kept + less
    a = b * (more + spare) / (other := sympy.Symbol("other", positive=True)) + lead
    side, rival, whole = (a, b), (a + more, kept), (a + more + spare, b + other)
    matrix = sympy.Matrix([rival, whole]).T
    of_rival, of_whole = matrix.adjugate() * sympy.Matrix(side) / matrix.det()
    assert all(map(is_positive, map(sympy.factor, (of_rival, of_whole, 1 - of_rival - of_whole))))


@pytest.mark.clause("SPLIT-6")
@pytest.mark.parametrize("most", [3, pytest.param(5, marks=pytest.mark.thorough)])
def test_turning_lines_find_every_separable_side(most):
    """By enumeration of up to 3 (thorough: 5) of the ten points whose three shares are thirds,
    many of them in line: each side that a line of small whole slope cuts off is found."""
    points = [counts for counts in product(range(4), repeat=3) if sum(counts) == 3]
    normals = list(product(range(-6, 7), repeat=2))
    for chosen in (each for k in range(2, most + 1) for each in combinations(points, k)):
        values = [Side(1 << i, 3, counts) for i, counts in enumerate(chosen)]
        found = {side.mask for side in above_lines(by_shares(values, 15), 15)}
        found |= {2 ** len(chosen) - 1 - mask for mask in found}
        for p, q in normals:
            heights = [p * x + q * y for x, y, _ in chosen]
            for level in set(heights) - {max(heights)}:
                assert sum(1 << i for i, height in enumerate(heights) if height > level) in found


@pytest.fixture
def check(monkeypatch):
    """Compares the search with the definition on every path. Exact scores are remembered."""
    monkeypatch.setattr(Criterion, "score", cache(Criterion.score))

    def on_every_path(data, limits):
        root = Records.of(data)
        missing = [BestChild(), SetAside()] if data.table.incomplete else [BestChild()]
        for settings in PATHS.values():
            with pytest.MonkeyPatch.context() as patch:
                for (module, name), value in settings.items():
                    patch.setattr(module, name, value)
                for criterion, rule, limit in product(CRITERIA.values(), missing, limits):
                    assert_only_losers_go(root, Dialect(criterion=criterion, missing=rule, **limit))

    return on_every_path


@pytest.mark.clause("SPLIT-6", "SPLIT-11", "SPLIT-12", "SPLIT-13")
@pytest.mark.parametrize("rows", [4, pytest.param(6, marks=pytest.mark.thorough)])
def test_one_nominal_column(rows, check):
    """By enumeration of every column of up to 4 rows (thorough: 6), 3 or 4 values and 3 classes,
    with missing values: the search keeps every optimal split of the definition, in its order. This
    holds for each criterion, both rules for missing values, `min_leaf` 1 and 2, and each path."""
    for X, y, _ in data_sets(rows, [[*range(4), None]], 3):
        if (2,) in X:
            check(et.as_dataset(X, y, nominal=[0]), [{}, {"min_leaf": 2}])


@pytest.mark.thorough
@pytest.mark.clause("SPLIT-11", "SPLIT-12", "SPLIT-13")
def test_every_limit_on_rows(check):
    """The same for every 4 values with up to 2 rows of each of two classes, and every limit."""
    for counts in combinations_with_replacement(list(product(range(3), repeat=2))[1:], 4):
        limits = range(1, sum(map(sum, counts)) // 2 + 1)
        check(column_of(counts), [{"min_leaf": least} for least in limits])


@pytest.mark.thorough
@pytest.mark.clause("SPLIT-11", "SPLIT-12", "SPLIT-13")
def test_limits_on_rows_and_weight_together(check):
    """The same for every 5 rows of two classes and 4 values, where each row weighs 1 or 3."""
    limits = [{"min_leaf": rows, "min_leaf_weight": Fraction(7, 2)} for rows in (1, 2)]
    for X, y, weights in data_sets(5, [range(4)], 2, weights=(1, 3)):
        if (3,) in X:
            check(et.as_dataset(X, y, weights, nominal=[0]), limits)
