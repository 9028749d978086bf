"""Classification error, where a partition is judged by the labels of its sides, and most tie."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, permutations

from exactree.partitions.sides import Shortlist, Side, union


def offer_labelled(values: Sequence[Side], shortlist: Shortlist, *, ties: bool) -> None:
    """For each pair of labels, the partitions that get most weight right.  [SPLIT-13]

    The target falls from what is possible without limits until some partition meets it.
    """
    totals, columns = shortlist.whole.counts, list(zip(*(v.counts for v in values), strict=True))
    majority = totals.index(max(totals))
    lowest = max(totals) + int(Fraction(shortlist.least) * shortlist.column.weight)
    possible = {(majority, majority): max(totals)}
    for a, b in permutations(range(len(totals)), 2):
        if totals[a] + totals[b] >= lowest:
            shortlist.column.spend()
            possible[a, b] = sum(map(max, columns[a], columns[b]))
    top, shortfall, found = max(possible.values()), 0, list[Side]()
    target = top + 1
    while not found and target > lowest:
        target = max(top - shortfall, lowest)
        for (a, b), right in possible.items():
            if right >= target:
                leanings = [value.counts[a] - value.counts[b] for value in values]
                found += in_canonical_order(values, leanings, right - target, shortlist, ties=ties)
        shortfall = 2 * shortfall or 1
    for side in found:
        shortlist.offer(side)


def in_canonical_order(
    values: Sequence[Side],
    leanings: Sequence[int],
    allowed: int,
    shortlist: Shortlist,
    *,
    ties: bool,
) -> Iterator[Side]:
    """The admissible first groups, each of no more regret than the last.  [SPLIT-13] [TIE-3]

    A value that leans to the first group is regretted by that much in the second, and the reverse.
    With `ties` false, a group that only equals an earlier one is left out.
    """
    column, whole = shortlist.column, shortlist.whole
    known = len(values) - column.missing
    to_first, to_second = [max(-x, 0) for x in leanings], [max(x, 0) for x in leanings]
    rest = [*accumulate(reversed(to_second[:known]), initial=0)][::-1]
    # The first group, the second's rows and weight, and the regret, with the missing rows placed.
    starts = [(values[0], 0, 0, to_first[0])]
    if column.missing:
        absent, everything_known = values[-1], union(values[:-1])
        starts = [
            (values[0].plus(absent), 0, 0, to_first[0] + to_first[-1]),
            (values[0], absent.rows, sum(absent.counts), to_first[0] + to_second[-1]),
        ]
        if sum(to_first[:-1]) + to_second[-1] <= allowed and shortlist.admits(everything_known):
            yield everything_known
    for start in starts:
        most, pending = allowed, [(1, True, *start)]
        while pending:
            placed, is_new, first, rows, weight, regret = pending.pop()
            has_room = shortlist.has_room(first.rows, sum(first.counts))
            if regret > most or not (has_room and shortlist.has_room(rows, weight)):
                continue
            column.spend()
            is_split = first.mask | column.missing != whole.mask
            if is_new and is_split and regret + rest[placed] <= most and shortlist.admits(first):
                yield first
                most = regret + rest[placed] - (not ties)
            if placed < known:
                value, after = values[placed], placed + 1
                second = rows + value.rows, weight + sum(value.counts)
                pending.append((after, False, first, *second, regret + to_second[placed]))
                pending.append(
                    (after, True, first.plus(value), rows, weight, regret + to_first[placed])
                )
