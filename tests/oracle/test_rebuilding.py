"""The audit of a pruned tree that came without the tree that it was pruned from."""

import random
from dataclasses import replace
from fractions import Fraction as F
from itertools import product

import pytest
from hypothesis import given, settings

import exactree as et
from exactree.data import Records
from exactree.errors import TreeError
from exactree.oracle import Scope, Subject, audit_subjects, origins
from exactree.oracle.origins import origin_findings
from exactree.oracle.pruned import differences
from exactree.oracle.rebuilding import division, grafted, regrown
from exactree.tree import Spread, ToChild
from tests.oracle.test_audit import LINE, cut, groups, tree_of
from tests.oracle.test_pruned import STRAY
from tests.strategies import numeric_rows, seeds

pytestmark = pytest.mark.clause("AUD-9")
CART = et.resolve("cart")
TIED = et.as_dataset([[0], [1], [2]], [0, 1, 0])
TWINS = et.as_dataset([[x, x] for x in range(4)], LINE.y)  # two tests that divide the rows alike
TIE, DRAW = "a tie could have changed", "how the rows were drawn"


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
        return differences(tree_of(ours, data), tree_of(theirs, data), Records.of(data))

    assert found(cut(2, cut(0, 0, 0), 1), cut(2.5, 0, cut(5, 1, 1))) == {1: "kept", 4: "cut"}
    assert found(cut(2, cut(0, 0, 0), 1), cut(3, 0, 1)) == {0: "other"}
    gappy = et.as_dataset([[0], [1], [None]], [0, 1, 1])
    left, right = (cut(0, 0, 1, missing=ToChild(j)) for j in (0, 1))
    assert found(left, right, gappy) == {0: "other"}
    assert division(right[0], Records.of(gappy)) == {frozenset({0}), frozenset({1, 2})}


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


def test_a_graft_grows_each_leaf_and_marks_those_that_met_a_tie():
    data = line("000101")
    stump = tree_of(cut(2, 0, 1), data)
    rebuilt = grafted(stump, data, CART)
    assert (rebuilt.tree.leaf_count, rebuilt.tied) == (4, {2})
    assert rebuilt.tree.nodes[0].test == stump.nodes[0].test
    assert grafted(stump, data, et.resolve("cart", max_depth=2)).tree.leaf_count == 3
    assert grafted(tree_of(0, TWINS), TWINS, CART).tied == set()
    gappy = et.as_dataset([[0], [1], [None]], [0, 1, 2])
    assert (
        grafted(tree_of(cut(0, 0, 1, missing=ToChild(1)), gappy), gappy, CART).tree.leaf_count == 3
    )


def test_a_tie_matters_if_the_rows_could_be_divided_otherwise():
    def is_tied(data, dialect="cart", **options):
        return regrown(tree_of(0, data), data, et.resolve(dialect, **options)).tied == {0}

    assert [is_tied(data) for data in (LINE, TWINS, TIED)] == [False, False, True]
    assert not is_tied(TWINS, prune="pessimistic")
    assert is_tied(TWINS, prune="ebp")  # raising sends other rows through the test
    assert is_tied(TWINS, prune="reduced_error")
    assert is_tied(LINE, max_leaves=2)
    assert is_tied(et.as_dataset([[x, x] for x in range(3)], TIED.y))  # the last tie is harmless
    assert is_tied(et.as_dataset([[v, v] for v in "aabbcc"], [0, 1] * 3), max_depth=1)


@pytest.mark.parametrize(
    ("weights", "is_tied"), [((1, 1, 2, 1), True), ((1, 1, 3, 3), False), ((1, 2, 2, 1), False)]
)
def test_a_tie_for_the_largest_group_matters_if_a_subtree_is_in_it(weights, is_tied):
    # "a" is a subtree, and "b" and "c" are leaves.
    data = et.as_dataset([["a", 0], ["a", 1], ["b", 0], ["c", 0]], [0, 1, 2, 3], weights)
    dialect = et.resolve("id3", prune="ebp")
    assert bool(regrown(tree_of(0, data), data, dialect).tied) == is_tied


