"""Every legal tree for a small table, and whether one of them explains some predictions."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from exactree.candidate import Split
from exactree.capacity import require_at_most
from exactree.data import Counts, Dataset, Records, Table, as_dataset
from exactree.dialect import Dialect
from exactree.dialects import resolve
from exactree.dialects.numeric import NumericDialect
from exactree.dialects.options import require_growable
from exactree.errors import OptionError
from exactree.oracle.decisions import stop_before_search
from exactree.oracle.noise import Noise
from exactree.oracle.sweep import SWEEP, Sweep
from exactree.recursion import Call, run
from exactree.splits import Definition, branch_for
from exactree.stopping import limit_on_gain
from exactree.tree import Branch, Grouping, Leaf, ToChild, Tree, partition
from exactree.tree.descent import descend
from exactree.tree.nodes import Subtree
from exactree.two_stage import stage_one, stage_two

MAX_LEGAL_TREES = 500

_Reach = tuple[Records, Records, list[int]]  # a node's records, its parent's, and its probes


@dataclass
class _Lister:
    rules: Dialect
    limit: int
    noise: Noise | None  # if given, a limit that is within float error may go either way
    known: dict[object, list[Subtree]] = field(default_factory=dict)

    def _choices(self, records: Records, depth: int) -> list[Split | None]:
        """The legal splits of a node, with None for stopping."""
        readings = [self.rules]
        if self.noise is not None and records:
            readings += [self.noise.nudged(self.rules, records, way) for way in (-1, 1)]
        choices: list[Split | None] = []
        for rules in readings:
            stop = stop_before_search(records, depth, rules)
            winners = (
                [] if stop else stage_two(Definition(records), stage_one(records, rules), rules)
            )
            choices += [None if limit_on_gain(s, records, rules) else s for s in winners] or [None]
        return list(dict.fromkeys(choices))

    def subtrees(self, records: Records, depth: int, parent_label: int) -> Call[list[Subtree]]:
        """Hunt's recursion, taking every choice in place of the first."""
        if not records:
            return [Subtree(Leaf(parent_label, records.counts))]
        key = depth, tuple(records.rows), records.scale, records.scaled_counts
        if key in self.known:
            return self.known[key]
        found: list[Subtree] = []
        for split in self._choices(records, depth):
            if split is None:
                found.append(Subtree(Leaf(records.majority, records.counts)))
                continue
            branch, below = branch_for(split, Sweep(records), self.rules), []
            for part in partition(records, branch.test, branch.missing):
                below.append((yield self.subtrees(part, depth + 1, branch.label)))
            require_at_most(len(found) + math.prod(map(len, below)), self.limit, "legal trees")
            found += [Subtree(branch, children) for children in product(*below)]
        self.known[key] = found
        return found


def can_list(dialect: Dialect) -> bool:
    """A budget of leaves ties nodes together; a learner's draws and bins are its own.  [KIT-8]"""
    draws_rows = dialect.pruning is not None and dialect.pruning.draws_rows
    own = dialect.max_features or dialect.random_thresholds or dialect.edges or dialect.max_bins
    is_grown = bool(dialect.directions) and not isinstance(dialect, NumericDialect)
    return is_grown and not (dialect.max_leaves or draws_rows or own)


def listed(
    data: Dataset, dialect: Dialect, limit: int = MAX_LEGAL_TREES, *, lenient: bool = False
) -> Iterator[Tree]:
    """The legal trees for preprocessed data; if `lenient`, those within float error too."""
    root = Records.of(data)
    noise = Noise.below(root, dialect.precision) if lenient else None
    lister = _Lister(dialect.on(data), limit, noise)
    passes = [pruner for pruner in (dialect.collapse, dialect.pruning) if pruner is not None]
    error = 64 * dialect.precision * 3 * len(data)  # a tree has under two nodes for each row
    for grown in run(lister.subtrees(root, 0, root.majority)):
        for nudge in (0, -error, error) if lenient and passes else (0,):
            tree = Tree(data.schema, grown.nodes(), voting=dialect.voting)
            for pruner in passes:
                tree = pruner.nudged(nudge)(tree, data, dialect, SWEEP)
            yield tree


def legal_trees(
    X: Any,
    y: Any = None,
    *,
    weights: Any = None,
    dialect: str | Dialect = "cart",
    limit: int = MAX_LEGAL_TREES,
    **options: Any,
) -> list[Tree]:
    """One tree for each way to choose among tied splits. Past `limit`, a CapacityError.  [KIT-8]

    Thresholds and tied labels are the canonical ones, though others are legal too.
    """
    rules, given = resolve(dialect, **options), as_dataset(X, y, weights)
    require_growable(rules)
    if not can_list(rules):
        raise OptionError("trees are not listed under max_leaves, or a pruner that draws rows")
    trees = dict.fromkeys(
        tree.nodes for tree in listed(rules.preprocessing.prepare(given), rules, limit)
    )
    return [
        Tree(given.schema, nodes, rules.recipe, rules.preprocessing, rules.voting)
        for nodes in trees
    ]


def _certain(
    branch: Branch, parts: list[Records], probes: Table, rows: list[int]
) -> list[list[int]]:
    """The probes that reach each child wherever the threshold is, and whatever is done with a
    value that the node has not met."""
    test, table = branch.test, parts[0].data.table
    attribute = test.attribute if isinstance(test, Grouping) else test.normal.axis
    *dealt, unplaced = test.dealer(probes)(rows)
    if attribute is not None:
        column, values = table.columns[attribute], probes.columns[attribute]
        met = [{column[r] for r in part.rows if not math.isnan(column[r])} for part in parts]
        if isinstance(test, Grouping) or not met[1]:
            dealt = [
                [r for r in own if values[r] in seen] for own, seen in zip(dealt, met, strict=True)
            ]
        else:
            below, above = max(met[0]), min(met[1])
            dealt = [[r for r in own if not below < values[r] < above] for own in dealt]
        unplaced = [row for row in unplaced if math.isnan(values[row])]
    if isinstance(route := branch.missing, ToChild) and route.learnt:
        dealt[route.child] += unplaced
    return dealt


def certain_leaves(tree: Tree, root: Records, probes: Table) -> Iterator[tuple[list[int], Counts]]:
    """For each leaf, the probes that must reach it and the counts that it answers by.  [KIT-8]"""

    def divide(branch: Branch, at: _Reach) -> list[_Reach]:
        records, _, rows = at
        parts = partition(records, branch.test, branch.missing) if rows else []
        sent = _certain(branch, parts, probes, rows) if rows else []
        return [(part, records, some) for part, some in zip(parts, sent, strict=True)]

    start = root, root, list(range(len(probes)))
    for (node, _, _), (records, parent, rows), _ in descend(tree.nested(), start, divide):
        if isinstance(node, Leaf):
            yield rows, (records or parent).scaled_counts
