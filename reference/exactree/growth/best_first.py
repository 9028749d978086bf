"""Growth under a limit on the number of leaves."""

import heapq
from dataclasses import replace
from itertools import count

from exactree.exact import Exact
from exactree.growth.decision import Decision, children_of, decide
from exactree.rules import Rulebook, Stop
from exactree.rules.dialect import Observer
from exactree.rules.stopping import weighted_gain
from exactree.splits import Search
from exactree.tree import Branch, Leaf, Node, flatten
from exactree.tree.nodes import Subtree


def best_first(
    root: Search, max_leaves: int, rules: Rulebook, observer: Observer | None
) -> Subtree:
    """Expand the leaf whose split gains the tree most, while that fits the budget.  [STOP-7]"""
    decisions: list[Decision] = []
    children: dict[int, list[int]] = {}
    frontier: list[tuple[Exact, int, Search]] = []
    serial = count()

    def add(search: Search, depth: int, parent_majority: int) -> int:
        index, decision = next(serial), decide(search, depth, parent_majority, rules)
        decisions.append(decision)
        if decision.stop is None and decision.split is not None:
            criterion, total = rules.dialect.criterion, rules.total_weight
            gain = weighted_gain(decision.split, search.records, criterion, total)
            heapq.heappush(frontier, (-gain, index, search))
        return index

    add(root, 0, 0)
    leaves = 1
    while frontier:
        _, index, search = heapq.heappop(frontier)
        node, depth = decisions[index].node, decisions[index].depth
        assert isinstance(node, Branch)
        if (leaves := leaves + node.test.arity - 1) > max_leaves:
            break
        children[index] = [add(child, depth + 1, node.label) for child in children_of(node, search)]
    return _assembled(decisions, children, observer)


def _assembled(
    decisions: list[Decision], children: dict[int, list[int]], observer: Observer | None
) -> Subtree:
    """The expanded nodes as a tree. A split that was never reached becomes a leaf."""
    subtrees: dict[int, Subtree] = {}
    for index in reversed(range(len(decisions))):
        node = decisions[index].node
        if isinstance(node, Branch) and index not in children:
            node = Leaf(node.label, node.counts)
            decisions[index] = replace(decisions[index], node=node, stop=Stop.LEAF_BUDGET)
        subtrees[index] = Subtree(node, [subtrees[child] for child in children.get(index, [])])

    def announce(index: int) -> tuple[Node, list[int]]:
        if observer is not None:
            observer(decisions[index])
        return decisions[index].node, children.get(index, [])

    flatten(0, announce)
    return subtrees[0]
