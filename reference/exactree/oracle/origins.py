"""Whether the splits of a tree that raising has rearranged were legal anywhere."""

from dataclasses import dataclass, field

from exactree.data import Dataset, Records
from exactree.dialect import Dialect, Engine
from exactree.oracle.decisions import stop_before_search
from exactree.oracle.findings import Finding, Verdict
from exactree.oracle.rebuilding import division
from exactree.oracle.sweep import SWEEP
from exactree.recursion import Call, run
from exactree.splits import branch_for, spelled_out
from exactree.tree import Branch, Tree, partition
from exactree.two_stage import stage_one, stage_two

# Ties can multiply the nodes without end, so the search stops at this many for each of one tree.
EFFORT = 20

# The rows at a node, their class weights, and its depth.
_Place = tuple[frozenset[int], object, int]


@dataclass
class _Origins:
    tree: Tree
    rules: Dialect
    engine: Engine
    effort: int
    matched: set[int] = field(default_factory=set)
    _legal: dict[_Place, list[Branch]] = field(default_factory=dict)
    _refuted: set[tuple[int, _Place]] = field(default_factory=set)

    def _branches(self, records: Records, depth: int) -> list[Branch]:
        rules = self.rules
        if stop_before_search(records, depth, rules):
            return []
        search = self.engine.search(records)
        splits = spelled_out(stage_two(search, stage_one(records, rules), rules), records, rules)
        return [branch_for(split, search, rules) for split in splits]

    def explains(self, index: int, records: Records, depth: int) -> Call[bool]:
        """Whether a subtree could be what is left of one that was grown on these records."""
        node, place = self.tree.nodes[index], (frozenset(records.rows), records.counts, depth)
        if not isinstance(node, Branch) or len(self._legal) > self.effort:
            return True
        if (index, place) in self._refuted:
            return False
        if place not in self._legal:
            self._legal[place] = self._branches(records, depth)
        legal, own = self._legal[place], division(node, records)
        if any(division(branch, records) == own for branch in legal):
            self.matched.add(index)
            parts = partition(records, node.test, node.missing)
            for child, part in zip(node.children, parts, strict=True):
                if not (yield self.explains(child, part, depth + 1)):
                    break
            else:
                return True
        for branch in legal:  # or it was raised from below
            for part in partition(records, branch.test, branch.missing):
                if (yield self.explains(index, part, depth + 1)):
                    return True
        self._refuted.add((index, place))
        return False


def origin_findings(
    tree: Tree, data: Dataset, dialect: Dialect, size: int, engine: Engine = SWEEP
) -> list[Finding]:
    """Pruning only removes and raises, so each split was legal at its node or below.  [AUD-9]

    This follows every tie. `size` is the number of nodes in some legal unpruned tree.
    """
    root = Records.of(data)
    origins = _Origins(tree, dialect.on(data), engine, EFFORT * size)
    if run(origins.explains(0, root, 0)):
        return []
    # The first of a branch's subtrees that fails hides the others.
    branches = (index for index, node in enumerate(tree.nodes) if isinstance(node, Branch))
    index = next((index for index in branches if index not in origins.matched), 0)
    message = "this split is not legal here, nor at any node that it could have been raised from"
    return [Finding(Verdict.VIOLATES, "GAIN-4", message, tree, index)]
