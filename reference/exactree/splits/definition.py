"""Split search by definition: list every candidate."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from exactree.data import Records
from exactree.splits.groupings import groupings
from exactree.splits.split import Feature, Gap, Groups, Split
from exactree.splits.tally import Bin, Tally, merged, tally
from exactree.splits.terms import Terms
from exactree.tree import Normal

Division = tuple[Gap | Groups, Sequence[Bin]]


def cuts(counted: Tally, terms: Terms) -> Iterator[Division]:
    """A cut between each two neighbouring values along a normal.  [SPLIT-4]"""
    is_axis = isinstance(counted.feature, Normal) and counted.feature.axis is not None
    bins = list(counted.bins.values())
    lefts = accumulate(bins[:-1])
    rights = reversed(list(accumulate(reversed(bins[1:]))))
    for (below, above), left, right in zip(pairwise(counted.bins), lefts, rights, strict=True):
        if not is_axis or terms.separates is None or terms.separates(below, above):
            yield Gap(below, above, counted.denominator), (left, right)


def grouped(counted: Tally, groups: Groups) -> Division:
    bins = counted.bins
    return groups, [bins[g[0]] if len(g) == 1 else merged(bins[v] for v in g) for g in groups]


def _split(counted: Tally, division: Division, missing: int | None, aside: int = 0) -> Split:
    shape, children = division
    table, rows = tuple([c.counts for c in children]), tuple([c.rows for c in children])
    return Split(counted.feature, shape, table, rows, missing, aside)


def with_missing(counted: Tally, division: Division, terms: Terms) -> Iterator[Split]:
    """The rows with no value join each child in turn, whole; or they are set aside.  [MISS-1]"""
    if counted.missing is None:
        yield _split(counted, division, None)
    elif not terms.missing_joins:
        yield _split(counted, division, None, aside=sum(counted.missing.counts))
    else:
        shape, children = division
        for j, child in enumerate(children):
            joined = [*children[:j], child + counted.missing, *children[j + 1 :]]
            yield _split(counted, (shape, joined), j)


def known_against_missing(counted: Tally, terms: Terms) -> Iterator[Split]:
    """Having a value or not is a test too.  [MISS-1]"""
    if counted.missing is not None and counted.bins and terms.missing_joins:
        shape: Gap | Groups = Gap(max(counted.bins), None, counted.denominator)
        if isinstance(counted.feature, int):
            shape = (tuple(map(int, counted.bins)), ())
        yield _split(counted, (shape, [merged(counted.bins.values()), counted.missing]), 1)


def admissible(counted: Tally, divisions: Iterable[Division], terms: Terms) -> list[Split]:
    """The candidates that these divisions of the known values give, in canonical order."""
    splits = [split for division in divisions for split in with_missing(counted, division, terms)]
    splits += known_against_missing(counted, terms)
    if terms.limits_size:
        splits = [split for split in splits if terms.admits(split.rows, split.table, counted.scale)]
    return sorted(splits, key=lambda split: split.rank) if len(splits) > 1 else splits


def candidates(records: Records, feature: Feature, terms: Terms) -> list[Split]:
    """Every split of the records on one feature, in canonical order.  [SPLIT-8]"""
    counted = tally(records, feature)
    if isinstance(feature, Normal):
        return admissible(counted, cuts(counted, terms), terms)
    attribute, values = records.data.table.attributes[feature], tuple(map(int, counted.bins))
    divisions = (grouped(counted, groups) for groups in groupings(attribute, values, terms))
    return admissible(counted, divisions, terms)


def spelled_out(splits: Iterable[Split], records: Records, terms: Terms) -> list[Split]:
    """The splits, with each that stands for all partitions replaced by them.  [SPLIT-6]"""
    return [
        member
        for split in splits
        for member in (
            candidates(records, split.feature, terms) if split.any_partition else [split]
        )
    ]


@dataclass(frozen=True, slots=True)
class Definition:
    """The search that discards nothing.  [SPLIT-8]"""

    records: Records

    def contenders(
        self,
        features: Sequence[Feature],
        terms: Terms,
        *,
        rival: Split | None = None,
        slack: float = 0,
        floor: float | None = None,
        ties: bool = True,
    ) -> list[Split]:
        return [split for feature in features for split in candidates(self.records, feature, terms)]

    def known(self, normal: Normal) -> tuple[int, int]:
        bins = tally(self.records, normal).bins.values()
        return sum(b.rows for b in bins), sum(sum(b.counts) for b in bins)

    def cut_count(self, normal: Normal, terms: Terms) -> int:
        return len(candidates(self.records, normal, replace(terms, missing_joins=False)))

    def descend(self, parts: Sequence[Records]) -> list[Definition]:
        return list(map(Definition, parts))
