"""What the sweep adds up for a numeric tree, and the gain in floats at each cut."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from heapq import heappop, heappush
from itertools import accumulate

from exactree.candidate import Split
from exactree.dialect import Dialect
from exactree.dialects.numeric import NumericDialect
from exactree.dialects.numeric.losses import Absolute, Newton, Poisson, Summed
from exactree.dialects.numeric.records import NumericRecords
from exactree.oracle.statistics import Hopeful, Statistic

# Past this many bits, the square of a sum could leave the range of a double.
MAX_BITS = 480
# More than the relative error of three scores and their difference.  [LOSS-7]
ROUNDING = 2.0**-47

# From the totals on the left, the whole and its score: the gains in floats, times the loss's scale.
Scores = Callable[[Sequence[int], int, float], list[float]]


def quotient_scores(loss: Summed, l2: int) -> Scores:
    """G²/(H + λ), which is also S²/W.  [LOSS-7]"""
    high, low, mask, inf = loss.first_shift, loss.weight_shift, loss.weight_mask, math.inf

    def scores(lefts: Sequence[int], whole: int, parent: float) -> list[float]:
        G, H = loss.scaled_first(whole), loss.scaled_weight(whole) + l2
        return [
            (a := float(g := left >> high)) * a / ((h := left >> low & mask) + l2 or inf)
            + (b := float(G - g)) * b / (H - h or inf)
            - parent
            for left in lefts
        ]

    return scores


def _both_sides(
    score: Callable[[int], float], lefts: Sequence[int], whole: int, parent: float
) -> list[float]:
    return [score(left) + score(whole - left) - parent for left in lefts]


def penalised_scores(loss: Newton) -> Scores:
    """w(2T − (H + λ)w), for T = |G| − α and the size w of the step.  [LOSS-7]"""
    cap = math.inf if loss.rough.cap is None else loss.rough.cap

    def score(total: int) -> float:
        T = float(max(abs(loss.scaled_first(total)) - loss.scaled_l1, 0))
        curve = float(loss.scaled_weight(total) + loss.scaled_l2)
        w = min(T / curve, cap) if curve else 0.0
        return w * (2 * T - curve * w)

    return partial(_both_sides, score)


def poisson_scores(loss: Summed) -> Scores:
    """S·ln(S/W).  [LOSS-7]"""

    def score(total: int) -> float:
        S = float(loss.scaled_first(total))
        return S and S * math.log(S / loss.scaled_weight(total))

    return partial(_both_sides, score)


def _scores_and_bound(loss: Summed, rows: Sequence[int], total: int) -> tuple[Scores, float]:
    """The scores in floats; and a bound on the sum of their sizes, over any parts of the rows."""
    if isinstance(loss, Poisson):
        return poisson_scores(loss), float(loss.scaled_first(total)) * (loss.bits + 1)
    bound = sum(map(loss.lone_scores.__getitem__, rows)) * loss.scale
    if not isinstance(loss, Newton):
        return quotient_scores(loss, 0), bound
    if loss.penalty.l1 or loss.penalty.cap is not None:
        return penalised_scores(loss), bound
    return quotient_scores(loss, loss.scaled_l2), bound


@dataclass
class Totals(Statistic):
    """The statistic of a loss, for rows or for bins. With nothing to go by, it rules out no cut."""

    records: NumericRecords
    statistics: Sequence[int] | Mapping[int, int]
    error: float = math.inf
    # A node is searched again for its ties, and with float error on the learner's side.
    _known: dict[tuple[int, ...], tuple[list[float], float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        loss = self.records.loss
        weight = self.records.weight if loss.is_mean else 1
        self.unit = 1 if self.error == math.inf else float(loss.scale * weight)

    def sums(self, rows: Sequence[int]) -> tuple[int, ...]:
        return (sum(map(self.statistics.__getitem__, rows)),)

    def reaching(self, order: Sequence[int], least: float) -> Hopeful:
        if (known := self._known.get(key := tuple(order))) is None:
            known = self._known[key] = (scores := self.scores(order)), max(scores)
        scores, best = known
        return [(s, cut) for cut, s in enumerate(scores, 1) if s >= least] if best >= least else []

    def scores(self, order: Sequence[int]) -> list[float]:
        return [0.0] * (len(order) - 1)

    def score(self, split: Split) -> float:
        return 0.0

    def large_enough(self, order: Sequence[int], rules: Dialect) -> range:
        assert isinstance(rules, NumericDialect)
        lefts = [0, *accumulate(map(self.statistics.__getitem__, order))]
        whole, fits = lefts[-1], rules.is_large_enough
        stop = bisect_left(lefts, True, key=lambda left: not fits(whole - left))
        return range(bisect_left(lefts, True, key=fits), stop)


class TwoSums(Totals):
    """For a loss that two sums decide. The sums are exact, and only the last formula rounds."""

    def __init__(self, records: NumericRecords, statistics: Sequence[int] | Mapping[int, int]):
        assert isinstance(records.loss, Summed)
        self._scores, bound = _scores_and_bound(records.loss, records.rows, records.total)
        super().__init__(records, statistics, ROUNDING * bound)
        self._parent = self._alone(records.total)

    def _alone(self, total: int) -> float:
        return self._scores([total], total, 0)[0]

    def scores(self, order: Sequence[int]) -> list[float]:
        *lefts, whole = accumulate(map(self.statistics.__getitem__, order))
        return self._scores(lefts, whole, self._parent)

    def score(self, split: Split) -> float:
        return sum([self._alone(total) for (total,) in split.table]) - self._parent


def running_errors(values: Sequence[int], weights: Sequence[int]) -> list[int]:
    """The least Σw|y − m| of the first value, of the first two, and so on.  [LOSS-7]

    `lower` holds the values up to a median m, which is its greatest, and `upper` the others.
    """
    lower: list[tuple[int, int]] = []
    upper: list[tuple[int, int]] = []
    lead = moment = 0  # the sums of w and of wy in `lower`, less those in `upper`
    errors = []
    for y, w in zip(values, weights, strict=True):
        side = 1 if lower and y <= -lower[0][0] else -1
        heappush(lower if side > 0 else upper, (-side * y, w))
        lead, moment = lead + side * w, moment + side * w * y
        while lead < 0:
            y, w = heappop(upper)
            heappush(lower, (-y, w))
            lead, moment = lead + 2 * w, moment + 2 * w * y
        while lead >= 2 * lower[0][1]:
            y, w = heappop(lower)
            heappush(upper, (-y, w))
            lead, moment = lead - 2 * w, moment + 2 * w * y
        errors.append(-lower[0][0] * lead - moment)
    return errors


class Medians(Totals):
    """For absolute error. Its scores are whole numbers, and exact."""

    def __init__(self, records: NumericRecords):
        super().__init__(records, records.loss.statistics, 0)

    def scores(self, order: Sequence[int]) -> list[float]:
        loss = self.records.loss
        assert isinstance(loss, Absolute)
        y, w = [loss.targets.y[row] for row in order], [loss.targets.w[row] for row in order]
        *lefts, whole = running_errors(y, w)
        rights = running_errors(y[:0:-1], w[:0:-1])[::-1]
        return [whole - left - right for left, right in zip(lefts, rights, strict=True)]

    def score(self, split: Split) -> float:
        loss = self.records.loss
        gain = sum([loss.score(total) for (total,) in split.table]) - loss.score(self.records.total)
        return int(gain * loss.scale)  # type: ignore[arg-type]


def statistic_of(records: NumericRecords, histogram: Sequence[int] | None = None) -> Totals:
    """The statistic of a node's rows, or of the bins in its histogram."""
    loss = records.loss
    statistics = loss.statistics if histogram is None else histogram
    if loss.bits > MAX_BITS:
        return Totals(records, statistics)
    return TwoSums(records, statistics) if isinstance(loss, Summed) else Medians(records)
