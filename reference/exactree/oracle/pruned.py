"""A pruned tree is audited in two steps: the unpruned tree, and then the pruning of it."""

from dataclasses import dataclass, replace
from typing import Literal

from exactree.data import Dataset, Records
from exactree.dialect import Dialect, Engine, Pruner
from exactree.errors import TreeError
from exactree.exact import Rational
from exactree.oracle.findings import Finding, Verdict
from exactree.oracle.noise import WithLeeway, pruning_error
from exactree.oracle.origins import origin_findings
from exactree.oracle.rebuilding import grafted, regrown
from exactree.oracle.subject import Scope, Subject
from exactree.oracle.walk import node_findings
from exactree.pruning import recounted
from exactree.tree import Branch, Tree, partition
from exactree.two_stage import grow

Outcome = tuple[list[Finding], list[str]]
Difference = Literal["kept", "cut", "other"]

_MESSAGES: dict[Difference, str] = {
    "kept": "this subtree should have been pruned",
    "cut": "this leaf stands for a subtree that should have been kept",
    "other": "pruning the unpruned tree leaves another split here",
}
_TIED = "the pruning: a tie could have changed the unpruned tree; pass that tree as `unpruned`"
_DRAWN = "the pruning: it depends on how the rows were drawn, and differs from our own draw"


def differences(tree: Tree, expected: Tree, root: Records) -> dict[int, Difference]:
    """The highest nodes at which two trees divide the rows differently."""
    found: dict[int, Difference] = {}
    pending = [(0, 0, root)]
    while pending:
        index, twin, records = pending.pop()
        ours, theirs = tree.nodes[index], expected.nodes[twin]
        if isinstance(ours, Branch) and isinstance(theirs, Branch):
            mine, other = (_children_by_rows(branch, records) for branch in (ours, theirs))
            if mine.keys() == other.keys():
                pending += [(child, other[rows][0], part) for rows, (child, part) in mine.items()]
            else:
                found[index] = "other"
        elif isinstance(ours, Branch) or isinstance(theirs, Branch):
            found[index] = "kept" if isinstance(ours, Branch) else "cut"
    return found


def _children_by_rows(branch: Branch, records: Records) -> dict[object, tuple[int, Records]]:
    pairs = zip(branch.children, partition(records, branch.test, branch.missing), strict=True)
    return {frozenset(part.rows): (child, part) for child, part in pairs if part}


