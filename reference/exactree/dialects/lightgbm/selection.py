"""LightGBM's choice of a split: the best on the columns that it has not dropped."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from exactree.candidate import Feature, Objection, Split, beaten_by, optimal
from exactree.dialect import Dialect, Search
from exactree.dialects.numeric.records import numeric
from exactree.stopping import limit_on_gain
from exactree.tree import Normal


class BinnedSearch(Search, Protocol):
    """A search of histograms, which knows the one above it."""

    parent: BinnedSearch | None
    memory: dict[object, bool]

    def allows(self, split: Split, rules: Dialect) -> bool: ...


def binned(search: Any) -> BinnedSearch:
    return search  # type: ignore[no-any-return]


def _offers_a_split(search: BinnedSearch, feature: Feature, rules: Any) -> bool:
    key, records = (feature, rules.gain.lean), numeric(search.records)
    if key not in search.memory:
        here = rules.leaning(records, rules.gain.lean) if rules.gain.lean else rules
        splits = search.contenders([feature], here, ties=False)
        search.memory[key] = any(not limit_on_gain(split, records, here) for split in splits)
    return search.memory[key]


def is_kept(search: BinnedSearch, feature: Feature, rules: Any) -> bool:
    """A column that has no split to offer at a node is dropped for its whole subtree.  [LGBM-4]"""
    if isinstance(feature, Normal) and feature.axis in rules.filtered:  # [LGBM-5]
        return False
    above = search.parent
    while above is not None and _offers_a_split(above, feature, rules):
        above = above.parent
    return above is None


@dataclass(frozen=True, slots=True)
class AmongKeptColumns:
    def _best(
        self, search: Search, features: Sequence[Feature], rules: Dialect, rival: Split | None
    ) -> list[Split]:
        while True:
            best = optimal(search.contenders(features, rules, rival=rival), rules.criterion)[:1]
            if not best or is_kept(binned(search), best[0].feature, rules):
                return best
            features = [feature for feature in features if feature != best[0].feature]

    def winners(
        self, search: Search, features: Sequence[Feature], rules: Dialect, *, ties: bool = True
    ) -> list[Split]:
        return self._best(search, features, rules, None)

    def objection(
        self, split: Split, search: Search, features: Sequence[Feature], rules: Any
    ) -> Objection | None:
        lean = rules.gain.lean
        own = rules.leaning(numeric(search.records), -lean) if lean else rules
        if not binned(search).allows(split, own):
            return Objection("LGBM-3", "a child has too few rows, even as they are estimated")
        if not is_kept(binned(search), split.feature, own):
            return Objection("LGBM-4", "the split is on a column that had been dropped")
        rivals = self._best(search, features, rules, split)
        return beaten_by(rivals, split, rules.criterion, "GAIN-4")
