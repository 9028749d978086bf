import math
from fractions import Fraction as F

import pytest
from hypothesis import given, settings

import exactree as et
from exactree import geometry
from exactree.datasets import load
from exactree.exact.roots import sqrt
from exactree.geometry import AugmentedPlane, Plane, Proposition1
from exactree.tree import Normal
from tests.strategies import seeds


@pytest.mark.clause("GEO-1", "GEO-2")
def test_both_forms_hold_the_same_points():
    plane = Plane.of([1, 0.5], 2)
    assert plane.augmented() == AugmentedPlane((1, F(1, 2), -2))
    assert plane.augmented().plane() == plane
    for point, residual in [((2, 0), 0), ((0, 4), 0), ((0, 0), -2), ((3, 2), 2)]:
        assert plane.residual(point) == plane.augmented().residual(point) == residual


@pytest.mark.clause("GEO-2")
def test_the_unit_normal_leaves_the_threshold_out_of_the_length():
    assert Plane.of([3, 4], 10).normalised() == Plane((F(3, 5), F(4, 5)), 2)


@pytest.mark.clause("GEO-3")
def test_oblique_takes_two_weights():
    assert not Plane.of([0, -2], 1).is_oblique
    assert Plane.of([1, -2], 1).is_oblique


@pytest.mark.clause("GEO-4", "GEO-5")
def test_a_point_and_its_projection_have_one_component():
    v, a = (F(3, 5), F(4, 5)), (F(2), F(1))
    assert geometry.component(a, v) == 2
    assert geometry.projection(a, v) == geometry.projection(a, (3, 4)) == (F(6, 5), F(8, 5))
    assert geometry.component(geometry.projection(a, v), v) == 2


@pytest.mark.clause("GEO-6")
def test_the_crossing_of_x_plus_y_equals_1():
    found = geometry.proposition_1(Plane.of([1, 1], 1))
    assert found.crossing == (F(1, 2), F(1, 2))
    assert found.component == sqrt(F(1, 2))
    assert found.holds


@pytest.mark.clause("GEO-6")
def test_the_check_can_fail():
    unit = Plane.of([0.6, 0.8], 1)
    assert not Proposition1(unit, (F(5, 3), F(0)), 1).holds  # on the plane, but off the axis
    assert not Proposition1(unit, (F(6, 5), F(8, 5)), 2).holds  # on the axis, but off the plane
    assert not Proposition1(Plane.of([2], 2), (F(1),), 2).holds  # erratum E4: not a unit normal


@pytest.mark.clause("GEO-6")
@settings(max_examples=40)
@given(seeds)
def test_proposition_1_on_any_plane(source):
    weights = [source.uniform(1, 2), *(source.choice([0, -3, 1e-9, 1e200]) for _ in range(3))]
    threshold = source.choice([0, -1, source.random()])
    found = geometry.proposition_1(Plane.of(weights, threshold))
    assert found.holds
    assert float(found.component) == pytest.approx(threshold / math.hypot(*weights), 1e-12, 0)


@pytest.mark.clause("GEO-6", "GEO-7")
@pytest.mark.parametrize("dialect", ["cart", "tsdt"])
def test_proposition_1_at_every_node(dialect):
    tree = et.fit(load("iris"), dialect=dialect, prune="none")
    found = geometry.proposition_1_at_nodes(tree)
    assert len(found) == tree.leaf_count - 1
    assert all(check.holds for check in found.values())


def test_roots_are_exact():
    assert sqrt(2) * sqrt(8) == 4
    assert sqrt(2) - sqrt(18) == -sqrt(8)
    assert str(-1 / sqrt(2)) == "-√(1/2)"
    with pytest.raises(ArithmeticError, match="not the root of a rational"):
        sqrt(2) + sqrt(3)
    with pytest.raises(ArithmeticError, match="no real square root"):
        sqrt(-1)


@pytest.mark.clause("GEO-2")
@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([0, 0], "a weight that is not zero"),
        ([1, math.inf], "inf is not a finite number"),
        ([math.nan, 1], "nan is not a finite number"),
        ([1, 2, 3], "3 (weights|numbers)"),
    ],
)
def test_a_bad_normal_is_refused(weights, message):
    with pytest.raises(et.ExactreeError, match=message):
        Plane.of(weights, 1).residual((0, 0))
    with pytest.raises(et.ExactreeError, match=message):
        et.fit([[0, 0], [1, 1]], ["a", "b"], directions=[weights])


def test_a_notebook_shows_proposition_1():
    assert "(1/2, 1/2)" in geometry.proposition_1(Plane.of([1, 1], 1))._repr_html_()


@pytest.mark.clause("GEO-7", "GEO-3")
def test_a_univariate_test_is_a_plane_with_a_one_hot_normal():
    tree = et.fit([[5, 0, 5], [5, 3, 5]], ["a", "b"])
    assert geometry.planes(tree) == {0: Plane((0, 1, 0), F(3, 2))}


@pytest.mark.clause("GEO-4", "TWO-3")
def test_a_component_is_missing_only_if_a_weighted_value_is():
    table = et.as_dataset([[1, 2, None], [None, 1, 1], [0, 0, 0]], list("abb")).table
    found = geometry.components(Normal.of([3, 4, 0]), table, [0, 1])
    assert F(found.values[0], found.denominator) == 11
    assert math.isnan(found.values[1])


@pytest.mark.clause("GEO-2")
def test_a_plane_needs_a_normal_and_takes_any_square_root():
    with pytest.raises(et.ExactreeError, match=r"^a normal needs a weight that is not zero$"):
        Plane((0, 0), 1)
    root = math.sqrt(2)
    assert Plane((1.0, 1.0), 2.0).normalised(math.sqrt) == Plane((1 / root, 1 / root), 2 / root)
