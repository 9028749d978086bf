"""A whole audit: every check on every tree, gathered in one report."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from exactree.dialect import Engine
from exactree.oracle import inputs
from exactree.oracle.bins import Binned, edge_findings, share_lost, with_bins
from exactree.oracle.draws import Draw, fairness_findings
from exactree.oracle.findings import Finding, Verdict, worst
from exactree.oracle.nearness import in_doubt, near_notes, near_rows
from exactree.oracle.normals import with_known_normals
from exactree.oracle.predictions import prediction_findings
from exactree.oracle.pruned import audit_pruned
from exactree.oracle.report import Report
from exactree.oracle.subject import Subject
from exactree.oracle.sweep import SWEEP
from exactree.parallel import Observer, run_each
from exactree.two_stage import DEFINITION

if TYPE_CHECKING:
    from concurrent.futures import Executor

_IMPUTED = ", unless floating point put an imputed mean on the other side of a value"


@dataclass
class _Outcome:
    """What the audit of one tree adds to the report."""

    findings: list[Finding]
    unchecked: list[str]
    waived: Sequence[str]
    notes: list[str]
    events: list[object]


def _examine(subject: Subject, engine: Engine) -> _Outcome:
    subject = with_known_normals(subject.with_waiver())
    tree, rules, events = subject.tree, subject.dialect, list[object]()

    def observer(event: object) -> None:
        if not isinstance(event, Draw | Binned):
            engine.announce(event)
        elif event.tree is tree:
            events.append(event)

    given = tree.preprocessing.prepare(subject.data)
    data = inputs.as_seen(given, rules)
    findings, unchecked = audit_pruned(
        replace(subject, data=data), replace(engine, observer=observer)
    )
    if rules.pruning is not None:
        for index, objection in rules.pruning.objections(tree, data, rules, engine.alone()):
            clause, message, gap = objection.clause, objection.message, objection.gap
            findings.append(Finding(Verdict.VIOLATES, clause, message, tree, index, gap=gap))
    findings += inputs.route_findings(tree, given.table, rules)
    if findings and inputs.is_fill_open(given.table, rules):
        findings = [finding.unproved(_IMPUTED) for finding in findings]
    near = near_rows(tree, data.table, rules.precision)
    findings = [*subject.faults, *edge_findings(tree, data, rules), *in_doubt(findings, tree, near)]
    findings = [replace(finding, member=subject.member) for finding in findings]
    unchecked = [*subject.unchecked, *unchecked]
    return _Outcome(findings, unchecked, subject.waived, near_notes(near), events)


def _examine_member(shared: tuple[list[list[Subject]], Engine], member: int) -> _Outcome:
    """A tree is given the kindest of its readings."""
    readings, engine = shared
    outcomes = [_examine(subject, engine) for subject in readings[member]]
    return min(outcomes, key=lambda outcome: list(Verdict).index(worst(outcome.findings)))


def _answer_findings(subjects: Sequence[Subject]) -> Iterator[Finding]:
    first = subjects[0]
    if first.predictions is not None or first.shares is not None:
        table = inputs.as_seen(first.tree.preprocessing.prepare(first.data), first.dialect).table
        trees, precision = [subject.tree for subject in subjects], first.dialect.precision
        for found in prediction_findings(trees, table, first.predictions, first.shares, precision):
            yield found if trees[1:] else replace(found, member=first.member)


def _preprocessed(subject: Subject) -> Subject:
    """The tree reads its rows with the cast and the class weights that its rules ask for."""
    own, asked = subject.tree.preprocessing, subject.dialect.preprocessing
    both = replace(
        own,
        float32=own.float32 or asked.float32,
        class_weight=asked.class_weight or own.class_weight,
    )
    return (
        subject if both == own else replace(subject, tree=replace(subject.tree, preprocessing=both))
    )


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
    rules, subjects = subjects[0].rules_in_words(), list(map(_preprocessed, subjects))
    shared = with_bins(subjects), engine
    outcomes = list(run_each(executor, _examine_member, shared, range(len(subjects))))
    events = [event for outcome in outcomes for event in outcome.events]
    findings = [finding for outcome in outcomes for finding in outcome.findings]
    findings += _answer_findings(subjects)
    if worst(findings) is not Verdict.VIOLATES:
        findings += fairness_findings([event for event in events if isinstance(event, Draw)])
    return Report(
        subjects[0].dialect.name,
        sum(subject.tree.node_count for subject in subjects),
        tuple(finding for finding in findings if finding.verdict is not Verdict.CONFORMS),
        tuple(finding for finding in findings if finding.verdict is Verdict.CONFORMS),
        tuple(dict.fromkeys(reason for outcome in outcomes for reason in outcome.unchecked)),
        tuple(dict.fromkeys(note for outcome in outcomes for note in outcome.notes)),
        strict,
        tuple(dict.fromkeys(reason for outcome in outcomes for reason in outcome.waived)),
        rules,
        share_lost([event for event in events if isinstance(event, Binned)]),
    )
