import json
from dataclasses import replace
from fractions import Fraction as F

import pytest

import exactree as et
from exactree.data import Schema
from exactree.errors import DataError, TreeError
from exactree.tree import Branch, Grouping, Hyperplane, Leaf, Normal, Stated, Stay, ToChild, flatten

LINE = et.as_dataset([[0], [1], [2], [3]], [0, 1, 1, 1])
LETTERS = et.as_dataset([["a"], ["b"], ["c"], ["d"]], [0, 1, 1, 0])


def cut(threshold, left, right, column=0, missing=None):
    return Branch(Hyperplane(Normal.along(column), F(threshold)), missing or Stay(), 0), [
        left,
        right,
    ]


def groups(values, *children, missing=None):
    return Branch(Grouping(0, values), missing or Stay(), 0), children


def tree_of(shape, data):
    def expand(item):
        return (
            item if isinstance(item, tuple) else (Leaf(item) if isinstance(item, int) else item, ())
        )

    return et.Tree(data.schema, flatten(shape, expand))


def outcome(shape, data=LINE, **options):
    reports = [et.audit(tree_of(shape, data), data, definition=d, **options) for d in (False, True)]
    assert reports[0] == reports[1]
    return [(str(f.verdict), f.clause, f.node) for f in reports[0].findings]


@pytest.mark.clause("TIE-4", "HUNT-5", "GAIN-4")
def test_every_legal_choice_conforms():
    assert outcome(cut(0, 0, 1)) == outcome(cut("0.99", 0, 1)) == []
    tied = et.as_dataset([[0], [1], [2]], [0, 1, 0])
    assert outcome(cut(0, 0, cut(1, 1, 0)), tied) == outcome(cut(1, cut(0, 0, 1), 0), tied) == []
    assert (
        outcome(cut(0, 0, 1), tied, max_depth=1) == outcome(cut(0, 0, 0), tied, max_depth=1) == []
    )


@pytest.mark.clause("AUD-6", "AUD-2", "GAIN-4")
def test_a_finding_shows_both_splits_and_the_gap():
    data = et.as_dataset([[x] for x in range(10)], [0, 1, 1, 1, 2, 2, 2, 2, 2, 2], names=["age"])
    report = et.audit(tree_of(cut(3, cut(1, cut(0, 0, 1), 1), 2), data), data)
    assert (report.ok, report.exit_status) == (False, 1)
    assert str(report).splitlines() == [
        "violates: 7 nodes under cart, 1 finding",
        "",
        "violates [GAIN-4]: a better split exists",
        "  at     node 1: age <= 3",
        "  found  age <= 1   [1, 1, 0] | [0, 2, 0]   score 1/8 (0.125)",
        "  better age <= 0.5   [1, 0, 0] | [0, 3, 0]   score 3/8 (0.375)",
        "  gap    1/4 (0.25)",
    ]
    (finding,) = json.loads(report.to_json())["findings"]
    assert (finding["path"], finding["gap"]) == (["age <= 3"], "1/4")
    assert finding["better"]["table"] == [["1", "0", "0"], ["0", "3", "0"]]


@pytest.mark.clause("AUD-1", "HUNT-2", "HUNT-5", "HUNT-6", "SPLIT-10", "STOP-1", "STOP-2", "STOP-3")
@pytest.mark.parametrize(
    ("shape", "options", "clause", "node"),
    [
        (1, {}, "HUNT-6", 0),
        (cut(0, 1, 1), {}, "HUNT-5", 1),
        (cut(0, 0, cut(1, 1, 1)), {}, "HUNT-2", 2),
        (cut(9, cut(0, 0, 1), 1), {}, "SPLIT-10", 0),
        (cut(0, 0, 1), {"max_depth": 0}, "STOP-1", 0),
        (cut(0, 0, 1), {"min_split": 5}, "STOP-2", 0),
        (cut(0, 0, 1), {"min_leaf": 2}, "STOP-3", 0),
        (cut(0, 0, 1), {"min_leaf_share": 0.3}, "STOP-3", 0),
        (cut(0, 0, 1), {"min_impurity": 0.4}, "STOP-4", 0),
        (cut(0, 0, 1), {"min_gain": 0.4}, "STOP-5", 0),
        (cut(0, 0, 1), {"max_leaves": 1}, "STOP-7", 0),
        (1, {"max_leaves": 2}, "HUNT-6", 0),
        (cut(1, cut(0, 0, 1), 1), {"threshold_criterion": "entropy"}, "TWO-3", 0),
    ],
)
def test_each_fault_is_one_finding_under_its_clause(shape, options, clause, node):
    assert outcome(shape, **options) == [("violates", clause, node)]


