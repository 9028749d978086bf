"""Growth, explained. Expected figures are the textbooks', or worked by hand."""

import math
import re
from dataclasses import replace
from datetime import date

import pytest

import exactree as et
from exactree.errors import OptionError
from exactree.markup import maths
from exactree.presentation import explain
from exactree.presentation.explanation.clauses import MEANINGS
from tests.presentation.samples import (
    IRIS,
    LOAN,
    WEATHER,
    assert_true_arithmetic,
    cells,
    chain,
    flowing,
    marks,
    mixed,
    noisy,
)

LOAN_GINI = {
    "income <= 65": "2/5",
    "income <= 72.5": "3/8",
    "income <= 80": "12/35",
    "income <= 87.5": "5/12",
    "income <= 92.5": "2/5",
    "income <= 97.5": "3/10",
    "income <= 110": "12/35",
    "income <= 122.5": "3/8",
    "income <= 172.5": "2/5",
    "home_owner = yes": "12/35",
    "marital_status = single": "11/30",
    "marital_status in {single, married}": "2/5",
    "marital_status in {single, divorced}": "3/10",
}


@pytest.mark.clause("IMP-2", "SPLIT-8")
def test_the_loan_root_gives_the_textbooks_table():
    root = explain(LOAN).node(0)
    assert {test: cells(root, test)[2] for test in LOAN_GINI} == LOAN_GINI
    assert "There are 13 candidates" in flowing(root)
    assert "Gini = 1 - (7/10)^2 - (3/10)^2 = 21/50 = 0.42" in flowing(root)


@pytest.mark.clause("TIE-3")
def test_the_loan_root_shows_its_ties():
    binary, multiway = (
        "marital_status in {single, divorced}",
        "marital_status: single / married / divorced",
    )
    assert marks(explain(LOAN).node(0)) == {binary: "*", "income <= 97.5": "="}
    by_gini, by_entropy = (explain(LOAN, dialect=name).node(0) for name in ("hunt", "id3"))
    assert marks(by_gini) == marks(by_entropy) == {multiway: "*", "income <= 97.5": "="}
    assert cells(by_gini, multiway)[2] == "3/10"
    assert cells(by_entropy, multiway)[3] == cells(by_entropy, "income <= 97.5")[3] == "0.28129"


@pytest.mark.clause("GAIN-1", "GAIN-2", "GAIN-3")
def test_the_weather_root_gives_the_textbooks_table():
    root = explain(WEATHER, dialect="id3", criterion="gain_ratio").node(0)
    expected = {
        "outlook": ["[2, 3] [4, 0] [3, 2]", "0.24675", "1.57741", "0.15643"],
        "temperature": ["[2, 2] [4, 2] [3, 1]", "0.02922", "1.55666", "0.01877"],
        "humidity": ["[3, 4] [6, 1]", "0.15184", "1.00000", "0.15184"],
        "windy": ["[3, 3] [6, 2]", "0.04813", "0.98523", "0.04885"],
    }
    assert {name: [(row := cells(root, name))[1], *row[3:]] for name in expected} == expected
    assert "entropy = -9/14 * log2(9/14) - 5/14 * log2(5/14) ~ 0.94029" in flowing(root)


def test_an_exact_score_is_the_number_beside_it():
    lines = str(explain(WEATHER, dialect="id3").node(0)).splitlines()
    decimal, exact = (line.split("  ")[-1] for line in lines if line.startswith("*  outlook"))
    assert eval(exact, {"log2": math.log2}) == pytest.approx(float(decimal), abs=1e-5)


RUNS = [
    {},
    {"criterion": "error", "prune": "pessimistic", "raising": True},
    {"dialect": "id3", "prune": "ebp"},
    {"criterion": "gain_ratio", "threshold_criterion": "entropy", "prune": "reduced_error"},
    {"criterion": "entropy", "alpha": 0.05, "risk": "impurity"},
    {"dialect": "tsdt"},
    {"dialect": "c45"},
    {"dialect": "j48", "criterion": "entropy"},
    {"dialect": "rpart", "min_split": 4, "min_leaf": 2},
]


@pytest.mark.parametrize("options", RUNS, ids=str)
def test_every_line_of_arithmetic_is_true(options):
    data = mixed(1, missing=0.1)
    assert_true_arithmetic(explain(data, weights=[1, 0.5, 2, 1] * 10, **options).to_text())


@pytest.mark.parametrize("options", RUNS, ids=str)
def test_a_clause_tag_has_a_meaning_and_can_be_hidden(options):
    run = explain(mixed(1, missing=0.1, rows=16), **options)
    tags = re.compile(r"\[([A-Z][A-Z\d]+-\d+)\]")
    assert set() < set(tags.findall(run.to_text())) <= MEANINGS.keys()
    hidden = replace(run, clauses=False).document()
    assert flowing(hidden) == re.sub(f" {tags.pattern}", "", flowing(run))
    assert not tags.search(hidden.to_html() + hidden.to_markdown())
    assert "\\clause{" not in hidden.to_latex()


@pytest.mark.parametrize("options", RUNS, ids=str)
def test_the_run_is_fits_and_the_marked_test_is_the_trees(options):
    data = mixed(2, missing=0.1)
    explanation = explain(data, **options)
    assert explanation.tree == et.fit(data, **options)
    grown = explanation.run.grown
    for index, node in list(enumerate(grown.nodes))[:8]:
        chosen = [test for test, mark in marks(explanation.node(index)).items() if mark == "*"]
        if isinstance(node, et.Branch) and len(node.children) == 2 and "*x" not in chosen[0]:
            assert chosen[0] == grown.path(node.children[0])[-1]


