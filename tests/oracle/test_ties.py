"""The audit of a pruned tree that came without the tree that it was pruned from."""

import random
from dataclasses import replace
from fractions import Fraction as F
from itertools import product

import pytest

import exactree as et
from exactree.builder import build_tree, leaf
from exactree.data import Records
from exactree.datasets import load
from exactree.errors import TreeError
from exactree.oracle import Scope, Subject, audit_subjects
from exactree.oracle.pruned import ties
from exactree.oracle.pruned.trial import differences
from exactree.tree import Spread, ToChild
from tests.oracle.test_audit import LINE, cut, groups, tree_of
from tests.oracle.test_pruned import STRAY
from tests.strategies import mixed_data

pytestmark = pytest.mark.clause("AUD-9")
CART = et.resolve("cart")
TIED = et.as_dataset([[0], [1], [2]], [0, 1, 0])
TIE, NO_ALPHA = "pass the learner's own as `unpruned`", "α is unknown"
RAISING = {"penalty": 0.5, "raising": True}


def line(classes):
    return et.as_dataset([[x] for x in range(len(classes))], list(map(int, classes)))


def judged(shape, data, *, unchecked=None, **options):
    """The findings. `unchecked` is part of the one reason that the report must give, if any."""
    report = et.audit(
        shape if isinstance(shape, et.Tree) else tree_of(shape, data), data, **options
    )
    assert [unchecked in reason for reason in report.unchecked] == [True] * bool(unchecked)
    return [(str(f.verdict), f.clause, f.node) for f in report.findings]


def test_trees_differ_at_the_highest_nodes_that_divide_the_rows_differently():
    def found(ours, theirs, data=STRAY):
        return differences(*(tree_of(t, data).nested() for t in (ours, theirs)), Records.of(data))

    assert found(cut(2, cut(0, 0, 0), 1), cut(2.5, 0, cut(5, 1, 1))) == {1: "kept", 4: "cut"}
    assert found(cut(2, cut(0, 0, 0), 1), cut(3, 0, 1)) == {0: "other"}
    gappy = et.as_dataset([[0], [1], [None]], [0, 1, 1])
    left, right = (cut(0, 0, 1, missing=ToChild(j)) for j in (0, 1))
    assert found(left, right, gappy) == {0: "other"}


def test_each_difference_is_put_in_words():
    def message(tree, **options):
        (finding,) = et.audit(tree, STRAY, **options).findings
        return f"{finding.place}: {finding.message}"

    assert (
        message(et.fit(STRAY), alpha=0.1)
        == "node 2: x0 > 2.5: this subtree should have been pruned"
    )
    assert message(et.fit(STRAY, alpha=0.1), alpha=0).endswith("should have been kept")


@pytest.mark.clause("AUD-5")
@pytest.mark.parametrize("way", [-1, 1])
def test_a_pruners_threshold_may_be_off_by_its_error_and_no_more(way):
    # The weakest link has the strength 1/18.
    error, tree = 64 * CART.precision, et.fit(STRAY, alpha=0.1 if way < 0 else 0)
    for off, verdict in [(error * F(999, 1000), "rounding"), (error * F(1001, 1000), "violates")]:
        assert judged(tree, STRAY, alpha=F(1, 18) + way * off) == [(verdict, "PRUNE-11", 2)]


@pytest.mark.clause("AUD-5")
def test_rounding_at_one_node_hides_no_violation_at_another():
    # The split on the left removes one error, and that on the right, two.
    data = et.as_dataset(
        [[x] for x in range(8)], [1, 0, 0, 0, 2, 2, 2, 3], [1, 3, 3, 3, 3, 3, 3, 2]
    )
    full = et.fit(data)
    assert judged(full, data, penalty=2) == [("violates", "PRUNE-2", 1)]
    assert judged(et.fit(data, penalty=2), data, penalty=F("0.9999999999999999")) == [
        ("violates", "PRUNE-2", 2)
    ]


@pytest.mark.clause("TIED-2")
def test_a_leaf_needs_only_one_legal_subtree_that_prunes_away():
    # XOR, with an idle third column. Its four errors take three more leaves to remove, or seven
    # if that column comes first; and at the root all three columns gain nothing.
    X = list(product([0, 1], repeat=3))
    data = et.as_dataset(X, [a ^ b for a, b, _ in X])
    assert et.fit(data, penalty=1).leaf_count == 4
    assert judged(0, data, penalty=F(4, 7)) == []
    assert judged(0, data, penalty=0.57) == [("violates", "PRUNE-2", 0)]


