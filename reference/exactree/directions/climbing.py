"""OC1's search: climb by one coefficient at a time, and jump at random when none helps."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import pairwise
from math import inf

from exactree.dialect import Dialect
from exactree.directions.cloud import Cloud
from exactree.directions.estimated import Estimated
from exactree.directions.linear import Matrix, Vector, dots, shifted

# Of the rows on the negative side: their number, and the weight of each class. Lower is better.
Loss = Callable[[int, tuple[int, ...]], float]


def _loss(cloud: Cloud, rules: Dialect) -> Loss:
    records = cloud.records

    @cache
    def loss(rows: int, left: tuple[int, ...]) -> float:
        table = left, [all_ - part for all_, part in zip(records.scaled_counts, left, strict=True)]
        if not rules.admits((rows, len(records) - rows), table, records.scale):
            return inf
        return -rules.criterion.rough(table)

    return loss


@dataclass(frozen=True)
class _Landscape:
    """The loss of every hyperplane in form (1), whose pattern vectors end in a 1."""

    values: Callable[[tuple[float, ...]], Vector]  # a plane's product with each pattern
    classes: Sequence[tuple[int, int]]  # each pattern's class and weight
    class_count: int
    loss: Loss

    def best_along(self, plane: Vector, way: Vector) -> tuple[float, Vector]:
        """The best of the planes plane + t·way. As t rises, each row changes side at most once."""
        rows, left, crossings = 0, [0] * self.class_count, []
        values, rates = self.values(tuple(plane)), self.values(tuple(way))
        for value, rate, (label, weight) in zip(values, rates, self.classes, strict=True):
            if rate > 0 or (not rate and value <= 0):
                rows, left[label] = rows + 1, left[label] + weight
            if rate:
                crossings.append((-value / rate, -1 if rate > 0 else 1, label, weight))
        crossings.sort()
        best = inf, 0.0
        for (t, change, label, weight), (after, _, _, _) in pairwise(crossings):
            rows, left[label] = rows + change, left[label] + change * weight
            if t < after and (loss := self.loss(rows, tuple(left))) <= best[0]:
                best = min(best, (loss, (t + after) / 2))
        return best[0], shifted(plane, best[1], way)

    def climb(self, start: Vector, axes: Matrix, jumps: Callable[[], Matrix]) -> Vector:
        """Take every step that helps. The loss only falls, so this ends."""
        loss, plane = self.best_along(start, axes[-1])
        is_stuck = False
        while True:
            before = loss
            for way in jumps() if is_stuck else axes:
                if (step := self.best_along(plane, way))[0] < loss:
                    loss, plane = step
            if is_stuck and loss == before:
                return plane
            is_stuck = loss == before


@dataclass(frozen=True)
class HillClimbing(Estimated):
    """A local optimum from the best axis, and one from each random start.  [DIR-9]"""

    restarts: int = 2
    jumps: int = 5
    seed: int = 0

    def directions(self, cloud: Cloud, rules: Dialect) -> Iterator[Vector]:
        labels = [label for label, rows in cloud.records.by_class.items() for _ in rows]
        size, source = len(cloud.columns) + 1, random.Random(self.seed)
        patterns = [(*point, 1.0) for point in cloud.points]
        land = _Landscape(
            lru_cache(2 * size + self.jumps)(partial(dots, patterns)),  # the axes keep coming back
            list(zip(labels, cloud.weights, strict=True)),
            len(cloud.records.scaled_counts),
            _loss(cloud, rules),
        )
        axes = [[float(i == j) for i in range(size)] for j in range(size)]

        def drawn(count: int) -> Matrix:
            return [[2 * source.random() - 1 for _ in range(size)] for _ in range(count)]

        best_axis = min(axes[:-1], key=lambda axis: land.best_along(axis, axes[-1])[0])
        for start in [best_axis, *drawn(self.restarts)]:
            yield land.climb(start, axes, lambda: drawn(self.jumps))[:-1]
