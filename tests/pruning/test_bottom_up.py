from dataclasses import replace
from fractions import Fraction as F

import pytest

import exactree as et
from exactree import datasets
from exactree.api import FAST
from exactree.errors import OptionError
from exactree.pruning import (
    PRUNERS,
    Comparison,
    ErrorBased,
    Pessimistic,
    pessimistic_error,
    pessimistic_estimate,
    recounted,
)
from exactree.pruning.bottom_up import choose
from exactree.tree import Leaf, Spread, Stated, ToChild
from tests.oracle.test_audit import LINE, cut, groups, tree_of

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


@pytest.mark.clause("PRUNE-2")
def test_the_textbooks_two_trees():
    def both(penalty):
        return pessimistic_error(4, 7, 24, penalty), pessimistic_error(6, 4, 24, penalty)

    assert both(F(1, 2)) == (F(5, 16), F(1, 3))
    assert both(1) == (F(11, 24), F(5, 12))
    assert len(set(both(F(2, 3)))) == 1


@pytest.mark.clause("PRUNE-2")
def test_each_leaf_pays_its_own_penalty():
    assert pessimistic_estimate([(4, 1), (2, 0)], 1) == F(1 + 1 + 1, 6)
    assert pessimistic_estimate([(4, 1), (2, 0)], lambda n, e: 1 / n) == (1 + F(1, 4) + F(1, 2)) / 6
    assert pessimistic_estimate([(4, 1), (2, 0)], lambda n, e: 2 * e) == F(1 + 2, 6)
    # Cutting off the first row removes one error, and makes a leaf that costs two.
    X, y = [[x] for x in range(8)], [1, 0, 0, 0, 0, 0, 1, 1]
    pruner = Pessimistic(lambda n, e: 2 if n == 1 else 0)
    tree = et.fit(X, y, prune=pruner)
    assert [node.counts for node in tree.nodes] == [(5, 3), (5, 1), (0, 2)]
    assert et.audit(tree, X, y, dialect=et.resolve(prune=pruner)).ok
    assert et.audit(et.fit(X, y), X, y, prune=pruner).verdict is et.Verdict.VIOLATES


@pytest.mark.parametrize("omega", [-1, None, float("nan"), "much"])
def test_a_penalty_function_must_give_an_amount(omega):
    with pytest.raises(OptionError, match=r"^a leaf's penalty must be a number of at least 0"):
        et.fit(*XOR, prune=Pessimistic(lambda n, e: omega))


@pytest.mark.clause("PRUNE-1", "PRUNE-2", "PRUNE-4")
def test_a_split_must_remove_more_errors_than_its_penalty():
    def leaves(X, y, penalty, **options):
        return et.fit(X, y, penalty=penalty, **options).leaf_count

    assert [leaves([[0], [1]], [0, 1], penalty) for penalty in (0.5, 0.99, 1)] == [2, 2, 1]
    three = [["a"], ["b"], ["c"]], [0, 0, 1]
    assert [leaves(*three, penalty, dialect="hunt") for penalty in (0.49, 0.5)] == [3, 1]


@pytest.mark.clause("PRUNE-3", "TWO-7", "TWO-5")
def test_children_are_judged_before_their_parent():
    events = []
    assert et.fit(*XOR, prune="pessimistic", observer=events.append).leaf_count == 4
    seen = [
        (e.origin, e.as_leaf, e.as_subtree, e.action) for e in events if isinstance(e, Comparison)
    ]
    assert seen == [(1, 1.5, 1, "keep"), (4, 1.5, 1, "keep"), (0, 2.5, 2, "keep")]


@pytest.mark.clause("PRUNE-1", "PRUNE-5")
@pytest.mark.parametrize(
    ("costs", "action"),
    [
        ((2, 2, 2, 0), "replace"),
        ((3, 2, 2, 0), "raise"),
        ((3, 4, 2, 0), "raise"),
        ((3, 2, 3, 0), "keep"),
        ((3, 2, 2, 1), "replace"),
        ((5, 2, 3, 1), "raise"),
        ((3, 2, None, 0), "keep"),
    ],
)
def test_ties_go_to_the_smaller_tree(costs, action):
    assert choose(*costs) == action


