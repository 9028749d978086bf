"""One input: fit the learner, and judge what it gives."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from exactree.dialect import Dialect
from exactree.dialects import resolve
from exactree.errors import CapacityError, DataError, OptionError, TreeError
from exactree.oracle import Finding, Subject, Verdict, audit_subjects
from exactree.oracle.noise import TOO_WIDE
from exactree.testing.cases import SMALL_ROWS, WIDE_COLUMNS, Case
from exactree.testing.coverage import clauses_reached
from exactree.testing.learner import Forest, Learner, Model
from exactree.testing.misbehaviour import GARBAGE, HANG, Misbehaviour
from exactree.testing.predictions import against_legal_trees, against_trees
from exactree.testing.results import Fault
from exactree.testing.subjects import as_it_reads, forest_subjects, is_fill_open, tree_subject
from exactree.tree import Tree

_LARGEST_SINGLE, _HEAVY = 3.4028235e38, 1e6
_REFUSED = "a single class or huge numbers, which the learner refused"
_SHARES_OF_COLUMNS = {"sqrt": math.sqrt, "log2": math.log2}
TOO_SLOW = (
    f"more than {SMALL_ROWS} rows or {WIDE_COLUMNS} columns, where the learner ran out of time"
)
_SWAMPED = "weights, hessians or targets so extreme that float error leaves the verdict open"
_WEIGHTLESS = "a tree of the forest drew only rows of weight 0"
_OPEN_FILL = "an imputed mean that float error could put on either side of a value"
_NO_TREE = "a regressor is judged by its tree: return one, with leaf(value=...) for each leaf"
_UNLISTED = (
    "inputs whose legal trees are too many, or cannot be listed, and only `predict` to go by"
)


def as_options(settings: Mapping[str, Any], width: int = 1) -> dict[str, Any]:
    """Options for `resolve`, from scikit-learn's forms of them.  [KIT-3]

    `ccp_alpha` is α on impurity, and at 0 it prunes nothing. `max_features` may follow the width.
    """
    options = {name: value for name, value in settings.items() if name != "ccp_alpha"}
    drawn = options.get("max_features")
    if isinstance(drawn, str) and drawn in _SHARES_OF_COLUMNS:
        options["max_features"] = max(int(_SHARES_OF_COLUMNS[drawn](width)), 1)
    elif isinstance(drawn, float) and 0 < drawn <= 1:
        options["max_features"] = max(int(drawn * width), 1)
    alpha = settings.get("ccp_alpha")
    return options | ({"alpha": alpha, "risk": "impurity"} if alpha else {})


def as_targets(plain: Case) -> Case:
    """The classes as targets that every loss takes.  [KIT-19]"""
    return replace(plain, y=[label + 1 for label in plain.y], regression=True)


def may_refuse(case: Case) -> bool:
    """One class, targets all 0, a number past single precision, or extreme weights.  [KIT-4]"""
    numbers = [cell for row in case.X for cell in row if isinstance(cell, float)]
    is_extreme = not 1 / _HEAVY <= max(case.weights or [1]) <= _HEAVY
    ys = {y for y, weight in zip(case.y, case.weights or [1] * len(case), strict=True) if weight}
    is_flat = ys == {0} if case.regression else len(ys) == 1
    return is_flat or is_extreme or max(map(abs, numbers), default=0) > _LARGEST_SINGLE


def absorbs_weight(case: Case) -> bool:
    """Whether a row is too light to count in a sum of doubles, which may then be 0.  [KIT-4]"""
    weights = [weight for weight in case.weights or [1] if weight]
    return min(weights) < math.ulp(sum(weights))


@dataclass
class Examination:
    """What became of one input. `model` is None if the learner gave none."""

    case: Case
    faults: list[Fault] = field(default_factory=list)
    model: Model | None = None
    subject: Subject | None = None
    unchecked: tuple[str, ...] = ()  # why it was passed over, through no fault of the learner
    waived: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    binning_loss: float | None = None
    reached: set[str] = field(default_factory=set)
    is_judged: bool = False
    has_split: bool = False
    hang: str = ""  # what ran out of time, if anything did

    def add(self, verdict: Verdict, clause: str, message: str, **more: Any) -> None:
        self.faults.append(Fault(verdict, clause, message, self.case, **more))

    def failed(self, failure: Misbehaviour) -> Examination:
        """Note that the learner gave no usable answer, unless it may.  [KIT-4] [KIT-5]"""
        self.hang = str(failure) if failure.clause == HANG else ""
        if failure.refusal and may_refuse(self.case):
            self.unchecked = (_REFUSED,)
        elif (
            failure.refusal
            and failure.is_deliberate
            and self.case.regression
            and min(self.case.y) <= 0
            and "missing" not in self.case.needs
        ):
            self.unchecked = ("targets of 0 or less, which the learner refused",)  # as a loss may
        elif self.hang and self.case.is_large:
            self.unchecked = (TOO_SLOW,)
        else:
            verdict = Verdict.ROUNDING if absorbs_weight(self.case) else Verdict.VIOLATES
            self.add(verdict, failure.clause, str(failure), kind=failure.kind)
        return self


def _causes(findings: Sequence[Finding]) -> Iterator[Finding]:
    """The findings, less those that follow from the learner's having other rows at a node than
    its tree sends there.  [KIT-11]"""
    miscounted = [f for f in findings if (f.clause, f.verdict) == ("AUD-3", Verdict.VIOLATES)]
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
    defaults: Mapping[str, Any] = field(default_factory=dict)  # sent unless an input has its own
    conventions: Mapping[str, Any] = field(default_factory=dict)  # judged by, but never sent
    supports: frozenset[str] = frozenset()
    shows_trees: bool = False

    def fit(self, case: Case, *, first: bool = False) -> Model:
        fixed = {**self.defaults, **self.options}
        passed = {name: value for name, value in fixed.items() if name in self.learner.takes}
        whole = replace(case, options={**passed, **case.options}) if passed else case
        model = self.learner.first_fit(whole) if first else self.learner.fit(whole)
        return model if "shares" in self.supports else replace(model, shares=None)

    def subjects(self, model: Model, case: Case) -> Sequence[Subject]:
        """The model's trees with their rules; or with no tree, a stand-in that holds the rules."""
        tree, given = model.tree, {**self.defaults, **self.options, **case.options}
        given, width, rows = {**self.conventions, **given}, len(case.columns), range(len(case))
        drawn = {"max_features": tree.max_features} if isinstance(tree, Forest) else {}
        own = {**self.settings, **{name: v for name, v in drawn.items() if v is not None}}
        options = as_options({**own, **given}, width)
        if tree is None:
            data = case.dataset()
            return [
                Subject(Tree(data.schema, ()), data, resolve(self.dialect or "cart", **options))
            ]
        try:
            if isinstance(tree, Tree):
                return [tree_subject(tree, case, rows, self.dialect, options)]
            if not isinstance(tree, Forest):
                return self.learner.imported(model, case, self.dialect, as_options(given, width))
            return forest_subjects(tree, case, self.dialect, options)
        except (DataError, TreeError) as error:
            raise Misbehaviour(GARBAGE, f"the tree does not fit its input: {error}") from None

    def examine(self, case: Case, *, first: bool = False) -> Examination:
        found = Examination(case)
        try:
            model = self.fit(case, first=first)
            if first and model.is_regressor and not case.regression:
                return self.examine(as_targets(case), first=True)
            self._judge(found, model)
        except Misbehaviour as failure:
            found.failed(failure)
        except (DataError, CapacityError):  # the dialect itself refuses these numbers
            if not may_refuse(case):
                raise
            found.unchecked = (_REFUSED,)
        return found

    def _judge(self, found: Examination, model: Model) -> None:
        if model.tree is None and found.case.regression:
            raise OptionError(_NO_TREE)
        if model.tree is not None and model.is_regressor != found.case.regression:
            leaves = "numbers, not classes" if model.is_regressor else "classes, not numbers"
            raise Misbehaviour(GARBAGE, f"the tree's leaves are {leaves}")
        case, given = found.case, self.subjects(model, found.case)
        if not (subjects := list(map(as_it_reads, given))):
            found.unchecked = (_WEIGHTLESS,)
            return
        if model.tree is None:
            faults = against_legal_trees(model, subjects[0], case)
            found.faults += faults or []
            found.unchecked = (_UNLISTED,) * (faults is None)
            if faults is None and self.shows_trees:
                found.add(Verdict.UNDECIDED, "KIT-8", "give the tree, as on the first input")
            found.is_judged, found.rules = faults is not None, subjects[0].rules_in_words()
        else:
            self._audit(found, given)
            # The audit holds a booster's predictions to the sum of its trees.
            is_boosted = getattr(subjects[0].dialect, "fitting", None) is not None
            if model.predict is not None and not is_boosted and subjects[0].scope:
                missing = "missing" in self.supports
                found.faults += against_trees(model, subjects, case, missing=missing)
        if found.faults and is_fill_open(subjects[0], case):
            found.faults, found.unchecked, found.is_judged = [], (_OPEN_FILL,), False
        if isinstance(model.tree, Forest) and model.tree.samples is not None:
            found.rules += ("the forest's own samples",)
        found.model, found.subject = model, subjects[0]
        if found.is_judged:
            found.reached = clauses_reached(case, model, subjects[0])
            found.has_split = model.tree is None or len(subjects[0].tree.nodes) > 1

    def _audit(self, found: Examination, subjects: Sequence[Subject]) -> None:
        """What the audit leaves unchecked is a fault, as the tree may be wrong.  [KIT-12]"""
        if "shares" not in self.supports:
            subjects = [replace(subject, shares=None) for subject in subjects]
        report = audit_subjects(subjects)
        for finding in _causes([*report.findings, *report.departures]):
            is_swamped = finding.clause == "DRIFT-3" or found.case.has_extreme_weights
            is_swamped |= finding.message.endswith(TOO_WIDE) and found.case.has_distant_targets
            if finding.verdict is Verdict.UNDECIDED and is_swamped:
                found.unchecked = (_SWAMPED,)
                continue
            found.add(finding.verdict, finding.clause, finding.message, finding=finding)
        if report.unchecked and report.verdict is Verdict.UNDECIDED:
            message = f"the audit left unchecked {'; '.join(report.unchecked)}"
            found.add(Verdict.UNDECIDED, "AUD-7", message, tree=subjects[0].tree)
        found.is_judged, found.binning_loss = not found.unchecked, report.binning_loss
        found.waived, found.rules = report.waived, report.rules
