from dataclasses import replace
from fractions import Fraction as F

import pytest

import exactree as et
from exactree.api import FAST
from exactree.dialects.c45.collapse import Collapse
from exactree.pruning import Comparison, recounted
from exactree.two_stage import Pass
from tests.oracle.test_audit import cut, tree_of

pytestmark = pytest.mark.clause("C45-8", "J48-6")


def collapsed(pruner, weight, events=None):
    """A tree whose lower split saves `weight` in errors, and whose upper saves 0.0006 more."""
    data = et.as_dataset([[0], [1], [2]], [1, 0, 1], [F(6, 10_000), 5, weight])
    tree = recounted(tree_of(cut(0, 1, cut(1, 0, 1)), data), data)
    return pruner(tree, data, et.resolve("cart"), replace(FAST, observer=events and events.append))


def test_a_subtree_must_save_more_than_a_thousandth():
    assert collapsed(Collapse(), F(1, 1000)).leaf_count == 1
    assert collapsed(Collapse(), F(1001, 10**6)).leaf_count == 3


def test_from_the_top_the_savings_of_a_doomed_subtree_count():
    assert collapsed(Collapse(top_down=True), F(1, 1000)).leaf_count == 2
    assert collapsed(Collapse(top_down=True), F(4, 10_000)).leaf_count == 1


@pytest.mark.clause("AUD-5")
def test_nudges_add_up_as_shares_of_the_whole_weight():
    share = (2 - F(1, 1000)) / F("7.0006")
    assert collapsed(Collapse().nudged(share / 2).nudged(share / 2), 2).leaf_count == 1
    assert collapsed(Collapse().nudged(share * F(99, 100)), 2).leaf_count == 3


@pytest.mark.parametrize(("top_down", "clause"), [(False, "C45-8"), (True, "J48-6")])
def test_each_comparison_is_announced(top_down, clause):
    events = ["start"]
    tree = collapsed(Collapse(top_down), 2, events)
    branch, slack = tree.nodes[2], F(1, 1000)
    assert events[1] == Comparison(
        clause, 2, branch, (3, 4), (5, 2), (0, 0), 2, 0, None, 0, slack, "keep"
    )


def test_growth_ends_with_the_collapse():
    # The split gains entropy, but each side keeps the majority.
    X, y, events = [["a"]] * 3 + [["b"]] * 3, [0, 0, 0, 0, 0, 1], []
    assert et.fit(X, y, dialect="c45", prune="none", observer=events.append).leaf_count == 1
    assert [(e.before.leaf_count, e.after.leaf_count) for e in events if type(e) is Pass] == [
        (2, 1)
    ]
