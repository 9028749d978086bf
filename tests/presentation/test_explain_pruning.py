"""Pruning and one record's path, explained."""

import pytest

import exactree as et
from exactree.presentation import explain, explain_record
from tests.presentation.samples import LOAN, WEATHER, flowing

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
