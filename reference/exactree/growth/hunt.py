"""Hunt's algorithm, as the recursion that it is."""

from exactree.growth.decision import children_of, decide
from exactree.recursion import Call
from exactree.rules import Rulebook
from exactree.rules.dialect import Observer
from exactree.splits import Search
from exactree.tree.nodes import Subtree


def hunt(
    search: Search, depth: int, parent_majority: int, rules: Rulebook, observer: Observer | None
) -> Call[Subtree]:
    """Grow the subtree for one node's records.  [HUNT-1]"""
    decision = decide(search, depth, parent_majority, rules)  # steps 1 to 4
    if observer is not None:
        observer(decision)
    node = decision.node
    pending = children_of(node, search)[::-1]
    del search, decision  # or a deep tree would hold the records of every ancestor at once
    children = []
    while pending:  # step 5
        children.append((yield hunt(pending.pop(), depth + 1, node.label, rules, observer)))
    return Subtree(node, children)