@pytest.mark.clause("TWO-2", "TWO-4")
def test_the_choice_of_feature():
    data = et.as_dataset([[0, 0], [1, 2], [2, 1]], [0, 0, 1])
    worse = cut(0, 0, cut(1, 0, 1), column=1)
    assert outcome(worse, data, threshold_criterion="entropy") == [("violates", "TWO-4", 0)]
    assert outcome(cut(1, 0, 1), data, directions=[[0, 1]]) == [("violates", "TWO-2", 0)]


@pytest.mark.clause("SPLIT-1", "SPLIT-2", "SPLIT-3", "SPLIT-5", "SPLIT-9", "SPLIT-10", "HUNT-3")
def test_the_form_of_a_grouping():
    def clauses(shape, data=LETTERS, **options):
        return [clause for _, clause, _ in outcome(shape, data, **options)]

    pairs, each = groups(((1, 2), (0, 3)), 1, 0), groups(((0,), (1,), (2,), (3,)), 0, 1, 1, 0)
    assert clauses(pairs) == clauses(each, dialect="hunt") == []
    assert clauses(pairs, dialect="hunt") == ["SPLIT-1"]
    assert clauses(each) == ["SPLIT-2"]
    assert clauses(pairs, nominal_split="one_vs_rest") == ["SPLIT-5"]
    assert clauses(groups(((1, 2), (0,)), 1, 0)) == ["SPLIT-9"]
    assert clauses(groups(((1, 2), (0, 3), ()), 1, 0, 0)) == ["SPLIT-10"]
    ordered = et.as_dataset(LETTERS.table.rows(), LETTERS.y, ordinal={0: "abcd"})
    assert clauses(pairs, ordered) == ["SPLIT-3"]
    assert clauses(groups(((0,), (1, 2), (3,)), 0, 1, 0), ordered, ordinal_split="intervals") == []
    assert clauses(each, LETTERS.weighted([1, 1, 1, 0]), dialect="hunt") == ["HUNT-3"]


@pytest.mark.clause("MISS-1")
def test_where_missing_rows_went():
    data = et.as_dataset([[0], [1], [None]], [0, 1, 1])
    assert outcome(cut(0, 0, 1, missing=ToChild(1)), data) == []
    assert outcome(cut(0, 0, 1, missing=ToChild(0)), data, max_depth=1) == [
        ("violates", "GAIN-4", 0)
    ]
    assert outcome(cut(0, 0, 1), data) == [("violates", "MISS-1", 0)]
    alone = et.as_dataset([[0], [1], [None]], [0, 0, 1])
    assert outcome(cut(7, 0, 1, missing=ToChild(1)), alone) == []
    assert outcome(cut(-7, 1, 0, missing=ToChild(0)), alone) == []


@pytest.mark.clause("AUD-3")
@pytest.mark.parametrize(
    ("field", "true", "false"),
    [
        ("rows", 4, 5),
        ("weight", 4, F("4.0000001")),
        ("errors", 1, 3),
        ("impurity", F("0.37500000000000006"), F("0.3750001")),
        ("counts", (1, 3), (3, 1)),
        ("shares", (F(1, 4), F("0.7500000000000001")), (F(1, 4), F("0.7500001"))),
    ],
)
def test_stored_figures(field, true, false):
    def stating(value, **more):
        return outcome(Leaf(1, (), Stated(**{field: value}, **more)), max_depth=0)

    assert stating(true) == []
    assert stating(false) == [("violates", "AUD-3", 0)]
    assert (stating(false, resolution=2) == []) == (field != "rows")


@pytest.mark.clause("AUD-3")
def test_exact_counts_are_exact():
    assert outcome(Leaf(1, (1, 3 + F(1, 10**30))), max_depth=0) == [("violates", "AUD-3", 0)]


