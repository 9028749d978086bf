"""An unpruned tree for a pruned one that came without it. The only audit module that grows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from exactree.candidate import Split
from exactree.data import Dataset, Records
from exactree.dialect import Dialect, Engine
from exactree.hunt import hunt
from exactree.oracle.sweep import SWEEP
from exactree.recursion import run
from exactree.splits import branch_for
from exactree.tree import Branch, Grouping, Node, Tree, flatten, partition
from exactree.tree.nodes import Subtree
from exactree.two_stage import best_test, grow

# A subtree that was grown, or one of the pruned tree's nodes with its records and depth.
_Item = Subtree | tuple[int, Records, int]


def division(branch: Branch, records: Records) -> frozenset[frozenset[int]]:
    """The sets of rows that a branch makes, in no order."""
    parts = partition(records, branch.test, branch.missing)
    return frozenset(frozenset(part.rows) for part in parts if part)


@dataclass
class _TieWatcher:
    """A tie-break that prefers the pruned tree's own tests, and counts the ties that matter."""

    rules: Dialect
    engine: Engine
    preferred: set[object]
    ties: int = 0

    def __call__(self, winners: Sequence[Split], records: Records) -> Split:
        branches = [branch_for(split, self.engine.search(records), self.rules) for split in winners]
        first = division(branches[0], records)
        # Raising sends other rows through a test, so there even tests that agree here can differ.
        pruner = self.rules.pruning
        moves = pruner is not None and (pruner.moves_splits or pruner.draws_rows)
        self.ties += (
            moves
            or any(split.any_partition for split in winners)
            or any(division(branch, records) != first for branch in branches[1:])
        )
        for split, branch in zip(winners, branches, strict=True):
            if branch.test in self.preferred:
                return split
        usual = self.rules.tie_break
        return winners[0] if usual is None else usual(winners, records)


@dataclass(frozen=True)
class Rebuilt:
    """A legal unpruned tree, and the pruned tree's nodes below which a tie was met."""

    tree: Tree
    tied: set[int] = field(default_factory=set)


def _has_rival_branches(tree: Tree) -> bool:
    """Whether the order of a column's values decides which subtree raising would promote."""
    for node in tree.nodes:
        if isinstance(node, Branch) and isinstance(node.test, Grouping):
            children = [tree.nodes[child] for child in node.children]
            most = max(sum(child.counts) for child in children)
            largest = [child for child in children if sum(child.counts) == most]
            if len(largest) > 1 and any(isinstance(child, Branch) for child in largest):
                return True
    return False


def regrown(pruned: Tree, data: Dataset, dialect: Dialect, engine: Engine = SWEEP) -> Rebuilt:
    """Grow the whole tree again.  [AUD-9]"""
    tests: set[object] = {node.test for node in pruned.nodes if isinstance(node, Branch)}
    watcher = _TieWatcher(dialect.on(data), engine, tests)
    tree = grow(data, replace(dialect, tie_break=watcher, collapse=None), engine)
    # The order of tied leaves in best-first growth is free too.
    is_tied = watcher.ties or dialect.max_leaves is not None or _has_rival_branches(tree)
    return Rebuilt(tree, set(range(pruned.node_count)) if is_tied else set())


def grafted(pruned: Tree, data: Dataset, dialect: Dialect, engine: Engine = SWEEP) -> Rebuilt:
    """Keep the tree's own branches, and grow a subtree at each of its leaves.  [AUD-9]"""
    root = Records.of(data)
    watcher = _TieWatcher(dialect.on(data), engine, set())
    rules = replace(dialect, tie_break=watcher).on(data)
    tied: set[int] = set()

    def expand(item: _Item) -> tuple[Node, Sequence[_Item]]:
        if isinstance(item, Subtree):
            return item.node, item.children
        index, records, depth = item
        if isinstance(node := pruned.nodes[index], Branch):
            parts = partition(records, node.test, node.missing)
            return node, [
                (c, part, depth + 1) for c, part in zip(node.children, parts, strict=True)
            ]
        before = watcher.ties
        graft = run(hunt(engine.search(records), depth, node.label, rules, best_test))
        if watcher.ties > before:
            tied.add(index)
        return graft.node, graft.children

    start: _Item = (0, root, 0)
    return Rebuilt(replace(pruned, nodes=flatten(start, expand)), tied)
