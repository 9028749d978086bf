"""Which normals a split is judged against."""

from dataclasses import replace
from fractions import Fraction as F

import pytest

import exactree as et
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.oracle import Scope, Subject
from exactree.oracle.normals import with_known_normals
from exactree.oracle.observed import observe
from exactree.pruning import CostComplexity
from exactree.tree import Normal, Stay
from tests.oracle.test_audit import outcome, tree_of
from tests.oracle.test_nearness import slanted

X = [[a, b] for a in range(3) for b in range(3)]
DIAGONAL = et.as_dataset(X, [int(a + b > 2) for a, b in X])


def stump(weights, threshold, *candidates):
    branch, children = slanted(weights, threshold)
    return replace(branch, normals=tuple(map(Normal.of, candidates))), children


@pytest.mark.clause("DIR-12")
def test_a_foreign_tree_is_judged_without_its_leaves_or_refinement():
    subject = Subject(tree_of(stump([1, 1], 2), DIAGONAL), DIAGONAL, et.resolve("tsdt", alpha=1))
    narrowed = with_known_normals(subject)
    assert (narrowed.scope, type(narrowed.dialect.pruning)) == (Scope.SPLITS, CostComplexity)
    assert narrowed.unchecked[0].startswith("the choice of normals")


@pytest.mark.clause("DIR-12")
def test_a_tree_that_claims_our_finders_but_records_no_candidates_is_foreign():
    def is_foreign(directions):
        dialect = et.resolve("cart", directions=directions)
        tree = replace(tree_of(stump([1, 1], 2), DIAGONAL), recipe=dialect.recipe)
        return with_known_normals(Subject(tree, DIAGONAL, dialect)).unchecked != ()

    assert (is_foreign("lda"), is_foreign("axes")) == (True, False)


@pytest.mark.clause("DIR-11")
def test_recorded_candidates_stand_in_for_a_finder_but_not_for_the_axes():
    def clauses(shape, data, directions):
        dialect = et.resolve("cart", directions=directions, max_depth=1)
        tree = replace(tree_of(shape, data), recipe=dialect.recipe)
        return [finding.clause for finding in et.audit(tree, data).findings if not finding.node]

    odd = stump([1, 2], 3, [1, 2])
    assert clauses(odd, DIAGONAL, ["axes", "pca"]) == ["DIR-11"]  # undecided: they are not pca's
    assert clauses(stump([1, 2], 3, [1, 2], [1, 1]), DIAGONAL, ["axes", "pca"]) == [
        "DIR-11",
        "GAIN-4",
    ]
    upright = et.as_dataset(X, [int(a > 0) for a, _ in X])
    assert "GAIN-4" in clauses(odd, upright, ["axes", "pca"])
    assert outcome(stump([1, 2], 3, [1, 2]), DIAGONAL, directions=[[1, 1]])[0][1] == "TWO-2"


@pytest.mark.clause("SPLIT-4")
def test_only_an_axis_has_values_too_close_to_cut():
    data = et.as_dataset([[0.1, 0.1], [0.1, 0.2]], [0, 1])
    never = Dialect(separates=lambda below, above: False)
    seen = observe(slanted([1, 1], F(1, 4))[0].test, Stay(), Records.of(data), never)
    assert (seen.flaw, seen.split.shape.ends) == (None, (F("0.2"), F("0.3")))
