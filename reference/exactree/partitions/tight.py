"""The partitions that a size limit can make best: one value lifts a side over the limit."""

from collections.abc import Callable, Iterable, Sequence
from operator import add

from exactree.partitions.sides import Shortlist, Side

# Sides that score alike and are limited alike: rows, the missing rows' bit, and class weights.
Kind = tuple[int, int, tuple[int, ...]]
Sides = dict[Kind, list[int]]  # the masks of each kind, ascending


def tight_sides(values: Sequence[Side], shortlist: Shortlist, ends: int, most: int) -> Sides | None:
    """Each side that is large enough, but not without its largest value.  [SPLIT-11]

    Of each kind, the `ends` lowest masks and the `ends` highest are kept. The result is None if
    more than `most` kinds are too small.
    """
    limits: list[tuple[Callable[[int, Sequence[int]], int], int]] = [
        (lambda rows, _: rows, shortlist.min_rows),
        (lambda _, counts: sum(counts), shortlist.min_weight),
    ]
    column, tight = shortlist.column, Sides()
    for size, least in limits:
        if least == 1:
            continue
        small: Sides = {(0, 0, (0,) * len(shortlist.whole.counts)): [0]}
        for bit, more, added in sorted(values, key=lambda value: size(value.rows, value.counts)):
            column.spend(len(small))
            for (rows, missing, counts), masks in list(small.items()):
                kind = rows + more, missing | bit & column.missing, tuple(map(add, counts, added))
                into = small if size(kind[0], kind[2]) < least else tight
                masks = sorted({*into.get(kind, ()), *[mask | bit for mask in masks]})
                into[kind] = masks[:ends] + masks[ends:][-ends:]
            if len(added) == 2:
                small = {kind: small[kind] for kind in _undominated(small, shortlist)}
            if len(small) > most:
                return None
    return tight


def _undominated(kinds: Iterable[Kind], shortlist: Shortlist) -> set[Kind]:
    """Of equal size, a side with more of one class and less of the other is better.  [SPLIT-11]"""
    alike: dict[tuple[int, int], list[Kind]] = {}
    for kind in kinds:
        rows, _, counts = kind
        alike.setdefault((rows, sum(counts) * (shortlist.min_weight > 1)), []).append(kind)
    kept: set[Kind] = set()
    for rivals in alike.values():
        for more, less in ((0, 1), (1, 0)):
            record = None
            for kind in sorted(rivals, key=lambda kind: (kind[2][less], -kind[2][more])):
                if record is None or kind[2][more] > record[more] or kind[2] == record:
                    kept.add(kind)
                    record = kind[2]
    return kept
