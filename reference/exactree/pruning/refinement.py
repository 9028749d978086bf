"""Refitting a pruned tree's hyperplanes to its own subtrees: tree alternating optimisation."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

from exactree.criteria import ERROR
from exactree.data import Dataset, Records
from exactree.directions import MaxMargin
from exactree.pruning.bottom_up import recounted
from exactree.pruning.cost_complexity import CostComplexity
from exactree.pruning.traffic import Rows, Traffic
from exactree.recursion import Call, run
from exactree.rules import Pruner, Rulebook, Workshop
from exactree.rules.widest_gap import widest_gap
from exactree.splits import FastSearch, Terms, optimal
from exactree.tree import Branch, Hyperplane, Leaf, Node, Normal, Tree
from exactree.tree.nodes import Subtree

_FINDER = MaxMargin(least=0.02)
_TERMS = Terms(ERROR)


@dataclass(frozen=True, slots=True)
class Refiner:
    rules: Rulebook
    traffic: Traffic

    def refit(
        self, subtree: Subtree, wishes: Records, normals: Sequence[Normal]
    ) -> tuple[Subtree, int] | None:
        """Stage two on the wishes: the subtree under its new test, and the scaled errors saved."""
        winners = optimal(FastSearch.of(wishes, {}).contenders(normals, _TERMS), ERROR)
        if not winners or not isinstance(old := subtree.node, Branch):
            return None
        best = widest_gap(winners, wishes)
        new = replace(self.rules.branch_for(best, wishes), label=old.label)
        as_it_is = best.table[0][0] + best.table[1][1]
        if_swapped = sum(wishes.scaled_counts) - as_it_is
        children = subtree.children if as_it_is >= if_swapped else subtree.children[::-1]
        return Subtree(new, children), max(as_it_is, if_swapped) - self.traffic.granted(old, wishes)

    def improved(self, subtree: Subtree, rows: Rows, *, may_turn: bool) -> tuple[Subtree, int]:
        """A hyperplane turns if that is no worse, or slides along its normal if that is better."""
        node = subtree.node
        if not (isinstance(node, Branch) and isinstance(node.test, Hyperplane)):
            return subtree, 0
        wishes = self.traffic.wishes(subtree.children, rows)
        if len(wishes.by_class) < 2:  # one child is as good as the other on every row
            saved = sum(wishes.scaled_counts) - self.traffic.granted(node, wishes)
            return subtree.children[wishes.majority], saved
        offer = self.refit(
            subtree, wishes, _FINDER(wishes, _TERMS) if may_turn else [node.test.normal]
        )
        if offer is None or offer[1] < (0 if may_turn else 1):
            return subtree, 0
        return (
            offer
            if self.traffic.is_large_enough(offer[0], rows, self.rules.terms)
            else (subtree, 0)
        )

    def sweep(self, subtree: Subtree, rows: Rows, *, may_turn: bool) -> Call[Subtree]:
        """Children first: relabel, drop a test that divides nothing, and improve the others."""
        node = subtree.node
        label = self.traffic.records(rows).majority if rows else node.label
        if isinstance(node, Leaf) or not rows:
            return Subtree(Leaf(label))
        children: list[Subtree] = []
        for child, part in zip(subtree.children, self.traffic.divide(node, rows), strict=True):
            children.append((yield self.sweep(child, part, may_turn=may_turn)))
            if len(part) == len(rows):
                return children[-1]
        relabelled = Subtree(Branch(node.test, node.missing, label), children)
        return self.improved(relabelled, rows, may_turn=may_turn)[0]


@dataclass(frozen=True)
class Refined(CostComplexity):
    """Cost-complexity pruning, and then sweeps that never add a training error.  [TSDT-3]"""

    turns: int = 3

    def __call__(self, tree: Tree, data: Dataset, workshop: Workshop) -> Tree:
        root = Records.of(data)
        refiner, rows = Refiner(Rulebook.of(workshop.dialect, root), Traffic(root)), set(root.rows)
        subtree = super().__call__(tree, data, workshop).nested()
        for _ in range(self.turns):
            subtree = run(refiner.sweep(subtree, rows, may_turn=True))
        before: tuple[Node, ...] = ()
        while before != (nodes := subtree.nodes()):  # until no threshold can move  [TSDT-4]
            subtree, before = run(refiner.sweep(subtree, rows, may_turn=False)), nodes
        return recounted(replace(tree, nodes=nodes), data)

    def keeping_normals(self) -> Pruner:
        """The same pruning without the sweeps, for a stage one that is not the dialect's own."""
        return CostComplexity(**{f.name: getattr(self, f.name) for f in fields(CostComplexity)})

    @property
    def clause(self) -> str:
        return "TSDT-3"

    @property
    def moves_splits(self) -> bool:
        return True

    @property
    def is_local(self) -> bool:
        return False
