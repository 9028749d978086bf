"""Directions from the shape of the cloud: the paper's two, and HHCART's reflections."""

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import sqrt
from operator import mul

from exactree.capacity import require_at_most
from exactree.dialect import Dialect
from exactree.directions.cloud import Cloud
from exactree.directions.estimated import Estimated
from exactree.directions.linear import (
    Matrix,
    Vector,
    combination,
    dot,
    dots,
    eigenpairs,
    normalised,
    shifted,
)

# Two steps of FastICA whose cosine is above this agree to well within a printed digit.
SETTLED = 1 - 1e-7


@dataclass(frozen=True, kw_only=True)
class _Unsupervised(Estimated):
    """A finder that never reads the classes, and so has no ground to leave a column out."""

    max_terms: int = 256

    def within_limit(self, cloud: Cloud) -> Cloud:
        """All of the columns, or a refusal.  [DIR-2]"""
        name = type(self).__name__
        advice = f"{name} takes time cubic in the columns; {name}(max_terms=...) allows more."
        require_at_most(len(cloud.columns), self.max_terms, "varying numeric columns", advice)
        return cloud


@dataclass(frozen=True)
class PCA(_Unsupervised):
    """The principal components, by falling variance.  [DIR-4]"""

    components: int | None = None  # None: all of them

    def directions(self, cloud: Cloud, rules: Dialect) -> Iterable[Vector]:
        return [vector for _, vector in eigenpairs(cloud.covariance())[: self.components]]


def _fast_ica_step(w: Vector, points: Matrix, weighted: Matrix, shares: Vector) -> list[float]:
    """E[z·g(w·z)] − E[g′(w·z)]·w for g(u) = u/√(1 + u²), which is like tanh but needs no libm."""
    values = dots(points, w)
    damping = [1 / sqrt(1 + u * u) for u in values]
    pulls, slope = list(map(mul, values, damping)), dot(shares, [d * d * d for d in damping])
    return shifted(dots(weighted, pulls), -slope, w)


def _apart_from(others: Matrix, w: Vector) -> list[float]:
    for other in others:
        w = shifted(w, -dot(w, other), other)
    return normalised(w)


@dataclass(frozen=True)
class ICA(_Unsupervised):
    """Independent components of the leading principal ones, one by one, by FastICA.  [DIR-5]"""

    components: int = 8
    steps: int = 20
    seed: int = 0

    def directions(self, cloud: Cloud, rules: Dialect) -> Iterator[Vector]:
        leading = eigenpairs(cloud.covariance())[: self.components]
        whitening = [[x / sqrt(variance) for x in vector] for variance, vector in leading]
        white = [dots(whitening, point) for point in cloud.points]
        total = sum(cloud.weights)
        shares = [weight / total for weight in cloud.weights]
        weighted = [list(map(mul, shares, column)) for column in zip(*white, strict=True)]
        source = random.Random(self.seed)
        found: list[Vector] = []
        for _ in leading:
            w = _apart_from(found, [source.random() - 0.5 for _ in leading])
            for _ in range(self.steps):
                w, before = _apart_from(found, _fast_ica_step(w, white, weighted, shares)), w
                if abs(dot(w, before)) > SETTLED:
                    break
            found.append(w)
            yield combination(w, whitening)


def reflected_axes(v: Vector) -> Iterator[Vector]:
    """The columns of H = I − 2uuᵀ, which reflects the first axis onto the unit vector v."""
    axes = [[float(i == j) for i in range(len(v))] for j in range(len(v))]
    u = normalised(shifted(axes[0], -1, v))
    return (shifted(axis, -2 * part, u) for axis, part in zip(axes, u, strict=True))


@dataclass(frozen=True)
class Householder(Estimated):
    """HHCART: the axes, reflected to lie along each class's own principal components.  [DIR-8]"""

    components: int = 1  # of each class: 1 is HHCART(D), and all of them HHCART(A)

    def directions(self, cloud: Cloud, rules: Dialect) -> Iterator[Vector]:
        for positions in cloud.members:
            for _, v in eigenpairs(cloud.covariance(positions))[: self.components]:
                # Of v and −v, the one far from the first axis, so that u is well defined.
                yield from reflected_axes(v if v[0] <= 0 else [-x for x in v])
