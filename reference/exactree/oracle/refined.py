"""What can be said of each node of a refined tree, without growing it again."""

from collections.abc import Iterator

from exactree.data import Dataset, Records
from exactree.oracle.report import Finding, Verdict
from exactree.pruning.refinement import Refined, refit, wishes_of
from exactree.rules import Dialect, Rulebook
from exactree.tree import Branch, Hyperplane, Tree, partition
from exactree.tree.nodes import Subtree
from exactree.tree.text import outcomes


def refinement_findings(tree: Tree, data: Dataset, dialect: Dialect) -> Iterator[Finding]:
    """No threshold can save a training error by sliding along its normal.  [TSDT-4]"""
    if not isinstance(dialect.pruning, Refined):
        return
    root, subtrees = Records.of(data), tree.fold(Subtree, Subtree)
    rules, pending = Rulebook.of(dialect, root), [(0, root)]
    while pending:
        index, records = pending.pop()
        if not (isinstance(node := tree.nodes[index], Branch) and records):
            continue
        pending += zip(node.children, partition(records, node.test, node.missing), strict=True)
        if not isinstance(node.test, Hyperplane):
            continue
        wishes = wishes_of(subtrees[index].children, records)
        offer = wishes and refit(subtrees[index], records, wishes, [node.test.normal], rules)
        if offer and offer[1] and isinstance(better := offer[0].node, Branch):
            words = outcomes(better.test, better.missing, tree.attributes)[0]
            message = f"with the same subtrees, the test {words} makes fewer training errors"
            (saved,) = records.unscaled([offer[1]])
            yield Finding(Verdict.VIOLATES, "TSDT-4", message, tree, index, gap=saved)
