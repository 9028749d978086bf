"""Refitting a pruned tree's hyperplanes to its own subtrees, after Carreira-Perpiñán's TAO."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from exactree.criteria import ERROR
from exactree.data import Dataset, Records
from exactree.directions import MaxMargin
from exactree.pruning.bottom_up import recounted
from exactree.pruning.cost_complexity import CostComplexity
from exactree.recursion import Call, run
from exactree.rules import Rulebook, Workshop
from exactree.rules.widest_gap import widest_gap
from exactree.splits import FastSearch, Terms, optimal
from exactree.tree import Branch, Hyperplane, Leaf, Tree, partition
from exactree.tree.nodes import Subtree

_FINDER = MaxMargin(least=0.02)


def _classified(subtree: Subtree, records: Records) -> set[int]:
    """The rows that a subtree gets right."""
    right: set[int] = set()
    pending = [(subtree, records)]
    while pending:
        (node, children), reaching = pending.pop()
        if isinstance(node, Leaf):
            right.update(reaching.by_class.get(node.label, ()))
        elif reaching:
            pending += zip(children, partition(reaching, node.test, node.missing), strict=True)
    return right


def _sent_as_wished(branch: Branch, wishes: Records) -> int:
    first, second = partition(wishes, branch.test, branch.missing)
    return first.scaled_counts[0] + second.scaled_counts[1]


def _refitted(
    old: Branch, children: Sequence[Subtree], records: Records, rules: Rulebook
) -> Subtree:
    """Both stages again, on the rows that just one child gets right, classed by that child."""
    first, second = (_classified(child, records) for child in children)
    if first - second and second - first:
        wishes = records.subset({0: sorted(first - second), 1: sorted(second - first)})
        terms = Terms(ERROR)
        contenders = FastSearch.of(wishes, {}).contenders(_FINDER(wishes, terms), terms)
        if winners := optimal(contenders, ERROR):
            new = rules.branch_for(widest_gap(winners, wishes), wishes)
            as_wished = _sent_as_wished(new, wishes)
            if_swapped = sum(wishes.scaled_counts) - as_wished
            if max(as_wished, if_swapped) >= _sent_as_wished(old, wishes):
                return Subtree(new, children if as_wished >= if_swapped else children[::-1])
    return Subtree(old, children)


def _sweep(subtree: Subtree, records: Records, rules: Rulebook | None) -> Call[Subtree]:
    """Relabel, drop each test that no longer divides its rows, and with rules, refit.  [TSDT-4]"""
    node = subtree.node
    if isinstance(node, Leaf):
        return Subtree(Leaf(records.majority)) if records else subtree
    parts = partition(records, node.test, node.missing)
    children: list[Subtree] = []
    for child, part in zip(subtree.children, parts, strict=True):
        children.append((yield _sweep(child, part, rules)))
    if len(reached := [c for c, part in zip(children, parts, strict=True) if part]) == 1:
        return reached[0]
    if rules is None or not isinstance(node.test, Hyperplane):
        return Subtree(node, children)
    return _refitted(node, children, records, rules)


@dataclass(frozen=True)
class Refined(CostComplexity):
    """Cost-complexity pruning, and then sweeps that never add a training error.  [TSDT-4]"""

    sweeps: int = 3

    def __call__(self, tree: Tree, data: Dataset, workshop: Workshop) -> Tree:
        root = Records.of(data)
        rules = Rulebook.of(workshop.dialect, root)
        subtree = super().__call__(tree, data, workshop).nested()
        for refit in [*[rules] * self.sweeps, None]:
            subtree = run(_sweep(subtree, root, refit))
        return recounted(replace(tree, nodes=subtree.nodes()), data)

    @property
    def clause(self) -> str:
        return "TSDT-4"

    @property
    def moves_splits(self) -> bool:
        return True

    @property
    def is_local(self) -> bool:
        return False