def test_a_regrown_tree_breaks_ties_as_the_pruned_one_did_or_else_as_usual():
    def threshold(shape, dialect):
        return regrown(tree_of(shape, TIED), TIED, dialect).tree.nodes[0].test.threshold

    last = replace(CART, tie_break=lambda winners, records: winners[len(records) - 2])
    assert (threshold(0, CART), threshold(0, last)) == (0.5, 1.5)
    assert (threshold(cut(1.5, 0, 0), CART), threshold(cut(0.5, 0, 0), last)) == (1.5, 0.5)


def test_a_rebuilt_tree_is_not_collapsed():
    data = et.as_dataset([["a"]] * 3 + [["b"]] * 3, [0, 0, 0, 0, 0, 1])
    assert regrown(tree_of(0, data), data, et.resolve("c45")).tree.leaf_count == 2
    shape = groups(((0,), (1,)), 0, 0, missing=Spread())
    assert judged(shape, data, dialect="c45", prune="none") == [("violates", "C45-8", 0)]
    assert judged(0, data, dialect="c45", prune="none") == judged(0, data, dialect="c45") == []


def test_a_tie_below_one_leaf_excuses_no_other_node():
    # The right side, with the classes 2, 3, 2, holds a tie. The left holds none.
    data = et.as_dataset([[0, 0], [0, 1], [1, 0], [1, 1], [1, 2]], [0, 1, 2, 3, 2], [9, 1, 4, 1, 4])
    assert judged(cut(0, 0, 2), data, penalty=0, unchecked=TIE) == [("violates", "PRUNE-2", 1)]
    # A subtree that was kept would go, however the tie below it fell.
    assert judged(cut(0, 0, 2), data, penalty=50) == [("violates", "PRUNE-2", 0)]
    assert judged(cut(0, 0, 0), TIED, penalty=5) == [("violates", "PRUNE-2", 0)]
    # rpart's pass is not local, so there any tie could reach any node.
    cp = {"dialect": "rpart", "min_split": 2, "min_leaf": 1, "cp": 0}
    assert judged(cut(0, 0, 2), data, unchecked=TIE, **cp) == []


def test_rounding_is_reported_even_after_a_tie():
    assert judged(0, TIED, penalty=F("0.4999999999999999")) == [("rounding", "PRUNE-2", 0)]


def test_a_budget_of_leaves_needs_the_whole_tree_regrown():
    assert judged(cut(2, 0, 1), STRAY, alpha=0, max_leaves=2) == []
    assert judged(0, line("0011"), alpha=0, max_leaves=2, unchecked=TIE) == []


@settings(max_examples=25)
@given(seeds)
def test_however_ties_fell_a_raised_tree_is_never_refuted(source):
    data = et.as_dataset(*numeric_rows(source, most_rows=12))
    rules = et.resolve("cart", penalty=source.choice([0.25, 0.5]), raising=True)
    tree = et.fit(data, dialect=replace(rules, tie_break=lambda tied, _: source.choice(tied)))
    assert origin_findings(tree, data, rules, 100) == []
    assert et.audit(tree, data, dialect=rules).findings == ()


def test_a_split_may_have_been_raised_from_any_depth_within_the_limit():
    def refuted(shape, size=7, **options):
        findings = origin_findings(
            tree_of(shape, STRAY), STRAY, et.resolve("cart", **options), size
        )
        return [finding.node for finding in findings]

    # The unpruned tree cuts at 2.5, then at 5.5, then at 6.5.
    assert refuted(cut(2, 0, cut(5, 1, cut(6, 0, 1)))) == refuted(cut(2, 0, cut(6, 1, 1))) == []
    assert refuted(cut(6, 0, 1)) == refuted(cut(6, 0, 1), max_depth=3) == []
    assert refuted(cut(6, 0, 1), max_depth=2) == refuted(cut(4, 0, 1)) == [0]
    assert refuted(cut(2, 0, cut(5, 1, 1)), max_depth=2) == []
    assert refuted(cut(2, 0, cut(6, 1, 1)), max_depth=2) == refuted(cut(2, 0, cut(7, 1, 1))) == [2]
    assert refuted(cut(5, cut(2, 0, 1), 1)) == [1]  # in the wrong order
    assert refuted(cut(4, 0, 1), size=0) == []  # the search gives up


