"""Checks on what was decided at a node: to stop, or to split so."""

from collections.abc import Callable, Iterator

from exactree.directions import candidate_features
from exactree.oracle.normals import is_listed, rival_normals
from exactree.oracle.observed import Observed
from exactree.oracle.report import Finding, Verdict
from exactree.oracle.site import Objection, Site
from exactree.oracle.subject import Scope
from exactree.rules import Rulebook, Stop
from exactree.splits import Gap, Split
from exactree.tree import Branch, Hyperplane, Normal

# Judges a node by two rulebooks: one for its own decision, and one for the alternatives.
Judge = Callable[[Rulebook, Rulebook], Objection | None]


def leaf_objection(site: Site, rules: Rulebook) -> Objection | None:
    """A node that no rule stops is split.  [HUNT-6]"""
    if rules.stop_before_search(site.records, site.depth):
        return None
    winners = rules.winners(site.search, rival_normals(site), ties=False)
    if not winners or rules.stop_after_search(winners[0], site.records):
        return None
    message = "no rule stops this leaf, so it should have been split"
    return Objection("HUNT-6", message, better=winners[0])


def _limit_objection(site: Site, split: Split, rules: Rulebook) -> Objection | None:
    """No node is split where it must stop, and no child is too small.  [STOP-3]"""
    if stop := rules.stop_before_search(site.records, site.depth):
        return Objection(stop.clause, f"the node is split although {stop.reason}", split)
    terms = rules.terms
    if terms.limits_size and not terms.admits(split.rows, split.table, site.records.scale):
        return Objection("STOP-3", "a child is smaller than the limit allows", split)
    return None


def _choice_objection(site: Site, split: Split, rules: Rulebook, scope: Scope) -> Objection | None:
    """The split is among the optimal ones.  [GAIN-4]"""
    features = [split.feature]
    if scope >= Scope.SPLITS:
        normals = rival_normals(site)
        if isinstance(split.feature, Normal) and not is_listed(split.feature, normals):
            return Objection("TWO-2", "the test's normal is not among the candidates", split)
        features = list(candidate_features(normals, site.records))
    short = rules.dialect.selection.shortfall(split, site.search, features, rules.terms)
    if short is None:
        return None
    return Objection(short.clause, short.reason, split, short.better, short.gap, short.criterion)


def _gain_objection(site: Site, split: Split, rules: Rulebook) -> Objection | None:
    stop = rules.stop_after_search(split, site.records)
    return stop and Objection(stop.clause, f"the node is split although {stop.reason}", split)


def _is_within_noise(site: Site, objection: Objection) -> bool:
    if objection.clause == Stop.PURE.clause:  # a pure node looks impure only if sums are inexact
        return site.noise.weight > 0
    criterion = objection.criterion or site.rules.dialect.criterion
    return objection.gap is not None and objection.gap <= site.noise.score(site.records, criterion)


def weigh(site: Site, judge: Judge) -> tuple[Verdict, Objection] | None:
    """Judge exactly, and then see whether float error explains the objection.  [AUD-5]"""
    if (objection := judge(site.rules, site.rules)) is None:
        return None
    if not _is_within_noise(site, objection):
        lax, strict = (site.noise.nudged(site.rules, site.records, way) for way in (-1, 1))
        lasting = judge(lax, strict)
        if lasting is not None and not _is_within_noise(site, lasting):
            return Verdict.VIOLATES, lasting
    return Verdict.ROUNDING, objection


def branch_findings(site: Site, observed: Observed, scope: Scope) -> Iterator[Finding]:
    """Each independent thing that is wrong with a branch's decision.  [AUD-1]"""
    split = observed.split
    if observed.flaw is not None:
        yield site.finding(Verdict.VIOLATES, Objection(*observed.flaw, split))
    if observed.flaw is not None or split is None:
        return
    judges: list[Judge] = [lambda own, _: _limit_objection(site, split, own)]
    if scope >= Scope.THRESHOLDS and not site.records.is_pure:
        judges.append(lambda _, others: _choice_objection(site, split, others, scope))
    judges.append(lambda own, _: _gain_objection(site, split, own))
    for judge in judges:
        if (outcome := weigh(site, judge)) is not None:
            yield site.finding(*outcome)
            if outcome[0] is Verdict.VIOLATES:
                return


def convention_findings(site: Site, branch: Branch, split: Split) -> Iterator[Finding]:
    """A peer's own placement and routing. Where no record is affected, the tree still conforms.

    [AUD-8]
    """
    dialect, records, test = site.rules.dialect, site.records, branch.test
    gap = split.shape
    if isinstance(test, Hyperplane) and isinstance(gap, Gap) and gap.above is not None:
        clause = dialect.placement.objection(test, gap, records.data.counted)
        if clause is not None:
            message = f"the threshold cuts legally, but is not where {dialect.name} puts it"
            yield site.finding(Verdict.CONFORMS, Objection(clause, message, split, split))
    if broken := dialect.missing.objection(branch.missing, split, test, records):
        verdict = Verdict.VIOLATES if split.aside else Verdict.CONFORMS
        yield site.finding(verdict, Objection(*broken, split))
