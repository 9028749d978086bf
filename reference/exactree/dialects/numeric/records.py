"""The rows at one node of a numeric tree, and the float error of a learner's sums there."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from exactree.data import Counts, Dataset, Records
from exactree.dialects.numeric.losses import Drift, Loss, Newton, Squared
from exactree.exact import Rational


@dataclass(frozen=True, slots=True)
class Arithmetic:
    """How a learner computes, as far as its float error depends on it.  [DRIFT-1]"""

    sums: float = 2.0**-52  # the float epsilon of its sums
    scores: float = 2.0**-52  # and of its scores and values
    subtracts: bool = True  # a node's sums come from its ancestors', and not afresh from its rows
    padding: float = 0  # the most that it adds to a weight, to keep from dividing by zero


def _over(values: Sequence[float], rows: Sequence[int]) -> float:
    return sum(map(values.__getitem__, rows)) if values else 0.0


@dataclass(frozen=True)
class Summing:
    """The float error that comes of adding up a loss's terms over a tree's rows.  [DRIFT-1]"""

    loss: Loss
    arithmetic: Arithmetic
    rows: Sequence[int]

    @property
    def is_coarse(self) -> bool:
        """Whether the sums have less than double precision.  [DRIFT-5]"""
        return self.arithmetic.sums > Arithmetic().sums

    @cached_property
    def first_size(self) -> float:
        """Σ|g|, or Σw|y|."""
        return _over(self.loss.sizes[0], self.rows)

    @cached_property
    def loss_size(self) -> float:
        """The scale of the whole tree's loss: Σwy² or Σg²/h, and else Σw|y|."""
        if isinstance(self.loss, Squared | Newton):
            return _over(self.loss.lone_scores, self.rows)
        return self.first_size

    @cached_property
    def most_gain(self) -> Fraction:
        """What a tree would gain by giving each row a leaf, were there no penalty.  [DRIFT-5]"""
        loss = self.loss
        rows = list(map(loss.statistics.__getitem__, self.rows))
        if not isinstance(loss, Newton):
            return Fraction(float(loss.mass(sum(rows))))
        G, H = loss.sums(sum(rows))
        parts = ((g - h * G / H) ** 2 / h for g, h in map(loss.sums, rows) if h)
        return Fraction(sum(float(min(part, 1e300)) for part in parts))

    @cached_property
    def _is_exact(self) -> list[bool]:
        """Small multiples of 1/256 add up without error, in any order."""
        return [
            all(float(256 * size).is_integer() for size in sizes)
            and 256 * sum(sizes) * self.arithmetic.sums <= 1
            and not self.arithmetic.padding
            for sizes in self.loss.sizes
        ]

    def _of_adding(self, rows: Sequence[int]) -> list[float]:
        factor = 2 * (len(rows) + 2) * self.arithmetic.sums
        pairs = zip(self.loss.sizes, self._is_exact, strict=True)
        return [0.0 if is_exact else factor * _over(sizes, rows) for sizes, is_exact in pairs]

    @cached_property
    def _of_a_level(self) -> list[float]:
        return self._of_adding(self.rows)

    def drift(self, rows: Sequence[int], parent_rows: Sequence[int], depth: int) -> Drift:
        if self.arithmetic.subtracts:
            errors = [(depth + 1) * error for error in self._of_a_level]
        else:
            errors = self._of_adding(parent_rows)
        for place, of_rows in enumerate(self.loss.errors):  # [DRIFT-2]
            errors[place] += _over(of_rows, rows)
        first, weight, own = errors
        return Drift(first, weight + self.arithmetic.padding, own, 4 * self.arithmetic.scores)


@dataclass(eq=False)
class NumericRecords(Records):
    """Records of one class, whose weights are a loss's statistics.  [LOSS-5]"""

    summing: Summing = field(repr=False)
    parent_rows: Sequence[int] = field(repr=False)
    depth: int = 0

    def __post_init__(self) -> None:
        self.scaled_counts, self.size = (self.weigh(self.rows),), len(self.rows)

    @classmethod
    def root(cls, data: Dataset, summing: Summing) -> NumericRecords:
        loss, rows = summing.loss, list(summing.rows)
        return cls(data, {0: rows}, loss.statistics, loss.scale, summing, rows)

    def subset(self, by_class: dict[int, list[int]]) -> NumericRecords:
        shared = self.weights, self.scale, self.summing
        return NumericRecords(self.data, by_class, *shared, self.rows, self.depth + 1)

    @property
    def rows(self) -> list[int]:
        return self.by_class.get(0, [])

    @property
    def loss(self) -> Loss:
        return self.summing.loss

    @property
    def total(self) -> int:
        return self.scaled_counts[0]

    def unscaled(self, counts: Iterable[int]) -> Counts:
        return self.loss.sums(sum(counts))

    @property
    def weight(self) -> Rational:
        return self.counts[1]

    @property
    def is_pure(self) -> bool:
        keys, rows = self.loss.keys, self.rows
        return bool(rows) and all(keys[row] == keys[rows[0]] for row in rows)

    @cached_property
    def drift(self) -> Drift:
        return self.summing.drift(self.rows, self.parent_rows, self.depth)


def numeric(records: Records) -> NumericRecords:
    assert isinstance(records, NumericRecords)
    return records
