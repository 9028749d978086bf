from fractions import Fraction as F
from itertools import pairwise, product

import pytest
from hypothesis import given, settings

import exactree as et
from exactree import criteria
from exactree.data.sampling import k_fold
from exactree.errors import TreeError
from exactree.pruning import AlphaChoice, pruning_path
from exactree.pruning.cost_complexity import chosen_step
from tests.oracle.test_audit import LINE, tree_of
from tests.strategies import mixed_data, numeric_rows, seeds


def subtrees(tree, index=0):
    """The leaves of every subtree with the same root."""
    yield (index,)
    below = getattr(tree.nodes[index], "children", None)
    for parts in product(*(list(subtrees(tree, child)) for child in below)) if below else ():
        yield sum(parts, ())


@pytest.mark.clause("PRUNE-11", "PRUNE-12")
@given(seeds)
def test_the_path_equals_brute_force(source):
    tree = et.fit(mixed_data(source), dialect=source.choice(["cart", "hunt"]), max_leaves=9)
    impurity = source.choice([criteria.classification_error, criteria.gini, criteria.entropy])
    total = sum(tree.nodes[0].counts)
    risks = [
        impurity(n.counts) * F(sum(n.counts), total) if any(n.counts) else 0 for n in tree.nodes
    ]
    options = [(sum(risks[i] for i in leaves), len(leaves)) for leaves in subtrees(tree)]
    path = pruning_path(tree, impurity)
    assert path.steps[0].alpha == 0
    assert path.steps[-1].leaves == 1
    for step, following in pairwise([*path.steps, None]):
        end = following.alpha if following else step.alpha + 1
        assert step.alpha < end
        for alpha in (step.alpha, step.alpha + (end - step.alpha) * F(999, 1000)):
            risk, leaves = min(options, key=lambda o: (o[0] + alpha * o[1], o[1]))
            assert (step.risk, step.leaves, path.at(alpha).leaf_count) == (risk, leaves, leaves)
    assert all(path.alphas[i] <= path.alphas[tree.parents[i]] for i in path.alphas if i)


@pytest.mark.clause("PRUNE-11", "SK-7")
def test_errors_or_impurity():
    X, y = [[0], [0], [1]], [0, 1, 0]  # gap G6: (1,1)|(1,0)

    def leaves(**options):
        return et.fit(X, y, **options).leaf_count

    assert leaves(alpha=0) == leaves(alpha=F(1, 9), risk="impurity") == 1
    assert leaves(alpha=0.11, risk="impurity") == leaves(alpha=0.11, dialect="sklearn") == 2
    X, y = [[0], [0], [1], [1]], [0, 1, 0, 1]
    assert (leaves(alpha=0, risk="impurity"), leaves(alpha=0, dialect="sklearn")) == (1, 2)


@pytest.mark.clause("PRUNE-13")
@settings(max_examples=30)
@given(seeds)
def test_cross_validation_equals_pruning_and_predicting_each_fold(source):
    X, y = numeric_rows(source)
    data, events = et.as_dataset(X * 2, y + y[::-1]), []
    et.fit(data, cv_folds=3, seed=5, observer=events.append)
    (choice,) = [event for event in events if isinstance(event, AlphaChoice)]
    means = [(a.alpha * b.alpha) for a, b in pairwise(choice.path.steps)] + [F(100)]
    errors = [0] * len(means)
    for training, testing in k_fold(data, 3, 5):
        path, held_out = pruning_path(et.fit(data.take(training))), data.take(testing)
        for i, square in enumerate(means):
            alpha = max(step.alpha for step in path.steps if step.alpha**2 <= square)
            errors[i] += sum(map(int.__ne__, path.at(alpha).predict(held_out), held_out.y))
    assert choice.errors == tuple(F(count, len(data)) for count in errors)
    assert choice.alpha == choice.path.steps[-1 - errors[::-1].index(min(errors))].alpha


@pytest.mark.clause("PRUNE-13")
def test_the_one_standard_error_rule():
    rates = [F(k, 100) for k in (12, 10, 10, 13, 14)]  # the standard error is 3/100
    assert (chosen_step(rates, 100, "least"), chosen_step(rates, 100, "1se")) == (2, 3)


def test_a_path_needs_counts():
    with pytest.raises(TreeError, match="no counts"):
        pruning_path(tree_of(0, LINE))
