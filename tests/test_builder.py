import math
from fractions import Fraction

import pytest

import exactree as et
from exactree.builder import build_tree, by_value, cut, leaf
from exactree.errors import TreeError

pytestmark = pytest.mark.clause("KIT-1")

X, Y = [[0, 1, "red"], [2, 0, "green"], [3, 3, "blue"]], ["a", "b", "b"]
A, B = leaf("a"), leaf("b")


def answers(root, rows):
    return "".join(build_tree(root, X, Y).predict([[*row, "red"][:3] for row in rows]))


def test_a_strict_test_sends_equality_right():
    rows = [[0.5, 0], [1, 0], [1.5, 0]]
    assert answers(cut(0, 1, A, B), rows) == "aab"
    assert answers(cut("x0", 1, A, B, strict=True), rows) == "abb"


@pytest.mark.parametrize("weights", [[-1, 2, 0], {"x0": -1, 1: 2}])
def test_a_negated_normal_keeps_its_sides_and_its_missing_route(weights):
    rows = [[3, 1], [2, 1], [1, 1], [None, 1]]  # −x0 + 2·x1 is −1, 0, 1 and missing
    assert answers(cut(weights, 0, A, B, missing="left"), rows) == "aaba"
    assert answers(cut(weights, 0, A, B, strict=True, missing=1), rows) == "abbb"


def test_an_infinite_threshold_sets_missing_against_known():
    rows = [[1e308, 0], [None, 0]]
    assert answers(cut(0, math.inf, A, B, missing="right"), rows) == "ab"
    assert answers(cut(0, -math.inf, A, B, missing="left"), rows) == "ba"


def test_values_go_to_their_group_or_to_the_rest():
    rows = [[0, 0, colour] for colour in ("red", "green", "blue", None)]
    assert answers(by_value(2, {"red": A, ("green", "blue"): B}, missing=0), rows) == "abba"
    assert answers(by_value("x2", [(..., B), (["red"], A)], missing=0), rows) == "abbb"


def test_stated_figures_reach_the_audit():
    def report(impurity):
        right = leaf(counts={"b": 2}, rows=2)
        return et.audit(build_tree(cut(0, 1, A, right, impurity=impurity), X, Y), X, Y)

    assert report(Fraction(4, 9)).ok
    assert [finding.clause for finding in report(0.5).findings] == ["AUD-3"]


def test_a_position_may_come_from_an_array_of_doubles():
    assert build_tree(cut(1.0, 1, A, B), X, Y) == build_tree(cut(1, 1, A, B), X, Y)


def test_nodes_may_be_indices_and_the_depth_is_unbounded():
    tree = build_tree(0, X, Y, describe=lambda i: cut(0, i, A, i + 1) if i < 5000 else B)
    assert tree.depth == 5000


@pytest.mark.parametrize(
    ("root", "message"),
    [
        (cut(0, 1, A, leaf("c")), "node 2 in preorder: 'c' is not among the classes"),
        (cut(0, 1, A, None), "expected leaf"),
        (cut(7, 1, A, B), "no column 7"),
        (cut(-2, 1, A, B), "no column -2"),
        (leaf("a", offered=[-1]), "no column -1"),
        (cut(2, 1, A, B), "cannot read the nominal column"),
        (cut(0, math.nan, A, B), "nan is not a finite number"),
        (cut([0, 0], 1, A, B), "a weight that is not zero"),
        (cut(0, 1, A, B, missing=True), "missing is True"),
        (by_value(2, {"red": A, ("red", "blue"): B}), "no value in common"),
        (by_value(2, {"red": A, "pink": B}), "'pink' is not among"),
        (leaf(), "label is missing"),
        (leaf("a", size=3), "unknown figure 'size'"),
        (leaf(counts=[1]), "1 figures are given for 2 classes"),
    ],
)
def test_a_bad_node_is_named(root, message):
    with pytest.raises(TreeError, match=message):
        build_tree(root, X, Y)


def test_a_cycle_is_refused():
    with pytest.raises(TreeError, match="cycle"):
        build_tree(0, X, Y, describe=lambda i: cut(0, 1, A, 1 - i))
