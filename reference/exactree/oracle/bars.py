"""Gini: hold each position to a bar, and score only those that reach it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import prod, ulp
from operator import mul

from exactree.candidate import Split
from exactree.oracle.statistics import ClassWeights, Hopeful, Labels

# Up to this weight, doubles hold 4W² and every smaller whole number.
MAX_WEIGHT = 2**25


def of_two(
    labels: Labels, W: float, steps: list[float], half: float, order: Sequence[int]
) -> Hopeful:
    """2D²/(Wlr) ≥ s just if D² ≥ lr·sW/2, where D = aW − lA adds up.  [SWEEP-4]"""
    D, left, found = 0.0, 0.0, []
    for row in order:
        D += steps[labels[row]]
        left += 1.0
        if half * left * (W - left) <= D * D and left < W:
            found.append((2 * D * D / (W * left * (W - left)), int(left)))
    return found


def of_many(
    labels: Labels, W: float, steps: list[float], Z: float, bar: float, order: Sequence[int]
) -> Hopeful:
    """ΣL²/l + ΣR²/r ≥ S just if WΣL² ≥ lZ, where Z = ΣL² − ΣR² + Sr adds up.  [SWEEP-4]

    `Z` starts with no row on the left, and `bar` is S less the parent's ΣT²/W.
    """
    odd, squares, left, found = [1.0] * len(steps), 0.0, 0.0, []  # 2L + 1, ΣL² and l
    for row in order:
        label = labels[row]
        squares += (step := odd[label])
        odd[label] = step + 2.0
        Z += steps[label]
        left += 1.0
        if W * squares >= left * Z and left < W:
            found.append((squares / left + (squares - Z) / (W - left) + bar, int(left)))
    return found


def of_weighted(
    rows: dict[int, tuple[int, float]],
    W: float,
    steps: list[float],
    Z: float,
    bar: float,
    order: Sequence[int],
) -> Hopeful:
    """The same, for `rows` that each have a class and a weight.  [SWEEP-4]"""
    counts, squares, left, found = [0.0] * len(steps), 0.0, 0.0, []
    for cut, row in enumerate(order, 1):
        label, weight = rows[row]
        counts[label] = after = (before := counts[label]) + weight
        squares += weight * (before + after)
        Z += weight * steps[label]
        left += weight
        if W * squares >= left * Z and left < W:
            found.append((squares / left + (squares - Z) / (W - left) + bar, cut))
    return found


def squares_of(counts: Sequence[int]) -> int:
    return sum(map(mul, counts, counts))


@dataclass
class Bars(ClassWeights):
    """The statistic of Gini, whose scores are fractions."""

    _sweeps: dict[float, Callable[[Sequence[int]], Hopeful]] = field(default_factory=dict)

    def score(self, split: Split) -> float:
        """ΣL²/l + ΣR²/r − ΣT²/W.  [SWEEP-2]"""
        whole = self.records.scaled_counts
        if split.aside:
            whole = tuple(map(sum, zip(*split.table, strict=True)))
        parent, *children = [squares_of(c) / (sum(c) or 1) for c in (whole, *split.table)]
        return sum(children) - parent

    def least_lead(self, split: Split) -> float:
        """Unequal fractions are at least 1 over their denominators' product apart.  [SWEEP-5]"""
        table = self.records.data.table
        if (lead := super().least_lead(split)) or table.incomplete or table.categorical:
            return lead
        return 4 / (self.unit**2 * prod(map(sum, split.table)))

    def reaching(self, order: Sequence[int], least: float) -> Hopeful:
        if least <= 0 or len(order) < self.records.size or self.unit > MAX_WEIGHT:
            return super().reaching(order, least)
        if least not in self._sweeps:
            self._sweeps[least] = self._sweep(least)
        return self._sweeps[least](order)

    def _sweep(self, least: float) -> Callable[[Sequence[int]], Hopeful]:
        """The pass for a score to reach, which all of the node's normals share.  [SWEEP-4]"""
        records, labels, W = self.records, self._labels, float(self.unit)
        totals, weights = records.scaled_counts, records.weights
        if weights is None and len(records.by_class) == 2:
            first = min(records.by_class)
            steps = [0.0 - totals[first]] * len(totals)
            steps[first] += W
            return partial(of_two, labels, W, steps, least * W / 2)
        whole = squares_of(totals)
        S = least + whole / W
        S -= S % ulp(4 * W * W)  # so that Z never rounds
        terms = W, [2 * total - S for total in totals], S * W - whole, S - whole / W
        if weights is None:
            return partial(of_many, labels, *terms)
        rows = {row: (labels[row], float(weights[row])) for row in records.rows}
        return partial(of_weighted, rows, *terms)
