"""The cost-complexity sequence of a tree: its weakest links, cut in turn."""

import heapq
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import groupby
from operator import itemgetter

from exactree.criteria import Impurity, classification_error
from exactree.data import Counts
from exactree.dialect import Links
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


def _staying(branch: Branch, children: Sequence[Counts]) -> Counts:
    """The training records that reach no child."""
    if not isinstance(branch.missing, Stay | Surrogates):
        return ()
    return tuple(whole - sum(parts) for whole, *parts in zip(branch.counts, *children, strict=True))


def weakest_links(tree: Tree, savings: dict[int, Exact]) -> Links:
    """Cut the weakest link; repeat. `savings` is the risk that each branch's own split saves.

    [PRUNE-12]
    """
    below = {t: node.children for t, node in enumerate(tree.nodes) if isinstance(node, Branch)}
    saved: dict[int, Exact] = {}  # R(t) − R(Tₜ), for each branch that is left
    added: dict[int, int] = {}  # |Tₜ| − 1
    for t in reversed(below):
        saved[t] = savings[t] + sum(saved.get(child, 0) for child in below[t])
        added[t] = sum(added.get(child, 0) + 1 for child in below[t]) - 1
    queue = sorted((link_strength(saved[t], added[t]), t, added[t]) for t in below)
    while added:
        alpha, t, as_queued = heapq.heappop(queue)
        if t not in added:
            continue
        if added[t] != as_queued:  # a cut below has made this link stronger since
            heapq.heappush(queue, (link_strength(saved[t], added[t]), t, added[t]))
            continue
        ancestor = t
        while ancestor:
            ancestor = tree.parents[ancestor]
            saved[ancestor] -= saved[t]
            added[ancestor] -= added[t]
        cut = [t]
        for branch in cut:
            cut += [child for child in below[branch] if child in added]
            del added[branch]
        yield alpha, cut


def pruning_path(
    tree: Tree,
    impurity: Impurity = classification_error,
    links: Callable[[Tree, dict[int, Exact]], Links] | None = None,
) -> PruningPath:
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
    cuts = list((links or weakest_links)(tree, savings))
    steps: list[Step] = []
    leaves, remaining = 1, risk(tree.nodes[0].counts)
    arity = Counter(tree.parents.values())
    for alpha, tied in groupby(reversed(cuts), key=itemgetter(0)):
        steps.append(Step(alpha, leaves, remaining))
        for index in (index for _, branches in tied for index in branches):
            leaves, remaining = leaves + arity[index] - 1, remaining - savings[index]
    if not steps or steps[-1].alpha:
        steps.append(Step(0, leaves, remaining))
    alphas = {index: alpha for alpha, branches in cuts for index in branches}
    return PruningPath(tree, alphas, tuple(reversed(steps)))
