"""The cost-complexity sequence of a tree: its weakest links, cut in turn."""

import heapq
from collections import Counter
from collections.abc import Callable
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
from exactree.markup import preview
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

    def _repr_html_(self) -> str:
        rows = [[s.alpha, f"{float(s.alpha):.5f}", s.leaves, s.risk] for s in self.steps]
        return preview(["from α", "≈", "leaves", "R"], rows)


def weakest_links(tree: Tree, savings: dict[int, Exact]) -> Links:
    """Cut the weakest link; repeat, until only the root is left.  [PRUNE-12]

    `savings` is the risk that each branch's own split saves.
    """
    remaining = _Remaining(tree, savings)
    while remaining.branches:
        t = remaining.weakest()
        yield remaining.strength(t), remaining.cut(t)


class _Remaining:
    """The branches that are not cut yet, and what the subtree Tₜ of each is worth."""

    def __init__(self, tree: Tree, savings: dict[int, Exact]) -> None:
        self.parents = tree.parents
        self.branches = {t: n.children for t, n in enumerate(tree.nodes) if isinstance(n, Branch)}
        self.saved: dict[int, Exact] = {}  # R(t) − R(Tₜ)
        self.added: dict[int, int] = {}  # |Tₜ| − 1
        for t, children in reversed(self.branches.items()):
            self.saved[t] = savings[t] + sum(self.saved.get(child, 0) for child in children)
            self.added[t] = sum(self.added.get(child, 0) + 1 for child in children) - 1
        self.queue = sorted((self.strength(t), t) for t in self.branches)

    def strength(self, t: int) -> Exact:
        return link_strength(self.saved[t], self.added[t])

    def weakest(self) -> int:
        """A cut never weakens a link above it, so a queued strength is at most the present one."""
        while True:
            as_queued, t = heapq.heappop(self.queue)
            if t in self.branches:
                if self.strength(t) == as_queued:
                    return t
                heapq.heappush(self.queue, (self.strength(t), t))

    def cut(self, t: int) -> list[int]:
        """Make t a leaf, and give the branches that are lost."""
        ancestor = t
        while ancestor in self.parents:
            ancestor = self.parents[ancestor]
            self.saved[ancestor] -= self.saved[t]
            self.added[ancestor] -= self.added[t]
        lost = [t]
        for branch in lost:
            lost += [child for child in self.branches.pop(branch) if child in self.branches]
        return lost


def _saving(tree: Tree, branch: Branch, risk: Callable[[Counts], Exact]) -> Exact:
    """R(t) less the risks of t's children, and of the records that reach no child."""
    parts = [tree.nodes[child].counts for child in branch.children]
    if isinstance(branch.missing, Stay | Surrogates):
        by_class = zip(branch.counts, *parts, strict=True)
        parts.append(tuple(whole - sum(placed) for whole, *placed in by_class))
    saved = risk(branch.counts) - sum(map(risk, parts))
    # Fractional weights that were rounded can leave a trace below zero.
    return max(saved, 0) if isinstance(branch.missing, Spread) else saved


def _steps(tree: Tree, cuts: Links, savings: dict[int, Exact], at_root: Exact) -> tuple[Step, ...]:
    """The size and the risk at each α. Tied links go together, and the first step is at 0."""
    steps: list[Step] = []
    leaves, risk, arity = 1, at_root, Counter(tree.parents.values())
    for alpha, tied in groupby(reversed(list(cuts)), key=itemgetter(0)):  # from the root outwards
        steps.append(Step(alpha, leaves, risk))
        for t in (t for _, branches in tied for t in branches):
            leaves, risk = leaves + arity[t] - 1, risk - savings[t]
    if not steps or steps[-1].alpha:
        steps.append(Step(0, leaves, risk))
    return tuple(reversed(steps))


def pruning_path(
    tree: Tree,
    impurity: Impurity = classification_error,
    links: Callable[[Tree, dict[int, Exact]], Links] | None = None,
) -> PruningPath:
    """Breiman's sequence of subtrees, for a tree that has its counts.  [PRUNE-11] [PRUNE-12]

    A node's risk is its share of the weight times its impurity.
    """
    total = sum(tree.nodes[0].counts)
    if not total:
        raise TreeError("the tree has no counts; get them with exactree.pruning.recounted")

    @cache
    def risk(counts: Counts) -> Exact:
        return impurity(counts) * Fraction(sum(counts), total) if any(counts) else 0

    savings = {t: _saving(tree, n, risk) for t, n in enumerate(tree.nodes) if isinstance(n, Branch)}
    cuts = list((links or weakest_links)(tree, savings))
    alphas = {index: alpha for alpha, branches in cuts for index in branches}
    return PruningPath(tree, alphas, _steps(tree, cuts, savings, risk(tree.nodes[0].counts)))
