"""A node's records along one normal. A cut is a position in each class's sorted run."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from operator import floordiv, getitem, sub
from typing import Any

from exactree.candidate import Gap
from exactree.dialect import Dialect
from exactree.tree import Normal

Cut = Sequence[int]


@dataclass(slots=True)
class Line:
    """A missing value is +∞, or −∞ where such rows go left."""

    position: int  # among the node's features
    normal: Normal
    runs: Sequence[Any]  # for each class present
    sums: Sequence[Sequence[int]]  # the weight before each position of each run
    denominator: int | None = None
    missing: int | None = None  # the child that those rows join

    @property
    def end(self) -> Cut:
        return tuple(map(len, self.runs))

    def cut_after(self, value: float) -> Cut:
        return list(map(bisect_right, self.runs, repeat(value)))

    def left_of(self, cut: Cut) -> list[int]:
        return list(map(getitem, self.sums, cut))

    def above(self, cut: Cut) -> Any:
        return min([run[at] for run, at in zip(self.runs, cut, strict=True) if at < len(run)])

    def cuts(self) -> Iterator[Cut]:
        cut, end = self.cut_after(-math.inf), list(self.end)
        while cut != end and (cut := self.cut_after(self.above(cut))) != end:
            yield cut

    def gap(self, cut: Cut) -> Gap:
        below = max([run[at - 1] for run, at in zip(self.runs, cut, strict=True) if at])
        return Gap(below, x if (x := self.above(cut)) < math.inf else None, self.denominator)

    def _with(self, runs: Sequence[Any], sums: Sequence[Any], missing: int | None) -> "Line":
        return Line(self.position, self.normal, runs, sums, self.denominator, missing)

    def known(self) -> "Line":
        return self._with([run[: bisect_left(run, math.inf)] for run in self.runs], self.sums, None)

    def either_way(self) -> list["Line"]:
        """With the missing rows on the left, and on the right."""
        runs, sums = list(self.runs), list(self.sums)
        for c, (run, upto) in enumerate(zip(runs, sums, strict=True)):
            if run[-1] == math.inf:
                known, size, first = bisect_left(run, math.inf), len(run), run[:1]
                first[0] = -math.inf
                runs[c] = first * (size - known) + run[:known]
                if size < upto[size]:  # else the order of the weights stays
                    *absent, total = [w - upto[known] for w in upto[known:]]
                    sums[c] = (*absent, *[w + total for w in upto[: known + 1]])
        return [self._with(runs, sums, 0), self._with(self.runs, self.sums, 1)]

    def cut_count(self, rules: Dialect, scale: int) -> int:
        """How many cuts are admissible. Those that leave large enough children are consecutive."""
        values, least = list(dict.fromkeys(sorted(chain(*self.runs)))), rules.least_weight(scale)

        def is_enough(low: Cut, high: Cut) -> bool:
            weight = sum(self.left_of(high)) - sum(self.left_of(low))
            return sum(high) - sum(low) >= rules.min_leaf and weight >= least

        start, end, reach = [0] * len(self.runs), self.end, max(rules.min_leaf, least)
        head, tail = values[:reach], values[-reach - 1 :]  # each value adds a row, and weight
        first = bisect_left(head, True, key=lambda x: is_enough(start, self.cut_after(x)))
        last = bisect_left(tail, True, key=lambda x: not is_enough(self.cut_after(x), end))
        inner = values[first : len(values) - len(tail) + last + 1]
        if rules.separates is None or self.normal.axis is None:
            return len(inner[1:])
        return sum(map(rules.separates, inner, inner[1:]))

    def is_flat(self) -> bool:
        """Whether every value is seen to hold the classes in the same shares.  [FAST-11]"""
        xs, ys = self.runs[0], self.runs[-1]
        if not all(self.runs) or xs[len(xs) // 2] != ys[len(ys) // 2]:
            return False
        groups, seen = math.gcd(*self.end), set()
        for run, sums in zip(self.runs, self.sums, strict=True):
            step = len(run) // groups
            weights = sums[: len(run) + 1 : step]
            shares = tuple(map(floordiv, weights, repeat(math.gcd(*weights))))
            seen |= {(tuple(run[::step]), shares), (tuple(run[step - 1 :: step]), shares)}
        return len(seen) == 1

    def in_order(self) -> list[tuple[float, int, int]]:
        """Each record's value, class and weight."""
        return sorted(
            (value, label, weight)
            for label, (run, upto) in enumerate(zip(self.runs, self.sums, strict=True))
            for value, weight in zip(run, map(sub, upto[1 : len(run) + 1], upto), strict=True)
        )
