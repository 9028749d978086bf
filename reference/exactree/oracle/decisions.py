"""Checks on what was decided at a node: to stop, or to split so."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from exactree.candidate import Feature, Gap, Objection, Split, beaten_by
from exactree.data import Records
from exactree.dialect import Dialect, Search
from exactree.dialects.numeric import NumericDialect
from exactree.geometry import Axes
from exactree.oracle import draws
from exactree.oracle.findings import Finding, Verdict
from exactree.oracle.noise import TOO_WIDE, is_large
from exactree.oracle.normals import is_listed
from exactree.oracle.numeric_rounding import weigh_numeric
from exactree.oracle.subject import Scope
from exactree.oracle.visit import Visit
from exactree.stopping import Stop, limit_on_gain, limit_on_node
from exactree.tree import Branch, Hyperplane
from exactree.two_stage import best_thresholds, hurdle, winners

# Judges a node by two sets of rules: one for its own decision, and one for the alternatives.
Judge = Callable[[Dialect, Dialect], Objection | None]


def stop_before_search(records: Records, depth: int, rules: Dialect) -> Stop | None:
    """Why a node must be a leaf, whatever its splits.  [HUNT-2] [HUNT-3]"""
    if not records or records.is_pure:
        return Stop.PURE if records else Stop.EMPTY
    return limit_on_node(records, depth, rules)


def selection_objection(
    split: Split, search: Search, features: Sequence[Feature], rules: Dialect
) -> Objection | None:
    """Why a candidate is not among the winners of step 3.  [TWO-3] [TWO-4] [GAIN-4]"""
    criterion, first = rules.criterion, rules.threshold_criterion
    if rules.selection is not None:
        return rules.selection.objection(split, search, features, rules)
    if first is None:
        rivals = search.contenders(features, rules, rival=split, ties=False)
        return beaten_by(rivals, split, criterion, "GAIN-4")
    along = search.contenders([split.feature], replace(rules, criterion=first), rival=split)
    if objection := beaten_by(along, split, first, "TWO-3"):
        return objection
    best = hurdle([[split], *best_thresholds(search, features, rules)], criterion)
    objection = beaten_by([best], split, criterion, "TWO-4")
    return objection and replace(objection, message="another feature's threshold scores higher")


def leaf_objection(visit: Visit, features: Sequence[Feature], rules: Dialect) -> Objection | None:
    """A node that no rule stops is split.  [HUNT-6]"""
    records = visit.records
    if stop_before_search(records, visit.depth, rules):
        return None
    if draws.is_unknown(visit):
        return draws.draw_objection(visit, None, features, rules)
    splits = winners(visit.search, features, rules, ties=False)
    if not rules.directions and (not splits or limit_on_gain(splits[0], records, rules)):
        splits = _along_any_normal(visit, rules)
    if not splits or limit_on_gain(splits[0], records, rules):
        return None
    return Objection("HUNT-6", "no rule stops this leaf, so it should have been split", splits[0])


def _along_any_normal(visit: Visit, rules: Dialect) -> list[Split]:
    """Where the normals are waived, the worst axis that varies stands for them.  [DIR-12]"""
    records, splits = visit.records, []
    if rules.min_gain > visit.noise.score(records, rules.criterion) or rules.min_weighted_gain:
        return []  # a poorer normal could gain too little
    for axis in Axes()(records, rules):
        if draws.varies(visit, axis):
            if not (best := winners(visit.search, [axis], rules, ties=False)[:1]):
                return []
            splits += best
    return sorted(splits, key=lambda split: split.score(rules.criterion))


def _limit_objection(visit: Visit, split: Split, rules: Dialect) -> Objection | None:
    """No node is split where it must stop, and no child is too small.  [STOP-3]"""
    if stop := stop_before_search(visit.records, visit.depth, rules):
        return Objection(stop.clause, f"the node is split although {stop.reason}")
    if rules.limits_size and not rules.admits(split.rows, split.table, visit.records.scale):
        return Objection("STOP-3", "a child is smaller than the limit allows")
    return None


def _choice_objection(
    visit: Visit, split: Split, features: Sequence[Feature] | None, rules: Dialect
) -> Objection | None:
    """The split is among the optimal ones; with no `features`, on its own feature.  [GAIN-4]"""
    own, search = split.feature, visit.search
    if features is not None and not is_listed(own, features):
        return Objection("TWO-2", "the test's normal is not among the candidates")
    if features is not None and not draws.is_unknown(visit):
        return selection_objection(split, search, features, rules)
    if not rules.random_thresholds and (found := selection_objection(split, search, [own], rules)):
        return found
    return None if features is None else draws.draw_objection(visit, split, features, rules)


def _gain_objection(visit: Visit, split: Split, rules: Dialect) -> Objection | None:
    stop = limit_on_gain(split, visit.records, rules)
    return stop and Objection(stop.clause, f"the node is split although {stop.reason}")


def _is_within_noise(visit: Visit, objection: Objection) -> bool:
    if objection.clause == Stop.PURE.clause:  # a pure node looks impure only if sums are inexact
        return visit.noise.weight > 0
    criterion = objection.criterion or visit.rules.criterion
    return objection.gap is not None and objection.gap <= visit.noise.score(
        visit.records, criterion
    )


def _is_limit_met(visit: Visit, judge: Judge) -> bool:
    """Whether it is enough to move the limits that are set, leaving purity and zero gain exact."""
    rules = visit.rules
    unset: dict[str, Any] = {} if rules.min_impurity else {"min_impurity": 0}
    unset |= {} if rules.min_gain else {"min_gain": 0, "zero_gain": rules.zero_gain}
    nudged = (replace(visit.noise.nudged(rules, visit.records, way), **unset) for way in (-1, 1))
    return judge(*nudged) is None


def weigh(visit: Visit, judge: Judge, own: Split | None = None) -> tuple[Verdict, Objection] | None:
    """Judge exactly, and then see whether float error explains the objection.  [AUD-5]"""
    if (objection := judge(visit.rules, visit.rules)) is None:
        return None
    if isinstance(visit.rules, NumericDialect):
        return weigh_numeric(visit, judge, objection, own)
    if not _is_within_noise(visit, objection):
        lax, strict = (visit.noise.nudged(visit.rules, visit.records, way) for way in (-1, 1))
        lasting = judge(lax, strict)
        if lasting is not None and not _is_within_noise(visit, lasting):
            return Verdict.VIOLATES, lasting
    records, criterion = visit.records, objection.criterion or visit.rules.criterion
    loss = objection.gap or (objection.better.score(criterion) if objection.better else 0)
    if (
        is_large(visit.noise.score(records, criterion) * records.weight, records)
        and is_large(loss * records.weight, records)
        and not _is_limit_met(visit, judge)
    ):
        return Verdict.UNDECIDED, replace(objection, message=objection.message + TOO_WIDE)
    return Verdict.ROUNDING, objection


def branch_findings(
    visit: Visit, split: Split, scope: Scope, features: Sequence[Feature] | None
) -> Iterator[Finding]:
    """Each independent thing that is wrong with a branch's decision.  [AUD-1]"""
    judges: list[Judge] = [lambda own, _: _limit_objection(visit, split, own)]
    if scope >= Scope.THRESHOLDS and not visit.records.is_pure:
        judges.append(lambda _, others: _choice_objection(visit, split, features, others))
    judges.append(lambda own, _: _gain_objection(visit, split, own))
    for judge in judges:
        if (outcome := weigh(visit, judge, split)) is not None:
            yield visit.finding(*outcome, split)
            if outcome[0] is Verdict.VIOLATES:
                return


def convention_findings(visit: Visit, branch: Branch, split: Split) -> Iterator[Finding]:
    """A peer's own placement and routing. Where no record is affected, the tree still conforms.

    [AUD-8]
    """
    dialect, records, test = visit.rules, visit.records, branch.test
    gap = split.shape
    is_placed = dialect.cuts is None and not dialect.random_thresholds
    if (
        is_placed
        and isinstance(test, Hyperplane)
        and isinstance(gap, Gap)
        and gap.above is not None
    ):
        clause = dialect.placement.objection(test, gap, records.data.counted)
        if clause is not None:
            message = f"the threshold cuts legally, but is not where {dialect.name} puts it"
            yield visit.finding(Verdict.CONFORMS, Objection(clause, message, split), split)
    if broken := dialect.missing.objection(branch.missing, split, test, visit.search):
        verdict = Verdict.VIOLATES if split.aside else Verdict.CONFORMS
        yield visit.finding(verdict, broken, split)
