"""Thresholds that are training values, as C4.5 and J48 place them."""

import math
from abc import ABC, abstractmethod
from array import array
from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction
from operator import itemgetter
from typing import ClassVar

from exactree.candidate import Gap
from exactree.conventions import Midpoint
from exactree.data import Table
from exactree.exact import Rational, decimal_value
from exactree.tree import Hyperplane, Normal

Ascending = list[tuple[float, int]]


class Snapped(ABC):
    """A value of the whole training column, from the lower half of the gap."""

    clause: ClassVar[str]

    @abstractmethod
    def value(self, below: float, above: float, column: Ascending) -> float: ...

    @abstractmethod
    def test_at(self, normal: Normal, value: float) -> Hyperplane: ...

    def __call__(self, normal: Normal, gap: Gap, table: Table) -> Hyperplane:
        if gap.above is None or normal.axis is None:
            return Midpoint()(normal, gap, table)
        value = self.value(gap.below, gap.above, table.ascending(normal.axis))
        test = self.test_at(normal, value)
        is_in_gap = gap.below <= test.last_passing(None) < gap.above
        return test if is_in_gap else self.test_at(normal, gap.below)

    def objection(self, test: Hyperplane, gap: Gap, table: Table) -> str | None:
        return None if test.threshold == self(test.normal, gap, table).threshold else self.clause


def _single(value: float) -> float:
    return array("f", [value])[0]


@dataclass(frozen=True)
class SnappedInSinglePrecision(Snapped):
    """The largest training value that is at most the float32 midpoint.  [C45-7]"""

    clause = "C45-7"

    def value(self, below: float, above: float, column: Ascending) -> float:
        return column[bisect_right(column, (_single(below / 2 + above / 2), math.inf)) - 1][0]

    def test_at(self, normal: Normal, value: float) -> Hyperplane:
        """θ reads as the user wrote it, 0.6, and the margin makes up what the cast added."""
        spellings = (float(f"{value:.{digits}g}") for digits in range(1, 10))
        written = decimal_value(next((x for x in spellings if _single(x) == value), value))
        return Hyperplane(normal, written, margin=decimal_value(value) - written)


def _middle(below: float, above: float) -> float:
    middle = below / 2 + above / 2
    return below if middle == above else middle


@dataclass(frozen=True)
class SnappedExactly(Snapped):
    """The largest training value that is at most the midpoint, as from Weka 3.8 on.  [J48-5]"""

    clause = "J48-5"

    def value(self, below: float, above: float, column: Ascending) -> float:
        return column[bisect_right(column, (_middle(below, above), math.inf)) - 1][0]

    def test_at(self, normal: Normal, value: float) -> Hyperplane:
        return Hyperplane(normal, decimal_value(value))


@dataclass(frozen=True)
class SnappedWithTolerance(Snapped):
    """Scan the rows for the largest value up to the midpoint, all within a tolerance.  [J48-5]"""

    tolerance: Rational
    clause = "J48-5"
    others = (SnappedExactly(),)  # which are legal too

    def objection(self, test: Hyperplane, gap: Gap, table: Table) -> str | None:
        """Either release's value, or one that the printed tree does not tell from it."""
        due = (each(test.normal, gap, table).threshold or 0 for each in (self, *self.others))
        is_due = any(abs(Fraction(test.threshold or 0) - value) <= self.tolerance for value in due)
        return None if is_due else self.clause

    def value(self, below: float, above: float, column: Ascending) -> float:
        small, middle = float(self.tolerance), _middle(below, above)
        end = bisect_right(column, False, key=lambda entry: entry[0] - middle >= small)
        # Only the last run of values that lie within the tolerance of each other can be picked.
        start = end - 1
        while start and column[start][0] - column[start - 1][0] <= small:
            start -= 1
        pick = -math.inf
        for value, _ in sorted(column[start:end], key=itemgetter(1)):
            if value - pick > small:
                pick = value
        return pick

    def test_at(self, normal: Normal, value: float) -> Hyperplane:
        """x − t < tolerance, where a value that lies on the limit goes as it does in doubles."""
        threshold = decimal_value(value)
        is_strict = float(threshold + self.tolerance) - value >= float(self.tolerance)
        return Hyperplane(normal, threshold, is_strict, Fraction(self.tolerance))
