from dataclasses import replace
from fractions import Fraction

import pytest

import exactree as et
from exactree.criteria import ENTROPY
from exactree.errors import DataError, OptionError
from exactree.tree import Recipe

X, Y = [[0], [1], [2]], [0, 1, 1]


@pytest.mark.clause("DIAL-1")
def test_a_tree_records_its_options_as_data():
    tree = et.fit(
        X, Y, dialect=et.resolve("hunt", min_gain=Fraction(1, 3)), max_depth=2, alpha=None
    )
    assert tree.recipe == Recipe("hunt", {"min_gain": "1/3", "max_depth": 2})


@pytest.mark.clause("DIAL-1", "AUD-1")
def test_a_derived_dialect_must_be_named_again():
    own = replace(et.resolve("cart"), criterion=ENTROPY)
    tree = et.fit(X, Y, dialect=own)
    assert et.audit(tree, X, Y, dialect=own, strict=True).ok
    with pytest.raises(OptionError, match="custom rules"):
        et.audit(tree, X, Y)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dialect": "CART5"}, "unknown dialect"),
        ({"maxdepth": 3}, "did you mean 'max_depth'"),
        ({"max_depth": -1}, "max_depth must be a whole number of at least 0, not -1"),
        ({"max_depth": 1.5}, "whole number"),
        ({"min_leaf": True}, "whole number"),
        ({"min_leaf_share": 2}, "from 0 to 1"),
        ({"zero_gain": "maybe"}, "true or false"),
        ({"nominal_split": "all"}, "one of multiway, binary, one_vs_rest"),
        ({"prune": "mdl"}, "one of none, pessimistic"),
        ({"alpha": -0.1}, "alpha must be a number of at least 0"),
        ({"confidence": 1}, "above 0 and below 1"),
        ({"confidence": 0}, "above 0 and below 1"),
        ({"prune": "ebp", "alpha": 0.1}, "setting of prune='ccp'"),
        ({"prune": "none", "alpha": 0.1}, "prune is 'none'"),
        ({"cv_folds": 4}, "4 folds need as many rows"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(OptionError, match=message):
        et.fit(X, Y, **options)


@pytest.mark.clause("SK-1", "SK-2")
@pytest.mark.parametrize(
    ("a", "b", "leaves"),
    [(2**24, 2**24 + 1, 1), (0, 1e-7, 1), (1, 1 + 2**-23, 1), (2, 2 + 2**-22, 2), (0, 2e-7, 2)],
)
def test_what_the_sklearn_dialect_can_separate(a, b, leaves):
    assert et.fit([[a], [b]], [0, 1], dialect="sklearn").leaf_count == leaves


@pytest.mark.clause("SK-1", "SK-3", "SK-4")
def test_the_sklearn_dialects_threshold_and_refusals():
    tree = et.fit([[0.1], [0.2]], [0, 1], dialect="sklearn")
    assert tree.nodes[0].test.threshold == Fraction("0.15000000223517418")
    assert tree.predict([[0.15], [None]]) == [1, 1]
    assert et.fit([[False], [True]], [0, 1], dialect="sklearn").predict([[True]]) == [1]
    with pytest.raises(DataError, match="too large for the single precision"):
        et.fit([[1e39], [0]], [0, 1], dialect="sklearn")
    with pytest.raises(DataError, match="'x0' is nominal"):
        et.fit([["a"], ["b"]], [0, 1], dialect="sklearn")


@pytest.mark.parametrize("options", [{"max_features": 1}, {"edges": "used"}, {"directions": "any"}])
def test_prune_and_evaluate_refuse_what_only_describes_another_learner(options):
    with pytest.raises(OptionError, match="describes a learner under audit"):
        et.prune(et.fit(X, Y), X, Y, method="ebp", **options)
    with pytest.raises(OptionError, match="describes a learner under audit"):
        et.evaluate(X, Y, folds=2, **options)
