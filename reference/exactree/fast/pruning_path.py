"""The whole cost-complexity sequence of a tree, in one pass from the leaves up."""

import heapq
from itertools import chain
from typing import Any

from exactree.dialect import Links
from exactree.exact import Exact
from exactree.pruning.weakest_link import link_strength
from exactree.tree import Branch, Tree


def links_in_one_pass(tree: Tree, savings: dict[int, Exact]) -> Links:
    """Each branch absorbs the links below it that are at least as strong as it is.  [PRUNE-12]"""
    heaps: dict[int, list[Any]] = {}  # of links, by their strength negated: the strongest first
    for index in reversed(savings):
        branch = tree.nodes[index]
        assert isinstance(branch, Branch)
        *smaller, heap = sorted((heaps.pop(child, []) for child in branch.children), key=len)
        for link in chain(*smaller):
            heapq.heappush(heap, link)
        saved, added, members = savings[index], len(branch.children) - 1, [index]
        key = -link_strength(saved, added)
        while heap and heap[0][0] <= key:
            _, _, its_saving, its_leaves, absorbed = heapq.heappop(heap)
            saved, added = saved + its_saving, added + its_leaves
            few, members = sorted([members, absorbed], key=len)
            members += few
            key = -link_strength(saved, added)
        heapq.heappush(heap, (key, index, saved, added, members))
        heaps[index] = heap
    return [(-key, members) for key, *_, members in sorted(heaps.get(0, []), reverse=True)]
