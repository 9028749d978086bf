"""Directions that lead from one class to another."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import nlargest
from itertools import combinations
from operator import mul

from exactree.directions.cloud import Cloud
from exactree.directions.estimated import Estimated
from exactree.directions.linear import Vector, dot, shifted, solve
from exactree.splits import Terms


def within_classes(cloud: Cloud) -> list[list[float]]:
    """The pooled covariance's lower triangle: the whole, less that of the class means."""
    means = list(zip(*cloud.class_means, strict=True))
    weighted = [[p * m for p, m in zip(cloud.class_shares, mean, strict=True)] for mean in means]
    return [
        [entry - dot(a, b) for entry, b in zip(row[: i + 1], means, strict=False)]
        for i, (row, a) in enumerate(zip(cloud.covariance(), weighted, strict=True))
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

    def directions(self, cloud: Cloud, terms: Terms) -> Iterable[Vector]:
        return self._gaps(cloud)


@dataclass(frozen=True)
class LDA(_Pairwise):
    """Fisher's discriminant for pairs of classes, shrunk towards mₐ − m_b.  [DIR-7]"""

    shrinkage: float = 1
    with_means: bool = False  # whether to list the limit of the shrinking, mₐ − m_b, as well

    def directions(self, cloud: Cloud, terms: Terms) -> Iterable[Vector]:
        matrix = within_classes(cloud)
        for i, row in enumerate(matrix):
            row[i] += 0.001 + self.shrinkage * len(matrix) / len(cloud.records)
        gaps = self._gaps(cloud)
        return [*solve(matrix, gaps), *(gaps if self.with_means else ())]


# A record as (pattern vector, side ±1, weight).
_Example = tuple[Vector, int, float]


def _least_squares(examples: list[_Example], ridge: float) -> Vector:
    """The plane in form (1) whose residuals come nearest to the sides, with its normal shrunk."""
    columns = list(zip(*(pattern for pattern, _, _ in examples), strict=True))
    _, sides, weights = zip(*examples, strict=True)
    weighted = [list(map(mul, weights, column)) for column in columns]
    lower = [[dot(a, b) for b in columns[: i + 1]] for i, a in enumerate(weighted)]
    for row in lower[:-1]:
        row[-1] += ridge
    return solve(lower, [[dot(column, sides) for column in weighted]])[0]


def _widest_margin(examples: list[_Example], ridge: float, steps: int) -> Vector:
    """Newton's method on the squared hinge: fit the records inside the margin, until they stay."""
    inside = examples
    for _ in range(steps):
        plane, before = _least_squares(inside, ridge), inside
        inside = [example for example in examples if example[1] * dot(plane, example[0]) < 1]
        if inside == before or not inside:
            break
    return plane[:-1]


@dataclass(frozen=True)
class MaxMargin(_Pairwise):
    """The normal of a linear support vector machine for pairs of classes.  [DIR-14]"""

    steps: int = 8

    def directions(self, cloud: Cloud, terms: Terms) -> Iterator[Vector]:
        records, points = cloud.records, cloud.points()
        labels, total = list(records.by_class), sum(records.scaled_counts)
        for a, b in self._pairs(cloud):
            sides = {labels[a]: -1, labels[b]: 1}
            examples: list[_Example] = [
                ((*point, 1.0), sides[label], weight * len(records) / total)
                for point, label, weight in points
                if label in sides
            ]
            yield _widest_margin(examples, 0.15 * len(cloud.columns), self.steps)
