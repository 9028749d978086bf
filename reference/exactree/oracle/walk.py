"""The node auditor: route the rows down a tree, and check each node on those that reach it."""

from collections.abc import Iterator

from exactree.data import Dataset, Records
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
from exactree.rules import Dialect, Rulebook
from exactree.splits import Definition, FastSearch
from exactree.tree import Branch, Tree, partition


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


def _child_sites(site: Site, branch: Branch, parts: list[Records]) -> list[Site]:
    records = site.records
    # A sum that is got by subtraction inherits the error of the larger one.
    noise = Noise.below(records, site.noise.precision)
    return [
        Site(site.tree, child, site.depth + 1, search, records.scaled_counts, noise, site.rules)
        for child, search in zip(branch.children, site.search.descend(parts), strict=True)
    ]


def node_findings(
    tree: Tree, data: Dataset, dialect: Dialect, scope: Scope, *, definition: bool = False
) -> Iterator[Finding]:
    """Check every node of an unpruned tree against preprocessed data.  [AUD-1]"""
    root = Records.of(data)
    rules, noise = Rulebook.of(dialect, root), Noise.below(root, dialect.precision)
    max_leaves = dialect.limits.max_leaves
    budget = Budget(tree, max_leaves) if max_leaves and scope >= Scope.LIMITS else None
    start = Definition if definition else FastSearch.of
    pending = [Site(tree, 0, 0, start(root), root.scaled_counts, noise, rules)]
    while pending and scope:
        site = pending.pop()
        node = site.node
        parts = partition(site.records, node.test, node.missing) if isinstance(node, Branch) else []
        yield from _node_findings(site, parts, scope, budget)
        if isinstance(node, Branch) and site.records:
            pending += reversed(_child_sites(site, node, parts))
    if budget is not None:
        yield from budget.findings()
