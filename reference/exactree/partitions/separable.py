"""The partitions that are best where no size limit interferes."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby

from exactree.partitions.bounding import branch_and_bound
from exactree.partitions.sides import Shortlist, Side, union

# With three classes and fewer values than this, branch and bound is the quicker search.
FEWEST_FOR_LINES = 24


def by_shares(values: Sequence[Side], weight: int) -> list[Side]:
    """The values in the order of their class shares, with equal ones united.  [SPLIT-6]"""

    def shares(value: Side) -> list[int]:  # two that differ do so by 1/weight² or more
        size = sum(value.counts)
        return [count * weight * weight // size for count in value.counts]

    ranked = sorted(zip(map(shares, values), values, strict=True))
    runs = ([value for _, value in run] for _, run in groupby(ranked, key=lambda pair: pair[0]))
    return [union(run) if run[1:] else run[0] for run in runs]


def above_lines(values: Sequence[Side], weight: int) -> Iterator[Side]:
    """The shares of three classes are points in a plane. Turn a line about each.  [SPLIT-6]"""
    points = [(value, value.counts[0], value.counts[1], sum(value.counts)) for value in values]
    finest = weight**4  # two slopes that differ do so by 1/finest or more
    for side, x, y, size in points:
        crossings = []
        for value, a, b, n in points:
            across, up = a * size - x * n, b * size - y * n
            if (across, up) > (0, 0):
                side = side.plus(value)
            if across:
                crossings.append((up * finest // across, value))
        yield side
        for _, value in sorted(crossings):
            side = side.minus(value) if side.mask & value.mask else side.plus(value)
            yield side


def offer_separable(ordered: Sequence[Side], shortlist: Shortlist) -> None:
    """Offer each contender whose sides a hyperplane divides in their class shares.  [SPLIT-6]"""
    classes = len(shortlist.whole.counts)
    if classes == 2 or len(ordered) == 2:
        sides: Iterable[Side] = accumulate(ordered[:-1], Side.plus)
    elif len(ordered) == 3:
        sides = ordered
    elif classes == 3 and len(ordered) >= FEWEST_FOR_LINES:
        shortlist.column.spend(len(ordered) ** 2)
        sides = above_lines(ordered, shortlist.size)
    else:
        branch_and_bound(ordered, shortlist)
        return
    for side in sides:
        shortlist.offer(side)
