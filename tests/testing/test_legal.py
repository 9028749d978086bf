"""Listing the legal trees."""

import pytest
from hypothesis import given

import exactree as et
from exactree.errors import CapacityError, OptionError
from exactree.testing import Case, check_learner, legal_trees
from exactree.testing.strategies import cases
from tests.testing.learners import Cart, Limited

pytestmark = pytest.mark.clause("KIT-8")

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


def test_xor_has_a_tree_for_each_first_column_or_one_leaf():
    assert [tree.nodes[0].test.normal.axis for tree in legal_trees(*XOR)] == [0, 1]
    assert [tree.leaf_count for tree in legal_trees(*XOR, zero_gain=False)] == [1]
    assert [tree.leaf_count for tree in legal_trees(*XOR, alpha=1)] == [1]


def test_alternating_labels_are_peeled_from_either_end():
    """With n rows left, the first or the last is cut off, until two remain: 2^(n−2) trees."""
    X, y = [[row] for row in range(6)], [0, 1] * 3
    assert len(legal_trees(X, y)) == 16
    with pytest.raises(CapacityError, match="legal trees"):
        legal_trees(X, y, limit=15)


def test_a_budget_of_leaves_is_refused():
    with pytest.raises(OptionError, match="max_leaves"):
        legal_trees(*XOR, max_leaves=2)


@pytest.mark.clause("KIT-2")
@given(cases(["numeric", "nominal", "missing", "weights", "extremes", "min_leaf"], max_rows=5))
def test_each_listed_tree_conforms_and_the_canonical_one_is_first(case):
    data = case.dataset()
    trees = legal_trees(data, limit=10**4, **case.options)
    assert trees[0] == et.fit(data, **case.options)
    assert all(not et.audit(tree, data).findings for tree in trees[:20])


def test_predictions_off_the_training_rows_expose_a_wrong_column():
    """Column 1 divides the rows at once. Both trees are right on every training row."""

    def first_column_only(X, y):
        predict = Cart()([row[:1] for row in X], y)[1]
        return lambda rows: predict([row[:1] for row in rows])

    case = Case([[0, 0], [1, 1], [2, 0]], [0, 1, 0])
    with pytest.raises(AssertionError, match="KIT-8"):
        check_learner(first_column_only, cases=[case])


def test_a_limit_missed_by_float_error_is_rounding():
    """The gain is exactly the limit, 1/2, and this learner's own limit is one float above."""

    def fit(X, y, min_impurity_decrease=0):
        return Limited()(X, y, None, min_impurity_decrease * (1 + 2**-52))[1]

    case = Case([[0], [1]], [0, 1], options={"min_weighted_gain": 0.5})
    assert check_learner(fit, cases=[case]).verdict == "rounding"
