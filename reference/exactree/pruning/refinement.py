"""Refitting a pruned tree's hyperplanes to its own subtrees: tree alternating optimisation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace

from exactree.criteria import ERROR
from exactree.data import Dataset, Records
from exactree.directions import MaxMargin
from exactree.pruning.bottom_up import recounted
from exactree.pruning.cost_complexity import CostComplexity
from exactree.recursion import Call, run
from exactree.rules import Pruner, Rulebook, Workshop
from exactree.rules.widest_gap import widest_gap
from exactree.splits import FastSearch, Terms, optimal
from exactree.tree import Branch, Hyperplane, Leaf, Node, Normal, Tree, partition
from exactree.tree.nodes import Subtree

_FINDER = MaxMargin(least=0.02)
_TERMS = Terms(ERROR)


def _visits(subtree: Subtree, records: Records) -> Iterator[tuple[Node, Records, list[Records]]]:
    """Each node that some of the records reach, with those and its children's."""
    pending = [(subtree, records)]
    while pending:
        (node, children), reaching = pending.pop()
        parts = partition(reaching, node.test, node.missing) if isinstance(node, Branch) else []
        yield node, reaching, parts
        pending += [(child, part) for child, part in zip(children, parts, strict=True) if part]


def _classified(subtree: Subtree, records: Records) -> set[int]:
    """The rows that a subtree gets right: those that end at a node with their class."""
    right: set[int] = set()
    for node, reaching, parts in _visits(subtree, records):
        passed_on = (part.by_class.get(node.label, ()) for part in parts)
        right |= set(reaching.by_class.get(node.label, ())).difference(*passed_on)
    return right


def wishes_of(children: Sequence[Subtree], records: Records) -> Records:
    """The rows that just one of two children gets right, classed by that child.  [TSDT-3]"""
    first, second = (_classified(child, records) for child in children)
    wished = enumerate([first - second, second - first])
    return records.subset({child: sorted(rows) for child, rows in wished if rows})


def _granted(branch: Branch, wishes: Records) -> int:
    first, second = partition(wishes, branch.test, branch.missing)
    return first.scaled_counts[0] + second.scaled_counts[1]


def _is_large_enough(subtree: Subtree, records: Records, terms: Terms) -> bool:
    sides = ([part for part in parts if part] for _, _, parts in _visits(subtree, records))
    return all(
        terms.admits(list(map(len, parts)), [p.scaled_counts for p in parts], records.scale)
        for parts in sides
    )


def refit(
    subtree: Subtree, records: Records, wishes: Records, normals: Sequence[Normal], rules: Rulebook
) -> tuple[Subtree, int] | None:
    """Stage two on the wishes: the subtree under the new test, and the scaled errors it saves."""
    winners = optimal(FastSearch.of(wishes, {}).contenders(normals, _TERMS), ERROR)
    if not winners or not isinstance(old := subtree.node, Branch):
        return None
    new = replace(rules.branch_for(widest_gap(winners, wishes), wishes), label=old.label)
    as_it_is = _granted(new, wishes)
    if_swapped = sum(wishes.scaled_counts) - as_it_is
    changed = Subtree(new, subtree.children[:: 1 if as_it_is >= if_swapped else -1])
    saved = max(as_it_is, if_swapped) - _granted(old, wishes)
    return (
        (changed, saved) if saved >= 0 and _is_large_enough(changed, records, rules.terms) else None
    )


def _improved(subtree: Subtree, records: Records, rules: Rulebook, may_turn: bool) -> Subtree:
    """A hyperplane turns if that is no worse, or slides along its normal if that is better."""
    node = subtree.node
    if not (isinstance(node, Branch) and isinstance(node.test, Hyperplane)):
        return subtree
    wishes = wishes_of(subtree.children, records)
    if len(wishes.by_class) < 2:  # one child is as good as the other on every row
        return subtree.children[wishes.majority]
    normals = _FINDER(wishes, _TERMS) if may_turn else [node.test.normal]
    offer = refit(subtree, records, wishes, normals, rules)
    return offer[0] if offer and (may_turn or offer[1]) else subtree


def _sweep(subtree: Subtree, records: Records, rules: Rulebook, may_turn: bool) -> Call[Subtree]:
    """Children first: relabel, drop a test that divides nothing, and improve the others."""
    node = subtree.node
    if isinstance(node, Leaf) or not records:
        return Subtree(Leaf(records.majority if records else node.label))
    children: list[Subtree] = []
    for child, part in zip(
        subtree.children, partition(records, node.test, node.missing), strict=True
    ):
        children.append((yield _sweep(child, part, rules, may_turn)))
        if len(part) == len(records):
            return children[-1]
    branch = Branch(node.test, node.missing, records.majority)
    return _improved(Subtree(branch, children), records, rules, may_turn)


@dataclass(frozen=True)
class Refined(CostComplexity):
    """Cost-complexity pruning, and then sweeps that never add a training error.  [TSDT-3]"""

    turns: int = 3

    def __call__(self, tree: Tree, data: Dataset, workshop: Workshop) -> Tree:
        root = Records.of(data)
        rules = Rulebook.of(workshop.dialect, root)
        subtree = super().__call__(tree, data, workshop).nested()
        for _ in range(self.turns):
            subtree = run(_sweep(subtree, root, rules, may_turn=True))
        before: tuple[Node, ...] = ()
        while before != (nodes := subtree.nodes()):  # until no threshold can move  [TSDT-4]
            subtree, before = run(_sweep(subtree, root, rules, may_turn=False)), nodes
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