@pytest.mark.clause("PRUNE-5")
def test_raising_reroutes_and_recounts():
    # The root's test is idle: the second column alone classifies all five rows.
    data = et.as_dataset([[0, 0], [0, 0], [0, 1], [0, 1], [1, 1]], [0, 0, 1, 1, 1])
    tree = tree_of(cut(0, cut(0, 0, 1, column=1), 1), data)
    assert et.prune(tree, data, method="pessimistic").leaf_count == 3
    raised = et.prune(tree, data, method="pessimistic", raising=True)
    assert [node.counts for node in raised.nodes] == [(2, 3), (2, 0), (0, 3)]


@pytest.mark.clause("PRUNE-5")
def test_raising_is_judged_on_the_rerouted_rows():
    data = et.as_dataset([[0, 0], [0, 1], [1, 1]], [0, 1, 0])  # gap G10
    events = []
    tree = tree_of(cut(0, cut(0, 0, 1, column=1), 0), data)
    et.prune(tree, data, penalty=0, raising=True, observer=events.append)
    root = [event for event in events if isinstance(event, Comparison)][-1]
    assert (root.as_subtree, root.as_raised, root.action) == (0, 1, "keep")


@pytest.mark.clause("PRUNE-14")
def test_reduced_error_pruning_keeps_what_helps_on_held_out_rows():
    tree = et.fit([[0], [1], [2], [3], [4]], [0, 0, 1, 1, 0])

    def pruned(X, y):
        return et.prune(tree, X, y, method="reduced_error")

    assert pruned([[2], [4]], [1, 0]).leaf_count == 3
    assert [node.counts for node in pruned([[2], [4]], [1, 1]).nodes] == [(3, 2), (2, 0), (1, 2)]
    assert pruned([[0]], [0]).leaf_count == 1
    assert sum(et.fit(datasets.load("iris"), held_out=0.2).nodes[0].counts) == 120


@pytest.mark.clause("PRUNE-3")
@pytest.mark.parametrize("options", [{"prune": "ebp"}, {"prune": "ccp"}, {"prune": "pessimistic"}])
def test_pruning_a_loaded_tree_equals_fitting_with_pruning(options):
    iris = datasets.load("iris")
    loaded = et.Tree.from_json(et.fit(iris).to_json())
    assert et.prune(loaded, iris, method=options["prune"]) == et.fit(iris, **options)
    with pytest.raises(OptionError, match="name a pruning method"):
        et.prune(loaded, iris)


def comparisons(pruner, shape, data):
    events, tree = [], recounted(tree_of(shape, data), data)
    pruned = pruner(tree, data, et.resolve("cart"), replace(FAST, observer=events.append))
    return pruned, events


@pytest.mark.clause("PRUNE-3", "PRUNE-5")
def test_a_comparison_says_which_nodes_it_weighed():
    data = et.as_dataset([[0, 0], [0, 0], [0, 1], [0, 1], [1, 1]], [0, 0, 1, 1, 1])
    shape = cut(0, cut(0, 0, 1, column=1), 1)
    _, events = comparisons(Pessimistic(raising=True), shape, data)
    assert [(e.origin, e.children, e.branch.counts, e.action) for e in events] == [
        (1, (2, 3), (2, 2), "keep"),
        (0, (1, 4), (2, 3), "raise"),
        (1, (2, 3), (2, 3), "keep"),
    ]
    assert {(e.clause, e.slack) for e in events} == {("PRUNE-2", 0)}
    assert comparisons(Pessimistic(9), shape, data)[1][-1].children == (1, 4)  # 1 is a leaf by now


@pytest.mark.clause("PRUNE-3", "TREE-3", "PRUNE-5")
@pytest.mark.parametrize(("route", "errors"), [(None, 2), (ToChild(0), 0), (Spread(), F(4, 3))])
def test_rows_with_no_value_cost_their_errors_where_they_end(route, errors):
    # Staying, they get the branch's class, 1. Spread, 2/3 of their weight joins the 1s.
    data = et.as_dataset([[0, 0], [0, 1], [0, None], [1, 1]], [0, 1, 0, 1], [3, 6, 2, 3])
    shape = cut(0, cut(0, 0, 1, column=1, missing=route), 1)
    _, (lower, root, *_) = comparisons(Pessimistic(0, raising=True), shape, data)
    assert (lower.as_subtree, root.as_raised) == (errors, F(3, 2) if route == Spread() else errors)