@pytest.mark.clause("TIED-1")
def test_each_set_of_rows_is_searched_once_and_within_a_budget(monkeypatch):
    # Parity on five columns ties everywhere: 5!·2⁵ paths lead to only 3⁵ different nodes.
    X = list(product([0, 1], repeat=5))
    data = et.as_dataset(X, [sum(row) % 2 for row in X])
    monkeypatch.setattr(ties, "BUDGET_PER_ROW", 0)
    monkeypatch.setattr(ties, "BASE_BUDGET", 3**5 * 6 * (ties.PER_STEP + 2))
    assert judged(0, data, penalty=0.4) == [("violates", "PRUNE-2", 0)]
    monkeypatch.setattr(ties, "BASE_BUDGET", 100)
    assert judged(0, data, penalty=0.4, unchecked=TIE) == []
    assert judged(0, data, penalty=0.52) == []  # the canonical tree still confirms


def test_a_collapse_is_judged_as_a_pruning():
    data = et.as_dataset([["a"]] * 3 + [["b"]] * 3, [0, 0, 0, 0, 0, 1])
    shape = groups(((0,), (1,)), 0, 0, missing=Spread())
    assert judged(shape, data, dialect="c45", prune="none") == [("violates", "C45-8", 0)]
    assert judged(0, data, dialect="c45", prune="none") == judged(0, data, dialect="c45") == []


@pytest.mark.clause("TIED-2", "TIED-5")
def test_a_tie_below_a_leaf_excuses_nothing():
    # The right side, with the classes 2, 3, 2, holds a tie. The left holds none.
    data = et.as_dataset([[0, 0], [0, 1], [1, 0], [1, 1], [1, 2]], [0, 1, 2, 3, 2], [9, 1, 4, 1, 4])
    assert judged(cut(0, 0, 2), data, penalty=0) == [("violates", "PRUNE-2", i) for i in (1, 2)]
    # A subtree that was kept would go, however the tie below it fell.
    assert judged(cut(0, 0, 2), data, penalty=50) == [("violates", "PRUNE-2", 0)]
    assert judged(cut(0, 0, 0), TIED, penalty=5) == [("violates", "PRUNE-2", 0)]
    cp = {"dialect": "rpart", "min_split": 2, "min_leaf": 1, "cp": 0}
    assert judged(cut(0, 0, 2), data, **cp) == [("violates", "RPART-7", i) for i in (1, 2)]


def test_rounding_is_reported_even_after_a_tie():
    assert judged(0, TIED, penalty=F("0.4999999999999999")) == [("rounding", "PRUNE-2", 0)]


@pytest.mark.clause("TIED-6")
def test_a_budget_of_leaves_excuses_only_what_it_could_not_afford():
    assert judged(cut(2, 0, 1), STRAY, alpha=0, max_leaves=2) == []
    assert judged(0, line("0011"), alpha=0, max_leaves=2) == [("violates", "PRUNE-11", 0)]


PRUNED = [
    ("cart", RAISING),
    ("cart", {"bound": "wilson"}),
    ("cart", {"prune": "reduced_error"}),
    ("cart", {"alpha": 0.02, "max_leaves": 5}),
    ("cart", {"alpha": 0.03, "risk": "impurity", "merge_leaves": True}),
    ("id3", {"bound": "c45", "confidence": 0.5}),
    ("hunt", {"penalty": 0.4, "ordinal_split": "intervals"}),
    ("hunt", {"merge_leaves": True, "max_depth": 2}),
    ("c45", {"min_cases": 1}),
    ("j48", {"min_cases": 1, "nominal_split": "one_vs_rest"}),
    ("j48", {"min_cases": 1, "raising": False}),
    ("j48", {"min_cases": 1, "prune": "none"}),
    ("rpart", {"min_split": 2, "min_leaf": 1, "cp": 0.1}),
    ("rpart", {"min_split": 2, "min_leaf": 1, "cp": 0.05, "prune_cp": 0.15}),
]


