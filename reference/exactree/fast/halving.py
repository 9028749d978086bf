"""The inner loop: halve blocks of cuts, and drop each block whose bound already loses.

A block is the cuts strictly between two others. All the lines share one queue of blocks, so that a
good cut is known before any line is searched closely.
"""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Sequence
from itertools import repeat
from operator import sub
from typing import Any

from exactree.fast.lines import Cut, Line

# Is told of a cut whose loss is within the cutoff, and returns the new cutoff.
Keep = Callable[[Line, float, Cut], float]


def halve_two_classes(
    lines: Sequence[Line],
    loss: Callable[[int, int], float],
    cutoff: float,
    keep: Keep,
    reachable: Callable[[Line, Cut, Cut], bool] | None,
) -> None:
    """The left counts of a block lie in a box, and the loss is least at a corner.  [FAST-5]"""
    first, last = loss(0, 0), loss(*lines[0].left_of(lines[0].end))
    blocks: deque[Any] = deque([(line, 0, 0, first, *line.end, last) for line in lines])
    while blocks:
        line, i0, j0, first, i1, j1, last = blocks.popleft()
        a, b = line.sums
        if (
            first > cutoff < last
            and (i0 == i1 or j0 == j1 or loss(a[i1], b[j0]) > cutoff < loss(a[i0], b[j1]))
        ) or (reachable and not reachable(line, (i0, j0), (i1, j1))):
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
            cutoff = keep(line, middle, (i, j))
        if i + j - i0 - j0 > 1:
            blocks.append((line, i0, j0, first, i, j, middle))
        if i1 + j1 - i - j > 1:
            blocks.append((line, i, j, middle, i1, j1, last))


def halve_many_classes(
    lines: Sequence[Line],
    loss: Callable[[Line, Cut], float],
    cutoff: float,
    keep: Keep,
    is_hopeless: Callable[[Line, Cut, float, Cut, float], bool],
) -> None:
    """The same, with a bound that is given a block's ends and their losses.  [FAST-6]"""
    start: Cut = (0,) * len(lines[0].runs)
    first, last = loss(lines[0], start), loss(lines[0], lines[0].end)
    blocks = deque([(line, start, first, line.end, last) for line in lines])
    while blocks:
        line, low, first, high, last = block = blocks.popleft()
        if is_hopeless(*block):
            continue
        runs, widths = line.runs, list(map(sub, high, low))
        widest = widths.index(max(widths))
        pivot = repeat(runs[widest][(low[widest] + high[widest] - 1) >> 1])
        cut = tuple(map(bisect_right, runs, pivot, low, high))
        if cut != high or (cut := tuple(map(bisect_left, runs, pivot, low, high))) != low:
            if (middle := loss(line, cut)) <= cutoff:
                cutoff = keep(line, middle, cut)
            if (size := sum(cut)) - sum(low) > 1:
                blocks.append((line, low, first, cut, middle))
            if sum(high) - size > 1:
                blocks.append((line, cut, middle, high, last))
