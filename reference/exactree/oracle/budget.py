"""Whether a tree under a leaf limit could have been grown best first."""

import heapq
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise

from exactree.candidate import Split
from exactree.exact import Exact, Rational
from exactree.oracle.findings import Finding, Verdict
from exactree.oracle.noise import TOO_WIDE
from exactree.oracle.visit import Visit
from exactree.tree import Branch, Tree


@dataclass(frozen=True, slots=True)
class Waiting:
    """A leaf that only the budget can excuse, and the most children that it might have had."""

    finding: Finding
    arity: int


def _ranks(priorities: Mapping[int, Exact], tolerance: Rational) -> dict[int, int]:
    """Number the priorities upwards from 0, with neighbours within the tolerance alike."""
    order = sorted(priorities, key=priorities.__getitem__)
    ranks = dict.fromkeys(order[:1], 0)
    for lower, upper in pairwise(order):
        ranks[upper] = ranks[lower] + (priorities[upper] - priorities[lower] > tolerance)
    return ranks


def passed_over(tree: Tree, ranks: Mapping[int, int]) -> tuple[int, int] | None:
    """A leaf, and a worse branch that was expanded in its place in every order.  [STOP-7]

    Among tied branches, the one that leads to the best waiting leaf is put off the longest.
    """
    best_leaf = [-1] * tree.node_count
    for index, node in reversed(list(enumerate(tree.nodes))):
        below = node.children if isinstance(node, Branch) else ()
        best_leaf[index] = max((best_leaf[c] for c in below), default=ranks.get(index, -1))
    frontier: list[tuple[int, int, int]] = []
    waiting = (-1, 0)
    exposed: tuple[int, ...] = (0,)
    while True:
        for index in exposed:
            if isinstance(tree.nodes[index], Branch):
                heapq.heappush(frontier, (-ranks.get(index, 0), best_leaf[index], index))
            else:
                waiting = max(waiting, (best_leaf[index], index))
        if not frontier:
            return None
        rank, _, index = heapq.heappop(frontier)
        if waiting[0] > -rank:
            return waiting[1], index
        branch = tree.nodes[index]
        assert isinstance(branch, Branch)
        exposed = branch.children


@dataclass
class Budget:
    """What the walk gathers about a tree with a leaf limit, to be judged at the end."""

    tree: Tree
    max_leaves: int
    priorities: dict[int, Exact] = field(default_factory=dict)
    waiting: dict[int, Waiting] = field(default_factory=dict)
    tolerance: Rational = 0
    large: Callable[[], Rational] = int  # worked out only once there is a fault
    reason: str = "this leaf's split gains the tree more"

    def note(self, visit: Visit, split: Split) -> None:
        rules, records = visit.rules, visit.records
        if rules.by_level:  # [XGB-3]
            self.priorities[visit.index] = -visit.depth
            self.reason = "this leaf lies on an earlier level"
            return
        error = visit.noise.score(records, rules.criterion, split)
        self.large = partial(visit.noise.large_gain, records)
        self.priorities[visit.index] = split.score(rules.criterion) * rules.share(records)
        self.tolerance = max(self.tolerance, error * rules.share(records))

    def _fault(self, waiting: Mapping[int, Waiting], tolerance: Rational) -> Finding | None:
        ignored = self.waiting.keys() - waiting.keys()
        ranks = _ranks({i: p for i, p in self.priorities.items() if i not in ignored}, tolerance)
        if not waiting:
            return None
        top = max(ranks[index] for index in waiting)
        next_up = [leaf for index, leaf in waiting.items() if ranks[index] == top]
        if self.tree.leaf_count + max(leaf.arity for leaf in next_up) - 1 <= self.max_leaves:
            return next_up[0].finding
        if (pair := passed_over(self.tree, ranks)) is None:
            return None
        leaf, branch = pair
        message = f"node {self.tree.name_of(branch)} was split first, although {self.reason}"
        gap = self.priorities[leaf] - self.priorities.get(branch, 0)
        return replace(waiting[leaf].finding, clause="STOP-7", message=message, gap=gap)

    def findings(self) -> Iterator[Finding]:
        """The tree is within its budget, and has spent it in a best-first order.  [STOP-7]"""
        if self.tree.leaf_count > self.max_leaves:
            message = f"the tree has {self.tree.leaf_count} leaves; the limit is {self.max_leaves}"
            yield Finding(Verdict.VIOLATES, "STOP-7", message, self.tree, 0)
        elif (fault := self._fault(self.waiting, 0)) is not None:
            firm = {i: w for i, w in self.waiting.items() if w.finding.verdict is Verdict.VIOLATES}
            excused = replace(fault, verdict=Verdict.ROUNDING)
            loss = self.tolerance if fault.gap is None else min(self.tolerance, fault.gap)
            if loss > self.large():  # [AUD-11]
                excused = replace(
                    fault, verdict=Verdict.UNDECIDED, message=fault.message + TOO_WIDE
                )
            yield self._fault(firm, self.tolerance) or excused
