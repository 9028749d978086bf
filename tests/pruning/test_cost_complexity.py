from dataclasses import replace
from fractions import Fraction as F
from itertools import pairwise, product

import pytest
from hypothesis import given, settings

import exactree as et
from exactree import criteria
from exactree.api import FAST
from exactree.data.sampling import k_fold
from exactree.errors import TreeError
from exactree.pruning import AlphaChoice, CostComplexity, Step, pruning_path, recounted
from exactree.pruning.cost_complexity import chosen_step, fold_errors
from exactree.tree import Leaf, Spread
from tests.oracle.test_audit import LINE, cut, tree_of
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
    assert path == pruning_path(tree, impurity, FAST.weakest_links)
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


def alpha_choice(data, **options):
    events = []
    et.fit(data, observer=events.append, **options)
    (choice,) = [event for event in events if isinstance(event, AlphaChoice)]
    return choice


def rates_fold_by_fold(data, whole, seed, impurity):
    squares = [a.alpha * b.alpha for a, b in pairwise(whole.steps)] + [100]
    errors = [0] * len(squares)
    for training, testing in k_fold(data, 3, seed):
        path, held_out = pruning_path(et.fit(data.take(training)), impurity), data.take(testing)
        for i, square in enumerate(squares):
            alpha = max(step.alpha for step in path.steps if step.alpha**2 <= square)
            errors[i] += sum(map(int.__ne__, path.at(alpha).predict(held_out), held_out.y))
    return tuple(F(count, len(data)) for count in errors)


@pytest.mark.clause("PRUNE-13")
@settings(max_examples=30)
@given(seeds)
def test_cross_validation_equals_pruning_and_predicting_each_fold(source):
    X, y = numeric_rows(source)
    data = et.as_dataset(X * 2, y + y[::-1])
    choice = alpha_choice(data, cv_folds=3, seed=5)
    rates = rates_fold_by_fold(data, choice.path, 5, criteria.classification_error)
    assert choice.errors == rates
    assert choice.alpha == choice.path.steps[-1 - rates[::-1].index(min(rates))].alpha


@pytest.mark.clause("PRUNE-13")
def test_the_one_standard_error_rule():
    rates = [F(k, 100) for k in (12, 10, 10, 13, 14)]  # the standard error is 3/100
    assert (chosen_step(rates, 100, "least"), chosen_step(rates, 100, "1se")) == (2, 3)
    assert chosen_step([F(1, 10), F(1301, 10_000)], 100, "1se") == 0


def test_a_path_needs_counts():
    with pytest.raises(TreeError, match=r"^the tree has no counts; .* exactree.pruning.recounted$"):
        pruning_path(tree_of(0, LINE))


@pytest.mark.clause("PRUNE-12")
def test_a_path_by_hand():
    # Of 9 rows, the lower two splits remove one error between them, and the root's three more.
    data = et.as_dataset([[x] for x in range(9)], [0, 0, 0, 1, 1, 1, 0, 1, 1])
    steps = Step(0, 4, 0), Step(F(1, 18), 2, F(1, 9)), Step(F(1, 3), 1, F(4, 9))
    assert pruning_path(et.fit(data)).steps == steps
    assert all(cell in pruning_path(et.fit(data))._repr_html_() for cell in ("1/18", "4/9"))
    assert pruning_path(et.fit(data, max_depth=0)).steps == (Step(0, 1, F(4, 9)),)


@pytest.mark.clause("PRUNE-11", "PRUNE-13", "TREE-3")
def test_rows_that_stay_at_a_branch_are_a_leaf_with_no_price(monkeypatch):
    data = et.as_dataset([[0], [1], [None], [None]], [0, 1, 0, 1], [3, 4, 1, 2])
    tree = recounted(tree_of(cut(0, 0, 1), data), data)
    assert pruning_path(tree).steps == (Step(0, 2, F(1, 10)), Step(F(3, 10), 1, F(4, 10)))
    monkeypatch.setattr("exactree.pruning.cost_complexity.grow", lambda *_: tree)
    shared = data, [0], criteria.classification_error, et.resolve("cart"), FAST
    assert fold_errors(shared, (range(4), range(4))) == [1, 4]


@pytest.mark.clause("PRUNE-12", "MISS-3")
def test_rounded_fractional_weights_give_no_negative_strength():
    (branch, _), trace = cut(0, 0, 0, missing=Spread()), F(1, 2**128)
    children = [Leaf(0, (2, F(1, 2) + trace)), Leaf(0, (2, F(1, 2)))]
    path = pruning_path(tree_of((replace(branch, counts=(4, 1)), children), LINE))
    assert path.steps == (Step(0, 1, F(1, 5)),)


@pytest.mark.clause("PRUNE-13")
def test_nothing_is_validated_where_there_is_no_choice():
    pure = et.as_dataset([[0], [1]], [0, 0])
    path = pruning_path(replace(et.fit(pure), recipe=None))
    assert alpha_choice(pure, prune="ccp") == AlphaChoice(path, 0)
    assert alpha_choice(pure, alpha=1) == AlphaChoice(path, 1)
    assert alpha_choice(pure, cv_folds=2) == AlphaChoice(path, 0, (0,))
    # The root alone misses the one 0, and nothing else.
    assert alpha_choice(LINE, prune="ccp").errors[-1] == F(1, 4)


@pytest.mark.clause("PRUNE-13")
def test_the_folds_use_the_same_risk_and_rule():
    data = et.as_dataset([[x] for x in range(24)], [int(c) for c in "000100100000111011101101"])
    choice = alpha_choice(data, cv_folds=3, risk="impurity", cv_rule="1se")
    assert choice.errors == rates_fold_by_fold(data, choice.path, 0, criteria.gini)
    assert choice.alpha == choice.path.steps[chosen_step(choice.errors, 24, "1se")].alpha


@pytest.mark.clause("PRUNE-13")
def test_the_standard_error_is_that_of_all_the_rows():
    y = [int(c) for c in "0000000000111111111100001111111111111111"]
    choice = alpha_choice(et.as_dataset([[x] for x in range(40)], y), cv_folds=4, cv_rule="1se")
    assert chosen_step(choice.errors, 40, "1se") < chosen_step(choice.errors, 1, "1se")
    assert choice.alpha == choice.path.steps[chosen_step(choice.errors, 40, "1se")].alpha


@pytest.mark.clause("AUD-5")
def test_a_nudge_moves_a_given_alpha_and_no_other():
    assert CostComplexity(3, "impurity").nudged(1) == CostComplexity(4, "impurity")
    assert CostComplexity().nudged(1) == CostComplexity()


@pytest.mark.clause("PRUNE-11", "PRUNE-12")
def test_an_empty_leaf_has_a_price_but_no_risk():
    data = et.as_dataset([["a"], ["a"], ["b"]], [0, 0, 1], ordinal={0: "abc"})
    steps = pruning_path(et.fit(data, dialect="hunt")).steps
    assert steps == (Step(0, 3, 0), Step(F(1, 3) / 2, 1, F(1, 3)))
