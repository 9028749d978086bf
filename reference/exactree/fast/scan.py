"""The search along some lines that hold the same records."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from operator import sub

from exactree.candidate import Split
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.fast import masses
from exactree.fast.halving import halve_many_classes, halve_two_classes
from exactree.fast.lines import Cut, Line
from exactree.fast.shortlist import Shortlist

# Under Gini, a line with no more rows than this for each class is swept sooner than it is halved.
SWEPT_ROWS = 20


class Scan:
    """It divides the node's records, or only those that a line `known` holds."""

    def __init__(
        self, records: Records, rules: Dialect, kept: Shortlist, known: Line | None = None
    ):
        self.records, self.rules, self.kept = records, rules, kept
        self.rows, counts = sum(known.end) if known else records.size, records.scaled_counts
        self.totals = known.left_of(known.end) if known else [counts[c] for c in records.by_class]
        self.weight, self.least_weight = sum(self.totals), rules.least_weight(records.scale)
        self.aside = sum(counts) - self.weight
        self.is_limited = rules.limits_size or kept.frontier is not None
        self.cut_loss = kept.cut_loss(self.totals, self.aside)

    def loss(self, line: Line, cut: Cut) -> float:
        return self.cut_loss(cut if self.records.weights is None else line.left_of(cut))

    def is_hopeless(self, line: Line, low: Cut, first: float, high: Cut, last: float) -> bool:
        """Whether no cut between two, whose losses are given, can be a contender.  [FAST-6]"""
        if self.is_limited and not self.reachable(line, low, high):
            return True
        kept, cutoff, weight = self.kept, self.kept.cutoff, self.weight
        if cutoff >= 0 or first <= cutoff or last <= cutoff:
            return False
        if self.records.weights is not None:
            low, high = line.left_of(low), line.left_of(high)
        if (mass := kept.mass) is masses.gini_mass:
            gains = -cutoff, kept.error - first, kept.error - last
            return masses.stays_below(*gains, sum(low), sum(high), max(map(sub, high, low)), weight)
        block, after = list(map(sub, high, low)), list(map(sub, self.totals, high))
        if kept.is_ratio:
            cutoff *= min(mass((n, weight - n, self.aside)) for n in map(sum, (low, high)))
        room = mass(self.totals) - mass(low) - mass(after) + cutoff
        return room < 0 or room < masses.LEAST_RISE[mass](low, block, after)

    def reachable(self, line: Line, low: Cut, high: Cut) -> bool:
        """Whether the left of `high` and the right of `low` are large enough.  [STOP-3]"""
        return (
            (self.kept.frontier is None or line.place(low) <= self.kept.frontier)
            and min(sum(high), self.rows - sum(low)) >= self.rules.min_leaf
            and sum(line.left_of(high)) >= self.least_weight
            and self.weight - sum(line.left_of(low)) >= self.least_weight
        )

    def split(self, line: Line, cut: Cut) -> Split:
        left, right = [0] * len(self.records.scaled_counts), [0] * len(self.records.scaled_counts)
        for c, w, total in zip(self.records.by_class, line.left_of(cut), self.totals, strict=True):
            left[c], right[c] = w, total - w
        table, sizes = (tuple(left), tuple(right)), (sum(cut), self.rows - sum(cut))
        return Split(line.normal, line.gap(cut), table, sizes, line.missing, self.aside)

    def keep(self, line: Line, loss: float, cut: Cut) -> float:
        """Shortlist a cut if it is a candidate, and return the cutoff."""
        kept, is_cut = self.kept, not self.is_limited or self.reachable(line, cut, cut)
        if is_cut and (self.rules.separates or line.missing == 0):
            gap = line.gap(cut)
            is_cut = gap.below > -math.inf and (
                gap.above is None or self.rules.has_cut(line.normal, gap.below, gap.above)
            )
        if is_cut:
            kept.add(loss, line.position, partial(self.split, line, cut))
            kept.frontier = kept.frontier and line.place(cut)
        return kept.cutoff

    def offer(self, line: Line, cut: Cut) -> bool:
        """Whether a cut is shortlisted."""
        held = len(self.kept.entries)
        if 0 < sum(cut) < self.rows and (loss := self.loss(line, cut)) <= self.kept.cutoff:
            self.keep(line, loss, cut)
        return len(self.kept.entries) > held

    def along(self, every: Sequence[Line]) -> None:
        kept, classes, lines, flat = self.kept, len(self.totals), list[Line](), list[Line]()
        for line in every:
            (flat if not kept.ties and line.is_flat() else lines).append(line)
        if lines and classes == 2:
            pair = kept.pair_loss(self.totals, self.aside)
            reachable = self.reachable if self.is_limited else None
            halve_two_classes(lines, pair, kept.cutoff, self.keep, reachable)
        elif kept.mass is masses.gini_mass and self.rows <= SWEPT_ROWS * classes:
            for line in lines:
                self.sweep(line)
        elif lines:
            halve_many_classes(lines, self.loss, kept.cutoff, self.keep, self.is_hopeless)
        for line in flat if kept.cutoff >= 0 else ():  # the first cut stands for all  [FAST-11]
            any(self.offer(line, line.cut_after(value)) for value in line.runs[0])

    def sweep(self, line: Line) -> None:
        """Score every cut, and offer the best first.  [FAST-8]"""
        kept, held = self.kept, set()
        steps = masses.gini_steps(self.totals, line.in_order())
        for loss, value, top, bottom in sorted([step for step in steps if step[0] <= kept.cutoff]):
            is_new = loss <= kept.cutoff and (kept.ties or Fraction(top, bottom) not in held)
            if is_new and self.offer(line, line.cut_after(value)):
                held.add(Fraction(top, bottom))


def scan_lines(records: Records, rules: Dialect, kept: Shortlist, lines: list[Line]) -> None:
    """The rows that a line lacks go to each side in turn, or are set aside.  [MISS-1] [MISS-2]"""
    whole = [] if records.data.table.incomplete else lines
    for line in lines if records.data.table.incomplete else ():
        if (known := line.known()) is line:
            whole.append(line)
        elif rules.missing.joins:
            whole += [line.missing_first(), replace(line, missing=1)]
        elif any(known.end):
            Scan(records, rules, kept, known).along([known])
    if whole:
        Scan(records, rules, kept).along(whole)


def scan_for_first(records: Records, rules: Dialect, kept: Shortlist, lines: list[Line]) -> None:
    """Shortlist only the first best cut, where the error ties on whole plateaus.  [FAST-1]

    Its losses are exact integers. So one scan can ask for ever lower losses, and a second for ever
    earlier cuts with the lowest.
    """
    margin, kept.margin = kept.margin, -1
    scan_lines(records, rules, kept, lines)
    kept.entries.clear()
    kept.margin, kept.cutoff, kept.frontier = 0, kept.best, (math.inf, 0)
    scan_lines(records, rules, kept, lines)
    kept.margin, kept.cutoff, kept.frontier = margin, kept.best + margin, None
