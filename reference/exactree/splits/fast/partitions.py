"""The fast search over the binary partitions of a nominal attribute."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from operator import add

from exactree.data import Attribute
from exactree.splits.definition import admissible, grouped
from exactree.splits.fast.sieve import Sieve
from exactree.splits.groupings import require_enumerable
from exactree.splits.split import Split
from exactree.splits.tally import Tally
from exactree.splits.terms import Terms

# One side of a partition: a bit for each of its items, and its weight in each class present.
Side = tuple[int, Sequence[int]]


def _items(counted: Tally, terms: Terms) -> list[Sequence[int]]:
    """The counts of each value. Missing rows that join a child act as one more value."""
    bins = list(counted.bins.values())
    if counted.missing is not None and terms.missing_joins:
        bins.append(counted.missing)
    classes = [column for column in zip(*(b.counts for b in bins), strict=True) if any(column)]
    return list(zip(*classes, strict=True))


def _every_side(items: Sequence[Sequence[int]]) -> list[Side]:
    """The side that holds the first item, in each of the 2^(k−1) − 1 partitions.  [SPLIT-2]"""
    sides: list[Side] = [(1, items[0])]
    for bit, item in enumerate(items[1:], 1):
        sides += [(mask | 1 << bit, list(map(add, counts, item))) for mask, counts in sides]
    return sides[:-1]


def _ordered_sides(items: Sequence[Sequence[int]]) -> Iterator[Side]:
    """With two classes, each optimal partition cuts the items ordered by class share.  [SPLIT-6]"""
    ordered = sorted((Fraction(a, a + b), bit, a, b) for bit, (a, b) in enumerate(items))
    mask = first = second = 0
    for _, equals in groupby(ordered, key=lambda entry: entry[0]):
        if mask:
            yield mask, (first, second)
        for _, bit, a, b in equals:
            mask, first, second = mask | 1 << bit, first + a, second + b


def _splits_of(mask: int, counted: Tally, terms: Terms) -> list[Split]:
    """The admissible candidates with the known values divided as `mask` has them."""
    sides: tuple[list[int], list[int]] = ([], [])
    for bit, value in enumerate(counted.bins):
        sides[(mask >> bit ^ mask) & 1].append(int(value))
    divisions = [grouped(counted, (tuple(sides[0]), tuple(sides[1])))] if sides[1] else []
    return admissible(counted, divisions, terms)


def _best_of(
    sides: Iterable[Side], totals: Sequence[int], counted: Tally, terms: Terms, sieve: Sieve
) -> tuple[list[Split], bool]:
    """The contenders among some partitions, and whether a size limit turned any away."""
    aside = sum(counted.missing.counts) if counted.missing and not terms.missing_joins else 0
    loss_of = sieve.cut_loss(totals, aside)
    losses = [(loss_of(left), mask) for mask, left in sides]
    found: list[Split] = []
    cutoff, was_limited = sieve.cutoff, False
    for loss, mask in sorted(losses):
        if loss > cutoff:
            break
        splits = [
            split for split in _splits_of(mask, counted, terms) if _matches(split, mask, counted)
        ]
        was_limited |= not splits
        if splits:
            found += splits
            cutoff = min(cutoff, loss + sieve.margin)
    return found, was_limited


def _matches(split: Split, mask: int, counted: Tally) -> bool:
    """Whether the split puts the missing rows where `mask` does."""
    if split.missing is None:
        return True
    known = (1 << len(counted.bins)) - 1
    isolates = mask & known in (0, known)
    missing_side = (mask >> len(counted.bins) ^ mask) & 1
    return split.isolates_missing == isolates and split.missing == missing_side


def _all_gain_nothing(items: Sequence[Sequence[int]], totals: Sequence[int]) -> bool:
    weight = sum(totals)
    return all(
        c * weight == t * sum(item) for item in items for c, t in zip(item, totals, strict=True)
    )


def partition_contenders(
    counted: Tally, attribute: Attribute, terms: Terms, sieve: Sieve, *, best_only: bool
) -> list[Split]:
    """The binary partitions that could be optimal, by the cheapest exact argument.  [SPLIT-6]"""
    items = _items(counted, terms)
    totals = list(map(sum, zip(*items, strict=True)))
    if _all_gain_nothing(items, totals):
        first = admissible(counted, [grouped(counted, _first_groups(counted))], terms)
        if first and not first[0].isolates_missing:
            return [replace(first[0], any_partition=True)]
    elif len(totals) == 2 and best_only and not (sieve.masses.is_integral or sieve.is_ratio):
        # The ordering holds every optimum only for a strictly concave mass: all but the integral.
        found, was_limited = _best_of(_ordered_sides(items), totals, counted, terms, sieve)
        if not was_limited:
            return found
    require_enumerable(attribute, list(counted.bins))
    return _best_of(_every_side(items), totals, counted, terms, sieve)[0]


def _first_groups(counted: Tally) -> tuple[tuple[int, ...], ...]:
    first, *others = map(int, counted.bins)
    return (first,), tuple(others)
