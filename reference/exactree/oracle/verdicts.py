"""A whole audit: every check on every tree, gathered in one report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from exactree.data import Dataset, Label
from exactree.oracle.pruned import Outcome, audit_pruned
from exactree.oracle.report import Finding, Report, Verdict
from exactree.oracle.subject import Subject
from exactree.oracle.walk import node_findings
from exactree.tree import Tree
from exactree.tree.prediction import arrivals, labels
from exactree.tree.text import shown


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


def _examine(subject: Subject, definition: bool) -> Outcome:
    tree, dialect = subject.tree, subject.dialect
    if dialect.preprocessing.float32:
        tree = replace(tree, preprocessing=replace(tree.preprocessing, float32=True))
    data = tree.preprocessing.prepare(subject.data)
    nodes = partial(node_findings, definition=definition)
    findings, unchecked = audit_pruned(replace(subject, tree=tree, data=data), nodes)
    if subject.predictions is not None:
        findings += prediction_findings(tree, data, subject.predictions)
    return [replace(f, member=subject.member) for f in findings], [*subject.unchecked, *unchecked]


def audit_subjects(
    subjects: Sequence[Subject], *, strict: bool = False, definition: bool = False
) -> Report:
    """One report on a tree, or on the trees of an ensemble.  [AUD-2]"""
    outcomes = [_examine(subject, definition) for subject in subjects]
    findings = [finding for found, _ in outcomes for finding in found]
    return Report(
        subjects[0].dialect.name,
        sum(subject.tree.node_count for subject in subjects),
        tuple(finding for finding in findings if finding.verdict is not Verdict.CONFORMS),
        tuple(finding for finding in findings if finding.verdict is Verdict.CONFORMS),
        tuple(dict.fromkeys(reason for _, reasons in outcomes for reason in reasons)),
        strict=strict,
    )
