from fractions import Fraction as F

import pytest

import exactree as et
from exactree import datasets
from exactree.errors import OptionError
from exactree.pruning import Comparison, pessimistic_error
from exactree.pruning.bottom_up import choose
from tests.oracle.test_audit import cut, tree_of

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


@pytest.mark.clause("PRUNE-2")
def test_the_textbooks_two_trees():
    def both(penalty):
        return pessimistic_error(4, 7, 24, penalty), pessimistic_error(6, 4, 24, penalty)

    assert both(F(1, 2)) == (F(5, 16), F(1, 3))
    assert both(1) == (F(11, 24), F(5, 12))
    assert len(set(both(F(2, 3)))) == 1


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
