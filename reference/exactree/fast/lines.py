"""The fast search along one normal."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from operator import add, getitem, sub

from exactree.candidate import Gap, Split
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.fast import sweeps
from exactree.fast.halving import (
    SMALL_BLOCK,
    Cut,
    Run,
    halve_many_classes,
    halve_two_classes,
)
from exactree.fast.masses import Change, PairChange, entropy_mass, gini_mass, pair_ratio
from exactree.fast.sieve import Sieve
from exactree.tree import Normal


@dataclass(slots=True)
class Line:
    """A node's records along one normal: a run and its running weights for each class present."""

    position: int
    normal: Normal
    runs: Sequence[Run]
    sums: Sequence[Sequence[int]]
    denominator: int | None = None

    def gap(self, cut: Cut) -> Gap:
        pairs = list(zip(self.runs, cut, strict=True))
        return Gap(
            max([run[at - 1] for run, at in pairs if at]),
            min([run[at] for run, at in pairs if at < len(run)], default=None),
            self.denominator,
        )


class Frame:
    """The records that a line's cuts divide, and those among them that start on the left."""

    def __init__(
        self,
        records: Records,
        rules: Dialect,
        sieve: Sieve,
        totals: Sequence[int],
        rows: int,
        missing: int | None = None,
        head_start: tuple[int, Sequence[int]] | None = None,
    ) -> None:
        self.records, self.rules, self.sieve = records, rules, sieve
        self.totals, self.rows, self.missing = totals, rows, missing
        self.head_rows = head_start[0] if head_start else 0
        self.head = head_start[1] if head_start else None
        self.aside = sum(records.scaled_counts) - sum(totals)
        self.least_weight = rules.least_weight(records.scale)
        self.pair_loss = self._pair_loss() if len(totals) == 2 else None

    @property
    def is_limited(self) -> bool:
        return self.least_weight > 0 or self.rules.min_leaf > 1 or self.sieve.frontier is not None

    @cached_property
    def parent_mass(self) -> float:
        return self.sieve.masses.of(self.totals)

    @cached_property
    def cut_loss(self) -> Change:
        return self.sieve.cut_loss(self.totals, self.aside)

    @cached_property
    def shared_loss(self) -> Change:
        """`cut_loss` with a memory: the lines of a small node meet the same few tables."""
        return cache(self.cut_loss) if self.rows <= SMALL_BLOCK else self.cut_loss

    def _pair_loss(self) -> PairChange:
        loss = self.sieve.masses.pair(*self.totals)
        if self.sieve.is_ratio:
            loss = pair_ratio(loss, sum(self.totals), self.aside)
        if self.head is None:
            return loss
        a0, b0 = self.head
        return lambda a, b: loss(a + a0, b + b0)

    def left_of(self, line: Line, cut: Cut) -> Sequence[int]:
        weights = cut if self.records.weights is None else list(map(getitem, line.sums, cut))
        return weights if self.head is None else list(map(add, weights, self.head))

    def loss(self, line: Line, cut: Cut) -> float:
        return self.cut_loss(self.left_of(line, cut))

    def is_hopeless(self, line: Line, low: Cut, high: Cut) -> bool:
        """Whether a bound shows that no cut between these two is a contender.  [FAST-6]"""
        if self.is_limited and not self.reachable(line, low, high):
            return True
        masses, cutoff = self.sieve.masses, self.sieve.cutoff
        if cutoff >= 0:
            return False
        before, through = self.left_of(line, low), self.left_of(line, high)
        after = list(map(sub, self.totals, through))
        if self.sieve.is_ratio:
            weight = sum(self.totals)
            cutoff *= min(
                entropy_mass((n, weight - n, self.aside)) for n in map(sum, (before, through))
            )
        room = self.parent_mass - masses.of(before) - masses.of(after) + cutoff
        return room < 0 or room < masses.least_rise(before, list(map(sub, through, before)), after)

    def sweep_rules_out(self, line: Line, low: Cut, high: Cut) -> bool:
        """Whether a block is short, and no first part of it has a contender's Gini.  [FAST-8]"""
        is_gini = self.sieve.masses.of is gini_mass and not self.sieve.is_ratio
        if not is_gini or sum(high) - sum(low) > sweeps.SWEPT_ROWS:
            return False
        sums = None if self.records.weights is None else line.sums
        records = sweeps.in_order(line.runs, sums, low, high)
        losses = sweeps.gini_changes(self.left_of(line, low), self.totals, records)
        return min(losses, default=math.inf) > self.sieve.cutoff

    def is_ruled_out(self, line: Line, low: Cut, high: Cut) -> bool:
        return self.sweep_rules_out(line, low, high) or self.is_hopeless(line, low, high)

    def reachable(self, line: Line, low: Cut, high: Cut) -> bool:
        """Whether the left of `high` and the right of `low` are large enough.  [STOP-3]

        `low` must also not lie past the sieve's frontier, where one is set.
        """
        return (
            (self.sieve.frontier is None or sum(low) <= self.sieve.frontier)
            and self.head_rows + sum(high) >= self.rules.min_leaf
            and self.rows - self.head_rows - sum(low) >= self.rules.min_leaf
            and sum(self.left_of(line, high)) >= self.least_weight
            and sum(self.totals) - sum(self.left_of(line, low)) >= self.least_weight
        )

    def split(self, line: Line, cut: Cut) -> Split:
        left, right = [0] * len(self.records.scaled_counts), [0] * len(self.records.scaled_counts)
        weights = self.left_of(line, cut)
        for label, weight, total in zip(self.records.by_class, weights, self.totals, strict=True):
            left[label], right[label] = weight, total - weight
        rows = self.head_rows + sum(cut)
        table, sizes = (tuple(left), tuple(right)), (rows, self.rows - rows)
        return Split(line.normal, line.gap(cut), table, sizes, self.missing, self.aside)

    def keep(self, line: Line, loss: float, cut: Cut) -> float:
        """Put a cut in the sieve if it is a candidate, and return the cutoff."""
        sieve = self.sieve
        if self.is_limited and not self.reachable(line, cut, cut):
            return sieve.cutoff
        if self.rules.separates is not None and line.normal.axis is not None:
            gap = line.gap(cut)
            if gap.above is not None and not self.rules.separates(gap.below, gap.above):
                return sieve.cutoff
        sieve.keep(loss, line.position, partial(self.split, line, cut))
        if sieve.frontier is not None:
            sieve.frontier = sum(cut)
        if self.pair_loss is not None and not self.aside:
            A, B = self.totals
            sieve.is_perfect |= tuple(self.left_of(line, cut)) in ((A, 0), (0, B))
        return sieve.cutoff

    def offer(self, line: Line, cut: Cut) -> None:
        if (loss := self.loss(line, cut)) <= self.sieve.cutoff:
            self.keep(line, loss, cut)

    def scan(self, line: Line) -> None:
        keep, cutoff = partial(self.keep, line), self.sieve.cutoff
        if self.pair_loss is not None:
            reachable = partial(self.reachable, line) if self.is_limited else None
            halve_two_classes(line.runs, line.sums, self.pair_loss, cutoff, keep, reachable)
        elif not self.sweep_rules_out(line, (0,) * len(line.runs), tuple(map(len, line.runs))):
            is_plain = self.records.weights is None and self.head is None
            loss = self.shared_loss if is_plain else partial(self.loss, line)
            halve_many_classes(line.runs, loss, partial(self.is_ruled_out, line), cutoff, keep)


