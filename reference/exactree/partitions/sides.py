"""One side of a partition, and the shortlist on which floats keep those that could be best."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from math import inf, log2
from operator import add, mul, sub
from typing import NamedTuple

from exactree import criteria

Counts = Sequence[int]


class Side(NamedTuple):
    """Some of a column's values. Missing rows that join a child count as its last value."""

    mask: int  # a bit for each value, the highest for the first
    rows: int
    counts: tuple[int, ...]  # the scaled weight of each class that is present

    def plus(self, other: Side) -> Side:
        counts = tuple(map(add, self.counts, other.counts))
        return Side(self.mask | other.mask, self.rows + other.rows, counts)

    def minus(self, other: Side) -> Side:
        counts = tuple(map(sub, self.counts, other.counts))
        return Side(self.mask ^ other.mask, self.rows - other.rows, counts)


def union(sides: Iterable[Side]) -> Side:
    masks, rows, counts = zip(*sides, strict=True)
    return Side(sum(masks), sum(rows), tuple(map(sum, zip(*counts, strict=True))))


# A mass is an impurity times the share of the node's weight. Whole numbers are divided before
# anything else is done in floats, so no weight is too large.
Mass = Callable[[Counts, int], float]


def gini_mass(counts: Counts, weight: int) -> float:
    """[SPLIT-14]"""
    size = sum(counts)
    return (size * size - sum(map(mul, counts, counts))) / (size * weight) if size else 0.0


def entropy_mass(counts: Counts, weight: int) -> float:
    """[SPLIT-14]"""
    bits = log2(sum(counts) or 1)
    return sum([count / weight * (bits - log2(count)) for count in counts if count])


def error_mass(counts: Counts, weight: int) -> float:
    """[SPLIT-14]"""
    return (sum(counts) - max(counts)) / weight


MASSES: dict[criteria.Impurity, Mass] = {
    criteria.gini: gini_mass,
    criteria.entropy: entropy_mass,
    criteria.classification_error: error_mass,
}


class OverBudget(Exception):
    """A search has used all of its steps."""


@dataclass(slots=True)
class Column:
    """What every search of one column at one node shares."""

    mass: Mass
    weight: int  # of the node, with the rows that are set aside
    error: float  # of a gain in floats, and of a split information
    missing: int = 0  # the missing rows' bit, if they join a child
    steps: float = inf  # what is left of the budget

    def spend(self, steps: int = 1) -> None:
        """[SPLIT-7]"""
        self.steps -= steps
        if self.steps < 0:
            raise OverBudget

    def falls_short(
        self, values: Sequence[Counts], totals: Counts, least: float, *, is_ratio: bool
    ) -> bool:
        """Whether no grouping scores `least`: none gains more than a branch each.  [SPLIT-12]"""
        mass, weight = self.mass, self.weight
        if is_ratio:
            lightest = min(map(sum, values))
            least *= entropy_mass((lightest, weight - lightest), weight)
        loss = sum([mass(counts, weight) for counts in values])
        return loss > mass(totals, weight) - least + 2 * self.error


@dataclass(slots=True)
class Shortlist:
    """The partitions of `whole` that floats cannot tell from the best so far.  [SPLIT-14]

    A partition's loss is the mass of its two sides, so its gain is `parent` less its loss.
    """

    column: Column
    whole: Side
    is_ratio: bool = False
    least: float = 0  # some candidate's exact score is at least this
    min_rows: int = 1
    min_weight: int = 1
    kept: list[tuple[float, Side]] = field(default_factory=list)  # with their losses
    parent: float = field(init=False)
    size: int = field(init=False)

    def __post_init__(self) -> None:
        self.parent = self.column.mass(self.whole.counts, self.column.weight)
        self.size = sum(self.whole.counts)

    def has_room(self, rows: int, weight: int) -> bool:
        """Whether a side of this size leaves enough for the other.  [STOP-3]"""
        return self.whole.rows - rows >= self.min_rows and self.size - weight >= self.min_weight

    def admits(self, side: Side) -> bool:
        """[STOP-3]"""
        rows, weight = side.rows, sum(side.counts)
        return rows >= self.min_rows and weight >= self.min_weight and self.has_room(rows, weight)

    def divisor(self, size: int) -> float:
        """What the gain is divided by, where one side has this weight.  [GAIN-3] [MISS-2]"""
        weight = self.column.weight
        branches = size, self.size - size, weight - self.size
        return entropy_mass(branches, weight) if self.is_ratio else 1

    def cutoff(self, size: int) -> float:
        """The highest loss that contends, where the lighter side has this weight or more."""
        return self.parent - self.least * self.divisor(size) + 2 * self.column.error

    def loss(self, counts: Counts) -> float:
        mass, weight = self.column.mass, self.column.weight
        return mass(counts, weight) + mass(list(map(sub, self.whole.counts, counts)), weight)

    def offer(self, side: Side) -> None:
        loss, size, error = self.loss(side.counts), sum(side.counts), self.column.error
        if loss <= self.cutoff(size) and self.admits(side):
            self.kept.append((loss, side))
            surely = (self.parent - loss - error) / (self.divisor(size) + error)
            self.least = max(self.least, surely)

    def survivors(self) -> list[Side]:
        return [side for loss, side in self.kept if loss <= self.cutoff(sum(side.counts))]

    def masks(self) -> set[int]:
        return {side.mask for side in self.survivors()}
