"""The exact search of a nominal attribute's binary partitions, for `fit` and the audit alike."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from operator import add, sub

from exactree.candidate import Split
from exactree.criteria import classification_error, rough_error
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.splits import Tally, admissible, candidates, grouped, require_enumerable, tally

# One side of a partition: a bit for each of its items, and its weight in each class present.
Side = tuple[int, Sequence[int]]


def _items(counted: Tally, rules: Dialect) -> list[Sequence[int]]:
    """The counts of each value. Missing rows that join a child act as one more value."""
    bins = list(counted.bins.values())
    if counted.missing is not None and rules.missing.joins:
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


def _splits_of(mask: int, counted: Tally, rules: Dialect) -> list[Split]:
    """The admissible candidates with the known values divided as `mask` has them."""
    sides: tuple[list[int], list[int]] = ([], [])
    for bit, value in enumerate(counted.bins):
        sides[(mask >> bit ^ mask) & 1].append(int(value))
    divisions = [grouped(counted, (tuple(sides[0]), tuple(sides[1])))] if sides[1] else []
    return admissible(counted, divisions, rules)


def _best_of(
    sides: Iterable[Side], totals: Sequence[int], counted: Tally, rules: Dialect, margin: float
) -> tuple[list[Split], bool]:
    """The contenders among some partitions, and whether a size limit turned any away."""
    aside = sum(counted.missing.counts) if counted.missing and not rules.missing.joins else 0
    rough = rules.criterion.rough
    scored = [(rough([left, list(map(sub, totals, left))], aside), mask) for mask, left in sides]
    found: list[Split] = []
    least, was_limited = -math.inf, False
    for score, mask in sorted(scored, reverse=True):
        if score < least:
            break
        splits = [s for s in _splits_of(mask, counted, rules) if _matches(s, mask, counted)]
        was_limited |= not splits
        if splits:
            found += splits
            least = max(least, score - margin)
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


def grouping_contenders(
    records: Records, feature: int, rules: Dialect, slack: float
) -> list[Split]:
    """An attribute's groupings, but for some that are not within `slack` of its best.  [SPLIT-6]"""
    attribute, criterion = records.data.table.attributes[feature], rules.criterion
    is_binary = attribute.kind == "nominal" and rules.split_rule(attribute) == "binary"
    if not (is_binary and criterion.is_symmetric and len(attribute.values) > 2):
        return candidates(records, feature, rules)
    if len((counted := tally(records, feature)).bins) < 3:
        return candidates(records, feature, rules)
    items, weight = _items(counted, rules), sum(records.scaled_counts)
    totals = list(map(sum, zip(*items, strict=True)))
    error = rough_error(len(records), weight)
    if criterion.is_ratio:  # the split information is at least the lightest value's share
        error *= 8 * min(weight // min(map(sum, items)) + 1, 2**100)
    is_strictly_concave = criterion.impurity is not classification_error and not criterion.is_ratio
    if _all_gain_nothing(items, totals):
        first = admissible(counted, [grouped(counted, _first_groups(counted))], rules)
        if first and not first[0].isolates_missing:
            return [replace(first[0], any_partition=True)]
    elif len(totals) == 2 and not slack and is_strictly_concave:
        found, was_limited = _best_of(_ordered_sides(items), totals, counted, rules, 2 * error)
        if not was_limited:
            return sorted(found, key=lambda split: split.rank)
    require_enumerable(attribute, list(counted.bins))
    found, _ = _best_of(_every_side(items), totals, counted, rules, 2 * error + slack)
    return sorted(found, key=lambda split: split.rank)


def _first_groups(counted: Tally) -> tuple[tuple[int, ...], ...]:
    first, *others = map(int, counted.bins)
    return (first,), tuple(others)