def test_a_split_that_was_legal_nowhere_is_refuted_despite_ties():
    data = line("001100")
    report = et.audit(tree_of(cut(2, 0, 0), data), data, penalty=0, raising=True)
    (finding,) = report.findings
    assert str(finding).splitlines() == [
        "violates [GAIN-4]: this split is not legal here, "
        "nor at any node that it could have been raised from",
        "  at     node 0: the root",
    ]
    assert TIE in report.unchecked[0]


def test_a_refitted_tree_can_confirm_but_never_refute():
    def report(tree, refitted, alpha):
        rules = et.resolve("cart", alpha=alpha)
        found = audit_subjects([Subject(tree, TIED, rules, refitted=refitted)])
        return [str(finding.verdict) for finding in found.findings], len(found.unchecked)

    leaf, full = tree_of(0, TIED), et.fit(TIED)
    assert report(leaf, full, F("0.16666666666666666")) == (["rounding"], 0)
    assert report(leaf, full, 0.01) == ([], 1)
    assert report(full, leaf, 0.01) == ([], 0)


def test_why_the_pruning_goes_unchecked():
    rules, bad = et.resolve("cart", alpha=0), tree_of(cut(1, 0, 1), LINE)
    for scope, reason, findings in [
        (Scope.ALL, "the pruning, as the tree is at fault already", 1),
        (Scope.SPLITS, "the pruning, as the growth could not be judged in full", 1),
        (Scope.LIMITS, "the pruning, as the growth could not be judged in full", 0),
    ]:
        report = audit_subjects([Subject(bad, LINE, rules, scope)])
        assert (report.unchecked, len(report.findings)) == ((reason,), findings)


def test_an_unpruned_tree_must_have_the_same_columns():
    other = et.fit(et.as_dataset([[0], [1]], [0, 1], names=["age"]))
    with pytest.raises(TreeError, match=r"^the unpruned tree has other .* the pruned one$"):
        et.audit(et.fit(LINE), LINE, unpruned=other, alpha=0)


def test_held_out_rows_prune_and_the_others_grow():
    data = line("000000111111000")
    for seed in range(3):
        tree = et.fit(data, prune="reduced_error", seed=seed)
        assert judged(tree, data) == []
        assert (
            et.audit(tree, data, dialect="cart", prune="pessimistic").findings[0].clause == "AUD-3"
        )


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


@pytest.mark.parametrize("seed", range(20, 40))  # at 33, preferring its own tests misleads
def test_the_canonical_raised_tree_is_confirmed_despite_ties(seed):
    source = random.Random(seed)
    X = [[source.randrange(3) for _ in range(3)] for _ in range(16)]
    data = et.as_dataset(X, [source.randrange(2) for _ in X])
    assert judged(et.fit(data, penalty=0.5, raising=True), data) == []


def test_an_origin_may_lie_below_missing_rows_or_any_of_many_tied_partitions():
    gappy = et.as_dataset([[0, 0], [1, 0], [1, 0], [None, 1]], [0, 1, 1, 2], [9, 1, 1, 1])
    assert origin_findings(tree_of(cut(0, 1, 2, column=1), gappy), gappy, CART, 5) == []
    even = et.as_dataset([[v] for v in "aabbccdd"], [0, 1] * 4)
    assert origin_findings(tree_of(groups(((0, 3), (1, 2)), 0, 0), even), even, CART, 7) == []


def test_each_place_is_tried_once_for_each_split(monkeypatch):
    # Parity on four columns ties everywhere: 4!·2⁴ paths lead to only 3⁴ different nodes.
    X = list(product([0, 1], repeat=4))
    data, asked = et.as_dataset([[*row, 0] for row in X], [sum(row) % 2 for row in X]), []
    monkeypatch.setattr(origins, "division", lambda *a: asked.append(a) or division(*a))
    assert origin_findings(tree_of(cut(0, 0, 1, column=4), data), data, CART, 31)
    assert len(asked) <= 3**4 + 4 * 2 * 3**3  # the tree's own test, and each column left


@pytest.mark.clause("HUNT-3")
def test_an_empty_leaf_is_grafted_as_it_is():
    data = et.as_dataset([["a"], ["b"], ["b"]], [0, 1, 1], ordinal={0: "abc"})
    tree = tree_of(groups(((0,), (1,), (2,)), 0, 1, 1), data)
    assert grafted(tree, data, et.resolve("hunt")).tree.nodes[3].label == 1
