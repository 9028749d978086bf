"""Gini's loss along a block, updated record by record instead of class by class."""

from collections.abc import Iterable, Iterator, Sequence
from operator import sub

from exactree.fast.halving import Cut, Run

# A longer block is bounded sooner than it is swept.
SWEPT_ROWS = 100


def in_order(
    runs: Sequence[Run], sums: Sequence[Sequence[int]] | None, low: Cut, high: Cut
) -> Iterator[tuple[int, int]]:
    """The class and the weight of each record between two cuts, by value, but for the last."""
    values: list[float] = []
    records: list[tuple[int, int]] = []
    for label, (run, i, j) in enumerate(zip(runs, low, high, strict=True)):
        values += run[i:j]
        if sums is None:
            records += [(label, 1)] * (j - i)
        else:
            records += [(label, w) for w in map(sub, sums[label][i + 1 : j + 1], sums[label][i:j])]
    return map(records.__getitem__, sorted(range(len(values)), key=values.__getitem__)[:-1])


def gini_changes(
    before: Sequence[int], totals: Sequence[int], records: Iterable[tuple[int, int]]
) -> Iterator[float]:
    """The loss after each record moves left. The sums of squares stay exact integers.  [FAST-8]"""
    counts, left, right = list(before), sum(before), sum(totals) - sum(before)
    parent = sum([total * total for total in totals]) / sum(totals)
    left_squares = sum([count * count for count in before])
    right_squares = sum([count * count for count in map(sub, totals, before)])
    for label, weight in records:
        count = counts[label]
        counts[label] = count + weight
        growth = weight * (count + count + weight)
        left_squares += growth
        right_squares += growth - 2 * weight * totals[label]
        left += weight
        right -= weight
        yield parent - left_squares / left - right_squares / right
