"""Forests and class shares, as a learner's author hands them over."""

from functools import partial
from random import Random

import pytest

import exactree as et
from exactree.errors import TreeError
from exactree.testing import Case, Forest, build_tree, check_learner, cut, leaf, protocol
from exactree.tree.fields import Fields
from tests import outside
from tests.testing.learners import Cart

pytestmark = pytest.mark.clause("KIT-14", "KIT-7")

STEP = Case([[0]] * 4 + [[1]] * 4, [0, 0, 0, 1, 1, 1, 1, 0])


def broken(learner, **arguments):
    return {f.clause for f in check_learner(learner, must_pass=False, **arguments).failures}


def bagging(X, y, *, choose=max, says_its_rows=True):
    random = Random(0)
    samples = [random.choices(range(len(y)), k=len(y)) for _ in range(3)]
    members = [Cart() for _ in samples]
    roots = []
    for member, sample in zip(members, samples, strict=True):
        member.figures = lambda node: {}
        member([X[r] for r in sample], [y[r] for r in sample])
        roots.append(member.grow(member.usable_rows(), 0))

    def predict(rows):
        votes = [[members[0].predict(root, row) for root in roots] for row in rows]
        return [choose(sorted(set(y)), key=own.count) for own in votes]

    trees = [build_tree(root, X, y, describe=members[0].describe) for root in roots]
    return Forest(trees, samples if says_its_rows else None), predict


def test_each_tree_of_a_forest_is_judged_on_its_own_rows_and_the_vote_on_all():
    result = check_learner(bagging, examples=30, without=["missing"])
    assert "the forest's own samples" in result.rules
    assert "AUD-4" in broken(partial(bagging, choose=min), cases=[STEP])
    line = Case([[x] for x in range(8)], [0, 1] * 4)
    assert broken(partial(bagging, says_its_rows=False), cases=[line])


@pytest.mark.parametrize("tree", [None, cut(0, 0.5, leaf(0), leaf(1))])
@pytest.mark.parametrize(
    ("at_zero", "is_right"), [([0.75, 0.25], True), ([1, 0], False), ([0.75], False)]
)
def test_class_shares_are_those_of_the_leaf(tree, at_zero, is_right):
    def fit(X, y):
        if tuple(y) != STEP.y:
            return et.fit(X, y)
        return (
            tree,
            lambda rows: [int(x > 0.5) for (x,) in rows],
            lambda rows: [at_zero[::-1] if x > 0.5 else at_zero for (x,) in rows],
        )

    assert bool(broken(fit, cases=[STEP])) != is_right
    assert not broken(fit, cases=[STEP], without=["shares"])


@pytest.mark.parametrize(("side", "clauses"), [("right", set()), ("left", {"CONV-3"})])
def test_a_forest_imputes_from_all_rows(side, clauses):
    case = Case([[0], [2], [10], [None]], [0, 1, 1, 1])  # the mean is 4; of the sample, 2/3

    def fit(X, y):
        root = cut(0, 0.9, leaf(0), leaf(1), missing=side if len(y) == 4 else None)
        return Forest([build_tree(root, X, y)], [[0, 0, 1, 3]] if len(y) == 4 else None)

    assert broken(fit, cases=[case], impute="mean") == clauses


@pytest.mark.clause("BIN-2")
@pytest.mark.parametrize(("edge", "clauses"), [(2.5, set()), (9, {"BIN-2"})])
def test_a_forest_bins_all_rows(edge, clauses):
    case = Case([[0], [1], [2], [3]], [0, 0, 0, 1])  # the sample's values all lie below the edge

    def fit(X, y):
        if len(y) < 4:
            return et.fit(X, y)
        return Forest([build_tree(leaf(0), X, y, edges=[[edge]])], [[0, 1, 2, 2]])

    assert broken(fit, cases=[case]) == clauses


def test_a_sample_with_no_weight_is_listed_and_is_no_fault():
    def fit(X, y, weights=None):
        return Forest([build_tree(leaf(0), X, y)], [[0, 0]])

    result = check_learner(fit, cases=[STEP, Case([[0], [1]], [0, 1], [0, 1])])
    assert "only rows of weight 0" in result.unchecked[0]


def test_scikit_learn_is_held_to_its_trees():
    forest = outside.module("sklearn.ensemble").RandomForestClassifier
    tree = outside.module("sklearn.tree").DecisionTreeClassifier

    class Backwards(forest):
        def predict(self, X):
            return self.classes_[self.predict_proba(X).argmin(axis=1)]

    class Certain(tree):
        def predict_proba(self, X, check_input=True):
            return 1.0 * (super().predict_proba(X) > 0)

    assert not broken(forest(2), cases=[STEP]) | broken(tree(), cases=[STEP])
    assert broken(Backwards(2), cases=[STEP]) == broken(Certain(), cases=[STEP]) == {"AUD-4"}


def test_the_protocol_reads_a_forest():
    members = [{"nodes": [{"label": 0}], "sample": [0, 0]}, {"nodes": [{"label": 1}]}]
    reply = {"trees": members, "vote": "shares", "max_features": 1}
    forest = protocol.model_in(Fields(reply, "answer"), STEP)
    assert [list(sample) for sample in forest.samples] == [[0, 0], list(range(8))]
    assert (forest.vote, forest.max_features) == ("shares", 1)
    members[0]["sample"] = [8]
    with pytest.raises(TreeError, match="an index below 8"):
        protocol.model_in(Fields(reply, "answer"), STEP)
