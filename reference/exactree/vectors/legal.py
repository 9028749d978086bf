"""Every legal tree for a few rows: the test kit's list, with tied labels and budgets of leaves."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, product

from exactree.api import audit
from exactree.data import Dataset
from exactree.dialect import Dialect
from exactree.testing.legal import legal_trees
from exactree.tree import Leaf, Node, Tree


def labellings(tree: Tree) -> Iterator[Tree]:
    """A counted tree with each choice among its leaves' tied majorities.  [HUNT-5] [HUNT-3]"""

    def choices(index: int, node: Node) -> list[Node]:
        if not isinstance(node, Leaf):
            return [node]
        counts = node.counts if any(node.counts) else tree.nodes[tree.parents[index]].counts
        return [replace(node, label=j) for j, count in enumerate(counts) if count == max(counts)]

    every = product(*(choices(index, node) for index, node in enumerate(tree.nodes)))
    return (replace(tree, nodes=nodes) for nodes in every)


def _within_budget(data: Dataset, dialect: Dialect) -> list[Tree]:
    """A tree under a budget is a top part of one without. The audit says which.  [STOP-7]"""
    unlimited = replace(dialect, max_leaves=None)
    tops = dict.fromkeys(
        tree.cut_at(set(cuts))
        for tree in legal_trees(data, dialect=unlimited)
        for size in range(tree.leaf_count)
        for cuts in combinations(sorted(set(tree.parents.values())), size)
    )
    return [top for top in tops if not audit(top, data, dialect=dialect).findings]


def every_tree(data: Dataset, dialect: Dialect) -> list[Tree]:
    """The legal unpruned trees, with their tests in canonical form."""
    has_budget = dialect.max_leaves is not None
    shapes = _within_budget(data, dialect) if has_budget else legal_trees(data, dialect=dialect)
    return [tree for shape in shapes for tree in labellings(shape)]
