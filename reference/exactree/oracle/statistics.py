"""What the sweep adds up, and the score in floats after each row."""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, repeat
from math import log2
from operator import itemgetter, mul

from exactree import criteria
from exactree.candidate import Split
from exactree.criteria import GINI, Criterion
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.partitions import grouping_contenders
from exactree.splits import candidates

# Past this weight, a product of counts could leave the range of a double.
MAX_WEIGHT = 2**200


class Statistic(ABC):
    """Something that each row has and that adds up, such as class weights.  [SWEEP-1]"""

    records: Records
    error: float  # no float score is farther than this from the exact one

    @property
    @abstractmethod
    def unit(self) -> float:
        """The float scores are the criterion's times this."""

    @abstractmethod
    def sums(self, rows: Sequence[int]) -> tuple[int, ...]:
        """The exact sum over some rows: one row of a split's table."""

    @abstractmethod
    def scores(self, order: Sequence[int]) -> list[float]:
        """The score of cutting these rows after each but the last. Other rows are set aside."""

    @abstractmethod
    def score(self, split: Split) -> float: ...

    @abstractmethod
    def large_enough(self, order: Sequence[int], rules: Dialect) -> range:
        """How many of these may lie on the left, for both children to be large enough."""

    def is_unbeatable(self, split: Split) -> bool:
        return False

    def reaching(self, order: Sequence[int], least: float) -> list[tuple[float, int]]:
        """The scores of at least `least`, each with the number of rows on its left."""
        if max(scores := self.scores(order)) < least:
            return []
        return [(score, cut) for cut, score in enumerate(scores, 1) if score >= least]

    def groupings(
        self, column: int, rules: Dialect, slack: float, least: float, *, ties: bool
    ) -> list[Split]:
        """A nominal or ordinal column's candidates, but for any that score below `least`."""
        return candidates(self.records, column, rules)


# Each function below takes the class and the weight of each row in order, and each class's total.
# It gives the gain times the weight, with the rows up to each but the last on the left.
Gains = Callable[[Sequence[int], Sequence[int], Sequence[int]], list[float]]


def gini_gains(labels: Sequence[int], weights: Sequence[int], totals: Sequence[int]) -> list[float]:
    """ΣL²/l + ΣR²/r − ΣT²/W. Only the divisions round.  [SWEEP-2]"""
    counts, left, right = [0] * len(totals), 0, sum(totals)
    left_squares, right_squares = 0, sum([total * total for total in totals])
    parent, gains = right_squares / right, []
    for label, weight in zip(labels[:-1], weights, strict=False):
        count = counts[label]
        counts[label] = count + weight
        growth = weight * (count + count + weight)
        left_squares += growth
        right_squares += growth - 2 * weight * totals[label]
        left += weight
        right -= weight
        gains.append(left_squares / left + right_squares / right - parent)
    return gains


def gini_factors(weights: Sequence[int]) -> list[float]:
    """With two classes the gain is D²·2/(W·l·r), where D adds up `gini_steps`.  [SWEEP-2]"""
    whole = sum(weights)
    return [2 / (whole * left * (whole - left)) for left in accumulate(weights[:-1])]


def gini_steps(first: int, second: int) -> tuple[int, int]:
    """What a unit of each class adds to D = aB − bA, for classes of the totals A and B."""
    return second, -first


def entropy_gains(
    labels: Sequence[int], weights: Sequence[int], totals: Sequence[int]
) -> list[float]:
    """With f(x) = x·log₂x, it is Σf(L) + Σf(R) − f(l) − f(r) − Σf(T) + f(W).  [SWEEP-2]"""
    counts, left, right = [0] * len(totals), 0, sum(totals)
    terms = [total * log2(total or 1) for total in totals]  # f(L) + f(R) of each class
    running, gains = right * log2(right), []
    for label, weight in zip(labels[:-1], weights, strict=False):
        counts[label] = count = counts[label] + weight
        rest = totals[label] - count
        term = count * log2(count) + rest * log2(rest or 1)
        running += term - terms[label]
        terms[label] = term
        left += weight
        right -= weight
        gains.append(running - left * log2(left) - right * log2(right))
    return gains


