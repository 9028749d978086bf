"""From a node's records to the contenders of one column, by the cheapest exact argument."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import chain, repeat
from operator import eq

from exactree.candidate import Feature, Split
from exactree.capacity import MAX_ENUMERATED_VALUES
from exactree.criteria import rough_error
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.partitions.bounding import branch_and_bound
from exactree.partitions.labelled import in_canonical_order, offer_labelled
from exactree.partitions.separable import by_shares, offer_separable
from exactree.partitions.sides import MASSES, Column, OverBudget, Shortlist, Side, error_mass, union
from exactree.partitions.tight import tight_sides
from exactree.splits import (
    Tally,
    every_grouping,
    grouped,
    known_against_missing,
    tally,
    too_many_values,
    with_missing,
)

MAX_PARTITION_STEPS = 1_000_000
# A step counts once more for each this many classes.
CLASSES_PER_STEP = 16
# With more kinds of small side than this for each value, branch and bound is the quicker search.
SMALL_SIDES_PER_VALUE = 100
# Of the tight sides with one table, twice this many are listed, where the definition cannot be.
LISTED_TIES = 32


def cheapest_first(features: Sequence[Feature], records: Records) -> Iterable[tuple[int, Feature]]:
    """With their places: the normals, and then the attributes by their number of values.

    The best score so far can then spare the hardest searches.  [SPLIT-12]
    """
    if not records.data.table.categorical:
        return enumerate(features)
    attributes = records.data.table.attributes
    sizes = [len(attributes[each].values) if isinstance(each, int) else 0 for each in features]
    return sorted(enumerate(features), key=lambda pair: sizes[pair[0]])


def grouping_contenders(
    records: Records,
    feature: int,
    rules: Dialect,
    slack: float = 0,
    *,
    least: float = 0,
    ties: bool = True,
) -> list[Split]:
    """An attribute's groupings, in canonical order, but for some that cannot be best.  [SPLIT-6]

    Those that score below `least` may be left out, and with `ties` false so may one that only
    equals an earlier one. With any `slack`, none is left out.
    """
    if _is_constant(records, feature):
        return []
    attribute, counted = records.data.table.attributes[feature], tally(records, feature)
    if slack or (mass := MASSES.get(rules.criterion.impurity)) is None:
        return every_grouping(counted, attribute, rules)
    totals, bins = records.scaled_counts, [*counted.bins.values(), counted.missing]
    column = Column(mass, sum(totals), rough_error(len(records), sum(totals)))
    counts = [each.counts for each in bins if each is not None]
    if least > 0 and column.falls_short(counts, totals, least, is_ratio=rules.criterion.is_ratio):
        return []
    is_binary = attribute.kind == "nominal" and rules.split_rule(attribute) == "binary"
    if not is_binary or len(counted.bins) < 3:
        return every_grouping(counted, attribute, rules)
    try:
        return _partitions(counted, column, rules, max(least, 0), ties=ties)
    except OverBudget:
        reason = f"the search for their best partition stops at {MAX_PARTITION_STEPS:,} steps"
        raise too_many_values(attribute, len(counted.bins), reason) from None


def _partitions(
    counted: Tally, column: Column, rules: Dialect, least: float, *, ties: bool
) -> list[Split]:
    """What the definition could list is never refused, and keeps all of its ties.  [SPLIT-7]"""
    values, is_listable = _values(counted, rules), len(counted.bins) <= MAX_ENUMERATED_VALUES
    whole, ordered = union(values), by_shares(values, column.weight)
    column.missing = len(values) - len(counted.bins)
    if not is_listable:
        column.steps = MAX_PARTITION_STEPS // (1 + len(whole.counts) // CLASSES_PER_STEP)
    limits = rules.min_leaf, max(rules.least_weight(counted.scale), 1)
    shortlist = Shortlist(column, whole, rules.criterion.is_ratio, least, *limits)
    partial: Collection[int] = ()  # the masks that stand for ties which are not listed
    if len(ordered) == 1:  # every partition gains nothing  [SPLIT-6]
        in_full = ties and is_listable and rules.zero_gain and rules.tie_break is not None
        firsts = in_canonical_order(values, [0] * len(values), 0, shortlist, ties=in_full)
        splits = _splits([side.mask for side in firsts], (), counted, rules)
        return splits if in_full else [replace(first, any_partition=ties) for first in splits[:1]]
    if column.mass is error_mass:
        offer_labelled(values, shortlist, ties=ties)
        masks = shortlist.masks()
    else:
        ends = 2**MAX_ENUMERATED_VALUES if is_listable else LISTED_TIES
        masks, partial = _separable_or_tight(values, ordered, shortlist, ends if ties else 1)
    column.spend(len(masks) * len(values))
    return _splits(masks, partial if ties else (), counted, rules)


def _is_constant(records: Records, feature: int) -> bool:
    rows = chain.from_iterable(records.by_class.values())
    cells = map(records.data.table.columns[feature].__getitem__, rows)
    return all(map(eq, cells, repeat(next(cells, None))))


def _values(counted: Tally, rules: Dialect) -> list[Side]:
    bins = list(counted.bins.values())
    if counted.missing is not None and rules.missing.joins:
        bins.append(counted.missing)
    present = filter(any, zip(*[each.counts for each in bins], strict=True))
    masks = [1 << place for place in reversed(range(len(bins)))]
    return list(map(Side, masks, [each.rows for each in bins], zip(*present, strict=True)))


def _separable_or_tight(
    values: Sequence[Side], ordered: Sequence[Side], shortlist: Shortlist, ends: int
) -> tuple[set[int], set[int]]:
    """The contenders, and those of them whose ties are listed only in part.  [SPLIT-11]"""
    unlimited = Shortlist(shortlist.column, shortlist.whole, shortlist.is_ratio, shortlist.least)
    offer_separable(ordered, unlimited)
    if all(map(shortlist.admits, best := unlimited.survivors())):
        return {side.mask for side in best}, set()
    tight = tight_sides(values, shortlist, ends, SMALL_SIDES_PER_VALUE * len(values))
    if tight is None:
        branch_and_bound(values, shortlist)
        return shortlist.masks(), set()
    for (rows, _, counts), masks in tight.items():
        shortlist.offer(Side(masks[0], rows, counts))
    offer_separable(ordered, shortlist)
    found = shortlist.masks()
    tied = [masks for masks in tight.values() if masks[0] in found]
    return found.union(*tied), {mask for masks in tied if len(masks) == 2 * ends for mask in masks}


def _splits(
    masks: Iterable[int], partial: Collection[int], counted: Tally, rules: Dialect
) -> list[Split]:
    """In canonical order, and each once, though it may have been found from either side."""
    splits = {}
    for mask in sorted(masks, key=partial.__contains__):
        split = _split(mask, counted, rules)
        splits[split.rank] = replace(split, any_partition=True) if mask in partial else split
    return [splits[rank] for rank in sorted(splits)]


def _split(mask: int, counted: Tally, rules: Dialect) -> Split:
    """The candidate that has the values of `mask` on one side."""
    joins = counted.missing is not None and rules.missing.joins
    bits = f"{mask:0{len(counted.bins) + joins}b}"
    groups: tuple[list[int], list[int]] = ([], [])
    for value, bit in zip(counted.bins, bits, strict=False):
        groups[bit != bits[0]].append(int(value))
    if not groups[1]:
        return next(known_against_missing(counted, rules))
    placings = list(with_missing(counted, grouped(counted, tuple(map(tuple, groups))), rules))
    return placings[joins and bits[-1] != bits[0]]
