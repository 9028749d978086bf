"""What can be said of each node of a refined tree, without growing it again."""

from collections.abc import Iterator

from exactree.data import Dataset, Records
from exactree.oracle.report import Finding, Verdict
from exactree.pruning.refinement import Refined, Refiner
from exactree.pruning.traffic import Traffic
from exactree.rules import Dialect, Rulebook
from exactree.tree import Branch, Tree
from exactree.tree.nodes import Subtree
from exactree.tree.text import outcomes


def _change(better: Subtree, found: Subtree, tree: Tree) -> str:
    node = better.node
    if not isinstance(node, Branch) or any(better is child for child in found.children):
        return "sending every row to one child"
    return (
        f"with the same subtrees, the test {outcomes(node.test, node.missing, tree.attributes)[0]}"
    )


def refinement_findings(tree: Tree, data: Dataset, dialect: Dialect) -> Iterator[Finding]:
    """No threshold can save a training error by sliding along its normal.  [TSDT-4]"""
    if not isinstance(dialect.pruning, Refined):
        return
    root, subtrees = Records.of(data), tree.fold(Subtree, Subtree)
    refiner = Refiner(Rulebook.of(dialect, root), Traffic(root))
    pending = [(0, set(root.rows))]
    while pending:
        index, rows = pending.pop()
        if isinstance(node := tree.nodes[index], Branch) and rows:
            pending += zip(node.children, refiner.traffic.divide(node, rows), strict=True)
            better, saved = refiner.improved(subtrees[index], rows, may_turn=False)
            if saved:
                message = f"{_change(better, subtrees[index], tree)} makes fewer training errors"
                gap = root.unscaled([saved])[0]
                yield Finding(Verdict.VIOLATES, "TSDT-4", message, tree, index, gap=gap)
