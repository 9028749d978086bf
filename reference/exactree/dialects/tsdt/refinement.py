"""Refitting a pruned tree's hyperplanes to its own subtrees: tree alternating optimisation."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields, replace

from exactree.candidate import Objection, Split, optimal
from exactree.criteria import ERROR
from exactree.data import Dataset, Records
from exactree.dialect import Dialect, Engine, Pruner, Search
from exactree.dialects.tsdt.routing import Router, Rows
from exactree.dialects.tsdt.widest_gap import widest_gap
from exactree.directions import MaxMargin
from exactree.pruning.bottom_up import recounted
from exactree.pruning.cost_complexity import CostComplexity
from exactree.recursion import Call, run
from exactree.splits import branch_for
from exactree.tree import Branch, Hyperplane, Leaf, Node, Normal, Subtree, Tree
from exactree.tree.text import outcomes

_FINDER = MaxMargin(least=0.02)
_BY_ERRORS = Dialect(criterion=ERROR)


@dataclass(slots=True)
class _Cuts:
    """What has been found for one care set. Most of them come back in the next sweep."""

    margin: Sequence[Normal] | None = None
    along: dict[tuple[Normal, ...], tuple[Split, Branch] | None] = field(default_factory=dict)


class Refiner:
    def __init__(self, rules: Dialect, engine: Engine, routing: Router) -> None:
        self.rules, self.routing = rules, routing
        self._search: Search = engine.search(routing.root)
        self._found: dict[object, _Cuts] = defaultdict(_Cuts)

    def _cuts(self, care_set: Records) -> _Cuts:
        return self._found[tuple(map(tuple, care_set.by_class.values()))]

    def _margin(self, care_set: Records) -> Sequence[Normal]:
        if (cuts := self._cuts(care_set)).margin is None:
            cuts.margin = _FINDER(care_set, _BY_ERRORS)
        return cuts.margin

    def _best_cut(
        self, care_set: Records, normals: tuple[Normal, ...]
    ) -> tuple[Split, Branch] | None:
        if normals not in (along := self._cuts(care_set).along):
            search, along[normals] = self._search.over(care_set), None
            if winners := optimal(search.contenders(normals, _BY_ERRORS), ERROR):
                best = widest_gap(winners, care_set)
                along[normals] = best, branch_for(best, search, self.rules)
        return along[normals]

    def refit(
        self, subtree: Subtree, care_set: Records, normals: Sequence[Normal]
    ) -> tuple[Subtree, int] | None:
        """Stage two on the care set: the subtree under its new test, and the errors saved."""
        found = self._best_cut(care_set, tuple(normals))
        if found is None or not isinstance(old := subtree.node, Branch):
            return None
        best, new = found
        as_it_is = best.table[0][0] + best.table[1][1]
        if_swapped = sum(care_set.scaled_counts) - as_it_is
        children = subtree.children if as_it_is >= if_swapped else subtree.children[::-1]
        saved = max(as_it_is, if_swapped) - self.routing.sent_right(old, care_set)
        return Subtree(replace(new, label=old.label), children, subtree.place), saved

    def improved(self, subtree: Subtree, rows: Rows, *, may_turn: bool) -> tuple[Subtree, int]:
        """A hyperplane turns if that is no worse, or slides along its normal if that is better."""
        node = subtree.node
        if not (isinstance(node, Branch) and isinstance(node.test, Hyperplane)):
            return subtree, 0
        care_set = self.routing.care_set(subtree.children, rows)
        if len(care_set.by_class) < 2:  # one child is as good as the other on every row
            saved = sum(care_set.scaled_counts) - self.routing.sent_right(node, care_set)
            return subtree.children[care_set.majority], saved
        normals = self._margin(care_set) if may_turn else [node.test.normal]
        offer = self.refit(subtree, care_set, normals)
        if offer is None or offer[1] < (0 if may_turn else 1):
            return subtree, 0
        return offer if self.routing.is_large_enough(offer[0], rows, self.rules) else (subtree, 0)

    def sweep(self, subtree: Subtree, rows: Rows, *, may_turn: bool) -> Call[Subtree]:
        """Children first: relabel, drop a test that divides nothing, and improve the others."""
        node = subtree.node
        label = self.routing.records(rows).majority if rows else node.label
        if isinstance(node, Leaf) or not rows:
            return Subtree(Leaf(label), (), subtree.place)
        children: list[Subtree] = []
        for child, part in zip(subtree.children, self.routing.divide(node, rows), strict=True):
            children.append((yield self.sweep(child, part, may_turn=may_turn)))
            if len(part) == len(rows):
                return children[-1]
        relabelled = Subtree(Branch(node.test, node.missing, label), children, subtree.place)
        return self.improved(relabelled, rows, may_turn=may_turn)[0]


def _change(better: Subtree, found: Subtree, tree: Tree) -> str:
    node = better.node
    if not isinstance(node, Branch) or any(better is child for child in found.children):
        return "sending every row to one child"
    return (
        f"with the same subtrees, the test {outcomes(node.test, node.missing, tree.attributes)[0]}"
    )


@dataclass(frozen=True)
class Refined(CostComplexity):
    """Cost-complexity pruning, and then sweeps that never add a training error.  [TSDT-3]"""

    turns: int = 3

    def __call__(self, tree: Tree, data: Dataset, rules: Dialect, engine: Engine) -> Tree:
        root = Records.of(data)
        refiner, rows = Refiner(rules.on(data), engine, Router(root)), set(root.rows)
        cut = super().__call__(tree, data, rules, engine)
        subtree = cut.nested()
        for _ in range(self.turns):
            subtree = run(refiner.sweep(subtree, rows, may_turn=True))
        before: tuple[Node, ...] = ()
        while before != (nodes := subtree.nodes()):  # until no threshold can move  [TSDT-4]
            subtree, before = run(refiner.sweep(subtree, rows, may_turn=False)), nodes
        return recounted(cut.with_root(subtree), data)

    def objections(
        self, tree: Tree, data: Dataset, rules: Dialect, engine: Engine
    ) -> Iterator[tuple[int, Objection]]:
        """No threshold can save a training error by sliding along its normal.  [TSDT-4]"""
        root = Records.of(data)
        refiner = Refiner(rules.on(data), engine, Router(root))
        for subtree, rows, parts in refiner.routing.visits(tree.nested(), set(root.rows)):
            better, saved = refiner.improved(subtree, rows, may_turn=False) if parts else (None, 0)
            if better and saved:
                message = f"{_change(better, subtree, tree)} makes fewer training errors"
                yield subtree.place, Objection("TSDT-4", message, gap=root.unscaled([saved])[0])

    def keeping_normals(self) -> Pruner:
        """The same pruning without the sweeps, for a stage one that is not the dialect's own."""
        return CostComplexity(**{f.name: getattr(self, f.name) for f in fields(CostComplexity)})

    @property
    def clause(self) -> str:
        return "TSDT-3"

    @property
    def moves_splits(self) -> bool:
        return True
