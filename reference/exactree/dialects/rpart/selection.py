"""rpart's selection: with two classes it tries only some of a factor's partitions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from exactree.candidate import Feature, Gap, Objection, Split, beaten_by, optimal
from exactree.data import Records
from exactree.dialect import Dialect, Search
from exactree.splits import admissible, cuts, grouped, tally


def best_prefixes(records: Records, attribute: int, rules: Dialect) -> Iterator[Split]:
    """Order the values by their share of the first class, and cut that order once.  [RPART-3]"""
    counted = tally(records, attribute)
    bins = counted.bins
    if len(bins) < 2:
        return
    order = sorted(map(int, bins), key=lambda v: Fraction(bins[v].counts[0], sum(bins[v].counts)))
    ranked = replace(counted, bins={rank: bins[value] for rank, value in enumerate(order)})
    for split in optimal(admissible(ranked, cuts(ranked, rules), rules), rules.criterion):
        assert isinstance(split.shape, Gap)
        size = int(split.shape.below) + 1
        groups = sorted([tuple(sorted(order[:size])), tuple(sorted(order[size:]))])
        yield from admissible(counted, [grouped(counted, tuple(groups))], rules)


def _is_ordered_by_share(feature: Feature, records: Records, rules: Dialect) -> bool:
    """Whether this is a factor, and no class but the first two occurs in the data."""
    data = records.data
    return (
        isinstance(feature, int)
        and data.table.attributes[feature].kind == "nominal"
        and rules.nominal_split == "binary"
        and (len(data.classes) < 3 or (max(records.by_class) < 2 and max(data.labels) < 2))
    )


@dataclass(frozen=True, slots=True)
class BestOfPrefixes:
    """The best score, among fewer candidates. A split that is as good is legal too.  [RPART-3]"""

    def winners(
        self, search: Search, features: Sequence[Feature], rules: Dialect, *, ties: bool = True
    ) -> list[Split]:
        records = search.records
        factors = [
            f for f in features if isinstance(f, int) and _is_ordered_by_share(f, records, rules)
        ]
        others = [f for f in features if not isinstance(f, int) or f not in factors]
        splits = search.contenders(others, rules, ties=ties)
        splits += [split for factor in factors for split in best_prefixes(records, factor, rules)]
        return sorted(optimal(splits, rules.criterion), key=lambda s: features.index(s.feature))

    def objection(
        self, split: Split, search: Search, features: Sequence[Feature], rules: Dialect
    ) -> Objection | None:
        rivals = self.winners(search, features, rules, ties=False)
        return beaten_by(rivals, split, rules.criterion, "GAIN-4")