def verdicts_with_random_ties(seeds):
    """Of legal trees on data with weights, missing values and every kind of column."""
    for seed in seeds:
        source, (name, options) = random.Random(seed), PRUNED[seed % len(PRUNED)]
        data, rules = mixed_data(source), et.resolve(name, **options)
        if len(Records.of(rules.preprocessing.prepare(data))) > 2:
            shuffled = replace(rules, tie_break=lambda tied, _, r=source: r.choice(tied))
            report = et.audit(replace(et.fit(data, dialect=shuffled), recipe=rules.recipe), data)
            assert not report.findings, (seed, str(report))
            yield report.ok


# At 477 a raised test sets missing against known. At 2369 two of the tree's tests divide alike.
@pytest.mark.parametrize(
    "seeds", [[*range(28), 477, 2369], pytest.param(range(2800), marks=pytest.mark.thorough)]
)
def test_however_the_ties_fell_a_tree_is_confirmed(seeds):
    confirmed = list(verdicts_with_random_ties(seeds))
    assert sum(confirmed) >= 0.95 * len(confirmed)


@pytest.mark.clause("TIED-3")
def test_a_split_that_was_legal_nowhere_is_refuted_despite_ties():
    data = line("00001111110000")
    (finding,) = et.audit(tree_of(cut(4, 0, 1), data), data, penalty=0, raising=True).findings
    assert str(finding).splitlines() == [
        "violates [GAIN-4]: this split is not legal here, "
        "nor at any node that it could have been raised from",
        "  at     node 0: the root",
    ]


@pytest.mark.clause("TIED-3", "TIED-4")
@pytest.mark.parametrize("dialect", ["c45", "j48", "paper", "rpart"])
def test_one_leaf_is_refuted(dialect):
    ((verdict, _, node),) = judged(0, load("iris"), dialect=dialect)
    assert (verdict, node) == ("violates", 0)


@pytest.mark.clause("TIED-7")
def test_an_unknown_alpha_is_named_unless_no_alpha_would_do():
    # The left pair's split saves three errors, and the right pair's only one.
    data = et.as_dataset([[x] for x in range(4)], [0, 1, 2, 3], [3, 9, 9, 1])
    assert judged(0, line("000111"), prune="ccp", unchecked=NO_ALPHA) == []
    assert judged(cut(1, 1, cut(2, 2, 3)), data, prune="ccp") == [("violates", "PRUNE-11", 1)]


@pytest.mark.clause("TIED-7")
def test_a_leaf_is_legal_if_some_draw_of_columns_prunes_away():
    # The first column is perfect, and the second is constant but for one row.
    data = et.as_dataset([[0, 0]] * 4 + [[1, 0]] * 3 + [[1, 1]], [0] * 4 + [1] * 4)
    options = {"penalty": 2, "max_depth": 1}
    assert judged(0, data, max_features=1, **options) == []
    assert judged(0, data, max_features=2, **options) == [("violates", "PRUNE-2", 0)]
    drawn = build_tree(leaf(0, offered=[0]), data)
    assert judged(drawn, data, max_features=1, **options) == [("violates", "PRUNE-2", 0)]


@pytest.mark.clause("CONV-5")
def test_leaves_of_one_label_are_merged_and_no_others():
    data, merging = line("0010001111"), {"merge_leaves": True, "max_depth": 2}
    assert [et.fit(data, **o).leaf_count for o in ({"max_depth": 2}, merging)] == [3, 2]
    assert judged(cut(5, 0, 1), data, **merging) == []
    assert judged(cut(5, 0, 1), data, max_depth=2) == [("violates", "HUNT-6", 1)]
    assert judged(cut(5, cut(2, 0, 0), 1), data, **merging) == [("violates", "CONV-5", 1)]
    assert judged(cut(5, 0, 1), data, merge_leaves=True) == [("violates", "CONV-5", 1)]


@pytest.mark.clause("TIED-7")
def test_waived_bins_excuse_a_leaf_but_no_branch():
    data, merging = line("0010001111"), {"merge_leaves": True, "edges": "used"}
    assert judged(cut(5, 0, 1), data, **merging) == []
    assert judged(cut(5, cut(2, 0, 0), 1), data, **merging) == [("violates", "CONV-5", 1)]


