"""What each finding says, and which findings each scope allows."""

from dataclasses import replace
from fractions import Fraction as F

import pytest
from hypothesis import given, settings

import exactree as et
from exactree.criteria import ENTROPY, Criterion
from exactree.data import Records
from exactree.dialects.c45.missing import FractionalCases
from exactree.errors import OracleError, UndecidedError
from exactree.oracle import Finding, Scope, Subject, Verdict, audit_subjects
from exactree.oracle.observed import Observed, observe
from exactree.oracle.sweep import Sweep
from exactree.splits import Definition, branch_for, candidate_features
from exactree.tree import Leaf, Normal, Spread, Stated, ToChild, Voting, partition
from exactree.two_stage import stage_one
from tests.oracle.test_audit import LETTERS, LINE, cut, groups, outcome, tree_of
from tests.strategies import mixed_data, seeds

GAPPY = et.as_dataset([[0], [1], [None]], [0, 1, 1])
CLOSE = et.as_dataset([[0], [5e-8]], [0, 1])
ORDERED = et.as_dataset(LETTERS.table.rows(), LETTERS.y, ordinal={0: "abcd"})
PAIRS, EACH = groups(((1, 2), (0, 3)), 1, 0), groups(((0,), (1,), (2,), (3,)), 0, 1, 1, 0)
SPREADING = replace(et.resolve("cart"), missing=FractionalCases())
BEST = "x0 <= 0"


def only(shape, data=LINE, **options):
    (finding,) = et.audit(tree_of(shape, data), data, **options).findings
    return finding


@pytest.mark.clause("AUD-6")
@pytest.mark.parametrize(
    ("shape", "data", "options", "message", "found"),
    [
        (1, LINE, {}, "no rule stops this leaf, so it should have been split", None),
        (0, LINE, {"max_depth": 0}, "0 is not a majority of its records, [1, 3]", None),
        (
            EACH,
            LETTERS.weighted([1, 1, 1, 0]),
            {"dialect": "hunt"},
            "0 is not a majority of its parent's records, [1, 2]",
            None,
        ),
        (
            Leaf(1, (2, 2), Stated(rows=9)),
            LINE,
            {"max_depth": 0},
            "the stored count of 0 is 2; the rows give 1",
            None,
        ),
        (
            Leaf(1, (), Stated(rows=9)),
            LINE,
            {"max_depth": 0},
            "the stored number of rows is 9; the rows give 4",
            None,
        ),
        (
            cut(0, 0, 1),
            LINE,
            {"max_depth": 0},
            "the node is split although it is at the depth limit",
            BEST,
        ),
        (
            cut(0, 0, 1),
            LINE,
            {"min_gain": 1},
            "the node is split although its best split gains too little",
            BEST,
        ),
        (cut(0, 0, 1), LINE, {"min_leaf": 2}, "a child is smaller than the limit allows", BEST),
        (cut(0, 0, 1), LINE, {"max_leaves": 1}, "the tree has 2 leaves; the limit is 1", None),
        (cut(9, cut(0, 0, 1), 1), LINE, {}, "the test does not divide the records", None),
        (cut(0, 0, 1), GAPPY, {}, "the missing rows do not join one non-empty child", None),
        (
            cut(0, 0, 1, missing=ToChild(1, learnt=True)),
            GAPPY,
            {"dialect": SPREADING},
            "a row that lacks the value should be spread over the children",
            BEST,
        ),
        (
            cut(0, 0, 1),
            CLOSE,
            {"dialect": "sklearn"},
            "the dialect has no cut between two values so close",
            BEST,
        ),
        (
            cut(0, 0, 1),
            et.as_dataset([[0, 0], [1, 1]], [0, 1]),
            {"directions": [[0, 1]]},
            "the test's normal is not among the candidates",
            BEST,
        ),
        (
            EACH,
            LETTERS,
            {},
            "the groups of 'x0' break the rule nominal_split='binary'",
            "x0 = a | x0 = b | x0 = c | x0 = d",
        ),
        (
            PAIRS,
            ORDERED,
            {"ordinal_split": "intervals"},
            "the groups of 'x0' break the rule ordinal_split='intervals'",
            "x0 in {b, c}",
        ),
        (
            groups(((1, 2), (0,)), 1, 0),
            LETTERS,
            {},
            "a value that is present at the node has no branch",
            None,
        ),
        (
            groups(((1, 2), (0,), (3,)), 1, 0, 1),
            LETTERS.weighted([1, 1, 1, 0]),
            {},
            "a child gets no record, and the split is not multiway",
            "x0 in {b, c} | x0 = a | x0 = d",
        ),
    ],
)
def test_a_violation_names_its_cause_and_shows_the_split(shape, data, options, message, found):
    finding = only(shape, data, **options)
    assert (finding.verdict, finding.message) == ("violates", message)
    assert (finding.found and finding.found.test) == found
    assert finding.place == f"node {finding.node}: {' and '.join(finding.path) or 'the root'}"


