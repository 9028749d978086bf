"""The `paper` dialect is the paper's algorithm, with nothing of ours added."""

from dataclasses import fields
from itertools import product

import pytest
from hypothesis import given, settings

import exactree as et
from exactree import datasets
from exactree.directions import PCA
from exactree.pruning import CostComplexity, ErrorBased
from tests.strategies import numeric_rows, seeds, some_weights

pytestmark = pytest.mark.clause("DIAL-4")


def test_it_differs_from_cart_only_in_its_normals_and_its_pruning():
    paper, cart = et.resolve("paper"), et.resolve("cart")
    changed = [f.name for f in fields(paper) if getattr(paper, f.name) != getattr(cart, f.name)]
    assert sorted(changed) == ["directions", "name", "pruning", "recipe"]
    assert (paper.directions, paper.pruning) == ((PCA(),), ErrorBased())
    assert et.resolve("paper", prune="ccp").pruning == CostComplexity()


def test_a_tree_by_hand():
    # The columns have one variance and rise together, so the components are (1, 1) and (1, −1).
    # The classes lie on the lines x − y = ∓1, which the second one tells apart.
    X = [[i, i + 1] for i in range(6)] + [[i + 1, i] for i in range(6)]
    tree = et.fit(X, ["a"] * 6 + ["b"] * 6, dialect="paper")
    assert [w.terms for w in tree.nodes[0].normals] == [((0, 1), (1, 1)), ((0, 1), (1, -1))]
    assert str(tree).splitlines()[1:] == ["x0 - x1 <= 0: a [6, 0]", "x0 - x1 > 0: b [0, 6]"]


def test_every_component_is_a_candidate_and_no_axis_is():
    X = [[(i + 2) ** (j + 1) % 23 for j in range(18)] for i in range(21)]
    tree = et.fit(X, [0, 1, 1] * 7, dialect="paper", prune="none", max_depth=1)
    assert [w.axis for w in tree.nodes[0].normals] == [None] * 18


@settings(max_examples=15)
@given(seeds)
def test_the_definition_grows_the_same_tree_and_the_audit_agrees(source):
    X, y = numeric_rows(source)
    data = et.as_dataset(X, y, some_weights(source, len(y), ["none", "whole", "decimal"]))
    tree = et.fit(data, dialect="paper")
    assert tree == et.fit(data, dialect="paper", definition=True)
    assert et.audit(tree, data).ok


@pytest.mark.parametrize(
    ("finder", "criterion", "prune"),
    [
        pytest.param(*setting, marks=[pytest.mark.thorough] * (setting[2] == "ccp"))
        for setting in product(["pca", "ica"], ["gini", "gain_ratio"], ["ebp", "ccp"])
    ],
)
def test_each_of_the_papers_set_ups_learns_and_conforms(finder, criterion, prune):
    iris = datasets.load("iris").take(range(0, 150, 3))
    tree = et.fit(iris, dialect="paper", directions=[finder], criterion=criterion, prune=prune)
    assert sum(map(str.__eq__, tree.predict(iris), iris.y)) >= 40
    assert et.audit(et.Tree.from_json(tree.to_json()), iris).ok
