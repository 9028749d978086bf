"""The notes' §2: the ways to split on an attribute, and every candidate by definition."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, combinations, pairwise
from operator import add
from typing import Any

from exactree.candidate import Feature, Gap, Groups, Split
from exactree.capacity import MAX_ENUMERATED_VALUES
from exactree.conventions import SetAside, grouping_for
from exactree.data import Attribute, Records
from exactree.dialect import Dialect, Search
from exactree.errors import CapacityError
from exactree.geometry import Axes, components
from exactree.tree import Branch, Condition, Hyperplane, Normal, Projection

Values = tuple[int, ...]
_UNIVARIATE = (Axes(),)


def multiway(values: Values) -> Iterator[Groups]:
    """A branch for each value.  [SPLIT-1]"""
    yield tuple((value,) for value in values)


def binary_partitions(values: Values) -> Iterator[Groups]:
    """All 2^(k−1) − 1 ways to divide k values in two (erratum E12).  [SPLIT-2]"""
    for size in range(1, len(values)):
        for right in combinations(values[1:], size):
            yield tuple(value for value in values if value not in right), right


def one_against_the_rest(values: Values) -> Iterator[Groups]:
    """Each value against all the others. Of two values, that is one split.  [SPLIT-5]"""
    for value in values if len(values) > 2 else values[:1]:
        yield (value,), tuple(other for other in values if other != value)


def ordered_cuts(values: Values) -> Iterator[Groups]:
    """The k − 1 ways to divide k values in two and keep their order.  [SPLIT-3]"""
    for cut in range(1, len(values)):
        yield values[:cut], values[cut:]


def intervals(values: Values) -> Iterator[Groups]:
    """The 2^(k−1) − 1 ways to divide k values into two or more runs.  [SPLIT-3]"""
    for size in range(1, len(values)):
        for cuts in combinations(range(1, len(values)), size):
            yield tuple(values[start:end] for start, end in pairwise((0, *cuts, len(values))))


_NOMINAL = {"multiway": multiway, "binary": binary_partitions, "one_vs_rest": one_against_the_rest}
_ORDINAL = {"multiway": multiway, "binary": ordered_cuts, "intervals": intervals}


def too_many_values(attribute: Attribute, count: int, reason: str) -> CapacityError:
    """A search that would take too long is refused, and never approximated.  [SPLIT-7]"""
    others = "'one_vs_rest' (one value against the rest)"
    return CapacityError(
        f"column {attribute.name!r} has {count:,} values at one node, and {reason}; set the option "
        f"{attribute.kind}_split to 'multiway' (a branch for each value) or "
        + (others if attribute.kind == "nominal" else "'binary'")
    )


def groupings(attribute: Attribute, values: Values, rules: Dialect) -> Iterator[Groups]:
    """Every grouping of the values present that the rules allow."""
    rule = (_NOMINAL if attribute.kind == "nominal" else _ORDINAL)[rules.split_rule(attribute)]
    if rule in {binary_partitions, intervals} and len(values) > MAX_ENUMERATED_VALUES:
        reason = f"the definition, which lists every grouping, stops at {MAX_ENUMERATED_VALUES}"
        raise too_many_values(attribute, len(values), reason)
    return rule(values) if len(values) > 1 else iter(())


@dataclass(slots=True)
class Bin:
    """Some records: how many, and the scaled weight of each class."""

    rows: int
    counts: tuple[int, ...]

    def __add__(self, other: Bin) -> Bin:
        return Bin(self.rows + other.rows, tuple(map(add, self.counts, other.counts)))


def merged(bins: Iterable[Bin]) -> Bin:
    first, *others = bins
    return sum(others, first)


@dataclass(slots=True)
class Tally:
    feature: Feature
    bins: dict[float, Bin]  # by ascending value
    missing: Bin | None
    denominator: int | None
    scale: int


def tally(records: Records, feature: Feature) -> Tally:
    """Count the records at each value of the feature, and those with none."""
    table, weights = records.data.table, records.weights
    if isinstance(feature, int):
        projection = Projection(table.columns[feature])
    else:
        projection = components(feature, table, records.rows)
    column, width = projection.values, len(records.scaled_counts)
    sums: dict[float | None, list[int]] = {}  # each class's weight, and last the number of rows
    for label, rows in records.by_class.items():
        for row in rows:
            value = x if (x := column[row]) == x else None  # NaN is not itself
            if (entry := sums.get(value)) is None:
                entry = sums[value] = [0] * (width + 1)
            entry[label] += 1 if weights is None else weights[row]
            entry[width] += 1
    bins = {value: Bin(entry.pop(), tuple(entry)) for value, entry in sums.items()}
    missing = bins.pop(None, None)
    known: dict[Any, Bin] = bins
    return Tally(
        feature, dict(sorted(known.items())), missing, projection.denominator, records.scale
    )


Division = tuple[Gap | Groups, Sequence[Bin]]


def cuts(counted: Tally, rules: Dialect) -> Iterator[Division]:
    """A cut between each two neighbouring values along a normal.  [SPLIT-4]"""
    bins = list(counted.bins.values())
    lefts = accumulate(bins[:-1])
    rights = reversed(list(accumulate(reversed(bins[1:]))))
    for (below, above), left, right in zip(pairwise(counted.bins), lefts, rights, strict=True):
        if isinstance(counted.feature, int) or rules.has_cut(counted.feature, below, above):
            yield Gap(below, above, counted.denominator), (left, right)


def grouped(counted: Tally, groups: Groups) -> Division:
    bins = counted.bins
    return groups, [bins[g[0]] if len(g) == 1 else merged(bins[v] for v in g) for g in groups]


def _split(counted: Tally, division: Division, missing: int | None, aside: int = 0) -> Split:
    shape, children = division
    table, rows = tuple([c.counts for c in children]), tuple([c.rows for c in children])
    return Split(counted.feature, shape, table, rows, missing, aside)


def with_missing(counted: Tally, division: Division, rules: Dialect) -> Iterator[Split]:
    """The rows with no value join each child in turn, whole; or they are set aside.  [MISS-1]"""
    if counted.missing is None:
        yield _split(counted, division, None)
    elif not rules.missing.joins:
        yield _split(counted, division, None, aside=sum(counted.missing.counts))
    else:
        shape, children = division
        for j, child in enumerate(children):
            joined = [*children[:j], child + counted.missing, *children[j + 1 :]]
            yield _split(counted, (shape, joined), j)


def known_against_missing(counted: Tally, rules: Dialect) -> Iterator[Split]:
    """Having a value or not is a test too.  [MISS-1]"""
    if counted.missing is not None and counted.bins and rules.missing.joins:
        shape: Gap | Groups = Gap(max(counted.bins), None, counted.denominator)
        if isinstance(counted.feature, int):
            shape = (tuple(map(int, counted.bins)), ())
        yield _split(counted, (shape, [merged(counted.bins.values()), counted.missing]), 1)


def admissible(counted: Tally, divisions: Iterable[Division], rules: Dialect) -> list[Split]:
    """The candidates that these divisions of the known values give, in canonical order."""
    splits = [split for division in divisions for split in with_missing(counted, division, rules)]
    splits += known_against_missing(counted, rules)
    if rules.limits_size:
        splits = [split for split in splits if rules.admits(split.rows, split.table, counted.scale)]
    return sorted(splits, key=lambda split: split.rank) if len(splits) > 1 else splits


def candidates(records: Records, feature: Feature, rules: Dialect) -> list[Split]:
    """Every split of the records on one feature, in canonical order.  [SPLIT-8]"""
    counted = tally(records, feature)
    if isinstance(feature, Normal):
        return admissible(counted, cuts(counted, rules), rules)
    return every_grouping(counted, records.data.table.attributes[feature], rules)


def every_grouping(counted: Tally, attribute: Attribute, rules: Dialect) -> list[Split]:
    listed = groupings(attribute, tuple(map(int, counted.bins)), rules)
    return admissible(counted, (grouped(counted, groups) for groups in listed), rules)


def spelled_out(splits: Iterable[Split], records: Records, rules: Dialect) -> list[Split]:
    """The splits, with each that stands for other partitions replaced by them all.  [SPLIT-6]"""
    return [
        member
        for split in splits
        for member in (
            candidates(records, split.feature, rules) if split.any_partition else [split]
        )
    ]


@dataclass(frozen=True, slots=True)
class Definition:
    """The search that discards nothing.  [SPLIT-8]"""

    records: Records

    def contenders(
        self,
        features: Sequence[Feature],
        rules: Dialect,
        *,
        rival: Split | None = None,
        slack: float = 0,
        floor: float | None = None,
        ties: bool = True,
    ) -> list[Split]:
        return [split for feature in features for split in candidates(self.records, feature, rules)]

    def known(self, normal: Normal) -> tuple[int, int]:
        bins = tally(self.records, normal).bins.values()
        return sum(b.rows for b in bins), sum(sum(b.counts) for b in bins)

    def cut_count(self, normal: Normal, rules: Dialect) -> int:
        return len(candidates(self.records, normal, replace(rules, missing=SetAside())))

    def descend(self, parts: Sequence[Records]) -> list[Definition]:
        return list(map(Definition, parts))

    def over(self, records: Records) -> Definition:
        return Definition(records)


def _column_of(feature: Feature) -> float:
    if isinstance(feature, int):
        return feature
    return math.inf if feature.axis is None else feature.axis


def candidate_features(normals: Sequence[Normal], records: Records) -> Sequence[Feature]:
    """The normals in their order, with each nominal or ordinal column in its place.  [TIE-3]"""
    categorical = records.data.table.categorical
    kinds: list[Sequence[Feature]] = [normals, categorical]
    return list(heapq.merge(*kinds, key=_column_of)) if categorical else normals


def condition_for(split: Split, records: Records, rules: Dialect) -> Condition:
    """The canonical test that makes a split.  [TIE-4]"""
    feature, shape = split.feature, split.shape
    if isinstance(shape, Gap):
        assert isinstance(feature, Normal)
        if shape.above is None:
            return Hyperplane(feature, None)
        return rules.placement(feature, shape, records.data.counted)
    assert isinstance(feature, int)
    attribute = records.data.table.attributes[feature]
    return grouping_for(feature, shape, attribute, rules.split_rule(attribute))


def branch_for(
    split: Split, search: Search, rules: Dialect, normals: Sequence[Normal] = ()
) -> Branch:
    """The canonical branch for a split. It records stage one's list, if oblique.  [DIR-11]"""
    records = search.records
    test = condition_for(split, records, rules)
    route = rules.missing.route(split, test, search)
    is_oblique = rules.directions != _UNIVARIATE and any(w.axis is None for w in normals)
    return Branch(test, route, records.majority, records.counts, (), tuple(normals) * is_oblique)
