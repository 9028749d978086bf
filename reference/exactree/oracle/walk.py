"""The node auditor: route the rows down a tree, and check each node on those that reach it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from exactree.candidate import Feature, Objection, Split
from exactree.data import Dataset, Records
from exactree.dialect import Dialect, Engine, Search
from exactree.dialects.numeric import NumericDialect
from exactree.errors import CapacityError, UndecidedError
from exactree.oracle import draws
from exactree.oracle.bins import note_binning
from exactree.oracle.budget import Budget, Waiting
from exactree.oracle.decisions import (
    branch_findings,
    convention_findings,
    leaf_objection,
    stop_before_search,
    weigh,
)
from exactree.oracle.fairness import Draw
from exactree.oracle.figures import figure_findings, label_findings
from exactree.oracle.findings import Finding, Verdict
from exactree.oracle.histograms import Histograms
from exactree.oracle.noise import Noise
from exactree.oracle.normals import rival_normals
from exactree.oracle.observed import Observed, observe
from exactree.oracle.subject import Scope
from exactree.oracle.sweep import SWEEP
from exactree.oracle.values import value_findings
from exactree.oracle.visit import Visit
from exactree.parallel import (
    Observer,
    Settled,
    is_worth_sharing,
    over_subtrees,
)
from exactree.splits import candidate_features, condition_for
from exactree.tree import Branch, Tree, partition
from exactree.two_stage import winners

_OTHER_NORMALS = (
    "the branch records other candidates than the finders give, and was judged by those; name the "
    'finder that grew it, or waive the normals by directions="any"'
)
_UNRANKED = "this rule does not rank the columns one by one; state the drawn columns as `offered`"


def _leaf_findings(
    visit: Visit, features: Sequence[Feature], budget: Budget | None
) -> Iterator[Finding]:
    if (outcome := weigh(visit, lambda _, others: leaf_objection(visit, features, others))) is None:
        return
    finding, better = visit.finding(*outcome), outcome[1].better
    if budget is None or better is None:
        yield finding
        return
    tied = [] if draws.is_unknown(visit) else winners(visit.search, features, visit.rules)
    arity = max(condition_for(s, visit.records, visit.rules).arity for s in [better, *tied])
    budget.note(visit, better)
    budget.waiting[visit.index] = Waiting(finding, arity)


def _decision_findings(
    visit: Visit, observed: Observed | None, scope: Scope, budget: Budget | None
) -> Iterator[Finding]:
    node, records, rules, split = visit.node, visit.records, visit.rules, None
    must_stop = stop_before_search(records, visit.depth, rules)
    if observed is not None:
        split, flaw = observed.split, observed.flaw
    elif scope < Scope.ALL or must_stop:
        return
    else:
        flaw = None
    features = None
    if flaw := flaw or draws.offer_objection(visit, split):
        yield visit.finding(Verdict.VIOLATES, flaw, split)
    elif scope >= Scope.SPLITS and not must_stop:
        features, doubt = _rivals(visit, split)
        yield from [visit.finding(Verdict.UNDECIDED, doubt, split)] if doubt else []
        yield from _shortcut_findings(visit, features or (), split)
    if split is None:
        yield from [] if features is None else _leaf_findings(visit, features, budget)
        return
    yield from [] if flaw else branch_findings(visit, split, scope, features)
    if isinstance(node, Branch) and scope >= Scope.THRESHOLDS:
        yield from convention_findings(visit, node, split)
        if budget is not None:
            budget.note(visit, split)


def _shortcut_findings(
    visit: Visit, features: Sequence[Feature], split: Split | None
) -> Iterator[Finding]:
    """A leaf loses nothing by a shortcut once the tree has all the leaves it may.  [BOOST-6]"""
    rules = visit.rules
    if isinstance(rules, NumericDialect) and (split or visit.tree.leaf_count != rules.max_leaves):
        for shortcut in rules.shortcuts(visit.search, features, split):
            yield visit.finding(Verdict.CONFORMS, shortcut, split)


def _rivals(visit: Visit, split: Split | None) -> tuple[Sequence[Feature] | None, Objection | None]:
    """The features that compete at a node, if they can be known; and any doubt about them."""
    normals, is_other = rival_normals(visit)
    features = draws.among_offered(visit, candidate_features(normals, visit.records))
    if (offered := draws.offered_at(visit)) is not None:
        visit.engine.announce(Draw(visit.tree, offered))
    if visit.rules.edges is not None:
        seen = [split.feature] if split and draws.is_unknown(visit) else features
        note_binning(visit, split, seen)
    if draws.is_unknown(visit) and not draws.ranks_by_score(visit.rules):
        return None, Objection("DRAW-2", _UNRANKED)
    return features, Objection("DIR-11", _OTHER_NORMALS) if is_other else None


def _node_findings(
    visit: Visit, parts: list[Records], scope: Scope, budget: Budget | None
) -> Iterator[Finding]:
    node, observed, is_numeric = visit.node, None, visit.tree.schema.is_numeric
    if isinstance(node, Branch):
        observed = observe(node.test, node.missing, visit.records, visit.rules, parts)
    split = observed.split if observed else None
    try:
        yield from figure_findings(visit, split)
        yield from value_findings(visit) if is_numeric else label_findings(visit)
        if scope >= Scope.LIMITS:
            yield from _decision_findings(visit, observed, scope, budget)
    except UndecidedError as error:
        clause = "DRIFT-3" if is_numeric else "NUM-3"
        yield visit.finding(Verdict.UNDECIDED, Objection(clause, str(error)))
    except CapacityError as error:
        yield visit.finding(Verdict.UNDECIDED, Objection("SPLIT-7", str(error)))


class _Place(NamedTuple):
    """What a node needs to know of those above it."""

    node: int
    depth: int
    parent_counts: tuple[int, ...]
    noise: Noise


@dataclass(frozen=True, slots=True)
class _Walk:
    """What is common to all the nodes of one audit."""

    tree: Tree
    rules: Dialect
    scope: Scope
    budget: Budget | None
    engine: Engine

    def visit(
        self, findings: list[Finding], search: Search, place: _Place
    ) -> list[tuple[Search, _Place]]:
        """Check one node, and return its children with the rows that it sends them."""
        index, depth, parent_counts, noise = place
        visit = Visit(
            self.tree, index, depth, search, parent_counts, noise, self.rules, self.engine
        )
        node, records = visit.node, search.records
        parts = partition(records, node.test, node.missing) if isinstance(node, Branch) else []
        findings += _node_findings(visit, parts, self.scope, self.budget)
        if not isinstance(node, Branch) or not records:
            return []
        noise = Noise.below(records, noise.precision)
        places = [
            _Place(child, depth + 1, records.scaled_counts, noise.at(part))
            for child, part in zip(node.children, parts, strict=True)
        ]
        return list(zip(search.descend(parts), places, strict=True))

    def below(
        self, search: Search, place: _Place, observer: Observer | None = None
    ) -> list[Finding]:
        findings: list[Finding] = []
        pending = [(search, place)]
        while pending:
            search, place = pending.pop()
            pending += reversed(children := self.visit(findings, search, place))
            if observer is not None and not children:
                observer(Settled(len(search.records)))
        return findings


def node_findings(
    tree: Tree, data: Dataset, dialect: Dialect, scope: Scope, engine: Engine = SWEEP
) -> list[Finding]:
    """Check every node of an unpruned tree against preprocessed data.  [AUD-1]"""
    if scope is Scope.NOTHING:
        return [
            Finding(Verdict.UNDECIDED, "AUD-7", "no node of this tree could be judged", tree, 0)
        ]
    root = (rules := dialect.on(data)).root(data)
    if isinstance(rules, NumericDialect):  # an ensemble's trees are shared, and not their nodes
        search = engine.search
        if rules.bins is not None:
            search = partial(Histograms, bins=rules.bins, shortlists=search is SWEEP.search)
        engine = replace(engine, search=search, executor=None)
    budget = Budget(tree, rules.max_leaves) if rules.max_leaves and scope >= Scope.LIMITS else None
    # A budget, draws and bins are also judged over the whole tree, so those walks are not shared.
    is_whole = budget or rules.max_features or rules.random_thresholds or rules.edges is not None
    top = _Place(0, 0, root.scaled_counts, Noise.below(root, rules.precision))
    if is_whole or not is_worth_sharing(engine.executor, len(root)):
        walk = _Walk(tree, rules, scope, budget, engine)
        findings = walk.below(engine.search(root), top, engine.observer)
        return findings + ([] if budget is None else list(budget.findings()))
    walk, findings = _Walk(tree, rules, scope, None, engine.alone()), []
    expand = partial(walk.visit, findings)
    for _, found in over_subtrees(
        root, top, engine.search, expand, walk.below, engine.executor, engine.observer
    ):
        findings += [replace(finding, tree=tree) for finding in found]
    return sorted(findings, key=lambda finding: finding.node)
