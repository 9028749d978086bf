"""Learners that cut only at the edges of their bins."""

import json
import random

import pytest

import exactree as et
from exactree.builder import build_tree, cut, leaf
from tests.oracle.test_draws import audited, clauses, majority, mass, table

LINE = [([x], int(x > 2)) for x in range(6)]


@pytest.mark.clause("BIN-1")
@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_a_stump_is_legal_just_if_no_edge_does_better(seed, strict):
    source = random.Random(seed)
    rows, every = table(source, 9, 2, 5), [k / 2 for k in range(-1, 10)]
    edges = [source.sample(every, 3) for _ in range(2)]

    def sides(j, t):
        goes_left = [x[j] < t if strict else x[j] <= t for x, _ in rows]
        return [[r for r, left in zip(rows, goes_left, strict=True) if left == s] for s in (1, 0)]

    def left_over(parts):
        return sum(mass([c for _, c in part]) for part in parts)

    allowed = [(j, sides(j, e)) for j in range(2) for e in edges[j] if all(sides(j, e))]
    least = min(left_over(parts) for _, parts in allowed)
    for j, t in ((j, t) for j in range(2) for t in every if all(sides(j, t))):
        stump = cut(j, t, *(leaf(majority(side)) for side in sides(j, t)), strict=strict)
        is_legal = (j, sides(j, t)) in allowed and left_over(sides(j, t)) == least
        for definition in (False, True):
            report = audited(stump, rows, edges=edges, max_depth=1, definition=definition)
            assert report.verdict == ("conforms" if is_legal else "violates")


@pytest.mark.clause("BIN-1")
def test_a_lone_leaf_does_not_show_whether_its_learner_is_strict():
    rows = [([0], 0), ([1], 1)]
    verdicts = [audited(leaf(0), rows, edges=[[edge]]).verdict for edge in (0, 0.5, 1)]
    assert verdicts == ["conforms", "violates", "conforms"]


@pytest.mark.clause("BIN-2")
def test_edges_are_a_claim_too():
    stump = cut(0, 2.5, leaf(0), leaf(1))
    assert audited(stump, LINE, edges=[[0.5, 2.5]], max_bins=3).verdict == "conforms"
    for edges in ([[0.5, 1.5, 2.5]], [None]):
        assert clauses(audited(stump, LINE, edges=edges, max_bins=3)) == [("violates", "BIN-2")]
    assert clauses(audited(leaf(0), LINE, edges=[[]])) == [("violates", "BIN-2")]
    assert audited(leaf(0), [([1], 0), ([1], 1)], edges=[[]]).verdict == "conforms"


@pytest.mark.clause("BIN-2")
@pytest.mark.parametrize("edges", [[-1], [9], [-1, 9], [0], [5]], ids=str)
def test_a_tree_cannot_excuse_itself_by_edges_that_divide_nothing(edges):
    """An edge on the least or the greatest value divides under one reading, and then a leaf is
    wrong. Edges that the user gives may have been made for other rows."""
    X, y = map(list, zip(*LINE, strict=True))
    assert et.audit(build_tree(leaf(0), X, y, edges=[edges]), X, y).verdict == "violates"
    assert audited(leaf(0), LINE, edges=[edges]).verdict == "conforms"


@pytest.mark.clause("BIN-3")
def test_unknown_bins_are_waived_or_else_undecided():
    poor = cut(0, 1.5, leaf(0), leaf(1))
    waived = audited(poor, LINE, edges="used")
    assert (waived.verdict, len(waived.waived), waived.unchecked) == ("conforms", 1, ())
    assert audited(poor, LINE, max_bins=4).verdict == "undecided"
    worse_first = cut(0, 1.5, leaf(0), cut(0, 2.5, leaf(0), leaf(1)))
    assert clauses(audited(worse_first, LINE, edges="used")) == [("violates", "GAIN-4")]


@pytest.mark.clause("BIN-4")
def test_the_report_gives_the_gain_that_binning_lost():
    # The root's mass is 3. The best cut gains all of it; the edge leaves [1, 3], a mass of 3/2.
    report = audited(cut(0, 1.5, leaf(0), leaf(1)), LINE, edges=[[1.5]], max_depth=1)
    assert json.loads(report.to_json())["binning_loss"] == pytest.approx(1 / 2)
    assert "bins: they lost 50.00% of the gain" in str(report)


@pytest.mark.clause("BIN-1", "AUD-10")
def test_a_tree_carries_its_edges_and_its_draws():
    X, y = map(list, zip(*LINE, strict=True))
    tree = build_tree(cut(0, 1.5, leaf(0), leaf(1), offered=[0]), X, y, edges=[[1.5]])
    assert et.Tree.from_json(tree.to_json()) == tree
    report = et.audit(tree, X, y)
    assert (report.verdict, report.rules) == ("conforms", ("the tree's own edges",))
    assert et.audit(tree, X, y, edges=[None]).verdict == "violates"


@pytest.mark.parametrize("edges", [[[1], [2]], [1.5], "all", [[float("nan")]], 3])
def test_bad_edges_are_refused(edges):
    with pytest.raises(et.ExactreeError, match="edges"):
        audited(leaf(0), LINE, edges=edges)
