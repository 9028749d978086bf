"""What is asked of each cut and block, on lines that hold the same records."""

import math
from functools import partial
from operator import sub

from exactree.candidate import Split
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.fast import masses
from exactree.fast.lines import Cut, Line
from exactree.fast.shortlist import Shortlist, table_of


class Scan:
    """It divides the node's records, or only the `part` of them that one line holds."""

    def __init__(self, records: Records, rules: Dialect, kept: Shortlist, part: Line | None = None):
        self.records, self.rules, self.kept = records, rules, kept
        self.rows, counts = sum(part.end) if part else records.size, records.scaled_counts
        self.totals = part.left_of(part.end) if part else [counts[c] for c in records.by_class]
        self.weight, self.least_weight = sum(self.totals), rules.least_weight(records.scale)
        self.aside, self.is_limited = sum(counts) - self.weight, rules.limits_size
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
            min(sum(high), self.rows - sum(low)) >= self.rules.min_leaf
            and sum(line.left_of(high)) >= self.least_weight
            and self.weight - sum(line.left_of(low)) >= self.least_weight
        )

    def split(self, line: Line, cut: Cut) -> Split:
        table, sizes = table_of(self.records, line.left_of(cut)), (sum(cut), self.rows - sum(cut))
        if self.aside:
            table = table[0], tuple(map(sub, table_of(self.records, self.totals)[0], table[0]))
        return Split(line.normal, line.gap(cut), table, sizes, line.missing, self.aside)

    def keep(self, line: Line, loss: float, cut: Cut) -> bool:
        """Shortlist a cut if it is a candidate."""
        is_cut = not self.is_limited or self.reachable(line, cut, cut)
        if is_cut and (self.rules.separates or line.missing == 0):
            a, b = (gap := line.gap(cut)).below, gap.above
            is_cut = a > -math.inf and (b is None or self.rules.has_cut(line.normal, a, b))
        if is_cut:
            self.kept.add(loss, line.position, partial(self.split, line, cut))
        return is_cut

    def offer(self, line: Line, cut: Cut) -> bool:
        """Whether a cut is shortlisted."""
        return (loss := self.loss(line, cut)) <= self.kept.cutoff and self.keep(line, loss, cut)
