"""A tree's fields and its shape. `Tree` adds prediction, text, pictures and JSON to these."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

from exactree.data import Attribute, Schema
from exactree.exact import Rational
from exactree.tree.conditions import Grouping
from exactree.tree.nodes import Branch, Leaf, Node, Subtree, flatten, nested
from exactree.tree.preprocessing import Preprocessing

Result = TypeVar("Result")
# For each column, the only thresholds that a test may have; or None, if it may have any.
Edges = tuple[tuple[Rational, ...] | None, ...]


@dataclass(frozen=True, slots=True)
class Recipe:
    """The dialect and options that grew a tree, as JSON data, so that an audit needs no more."""

    dialect: str
    options: dict[str, Any] = field(default_factory=dict, hash=False)


# What a tree records when its rules were objects, which no name and options can describe.
CUSTOM = Recipe("custom")


@dataclass(frozen=True, slots=True)
class Voting:
    """How leaves' shares become a class, where a peer departs from the default.  [TREE-3]"""

    empty_leaf_inherits: bool = True  # else an empty leaf gives its whole vote to its label
    tolerance: Rational = 0  # a later class must beat an earlier one by more than this


@dataclass(frozen=True, repr=False)
class Structure:
    """A decision tree: its nodes in preorder, with the root first.  [TREE-1]"""

    schema: Schema
    nodes: tuple[Node, ...]
    recipe: Recipe | None = None
    preprocessing: Preprocessing = field(default_factory=Preprocessing)
    voting: Voting = field(default_factory=Voting)
    edges: Edges | None = None  # the bins that its learner says it used
    # The number that each node had in the tree as it was grown; by default, its index.
    numbers: Sequence[int] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if len(self.numbers) != len(self.nodes):
            object.__setattr__(self, "numbers", range(len(self.nodes)))

    def name_of(self, index: int) -> str:
        """What reports and pictures call a node: its own program's id, or else its number."""
        stated = self.nodes[index].stated
        return (stated and stated.name) or str(self.numbers[index])

    def fold(
        self,
        at_leaf: Callable[[Leaf], Result],
        at_branch: Callable[[Branch, list[Result]], Result],
    ) -> list[Result]:
        """A result for every node, each computed from its children's.  [TREE-1]"""
        results: list[Any] = [None] * len(self.nodes)
        for index in reversed(range(len(self.nodes))):
            node = self.nodes[index]
            if isinstance(node, Leaf):
                results[index] = at_leaf(node)
            else:
                results[index] = at_branch(node, [results[child] for child in node.children])
        return results

    @property
    def node_count(self) -> int:
        return len(self.nodes)

    @property
    def leaf_count(self) -> int:
        return sum(isinstance(node, Leaf) for node in self.nodes)

    @property
    def depth(self) -> int:
        return self.fold(lambda _: 0, lambda _, depths: 1 + max(depths))[0]

    @cached_property
    def attributes(self) -> tuple[Attribute, ...]:
        """The attributes that the tests read: the schema's, after preprocessing."""
        return self.preprocessing.attributes(self.schema.attributes)

    @cached_property
    def parents(self) -> dict[int, int]:
        """The parent of each node but the root."""
        return {
            child: index
            for index, node in enumerate(self.nodes)
            if isinstance(node, Branch)
            for child in node.children
        }

    @cached_property
    def ruled_out(self) -> dict[int, frozenset[int]]:
        """For each branch that groups values, those that a test above it sent another way."""
        found: dict[int, frozenset[int]] = {}
        paths: dict[int, dict[int, frozenset[int]]] = {0: {}}  # by node, then by attribute
        for index, node in enumerate(self.nodes):
            path = paths.pop(index)
            if isinstance(node, Branch) and isinstance(test := node.test, Grouping):
                found[index] = gone = path.get(test.attribute, frozenset())
                placed = frozenset[int]().union(*test.groups)
                for child, group in zip(node.children, test.groups, strict=True):
                    is_leaf = isinstance(self.nodes[child], Leaf)
                    paths[child] = (
                        {} if is_leaf else path | {test.attribute: gone | placed - {*group}}
                    )
            elif isinstance(node, Branch):
                paths |= dict.fromkeys(node.children, path)
        return found

    def nested(self) -> Subtree:
        return nested(self.nodes)

    def with_root(self, root: Subtree) -> Self:
        """What pruning left of `nested()`. A node keeps its number wherever it moves.  [TREE-1]"""
        numbers: list[int] = []

        def expand(subtree: Subtree) -> tuple[Node, Sequence[Subtree]]:
            numbers.append(self.numbers[subtree.place])
            return subtree.node, subtree.children

        return replace(self, nodes=flatten(root, expand), numbers=tuple(numbers))

    def cut_at(self, indices: set[int]) -> Self:
        """The tree with a leaf in place of each of these nodes."""
        numbers: list[int] = []

        def expand(index: int) -> tuple[Node, tuple[int, ...]]:
            numbers.append(self.numbers[index])
            node = self.nodes[index]
            if isinstance(node, Leaf):
                return node, ()
            return (node.as_leaf(), ()) if index in indices else (node, node.children)

        return replace(self, nodes=flatten(0, expand), numbers=tuple(numbers))
