"""One input: fit the learner, and judge what it gives."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from exactree.data import Dataset, Records, Table, as_table
from exactree.data.cells import plain
from exactree.dialect import Dialect
from exactree.dialects import resolve
from exactree.directions import Axes
from exactree.errors import CapacityError, DataError, TreeError
from exactree.importers import subjects_of
from exactree.oracle import Finding, Scope, Subject, Verdict, audit_subjects
from exactree.testing import legal, probes
from exactree.testing.cases import Case, Row
from exactree.testing.generation import SMALL_ROWS
from exactree.testing.learner import Learner, Model
from exactree.testing.results import Fault
from exactree.testing.watching import GARBAGE, HANG, Misbehaviour, watched
from exactree.tree import Branch, Tree
from exactree.tree.loading import in_preorder
from exactree.tree.prediction import arrivals

_LARGEST_SINGLE, _HEAVY = 3.4028235e38, 1e6
_REFUSED = "a single class or huge numbers, which the learner refused"
_OWN_NORMALS = "the choice of normals and the leaves, as no `directions` name the candidates"
TOO_SLOW = f"more than {SMALL_ROWS} rows, once the learner had run out of time on so many"
_UNLISTED = (
    "inputs whose legal trees are too many, or cannot be listed, and only `predict` to go by"
)


def as_options(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Options for `resolve`: `ccp_alpha` is α on impurity, and at 0 it prunes nothing."""
    options = {name: value for name, value in settings.items() if name != "ccp_alpha"}
    alpha = settings.get("ccp_alpha")
    return options | ({"alpha": alpha, "risk": "impurity"} if alpha else {})


def is_univariate(dialect: Dialect) -> bool:
    return dialect.directions == (Axes(),)


def may_refuse(case: Case) -> bool:
    """A learner may refuse one class, a number past single precision or a huge weight.  [KIT-4]"""
    numbers = [cell for row in case.X for cell in row if isinstance(cell, float)]
    is_heavy = max(case.weights or [1]) > _HEAVY
    return not any(case.y) or is_heavy or max(map(abs, numbers), default=0) > _LARGEST_SINGLE


def absorbs_weight(case: Case) -> bool:
    """Whether a row is too light to count in a sum of doubles, which may then be 0.  [KIT-4]"""
    weights = [weight for weight in case.weights or [1] if weight]
    return min(weights) < math.ulp(sum(weights))


def answers(model: Model, rows: Sequence[Row], case: Case) -> list[int]:
    """The model's class for each row.  [KIT-6]"""
    if model.predict is None:
        return list(model.tree.predict(rows))
    given = list(map(plain, model.predict(rows)))
    if len(given) != len(rows):
        raise Misbehaviour(GARBAGE, f"predict gave {len(given)} answers for {len(rows)} rows")
    for answer in given:
        if not isinstance(answer, int | float) or answer not in case.y:
            raise Misbehaviour(GARBAGE, f"predict gave {answer!r:.60}, which is not a class")
    return list(map(int, given))


@dataclass
class Examination:
    """What became of one input. `model` is None if the learner gave none."""

    case: Case
    faults: list[Fault] = field(default_factory=list)
    model: Model | None = None
    subject: Subject | None = None
    unchecked: tuple[str, ...] = ()
    is_judged: bool = False

    def add(self, verdict: Verdict, clause: str, message: str, **more: Any) -> None:
        self.faults.append(Fault(verdict, clause, message, self.case, **more))


def _causes(findings: Sequence[Finding]) -> Iterator[Finding]:
    """The findings, less those that follow from the learner's having other rows at a node than
    its tree sends there.  [KIT-11]"""
    miscounted = [f for f in findings if f.clause == "AUD-3"]
    wrong_throughout = {f.member for f in miscounted if f.node == 0}
    strays = [f for f in miscounted if f.member not in wrong_throughout]
    astray = {(f.member, f.node) for f in strays}
    above = {(f.member, f.tree.parents[f.node]) for f in strays}
    broken = astray | {(f.member, f.node) for f in findings if f.clause == "SPLIT-10"}
    for finding in findings:
        member, node, parents = finding.member, finding.node, finding.tree.parents
        is_symptom = (member, node) in astray and finding.clause != "AUD-3"
        is_symptom |= (member, node) in above and finding.clause == "STOP-3"
        while node in parents and not is_symptom:
            node = parents[node]
            is_symptom = (member, node) in broken
        if not is_symptom:
            yield finding


