"""The notes' §5: trim a grown tree from the bottom up, by subtree replacement and raising."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from exactree.data import Counts, Dataset, Records
from exactree.exact import Exact, Rational
from exactree.parallel import Observer
from exactree.recursion import Call, run
from exactree.tree import Branch, Leaf, Node, Spread, Subtree, Tree, partition
from exactree.tree.descent import records_at_nodes

Action = Literal["keep", "replace", "raise"]
# "majority": recomputed; "sticky": the old label keeps a tie; "fixed": the rows are held out.
Labelling = Literal["majority", "sticky", "fixed"]


@dataclass(frozen=True, slots=True)
class Rule:
    """What a leaf costs, given its weight and its errors, and what may replace a subtree."""

    clause: str
    leaf_cost: Callable[[Rational, Rational], Exact]
    slack: Rational = 0  # what the smaller tree may cost over the larger and still win
    raising: bool = False
    labelling: Labelling = "majority"
    prunes: bool = True


@dataclass(frozen=True, slots=True)
class Comparison:
    """The event for one pruning decision. The children are pruned already."""

    clause: str
    origin: int  # the node's index in the tree before this pass
    branch: Branch
    children: tuple[int, ...]  # the indices, in that tree too, of the nodes now below it
    counts: Counts
    child_costs: tuple[Exact, ...]
    as_leaf: Exact
    as_subtree: Exact
    as_raised: Exact | None  # None where raising was not considered
    largest: int  # the child that raising would promote
    slack: Rational
    action: Action


def _relabelled(node: Node, records: Records, parent_label: int, rule: Rule) -> Node:
    """The node with the label and the counts that these records give it."""
    if rule.labelling == "fixed":
        return node
    label, counts = records.majority if records else parent_label, records.scaled_counts
    if rule.labelling == "sticky" and counts[node.label] == max(counts):
        label = node.label
    if isinstance(node, Leaf):
        return Leaf(label, records.counts)
    return replace(node, label=label, counts=records.counts, stated=None)


def _leaf_cost(records: Records, label: int, rule: Rule) -> Exact:
    counts = records.scaled_counts
    return rule.leaf_cost(*records.unscaled([sum(counts), sum(counts) - counts[label]]))


def errors_staying(branch: Branch, records: Records, parts: Sequence[Records]) -> Rational:
    """The errors among the records that reach no child, and so get the branch's label.  [TREE-3]"""
    if sum(map(len, parts)) >= len(records) and not isinstance(branch.missing, Spread):
        return 0
    placed = set().union(*(part.rows for part in parts))
    wrong = [rows for label, rows in records.by_class.items() if label != branch.label]
    return sum(records.unscaled(records.weigh(list(set(rows) - placed)) for rows in wrong))


def _cost_if_raised(tree: Subtree, records: Records, rule: Rule) -> Exact:
    """What a subtree would cost with all of these records sent through it.  [PRUNE-5]"""
    return sum(
        _leaf_cost(reaching, reaching.majority, rule)
        if isinstance(node, Leaf)
        else errors_staying(node, reaching, parts)
        for (node, _, _), reaching, parts in records_at_nodes(tree, records)
    )


def choose(as_leaf: Exact, as_subtree: Exact, as_raised: Exact | None, slack: Rational) -> Action:
    """The cheapest of the three, with ties to the smaller tree (erratum E6).  [PRUNE-1] [TWO-7]"""
    if as_leaf <= as_subtree + slack and (as_raised is None or as_leaf <= as_raised + slack):
        return "replace"
    return "raise" if as_raised is not None and as_raised <= as_subtree + slack else "keep"


def _compared(
    tree: Subtree, costs: Sequence[Exact], records: Records, parts: Sequence[Records], rule: Rule
) -> Comparison:
    """Weigh a branch, whose pruned children have these costs, against its replacements."""
    branch, children, place = tree
    assert isinstance(branch, Branch)
    as_leaf = _leaf_cost(records, branch.label, rule)
    as_subtree = sum(costs) + errors_staying(branch, records, parts)
    largest = max(reversed(range(len(parts))), key=lambda j: parts[j].weight)
    as_raised = _cost_if_raised(children[largest], records, rule) if rule.raising else None
    action = choose(as_leaf, as_subtree, as_raised, rule.slack) if rule.prunes else "keep"
    below = tuple(child.place for child in children)
    figures = records.counts, tuple(costs), as_leaf, as_subtree, as_raised, largest
    return Comparison(rule.clause, place, branch, below, *figures, rule.slack, action)


def prune_subtree(
    tree: Subtree, records: Records, parent_label: int, rule: Rule, observer: Observer | None
) -> Call[tuple[Subtree, Exact]]:
    """Prune the children, and then decide about the node.  [PRUNE-3]"""
    node = _relabelled(tree.node, records, parent_label, rule)
    if isinstance(node, Leaf):
        return Subtree(node, (), tree.place), _leaf_cost(records, node.label, rule)
    parts = partition(records, node.test, node.missing)
    children, costs = [], []
    for child, part in zip(tree.children, parts, strict=True):
        pruned, cost = yield prune_subtree(child, part, node.label, rule, observer)
        children.append(pruned)
        costs.append(cost)
    kept = Subtree(node, children, tree.place)
    comparison = _compared(kept, costs, records, parts, rule)
    if observer is not None:
        observer(comparison)
    if comparison.action == "replace":  # subtree replacement: a leaf of the majority  [PRUNE-4]
        return Subtree(node.as_leaf(), (), tree.place), comparison.as_leaf
    if comparison.action == "raise":  # subtree raising: the most used branch takes all  [PRUNE-5]
        most_used = children[comparison.largest]
        raised, cost = yield prune_subtree(most_used, records, parent_label, rule, observer)
        return raised, cost
    return kept, comparison.as_subtree


def prune_bottom_up(
    tree: Tree, data: Dataset, rule: Rule, observer: Observer | None = None
) -> Tree:
    """Apply a rule at every node, children first.  [PRUNE-3]"""
    pruned, _ = run(prune_subtree(tree.nested(), Records.of(data), 0, rule, observer))
    return tree.with_root(pruned)


def recounted(tree: Tree, data: Dataset) -> Tree:
    """The same tests, with the counts that these rows give and a majority label at each node."""
    rule = Rule("AUD-1", lambda weight, errors: 0, labelling="sticky", prunes=False)
    return prune_bottom_up(tree, data, rule)
