"""The inner loop: halve blocks of cuts, and drop each block whose bound already loses.

A cut is a position in each class's run, and a block is the cuts strictly between two others.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import repeat
from math import fsum
from operator import mul, sub

Cut = Sequence[int]
Run = Sequence[float]
# Is told of a cut whose loss is within the cutoff, and returns the new cutoff.
Keep = Callable[[float, Cut], float]
# Whether any cut between these two could leave both children large enough.
Reachable = Callable[[Cut, Cut], bool]


def halve_two_classes(
    runs: Sequence[Run],
    sums: Sequence[Sequence[int]],
    loss: Callable[[int, int], float],
    cutoff: float,
    keep: Keep,
    reachable: Reachable | None,
) -> None:
    """The left counts of a block lie in a box, and the loss is least at a corner.  [FAST-5]"""
    xs, ys = runs
    a, b = sums
    i1, j1 = len(xs), len(ys)
    blocks = [(0, 0, loss(0, 0), i1, j1, loss(a[i1], b[j1]))]
    for i0, j0, first, i1, j1, last in blocks:
        if (
            first > cutoff
            and last > cutoff
            and loss(a[i1], b[j0]) > cutoff
            and loss(a[i0], b[j1]) > cutoff
        ) or (reachable and not reachable((i0, j0), (i1, j1))):
            continue
        # The scarcer class's median soon leaves blocks of one class, whose bound is tight.
        in_xs = j0 == j1 or 0 < i1 - i0 < j1 - j0
        pivot = xs[(i0 + i1 - 1) >> 1] if in_xs else ys[(j0 + j1 - 1) >> 1]
        i, j = bisect_right(xs, pivot, i0, i1), bisect_right(ys, pivot, j0, j1)
        if i == i1 and j == j1:
            i, j = bisect_left(xs, pivot, i0, i1), bisect_left(ys, pivot, j0, j1)
            if i == i0 and j == j0:
                continue
        middle = loss(a[i], b[j])
        if middle <= cutoff:
            cutoff = keep(middle, (i, j))
        if i + j - i0 - j0 > 1:
            blocks.append((i0, j0, first, i, j, middle))
        if i1 + j1 - i - j > 1:
            blocks.append((i, j, middle, i1, j1, last))


# The class weights left and right of a cut, the two masses, and the split's own (1 but for a ratio).
Sides = tuple[Sequence[int], Sequence[int], float, float, float]
Rises = Callable[[Sequence[int], int], list[float]]


def least_rise(first: Sides, last: Sides, rises: Rises) -> float:
    """The least mass that the records between two cuts add, however they are divided.  [FAST-6]"""
    block = list(map(sub, last[0], first[0]))
    weight = sum(block)
    cheaper = map(min, rises(first[0], weight), rises(last[1], weight))
    return fsum(map(mul, block, cheaper)) / weight


def halve_many_classes(
    runs: Sequence[Run],
    sides: Callable[[Cut], Sides],
    rises: Rises,
    parent_mass: float,
    cutoff: float,
    keep: Keep,
    reachable: Reachable | None,
) -> None:
    """A cut has at least the mass outside its block, plus `least_rise`.  [FAST-6]"""
    start, end = [0] * len(runs), list(map(len, runs))
    blocks = [(start, sides(start), end, sides(end))]
    for low, first, high, last in blocks:
        if cutoff < 0 and (low is not start or high is not end):
            room = parent_mass - first[2] - last[3] + cutoff * min(first[4], last[4])
            if room < 0 or room < least_rise(first, last, rises):
                continue
        if reachable and not reachable(low, high):
            continue
        widths = list(map(sub, high, low))
        widest = widths.index(max(widths))
        pivot = runs[widest][(low[widest] + high[widest] - 1) >> 1]
        cut = list(map(bisect_right, runs, repeat(pivot), low, high))
        if cut == high:
            cut = list(map(bisect_left, runs, repeat(pivot), low, high))
            if cut == low:
                continue
        middle = sides(cut)
        if (loss := (middle[2] + middle[3] - parent_mass) / middle[4]) <= cutoff:
            cutoff = keep(loss, cut)
        if (rows := sum(cut)) - sum(low) > 1:
            blocks.append((low, first, cut, middle))
        if sum(high) - rows > 1:
            blocks.append((cut, middle, high, last))
