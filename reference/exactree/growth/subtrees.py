"""Growing independent subtrees at once. The tree is that of a serial run."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from exactree.data import Dataset, Records
from exactree.data.records import Detached
from exactree.growth.decision import children_of, decide
from exactree.growth.hunt import hunt
from exactree.parallel import Settled, run_each, share_out, worker_count
from exactree.recursion import run
from exactree.rules import Rulebook
from exactree.rules.dialect import Observer
from exactree.splits import FastSearch, Search
from exactree.tree import Leaf, Node, Tree
from exactree.tree.nodes import Subtree

if TYPE_CHECKING:
    from concurrent.futures import Executor


@dataclass(frozen=True, slots=True, eq=False)
class _Bud:
    """A node that is yet to be grown, and the place among its siblings that it will fill."""

    search: Search
    depth: int
    parent_majority: int
    siblings: list[Subtree]
    place: int


def _grow_load(
    shared: tuple[Dataset, Rulebook], load: list[tuple[Detached, int, int]]
) -> list[tuple[Node, ...]]:
    data, rules = shared
    return [
        run(hunt(FastSearch.of(Records(data, *part)), depth, majority, rules, None)).nodes()
        for part, depth, majority in load
    ]


def in_parallel(
    root: Records, rules: Rulebook, observer: Observer | None, executor: Executor
) -> Subtree:
    """Grow the top of the tree here, and the subtrees below it on the executor.  [HUNT-1]"""

    def expand(bud: _Bud) -> list[_Bud]:
        node = decide(bud.search, bud.depth, bud.parent_majority, rules).node
        searches = children_of(node, bud.search)
        if observer is not None and not searches:
            observer(Settled(len(bud.search.records)))
        children = [Subtree(node)] * len(searches)
        bud.siblings[bud.place] = Subtree(node, children)
        return [_Bud(s, bud.depth + 1, node.label, children, j) for j, s in enumerate(searches)]

    top = [Subtree(Leaf(0))]
    first = _Bud(FastSearch.of(root), 0, root.majority, top, 0)
    loads = share_out(first, lambda bud: len(bud.search.records), expand, worker_count(executor))
    tasks = [
        [(b.search.records.detached(), b.depth, b.parent_majority) for b in load] for load in loads
    ]
    for load, grown in zip(
        loads, run_each(executor, _grow_load, (root.data, rules), tasks), strict=True
    ):
        for bud, nodes in zip(load, grown, strict=True):
            bud.siblings[bud.place] = Tree(root.data.schema, nodes).nested()
            if observer is not None:
                observer(Settled(len(bud.search.records)))
    return top[0]
