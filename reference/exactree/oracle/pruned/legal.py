"""The splits that a learner could have made at a node of which no trace is left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from exactree.candidate import Feature, Split
from exactree.dialect import Dialect, Search
from exactree.errors import CapacityError
from exactree.exact import Rational
from exactree.oracle.decisions import stop_before_search
from exactree.oracle.draws import column_of, ranks_by_score
from exactree.oracle.noise import Noise, is_large
from exactree.oracle.pruned.ties import Place
from exactree.oracle.sweep import Sweep
from exactree.splits import candidate_features, spelled_out, tally
from exactree.stopping import limit_on_gain
from exactree.tree import Normal
from exactree.two_stage import stage_one, winners

# Which float errors may have decided a node: none, those that AUD-11 calls rounding, or all.
Leniency = Literal["none", "small", "all"]


def _drawn(search: Search, features: Sequence[Feature], rules: Dialect) -> list[Split | None]:
    """What some draw of the columns leads to, the poorest first.  [TIED-7]

    Of random thresholds, only the worst on each column is tried.
    """
    if not ranks_by_score(rules):
        raise CapacityError("this rule does not rank the columns one by one")
    records, criterion = search.records, rules.criterion
    offers = {
        feature: Sweep(records).worst_cut(feature, rules, -math.inf)[0]
        if rules.random_thresholds and isinstance(feature, Normal)
        else winners(search, [feature], rules)
        for feature in features
    }
    scored = [(tied[0].score(criterion), tied) for tied in offers.values() if tied]
    scored.sort(key=lambda pair: pair[0])
    spare = max(len(features) - (rules.max_features or len(features)), 0)  # outside a draw
    if len(scored) > spare:
        least = scored[-1 - spare][0]
        return [split for score, tied in scored if score >= least for split in tied]
    idle = (tally(records, feature) for feature, tied in offers.items() if not tied)
    may_stop = not rules.draws_past_constants or any(
        len(counted.bins) + bool(counted.missing) > 1 for counted in idle
    )
    return [*[None] * (may_stop or not scored), *(split for _, tied in scored for split in tied)]


def _best(place: Place, rules: Dialect, error: Rational) -> Sequence[Split | None]:
    """The splits that no other beats by more than `error`."""
    search, records, criterion = place.search, place.records, rules.criterion
    features = candidate_features(stage_one(records, rules), records)
    if place.offered is not None:
        features = [f for f in features if column_of(f) in (None, *place.offered)]
    if rules.max_features or rules.random_thresholds:
        return _drawn(search, features, rules)
    if not error:
        return winners(search, features, rules)
    near = search.contenders(features, rules, slack=2 * float(error))
    best = max((split.score(criterion) for split in near), default=0)
    return [split for split in near if split.score(criterion) + error >= best]


@dataclass
class LegalSplits:
    """A node's legal splits, with None if it may stop.  [TIED-1] [AUD-5] [AUD-11]"""

    leniency: Leniency
    known: dict[object, Sequence[Split | None]]  # shared by the searches of one audit
    met_large_error: bool = False

    def _under(self, place: Place, rules: Dialect, error: Rational = 0) -> list[Split | None]:
        records = place.records
        if stop_before_search(records, place.depth, rules):
            return [None]
        error = 0 if rules.selection or rules.threshold_criterion else error
        key = place.key, place.offered, rules.min_leaf_weight, rules.leeway, error
        if key not in self.known:
            place.spend()
            self.known[key] = _best(place, rules, error)
        found = self.known[key]
        made = [split for split in found if split and not limit_on_gain(split, records, rules)]
        # Where the bins are waived, the real split may lie on an edge that the model never shows.
        may_stop = not made or len(made) < len(found) or rules.edges == "used"
        return [*[None] * may_stop, *spelled_out(made, records, rules)]

    def __call__(self, place: Place) -> list[Split | None]:
        rules, records = place.ties.rules, place.records
        legal = self._under(place, rules)
        if self.leniency == "none" or len(records.by_class) < 2:
            return legal
        noise = Noise.below(place.parent, rules.precision).at(records)
        error = noise.score(records, rules.criterion)
        is_too_large = self.leniency == "small" and is_large(error * records.weight, records)
        self.met_large_error |= is_too_large
        for nudged in (noise.nudged(rules, records, way) for way in (-1, 1)):
            if is_too_large:
                sized = replace(rules, min_leaf_weight=nudged.min_leaf_weight, leeway=nudged.leeway)
                legal += self._under(place, sized)
            else:
                legal += self._under(place, nudged, error)
        return list(dict.fromkeys(legal))
