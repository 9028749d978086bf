"""What happens at one node: the paper's Figure 1."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from exactree.data import Records
from exactree.rules import Rulebook, Stop
from exactree.splits import Search, Split
from exactree.tree import Branch, Leaf, Node, Normal, partition


@dataclass(slots=True)
class Decision:
    """The event for one node: the records that reached it, and what became of them.

    A grown tree's decisions reach the observer in preorder, so the i-th is about node i.
    """

    rules: Rulebook
    records: Records
    depth: int
    node: Node
    stop: Stop | None  # None at a branch
    normals: Sequence[Normal] = ()  # stage one's list, if the node got that far
    split: Split | None = None  # the best split, even if it gained too little


def decide(search: Search, depth: int, parent_majority: int, rules: Rulebook) -> Decision:
    """Stop; or list normals, find a threshold for each, and keep the best.  [TWO-1]"""
    records = search.records
    if stop := rules.stop_before_search(records, depth):  # [HUNT-2], and the limits
        label = records.majority if records else parent_majority  # [HUNT-3], erratum E10
        return Decision(rules, records, depth, Leaf(label, records.counts), stop)
    normals = rules.normals(records)  # step 2, stage one  [TWO-2]
    split = rules.best_split(search, normals)  # step 3, stage two  [TWO-3] [TWO-4]
    if (stop := rules.stop_after_search(split, records)) or split is None:
        leaf = Leaf(records.majority, records.counts)
        return Decision(rules, records, depth, leaf, stop, normals, split)
    branch = rules.branch_for(split, records)
    if not rules.is_univariate and any(normal.axis is None for normal in normals):  # [DIR-11]
        branch = replace(branch, normals=tuple(normals))
    return Decision(rules, records, depth, branch, None, normals, split)


def children_of(node: Node, search: Search) -> list[Search]:
    """Distribute the records to the children by the node's test.  [HUNT-1]"""
    if not isinstance(node, Branch):
        return []
    return list(search.descend(partition(search.records, node.test, node.missing)))