@dataclass(frozen=True)
class _Trial:
    """A pruned tree, its rows, and the passes that should lead to it from an unpruned one."""

    tree: Tree
    dialect: Dialect
    for_growing: Dataset
    for_pruning: Dataset
    passes: tuple[Pruner, ...]
    engine: Engine

    def _differences(self, counted: Tree, error: Rational) -> dict[int, Difference]:
        for pruner in self.passes:
            data = self.for_pruning if pruner is self.dialect.pruning else self.for_growing
            counted = pruner.nudged(error)(counted, data, self.dialect, self.engine)
        return differences(self.tree, counted, Records.of(self.for_growing))

    def findings(self, unpruned: Tree) -> list[Finding]:
        """A difference is rounding if a nudge in its own direction removes it.  [AUD-9]"""
        counted = recounted(unpruned, self.for_growing)
        found = self._differences(counted, 0)
        if not found:
            return []
        error = pruning_error(Records.of(self.for_growing), self.dialect)
        less, more = self._differences(counted, -error), self._differences(counted, error)
        lasting = {i: kind for i, kind in less.items() if kind == "kept" or more.get(i) == kind}
        lasting |= {i: kind for i, kind in more.items() if kind == "cut"}
        verdict, clause = Verdict.VIOLATES if lasting else Verdict.ROUNDING, self.passes[-1].clause
        return [
            Finding(verdict, clause, _MESSAGES[kind], self.tree, index)
            for index, kind in sorted((lasting or found).items())
        ]

    def against_rebuilt(self) -> Outcome:
        """A rebuilt tree can confirm, but refutes only where no tie could matter.  [AUD-9]"""
        whole = any(p.moves_splits for p in self.passes) or self.dialect.max_leaves
        rebuilt = (regrown if whole else grafted)(
            self.tree, self.for_growing, self.dialect, self.engine
        )
        found = self.findings(rebuilt.tree)
        if found and rebuilt.tied and whole:  # the peer may simply take the first of each tie
            canonical = grow(self.for_growing, replace(self.dialect, collapse=None), self.engine)
            found = self.findings(canonical) and found
        if found and any(pruner.draws_rows for pruner in self.passes):
            return [], [_DRAWN]
        is_local = not whole and all(pruner.is_local for pruner in self.passes)
        firm = [
            finding
            for finding in found
            if finding.verdict is Verdict.ROUNDING
            or not rebuilt.tied
            or (is_local and finding.node not in rebuilt.tied)
        ]
        unchecked = [_TIED] * (len(firm) < len(found))
        if unchecked and any(p.moves_splits for p in self.passes):
            size = rebuilt.tree.node_count
            firm += origin_findings(self.tree, self.for_growing, self.dialect, size, self.engine)
        return self._despite_noise(firm, bool(whole)), unchecked

    def _despite_noise(self, findings: list[Finding], whole: bool) -> list[Finding]:
        """Fractional cases that meet a limit exactly may have missed it in floats.  [AUD-5]"""
        if not findings or self.dialect.missing.joins or not self.dialect.selection:
            return findings
        cautious = replace(
            self.dialect, selection=WithLeeway(self.dialect.selection, self.dialect.precision)
        )
        rebuilt = (regrown if whole else grafted)(
            self.tree, self.for_growing, cautious, self.engine
        )
        if self.findings(rebuilt.tree):
            return findings
        return [replace(finding, verdict=Verdict.ROUNDING) for finding in findings]


def _step_by_step(trial: _Trial, unpruned: Tree, engine: Engine) -> Outcome:
    """Audit the unpruned tree as one in its own right, and then the pruning of it."""
    if unpruned.attributes != trial.tree.attributes or unpruned.schema != trial.tree.schema:
        raise TreeError("the unpruned tree has other columns or classes than the pruned one")
    rules = replace(trial.dialect, pruning=None)
    findings, unchecked = audit_pruned(Subject(unpruned, trial.for_growing, rules), engine)
    findings = [replace(f, message=f"in the unpruned tree, {f.message}") for f in findings]
    last = replace(trial, passes=trial.passes[-1:])
    found = last.findings(unpruned)
    if found and last.passes[0].draws_rows:
        return findings, [*unchecked, _DRAWN]
    return findings + found, unchecked


def audit_pruned(subject: Subject, engine: Engine) -> Outcome:
    """Findings, and what stays unchecked, for a subject whose data is preprocessed.  [AUD-9]"""
    tree, dialect, data = subject.tree, subject.dialect, subject.data
    passes = tuple(pruner for pruner in (dialect.collapse, dialect.pruning) if pruner is not None)
    if not passes:
        return node_findings(tree, data, dialect, subject.scope, engine), []
    trial = _Trial(tree, dialect, *passes[-1].divide(data, dialect.seed), passes, engine.alone())
    # After raising, a split was not chosen on the rows that now reach it.
    own = Scope.COUNTS if any(pruner.moves_splits for pruner in passes) else Scope.SPLITS
    findings = node_findings(tree, trial.for_growing, dialect, min(own, subject.scope), engine)
    if subject.scope < Scope.ALL:
        return findings, ["the pruning, as the growth could not be judged in full"]
    if subject.unpruned is not None:
        more, unchecked = _step_by_step(trial, subject.unpruned, engine)
        return findings + more, unchecked
    if own is Scope.SPLITS and any(f.verdict is Verdict.VIOLATES for f in findings):
        return findings, ["the pruning, as the tree is at fault already"]
    if subject.refitted is not None:
        more, unchecked = _step_by_step(trial, subject.refitted, engine)
        if not any(finding.verdict is Verdict.VIOLATES for finding in more):
            return findings + [f for f in more if f.tree is tree], unchecked
    more, unchecked = trial.against_rebuilt()
    return findings + more, unchecked
