"""The notes' §1: Hunt's algorithm."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from exactree.candidate import Split
from exactree.data import Records
from exactree.dialect import Dialect, Search
from exactree.parallel import Observer
from exactree.recursion import Call
from exactree.splits import branch_for
from exactree.stopping import Stop, limit_on_gain, limit_on_node
from exactree.tree import Branch, Leaf, Node, Normal, Subtree, partition

# The notes leave the choice of a test open. It gives the best split, and the normals that it tried.
BestTest = Callable[[Search, Dialect], tuple[Split | None, Sequence[Normal]]]


@dataclass(slots=True)
class Decision:
    """The event for one node: the records that reached it, and what became of them.

    A grown tree's decisions reach the observer in preorder, so the i-th is about node i.
    """

    rules: Dialect
    records: Records
    depth: int
    node: Node
    stop: Stop | None  # None at a branch
    normals: Sequence[Normal] = ()  # stage one's list, if the node got that far
    split: Split | None = None  # the best split, even if it gained too little


def decide(
    search: Search, depth: int, parent_majority: int, rules: Dialect, best_test: BestTest
) -> Decision:
    """Steps 1 to 4: a leaf in each base case, and otherwise a test.  [HUNT-1]"""
    records = search.records
    split: Split | None = None
    normals: Sequence[Normal] = ()

    def leaf(label: int, stop: Stop) -> Decision:
        return Decision(rules, records, depth, Leaf(label, records.counts), stop, normals, split)

    if not records:  # [HUNT-3], erratum E10
        return leaf(parent_majority, Stop.EMPTY)
    if records.is_pure:  # [HUNT-2]
        return leaf(records.majority, Stop.PURE)
    if stop := limit_on_node(records, depth, rules):
        return leaf(records.majority, stop)
    split, normals = best_test(search, rules)
    if split is None:  # [HUNT-4], erratum E11
        return leaf(records.majority, Stop.NO_SPLIT)
    if stop := limit_on_gain(split, records, rules):
        return leaf(records.majority, stop)
    branch = branch_for(split, search, rules, normals)  # even if it gains nothing  [HUNT-6]
    return Decision(rules, records, depth, branch, None, normals, split)


def children_of(node: Node, search: Search) -> list[Search]:
    """Distribute the records to the children by the node's test.  [HUNT-1]"""
    if not isinstance(node, Branch):
        return []
    return list(search.descend(partition(search.records, node.test, node.missing)))


def hunt(
    search: Search,
    depth: int,
    parent_majority: int,
    rules: Dialect,
    best_test: BestTest,
    observer: Observer | None = None,
) -> Call[Subtree]:
    """Grow the subtree for one node's records. Each `yield` is a recursive call.  [HUNT-1]"""
    decision = decide(search, depth, parent_majority, rules, best_test)
    if observer is not None:
        observer(decision)
    node = decision.node
    pending = children_of(node, search)[::-1]
    del search, decision  # or a deep tree would hold the records of every ancestor at once
    children = []
    while pending:  # step 5
        child = yield hunt(pending.pop(), depth + 1, node.label, rules, best_test, observer)
        children.append(child)
    return Subtree(node, tuple(children))