@pytest.mark.clause("AUD-6", "MISS-1")
def test_the_evidence_says_where_the_missing_rows_go():
    finding = only(cut(0, 0, 1, missing=ToChild(0, learnt=True)), GAPPY, max_depth=1)
    assert (finding.found.test, finding.found.table) == ("x0 <= 0 or missing", ((1, 1), (0, 1)))
    assert (finding.better.test, finding.better.table) == ("x0 <= 0.5", ((1, 0), (0, 2)))
    mirrored = et.as_dataset([[0], [1], [None]], [0, 1, 0])
    assert only(0, mirrored).better.test == "x0 <= 0.5 or missing"


@pytest.mark.clause("AUD-6", "TWO-3")
def test_a_threshold_is_scored_by_the_criterion_that_chose_it():
    finding = only(cut(1, cut(0, 0, 1), 1), threshold_criterion="entropy")
    assert finding.better.score == ENTROPY.score([(1, 0), (0, 3)])
    assert finding.better.score - finding.found.score == finding.gap == F(1, 2)


@pytest.mark.clause("AUD-8")
def test_a_departure_shows_where_the_peer_puts_the_threshold():
    tree = tree_of(cut(0, 0, 1, missing=ToChild(1)), LINE)
    (departure,) = et.audit(tree, LINE, dialect="sklearn").departures
    assert departure.message == "the threshold cuts legally, but is not where sklearn puts it"
    assert (departure.found.test, departure.better.test) == ("x0 <= 0", "x0 <= 0.5")


@pytest.mark.clause("MISS-2", "MISS-3")
def test_rows_that_are_set_aside_must_be_spread():
    def found(route):
        return outcome(cut(0, 0, 1, missing=route), GAPPY, dialect=SPREADING, max_depth=1)

    assert found(Spread()) == []
    assert found(ToChild(1)) == [("violates", "MISS-3", 0)]


@pytest.mark.clause("MISS-1")
def test_missing_rows_stand_alone_only_against_all_the_others():
    data = et.as_dataset([["a"], ["b"], [None]], [0, 0, 1])
    assert outcome(groups(((0, 1), ()), 0, 1, missing=ToChild(1)), data, dialect="hunt") == []
    third = groups(((0,), (1,), ()), 0, 0, 1, missing=ToChild(2))
    assert outcome(third, data, dialect="hunt") == [("violates", "MISS-1", 0)]


@pytest.mark.clause("AUD-1", "SPLIT-8")
@settings(max_examples=25)
@given(seeds)
def test_the_audit_sees_in_a_test_the_candidate_that_it_was_made_from(source):
    root = Records.of(mixed_data(source))
    dialect = source.choice([et.resolve("cart"), et.resolve("hunt"), SPREADING])
    rules = dialect.on(root.data)
    normals = [*stage_one(root, rules), Normal.of({2: 1, len(root.data.table.columns) - 1: 0.5})]
    every = Definition(root).contenders(candidate_features(normals, root), rules)
    for split in source.sample(every, min(8, len(every))):
        branch = branch_for(split, Definition(root), rules)
        parts = partition(root, branch.test, branch.missing)
        assert observe(branch.test, branch.missing, root, rules, parts) == Observed(split)


