"""rpart's selection: with two classes it tries only some of a factor's partitions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from exactree.data import Records
from exactree.rules.selection import Shortfall, beaten_by
from exactree.splits import Feature, Gap, Search, Split, Terms, optimal
from exactree.splits.definition import admissible, cuts, grouped
from exactree.splits.tally import tally


def best_prefixes(records: Records, attribute: int, terms: Terms) -> Iterator[Split]:
    """Order the values by their share of the first class, and cut that order once.  [RPART-3]"""
    counted = tally(records, attribute)
    bins = counted.bins
    if len(bins) < 2:
        return
    order = sorted(map(int, bins), key=lambda v: Fraction(bins[v].counts[0], sum(bins[v].counts)))
    ranked = replace(counted, bins={rank: bins[value] for rank, value in enumerate(order)})
    for split in optimal(admissible(ranked, cuts(ranked, terms), terms), terms.criterion):
        assert isinstance(split.shape, Gap)
        size = int(split.shape.below) + 1
        groups = sorted([tuple(sorted(order[:size])), tuple(sorted(order[size:]))])
        yield from admissible(counted, [grouped(counted, tuple(groups))], terms)


def _is_ordered_by_share(feature: Feature, records: Records, terms: Terms) -> bool:
    """Whether this is a factor, and no class but the first two occurs in the data."""
    data = records.data
    return (
        isinstance(feature, int)
        and data.table.attributes[feature].kind == "nominal"
        and terms.nominal == "binary"
        and (len(data.classes) < 3 or (max(records.by_class) < 2 and max(data.labels) < 2))
    )


@dataclass(frozen=True, slots=True)
class BestOfPrefixes:
    """The best score, among fewer candidates. A split that is as good is legal too.  [RPART-3]"""

    def winners(
        self, search: Search, features: Sequence[Feature], terms: Terms, *, ties: bool = True
    ) -> list[Split]:
        records = search.records
        factors = [
            f for f in features if isinstance(f, int) and _is_ordered_by_share(f, records, terms)
        ]
        others = [f for f in features if not isinstance(f, int) or f not in factors]
        splits = search.contenders(others, terms, ties=ties)
        splits += [split for factor in factors for split in best_prefixes(records, factor, terms)]
        return sorted(optimal(splits, terms.criterion), key=lambda s: features.index(s.feature))

    def shortfall(
        self, split: Split, search: Search, features: Sequence[Feature], terms: Terms
    ) -> Shortfall | None:
        rivals = self.winners(search, features, terms, ties=False)
        return beaten_by(rivals, split, terms.criterion, "GAIN-4")
