"""The fast search along all the coarse axes of a node at once."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence

from exactree.fast.grid import Grid, Left, by_rising_loss
from exactree.fast.lines import Frame, Line


def scan_grid(
    grid: Grid,
    lefts: Sequence[Left],
    axes: list[int],
    line_at: Callable[[int], Line],
    whole: Frame,
    ties: bool,
) -> None:
    """Sieve the cuts of these axes, best first, confirming each on its line.  [FAST-7]"""
    cuts, sieve = grid.cuts, whole.sieve
    if axes != list(grid.spans):
        spans = [grid.spans[axis] for axis in axes]
        cuts = [cut for span in spans for cut in cuts[span]]
        lefts = [left for span in spans for left in lefts[span]]
    totals = [total >> grid.shift for total in whole.totals]
    unit = 1 if sieve.is_ratio else 2**grid.shift
    # An ancestor's grid can round a light node's weights to nothing, and then tells nothing.
    rough_loss = sieve.cut_loss(totals) if all(totals) else lambda _: -math.inf
    seen: set[tuple[int, int]] = set()
    for places in by_rising_loss(lefts, rough_loss, lambda: sieve.cutoff / unit):
        for axis, value in map(cuts.__getitem__, places):
            line = line_at(axis)
            cut = [bisect_right(run, value) for run in line.runs]
            if 0 < sum(cut) < whole.rows and (axis, sum(cut)) not in seen:
                seen.add((axis, sum(cut)))
                held = len(sieve.kept)
                whole.offer(line, cut)
                if len(sieve.kept) > held and not ties and not grid.shift:
                    break  # the same table, further on, can only tie
