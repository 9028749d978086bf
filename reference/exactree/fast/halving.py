"""The search along lines: halve blocks of cuts, and drop each block whose bound already loses.

A block is the cuts strictly between two others. All the lines share one queue of blocks, so that a
good cut is known before any line is searched closely.
"""

import math
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Sequence
from fractions import Fraction
from itertools import repeat
from operator import sub
from typing import Any

from exactree.data import Records
from exactree.dialect import Dialect
from exactree.fast import masses
from exactree.fast.lines import Cut, Line
from exactree.fast.scan import Scan
from exactree.fast.shortlist import Shortlist

# Under Gini, a line with no more rows than this for each class is swept sooner than it is halved.
SWEPT_ROWS = 20


def halve_two_classes(lines: Sequence[Line], scan: Scan) -> None:
    """The left counts of a block lie in a box, and the loss is least at a corner.  [FAST-5]"""
    loss, cutoff = scan.kept.pair_loss(scan.totals, scan.aside), scan.kept.cutoff
    first, last = loss(0, 0), loss(*lines[0].left_of(lines[0].end))
    blocks: deque[Any] = deque([(line, 0, 0, first, *line.end, last) for line in lines])
    while blocks:
        line, i0, j0, first, i1, j1, last = blocks.popleft()
        a, b = line.sums
        if (
            first > cutoff < last
            and (i0 == i1 or j0 == j1 or loss(a[i1], b[j0]) > cutoff < loss(a[i0], b[j1]))
        ) or (scan.is_limited and not scan.reachable(line, (i0, j0), (i1, j1))):
            continue
        # The scarcer class's median soon leaves blocks of one class, whose bound is tight.
        xs, ys = line.runs
        in_xs = j0 == j1 or 0 < i1 - i0 < j1 - j0
        pivot = xs[(i0 + i1 - 1) >> 1] if in_xs else ys[(j0 + j1 - 1) >> 1]
        i, j = bisect_right(xs, pivot, i0, i1), bisect_right(ys, pivot, j0, j1)
        if i == i1 and j == j1:
            i, j = bisect_left(xs, pivot, i0, i1), bisect_left(ys, pivot, j0, j1)
            if i == i0 and j == j0:
                continue
        if (middle := loss(a[i], b[j])) <= cutoff:
            scan.keep(line, middle, (i, j))
            cutoff = scan.kept.cutoff
        if i + j - i0 - j0 > 1:
            blocks.append((line, i0, j0, first, i, j, middle))
        if i1 + j1 - i - j > 1:
            blocks.append((line, i, j, middle, i1, j1, last))


def halve_many_classes(lines: Sequence[Line], scan: Scan) -> None:
    """The same, with a bound that is given a block's ends and their losses.  [FAST-6]"""
    start: Cut = (0,) * len(lines[0].runs)
    first, last = scan.loss(lines[0], start), scan.loss(lines[0], lines[0].end)
    blocks = deque([(line, start, first, line.end, last) for line in lines])
    while blocks:
        line, low, first, high, last = block = blocks.popleft()
        if scan.is_hopeless(*block):
            continue
        runs, widths = line.runs, list(map(sub, high, low))
        widest = widths.index(max(widths))
        pivot = repeat(runs[widest][(low[widest] + high[widest] - 1) >> 1])
        cut = tuple(map(bisect_right, runs, pivot, low, high))
        if cut != high or (cut := tuple(map(bisect_left, runs, pivot, low, high))) != low:
            if (middle := scan.loss(line, cut)) <= scan.kept.cutoff:
                scan.keep(line, middle, cut)
            if (size := sum(cut)) - sum(low) > 1:
                blocks.append((line, low, first, cut, middle))
            if sum(high) - size > 1:
                blocks.append((line, cut, middle, high, last))


def sweep(line: Line, scan: Scan) -> None:
    """Score every cut, and offer the best first.  [FAST-8]"""
    kept, held = scan.kept, set()
    steps = masses.gini_steps(scan.totals, line.in_order())
    for loss, value, top, bottom in sorted([step for step in steps if step[0] <= kept.cutoff]):
        is_new = loss <= kept.cutoff and (kept.ties or Fraction(top, bottom) not in held)
        if is_new and scan.offer(line, line.cut_after(value)):
            held.add(Fraction(top, bottom))


def _search(every: Sequence[Line], scan: Scan) -> None:
    """Unless ties are wanted, the first cut stands for all that gain nothing.  [FAST-11]"""
    kept, classes, lines, flat = scan.kept, len(scan.totals), list[Line](), list[Line]()
    for line in every:
        (flat if not kept.ties and line.is_flat() else lines).append(line)
    if kept.mass is masses.error_mass and not kept.ties:  # its losses are integers
        kept.cutoff, flat = min(kept.cutoff, -1), list(every)
    if kept.mass is masses.gini_mass and classes > 2 and scan.rows <= SWEPT_ROWS * classes:
        for line in lines:
            sweep(line, scan)
    elif lines:
        (halve_two_classes if classes == 2 else halve_many_classes)(lines, scan)
    kept.cutoff = kept.best + kept.margin
    for line in flat if kept.cutoff >= 0 else ():
        if any(scan.offer(line, cut) for cut in line.cuts()) and line.missing != 0:
            break


def scan_lines(records: Records, rules: Dialect, kept: Shortlist, lines: list[Line]) -> None:
    """The rows that a line lacks go to each side in turn, or are set aside.  [MISS-1] [MISS-2]"""
    whole, is_complete = [], not records.data.table.incomplete
    for line in lines:
        if is_complete or math.inf not in [run[-1] for run in line.runs]:
            whole.append(line)
        elif rules.missing.joins:
            whole += line.either_way()
        elif any((known := line.known()).end):
            _search([known], Scan(records, rules, kept, known))
    if whole:
        _search(whole, Scan(records, rules, kept))
