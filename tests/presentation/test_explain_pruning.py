"""Pruning and one record's path, explained."""

import pytest

import exactree as et
from exactree.dialects.merging import MergeLeaves
from exactree.presentation import explain, explain_record, to_dot, to_svg
from exactree.presentation.explanation.pruning import pruning
from tests.presentation.samples import IRIS, LOAN, WEATHER, flowing, mixed

# Quinlan's example: three pure leaves of 6, 9 and 1 records, against one leaf with 1 error in 16.
VOTES = et.as_dataset([["n"]] * 6 + [["y"]] * 9 + [["u"]], ["democrat"] * 15 + ["republican"])


@pytest.mark.clause("PRUNE-6")
def test_error_based_pruning_shows_the_bounds():
    text = flowing(explain(VOTES, dialect="id3", prune="ebp").pruning())
    assert "get 1 of 16 wrong" in text
    assert "as a leaf = 16 * 0.15961 ~ 2.55" in text
    assert "as a subtree = 1.23780 + 0.75 + 1.28480 ~ 3.27260" in text  # n(1 − 0.25^(1/n))
    assert "replaces the subtree" in text


@pytest.mark.clause("PRUNE-1", "PRUNE-2")
def test_a_tie_goes_to_the_leaf():
    text = flowing(explain(VOTES, dialect="id3", prune="pessimistic").node(0))
    assert "as a leaf = 1 + 0.5 = 1.5 as a subtree = 0.5 + 0.5 + 0.5 = 1.5" in text
    assert "On a tie the smaller tree wins" in text


@pytest.mark.clause("PRUNE-12")
def test_the_weakest_link_of_the_loan_tree():
    # No errors with four leaves and three with one; no smaller cut saves a leaf more cheaply.
    explanation = explain(LOAN, alpha=0.1)
    assert "alpha = (3/10 - 0) / (4 - 1) = 1/10" in flowing(explanation.pruning())
    assert "lasts until alpha = 1/10 = 0.1, so it goes" in flowing(explanation.node(3))
    assert "so it stays" in flowing(explain(LOAN, alpha=0.09).node(3))


def test_an_unpruned_run_says_so():
    assert flowing(explain(LOAN).pruning()).startswith("Nothing was pruned.")


def test_a_records_path():
    text = flowing(
        explain(LOAN).record({"income": 80, "home_owner": "no", "marital_status": "single"})
    )
    assert "At node 0, marital_status = single, so marital_status in {single, divorced}" in text
    assert "At node 3, income = 80, so income > 77.5 and it goes to node 5." in text
    assert "The prediction is yes" in text


def test_an_oblique_test_is_worked_exactly():
    tree = et.fit([[0, 0], [0.3, 0.3]], ["in", "out"], directions=[[1, 1]])
    assert "x0 + x1 = 0.3, so x0 + x1 <= 0.3" in flowing(explain_record(tree, [0.1, 0.2]))


@pytest.mark.clause("TREE-3")
def test_a_new_value_stays_and_a_missing_one_is_sent_on():
    explanation = explain(WEATHER, dialect="id3")
    new = flowing(explanation.record(["foggy", "hot", "high", "true"]))
    assert "outlook is a new value, so it stays here" in new
    assert "9/14 for yes, 5/14 for no" in new
    missing = flowing(explanation.record([None, "hot", "high", "true"]))
    assert "outlook is missing, so it goes to node 1" in missing


def test_the_bound_is_worked_out():
    text = flowing(explain(VOTES, dialect="id3", prune="ebp").pruning())
    assert "chance = (1 - 0.15961)^16 + 16 * 0.15961^1 * (1 - 0.15961)^15 ~ 0.25" in text


@pytest.mark.parametrize(
    "options",
    [
        {"dialect": "tsdt", "alpha": 0.02},
        {"dialect": "rpart", "min_split": 2, "min_leaf": 1},
        {"prune": "reduced_error"},
        {"prune": "pessimistic", "penalty": 2},
    ],
    ids=str,
)
def test_every_pruner_leaves_the_numbers_that_its_steps_do_not_remove(options):
    run = explain(IRIS, **options).run
    grown = set(range(run.grown.node_count))
    removed = {number for step in pruning(run, False, grown) for number in step.removed}
    assert sorted(run.tree.numbers) == sorted(grown - removed) != list(range(run.tree.node_count))


def test_merged_leaves_keep_their_numbers():
    # Node 1, x <= 2.5, is split into [1, 0] and [1, 1], which both predict a.
    X, y = [[1], [2], [2], [3], [3], [3]], list("aabbbb")
    tree = et.fit(X, y)
    merged = MergeLeaves()(tree, None, None, None)
    assert (tree.node_count, merged.numbers) == (5, (0, 1, 4))


def test_a_node_keeps_its_number_in_the_pruned_tree():
    # At this α only the two splits of Fisher's rule remain, and node 12 is the virginica leaf.
    run = explain(IRIS, alpha=0.02)
    assert list(run.tree.numbers) == [0, 1, 2, 3, 12]
    assert "It ends at node 12" in flowing(run.record([6.5, 3, 5.8, 2.2]))
    saved = et.Tree.from_json(et.fit(IRIS, alpha=0.02).to_json())
    assert "2 -> 12" in to_dot(saved)
    assert ">12</text>" in to_svg(saved)
    assert "It ends at node 12" in flowing(explain_record(saved, [6.5, 3, 5.8, 2.2]))
    assert et.prune(et.fit(IRIS), IRIS, method="ccp", alpha=0.02).numbers == saved.numbers
    assert et.prune(saved, IRIS, method="ebp").numbers == saved.numbers
    assert "pruned at alpha = 1/50" in flowing(run).partition("== The tree")[2]


@pytest.mark.parametrize(
    "seeds", [range(2), pytest.param(range(2, 60), marks=pytest.mark.thorough)]
)
@pytest.mark.parametrize("options", [{"prune": "ebp"}, {"dialect": "j48"}, {"dialect": "c45"}])
def test_the_steps_add_up_to_the_final_tree(options, seeds):
    """The page draws what the steps say, so after raising their counts must be the tree's."""
    for seed in seeds:
        explanation = explain(mixed(seed, missing=0.1 * (seed % 2)), **options)
        run = explanation.run
        nodes = dict(enumerate(run.grown.nodes))
        for step in pruning(run, False, set(nodes)):
            nodes = {n: v for n, v in (nodes | dict(step.changed)).items() if n not in step.removed}
        assert sorted(nodes) == sorted(run.tree.numbers)
        for number, node in zip(run.tree.numbers, run.tree.nodes, strict=True):
            assert (type(nodes[number]), nodes[number].counts) == (type(node), node.counts)
            assert isinstance(node, et.Branch) or nodes[number].label == node.label


def test_saved_numbers_must_fit_the_nodes():
    saved = et.fit(IRIS, alpha=0.02).to_json()
    for wrong in "[0, 1, 2, 3]", "[0, 1, 2, 3, 3]":
        with pytest.raises(et.ExactreeError, match="a different number for each of the 5 nodes"):
            et.Tree.from_json(saved.replace("[0, 1, 2, 3, 12]", wrong))