@dataclass
class Examiner:
    learner: Learner
    dialect: str | Dialect | None
    options: Mapping[str, Any]  # the user's, which hold for every input
    settings: Mapping[str, Any] = field(default_factory=dict)  # the learner's own
    supports: frozenset[str] = frozenset()

    def fit(self, case: Case, *, first: bool = False) -> Model:
        passed = {name: v for name, v in self.options.items() if name in self.learner.takes}
        whole = replace(case, options={**passed, **case.options}) if passed else case
        return self.learner.first_fit(whole) if first else self.learner.fit(whole)

    def subjects(self, model: Model, case: Case) -> Sequence[Subject]:
        """The model's trees with their rules; or with no tree, a stand-in that holds the rules."""
        tree, given = model.tree, {**self.options, **case.options}
        if tree is None:
            data, rules = case.dataset(), as_options({**self.settings, **given})
            return [Subject(Tree(data.schema, ()), data, resolve(self.dialect or "cart", **rules))]
        try:
            if isinstance(tree, Tree):
                recipe = tree.recipe if self.dialect is None else None
                tree = replace(tree, nodes=in_preorder(tree.nodes), recipe=recipe)
                options = as_options({**self.settings, **given})
                return subjects_of(tree, case.X, case.y, case.weights, self.dialect, options)
            with watched("the model", self.learner.timeout):
                return subjects_of(
                    tree, case.X, case.y, case.weights, self.dialect, as_options(given)
                )
        except (DataError, TreeError) as error:
            raise Misbehaviour(GARBAGE, f"the tree does not fit its input: {error}") from None

    def _narrowed(self, subject: Subject) -> Subject:
        """An oblique learner has candidates of its own, even where it chose an axis.  [KIT-3]"""
        if "oblique" not in self.supports or not is_univariate(subject.dialect):
            return subject
        scope = min(subject.scope, Scope.THRESHOLDS)
        return replace(subject, scope=scope, unchecked=(*subject.unchecked, _OWN_NORMALS))

    def examine(self, case: Case, *, first: bool = False) -> Examination:
        found = Examination(case)
        try:
            model = self.fit(case, first=first)
            subjects = list(map(self._narrowed, self.subjects(model, case)))
            if model.tree is None:
                self._by_listing(found, model, subjects[0])
            else:
                self._by_audit(found, model, subjects)
            found.model, found.subject = model, subjects[0]
        except Misbehaviour as failure:
            verdict = Verdict.ROUNDING if absorbs_weight(case) else Verdict.VIOLATES
            if failure.refusal and may_refuse(case):
                found.unchecked = (_REFUSED,)
            elif failure.clause == HANG and len(case) > SMALL_ROWS:
                found.unchecked = (TOO_SLOW,)
            else:
                found.add(verdict, failure.clause, str(failure), kind=failure.kind)
        except (DataError, CapacityError):  # the dialect itself refuses these numbers
            if not may_refuse(case):
                raise
        return found

    def _by_audit(self, found: Examination, model: Model, subjects: list[Subject]) -> None:
        report = audit_subjects(subjects)
        for finding in _causes([*report.findings, *report.departures]):
            found.add(finding.verdict, finding.clause, finding.message, finding=finding)
        found.unchecked = (_OWN_NORMALS,) if _OWN_NORMALS in report.unchecked else report.unchecked
        found.is_judged = any(subject.scope > Scope.NOTHING for subject in subjects)
        if model.predict is not None and subjects[0].member is None:
            self._probe(found, model, subjects[0])

    def _probe(self, found: Examination, model: Model, subject: Subject) -> None:
        """`predict` agrees with the tree, on each row that the tree sends to one leaf.  [KIT-7]"""
        case, tree = found.case, subject.tree
        if subject.dialect.preprocessing.float32:
            tree = replace(tree, preprocessing=replace(tree.preprocessing, float32=True))
        extra = probes.around_tests(tree, subject.data, case, missing="missing" in self.supports)
        rows = [*case.X, *extra]
        given = answers(model, rows, case)
        wrong = [
            (row, tree.schema.classes[node.label])
            for index, arrived, part in arrivals(tree, tree.prepare(rows))
            if part == 1 and not isinstance(node := tree.nodes[index], Branch)
            for row in arrived
            if given[row] != tree.schema.classes[node.label]
        ]
        if wrong:
            row, label = min(wrong)
            message = (
                f"predict gives {given[row]} for {list(rows[row])}, but the tree gives {label}"
            )
            clause = "AUD-4" if row < len(case) else "KIT-7"
            found.add(Verdict.VIOLATES, clause, message, tree=tree)

    def _by_listing(self, found: Examination, model: Model, subject: Subject) -> None:
        """Some legal tree gives all of the model's answers.  [KIT-8]"""
        case, dialect = found.case, subject.dialect
        data = dialect.preprocessing.prepare(subject.data)
        rows = [case.X[row] for row in sorted(Records.of(data).rows)]
        rows += probes.grid(case) if is_univariate(dialect) else []
        given, is_whole = answers(model, rows, case), subject.scope is Scope.ALL
        table = dialect.preprocessing.apply(as_table(rows, subject.data.schema.attributes))
        try:
            verdict = _listing_verdict(data, dialect, table, given) if is_whole else None
        except CapacityError:
            verdict = None
        found.is_judged, found.unchecked = verdict is not None, (_UNLISTED,) * (verdict is None)
        if verdict is not None and verdict is not Verdict.CONFORMS:
            tree = next(legal.listed(data, dialect))
            row, label = legal.contradiction(tree, Records.of(data), table, given) or (0, 0)
            message = (
                f"no legal tree answers as predict does; it gives {given[row]} for "
                f"{list(rows[row])}, where the legal tree below gives {label}"
            )
            found.add(verdict, "KIT-8", message, tree=tree)


def _listing_verdict(
    data: Dataset, dialect: Dialect, table: Table, given: Sequence[int]
) -> Verdict | None:
    if not legal.can_list(dialect):
        return None
    root = Records.of(data)
    for verdict in (Verdict.CONFORMS, Verdict.ROUNDING):
        trees = legal.listed(data, dialect, lenient=verdict is Verdict.ROUNDING)
        if any(legal.contradiction(tree, root, table, given) is None for tree in trees):
            return verdict
    return Verdict.VIOLATES