@pytest.mark.clause("TREE-3")
def test_a_value_with_no_branch_stays_even_where_missing_ones_are_spread():
    data = et.as_dataset([["a"], ["b"], ["c"], [None]], [0, 1, 0, 1], [1, 9, 5, 10])
    _, (root,) = comparisons(Pessimistic(0), groups(((0,), (1,)), 0, 1, missing=Spread()), data)
    assert root.as_subtree == 5 + 1


@pytest.mark.clause("PRUNE-3", "HUNT-3", "C45-9")
def test_labels_after_a_tie_or_with_no_rows():
    data = et.as_dataset([["a"], ["a"], ["b"], ["c"]], [0, 1, 1, 2], [1, 1, 9, 0])
    shape = groups(((0,), (1,), (2,)), 1, 0, 2)
    lenient = ErrorBased(slack=-9, raising=False)

    def labels(tree):
        return [node.label for node in tree.nodes]

    assert labels(recounted(tree_of(shape, data), data)) == [1, 1, 1, 2]
    assert labels(comparisons(replace(lenient, labelling="sticky"), shape, data)[0]) == [1, 1, 1, 2]
    assert labels(comparisons(lenient, shape, data)[0]) == [1, 0, 1, 1]


@pytest.mark.clause("PRUNE-14", "AUD-3")
def test_stated_figures_outlive_only_the_pass_that_does_not_recount():
    (branch, _), stated = cut(0, 0, 1), Stated("n")
    tree = tree_of((replace(branch, stated=stated), [Leaf(0, (), stated), 1]), LINE)
    held_out = et.prune(tree, LINE, method="reduced_error")
    assert [node.stated for node in held_out.nodes] == [stated, stated, None]
    assert {node.stated for node in recounted(tree, LINE).nodes} == {None}


@pytest.mark.clause("AUD-5", "PRUNE-6")
def test_nudges_and_the_resolution_of_a_bound_add_to_the_slack():
    pruner = ErrorBased(slack=1).nudged(F(1, 8)).nudged(F(1, 2))
    _, (root,) = comparisons(pruner, cut(0, 0, 1), LINE)
    assert root.slack == 1 + F(1, 10**22) + 4 * F(5, 8)


@pytest.mark.clause("AUD-9")
def test_what_the_audit_needs_to_know():
    assert {name: (p.clause, p.moves_splits, p.draws_rows) for name, p in PRUNERS.items()} == {
        "pessimistic": ("PRUNE-2", False, False),
        "ebp": ("PRUNE-6", True, False),
        "ccp": ("PRUNE-11", False, True),
        "reduced_error": ("PRUNE-14", False, True),
    }
    sticky = ErrorBased(labelling="sticky")
    moving = [p.moves_empty_leaves for p in (sticky, replace(sticky, raising=False), ErrorBased())]
    assert moving == [True, False, False]


@pytest.mark.clause("PRUNE-14")
def test_the_seed_draws_the_held_out_rows():
    iris, divide = datasets.load("iris"), PRUNERS["reduced_error"].divide
    first, again, other = (divide(iris, seed)[1].table.rows() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.clause("PRUNE-5", "TREE-3")
def test_a_raised_subtree_costs_what_stays_at_each_of_its_branches():
    X = [[0, 0, 1], [0, 1, 0], [0, 1, 1], [0, 1, None], [0, None, 0], [1, 1, 1]]
    data = et.as_dataset(X, [0, 0, 1, 0, 0, 1], [5, 5, 20, 1, 2, 1])
    shape = cut(0, cut(0, 0, cut(0, 0, 1, column=2), column=1), 1)
    _, events = comparisons(Pessimistic(0, raising=True), shape, data)
    assert next(event.as_raised for event in events if event.origin == 0) == 1 + 2


@pytest.mark.clause("TWO-7")
def test_prune_honours_the_option_that_fit_takes():
    # The split removes half of the weight in errors, so it ties with its leaf at α = 1/2.
    X, y = [[0], [1]], [0, 1]
    assert et.prune(et.fit(X, y), X, y, prune="ccp", alpha=0.5).leaf_count == 1
    assert et.prune(et.fit(X, y), X, y, prune="ebp").recipe.options == {"prune": "ebp"}
    with pytest.raises(OptionError, match="not both"):
        et.prune(et.fit(X, y), X, y, method="ebp", prune="ccp")