@pytest.mark.clause("AUD-5", "AUD-2")
def test_what_float_error_explains():
    def verdicts(shape, data, **options):
        return [verdict for verdict, _, _ in outcome(shape, data, **options)]

    pair = et.as_dataset([[0], [1]], [0, 1])
    assert verdicts(cut(0, 0, 1), pair, min_gain=0.5000000000000001) == ["rounding"]
    assert verdicts(cut(0, 0, 1), pair, min_gain=0.500000001) == ["violates"]
    assert (
        verdicts(0, pair, min_gain=0.5) == verdicts(0, pair, min_weighted_gain=0.5) == ["rounding"]
    )
    assert verdicts(0, pair.weighted([10**16, 1])) == ["rounding"]
    assert verdicts(0, pair.weighted([10**9, 1])) == ["violates"]
    tenths = pair.weighted([F(1, 10)] * 2)
    assert verdicts(0, tenths, min_leaf_share=0.5) == ["rounding"]
    assert verdicts(0, pair.weighted([F("0.3"), F("0.30000000000000004")]), max_depth=0) == [
        "rounding"
    ]
    pure = cut(0, 0, cut(1, 1, 1))
    assert verdicts(pure, LINE.weighted([F(1, 10)] * 4)) == ["rounding"]
    assert verdicts(pure, LINE.weighted([F(1, 4)] * 4)) == ["violates"]
    near = et.as_dataset([[0], [1], [2]], [0, 1, 0], ["1", "1", "1.0000000000000002"])
    assert verdicts(cut(0, 0, cut(1, 1, 0)), near) == ["rounding"]


@pytest.mark.clause("AUD-2")
def test_strict_allows_no_rounding():
    pair = et.as_dataset([[0], [1]], [0, 1])
    lax, strict = (et.audit(tree_of(0, pair), pair, min_gain=0.5, strict=s) for s in (False, True))
    assert (lax.ok, lax.exit_status, strict.ok, strict.exit_status) == (True, 0, False, 1)


@pytest.mark.clause("SPLIT-7", "AUD-2")
def test_a_node_too_large_to_judge_is_undecided():
    data = et.as_dataset([[f"v{i:02}"] for i in range(17)], [i % 3 for i in range(17)])
    report = et.audit(tree_of(0, data), data, definition=True)
    assert (report.verdict, report.ok, report.exit_status) == ("undecided", False, 3)


@pytest.mark.clause("STOP-7")
def test_the_order_of_best_first_growth():
    def halves(weight):
        X, y = [[0, 0], [0, 1], [1, 2], [1, 3]], [0, 1, 2, 3]
        return et.as_dataset(X, y, [1, 1, weight, weight])

    left, right = cut(0, cut(0, 0, 1, column=1), 2), cut(0, 0, cut(2, 2, 3, column=1))
    settings = {"max_leaves": 3, "criterion": "entropy"}
    assert outcome(left, halves(1), **settings) == outcome(right, halves(1), **settings) == []
    assert outcome(right, halves(1.5), **settings) == []
    assert outcome(left, halves(1.5), **settings) == [("violates", "STOP-7", 4)]
    assert outcome(left, halves(1.0000000000000002), **settings) == [("rounding", "STOP-7", 4)]


@pytest.mark.clause("AUD-8", "SK-2", "SK-3", "SK-4")
def test_a_peers_conventions_are_departures():
    tree = tree_of(cut(0, 0, 1, missing=ToChild(0)), LINE)
    report = et.audit(tree, LINE, dialect="sklearn")
    assert (report.ok, report.findings) == (True, ())
    assert [departure.clause for departure in report.departures] == ["SK-3", "SK-4"]
    assert not et.audit(tree, LINE, dialect="sklearn", strict=True).ok
    close = et.as_dataset([[0], [5e-8]], [0, 1])
    assert outcome(cut(0, 0, 1), close, dialect="sklearn") == [("violates", "SPLIT-4", 0)]


def test_a_tree_that_does_not_fit_the_data():
    tree = et.fit(LETTERS)
    with pytest.raises(DataError, match="row 2, column 'x0': 'z' is not among"):
        et.audit(tree, [["a"], ["z"]], [0, 1])
    with pytest.raises(DataError, match="row 1, column 'class': 7 is not among"):
        et.audit(tree, [["a"]], [7])
    with pytest.raises(TreeError, match="cannot audit this dict"):
        et.audit({}, LETTERS)
    other = replace(tree, schema=Schema(tree.attributes, ("p", "q")))
    with pytest.raises(TreeError, match="other columns or classes"):
        et.audit(tree, LETTERS, unpruned=other, prune="pessimistic")
