"""A whole audit: every check on every tree, gathered in one report."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from exactree.data import Dataset, Label
from exactree.dialect import Engine
from exactree.oracle.findings import Finding, Verdict
from exactree.oracle.nearness import in_doubt, near_notes, near_rows
from exactree.oracle.normals import with_known_normals
from exactree.oracle.pruned import audit_pruned
from exactree.oracle.report import Report
from exactree.oracle.subject import Subject
from exactree.oracle.sweep import SWEEP
from exactree.parallel import Observer, run_each
from exactree.tree import Tree
from exactree.tree.prediction import arrivals, labels
from exactree.tree.text import shown
from exactree.two_stage import DEFINITION

if TYPE_CHECKING:
    from concurrent.futures import Executor


def prediction_findings(tree: Tree, data: Dataset, answers: Sequence[Label]) -> Iterator[Finding]:
    """The model's own `predict` agrees with the tree that it exported.  [AUD-4]"""
    expected = [tree.schema.classes[label] for label in labels(tree, data.table)]
    wrong = [row for row, (a, b) in enumerate(zip(answers, expected, strict=True)) if a != b]
    if wrong:
        row = wrong[0]
        node = next(index for index, rows, _ in arrivals(tree, data.table) if row in rows)
        message = (
            f"the model predicts {shown(answers[row])} for row {row + 1}, but its tree gives "
            f"{shown(expected[row])}; they differ on {len(wrong):,} of {len(data):,} rows"
        )
        yield Finding(Verdict.VIOLATES, "AUD-4", message, tree, node)


def _examine(subject: Subject, engine: Engine) -> tuple[list[Finding], list[str], list[str]]:
    """One tree's findings, what was left unchecked in it, and any notes on it."""
    subject = with_known_normals(subject)
    tree, dialect = subject.tree, subject.dialect
    if dialect.preprocessing.float32:
        tree = replace(tree, preprocessing=replace(tree.preprocessing, float32=True))
    data = tree.preprocessing.prepare(subject.data)
    findings, unchecked = audit_pruned(replace(subject, tree=tree, data=data), engine)
    if dialect.pruning is not None:
        for index, objection in dialect.pruning.objections(tree, data, dialect, engine.alone()):
            clause, message, gap = objection.clause, objection.message, objection.gap
            findings.append(Finding(Verdict.VIOLATES, clause, message, tree, index, gap=gap))
    if subject.predictions is not None:
        findings += prediction_findings(tree, data, subject.predictions)
    near = near_rows(tree, data.table, dialect.precision)
    findings = [*subject.faults, *in_doubt(findings, tree, near)]
    findings = [replace(finding, member=subject.member) for finding in findings]
    return findings, [*subject.unchecked, *unchecked], list(near_notes(near))


def _examine_member(
    shared: tuple[Sequence[Subject], Engine], member: int
) -> tuple[list[Finding], list[str], list[str]]:
    subjects, engine = shared
    return _examine(subjects[member], engine)


def audit_subjects(
    subjects: Sequence[Subject],
    *,
    strict: bool = False,
    definition: bool = False,
    observer: Observer | None = None,
    executor: Executor | None = None,
) -> Report:
    """One report on a tree, or on the trees of an ensemble.  [AUD-2]"""
    engine = DEFINITION if definition else SWEEP
    if len(subjects) == 1 or executor is None:
        engine = replace(engine, observer=observer, executor=executor)
    outcomes = list(run_each(executor, _examine_member, (subjects, engine), range(len(subjects))))
    findings = [finding for found, _, _ in outcomes for finding in found]
    return Report(
        subjects[0].dialect.name,
        sum(subject.tree.node_count for subject in subjects),
        tuple(finding for finding in findings if finding.verdict is not Verdict.CONFORMS),
        tuple(finding for finding in findings if finding.verdict is Verdict.CONFORMS),
        tuple(dict.fromkeys(reason for _, reasons, _ in outcomes for reason in reasons)),
        tuple(dict.fromkeys(note for _, _, notes in outcomes for note in notes)),
        strict,
    )
