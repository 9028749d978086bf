from dataclasses import replace
from fractions import Fraction as F

import pytest

import exactree as et
from exactree.data import Records
from exactree.tree import (
    Hyperplane,
    Normal,
    Spread,
    Stay,
    Surrogate,
    Surrogates,
    ToChild,
    partition,
    routing,
)  # fmt: skip

X, Y = [[0, 5], [1, 5], [2, 0], [3, 0], [4, 0]], list("aabbb")
CUT = Hyperplane(Normal.along(0), F(3, 2))


def with_route(route):
    tree = et.fit(X, Y)
    return replace(tree, nodes=(replace(tree.nodes[0], missing=route), *tree.nodes[1:]))


@pytest.mark.clause("TREE-2", "TIE-4")
def test_the_threshold_belongs_to_the_left():
    tree = et.fit([[0.1], [0.2]], [0, 1])
    assert tree.predict([[0.15], [0.15000000000000002], [-1e308]]) == [0, 1, 0]
    assert tree.predict([]) == []


@pytest.mark.clause("TIE-2")
def test_negating_a_test_swaps_its_children_and_the_side_of_equality():
    assert Hyperplane.of([-2, 0], -3) == (Hyperplane(Normal.along(0), F(3, 2), strict=True), True)
    assert Hyperplane.of([-2, 4], 6, strict=True) == (
        Hyperplane(Normal(((0, 2), (1, -4))), -6),
        True,
    )
    assert Hyperplane.of([0, 2], 3) == (Hyperplane(Normal.along(1), F(3, 2)), False)


@pytest.mark.clause("TREE-3")
def test_an_unseen_value_stays_and_a_missing_one_goes_to_the_heaviest_child():
    tree = et.fit([["a"], ["b"], ["b"]], [0, 1, 1])
    assert tree.class_shares([["z"], [None], ["a"]]) == [(F(1, 3), F(2, 3)), (0, 1), (1, 0)]
    assert tree.predict([["z"]]) == [1]


@pytest.mark.clause("MISS-3", "TREE-3")
def test_a_spread_row_adds_up_the_leaves():
    tree = with_route(Spread())
    assert tree.class_shares([[None, 5]]) == [(F(2, 5), F(3, 5))]
    assert tree.predict([[None, 5]]) == ["b"]


@pytest.mark.clause("MISS-4")
def test_surrogates_then_the_fallback():
    stand_in = (Surrogate(Hyperplane(Normal.along(1), 2), (1, 0)),)
    rows = [[None, 5], [None, 0], [None, None], [0, 0]]
    assert with_route(Surrogates(stand_in, ToChild(0))).predict(rows) == list("abaa")
    assert with_route(Surrogates(stand_in, Stay())).class_shares(rows)[2] == (F(2, 5), F(3, 5))


@pytest.mark.clause("MISS-3")
def test_fractional_cases(monkeypatch):
    root = Records.of(et.as_dataset([[0], [2], [3], [None]], [0, 1, 1, 0]))
    assert [part.counts for part in partition(root, CUT, Spread())] == [(F(4, 3), 0), (F(2, 3), 2)]
    monkeypatch.setattr(routing, "MAX_SCALE", 2)
    assert [part.counts for part in partition(root, CUT, Spread())] == [(F(3, 2), 0), (F(1, 2), 2)]


def test_the_text_of_a_tree():
    rows = [[1, "p"], [2, "q"], [None, "r"], [4, "p"], [5, "p"], [6, "p"], [7, "q\x1b"]]
    data = et.as_dataset(rows, list("aaabbbc"), [1, 1, 1, 0.5, 1, 1, 1], names=["size", "kind"])
    assert str(et.fit(data)).splitlines() == [
        "class [a, b, c]",
        "size <= 3 or missing: a [3, 0, 0]",
        "size > 3",
        "|   size <= 6.5: b [0, 2.5, 0]",
        "|   size > 6.5: c [0, 0, 1]",
    ]
    assert "q\\x1b" in str(et.fit([row[1:] for row in rows], list("aaabbbc")))
