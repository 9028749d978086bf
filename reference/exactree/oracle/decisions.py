"""Checks on what was decided at a node: to stop, or to split so."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from exactree.candidate import Feature, Gap, Objection, Split, beaten_by
from exactree.data import Records
from exactree.dialect import Dialect, Search
from exactree.oracle.findings import Finding, Verdict
from exactree.oracle.normals import is_listed, rival_normals
from exactree.oracle.observed import Observed
from exactree.oracle.subject import Scope
from exactree.oracle.visit import Visit
from exactree.splits import candidate_features
from exactree.stopping import Stop, limit_on_gain, limit_on_node
from exactree.tree import Branch, Hyperplane, Normal
from exactree.two_stage import best_thresholds, hurdle, stage_two

# Judges a node by two sets of rules: one for its own decision, and one for the alternatives.
Judge = Callable[[Dialect, Dialect], Objection | None]


def stop_before_search(records: Records, depth: int, rules: Dialect) -> Stop | None:
    """Why a node must be a leaf, whatever its splits.  [HUNT-2] [HUNT-3]"""
    if len(records.by_class) < 2:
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


def leaf_objection(visit: Visit, rules: Dialect) -> Objection | None:
    """A node that no rule stops is split.  [HUNT-6]"""
    if stop_before_search(visit.records, visit.depth, rules):
        return None
    winners = stage_two(visit.search, rival_normals(visit), rules, ties=False)
    if not winners or limit_on_gain(winners[0], visit.records, rules):
        return None
    message = "no rule stops this leaf, so it should have been split"
    return Objection("HUNT-6", message, better=winners[0])


def _limit_objection(visit: Visit, split: Split, rules: Dialect) -> Objection | None:
    """No node is split where it must stop, and no child is too small.  [STOP-3]"""
    if stop := stop_before_search(visit.records, visit.depth, rules):
        return Objection(stop.clause, f"the node is split although {stop.reason}")
    if rules.limits_size and not rules.admits(split.rows, split.table, visit.records.scale):
        return Objection("STOP-3", "a child is smaller than the limit allows")
    return None


def _choice_objection(visit: Visit, split: Split, rules: Dialect, scope: Scope) -> Objection | None:
    """The split is among the optimal ones.  [GAIN-4]"""
    features = [split.feature]
    if scope >= Scope.SPLITS:
        normals = rival_normals(visit)
        if isinstance(split.feature, Normal) and not is_listed(split.feature, normals):
            return Objection("TWO-2", "the test's normal is not among the candidates")
        features = list(candidate_features(normals, visit.records))
    return selection_objection(split, visit.search, features, rules)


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


def weigh(visit: Visit, judge: Judge) -> tuple[Verdict, Objection] | None:
    """Judge exactly, and then see whether float error explains the objection.  [AUD-5]"""
    if (objection := judge(visit.rules, visit.rules)) is None:
        return None
    if not _is_within_noise(visit, objection):
        lax, strict = (visit.noise.nudged(visit.rules, visit.records, way) for way in (-1, 1))
        lasting = judge(lax, strict)
        if lasting is not None and not _is_within_noise(visit, lasting):
            return Verdict.VIOLATES, lasting
    return Verdict.ROUNDING, objection


def branch_findings(visit: Visit, observed: Observed, scope: Scope) -> Iterator[Finding]:
    """Each independent thing that is wrong with a branch's decision.  [AUD-1]"""
    split = observed.split
    if observed.flaw is not None:
        yield visit.finding(Verdict.VIOLATES, observed.flaw, split)
    if observed.flaw is not None or split is None:
        return
    judges: list[Judge] = [lambda own, _: _limit_objection(visit, split, own)]
    if scope >= Scope.THRESHOLDS and not visit.records.is_pure:
        judges.append(lambda _, others: _choice_objection(visit, split, others, scope))
    judges.append(lambda own, _: _gain_objection(visit, split, own))
    for judge in judges:
        if (outcome := weigh(visit, judge)) is not None:
            yield visit.finding(*outcome, split)
            if outcome[0] is Verdict.VIOLATES:
                return


def convention_findings(visit: Visit, branch: Branch, split: Split) -> Iterator[Finding]:
    """A peer's own placement and routing. Where no record is affected, the tree still conforms.

    [AUD-8]
    """
    dialect, records, test = visit.rules, visit.records, branch.test
    gap = split.shape
    if isinstance(test, Hyperplane) and isinstance(gap, Gap) and gap.above is not None:
        clause = dialect.placement.objection(test, gap, records.data.counted)
        if clause is not None:
            message = f"the threshold cuts legally, but is not where {dialect.name} puts it"
            yield visit.finding(Verdict.CONFORMS, Objection(clause, message, split), split)
    if broken := dialect.missing.objection(branch.missing, split, test, visit.search):
        verdict = Verdict.VIOLATES if split.aside else Verdict.CONFORMS
        yield visit.finding(verdict, broken, split)
