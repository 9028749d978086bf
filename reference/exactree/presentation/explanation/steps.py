"""A step of an explanation, and the tree as the steps so far have left it.

A node goes by its number in the grown tree throughout, wherever pruning moves it.
"""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from exactree.data import Records
from exactree.markup import Markup, Part, heading, linked, paragraph, say, some
from exactree.presentation.run import Run
from exactree.tree import Branch, Leaf, Node, Tree, partition
from exactree.two_stage import Pass


@dataclass(frozen=True)
class Step:
    title: Part
    body: Sequence[Markup]
    nodes: Sequence[int] = ()  # those that it is about; with none, it is about the whole tree
    changed: Mapping[int, Node] = field(default_factory=dict)
    removed: Sequence[int] = ()
    conclusion: Markup | None = None  # what the result repeats of it
    is_final: bool = False  # whether only the final tree's picture fits it

    @property
    def blocks(self) -> list[Markup]:
        return [heading(self.title), *self.body]


def node_link(number: int) -> Markup:
    return linked(f"node {number}", f"node-{number}")


def nodes_named(numbers: Sequence[int], full: bool) -> Markup:
    links = [linked(str(number), f"node-{number}") for number in numbers]
    return say("nodes {}", some(links, full)) if numbers[1:] else node_link(numbers[0])


class Remaining:
    """The nodes that pruning has not removed yet, each with its children's numbers."""

    def __init__(self, run: Run) -> None:
        self.root, self.nodes = 0, dict(enumerate(run.grown.nodes))
        self.records = {number: each.records for number, each in enumerate(run.decisions)}
        self.parents = dict(run.grown.parents)
        self.moved: set[int] = set()

    def subtree(self, top: int) -> list[int]:
        """In preorder."""
        numbers, pending = [], [top]
        while pending:
            numbers.append(number := pending.pop())
            if isinstance(node := self.nodes[number], Branch):
                pending += reversed(node.children)
        return numbers

    def cut(self, number: int) -> list[int]:
        """Put a leaf in a branch's place, and return the nodes that go."""
        removed = self.subtree(number)[1:]
        if isinstance(node := self.nodes[number], Branch):
            self.nodes[number] = node.as_leaf()
        return removed

    def promote(self, child: int, keeps_ties: bool) -> list[int]:
        """Put a child in its parent's place, with all its records, and return the nodes that go."""
        number, staying = self.parents.pop(child), self.subtree(child)
        removed = sorted(set(self.subtree(number)).difference(staying))
        if number == self.root:
            self.root = child
        elif isinstance(above := self.nodes[self.parents[number]], Branch):
            self.parents[child] = self.parents[number]
            children = tuple(child if each == number else each for each in above.children)
            self.nodes[self.parents[number]] = above.linked(children)
        self.records[child] = self.records[number]
        for each in staying:
            self._recount(each, self.records[each], keeps_ties)
        self.moved.update(staying)
        return removed

    def _recount(self, number: int, records: Records, keeps_ties: bool) -> None:
        node, counts = self.nodes[number], records.counts
        label = records.majority if records else self.nodes[self.parents[number]].label
        if keeps_ties and counts[node.label] == max(counts):
            label = node.label
        self.nodes[number] = replace(node, label=label, counts=counts)
        if isinstance(node, Branch):
            parts = partition(records, node.test, node.missing)
            self.records.update(zip(node.children, parts, strict=True))


@dataclass(frozen=True)
class PruningPass:
    """One pass, to be told as far as it bears on the `wanted` nodes."""

    grown: Tree
    event: Pass
    events: Sequence[object]  # those that the pruner gave
    remaining: Remaining
    wanted: Set[int]
    full: bool

    @property
    def numbers(self) -> Sequence[int]:
        return self.event.before.numbers

    def wants(self, *numbers: int) -> bool:
        return not self.wanted.isdisjoint(numbers)

    def named(self, indices: Sequence[int]) -> Markup:
        return nodes_named([self.numbers[index] for index in indices], self.full)

    def removal(self, removed: Sequence[int]) -> list[Markup]:
        if not removed:
            return []
        return [paragraph(say("This removes {}.", nodes_named(removed, self.full)))]

    def cutting(self, indices: Sequence[int], title: Part, *body: Markup) -> Step:
        """Cut these branches of the tree that the pass began with."""
        numbers = [self.numbers[index] for index in indices]
        removed = [each for number in numbers for each in self.remaining.cut(number)]
        leaves = {number: self.remaining.nodes[number] for number in numbers}
        return Step(title, [*body, *self.removal(removed)], numbers, leaves, removed)


def cut_by(event: Pass) -> list[int]:
    """The branches that a pass turned into leaves."""
    before, after = event.before, event.after
    ends = {n for n, node in zip(after.numbers, after.nodes, strict=True) if isinstance(node, Leaf)}
    branches = (index for index, node in enumerate(before.nodes) if isinstance(node, Branch))
    return [index for index in branches if before.numbers[index] in ends]