@pytest.mark.parametrize(
    ("options", "node", "words"),
    [
        ({}, 6, "all of one class [HUNT-2]. It predicts no."),
        (
            {"max_depth": 1},
            1,
            "(max_depth=1) [STOP-1]. It predicts no, the first of the classes that tie",
        ),
        ({"min_split": 7}, 1, "(min_split=7) [STOP-2]"),
        ({"min_leaf": 6}, 0, "[HUNT-4]. It predicts no, its majority."),
        ({"min_impurity": 0.45}, 0, "(min_impurity=0.45) [STOP-4]"),
        ({"min_gain": 0.2}, 0, "= 3/25 = 0.12 It is a leaf, as its best split gains too little"),
        ({"min_weighted_gain": 0.2}, 0, "weighted gain = 3/25"),
        ({"max_leaves": 2}, 1, "(max_leaves=2) [STOP-7]"),
    ],
)
def test_a_leaf_says_why_it_stopped(options, node, words):
    assert words in flowing(explain(LOAN, **options).node(node))


@pytest.mark.clause("HUNT-3")
def test_an_empty_leaf_takes_its_parents_majority():
    data = et.as_dataset([["a"], ["a"], ["b"]], list("++-"), ordinal={0: "abc"})
    assert "predicts +, its parent's majority" in flowing(explain(data, dialect="hunt").node(3))


@pytest.mark.clause("TWO-3", "TWO-4")
def test_one_criterion_for_thresholds_and_another_for_the_choice():
    # On B, B, A, B, A gain cuts at 2.5, and gain ratio at 4.5.
    X, y = [[1], [2], [3], [4], [5]], list("BBABA")
    assert marks(explain(X, y, criterion="gain_ratio").node(0)) == {"x0 <= 4.5": "*"}
    root = explain(X, y, criterion="gain_ratio", threshold_criterion="entropy").node(0)
    assert marks(root) == {"x0 <= 2.5": "*"}


def test_an_oblique_node_shows_both_stages():
    root = explain(noisy(), directions=["axes", [1, 1]], max_depth=1).node(0)
    assert "Stage one lists 2 axes and 1 oblique normal" in flowing(root)
    assert marks(root) == {"x + y <= 1.005": "*"}


def test_a_long_table_is_cut_unless_asked_for_in_full():
    cuts = sum(len(set(column)) - 1 for column in IRIS.table.columns)
    assert len(re.findall(r"^[*= ]  \w+ <=", str(explain(IRIS).node(0)), re.M)) == 4
    assert len(re.findall(r"^[*= ]  \w+ <=", str(explain(IRIS, full=True).node(0)), re.M)) == cuts


def test_partitions_too_many_to_list_still_get_their_best():
    X = [[f"v{value}"] for value in range(30)] * 2
    root = explain(X, ["AB"[row % 2] for row in range(60)], full=True).node(0)
    assert "[30, 0] [0, 30]" in flowing(root)


def test_a_large_tree_says_what_it_leaves_out():
    text = flowing(explain(noisy()))
    assert text.count("== Node") == 31
    assert "only the 31 nearest to the root" in text


@pytest.mark.parametrize("depth", [1_100, pytest.param(5_000, marks=pytest.mark.thorough)])
def test_depth_is_no_obstacle(depth):
    explanation = explain(chain(depth), prune="pessimistic", penalty=0.25)
    assert f"depth {depth:,}" in flowing(explanation)
    assert len(explanation.to_html()) < 500_000
    assert "It is a leaf" in flowing(explanation.node(2 * depth))
    assert f"({depth - 24:,} more tests)" in flowing(explanation.record([depth]))
    assert len(explanation.tree.to_rules()) < 100 * depth
    assert explanation.tree.to_dot().count("->") == 2 * depth


@pytest.mark.parametrize("node", [7, -1, "root"])
def test_a_node_that_is_not_there(node):
    with pytest.raises(OptionError, match="node"):
        explain(LOAN).node(node)


def test_a_formula_in_latex():
    expected = r"$\text{Gini after} = 1 - \left(\frac{3}{10}\right)^{2} \approx  2\cdot 10^{-05}$"
    assert maths("Gini after = 1 - (3/10)^2 ~ 2e-05").markdown == expected


def test_a_small_node_shows_its_rows_and_each_childs_impurity():
    text = flowing(explain(LOAN).node(1))
    assert "1 yes single 125 no 3 no single 70 no 5 no divorced 95 yes" in text
    assert "Gini of child 2 = 1 - (1/4)^2 - (3/4)^2 = 3/8" in text
    assert "2 candidates (* and =) tie for the highest gain" in text


def test_an_oblique_node_shows_its_projections_and_the_source_of_each_normal():
    X, y = [[0, 5], [4, 1], [2, 6], [8, 3]], [0, 0, 1, 1]
    text = flowing(explain(X, y, directions=[[3, 4], "pca"]).node(0))
    assert "It holds 4 records: 2 of class 0, 2 of class 1." in text
    assert re.search(r"w1 given 3\*x0 \+ 4\*x1 w2 pca ", text)
    assert "below = 3 * 0 + 4 * 5 = 20 above = 3 * 2 + 4 * 6 = 30" in text


def test_dates_stay_dates():
    run = explain([[date(2024, 1, day)] for day in (1, 5, 9, 20)], list("AABB"))
    assert "between 2024-01-05 and 2024-01-09" in flowing(run)
    assert "x0 = 2024-01-08, so x0 > 2024-01-07" in flowing(run.record(["2024-01-08"]))
    assert ">2024-01-20</text>" in run.to_html()
