"""Gini on unweighted rows: hold each position to a bar, and score only those that reach it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, compress, count
from math import inf, sqrt
from operator import ge, itemgetter

from exactree.oracle.statistics import ClassWeights


@dataclass
class Bars(ClassWeights):
    """The bars depend on the position alone, so all of a node's normals share them.  [SWEEP-4]"""

    _least: float = inf  # the score that the bars stand for
    _bars: list[float] = field(default_factory=list)

    def reaching(self, order: Sequence[int], least: float) -> list[tuple[float, int]]:
        if least <= 0 or len(order) < self.records.size:
            return super().reaching(order, least)
        reaching = self._of_two if len(self.records.by_class) == 2 else self._of_many
        return reaching(order, least)

    def _of_two(self, order: Sequence[int], least: float) -> list[tuple[float, int]]:
        """2D²/(nlr) ≥ least just if |D| ≥ √(least·nlr/2)."""
        n = len(order)
        if least < self._least:
            self._least, half = least, least * n / 2
            self._bars = [sqrt(half * (left * (n - left))) for left in range(1, n)]
        sums = list(accumulate(itemgetter(*order)(self._steps)))
        cuts = compress(count(1), map(ge, map(abs, sums), self._bars))
        return [(2 * sums[cut - 1] ** 2 / (n * cut * (n - cut)), cut) for cut in cuts]

    def _of_many(self, order: Sequence[int], least: float) -> list[tuple[float, int]]:
        """(nΣL² − 2lΣLT + l²ΣT²/n)/(lr) ≥ least just if its first two terms reach a bar."""
        totals, n = self.records.scaled_counts, float(len(order))
        if least < self._least:
            self._least, self._parent = least, sum([total * total for total in totals]) / n
            self._lefts = list(map(float, range(1, len(order))))
            self._bars = [left * (least * (n - left) - left * self._parent) for left in self._lefts]
            self._doubled = [2.0 * total for total in totals]
        odd, doubled, found = [1.0] * len(totals), self._doubled, []  # 2L + 1 and 2T
        squares = products = 0.0
        labels = itemgetter(*order)(self._labels)
        for label, left, bar in zip(labels, self._lefts, self._bars, strict=False):
            squares += (step := odd[label])
            odd[label] = step + 2.0
            products += doubled[label]
            if n * squares - left * products >= bar:
                spread = n * squares - left * products + left * left * self._parent
                found.append((spread / (left * (n - left)), int(left)))
        return found