def error_gains(
    labels: Sequence[int], weights: Sequence[int], totals: Sequence[int]
) -> list[float]:
    """max L + max R − max T, in integers.  [SWEEP-2]"""
    left, right, gains = [0] * len(totals), list(totals), []
    for label, weight in zip(labels[:-1], weights, strict=False):
        left[label] += weight
        right[label] -= weight
        gains.append(float(max(left) + max(right) - max(totals)))
    return gains


GAINS: dict[criteria.Impurity, Gains] = {
    criteria.gini: gini_gains,
    criteria.entropy: entropy_gains,
    criteria.classification_error: error_gains,
}


# Small nodes repeat their tables, and a drawn column asks again for its rival's score.
_rough = lru_cache(1024)(Criterion.rough)


@dataclass
class ClassWeights(Statistic):
    """The statistic of a classifier. Its float scores are times the node's scaled weight."""

    records: Records
    criterion: Criterion
    error: float

    @classmethod
    def of(cls, records: Records, criterion: Criterion) -> ClassWeights | None:
        """None where no bound on the float error is proved.  [SWEEP-3]"""
        weight = sum(records.scaled_counts)
        if criterion.impurity not in GAINS or weight > MAX_WEIGHT:
            return None
        error = weight * criteria.rough_error(len(records), weight)
        if not criterion.is_ratio:
            return cls(records, criterion, error)
        lightest = min(records.weigh([row]) for row in records.rows)
        is_proved = lightest > 8 * error
        return cls(records, criterion, 8 * error / lightest * weight) if is_proved else None

    @cached_property
    def _labels(self) -> dict[int, int]:
        labels: dict[int, int] = {}
        for label, rows in self.records.by_class.items():
            labels.update(zip(rows, repeat(label)))
        return labels

    def _weights(self, rows: Sequence[int]) -> list[int]:
        weights = self.records.weights
        return [1] * len(rows) if weights is None else list(map(weights.__getitem__, rows))

    def sums(self, rows: Sequence[int]) -> tuple[int, ...]:
        counts, labels = [0] * len(self.records.scaled_counts), self._labels
        for row, weight in zip(rows, self._weights(rows), strict=True):
            counts[labels[row]] += weight
        return tuple(counts)

    @cached_property
    def _steps(self) -> dict[int, int]:
        records, steps = self.records, dict[int, int]()
        units = gini_steps(*filter(None, records.scaled_counts))
        for unit, rows in zip(units, records.by_class.values(), strict=True):
            steps.update(zip(rows, map(mul, self._weights(rows), repeat(unit)), strict=True))
        return steps

    @property
    def unit(self) -> float:
        return sum(self.records.scaled_counts)

    def score(self, split: Split) -> float:
        return _rough(self.criterion, split.table, split.aside) * self.unit

    def groupings(
        self, column: int, rules: Dialect, slack: float, least: float, *, ties: bool
    ) -> list[Split]:
        least = max(least / self.unit, 0)
        return grouping_contenders(self.records, column, rules, slack, least=least, ties=ties)

    def is_unbeatable(self, split: Split) -> bool:
        """No gain is above the node's whole impurity, which a perfect split gains."""
        return split.is_perfect and not self.criterion.is_ratio

    def large_enough(self, order: Sequence[int], rules: Dialect) -> range:
        """[STOP-3]"""
        left = right = rules.min_leaf
        if least := rules.least_weight(self.records.scale):
            weights = self._weights(order)
            left = max(left, bisect_left(list(accumulate(weights)), least) + 1)
            right = max(right, bisect_left(list(accumulate(weights[::-1])), least) + 1)
        return range(left, len(order) - right + 1)

    def scores(self, order: Sequence[int]) -> list[float]:
        records = self.records
        if self.criterion is GINI and len(records.by_class) == 2 and len(order) == records.size:
            factors = gini_factors(self._weights(order))
            sums = accumulate(itemgetter(*order)(self._steps))
            return [d * d * factor for factor, d in zip(factors, sums, strict=False)]
        weights = self._weights(order)
        totals = records.scaled_counts if len(order) == len(records) else self.sums(order)
        labels = list(map(self._labels.__getitem__, order))
        gains = GAINS[self.criterion.impurity](labels, weights, totals)
        if not self.criterion.is_ratio:
            return gains
        whole, known = sum(records.scaled_counts), sum(totals)
        return [
            gain / sum([n / whole * log2(whole / n) for n in (n, known - n, whole - known) if n])
            for gain, n in zip(gains, accumulate(weights), strict=False)
        ]
