"""The inner loop: halve blocks of cuts, and drop each block whose bound already loses.

A cut is a position in each class's run, and a block is the cuts strictly between two others.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import repeat
from operator import sub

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


# The mass left of a cut, the mass right of it, and the split's own mass (1, unless for a ratio).
Sides = tuple[float, float, float]


def halve_many_classes(
    runs: Sequence[Run],
    sides: Callable[[Cut], Sides],
    parent_mass: float,
    cutoff: float,
    keep: Keep,
    reachable: Reachable | None,
) -> None:
    """No cut in a block has less mass than lies left of the block plus right of it.  [FAST-6]"""
    start, end = [0] * len(runs), list(map(len, runs))
    blocks = [(start, sides(start), end, sides(end))]
    for low, first, high, last in blocks:
        bound = first[0] + last[1] - parent_mass
        if (bound > cutoff * min(first[2], last[2]) and cutoff < 0) or (
            reachable and not reachable(low, high)
        ):
            continue
        widths = list(map(sub, high, low))
        widest = widths.index(max(widths))
        pivot = runs[widest][(low[widest] + high[widest] - 1) >> 1]
        cut = list(map(bisect_right, runs, repeat(pivot), low, high))
        if cut == high:
            cut = list(map(bisect_left, runs, repeat(pivot), low, high))
            if cut == low:
                continue
        left, right, split = middle = sides(cut)
        if (loss := (left + right - parent_mass) / split) <= cutoff:
            cutoff = keep(loss, cut)
        blocks += (low, first, cut, middle), (cut, middle, high, last)
