"""The `Tree` itself."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from exactree.data import Attribute, Counts, Label, Schema, Table, as_table
from exactree.exact import Rational
from exactree.tree.nodes import Branch, Leaf, Node, Subtree, flatten
from exactree.tree.preprocessing import Preprocessing

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Recipe:
    """The dialect and options that grew a tree, as JSON data, so that an audit needs no more."""

    dialect: str
    options: dict[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True, slots=True)
class Voting:
    """How leaves' shares become a class, where a peer departs from the default.  [TREE-3]"""

    empty_leaf_inherits: bool = True  # else an empty leaf gives its whole vote to its label
    tolerance: Rational = 0  # a later class must beat an earlier one by more than this


@dataclass(frozen=True, repr=False)
class Tree:
    """A decision tree: its nodes in preorder, with the root first.  [TREE-1]"""

    schema: Schema
    nodes: tuple[Node, ...]
    recipe: Recipe | None = None
    preprocessing: Preprocessing = field(default_factory=Preprocessing)
    voting: Voting = field(default_factory=Voting)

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

    def path(self, index: int) -> list[str]:
        """The conditions that lead from the root to a node, in words."""
        return text.path_to(self, index)

    def nested(self) -> Subtree:
        return self.fold(Subtree, Subtree)[0]

    def cut_at(self, indices: set[int]) -> Tree:
        """The tree with a leaf in place of each of these nodes."""

        def expand(index: int) -> tuple[Node, tuple[int, ...]]:
            node = self.nodes[index]
            if isinstance(node, Leaf):
                return node, ()
            return (node.as_leaf(), ()) if index in indices else (node, node.children)

        return replace(self, nodes=flatten(0, expand))

    def prepare(self, X: Any) -> Table:
        """Rows as the tests read them: matched to the schema, then preprocessed."""
        return self.preprocessing.apply(as_table(X, self.schema.attributes))

    def predict(self, X: Any) -> list[Label]:
        """The class of each row, as the classes were given."""
        return [self.schema.classes[label] for label in prediction.labels(self, self.prepare(X))]

    def class_shares(self, X: Any) -> list[Counts]:
        """Each row's exact share of each class, in the order of `schema.classes`."""
        return prediction.class_shares(self, self.prepare(X))

    def to_json(self) -> str:
        return writing.dumps(self)

    @staticmethod
    def from_json(document: str | bytes) -> Tree:
        return loading.loads(document)

    def to_dot(self) -> str:
        """The tree in Graphviz's language."""
        from exactree.presentation import to_dot

        return to_dot(self)

    def to_rules(self) -> str:
        """An if-then rule for each leaf."""
        from exactree.presentation import to_rules

        return to_rules(self)

    def _repr_svg_(self) -> str:
        from exactree.presentation import to_svg

        return to_svg(self)

    def __str__(self) -> str:
        return text.render(self)

    def __repr__(self) -> str:
        return f"<Tree: {self.leaf_count} leaves, depth {self.depth}>"


# These modules are written in terms of the classes above.
from exactree.tree import loading, prediction, text, writing  # noqa: E402
