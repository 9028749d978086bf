"""The paper's §1.1, in its order: equations (1) and (2), Definition 1, Proposition 1, their uses.

The formulas use plain operators, so they run on fractions, on floats and on SymPy symbols. Give
them fractions rather than integers, whose quotient is a float; `Plane.of` converts for you.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from exactree.data import Records, Table
from exactree.errors import OptionError
from exactree.exact import rational, roots
from exactree.markup import preview
from exactree.tree import Branch, Hyperplane, Normal, Projection, Tree
from exactree.tree.normal import terms_of

Scalar = Any  # anything with + − × ÷
Vector = tuple[Scalar, ...]
SquareRoot = Callable[[Scalar], Scalar]


def dot(a: Sequence[Scalar], b: Sequence[Scalar]) -> Scalar:
    if len(a) != len(b):
        raise OptionError(f"a vector of {len(a)} numbers is multiplied by one of {len(b)}")
    return sum(x * y for x, y in zip(a, b, strict=True))


def length(w: Sequence[Scalar], sqrt: SquareRoot = roots.sqrt) -> Scalar:
    return sqrt(dot(w, w))


def unit(w: Sequence[Scalar], sqrt: SquareRoot = roots.sqrt) -> Vector:
    """w/‖w‖, over the n feature weights alone (erratum E2).  [GEO-2]"""
    norm = length(w, sqrt)
    return tuple(weight / norm for weight in w)


@dataclass(frozen=True, slots=True)
class AugmentedPlane:
    """Form (1): n + 1 weights, whose product with the pattern vector (x, 1) is 0.  [GEO-1]"""

    weights: Vector

    def residual(self, x: Sequence[Scalar]) -> Scalar:
        """The left side of equation (1)."""
        return dot(self.weights, (*x, 1))

    def plane(self) -> Plane:
        """The same points in form (2). The last weight is −θ (erratum E1)."""
        return Plane(self.weights[:-1], -self.weights[-1])


@dataclass(frozen=True, slots=True)
class Plane:
    """Form (2): the points with w·x = θ, where w is the normal.  [GEO-2]"""

    normal: Vector
    threshold: Scalar

    def __post_init__(self) -> None:
        if all(weight == 0 for weight in self.normal):
            raise OptionError("a normal needs a weight that is not zero")

    @classmethod
    def of(cls, weights: Iterable[object], threshold: object) -> Plane:
        """The exact plane for finite numbers of any type."""
        given = list(weights)
        terms = dict(terms_of(given))
        normal = tuple(Fraction(terms.get(j, 0)) for j in range(len(given)))
        return cls(normal, Fraction(rational(threshold)))

    @classmethod
    def of_test(cls, test: Hyperplane, width: int) -> Plane:
        """The boundary of a test with a finite threshold, in a space of `width` attributes."""
        weights = dict(test.normal.terms)
        return cls.of([weights.get(j, 0) for j in range(width)], test.threshold)

    def residual(self, x: Sequence[Scalar]) -> Scalar:
        """w·x − θ: zero on the plane, and negative on the first child's side."""
        return dot(self.normal, x) - self.threshold

    def augmented(self) -> AugmentedPlane:
        """The same points in form (1).  [GEO-1]"""
        return AugmentedPlane((*self.normal, -self.threshold))

    @property
    def is_oblique(self) -> bool:
        """Two or more weights are not zero (erratum E3).  [GEO-3]"""
        return sum(weight != 0 for weight in self.normal) > 1

    def normalised(self, sqrt: SquareRoot = roots.sqrt) -> Plane:
        """The same points with a unit normal, as the paper assumes."""
        return Plane(unit(self.normal, sqrt), self.threshold / length(self.normal, sqrt))

    def crossing(self) -> Vector:
        """t = θw/‖w‖², where the axis along the normal meets the plane (erratum E4).  [GEO-6]"""
        multiple = self.threshold / dot(self.normal, self.normal)
        return tuple(multiple * weight for weight in self.normal)


def component(a: Sequence[Scalar], v: Sequence[Scalar]) -> Scalar:
    """Definition 1: for a unit vector v, the v-component of a is Σ aᵢvᵢ.  [GEO-4]"""
    return dot(a, v)


def projection(a: Sequence[Scalar], w: Sequence[Scalar]) -> Vector:
    """a′, the foot of a on the axis along w. For a unit w it is (w·a)w.  [GEO-5]"""
    multiple = dot(w, a) / dot(w, w)
    return tuple(multiple * weight for weight in w)


@dataclass(frozen=True, slots=True)
class Proposition1:
    """The normal axis meets the plane at a point whose component is the threshold.  [GEO-6]"""

    plane: Plane  # with a unit normal
    crossing: Vector
    component: Scalar

    @property
    def holds(self) -> bool:
        """Decided exactly: the point is on the axis and on the plane, at the threshold."""
        normal, threshold = self.plane.normal, self.plane.threshold
        return bool(
            dot(normal, normal) == 1
            and projection(self.crossing, normal) == self.crossing
            and self.component == threshold
        )

    def _repr_html_(self) -> str:
        row = [self.plane.normal, self.crossing, self.component, self.plane.threshold, self.holds]
        return preview(["unit normal", "crossing t", "its component", "threshold", "holds"], [row])


def proposition_1(plane: Plane, sqrt: SquareRoot = roots.sqrt) -> Proposition1:
    """Both sides of Proposition 1, for a plane with a normal of any length.  [GEO-6]"""
    normalised, crossing = plane.normalised(sqrt), plane.crossing()
    return Proposition1(normalised, crossing, component(crossing, normalised.normal))


def planes(tree: Tree) -> dict[int, Plane]:
    """The plane at each node that has one, univariate tests included.  [GEO-7]"""
    return {
        index: Plane.of_test(node.test, len(tree.attributes))
        for index, node in enumerate(tree.nodes)
        if isinstance(node, Branch)
        and isinstance(node.test, Hyperplane)
        and node.test.threshold is not None
    }


def proposition_1_at_nodes(tree: Tree) -> dict[int, Proposition1]:
    """Proposition 1 for each plane of a tree, by node.  [GEO-6]"""
    return {index: proposition_1(plane) for index, plane in planes(tree).items()}


@cache
def _axes(width: int, categorical: tuple[int, ...]) -> tuple[Normal, ...]:
    return tuple(map(Normal.along, sorted(set(range(width)).difference(categorical))))


@dataclass(frozen=True, slots=True)
class Axes:
    """A one-hot normal for each numeric attribute: the univariate tree.  [GEO-7]"""

    def __call__(self, records: Records, rules: object) -> Sequence[Normal]:
        table = records.data.table
        return _axes(len(table.attributes), table.categorical)


def components(w: Normal, table: Table, rows: Sequence[int]) -> Projection:
    """Each record's w-component, times ‖w‖, which changes no order; NaN if missing.  [TWO-3]"""
    if w.axis is not None:
        column = table.columns[w.axis]
        return Projection({row: component([column[row]], [1]) for row in rows})
    factors, denominator = w.factors(table)  # integers over one denominator, so this is exact
    columns, weights = [table.scaled(j).numerators for j in factors], list(factors.values())
    values = dict.fromkeys(rows, math.nan)
    for row in rows:
        record = [column[row] for column in columns]
        if all(x == x for x in record):
            values[row] = component(record, weights)
    return Projection(values, denominator)
