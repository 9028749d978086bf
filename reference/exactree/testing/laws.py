"""Metamorphic laws: changes to an input that leave its predictions as they were."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from exactree.data import Records
from exactree.errors import CapacityError, DataError
from exactree.oracle import Scope, Subject, Verdict
from exactree.oracle.sweep import SWEEP
from exactree.testing import legal, probes
from exactree.testing.cases import Case, Row
from exactree.testing.examiner import Examination, Examiner
from exactree.testing.learner import Model
from exactree.testing.misbehaviour import Misbehaviour
from exactree.testing.predictions import answers, is_univariate
from exactree.testing.results import Fault
from exactree.tree import Leaf
from exactree.two_stage import induce

# A learner that answers alike on so many fits of each input is not choosing at random.
REPEATS = 12
MAX_COPIED_ROWS = 60


@dataclass(frozen=True)
class Law:
    """`twin` changes an input, or gives None. `move` and `label` carry a probe and its answer."""

    change: str
    twin: Callable[[Case], Case | None] = lambda case: case
    move: Callable[[Row], Row] = lambda row: row
    label: Callable[[int, Case], int] = lambda label, case: label
    clause: str = "KIT-9"
    verdict: Verdict = Verdict.CONFORMS

    def apply(self, case: Case) -> Case | None:
        twin = self.twin(case)
        return twin and Case(
            list(map(self.move, twin.X)),
            [self.label(label, case) for label in twin.y],
            twin.weights,
            twin.options,
        )


def _doubled(row: Row) -> Row:
    return [cell * 2 if isinstance(cell, float) else cell for cell in row]


def _reweighted(case: Case) -> Case | None:
    return replace(case, weights=[weight / 4 for weight in case.weights]) if case.weights else None


def _copied(case: Case) -> Case | None:
    weights = case.weights or ()
    if not 0 < sum(weights) <= MAX_COPIED_ROWS or any(w % 1 or not w for w in weights):
        return None
    rows = [row for row, weight in enumerate(weights) for _ in range(int(weight))]
    return replace(case.take(rows), weights=None)


def _overwritten(case: Case) -> Case | None:
    if not case.weights or all(case.weights):
        return None
    pairs = list(zip(case.X, case.weights, strict=True))
    other = next(row for row, weight in pairs if weight)
    twin = replace(case, X=[row if weight else other for row, weight in pairs])
    return twin if twin.nominal == case.nominal else None


# [KIT-9] [KIT-10]
LAWS = (
    Law("the rows are reversed", lambda case: case.take(range(len(case))[::-1])),
    Law("the columns are reversed", move=lambda row: row[::-1]),
    Law("the classes are numbered backwards", label=lambda label, case: max(case.y) - label),
    Law("every number is doubled", lambda c: None if "extremes" in c.needs else c, _doubled),
    Law("every weight is quartered", _reweighted),
    Law("whole weights become copies of their rows", _copied),
    Law(
        "a row of weight zero gets other values",
        _overwritten,
        clause="KIT-10",
        verdict=Verdict.VIOLATES,
    ),
)


def _has_no_choice(subject: Subject) -> bool:
    """Whether the legal trees differ in nothing but where their thresholds lie."""
    dialect = subject.dialect
    if subject.tree.edges is not None or dialect.impute or dialect.zero_weights_count:
        return False  # bins and imputed values may follow from rows that no canonical tree sees
    if subject.scope < Scope.ALL or not legal.can_list(dialect) or not is_univariate(dialect):
        return False
    try:
        tree = next(legal.listed(dialect.preprocessing.prepare(subject.data), dialect, 1))
    except CapacityError:
        return False
    counts = [node.counts for node in tree.nodes if isinstance(node, Leaf)]
    return all(c.count(max(c)) == 1 for c in counts) and len(Records.of(subject.data)) > 1


@dataclass(frozen=True)
class _Pair:
    """An input and its twin, with the probes to compare them on."""

    law: Law
    case: Case
    twin: Case
    rows: Sequence[Row]

    def before(self, model: Model) -> list[int]:
        return [self.law.label(label, self.case) for label in answers(model, self.rows, self.case)]

    def after(self, model: Model) -> list[int]:
        return answers(model, list(map(self.law.move, self.rows)), self.twin)

    def binds(self, first: Subject, second: Subject) -> bool:
        """A law binds where no tie is met, and the dialect's canonical trees obey it."""
        if not (_has_no_choice(first) and _has_no_choice(second)):
            return False
        ours, twins = (Model(induce(s.data, s.dialect, SWEEP)) for s in (first, second))
        return self.before(ours) == self.after(twins)


def law_faults(examiner: Examiner, found: Examination, law: Law) -> list[Fault]:
    """Fit the twin of the input that was examined last, and compare.  [KIT-9] [KIT-10]"""
    case, twin = found.case, law.apply(found.case)
    if twin is None or found.model is None or found.subject is None or found.faults:
        return []
    # A forest draws at random, and a numeric tree has no canonical one to compare with.
    if found.subject.member is not None or found.subject.tree.schema.is_numeric:
        return []
    found.reached.add(law.clause)
    pair = _Pair(law, case, twin, probes.grid(case, between=True))
    try:
        before = pair.before(found.model)
        if (after := pair.after(examiner.fit(twin))) == before:
            return []
        second = examiner.examine(twin)
        if second.faults or second.subject is None or not pair.binds(found.subject, second.subject):
            return second.faults
        for _ in range(REPEATS):
            if pair.before(examiner.fit(case)) != before or pair.after(examiner.fit(twin)) != after:
                return []
    except (Misbehaviour, DataError, CapacityError):
        return examiner.examine(twin).faults
    row = next(row for row, a, b in zip(pair.rows, before, after, strict=True) if a != b)
    message = f"the prediction for {list(row)} changes when {law.change}"
    return [Fault(law.verdict, law.clause, message, case, kind=law.change)]
