"""Nodes, and the flat table that holds a tree of any depth."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from exactree.data import Counts
from exactree.exact import Rational
from exactree.tree.conditions import Condition
from exactree.tree.missing import Route
from exactree.tree.normal import Normal

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Stated:
    """What another program says of one of its nodes. The audit checks it and trusts none of it."""

    name: str | None = None  # the program's own id for the node
    rows: int | None = None
    weight: Rational | None = None
    errors: Rational | None = None
    impurity: Rational | None = None
    counts: Counts | None = None
    shares: Counts | None = None
    resolution: Rational = 0  # how far printing or storing may have moved each figure
    offered: tuple[int, ...] | None = None  # the columns that the node drew
    value: Rational | None = None  # a numeric prediction
    gain: Rational | None = None


@dataclass(frozen=True, slots=True)
class Leaf:
    """A class, by its index. `counts` are exact, or empty if the tree came without any."""

    label: int
    counts: Counts = ()
    stated: Stated | None = None


@dataclass(frozen=True, slots=True)
class Branch:
    """A test and its children. `normals` are stage one's candidates, where they were recorded."""

    test: Condition
    missing: Route
    label: int
    counts: Counts = ()
    children: tuple[int, ...] = ()
    normals: tuple[Normal, ...] = ()
    stated: Stated | None = None

    def as_leaf(self) -> Leaf:
        return Leaf(self.label, self.counts, self.stated)

    def linked(self, children: tuple[int, ...]) -> "Branch":
        return Branch(
            self.test, self.missing, self.label, self.counts, children, self.normals, self.stated
        )


Node = Leaf | Branch


class Subtree(NamedTuple):
    """A node with its children in hand, as a recursion returns it."""

    node: Node
    children: Sequence["Subtree"] = ()
    place: int = 0  # the node's index in the tree that it was taken from

    def nodes(self) -> tuple[Node, ...]:
        return flatten(self, lambda subtree: (subtree.node, subtree.children))


def nested(nodes: Sequence[Node]) -> Subtree:
    """The root's subtree, from nodes in preorder."""
    subtrees: dict[int, Subtree] = {}
    for index, node in reversed(list(enumerate(nodes))):
        below = node.children if isinstance(node, Branch) else ()
        subtrees[index] = Subtree(node, [subtrees.pop(child) for child in below] or (), index)
    return subtrees[0]


def flatten(root: Item, expand: Callable[[Item], tuple[Node, Sequence[Item]]]) -> tuple[Node, ...]:
    """Number any tree in preorder, without recursion.  [TREE-1]

    `expand` gives an item's node and the items of its children. It is called in preorder, and
    the node's own `children` are replaced.
    """
    nodes: list[Node] = []
    links: list[tuple[int, Branch, list[int]]] = []
    pending: list[tuple[Item, list[int]]] = [(root, [])]
    while pending:
        item, siblings = pending.pop()
        node, children = expand(item)
        siblings.append(len(nodes))
        if isinstance(node, Branch):
            below: list[int] = []
            links.append((len(nodes), node, below))
            for child in reversed(children):
                pending.append((child, below))
        nodes.append(node)
    for index, branch, below in links:
        nodes[index] = branch.linked(tuple(below))
    return tuple(nodes)
