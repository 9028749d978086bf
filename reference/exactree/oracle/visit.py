"""One node under audit, with the records that the audit itself routed there."""

from dataclasses import dataclass

from exactree.candidate import Objection, Split
from exactree.conventions import BestChild
from exactree.criteria import Criterion
from exactree.data import Records
from exactree.dialect import Dialect, Engine, Search
from exactree.errors import OracleError
from exactree.oracle.findings import Evidence, Finding, Verdict
from exactree.oracle.noise import Noise
from exactree.oracle.observed import observe
from exactree.splits import condition_for
from exactree.tree import Branch, Condition, Node, Route, Tree
from exactree.tree.text import outcomes


@dataclass(slots=True)
class Visit:
    tree: Tree
    index: int
    depth: int
    search: Search
    parent_counts: tuple[int, ...]
    noise: Noise
    rules: Dialect
    engine: Engine

    @property
    def node(self) -> Node:
        return self.tree.nodes[self.index]

    @property
    def records(self) -> Records:
        return self.search.records

    def _evidence(self, split: Split, test: Condition, route: Route, rule: Criterion) -> Evidence:
        words = outcomes(test, route, self.tree.attributes)
        table = tuple(map(self.records.unscaled, split.table))
        shown, aside = words if len(words) > 2 else words[:1], self.records.unscaled([split.aside])
        return Evidence(" | ".join(shown), table, split.score(rule), aside[0], rule)

    def _witness(self, split: Split, criterion: Criterion) -> Evidence:
        """A better split, counted again by routing the rows through its test.  [AUD-6]"""
        test = condition_for(split, self.records, self.rules)
        route = BestChild().route(split, test)
        recounted = observe(test, route, self.records, self.rules).split
        if recounted is None or recounted.score(criterion) != split.score(criterion):
            raise OracleError(f"the search and a recount disagree at node {self.index}: {split}")
        return self._evidence(recounted, test, route, criterion)

    def finding(self, verdict: Verdict, objection: Objection, own: Split | None = None) -> Finding:
        criterion, node = objection.criterion or self.rules.criterion, self.node
        found = None
        if own is not None and isinstance(node, Branch):
            found = self._evidence(own, node.test, node.missing, criterion)
        better = self._witness(objection.better, criterion) if objection.better else None
        clause, message, gap = objection.clause, objection.message, objection.gap
        return Finding(verdict, clause, message, self.tree, self.index, found, better, gap)
