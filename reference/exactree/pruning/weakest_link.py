"""The whole cost-complexity sequence of a tree, in one pass from the leaves up."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import groupby

from exactree.criteria import Impurity, classification_error
from exactree.data import Counts
from exactree.errors import TreeError
from exactree.exact import Exact
from exactree.tree import Branch, Spread, Stay, Surrogates, Tree


def link_strength(risk_saved: Exact, leaves_added: int) -> Exact:
    """g(t) = (R(t) − R(Tₜ)) / (|Tₜ| − 1): the α at which pruning Tₜ is a tie.  [PRUNE-12]"""
    return risk_saved * (Fraction(1) / leaves_added)


@dataclass(frozen=True, slots=True)
class Step:
    """From this α up to the next, the smallest optimal subtree has these leaves and this risk."""

    alpha: Exact
    leaves: int
    risk: Exact


@dataclass(frozen=True)
class PruningPath:
    """The nested optimal subtrees. Branch i is kept exactly while α < `alphas[i]`.  [PRUNE-12]"""

    tree: Tree
    alphas: dict[int, Exact]
    steps: tuple[Step, ...]

    def at(self, alpha: Exact) -> Tree:
        """The smallest subtree that minimises R(T) + α·|T|.  [PRUNE-11]"""
        return self.tree.cut_at({index for index, limit in self.alphas.items() if limit <= alpha})


@dataclass(slots=True)
class _Link:
    """A branch, together with those below it that would be cut no sooner than it."""

    strength: Exact
    saved: Exact
    added: int
    members: list[int]

    def __lt__(self, other: "_Link") -> bool:  # heapq then gives the strongest first
        return self.strength > other.strength


def _staying(branch: Branch, children: Sequence[Counts]) -> Counts:
    """The training records that reach no child."""
    if not isinstance(branch.missing, Stay | Surrogates):
        return ()
    return tuple(whole - sum(parts) for whole, *parts in zip(branch.counts, *children, strict=True))


def _links(tree: Tree, savings: dict[int, Exact]) -> list[_Link]:
    """Each branch absorbs the links below it that are at least as strong as it is."""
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
    return heaps.get(0, [])


def pruning_path(tree: Tree, impurity: Impurity = classification_error) -> PruningPath:
    """Cut the weakest links in turn, and tied links together. The tree needs its counts.

    A node's risk is its share of the weight times its impurity.  [PRUNE-11] [PRUNE-12]
    """
    total = sum(tree.nodes[0].counts)
    if not total:
        raise TreeError("the tree has no counts; get them with exactree.pruning.recounted")

    @cache
    def risk(counts: Counts) -> Exact:
        return impurity(counts) * Fraction(sum(counts), total) if any(counts) else 0

    savings: dict[int, Exact] = {}
    for index, node in enumerate(tree.nodes):
        if isinstance(node, Branch):
            children = [tree.nodes[child].counts for child in node.children]
            saved = risk(node.counts) - sum(map(risk, [*children, _staying(node, children)]))
            # Fractional weights that were rounded can leave a trace below zero.
            savings[index] = max(saved, 0) if isinstance(node.missing, Spread) else saved
    links = sorted(_links(tree, savings))
    steps: list[Step] = []
    leaves, remaining = 1, risk(tree.nodes[0].counts)
    for alpha, tied in groupby(links, key=lambda link: link.strength):
        steps.append(Step(alpha, leaves, remaining))
        for link in tied:
            leaves, remaining = leaves + link.added, remaining - link.saved
    if not steps or steps[-1].alpha:
        steps.append(Step(0, leaves, remaining))
    alphas = {index: link.strength for link in links for index in link.members}
    return PruningPath(tree, alphas, tuple(reversed(steps)))
