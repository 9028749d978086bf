"""Directions that lead from one class to another."""

from collections.abc import Iterable
from dataclasses import dataclass
from heapq import nlargest
from itertools import combinations, starmap
from math import hypot
from operator import sub

from exactree.dialect import Dialect
from exactree.directions.cloud import Cloud, Positions
from exactree.directions.estimated import Estimated
from exactree.directions.linear import Vector, dot, dots, dots_around, shifted, solve


def within_classes(cloud: Cloud) -> list[list[float]]:
    """The pooled covariance's lower triangle: the whole, less that of the class means."""
    means = list(zip(*cloud.class_means, strict=True))
    weighted = [[p * m for p, m in zip(cloud.class_shares, mean, strict=True)] for mean in means]
    return [
        list(map(sub, row, dots(means[: len(row)], a)))
        for row, a in zip(cloud.covariance(lower=True), weighted, strict=True)
    ]


@dataclass(frozen=True)
class _Pairwise(Estimated):
    pairs: int = 6  # all the pairs of up to four classes

    def _pairs(self, cloud: Cloud) -> list[tuple[int, int]]:
        """The pairs of classes present with the largest product of weights.  [DIR-6]"""
        counts = [cloud.records.scaled_counts[label] for label in cloud.records.by_class]
        heaviest = nlargest(self.pairs + 1, range(len(counts)), key=counts.__getitem__)
        pairs = combinations(sorted(heaviest), 2)
        return nlargest(self.pairs, pairs, key=lambda pair: counts[pair[0]] * counts[pair[1]])

    def _gaps(self, cloud: Cloud) -> list[Vector]:
        means = cloud.class_means
        return [shifted(means[a], -1, means[b]) for a, b in self._pairs(cloud)]


@dataclass(frozen=True)
class MeanDifferences(_Pairwise):
    """mₐ − m_b for pairs of classes.  [DIR-6]"""

    def directions(self, cloud: Cloud, rules: Dialect) -> Iterable[Vector]:
        return self._gaps(cloud)


@dataclass(frozen=True)
class LDA(_Pairwise):
    """Fisher's discriminant for pairs of classes, shrunk towards mₐ − m_b.  [DIR-7]"""

    shrinkage: float = 1
    with_means: bool = False  # whether to list the limit of the shrinking, mₐ − m_b, as well

    def directions(self, cloud: Cloud, rules: Dialect) -> Iterable[Vector]:
        matrix = within_classes(cloud)
        for i, row in enumerate(matrix):
            row[i] += 0.001 + self.shrinkage * len(matrix) / len(cloud.records)
        gaps = self._gaps(cloud)
        return [*solve(matrix, gaps), *(gaps if self.with_means else ())]


def _least_squares(cloud: Cloud, low: Positions, high: Positions) -> tuple[Vector, float]:
    """The w and b that bring w·x + b nearest to −1 on `low` and 1 on `high`, with w shrunk."""
    both = [*low, *high]
    weight, matrix = cloud.weigh(both), cloud.covariance(both, lower=True)
    share = cloud.weigh(high) / weight
    ridge = 0.15 * len(matrix) / len(cloud.records) / (weight / sum(cloud.weights) or 1.0)
    for i, row in enumerate(matrix):
        row[i] += ridge
    start = cloud.mean(low)
    gap = shifted(cloud.mean(high), -1, start)
    (w,) = solve(matrix, [[2 * share * (1 - share) * x for x in gap]])
    return w, 2 * share - 1 - dot(w, shifted(start, share, gap))


@dataclass(frozen=True)
class MaxMargin(_Pairwise):
    """The normal of a linear support vector machine for pairs of classes.  [DIR-14]"""

    steps: int = 8

    def _widest(self, cloud: Cloud, low: range, high: range) -> Vector:
        """Newton's method on the squared hinge: fit the records in the margin, until they stay."""
        sides = [cloud.points[side.start : side.stop] for side in (low, high)]
        squares = [[length * length for length in starmap(hypot, side)] for side in sides]
        inside = list(low), list(high)
        for _ in range(self.steps):
            (w, b), before = _least_squares(cloud, *inside), inside
            below, above = map(dots_around, sides, squares, (w, w), (-1 - b, 1 - b))
            inside = (
                [i for i, value in zip(low, below, strict=True) if value + b > -1],
                [i for i, value in zip(high, above, strict=True) if value + b < 1],
            )
            if inside == before or not all(inside):
                break
        return w

    def directions(self, cloud: Cloud, rules: Dialect) -> Iterable[Vector]:
        members = cloud.members
        return [self._widest(cloud, members[a], members[b]) for a, b in self._pairs(cloud)]
