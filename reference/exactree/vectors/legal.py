"""All the legal trees for a few rows. Their number can grow exponentially."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from exactree.data import Dataset, Records
from exactree.oracle import Subject, audit_subjects
from exactree.recursion import Call, run
from exactree.rules import Dialect, Rulebook
from exactree.splits import Definition
from exactree.tree import Leaf, Node, Tree, partition
from exactree.tree.nodes import Subtree


def _shapes(records: Records, depth: int, rules: Rulebook) -> Call[list[Subtree]]:
    """Hunt's recursion, following every optimal split. Under a budget, any node may stop."""
    winners = []
    if not rules.stop_before_search(records, depth):
        winners = rules.winners(Definition(records), rules.normals(records))
    splits = [split for split in winners if not rules.stop_after_search(split, records)]
    may_stop = len(splits) < len(winners) or not splits or rules.dialect.limits.max_leaves
    shapes = [Subtree(Leaf(0, records.counts))] if may_stop else []
    for branch in (rules.branch_for(split, records) for split in splits):
        choices = []
        for part in partition(records, branch.test, branch.missing):
            choices.append((yield _shapes(part, depth + 1, rules)))
        shapes += [Subtree(branch, children) for children in product(*choices)]
    return shapes


def labellings(tree: Tree) -> Iterator[Tree]:
    """A counted tree with each choice among its leaves' tied majorities.  [HUNT-5] [HUNT-3]"""

    def choices(index: int, node: Node) -> list[Node]:
        if not isinstance(node, Leaf):
            return [node]
        counts = node.counts if any(node.counts) else tree.nodes[tree.parents[index]].counts
        return [replace(node, label=j) for j, count in enumerate(counts) if count == max(counts)]

    every = product(*(choices(index, node) for index, node in enumerate(tree.nodes)))
    return (replace(tree, nodes=nodes) for nodes in every)


def legal_trees(data: Dataset, dialect: Dialect) -> list[Tree]:
    """Every legal unpruned tree, with its tests in canonical form."""
    root = Records.of(data)
    shapes = run(_shapes(root, 0, Rulebook.of(dialect, root)))
    trees = [tree for shape in shapes for tree in labellings(Tree(data.schema, shape.nodes()))]
    if dialect.limits.max_leaves is None:
        return trees
    return [t for t in trees if not audit_subjects([Subject(t, data, dialect)]).findings]
