"""The node auditor: route the rows down a tree, and check each node on those that reach it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from exactree.candidate import Objection
from exactree.data import Dataset, Records
from exactree.dialect import Dialect, Engine, Search
from exactree.errors import CapacityError, UndecidedError
from exactree.oracle.budget import Budget, Waiting
from exactree.oracle.decisions import branch_findings, convention_findings, leaf_objection, weigh
from exactree.oracle.figures import figure_findings, label_findings
from exactree.oracle.findings import Finding, Verdict
from exactree.oracle.noise import Noise
from exactree.oracle.normals import rival_normals
from exactree.oracle.observed import observe
from exactree.oracle.subject import Scope
from exactree.oracle.sweep import SWEEP
from exactree.oracle.visit import Visit
from exactree.parallel import (
    Observer,
    Settled,
    is_worth_sharing,
    over_subtrees,
)
from exactree.splits import condition_for
from exactree.tree import Branch, Tree, partition
from exactree.two_stage import stage_two


def _leaf_findings(visit: Visit, budget: Budget | None) -> Iterator[Finding]:
    if (outcome := weigh(visit, lambda _, others: leaf_objection(visit, others))) is None:
        return
    finding, better = visit.finding(*outcome), outcome[1].better
    if budget is None or better is None:
        yield finding
        return
    winners = stage_two(visit.search, rival_normals(visit), visit.rules)
    arity = max(condition_for(split, visit.records, visit.rules).arity for split in winners)
    budget.note(visit, winners[0])
    budget.waiting[visit.index] = Waiting(finding, arity)


def _decision_findings(
    visit: Visit, parts: list[Records], scope: Scope, budget: Budget | None
) -> Iterator[Finding]:
    node = visit.node
    if not isinstance(node, Branch):
        if scope is Scope.ALL:
            yield from _leaf_findings(visit, budget)
        return
    observed = observe(node.test, node.missing, visit.records, visit.rules, parts)
    yield from branch_findings(visit, observed, scope)
    if observed.split is not None and scope >= Scope.THRESHOLDS:
        yield from convention_findings(visit, node, observed.split)
        if budget is not None:
            budget.note(visit, observed.split)


def _node_findings(
    visit: Visit, parts: list[Records], scope: Scope, budget: Budget | None
) -> Iterator[Finding]:
    yield from figure_findings(visit)
    yield from label_findings(visit)
    if scope < Scope.LIMITS:
        return
    try:
        yield from _decision_findings(visit, parts, scope, budget)
    except UndecidedError as error:
        yield visit.finding(Verdict.UNDECIDED, Objection("NUM-3", str(error)))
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

    def visit(
        self, findings: list[Finding], search: Search, place: _Place
    ) -> list[tuple[Search, _Place]]:
        """Check one node, and return its children with the rows that it sends them."""
        index, depth, parent_counts, noise = place
        visit = Visit(self.tree, index, depth, search, parent_counts, noise, self.rules)
        node, records = visit.node, search.records
        parts = partition(records, node.test, node.missing) if isinstance(node, Branch) else []
        findings += _node_findings(visit, parts, self.scope, self.budget)
        if not isinstance(node, Branch) or not records:
            return []
        noise = Noise.below(records, noise.precision)
        places = [_Place(child, depth + 1, records.scaled_counts, noise) for child in node.children]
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
    root, rules = Records.of(data), dialect.on(data)
    budget = Budget(tree, rules.max_leaves) if rules.max_leaves and scope >= Scope.LIMITS else None
    walk = _Walk(tree, rules, scope, budget)
    top = _Place(0, 0, root.scaled_counts, Noise.below(root, rules.precision))
    if budget is not None or not is_worth_sharing(engine.executor, len(root)):
        findings = walk.below(engine.search(root), top, engine.observer)
        return findings + ([] if budget is None else list(budget.findings()))
    findings = []
    expand = partial(walk.visit, findings)
    for _, found in over_subtrees(
        root, top, engine.search, expand, walk.below, engine.executor, engine.observer
    ):
        findings += [replace(finding, tree=tree) for finding in found]
    return sorted(findings, key=lambda finding: finding.node)
