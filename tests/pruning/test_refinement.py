"""Refinement, on trees that are given and small enough to follow by hand."""

from dataclasses import replace

import pytest

import exactree as et
from exactree.api import FAST
from exactree.data import Records
from exactree.dialects.tsdt import routing
from exactree.dialects.tsdt.refinement import Refined, Refiner
from exactree.dialects.tsdt.routing import Router
from exactree.pruning import CostComplexity, recounted
from exactree.recursion import run
from exactree.tree import Leaf, ToChild
from tests.oracle.test_audit import cut, groups, tree_of

pytestmark = pytest.mark.clause("TSDT-3")
TSDT = et.resolve("tsdt", min_leaf=1)
SLIDING = Refined(alpha=0, zero_prunes=False, turns=0)


def line(classes, gaps=0):
    cells = [*range(len(classes) - gaps), *[None] * gaps]
    return et.as_dataset([[x] for x in cells], list(map(int, classes)), classes=range(3))


def refined(shape, data, pruner=SLIDING, **options):
    tree = recounted(tree_of(shape, data), data)
    return pruner(tree, data, et.resolve(TSDT, **options), FAST)


def outline(tree):
    """The thresholds and the leaves' labels, in preorder."""
    return [str(n.label) if isinstance(n, Leaf) else n.test.threshold for n in tree.nodes]


def test_wishes_are_the_rows_that_one_side_alone_gets_right():
    data = line("01121", gaps=1)

    def care_set(route):
        subtree = tree_of(cut(9, cut(1, 0, 1, missing=route), 1), data).nested()
        return Router(Records.of(data)).care_set(subtree.children, set(range(5))).by_class

    assert care_set(ToChild(1)) == {0: [0], 1: [1]}
    assert care_set(ToChild(0)) == care_set(None) == {0: [0], 1: [1, 4]}


def refinement_findings(tree, data, rules):
    return [f for f in et.audit(tree, data, dialect=rules).findings if f.clause == "TSDT-4"]


def improved(shape, data, may_turn=False, **options):
    """The outline of the tree once its root is improved, and the errors that this saves."""
    root, tree = Records.of(data), tree_of(shape, data)
    refiner = Refiner(et.resolve(TSDT, **options).on(root.data), FAST, Router(root))
    subtree, saved = refiner.improved(tree.nested(), set(root.rows), may_turn=may_turn)
    return outline(replace(tree, nodes=subtree.nodes())), saved


def test_a_refit_cuts_the_wishes_and_may_swap_the_subtrees():
    data = line("000111")
    assert improved(cut(1, 0, 1), data) == ([2.5, "0", "1"], 1)
    assert improved(cut(2, 0, 1), data) == ([2, "0", "1"], 0)
    assert improved(cut(2, 1, 0), data) == ([2.5, "0", "1"], 6)
    assert improved(cut(2, 0, 1), data, may_turn=True) == ([2.5, "0", "1"], 0)
    assert improved(cut(2, 0, 0), line("000000")) == (["0"], 0)
    assert improved(cut(1, 0, 1), line("1111")) == (["1"], 2)


def test_a_refit_is_not_made_if_it_leaves_a_child_too_small():
    data = line("00111")
    for limit in ("min_leaf", "min_leaf_weight"):
        assert improved(cut(2, 0, 1), data, **{limit: 2}) == ([1.5, "0", "1"], 1)
        assert improved(cut(2, 0, 1), data, **{limit: 3}) == ([2, "0", "1"], 0)


def test_wishes_that_no_cut_divides_change_nothing():
    data = et.as_dataset([[0], [0], [1]], [0, 1, 2])
    assert improved(cut(0, 0, 1), data) == ([0, "0", "1"], 0)


def test_a_threshold_slides_only_to_save_an_error():
    assert outline(refined(cut(1, 0, 1), line("000111"))) == [2.5, "0", "1"]
    assert outline(refined(cut(2, 0, 1), line("000111"))) == [2, "0", "1"]


def test_rows_with_no_value_have_wishes_too():
    data = line("0011" + "1", gaps=1)
    assert outline(refined(cut(1, 0, 1, missing=ToChild(1)), data))[0] == 1
    moved = refined(cut(1, 0, 1, missing=ToChild(0)), data).nodes[0]
    assert (moved.test.threshold, moved.missing.child) == (1.5, 1)


def test_sweeps_go_on_until_nothing_moves():
    # The root slides to take in the two heavy 1s, and with them the row (2, 3). Only then does
    # the child see that row, and slide too.
    X, y = [[0, 9], [1, 0], [2, 3], [3, 0], [4, 1], [5, 8]], [0, 1, 1, 1, 1, 2]
    data = et.as_dataset(X, y, [9, 2, 1, 2, 1, 2])
    assert outline(refined(cut(3, 0, cut(2, 1, 2, column=1)), data)) == [0.5, "0", 5.5, "1", "2"]


