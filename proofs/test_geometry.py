"""The paper's §1.1, on symbols."""

import pytest
import sympy
from sympy import sqrt

from exactree.geometry import Plane, component, dot, projection, proposition_1, unit
from proofs.symbolic import is_positive, is_zero, positive, real

DIMENSIONS = range(1, 5)
theta = sympy.Symbol("theta", real=True)


def is_on_axis(point, w):
    return all(
        is_zero(p * v - q * u)
        for p, u in zip(point, w, strict=True)
        for q, v in zip(point, w, strict=True)
    )


@pytest.mark.clause("GEO-1", "GEO-2")
def test_forms_1_and_2_are_one_plane():
    """For all w, θ and x in 1 to 4 dimensions, the left side of (1) with the last weight −θ is
    w·x − θ, and converting to form (1) and back changes nothing."""
    for n in DIMENSIONS:
        plane, x = Plane(tuple(real("w", n)), theta), real("x", n)
        assert is_zero(plane.augmented().residual(x) - plane.residual(x))
        assert is_zero(plane.residual(x) - sympy.Matrix(x).dot(plane.normal) + theta)
        assert plane.augmented().plane() == plane


@pytest.mark.clause("GEO-2")
def test_the_normal_is_perpendicular_and_its_length_is_free():
    """For all w ≠ 0 and θ in 1 to 4 dimensions, w is perpendicular to the line through any two
    points of the plane, w/‖w‖ has length 1, and normalising keeps every point on its side."""
    for n in DIMENSIONS:
        w, x, y = real("w", n), real("x", n), real("y", n)
        plane = Plane(tuple(w), theta)
        chord = [p - q for p, q in zip(x, y, strict=True)]
        assert is_zero(dot(w, chord) - (plane.residual(x) - plane.residual(y)))
        assert is_zero(dot(unit(w, sqrt), unit(w, sqrt)) - 1)
        assert is_zero(plane.normalised(sqrt).residual(x) * sqrt(dot(w, w)) - plane.residual(x))


@pytest.mark.clause("GEO-4", "GEO-5")
def test_equation_3():
    """For all a and w ≠ 0 in 1 to 4 dimensions, the projection a′ lies on the axis along w, has
    the same component as a, and is that component times the unit normal."""
    for n in DIMENSIONS:
        w, a = real("w", n), real("a", n)
        v, foot = unit(w, sqrt), projection(a, w)
        assert is_on_axis(foot, w)
        assert is_zero(component(foot, v) - component(a, v))
        assert all(is_zero(f - component(a, v) * x) for f, x in zip(foot, v, strict=True))


@pytest.mark.clause("GEO-6")
def test_proposition_1():
    """For all w ≠ 0 and θ in 1 to 4 dimensions, the normal axis meets the plane at one point
    only, which is `crossing`; its component is the threshold of the normalised plane; and it is
    the projection of exactly those points that lie on the plane."""
    for n in DIMENSIONS:
        w, a, (s,) = real("w", n), real("a", n), real("s", 1)
        plane = Plane(tuple(w), theta)
        claim = proposition_1(plane, sqrt)
        assert is_on_axis(claim.crossing, w)
        moved = [t + s * weight for t, weight in zip(claim.crossing, w, strict=True)]
        assert is_zero(plane.residual(moved) - s * sum(weight**2 for weight in w))
        assert is_zero(claim.component - claim.plane.threshold)
        for foot, t, weight in zip(projection(a, w), claim.crossing, w, strict=True):
            assert is_zero((foot - t) * dot(w, w) - plane.residual(a) * weight)


@pytest.mark.clause("GEO-3", "GEO-7")
def test_the_one_hot_case():
    """For each axis i in 1 to 4 dimensions and all wᵢ > 0, the test is xᵢ ≤ θ/wᵢ, the component
    of x is xᵢ, and the plane is not oblique. A second non-zero weight makes it so."""
    weight, other = positive("w", 2)
    for n in DIMENSIONS:
        x = real("x", n)
        for i in range(n):
            plane = Plane(tuple(weight if j == i else 0 for j in range(n)), theta)
            assert is_positive(sympy.cancel(plane.residual(x) / (x[i] - theta / weight)))
            assert component(x, unit(plane.normal, sqrt)) == x[i]
            assert not plane.is_oblique
            assert Plane((*plane.normal, other), theta).is_oblique
