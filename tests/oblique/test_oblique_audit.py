import itertools
import random
from dataclasses import replace
from fractions import Fraction

import pytest

import exactree as et
from exactree.builder import build_tree, cut, leaf
from exactree.data import as_dataset
from exactree.datasets import load
from exactree.oracle.nearness import near_rows
from exactree.pruning import recounted
from exactree.tree import Normal

X = [list(point) for point in itertools.product(range(5), repeat=2)]
y = ["low" if a + b <= 4 else "high" for a, b in X]


def stump(normal, threshold, candidates=(), rows=X, labels=y):
    tree = build_tree(cut(normal, threshold, leaf("low"), leaf("high")), rows, labels)
    return with_root(tree, normals=tuple(map(Normal.of, candidates)))


def with_root(tree, **changes):
    return replace(tree, nodes=(replace(tree.nodes[0], **changes), *tree.nodes[1:]))


def clauses(report):
    return [(finding.verdict, finding.clause) for finding in report.findings]


@pytest.mark.clause("DIR-12")
@pytest.mark.parametrize("dialect", [None, "paper", "tsdt"])
def test_a_foreign_tree_is_undecided_until_its_normals_are_waived(dialect):
    best = et.fit(X, y, directions=[[1, 3]], max_depth=1).nodes[0].test.threshold
    report = et.audit(stump([1, 3], best), X, y, dialect=dialect, max_depth=1)
    assert (report.verdict, report.findings) == ("undecided", ())
    assert 'directions="any"' in report.unchecked[0]
    waiver = {"directions": "any", "max_depth": 1, "prune": "none"}
    waived = et.audit(stump([1, 3], best), X, y, dialect=dialect, **waiver)
    assert waived.ok
    assert "judged along its own normal" in waived.waived[0]


@pytest.mark.clause("DIR-12", "TWO-2")
def test_a_named_dialect_without_oblique_normals_is_violated():
    assert clauses(et.audit(stump([1, 1], 4.5), X, y, dialect="cart")) == [("violates", "TWO-2")]


@pytest.mark.clause("DIR-12", "HUNT-6")
def test_a_leaf_needs_a_reason_whatever_the_normals():
    best = et.fit(X, y, directions=[[1, 3]], max_depth=1).nodes[0].test.threshold
    report = et.audit(stump([1, 3], best), X, y, directions="any")
    assert set(clauses(report)) == {("violates", "HUNT-6")}


@pytest.mark.clause("DIR-12", "TWO-3")
def test_a_foreign_threshold_can_still_be_wrong():
    report = et.audit(stump([1, 1], 5.5), X, y, max_depth=1)
    assert clauses(report) == [("violates", "GAIN-4")]
    assert report.findings[0].better.test == "x0 + x1 <= 4.5"


@pytest.mark.clause("DIR-11", "DIR-12", "TWO-2")
def test_a_foreign_tree_is_held_to_its_own_candidates():
    best = et.fit(X, y, directions=[[1, 3]], max_depth=1).nodes[0].test.threshold
    assert not et.audit(stump([1, 3], best, [[2, 6], [1, -1]]), X, y, max_depth=1).findings
    beaten = et.audit(stump([1, 3], best, [[1, 3], [1, 1]]), X, y, max_depth=1)
    assert clauses(beaten) == [("violates", "GAIN-4")]
    assert clauses(et.audit(stump([1, 1], 4.5, [[1, 3]]), X, y)) == [("violates", "TWO-2")]


@pytest.mark.clause("DIR-12")
def test_given_normals_are_a_claim_that_is_checked_in_full():
    assert et.audit(stump([1, 1], 4.5), X, y, directions=[[1, 1]], strict=True).ok
    assert clauses(et.audit(stump([1, 1], 4.5), X, y, directions=[[1, 2]]))[0][1] == "TWO-2"


@pytest.mark.clause("DIR-11")
def test_our_own_trees_record_their_candidates_and_are_held_to_them():
    options = {"dialect": "tsdt", "max_depth": 1, "prune": "none"}
    tree = et.fit(X, y, directions=["axes", "pca", "lda"], **options)
    assert tree.nodes[0].normals[:2] == (Normal.along(0), Normal.along(1))
    assert not et.fit(X, y).nodes[0].normals
    worse = et.fit(X, y, directions="axes", **options)
    forged = with_root(replace(worse, recipe=tree.recipe), normals=tree.nodes[0].normals)
    assert clauses(et.audit(forged, X, y)) == [("violates", "GAIN-4")]
    assert clauses(et.audit(tree, X, y, dialect="cart", max_depth=1)) == [("violates", "TWO-2")]


@pytest.mark.clause("TSDT-4")
def test_a_moved_threshold_in_a_refined_tree_is_a_violation():
    iris = load("iris")
    tree = et.fit(iris, dialect="tsdt")
    assert et.audit(tree, iris, strict=True).ok
    test = tree.nodes[0].test
    values = test.normal.project(iris.table, range(150))
    ordered = sorted(Fraction(value, values.denominator) for value in values.values.values())
    theta = (
        (ordered[9] + ordered[10]) / 2
        if test.threshold < ordered[75]
        else ordered[-10] - Fraction(1, 10**6)
    )
    moved = recounted(with_root(tree, test=replace(test, threshold=theta)), iris)
    report = et.audit(moved, iris)
    assert ("violates", "TSDT-4") in clauses(report)
    wrong = [
        sum(a != b for a, b in zip(t.predict(iris), iris.y, strict=True)) for t in (moved, tree)
    ]
    assert report.findings[0].gap == wrong[0] - wrong[1]


@pytest.mark.clause("DIR-13")
def test_a_row_that_floats_send_the_other_way_raises_no_alarm():
    # In doubles 0.1 + 0.2 > 0.3, so a float learner separates these classes at 0.3.
    rows, labels = [[0, 0], [0.3, 0], [0.1, 0.2], [1, 1], [2, 1]], ["low"] * 2 + ["high"] * 3
    tree = build_tree(cut([1, 1], 0.3, leaf("low", rows=2), leaf("high", rows=3)), rows, labels)
    report = et.audit(tree, rows, labels)
    assert report.verdict == "undecided"
    assert report.notes == (
        "at node 0, floating point could send rows 2, 3 to either side of the hyperplane",
    )


@pytest.mark.clause("DIR-13")
def test_small_integers_on_the_hyperplane_are_not_in_doubt():
    report = et.audit(stump([1, 1], 5), X, y)
    assert (report.verdict, report.notes) == ("violates", ())


@pytest.mark.clause("DIR-13")
def test_every_row_that_floats_misplace_is_listed():
    source, misplaced, listed = random.Random(0), 0, 0
    rows = [[source.randint(-9, 9) / 10 for _ in range(3)] for _ in range(400)]
    labels = ["low", "high"] * 200
    table = as_dataset(rows, labels).table
    for _ in range(20):
        w, theta = [source.choice([0.1, 0.3, 1, 2]) for _ in range(3)], source.randint(-5, 5) / 10
        tree = stump(w, theta, rows=rows, labels=labels)
        near = near_rows(tree, table).get(0, [])
        listed += len(near)
        for i, (row, exact) in enumerate(zip(rows, tree.predict(rows), strict=True)):
            for a, b, c in itertools.permutations(x * f for x, f in zip(row, w, strict=True)):
                if (a + b + c <= theta) != (exact == "low"):
                    misplaced += 1
                    assert i in near
    assert misplaced
    assert listed < 20 * 400 / 25
