"""A step of an explanation, and how a pass of pruning maps onto the grown tree."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field

from exactree.markup import (
    Markup,
    joined,
    say,
    some,
)
from exactree.tree import Branch, Leaf, Tree
from exactree.two_stage import Pass


@dataclass(frozen=True)
class Step:
    """Some blocks about some nodes, which are numbered as in the grown tree."""

    blocks: Sequence[Markup]
    nodes: Sequence[int] = ()
    leaves: Mapping[int, Leaf] = field(default_factory=dict)  # what now stands at a branch
    raised: int | None = None  # the node that takes the place of `nodes[0]`


@dataclass(frozen=True)
class Trimming:
    """One pass. `numbers` gives the grown tree's number for each node that the pass began with."""

    grown: Tree
    event: Pass
    numbers: Mapping[int, int]
    wanted: Set[int]
    full: bool

    def wants(self, *indices: int) -> bool:
        return any(self.numbers[index] in self.wanted for index in indices)

    def named(self, indices: Sequence[int]) -> Markup:
        nodes = some([joined([str(self.numbers[i])]) for i in indices], self.full)
        return say("node{} {}", "s" * (len(indices) > 1), nodes)

    def cutting(self, indices: Sequence[int], *blocks: Markup) -> Step:
        nodes = {self.numbers[i]: self.event.before.nodes[i] for i in indices}
        leaves = {i: Leaf(node.label, node.counts) for i, node in nodes.items()}
        return Step(blocks, list(leaves), leaves)


def counterparts(before: Tree, after: Tree) -> dict[int, int]:
    """For each node that is left after some cuts, its number before them."""
    numbers = {0: 0}
    for index, node in enumerate(after.nodes):
        if isinstance(node, Branch) and isinstance(old := before.nodes[numbers[index]], Branch):
            numbers.update(zip(node.children, old.children, strict=True))
    return numbers


def cut_by(event: Pass) -> list[int]:
    """The branches that a pass turned into leaves."""
    before, after = event.before.nodes, event.after.nodes
    kept = counterparts(event.before, event.after).items()
    return sorted(old for new, old in kept if type(before[old]) is not type(after[new]))
