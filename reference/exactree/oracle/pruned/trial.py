"""A pruned tree, its rows, and the passes that should lead to it from an unpruned one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from exactree.candidate import Split
from exactree.conventions import SetAside
from exactree.data import Dataset, Records
from exactree.dialect import Dialect, Engine, Pruner
from exactree.exact import Rational
from exactree.oracle.findings import Finding, Verdict
from exactree.oracle.noise import has_exact_sums, pruning_error
from exactree.oracle.pruned.legal import LegalSplits, Leniency
from exactree.oracle.pruned.ties import Place, Ties, budget_for, feature_of
from exactree.pruning import ReducedError, recounted
from exactree.tree import Branch, Subtree, Tree, partition

# What is wrong at some nodes of the pruned tree; "open" where a search could not tell.
Differences = dict[int, Literal["kept", "cut", "other", "illegal", "open"]]

_MESSAGES = {
    "kept": "this subtree should have been pruned",
    "cut": "this leaf stands for a subtree that should have been kept",
    "other": "pruning the unpruned tree leaves another split here",
    "illegal": "this split is not legal here, nor at any node that it could have been raised from",
}


def _by_rows(tree: Subtree, records: Records) -> dict[object, tuple[Subtree, Records]]:
    branch = tree.node
    assert isinstance(branch, Branch)
    pairs = zip(tree.children, partition(records, branch.test, branch.missing), strict=True)
    return {(feature_of(branch), *part.rows): (child, part) for child, part in pairs if part}


def differences(tree: Subtree, expected: Subtree, root: Records) -> Differences:
    """The highest nodes at which two trees test other features, or divide the rows otherwise."""
    found: Differences = {}
    pending = [(tree, expected, root)]
    while pending:
        ours, theirs, records = pending.pop()
        if ours.children and theirs.children:
            mine, other = _by_rows(ours, records), _by_rows(theirs, records)
            if mine.keys() == other.keys():
                pending += [(child, other[rows][0], part) for rows, (child, part) in mine.items()]
            else:
                found[ours.place] = "other"
        elif ours.children or theirs.children:
            found[ours.place] = "kept" if ours.children else "cut"
    return found


@dataclass(frozen=True)
class Trial:
    tree: Tree
    dialect: Dialect
    for_growing: Dataset
    for_pruning: Dataset
    passes: tuple[Pruner, ...]
    engine: Engine
    _splits: dict[object, Sequence[Split | None]] = field(default_factory=dict, init=False)

    @cached_property
    def root(self) -> Records:
        return Records.of(self.for_growing)

    @cached_property
    def counted(self) -> Tree:
        return recounted(self.tree, self.for_growing)

    @property
    def moves_splits(self) -> bool:
        return any(pruner.moves_splits for pruner in self.passes)

    @property
    def sends_other_rows(self) -> bool:
        """Whether a test may meet rows that it was not chosen on."""
        return self.moves_splits or self.for_pruning is not self.for_growing

    def legal(self, leniency: Leniency) -> LegalSplits:
        return LegalSplits(leniency, self._splits)

    def top(self, legal: LegalSplits, *, prefers_own: bool) -> Place:
        """The root of a new search of the ties, with its budget.  [TIED-1]"""
        root, rules = self.root, self.dialect.on(self.for_growing)
        if not (rules.missing.joins or self.sends_other_rows or root.data.table.incomplete):
            rules = replace(rules, missing=SetAside())  # no row needs a surrogate
        own = [node for node in self.counted.nodes if prefers_own and isinstance(node, Branch)]
        ties = Ties(rules, budget_for(root), legal, own)
        held = root if self.for_pruning is self.for_growing else Records.of(self.for_pruning)
        return ties.place(self.engine.search(root), held, 0, root)

    def nudged(self, passes: Iterable[Pruner], error: Rational) -> list[Pruner]:
        """Held-out errors are only counted, so they tie in floats too if sums are exact."""
        is_exact = has_exact_sums(Records.of(self.for_pruning), self.dialect)
        return [p if is_exact and isinstance(p, ReducedError) else p.nudged(error) for p in passes]

    def after(self, tree: Tree, passes: Sequence[Pruner], error: Rational = 0) -> Differences:
        """Where the audited tree differs from what these passes make of a counted one."""
        for pruner, nudged in zip(passes, self.nudged(passes, error), strict=True):
            data = self.for_pruning if pruner is self.dialect.pruning else self.for_growing
            tree = nudged(tree, data, self.dialect, self.engine)
        return differences(self.tree.nested(), tree.nested(), self.root)

    def _findings(self, found: Differences, verdict: Verdict) -> list[Finding]:
        clauses = dict.fromkeys(_MESSAGES, self.passes[-1].clause) | {"illegal": "GAIN-4"}
        return [
            Finding(verdict, clauses[kind], _MESSAGES[kind], self.tree, index)
            for index, kind in sorted(found.items())
            if kind != "open"
        ]

    def graded(self, under: Callable[[Rational], Differences]) -> list[Finding] | None:
        """A difference is rounding if a nudge in its own direction removes it. None: it is open.

        [AUD-9] [AUD-5]
        """
        if not (firm := self._findings(found := under(0), Verdict.ROUNDING)):
            return None if found else []
        error = pruning_error(self.root, self.dialect)
        if not (more := under(error)) or not (less := under(-error)):
            return firm
        lasting = {i: kind for i, kind in less.items() if kind == "kept" or more.get(i) == kind}
        lasting |= {i: kind for i, kind in more.items() if kind == "cut"}
        is_at_a_tie = {*less.values()} == {"cut"} and {*more.values()} == {"kept"}
        return self._findings(lasting, Verdict.VIOLATES) or (firm if is_at_a_tie else None)

    def against(self, unpruned: Tree) -> list[Finding]:
        """The findings, if this was the unpruned tree.  [AUD-9]"""
        counted = recounted(unpruned, self.for_growing)
        found = self.graded(lambda error: self.after(counted, self.passes, error))
        if found is None:  # each nudge leads to another tree, and none to this one
            return self._findings(self.after(counted, self.passes), Verdict.VIOLATES)
        return found
