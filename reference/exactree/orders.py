"""Hunt's steps in two other orders: best first, and several subtrees at once."""

import heapq
from dataclasses import replace
from functools import partial

from exactree.data import Records
from exactree.dialect import Dialect, Engine, Search
from exactree.exact import Exact
from exactree.hunt import BestTest, Decision, children_of, decide, hunt
from exactree.parallel import over_subtrees
from exactree.recursion import run
from exactree.stopping import Stop, weighted_gain
from exactree.tree import Branch, Leaf, Node, Subtree, flatten
from exactree.tree.nodes import nested

# The child taken at each step from the root, and the parent's majority.
_Place = tuple[tuple[int, ...], int]


def best_first(
    root: Records, rules: Dialect, best_test: BestTest, engine: Engine
) -> tuple[Node, ...]:
    """Expand the leaf whose split gains the tree most, while that fits the budget.  [STOP-7]"""
    decisions: list[Decision] = []
    children: dict[int, list[int]] = {}
    frontier: list[tuple[Exact, int, Search]] = []

    def add(search: Search, depth: int, parent_majority: int) -> int:
        decisions.append(decision := decide(search, depth, parent_majority, rules, best_test))
        if decision.stop is None and decision.split is not None:
            gain = weighted_gain(decision.split, search.records, rules.criterion)
            heapq.heappush(frontier, (-gain, len(decisions) - 1, search))
        return len(decisions) - 1

    def finished(index: int) -> tuple[Node, list[int]]:
        decision = decisions[index]
        if isinstance(node := decision.node, Branch) and index not in children:
            decision = replace(decision, node=Leaf(node.label, node.counts), stop=Stop.LEAF_BUDGET)
        engine.announce(decision)
        return decision.node, children.get(index, [])

    add(engine.search(root), 0, root.majority)
    leaves = 1
    while frontier:
        _, index, search = heapq.heappop(frontier)
        node, depth = decisions[index].node, decisions[index].depth
        assert isinstance(node, Branch)
        assert rules.max_leaves is not None
        if (leaves := leaves + node.test.arity - 1) > rules.max_leaves:
            break
        children[index] = [add(child, depth + 1, node.label) for child in children_of(node, search)]
    return flatten(0, finished)


def _grown(rules: Dialect, best_test: BestTest, search: Search, place: _Place) -> tuple[Node, ...]:
    path, parent_majority = place
    return run(hunt(search, len(path), parent_majority, rules, best_test)).nodes()


def in_parallel(
    root: Records, rules: Dialect, best_test: BestTest, engine: Engine
) -> tuple[Node, ...]:
    """Grow the top of the tree here, and the subtrees below it on the workers.  [HUNT-1]"""
    subtrees: dict[tuple[int, ...], Subtree] = {}
    top: dict[tuple[int, ...], Node] = {}

    def expand(search: Search, place: _Place) -> list[tuple[Search, _Place]]:
        path, parent_majority = place
        top[path] = node = decide(search, len(path), parent_majority, rules, best_test).node
        return [(s, ((*path, j), node.label)) for j, s in enumerate(children_of(node, search))]

    start: _Place = (), root.majority
    finish = partial(_grown, rules, best_test)
    for (path, _), nodes in over_subtrees(
        root, start, engine.search, expand, finish, engine.executor, engine.observer
    ):
        subtrees[path] = nested(nodes)
    for path, node in reversed(top.items()):
        arity = node.test.arity if isinstance(node, Branch) else 0
        subtrees[path] = Subtree(node, [subtrees[*path, j] for j in range(arity)])
    return subtrees[()].nodes()