@pytest.mark.clause("AUD-3")
@pytest.mark.parametrize(
    ("figures", "is_checked"),
    [
        ({}, False),
        ({"stated": Stated(rows=4)}, False),
        ({"counts": (1, 3)}, True),
        ({"stated": Stated(counts=(1, 3))}, True),
        ({"stated": Stated(shares=(F(1, 4), F(3, 4)))}, True),
        ({"stated": Stated(errors=3)}, True),
    ],
)
def test_a_branch_has_a_label_to_check_only_with_class_figures(figures, is_checked):
    branch, children = cut(0, 0, 1)
    assert (
        outcome((replace(branch, **figures), children)) == [("violates", "HUNT-5", 0)] * is_checked
    )


@pytest.mark.clause("HUNT-5")
def test_a_peers_tolerance_in_a_vote_is_a_rule():
    def found(tolerance):
        return outcome(
            0, dialect=replace(SPREADING, voting=Voting(tolerance=tolerance)), max_depth=0
        )

    assert (found(2), found(F(199, 100))) == ([], [("violates", "HUNT-5", 0)])


@pytest.mark.clause("AUD-3", "HUNT-3")
def test_an_empty_leaf_has_no_shares_or_impurity_to_check():
    empty = Leaf(1, (), Stated(shares=(1, 0), impurity=1))
    assert (
        outcome((EACH[0], [0, 1, 1, empty]), LETTERS.weighted([1, 1, 1, 0]), dialect="hunt") == []
    )


@pytest.mark.clause("AUD-7")
@pytest.mark.parametrize(
    ("needs", "clause", "shape", "options"),
    [
        (Scope.COUNTS, "HUNT-5", 0, {"max_depth": 0}),
        (Scope.LIMITS, "STOP-1", cut(0, 0, 1), {"max_depth": 0}),
        (Scope.LIMITS, "STOP-7", cut(0, 0, 1), {"max_leaves": 1}),
        (Scope.THRESHOLDS, "GAIN-4", cut(1, 0, 1), {"max_depth": 1}),
        (Scope.THRESHOLDS, "SK-4", cut(0.5, 0, 1, missing=ToChild(0)), {"dialect": "sklearn"}),
        (Scope.SPLITS, "GAIN-4", cut(0, 0, 1, column=1), {"max_depth": 1}),
        (Scope.ALL, "HUNT-6", 1, {}),
    ],
)
def test_each_scope_adds_one_kind_of_check(needs, clause, shape, options):
    data = et.as_dataset([[0, 0], [1, 0], [2, 1], [3, 1]], LINE.y)
    rules = {name: value for name, value in options.items() if name != "dialect"}
    tree, dialect = tree_of(shape, data), et.resolve(options.get("dialect", "cart"), **rules)
    for scope in list(Scope)[1:]:
        report = audit_subjects([Subject(tree, data, dialect, scope, ("why",))])
        clauses = [finding.clause for finding in report.findings + report.departures]
        assert (clauses, report.unchecked) == ([clause] * (scope >= needs), ("why",))
        assert not report.strict


@pytest.mark.clause("AUD-7")
def test_a_tree_of_which_nothing_can_be_judged_is_undecided():
    (finding,) = audit_subjects([Subject(et.fit(LINE), LINE, SPREADING, Scope.NOTHING)]).findings
    assert str(finding).splitlines() == [
        "undecided [AUD-7]: no node of this tree could be judged",
        "  at     node 0: the root",
    ]


@pytest.mark.clause("NUM-3", "SPLIT-7")
def test_an_undecided_node_says_why():
    def too_close(counts):
        raise UndecidedError("too close to call")

    finding = only(1, criterion=Criterion("own", too_close))
    assert str(finding).startswith("undecided [NUM-3]: too close to call\n")
    many = et.as_dataset([[f"v{i:02}"] for i in range(17)], [i % 3 for i in range(17)])
    assert str(only(0, many, definition=True)).startswith(
        "undecided [SPLIT-7]: column 'x0' has 17 values"
    )


