"""One node under audit, with the records that the audit itself routed there."""

from dataclasses import dataclass

from exactree.criteria import Criterion
from exactree.data import Records
from exactree.errors import OracleError
from exactree.exact import Exact
from exactree.oracle.noise import Noise
from exactree.oracle.observed import observe
from exactree.oracle.report import Evidence, Finding, Verdict
from exactree.rules import Rulebook
from exactree.rules.missing import BestChild
from exactree.splits import Search, Split
from exactree.tree import Branch, Condition, Node, Route, Tree
from exactree.tree.text import outcomes


@dataclass(frozen=True, slots=True)
class Objection:
    """A broken clause, before it is weighed against float error."""

    clause: str
    message: str
    found: Split | None = None
    better: Split | None = None
    gap: Exact | None = None
    criterion: Criterion | None = None  # None: the dialect's


@dataclass(slots=True)
class Site:
    tree: Tree
    index: int
    depth: int
    search: Search
    parent_counts: tuple[int, ...]
    noise: Noise
    rules: Rulebook

    @property
    def node(self) -> Node:
        return self.tree.nodes[self.index]

    @property
    def records(self) -> Records:
        return self.search.records

    def _evidence(self, split: Split, test: Condition, route: Route, rule: Criterion) -> Evidence:
        words = outcomes(test, route, self.tree.attributes)
        table = tuple(map(self.records.unscaled, split.table))
        return Evidence(" | ".join(words) if len(words) > 2 else words[0], table, split.score(rule))

    def _witness(self, split: Split, criterion: Criterion) -> Evidence:
        """A better split, counted again by routing the rows through its test.  [AUD-6]"""
        test = self.rules.test_for(split, self.records)
        route = BestChild().route(split, test, self.records)
        recounted = observe(test, route, self.records, self.rules.terms).split
        if recounted is None or recounted.score(criterion) != split.score(criterion):
            raise OracleError(f"the search and a recount disagree at node {self.index}: {split}")
        return self._evidence(recounted, test, route, criterion)

    def finding(self, verdict: Verdict, objection: Objection) -> Finding:
        criterion, node = objection.criterion or self.rules.dialect.criterion, self.node
        found = None
        if objection.found is not None and isinstance(node, Branch):
            found = self._evidence(objection.found, node.test, node.missing, criterion)
        better = self._witness(objection.better, criterion) if objection.better else None
        clause, message, gap = objection.clause, objection.message, objection.gap
        return Finding(verdict, clause, message, self.tree, self.index, found, better, gap)
