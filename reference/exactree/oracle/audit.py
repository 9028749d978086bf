"""A whole audit: every check on every tree, gathered in one report."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from exactree.dialect import Engine
from exactree.dialects.numeric import NumericDialect
from exactree.oracle import inputs
from exactree.oracle.bins import Binned, edge_findings, share_lost, with_bins
from exactree.oracle.fairness import Draw, fairness_findings
from exactree.oracle.findings import Finding, Verdict, worst
from exactree.oracle.nearness import in_doubt, near_notes, near_rows
from exactree.oracle.normals import with_known_normals
from exactree.oracle.numeric_pruning import audit_numeric
from exactree.oracle.predictions import prediction_findings
from exactree.oracle.pruned import audit_pruned
from exactree.oracle.report import Report
from exactree.oracle.shortcuts import Shortcuts
from exactree.oracle.subject import Subject
from exactree.oracle.sweep import SWEEP
from exactree.parallel import Observer, Settled, run_each, worker_count
from exactree.two_stage import DEFINITION

if TYPE_CHECKING:
    from concurrent.futures import Executor

_IMPUTED = ", unless floating point put an imputed mean on the other side of a value"
# Workers are sent this many trees each at a time, so that progress can be shown.
TREES_AT_A_TIME = 8

_Shared = tuple[Sequence[Subject], Callable[[Subject], Iterator[Subject]], Engine]


@dataclass
class _Outcome:
    """What the audit of one tree adds to the report."""

    findings: list[Finding]
    unchecked: list[str]
    waived: Sequence[str]
    notes: list[str]
    events: list[object]
    node_count: int
    rows: int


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
    judge = audit_numeric if isinstance(rules, NumericDialect) else audit_pruned
    subject = replace(subject, data=data)
    findings, unchecked = judge(subject, replace(engine, observer=observer))
    if rules.pruning is not None:
        for index, objection in rules.pruning.objections(tree, data, rules, engine.alone()):
            clause, message, gap = objection.clause, objection.message, objection.gap
            findings.append(Finding(Verdict.VIOLATES, clause, message, tree, index, gap=gap))
    findings += inputs.route_findings(tree, given.table, rules)
    if findings and inputs.is_fill_open(given.table, rules):
        findings = [finding.unproved(_IMPUTED) for finding in findings]
    near = near_rows(tree, data.table, rules.precision)
    findings = [*subject.faults, *edge_findings(subject), *in_doubt(findings, tree, near)]
    if subject.caveat:
        findings = [finding.unproved(subject.caveat) for finding in findings]
    findings = [replace(each, member=subject.member, round=subject.round) for each in findings]
    unchecked = [*subject.unchecked, *unchecked]
    return _Outcome(
        findings,
        unchecked,
        subject.waived,
        near_notes(tree, near),
        events,
        tree.node_count,
        len(data),
    )


def _examine_member(shared: _Shared, member: int) -> _Outcome:
    """A tree is given the kindest of its readings."""
    subjects, readings, engine = shared
    outcomes = [_examine(subject, engine) for subject in readings(_preprocessed(subjects[member]))]
    return min(outcomes, key=lambda outcome: list(Verdict).index(worst(outcome.findings)))


def _outcomes(subjects: Sequence[Subject], engine: Engine) -> Iterator[_Outcome]:
    """Each tree's in turn. A booster's subjects are made only as they are asked for."""
    members, readings, executor = range(len(subjects)), with_bins(subjects), engine.executor
    if executor is None or len(members) == 1:
        yield from (_examine_member((subjects, readings, engine), member) for member in members)
        return
    size = TREES_AT_A_TIME * worker_count(executor) if engine.observer else len(members)
    for start in members[::size]:
        some = subjects[start : start + size] if engine.observer else subjects
        shared = some, readings, engine.alone()
        for outcome in run_each(executor, _examine_member, shared, range(len(some))):
            engine.announce(Settled(outcome.rows))
            yield outcome


def _answer_findings(subjects: Sequence[Subject]) -> Iterator[Finding]:
    first = _preprocessed(subjects[0])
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
    engine = replace(DEFINITION if definition else SWEEP, observer=observer, executor=executor)
    first, shortcuts, outcomes = subjects[0], Shortcuts(), []
    for outcome in _outcomes(subjects, engine):
        outcomes.append(replace(outcome, findings=shortcuts.without_shortcuts(outcome.findings)))
    events = [event for outcome in outcomes for event in outcome.events]
    findings = [finding for outcome in outcomes for finding in outcome.findings]
    findings += [*_answer_findings(subjects), *shortcuts.departures()]
    if worst(findings) is not Verdict.VIOLATES:
        findings += fairness_findings([event for event in events if isinstance(event, Draw)])
    return Report(
        first.dialect.name,
        sum(outcome.node_count for outcome in outcomes),
        tuple(finding for finding in findings if finding.verdict is not Verdict.CONFORMS),
        tuple(finding for finding in findings if finding.verdict is Verdict.CONFORMS),
        tuple(dict.fromkeys(reason for outcome in outcomes for reason in outcome.unchecked)),
        tuple(dict.fromkeys(note for outcome in outcomes for note in outcome.notes)),
        strict,
        tuple(dict.fromkeys(reason for outcome in outcomes for reason in outcome.waived)),
        first.rules_in_words(),
        share_lost([event for event in events if isinstance(event, Binned)]),
    )