@pytest.mark.clause("AUD-4")
def test_a_model_whose_answers_are_not_its_trees():
    def findings(answers):
        subject = Subject(et.fit(LINE), LINE, et.resolve("cart"), predictions=answers, member=3)
        return list(map(str, audit_subjects([subject]).findings))

    assert findings([0, 1, 1, 1]) == []
    assert findings([0, 1, 0, 0]) == [
        "violates [AUD-4]: the model predicts 0 for row 3, but its tree gives 1; "
        "they differ on 2 of 4 rows\n  at     tree 3, node 2: x0 > 0.5"
    ]


@pytest.mark.clause("AUD-1")
def test_the_rows_are_rounded_as_the_dialect_rounds_them():
    data = et.as_dataset([[2**24], [2**24 + 1]], [0, 1])  # one value in single precision
    assert outcome(0, data) == [("violates", "HUNT-6", 0)]
    assert outcome(0, data, dialect="sklearn") == []


@pytest.mark.clause("AUD-6")
@pytest.mark.parametrize("change", [{"table": ((1, 1), (0, 2))}, {"feature": Normal.along(1)}])
def test_a_search_that_miscounts_accuses_nobody(change, monkeypatch):
    def miscounted(search, *arguments, **settings):
        return [replace(Definition(search.records).contenders(*arguments)[0], **change)]

    monkeypatch.setattr(Sweep, "contenders", miscounted)
    data = et.as_dataset([[x, 0] for x in range(4)], LINE.y)
    tree = tree_of(1, data)
    with pytest.raises(OracleError, match="the search and a recount disagree at node 0"):
        audit_subjects([Subject(tree, data, et.resolve("cart"))])
    assert et.audit(tree, data, definition=True).findings[0].better.score == F(3, 8)


@pytest.mark.clause("AUD-3")
def test_what_an_importer_found_comes_first():
    tree = tree_of(1, LINE)
    fault = Finding(Verdict.VIOLATES, "AUD-3", "a stored NaN", tree, 0)
    report = audit_subjects([Subject(tree, LINE, SPREADING, member=2, faults=(fault,))])
    assert [(f.clause, f.member) for f in report.findings] == [("AUD-3", 2), ("HUNT-6", 2)]


@pytest.mark.clause("AUD-1")
def test_a_branch_gets_one_violation_however_much_is_wrong_with_it():
    at_root = [f for f in outcome(cut(1, 0, 1), max_depth=0, min_gain=1) if f[2] == 0]
    assert at_root == [("violates", "STOP-1", 0)]
    assert outcome(EACH, LETTERS, max_depth=0) == [("violates", "SPLIT-2", 0)]


@pytest.mark.clause("STOP-5")
def test_a_split_must_gain_the_whole_tree_enough():
    assert outcome(cut(0, 0, 1), min_weighted_gain=0.4) == [("violates", "STOP-5", 0)]


@pytest.mark.clause("AUD-8", "MISS-4")
def test_a_missing_surrogate_is_a_departure():
    twins = et.as_dataset([[x, x] for x in range(4)], [0, 0, 1, 1])
    tree = et.fit(twins, dialect="rpart", min_split=2, min_leaf=1, max_surrogates=0)
    assert et.audit(tree, twins, strict=True).ok
    assert [d.clause for d in et.audit(tree, twins, max_surrogates=1).departures] == ["RPART-5"]


@pytest.mark.clause("STOP-1")
def test_depth_counts_the_tests_above_a_node():
    data, shape = et.as_dataset([[0], [1], [2]], [0, 1, 0]), cut(0, 0, cut(1, 1, 0))
    assert outcome(shape, data, max_depth=2) == []
    assert outcome(shape, data, max_depth=1) == [("violates", "STOP-1", 2)]


@pytest.mark.clause("AUD-4")
def test_wrong_answers_are_one_more_finding():
    subject = Subject(tree_of(1, LINE), LINE, SPREADING, predictions=[0] * 4)
    assert [f.clause for f in audit_subjects([subject]).findings] == ["HUNT-6", "AUD-4"]
