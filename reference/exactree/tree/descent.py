"""Training rows sent down a whole tree. `prediction.arrivals` sends new rows."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from exactree.data import Records
from exactree.tree.nodes import Branch, Subtree
from exactree.tree.routing import partition

Rows = TypeVar("Rows")


def descend(
    tree: Subtree, rows: Rows, divide: Callable[[Branch, Rows], Sequence[Rows]]
) -> Iterator[tuple[Subtree, Rows, Sequence[Rows]]]:
    """Each node in preorder, with the rows that reach it and those of each child.  [TREE-2]

    The walk passes over all that lies below a branch for which `divide` gives no parts.
    """
    pending = [(tree, rows)]
    while pending:
        subtree, reaching = pending.pop()
        parts = divide(subtree.node, reaching) if isinstance(subtree.node, Branch) else ()
        yield subtree, reaching, parts
        if parts:
            pending += zip(reversed(subtree.children), reversed(parts), strict=True)


def records_at_nodes(
    tree: Subtree, root: Records
) -> Iterator[tuple[Subtree, Records, Sequence[Records]]]:
    """Every node in preorder, an empty one too, with its records and its children's.  [TREE-2]"""
    return descend(tree, root, lambda at, records: partition(records, at.test, at.missing))
