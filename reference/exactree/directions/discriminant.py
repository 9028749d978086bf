"""Directions that lead from one class to another."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from exactree.directions.cloud import Cloud
from exactree.directions.estimated import Estimated
from exactree.directions.linear import Matrix, Vector, dot, shifted, solve
from exactree.splits import Terms


def within_classes(cloud: Cloud) -> list[list[float]]:
    """The pooled covariance: the whole, less that of the class means."""
    means = list(zip(*cloud.class_means, strict=True))
    weighted = [[p * m for p, m in zip(cloud.class_shares, mean, strict=True)] for mean in means]
    return [
        [entry - dot(a, b) for entry, b in zip(row, means, strict=True)]
        for row, a in zip(cloud.covariance(), weighted, strict=True)
    ]


def _differences(vectors: Matrix) -> Iterable[Vector]:
    return (shifted(a, -1, b) for a, b in combinations(vectors, 2))


@dataclass(frozen=True)
class MeanDifferences(Estimated):
    """mₐ − m_b for each pair of classes.  [DIR-6]"""

    def directions(self, cloud: Cloud, terms: Terms) -> Iterable[Vector]:
        return _differences(cloud.class_means)


@dataclass(frozen=True)
class LDA(Estimated):
    """Fisher's discriminant for each pair of classes, shrunk towards mₐ − m_b.  [DIR-7]"""

    def directions(self, cloud: Cloud, terms: Terms) -> Iterable[Vector]:
        matrix = within_classes(cloud)
        for i, row in enumerate(matrix):
            row[i] += 0.001 + len(matrix) / len(cloud.records)
        return _differences(solve(matrix, cloud.class_means))