def scan_line(whole: Frame, line: Line) -> None:
    """Sieve every cut of a line, with the missing rows on each side or set aside.  [MISS-1]"""
    known_rows = sum(map(len, line.runs))
    if known_rows == whole.rows:
        whole.scan(line)
        return
    if not known_rows:
        return
    end = list(map(len, line.runs))
    known = whole.left_of(line, end)
    frame = partial(Frame, whole.records, whole.rules, whole.sieve)
    if not whole.rules.missing.joins:
        frame(known, known_rows).scan(line)
        return
    absent = list(map(sub, whole.totals, known))
    on_right = frame(whole.totals, whole.rows, 1)
    on_right.offer(line, end)
    on_right.scan(line)
    frame(whole.totals, whole.rows, 0, (whole.rows - known_rows, absent)).scan(line)


def scan_for_first(whole: Frame, line: Line) -> None:
    """Sieve only a line's first best cut, and that only if it beats all before it.  [FAST-1]

    The error criterion ties on whole plateaus of cuts. Its losses are exact integers, so one scan
    can ask for a strictly better loss, and a second for ever earlier cuts that equal it.
    """
    sieve = whole.sieve
    margin, best = sieve.margin, sieve.best
    sieve.set_margin(-1)
    scan_line(whole, line)
    if sieve.best < best:
        sieve.kept.clear()  # or the cut just found would be held twice
        sieve.set_margin(0)
        sieve.frontier = math.inf
        scan_line(whole, line)
        sieve.frontier = None
    sieve.set_margin(margin)
