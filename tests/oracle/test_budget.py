from dataclasses import replace
from fractions import Fraction as F

import pytest
from hypothesis import given, settings

import exactree as et
from exactree.oracle.budget import _ranks, passed_over
from exactree.tree import Branch
from tests.oracle.test_audit import LINE, cut, groups, outcome, tree_of
from tests.strategies import seeds

pytestmark = pytest.mark.clause("STOP-7")


def some_shape(source, depth):
    if not depth or source.random() < 0.25:
        return 0
    return cut(0, some_shape(source, depth - 1), some_shape(source, depth - 1))


def has_an_order(tree, ranks, frontier):
    """Try every order of expanding the branches in which none is behind a waiting node."""
    branches = [index for index in frontier if isinstance(tree.nodes[index], Branch)]
    return not branches or any(
        has_an_order(tree, ranks, frontier - {index} | set(tree.nodes[index].children))
        for index in branches
        if ranks[index] == max(ranks.get(other, -1) for other in frontier)
    )


@settings(max_examples=150)
@given(seeds)
def test_a_leaf_is_passed_over_exactly_when_no_order_is_best_first(source):
    tree = tree_of(some_shape(source, 3), LINE)
    ranks = {
        index: source.randrange(3)
        for index, node in enumerate(tree.nodes)
        if isinstance(node, Branch) or source.random() < 0.4
    }
    pair = passed_over(tree, ranks)
    assert (pair is None) == has_an_order(tree, ranks, {0})
    assert pair is None or ranks[pair[0]] > ranks[pair[1]]


def halves(weight):
    """Below the root, each half gains a bit. The right has `weight` times the left's share."""
    return et.as_dataset([[0, 0], [0, 1], [1, 2], [1, 3]], [0, 1, 2, 3], [1, 1, weight, weight])


LEFT_FIRST = cut(0, cut(0, 0, 1, column=1), 2)


def test_the_finding_names_the_branch_that_jumped_the_queue():
    data = halves(F(3, 2))
    report = et.audit(tree_of(LEFT_FIRST, data), data, max_leaves=3, criterion="entropy")
    (finding,) = report.findings
    assert (
        finding.message == "node 1 was split first, although this leaf's split gains the tree more"
    )
    assert (finding.gap, finding.better.score) == (F(3, 5) - F(2, 5), 1)


@pytest.mark.clause("AUD-5", "AUD-11")
@pytest.mark.parametrize(
    ("weight", "verdict"), [(F(33, 32), "undecided"), (F(267, 256), "violates")]
)
def test_the_order_may_be_off_by_the_largest_error_of_a_weighted_gain(weight, verdict):
    # Sums are exact, so that is the root's: 4(4 + 1)·2u = 5/256. The leads are 1/65 and 11/523.
    dialect = replace(et.resolve(criterion="entropy", max_leaves=3), precision=F(1, 2**11))
    assert outcome(LEFT_FIRST, halves(weight), dialect=dialect) == [(verdict, "STOP-7", 4)]


def test_a_leaf_waits_only_if_one_of_its_best_splits_would_not_fit():
    # The first column splits the rows three ways, and the second, as well, in two.
    data = et.as_dataset([["a", "p"], ["b", "q"], ["c", "q"]], [0, 1, 1])
    settings = {"dialect": "hunt", "prune": "none"}
    assert outcome(1, data, max_leaves=2, **settings) == []
    assert outcome(1, data, max_leaves=3, **settings) == [("violates", "HUNT-6", 0)]
    assert outcome(groups(((0,), (1,), (2,)), 0, 1, 1), data, max_leaves=3, **settings) == []


def test_room_in_the_budget_is_laid_to_the_best_waiting_leaf():
    found = outcome(cut(0, 0, 2), halves(F(3, 2)), max_leaves=3, criterion="entropy")
    assert found == [("violates", "HUNT-6", 2)]


@pytest.mark.clause("AUD-5")
def test_a_leaf_that_rounding_may_have_stopped_is_in_no_queue():
    # The right half gains 0.811 bits on 2/3 of the weight, and the left 1 bit on 1/3.
    data = et.as_dataset([[0, 0], [0, 1], [1, 2], [1, 3]], [0, 1, 2, 3], [2, 2, 2, 6])
    shape, settings = cut(0, cut(0, 0, 1, column=1), 3), {"max_leaves": 3, "criterion": "entropy"}
    tree = tree_of(shape, data)

    def verdicts(limit):
        report = et.audit(tree, data, min_gain=limit, **settings)
        return [finding.verdict for finding in report.findings if finding.clause == "STOP-7"]

    assert (verdicts(0.811278124459132), verdicts(0.8)) == (["rounding"], ["violates"])


def test_priorities_within_the_tolerance_share_a_rank():
    assert _ranks({1: 9, 2: 0, 3: 3, 4: 1}, 1) == {2: 0, 4: 0, 3: 1, 1: 2}


def test_a_branch_that_divides_nothing_gains_nothing():
    def found(data, criterion):
        tree = tree_of(cut(0, cut(9, 0, 0), max(data.y[2:])), data)
        report = et.audit(tree, data, max_leaves=3, criterion=criterion)
        return [(f.clause, f.node, f.gap) for f in report.findings]

    # It shares the lowest rank: here with the waiting leaves, and in XOR with the root.
    assert found(halves(1), "entropy") == [("SPLIT-10", 1, None)]
    xor = et.as_dataset([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    assert found(xor, "gini") == [("SPLIT-10", 1, None), ("STOP-7", 4, F(1, 4))]
