"""Test conditions: what a branch asks of a record."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

from exactree.data import Table
from exactree.exact import Rational, largest_double, rational
from exactree.tree.normal import Normal, canonical_factor, terms_of

# Deals rows into one list for each child, and a last list for those that the test cannot place.
Dealer = Callable[[Sequence[int]], list[list[int]]]


@dataclass(frozen=True, slots=True)
class Hyperplane:
    """The test w·x ≤ θ, or w·x < θ if strict. A record that passes goes to child 0.  [GEO-2]

    A threshold of None is +∞: every known value passes, which sets missing against known.
    `margin` is a peer's own tolerance, which its test adds to θ.
    """

    normal: Normal
    threshold: Rational | None
    strict: bool = False
    margin: Rational = 0
    _last_double: float | None = field(default=None, init=False, compare=False, repr=False)

    @classmethod
    def of(
        cls,
        weights: Iterable[object] | Mapping[int, object],
        threshold: object,
        *,
        strict: bool = False,
    ) -> tuple[Hyperplane, bool]:
        """The canonical form of a test, and whether that swapped its two children.  [TIE-2]"""
        terms = terms_of(weights)
        factor = canonical_factor(terms)
        swapped = factor < 0
        theta = None if threshold is None or threshold == math.inf else rational(threshold) * factor
        if theta is None:
            return cls(Normal.of(dict(terms)), None), False
        return cls(Normal.of(dict(terms)), theta, strict != swapped), swapped

    @property
    def arity(self) -> int:
        return 2

    def last_passing(self, denominator: int | None) -> float:
        """The largest value of a `Projection` with this denominator that passes the test."""
        if self.threshold is None:
            return math.inf
        if denominator is not None:
            bound = Fraction(self.threshold + self.margin) * denominator
            return math.ceil(bound) - 1 if self.strict else math.floor(bound)
        if (last := self._last_double) is None:
            theta = self.threshold + self.margin if self.margin else self.threshold
            last = largest_double(theta, strict=self.strict)
            object.__setattr__(self, "_last_double", last)
        return last

    def dealer(self, table: Table) -> Dealer:
        if self.normal.axis is not None:
            return partial(_deal, table.columns[self.normal.axis], self.last_passing(None))

        def deal(rows: Sequence[int]) -> list[list[int]]:
            projection = self.normal.project(table, rows)
            return _deal(projection.values, self.last_passing(projection.denominator), rows)

        return deal


def _deal(
    values: Sequence[float] | Mapping[int, float], last: float, rows: Sequence[int]
) -> list[list[int]]:
    left: list[int] = []
    right: list[int] = []
    unplaced: list[int] = []
    for row in rows:
        if (value := values[row]) <= last:
            left.append(row)
        elif value > last:
            right.append(row)
        else:
            unplaced.append(row)
    return [left, right, unplaced]


@dataclass(frozen=True, slots=True)
class Grouping:
    """A nominal or ordinal test: child j takes the values in group j.  [SPLIT-1]"""

    attribute: int
    groups: tuple[tuple[int, ...], ...]

    @property
    def arity(self) -> int:
        return len(self.groups)

    def dealer(self, table: Table) -> Dealer:
        column = table.columns[self.attribute]
        child_of: dict[float, int] = {v: j for j, group in enumerate(self.groups) for v in group}

        def deal(rows: Sequence[int]) -> list[list[int]]:
            hands: list[list[int]] = [[] for _ in range(self.arity + 1)]
            for row in rows:
                hands[child_of.get(column[row], -1)].append(row)
            return hands

        return deal


Condition = Hyperplane | Grouping
