import pytest
from hypothesis import given, settings

import exactree as et
from exactree import datasets
from exactree.data import Records
from tests.strategies import mixed_data, seeds

pytestmark = pytest.mark.clause("AUD-9")
# The root cuts off the three 0s. The six rows left have one stray 0, which two more cuts isolate.
STRAY = et.as_dataset([[x] for x in range(9)], [0, 0, 0, 1, 1, 1, 0, 1, 1])
PRUNERS = [
    {"prune": "pessimistic"},
    {"prune": "pessimistic", "raising": True},
    {"prune": "ebp", "bound": "c45"},
    {"prune": "ebp", "bound": "wilson", "raising": False},
    {"alpha": 0.03},
    {"alpha": 0.02, "risk": "impurity", "criterion": "entropy"},
    {"alpha": 0.02, "max_leaves": 4},
    {"prune": "ccp"},
    {"prune": "reduced_error"},
]


def summary(tree, data=STRAY, **settings):
    report = et.audit(tree, data, **settings)
    return [(str(f.verdict), f.clause, f.node) for f in report.findings], len(report.unchecked)


@settings(max_examples=30)
@given(seeds)
def test_our_own_pruned_trees_are_confirmed(source):
    data, options = mixed_data(source), source.choice(PRUNERS)
    if len(Records.of(data)) > 2:
        report = et.audit(et.fit(data, **options), data, strict=True)
        assert report.ok, report


@pytest.mark.parametrize("given_unpruned", [False, True])
def test_too_little_and_too_much_pruning(given_unpruned):
    # The subtree of three leaves removes one error in nine: its link has the strength 1/18.
    full, stump = et.fit(STRAY), et.fit(STRAY, alpha=0.1)
    extra = {"unpruned": full} if given_unpruned else {}
    assert (full.leaf_count, stump.leaf_count) == (4, 2)
    assert summary(full, alpha=0.05, **extra) == summary(stump, alpha="1/18", **extra) == ([], 0)
    assert summary(full, alpha=0.06, **extra) == ([("violates", "PRUNE-11", 2)], 0)
    assert summary(stump, alpha=0.05, **extra) == ([("violates", "PRUNE-11", 2)], 0)
    assert summary(full, alpha="1/18", **extra) == ([("rounding", "PRUNE-11", 2)], 0)
    assert summary(stump, alpha=0.05555555555555555, **extra) == ([("rounding", "PRUNE-11", 2)], 0)


def test_a_tie_below_a_leaf_does_not_excuse_it():
    tied = et.as_dataset([[0], [1], [2]], [0, 1, 0])
    leaf, refuted = et.fit(tied, alpha=1), ([("violates", "PRUNE-11", 0)], 0)
    assert summary(leaf, tied, alpha=0.01) == refuted
    assert summary(leaf, tied, alpha=0.01, unpruned=et.fit(tied)) == refuted


def test_a_bad_split_in_either_tree_is_found():
    bad = et.fit(STRAY, min_leaf=4)
    assert summary(bad, min_leaf=1, alpha=0.01) == ([("violates", "GAIN-4", 0)], 0)
    report = et.audit(et.fit(STRAY, alpha=1), STRAY, unpruned=bad)
    assert report.findings[0].message == "in the unpruned tree, a better split exists"
    raised = summary(bad, min_leaf=1, prune="ebp")
    assert raised == ([("violates", "GAIN-4", 0)], 0)


def test_another_draw_of_the_rows_refutes_nothing():
    iris = datasets.load("iris")
    leaf = et.fit(iris, alpha=1)
    assert summary(leaf, iris, prune="ccp") == ([], 1)
    assert summary(leaf, iris, prune="ccp", unpruned=et.fit(iris)) == ([], 1)