def test_a_refitted_tree_can_confirm_but_never_refute():
    def report(tree, refitted, alpha):
        rules = et.resolve("cart", alpha=alpha)
        found = audit_subjects([Subject(tree, TIED, rules, refitted=refitted)])
        return [str(finding.verdict) for finding in found.findings], len(found.unchecked)

    leaf, full = tree_of(0, TIED), et.fit(TIED)
    assert report(leaf, full, F("0.16666666666666666")) == (["rounding"], 0)
    assert report(leaf, full, 0.01) == (["violates"], 0)
    assert report(full, leaf, 0.01) == ([], 0)


@pytest.mark.clause("AUD-7")
def test_a_narrow_scope_still_needs_the_splits_that_raising_may_have_moved():
    def report(shape):
        rules = et.resolve("cart", **RAISING)
        return audit_subjects([Subject(tree_of(shape, LINE), LINE, rules, Scope.SPLITS)])

    assert report(cut(0, 0, 1)).ok
    assert "may have moved them" in report(cut(1, 0, 1)).unchecked[0]


def test_an_unpruned_tree_must_have_the_same_columns():
    other = et.fit(et.as_dataset([[0], [1]], [0, 1], names=["age"]))
    with pytest.raises(TreeError, match=r"^the unpruned tree has other .* the pruned one$"):
        et.audit(et.fit(LINE), LINE, unpruned=other, alpha=0)


@pytest.mark.clause("TIED-7")
def test_held_out_rows_prune_and_the_others_grow():
    data = line("000000111111000")
    for seed in range(3):
        tree = et.fit(data, prune="reduced_error", seed=seed)
        assert judged(tree, data) == []
        assert (
            et.audit(tree, data, dialect="cart", prune="pessimistic").findings[0].clause == "AUD-3"
        )
    foreign = replace(tree, recipe=None)
    assert judged(foreign, data, prune="reduced_error", seed=2) == []
    assert judged(foreign, data, prune="reduced_error", seed=1, unchecked="held out") == []


def test_a_given_unpruned_tree_is_not_collapsed_again():
    data = line("0000111100001")
    full = et.fit(data, dialect="c45", prune="none")
    assert judged(et.fit(data, dialect="c45"), data, unpruned=full) == []


@pytest.mark.clause("AUD-5", "MISS-3")
def test_fractional_cases_that_just_fill_a_branch_may_have_missed_it():
    # Below "a", "p" has one whole case and three thirds: exactly the two that a branch needs.
    rows = [["a", "p"]] + [["a", "q"]] * 4 + [["b", "p"]] * 5 + [["b", "q"]] * 5 + [[None, "p"]] * 3
    data = et.as_dataset(rows, [1] + [0] * 4 + [2] * 10 + [1] * 3)
    stump = groups(((0,), (1,)), 0, 2, missing=Spread())
    for options in ({"prune": "none"}, {}):
        found = judged(stump, data, dialect="c45", **options)
        assert [(verdict, node) for verdict, _, node in found] == [("rounding", 1)]
        found = judged(stump, data, dialect="c45", min_cases=1, **options)
        assert ("violates", 1) in [(verdict, node) for verdict, _, node in found]


@pytest.mark.clause("AUD-5")
def test_a_tie_at_a_node_excuses_no_subtree_below_it():
    # The root's split removes two errors, which is just its penalty. The next removes one.
    data = et.as_dataset([[0], [1], [2]], [0, 1, 2], [2, 5, 1])
    assert judged(et.fit(data), data, penalty=2) == [("violates", "PRUNE-2", 2)]


@pytest.mark.clause("TIED-6", "TSDT-3")
@pytest.mark.parametrize("options", [{}, pytest.param({"alpha": 0.01}, marks=pytest.mark.thorough)])
def test_a_refined_tree_that_lost_a_subtree_does_not_pass(options):
    data = load("iris").take(range(0, 150, 5))
    tree = et.fit(data, dialect="tsdt", **options)
    assert et.audit(tree, data).ok
    branches = [i for i, node in enumerate(tree.nodes) if isinstance(node, et.Branch)]
    assert len(branches) > 1
    assert not any(et.audit(tree.cut_at({i}), data).ok for i in branches)
