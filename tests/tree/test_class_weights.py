from dataclasses import replace
from fractions import Fraction

import pytest

import exactree as et
from exactree.errors import OptionError
from exactree.tree import Preprocessing

pytestmark = pytest.mark.clause("DATA-3")

X, Y = [[x] for x in (1, 2, 3, 4, 5, 7, 9, 6, 8, 10)], [0] * 7 + [1] * 3


def test_balanced_classes_weigh_the_same():
    # The weights are 5/7 and 5/3, and the right leaf has 2 and 3 rows of the classes.
    tree = et.fit(X, Y, max_depth=1, class_weight="balanced")
    assert tree.nodes[0].counts == (5, 5)
    assert tree.class_shares([[10]]) == [(Fraction(2, 9), Fraction(7, 9))]


@pytest.mark.parametrize("setting", [{1: 2.5}, {"1": "5/2", 0: 1}, "0=1, 1=2.5"], ids=str)
def test_a_saved_tree_carries_its_class_weights(setting):
    weights = range(1, 11)
    tree = et.Tree.from_json(et.fit(X, Y, weights, class_weight=setting).to_json())
    products = [weight * [1, 2.5][label] for weight, label in zip(weights, Y, strict=True)]
    assert tree.nodes == et.fit(X, Y, products).nodes
    assert et.audit(tree, X, Y, weights).ok
    pruned = et.prune(tree, X, Y, weights=weights, method="ccp", alpha=0.1)
    assert pruned.nodes == et.fit(X, Y, products, alpha=0.1).nodes


def test_an_audit_can_be_told_the_class_weights():
    tree = et.fit(X, Y, class_weight="balanced")
    bare = replace(tree, recipe=None, preprocessing=Preprocessing())
    assert not et.audit(bare, X, Y).ok
    assert et.audit(bare, X, Y, class_weight="balanced").ok


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({2: 1}, "names '2', but the classes are 0, 1"),
        ({1: -1}, "at least 0"),
        ("even", "balanced"),
    ],
)
def test_a_wrong_setting(setting, message):
    with pytest.raises(OptionError, match=message):
        et.fit(X, Y, class_weight=setting)