def test_a_test_that_serves_no_purpose_gives_way_to_its_child():
    data = line("000111")
    assert outline(refined(cut(-1, 0, cut(2, 0, 1)), data)) == [2, "0", "1"]
    assert outline(refined(cut(9, cut(2, 0, 1), 0), data)) == [2, "0", "1"]
    assert outline(refined(cut(0, 0, cut(2, 0, 1)), data)) == [2, "0", "1"]
    assert outline(refined(cut(4, cut(2, 0, 1), 1), data)) == [2, "0", "1"]


def test_a_grouping_is_kept_with_its_empty_leaf():
    data = et.as_dataset([["a"], ["b"], ["c"]], [0, 0, 1], [1, 1, 0])
    tree = refined(groups(((0,), (1,), (2,)), 0, 0, 1), data)
    assert [node.label for node in tree.nodes] == [0, 0, 0, 1]


def test_a_turn_finds_the_diagonal_even_where_it_saves_nothing():
    X = [[a, b] for a in range(4) for b in range(4)]
    diagonal = et.as_dataset(X, [a + b > 3 for a, b in X])
    turning = replace(SLIDING, turns=1)
    assert refined(cut(1, 0, 1), diagonal).nodes[0].test.normal.axis == 0
    assert refined(cut(1, 0, 1), diagonal, turning).predict(X) == [a + b > 3 for a, b in X]
    assert outline(refined(cut(2, 0, 1), line("000111"), turning))[0] != 2


@pytest.mark.clause("AUD-9")
def test_what_the_audit_needs_to_know():
    pruner = Refined(alpha=2, cv_folds=3)
    assert (pruner.clause, pruner.moves_splits) == ("TSDT-3", True)
    assert pruner.keeping_normals() == CostComplexity(alpha=2, cv_folds=3)


@pytest.mark.clause("TSDT-4")
def test_the_audit_finds_each_threshold_that_could_slide():
    X = [["a", x] for x in range(4)] + [["b", 0], ["b", None], ["b", 1], ["b", 2], ["c", 0]]
    data = et.as_dataset(X, [0, 0, 1, 1, 0, 1, 1, 1, 0], [0.5] * 8 + [0])
    sides = (
        cut(0, 0, 1, column=1),
        cut(0, 0, 1, column=1, missing=ToChild(0)),
        cut(0, 0, 1, column=1),
    )
    tree = tree_of(groups(((0,), (1,), (2,)), *sides), data)
    findings = sorted(refinement_findings(tree, data, TSDT), key=lambda f: f.node)
    assert [(f.verdict, f.clause, f.place, f.gap) for f in findings] == [
        ("violates", "TSDT-4", "node 1: x0 = a", 0.5),
        ("violates", "TSDT-4", "node 4: x0 = b", 0.5),
    ]
    assert (
        findings[0].message
        == "with the same subtrees, the test x1 <= 1.5 makes fewer training errors"
    )
    assert "the test x1 <= 0.5 makes" in findings[1].message
    assert not list(refinement_findings(tree, data, et.resolve("cart")))


@pytest.mark.clause("TSDT-4")
@pytest.mark.parametrize("child", [1, cut(3, 1, 2)])
def test_the_audit_finds_a_test_that_only_does_harm(child):
    data = line("11112")
    (finding,) = refinement_findings(tree_of(cut(0, 0, child), data), data, TSDT)
    assert finding.message == "sending every row to one child makes fewer training errors"


def test_a_sweep_relabels_before_it_refits():
    root = Records.of(line("001111"))
    refiner, tree = (
        Refiner(TSDT.on(root.data), FAST, Router(root)),
        tree_of(cut(2, 2, 2), root.data),
    )
    swept = run(refiner.sweep(tree.nested(), set(root.rows), may_turn=False))
    assert [node.label for node in swept.nodes()] == [1, 0, 1]
    assert swept.node.test.threshold == 1.5


def test_a_test_is_asked_about_each_row_once(monkeypatch):
    asked, router = [], routing.router
    monkeypatch.setattr(routing, "router", lambda *a: lambda r: asked.append(r) or router(*a)(r))
    roads, (branch, _) = Router(Records.of(line("0011"))), cut(1, 0, 1)
    for rows in ({0, 2}, {2, 3}, {0, 3}):
        assert roads.divide(branch, rows) == [rows & {0, 1}, rows & {2, 3}]
    assert asked == [[0, 2], [3]]


@pytest.mark.clause("TSDT-4")
def test_the_audit_slides_thresholds_but_turns_none():
    X = [[a, b] for a in range(4) for b in range(4)]
    data = et.as_dataset(X, [a + b > 3 for a, b in X])

    def clauses(threshold):
        report = et.audit(tree_of(cut(threshold, 0, 1), data), data, dialect=TSDT)
        return [finding.clause for finding in report.findings]

    assert ("TSDT-4" in clauses(0), "TSDT-4" in clauses(1)) == (True, False)
