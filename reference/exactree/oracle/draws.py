"""Learners that draw some columns at each node, and perhaps a threshold on each."""

import math
from collections.abc import Iterator, Sequence

from exactree.candidate import Feature, Objection, Split, beaten_by, optimal
from exactree.dialect import Dialect
from exactree.oracle.fairness import Draw, chance_of_missing
from exactree.oracle.sweep import Sweep
from exactree.oracle.visit import Visit
from exactree.stopping import limit_on_gain, limit_on_node
from exactree.tree import Normal
from exactree.two_stage import winners


def column_of(feature: Feature) -> int | None:
    return feature if isinstance(feature, int) else feature.axis


def draw_size(visit: Visit) -> int:
    width = len(visit.records.data.table.columns)
    return min(visit.rules.max_features or width, width)


def offered_at(visit: Visit) -> tuple[int, ...] | None:
    return visit.node.stated.offered if visit.node.stated else None


def is_unknown(visit: Visit) -> bool:
    """Whether the node drew something and does not say what."""
    is_subset = draw_size(visit) < len(visit.records.data.table.columns)
    return visit.rules.random_thresholds or (is_subset and offered_at(visit) is None)


def ranks_by_score(rules: Dialect) -> bool:
    """Whether the best offer wins, whichever other columns were drawn with it."""
    is_by_score = rules.selection is None or getattr(rules.selection, "is_by_score", False)
    return is_by_score and rules.threshold_criterion is None


def among_offered(visit: Visit, features: Sequence[Feature]) -> Sequence[Feature]:
    if (offered := offered_at(visit)) is None:
        return features
    return [f for f in features if column_of(f) is None or column_of(f) in offered]


def offer_objection(visit: Visit, split: Split | None) -> Objection | None:
    """A node draws `max_features` different columns, and splits on one of them.  [DRAW-1]"""
    if (offered := offered_at(visit)) is None:
        return None
    if len(offered) != len(set(offered)):
        return Objection("DRAW-1", f"the drawn columns {list(offered)} repeat one")
    if len(offered) != (size := draw_size(visit)):
        return Objection("DRAW-1", f"the node drew {len(offered)} columns, and not {size}")
    if split is not None and not among_offered(visit, [split.feature]):
        return Objection("DRAW-1", f"the test's column is not among those drawn, {list(offered)}")
    return None


def _bar(visit: Visit, own: Split | None, rules: Dialect) -> float:
    """The score that a drawn threshold must pass to change what the node did."""
    records = visit.records
    if own is not None:
        return rules.criterion.rough(own.table, own.aside)
    least = max(
        rules.min_gain, rules.min_weighted_gain * records.data.total_weight / records.weight
    )
    return float(least) if least or not rules.zero_gain else -math.inf


def _offers(
    visit: Visit, own: Split | None, features: Sequence[Feature], rules: Dialect
) -> Iterator[tuple[Split | None, float]]:
    """For each feature, the least split that it offers once drawn, if that would have won.

    With it comes the chance that its offer would not have won, float error allowed.
    """
    records, search, criterion = visit.records, visit.search, rules.criterion
    error = visit.noise.score(records, criterion)
    sweep = search if isinstance(search, Sweep) else Sweep(records)
    bar = _bar(visit, own, rules) + float(error) if rules.random_thresholds else 0
    for feature in features:
        chance = 0.0
        if rules.random_thresholds and isinstance(feature, Normal):
            offers, chance = sweep.worst_cut(feature, rules, bar, own if search is sweep else None)
        elif rules.random_thresholds and (own or bar > -math.inf or rules.limits_size):
            offers = []  # a random grouping can be as poor as it needs to be
        elif own is None or rules.selection:
            offers = winners(search, [feature], rules, ties=False)
        else:
            offers = search.contenders([feature], rules, rival=own, ties=False)
        if own is None:
            wins = bool(offers) and not limit_on_gain(offers[0], records, rules)
            is_clear = wins and (bool(rules.zero_gain and not rules.min_gain) or not error)
            if wins and records.data.schema.is_numeric:
                is_clear = float(offers[0].score(criterion) - error) > max(
                    _bar(visit, None, rules), 0
                )
            yield offers[0] if wins else None, chance or float(not is_clear)
        elif chance == 1 or not offers:
            yield None, chance or 1.0
        elif search is sweep and sweep.leads(offers[0], own, rules, float(error)):
            yield optimal(offers, criterion)[0], chance
        elif lead := beaten_by(offers, own, criterion, "DRAW-2"):
            yield lead.better, chance or float(lead.gap is None or lead.gap <= error)
        else:
            yield None, chance or 1.0


def varies(visit: Visit, feature: Feature) -> bool:
    column = visit.records.data.table.columns[column_of(feature) or 0]
    return len({x if (x := column[row]) == x else None for row in visit.records.rows}) > 1


def _announce_chance(
    visit: Visit, own: Split | None, features: Sequence[Feature], chances: list[float]
) -> None:
    """What float error could have stopped or kept out is no sign of an unfair draw.  [DRAW-3]"""
    records, rules = visit.records, visit.rules
    if own is None or rules.min_leaf_weight:
        raised = visit.noise.nudged(rules, records, 1)
        if own is None and limit_on_node(records, visit.depth, raised):
            return
        if rules.min_leaf_weight or bool(raised.min_gain) > bool(rules.min_gain):
            chances = [chance for _, chance in _offers(visit, own, features, raised)]
    # A node that no draw explains has a finding of its own.
    if chance := chance_of_missing(chances, min(draw_size(visit), len(chances))):
        visit.engine.announce(Draw(visit.tree, None, chance, len(records)))


def draw_objection(
    visit: Visit, own: Split | None, features: Sequence[Feature], rules: Dialect
) -> Objection | None:
    """A split, or a leaf, is legal if some draw explains it.  [DRAW-2] [DRAW-4]"""
    offers, size = list(_offers(visit, own, features, rules)), draw_size(visit)
    if rules is visit.rules and (own is not None or rules.max_leaves is None):
        _announce_chance(visit, own, features, [chance for _, chance in offers])
    winning = [offer for offer, _ in offers if offer is not None]
    spare = max(len(features) - size, 0)  # so many columns can stay out of a draw
    if own is None and rules.draws_past_constants and winning:
        losing = (f for f, (offer, _) in zip(features, offers, strict=True) if offer is None)
        if not any(varies(visit, feature) for feature in losing):
            spare = min(spare, len(winning) - 1)
    if len(winning) <= spare:
        return None
    least = sorted(winning, key=lambda split: split.score(rules.criterion), reverse=True)[spare]
    count = f"{len(winning)} of the {len(features)} columns"
    if own is None:
        return Objection("HUNT-6", f"no draw explains this leaf: {count} would split it", least)
    gap = least.score(rules.criterion) - own.score(rules.criterion)
    return Objection(
        "DRAW-2", f"no draw explains this split: {count} have a better one", least, gap
    )
