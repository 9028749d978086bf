"""What the sweep adds up, and the score in floats after each row."""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from math import inf, log2

from exactree import criteria
from exactree.candidate import Split
from exactree.criteria import Criterion
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.partitions import grouping_contenders
from exactree.splits import candidates

# Past this weight, a product of counts could leave the range of a double.
MAX_WEIGHT = 2**200
# Past so many rows in the table and at the node, sets and lists outgrow the processor's cache.
PACKED_TABLE, PACKED_NODE = 25_000, 2000

Labels = bytearray | dict[int, int]  # each row's class
Hopeful = list[tuple[float, int]]  # scores, each with the number of rows on its left


def is_packed(records: Records) -> bool:
    """Whether to keep what is known of these rows in bytes and arrays."""
    return records.size > PACKED_NODE and len(records.data) > PACKED_TABLE


class Statistic(ABC):
    """Something that each row has and that adds up, such as class weights.  [SWEEP-1]"""

    records: Records
    error: float  # no float score is farther than this from the exact one
    unit: float  # the float scores are the criterion's times this
    _rival: Split | None = None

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

    def least_lead(self, split: Split) -> float:
        """Any better split scores at least this much more."""
        return 0

    def to_beat(self, rival: Split) -> float:
        """What a better split scores at least. Each drawn column asks again.  [SWEEP-5]"""
        if rival is not self._rival:
            lead = self.least_lead(rival)
            self._rival, self._to_beat = rival, lead if lead == inf else self.score(rival) + lead
        return self._to_beat

    def reaching(self, order: Sequence[int], least: float) -> Hopeful:
        """The scores of at least `least`, and perhaps some just below."""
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


_rough = lru_cache(1024)(Criterion.rough)  # small nodes repeat their tables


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

    def __post_init__(self) -> None:
        records = self.records
        in_bytes = is_packed(records) and len(records.scaled_counts) <= 256
        labels: Labels = bytearray(len(records.data)) if in_bytes else {}
        for label, rows in records.by_class.items():
            for row in rows:
                labels[row] = label
        self._labels, self.unit = labels, sum(records.scaled_counts)

    def _weights(self, rows: Sequence[int]) -> list[int]:
        weights = self.records.weights
        return [1] * len(rows) if weights is None else list(map(weights.__getitem__, rows))

    def sums(self, rows: Sequence[int]) -> tuple[int, ...]:
        counts, labels = [0] * len(self.records.scaled_counts), self._labels
        for row, weight in zip(rows, self._weights(rows), strict=True):
            counts[labels[row]] += weight
        return tuple(counts)

    def score(self, split: Split) -> float:
        return _rough(self.criterion, split.table, split.aside) * self.unit

    def groupings(
        self, column: int, rules: Dialect, slack: float, least: float, *, ties: bool
    ) -> list[Split]:
        least = max(least / self.unit, 0)
        return grouping_contenders(self.records, column, rules, slack, least=least, ties=ties)

    def least_lead(self, split: Split) -> float:
        """No gain is above the node's whole impurity, which a perfect split gains.  [SWEEP-5]"""
        can_be = len(self.records.by_class) == len(split.table) and not self.criterion.is_ratio
        return inf if can_be and split.is_perfect else 0

    def large_enough(self, order: Sequence[int], rules: Dialect) -> range:
        """[STOP-3]"""
        left = right = rules.min_leaf
        if least := rules.least_weight(self.records.scale):
            weights = self._weights(order)
            left = max(left, bisect_left(list(accumulate(weights)), least) + 1)
            right = max(right, bisect_left(list(accumulate(weights[::-1])), least) + 1)
        return range(left, len(order) - right + 1)

    def scores(self, order: Sequence[int]) -> list[float]:
        records, weights = self.records, self._weights(order)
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
