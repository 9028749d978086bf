"""The inner loop: halve blocks of cuts, and drop each block whose bound already loses.

A cut is a position in each class's run, and a block is the cuts strictly between two others.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import repeat
from operator import sub

# With many classes a bound costs as much as scoring several cuts, so small blocks are listed.
SMALL_BLOCK = 24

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
            and (
                i0 == i1
                or j0 == j1
                or (loss(a[i1], b[j0]) > cutoff and loss(a[i0], b[j1]) > cutoff)
            )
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


def cuts_between(runs: Sequence[Run], low: Cut, high: Cut) -> list[Cut]:
    """Every cut of a block."""
    values = sorted(
        {value for run, i, j in zip(runs, low, high, strict=True) for value in run[i:j]}
    )
    values.pop()
    return list(zip(*[map(bisect_right, repeat(run), values) for run in runs], strict=True))


def halve_many_classes(
    runs: Sequence[Run],
    loss: Callable[[Cut], float],
    is_hopeless: Callable[[Cut, Cut], bool],
    cutoff: float,
    keep: Keep,
) -> None:
    """Halve the blocks that could hold a contender, and list the small ones.  [FAST-6]"""
    blocks: list[tuple[Cut, Cut]] = [((0,) * len(runs), tuple(map(len, runs)))]
    for low, high in blocks:
        widths = list(map(sub, high, low))
        if sum(widths) <= SMALL_BLOCK:
            cuts = cuts_between(runs, low, high)
        else:
            widest = widths.index(max(widths))
            pivot = runs[widest][(low[widest] + high[widest] - 1) >> 1]
            cut: Cut = tuple(map(bisect_right, runs, repeat(pivot), low, high))
            if (
                cut == high
                and (cut := tuple(map(bisect_left, runs, repeat(pivot), low, high))) == low
            ):
                continue
            cuts = [cut]
        if cuts and min(losses := list(map(loss, cuts))) <= cutoff:
            for each, cut in sorted(zip(losses, cuts, strict=True)):
                if each > cutoff:
                    break
                cutoff = keep(each, cut)
        if sum(widths) > SMALL_BLOCK:
            blocks += [half for half in ((low, cuts[0]), (cuts[0], high)) if not is_hopeless(*half)]
