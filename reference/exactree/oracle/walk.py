"""The node auditor: route the rows down a tree, and check each node on those that reach it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from exactree.data import Dataset, Records
from exactree.data.records import Detached
from exactree.errors import CapacityError, UndecidedError
from exactree.oracle.budget import Budget, Waiting
from exactree.oracle.decisions import branch_findings, convention_findings, leaf_objection, weigh
from exactree.oracle.noise import Noise
from exactree.oracle.normals import rival_normals
from exactree.oracle.observed import observe
from exactree.oracle.report import Finding, Verdict
from exactree.oracle.site import Objection, Site
from exactree.oracle.statistics import figure_findings, label_findings
from exactree.oracle.subject import Scope
from exactree.parallel import Settled, is_worth_sharing, run_each, share_out, worker_count
from exactree.rules import Dialect, Rulebook
from exactree.rules.dialect import Observer
from exactree.splits import Definition, FastSearch, Search
from exactree.tree import Branch, Tree, partition

if TYPE_CHECKING:
    from concurrent.futures import Executor


def _leaf_findings(site: Site, budget: Budget | None) -> Iterator[Finding]:
    if (outcome := weigh(site, lambda _, others: leaf_objection(site, others))) is None:
        return
    finding, better = site.finding(*outcome), outcome[1].better
    if budget is None or better is None:
        yield finding
        return
    winners = site.rules.winners(site.search, rival_normals(site))
    arity = max(site.rules.test_for(split, site.records).arity for split in winners)
    budget.note(site, winners[0])
    budget.waiting[site.index] = Waiting(finding, arity)


def _decision_findings(
    site: Site, parts: list[Records], scope: Scope, budget: Budget | None
) -> Iterator[Finding]:
    node = site.node
    if not isinstance(node, Branch):
        if scope is Scope.ALL:
            yield from _leaf_findings(site, budget)
        return
    observed = observe(node.test, node.missing, site.records, site.rules.terms, parts)
    yield from branch_findings(site, observed, scope)
    if observed.split is not None and scope >= Scope.THRESHOLDS:
        yield from convention_findings(site, node, observed.split)
        if budget is not None:
            budget.note(site, observed.split)


def _node_findings(
    site: Site, parts: list[Records], scope: Scope, budget: Budget | None
) -> Iterator[Finding]:
    yield from figure_findings(site)
    yield from label_findings(site)
    if scope < Scope.LIMITS:
        return
    try:
        yield from _decision_findings(site, parts, scope, budget)
    except UndecidedError as error:
        yield site.finding(Verdict.UNDECIDED, Objection("NUM-3", str(error)))
    except CapacityError as error:
        yield site.finding(Verdict.UNDECIDED, Objection("SPLIT-7", str(error)))


@dataclass(frozen=True, slots=True)
class _Walk:
    """What is common to all the nodes of one audit."""

    tree: Tree
    data: Dataset
    rules: Rulebook
    scope: Scope
    start: Callable[[Records], Search]
    budget: Budget | None

    def visit(self, site: Site, findings: list[Finding], observer: Observer | None) -> list[Site]:
        """Check one node, and return its children with the rows that it sends them."""
        node, records = site.node, site.records
        parts = partition(records, node.test, node.missing) if isinstance(node, Branch) else []
        findings += _node_findings(site, parts, self.scope, self.budget)
        if not isinstance(node, Branch) or not records:
            if observer is not None:
                observer(Settled(len(records)))
            return []
        noise = Noise.below(records, site.noise.precision)
        return [
            Site(self.tree, child, site.depth + 1, search, records.scaled_counts, noise, self.rules)
            for child, search in zip(node.children, site.search.descend(parts), strict=True)
        ]

    def below(self, pending: list[Site], observer: Observer | None = None) -> list[Finding]:
        findings: list[Finding] = []
        while pending:
            pending += reversed(self.visit(pending.pop(), findings, observer))
        return findings


# A site that can be sent to another process.
_Sent = tuple[int, int, Detached, tuple[int, ...], Noise]


def _check_load(walk: _Walk, load: list[_Sent]) -> list[Finding]:
    return walk.below(
        [
            Site(
                walk.tree,
                index,
                depth,
                walk.start(Records(walk.data, *part)),
                counts,
                noise,
                walk.rules,
            )
            for index, depth, part, counts, noise in load
        ]
    )


def _in_parallel(
    walk: _Walk, root: Site, observer: Observer | None, executor: Executor
) -> list[Finding]:
    findings: list[Finding] = []
    expand = partial(walk.visit, findings=findings, observer=observer)
    loads = share_out(root, lambda site: len(site.records), expand, worker_count(executor))
    tasks = [
        [(s.index, s.depth, s.records.detached(), s.parent_counts, s.noise) for s in load]
        for load in loads
    ]
    for load, found in zip(loads, run_each(executor, _check_load, walk, tasks), strict=True):
        findings += [replace(finding, tree=walk.tree) for finding in found]
        if observer is not None:
            observer(Settled(sum(len(site.records) for site in load)))
    return sorted(findings, key=lambda finding: finding.node)


def node_findings(
    tree: Tree,
    data: Dataset,
    dialect: Dialect,
    scope: Scope,
    *,
    definition: bool = False,
    observer: Observer | None = None,
    executor: Executor | None = None,
) -> list[Finding]:
    """Check every node of an unpruned tree against preprocessed data.  [AUD-1]"""
    if scope is Scope.NOTHING:
        return [
            Finding(Verdict.UNDECIDED, "AUD-7", "no node of this tree could be judged", tree, 0)
        ]
    root = Records.of(data)
    rules, max_leaves = Rulebook.of(dialect, root), dialect.limits.max_leaves
    budget = Budget(tree, max_leaves) if max_leaves and scope >= Scope.LIMITS else None
    # Short of `SPLITS`, a node is searched on one axis only, so the others need no sorting.
    fast = FastSearch.on_demand if scope < Scope.SPLITS else FastSearch.of
    walk = _Walk(tree, data, rules, scope, Definition if definition else fast, budget)
    noise = Noise.below(root, dialect.precision)
    # Only the list holds the root, so that its sorted runs are freed once they are handed down.
    sites = [Site(tree, 0, 0, walk.start(root), root.scaled_counts, noise, rules)]
    if executor is not None and budget is None and is_worth_sharing(executor, len(root)):
        return _in_parallel(walk, sites.pop(), observer, executor)
    return walk.below(sites, observer) + ([] if budget is None else list(budget.findings()))
