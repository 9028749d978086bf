from dataclasses import replace
from fractions import Fraction as F
from itertools import product

import pytest

import exactree as et
from exactree.oracle import Finding, Verdict
from exactree.oracle.nearness import in_doubt, near_notes, near_rows
from exactree.tree import Branch, Hyperplane, Normal, Spread, Stay
from tests.oracle.test_audit import LINE, cut, tree_of

pytestmark = pytest.mark.clause("DIR-13")
EPSILON = F(1, 64)  # so coarse that the band around a hyperplane holds many rows


def slanted(weights, threshold, left=0, right=1, missing=None, margin=0):
    test = Hyperplane(Normal.of(dict(enumerate(weights))), threshold, margin=margin)
    return Branch(test, missing or Stay(), 0), [left, right]


def near(shape, X, precision=EPSILON):
    data = et.as_dataset(X, [i % 2 for i in range(len(X))])
    return near_rows(tree_of(shape, data), data.table, precision)


@pytest.mark.parametrize(
    ("w", "theta"), [(1, F("5.9")), (F("-0.3"), F("-1.1")), (2, 0), (1, F("0.1"))]
)
def test_the_band_is_that_of_the_clause(w, theta):
    grid = list(product([F(k, 10) for k in range(-69, 70, 4)], [F("-0.9"), F("0.1"), F("3.3")]))
    expected = [
        row
        for row, (a, b) in enumerate(grid)
        if abs(a + w * b - theta) <= (2 + 3) * EPSILON * (abs(a) + abs(w * b) + abs(theta))
    ]
    X = [[float(a), float(b)] for a, b in grid]
    for margin in (0, 3):
        assert near(slanted([1, w], theta - margin, margin=margin), X).get(0, []) == expected


def test_the_edges_of_the_band():
    # 6.9 − 5.9 = (5/64)(6.9 + 5.9), and 5.9 − 5.9 too is within it.
    assert near(slanted([1, 1], F("5.9")), [[3.4, 3.5], [3.4, 3.501]]) == {0: [0]}
    assert near(slanted([1, 1], F("6.9")), [[2.4, 3.5], [2.4, 3.499]]) == {0: [0]}
    assert near(slanted([1, F("0.1")], 0), [[0, 0], [0, 0]]) == {}


def test_small_dyadic_numbers_make_no_error():
    # In halves, |θ| + Σ|wᵢxᵢ| is 64 in the first case, which ε just resolves, and 66 in the second.
    assert near(slanted([1, 1], 16), [[15.5, 0.5]] * 2) == {}
    assert near(slanted([1, 1], F(33, 2)), [[16, 0.5]] * 2) == {0: [0, 1]}
    assert near(slanted([1, F("0.1")], 1), [[1, 0], [0, 10]]) == {0: [1]}


def test_only_oblique_thresholds_with_rows_have_a_band():
    X = [[0.1, 0.2], [None, 0.2], [5, 5]]
    on = slanted([1, 1], F("0.3"))
    assert near(cut("0.1", on, on), X) == {1: [0]}
    assert near(cut(-1, on, slanted([1, 1], None, on, on)), X) == {5: [0]}
    spread = slanted([0, 1], 1, missing=Spread(), left=slanted([1, 0, 1], F("0.3")))
    assert near(spread, [[0.1, None, 0.2], [5, 0, 5]]) == {1: [0]}


def test_a_note_lists_ten_rows():
    ten = "rows 1, 2, 3, 4, 5, 6, 7, 8, 9, 10"
    tree = tree_of(cut(0, cut(0, 0, 0), 0), LINE)
    assert near_notes(tree, {1: [4], 2: list(range(10)), 3: list(range(12))}) == [
        f"at node {node}, floating point could send {rows} to either side of the hyperplane"
        for node, rows in [(1, "row 5"), (2, ten), (3, f"{ten} and 2 more")]
    ]


def test_only_violations_at_or_below_a_near_row_are_in_doubt():
    tree = tree_of(cut(0, cut(0, cut(0, 0, 0), 0), 0), LINE)
    faults = [Finding(Verdict.VIOLATES, "GAIN-4", "wrong", tree, node) for node in range(7)]
    doubted = in_doubt(faults, tree, {1: [0]})
    assert [f.node for f in doubted if f.verdict == "undecided"] == [1, 2, 3, 4, 5]
    assert (
        doubted[1].message == "wrong, unless floating point sent a row the other way here or above"
    )
    others = [replace(faults[1], verdict=Verdict.ROUNDING), replace(faults[1], tree=replace(tree))]
    assert in_doubt(others, tree, {1: [0]}) == others


def test_the_band_follows_the_dialects_precision():
    data = et.as_dataset([[0.1, 0.2], [1, 1]], [0, 1])
    tree, cart = tree_of(slanted([1, 1], F("0.31")), data), et.resolve("cart")
    assert not et.audit(tree, data).notes
    assert et.audit(tree, data, dialect=replace(cart, precision=EPSILON)).notes


def test_a_column_with_no_value_puts_no_row_in_doubt():
    assert near(slanted([1, 1], F("0.1")), [[0.1, float("nan")], [0, float("nan")]]) == {}
