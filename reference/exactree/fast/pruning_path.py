"""The whole cost-complexity sequence of a tree, in one pass from the leaves up."""

import heapq
from dataclasses import dataclass

from exactree.dialect import Links
from exactree.exact import Exact
from exactree.pruning.weakest_link import link_strength
from exactree.tree import Branch, Tree


@dataclass(slots=True)
class _Link:
    """A branch, together with those below it that would be cut no sooner than it."""

    strength: Exact
    saved: Exact
    added: int
    members: list[int]

    def __lt__(self, other: "_Link") -> bool:  # heapq then gives the strongest first
        return self.strength > other.strength


def links_in_one_pass(tree: Tree, savings: dict[int, Exact]) -> Links:
    """Each branch absorbs the links below it that are at least as strong as it is.  [PRUNE-12]"""
    heaps: dict[int, list[_Link]] = {}
    for index in reversed(savings):
        branch = tree.nodes[index]
        assert isinstance(branch, Branch)
        *smaller, heap = sorted((heaps.pop(child, []) for child in branch.children), key=len)
        for link in (link for links in smaller for link in links):
            heapq.heappush(heap, link)
        saved, added, members = savings[index], len(branch.children) - 1, [index]
        strength = link_strength(saved, added)
        while heap and heap[0].strength >= strength:
            below = heapq.heappop(heap)
            saved, added = saved + below.saved, added + below.added
            few, members = sorted([members, below.members], key=len)
            members += few
            strength = link_strength(saved, added)
        heapq.heappush(heap, _Link(strength, saved, added, members))
        heaps[index] = heap
    return [(link.strength, link.members) for link in sorted(heaps.get(0, []), reverse=True)]
