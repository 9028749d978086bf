"""`check_learner`: the kit's front door."""

import os
import signal
import warnings
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from exactree.checks import inside, whole
from exactree.dialect import Dialect
from exactree.dialects import resolve
from exactree.dialects.numeric import NumericDialect
from exactree.errors import OptionError
from exactree.pruning import CostComplexity
from exactree.testing.cases import ASSUMED, FEATURES, LONG_ROWS, Case
from exactree.testing.conventions import explaining_conventions
from exactree.testing.estimators import PARAMETERS, PythonLearner, as_learner
from exactree.testing.examiner import Examination, Examiner, as_options, as_targets
from exactree.testing.expectations import Expectation, expectations, filed
from exactree.testing.failures import past_failures, save_failures
from exactree.testing.generation import MAX_ROWS
from exactree.testing.isolation import Isolated
from exactree.testing.learner import TIMEOUT
from exactree.testing.misbehaviour import HANG, Misbehaviour, interruptible
from exactree.testing.replay import replay_line
from exactree.testing.results import Fault, Interrupted, LearnerError, Result
from exactree.testing.search import InputSearch
from exactree.testing.support import SupportTrial, is_allowed, known_names, plain_case
from exactree.testing.variation import VARIABLE

EXAMPLES = 1000
ALPHA = 0.0625  # for a learner that prunes by cost-complexity, on an input with no α of its own
_MAX_TIMEOUT = 86_400
_OUTGROWN = "past failures that need what the learner does not support"


@dataclass
class _Check:
    """One run: what the user asked for, and what has been found so far."""

    search: InputSearch
    supports: set[str]
    without: set[str]
    examples: int
    seed: int
    max_rows: int
    cases: Sequence[Case] | None
    listed: list[Expectation]
    strict: bool
    arguments: Mapping[str, Any]  # those that a replay needs
    unchecked: list[str] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def _start(self) -> SupportTrial | None:
        """Fit the plainest input, and see what else the learner takes."""
        examiner, named = self.search.examiner, self.search.dialect
        try:
            examiner.learner.start()
        except Misbehaviour as failure:
            self.search.record(Examination(plain_case(named)).failed(failure))
            return None
        self.without = self.without | examiner.learner.lacks
        examiner.supports = frozenset(ASSUMED) - self.without
        examiner.settings = {
            name: value
            for name, value in examiner.learner.settings.items()
            if value is not None and name not in self.without and is_allowed(named, {name: value})
        }
        if isinstance(named.pruning, CostComplexity) and named.pruning.alpha is None:
            takes = {"alpha", "ccp_alpha"} & examiner.learner.takes
            if not takes & examiner.settings.keys():  # [KIT-3]
                examiner.defaults = dict.fromkeys(sorted(takes)[:1], ALPHA)
        case = plain_case(named, "a", "b") if "numeric" in self.without else plain_case(named)
        case = as_targets(case) if isinstance(named, NumericDialect) else case
        first = examiner.examine(case, first=True)
        self.search.regression = first.case.regression
        if first.model is None or first.subject is None:
            self.search.record(first)
            return None
        self.search.note_rules(first)
        examiner.shows_trees, rules = first.model.tree is not None, first.subject.dialect
        return SupportTrial(examiner, first, rules, first.model, self.unchecked, self.broken)

    def run(self, past: Sequence[Case]) -> list[Fault]:
        search, examiner = self.search, self.search.examiner
        if (trial := self._start()) is None:
            self.notes.append("the learner failed on the plainest input, so no other was tried")
            faults = search.faults_as_found()
            return faults if faults[0].clause == HANG else search.shrunk_faults()
        examiner.supports = trial.supports(self.supports, self.without)
        search.dialect, is_listed = trial.dialect, not examiner.shows_trees
        self.notes += ["no tree was given, so only predictions were judged"] * is_listed
        takes = examiner.supports | examiner.learner.takes - self.without
        usable = [c for c in past if c.needs <= takes and c.regression <= search.regression]
        search.replay(usable)
        search.unchecked.update([_OUTGROWN] * (len(past) - len(usable)))
        if self.cases is not None:
            search.replay(self.cases)
            return search.faults_as_found()
        max_rows = self.max_rows if "long" in examiner.supports else min(self.max_rows, LONG_ROWS)
        search.run(search.inputs(self.examples, self.seed, max_rows, listed=is_listed))
        self.notes += ["the search ended early, as the learner hung so often"] * search.has_given_up
        return search.shrunk_faults()

    def _shortfall(self) -> str:
        """Why the check means too little, if it does.  [KIT-3] [KIT-12]"""
        if self.cases is None and self.broken:
            return f"a trial failed; mend the learner, or say without={self.broken}"
        if self.cases is None:
            count, asked, what = self.search.telling, self.examples, "had something to learn and "
        else:
            count, asked, what = self.search.judged, len(self.cases), ""
        if count and 4 * count >= asked:
            is_idle = self.cases is None and not self.search.has_split
            return "no tree had a split; ask for more examples, or loosen the limits" * is_idle
        return (
            f"only {count:,} of {asked:,} inputs {what}were judged with no expected failure; mend "
            "what is listed here, or leave such inputs out with `without`"
        )

    def result(self, faults: Sequence[Fault]) -> Result:
        search, examiner = self.search, self.search.examiner
        used = [n for n in FEATURES + VARIABLE if n in examiner.supports and n not in ASSUMED]
        counted = [f"{why} ({n:,} input{'s' * (n != 1)})" for why, n in search.unchecked.items()]
        result = Result(
            search.dialect.name,
            search.judged,
            tuple(used),
            unchecked=(*self.unchecked, *counted),
            notes=tuple(self.notes),
            strict=self.strict,
            waived=(*sorted(self.without), *search.waived),
            rules=tuple(search.rules.values()),
            binning_loss=fmean(search.binning_losses) if search.binning_losses else None,
            reached=tuple(sorted(search.reached)),
        )
        lines = [replay_line(examiner.learner, fault.case, self.arguments) for fault in faults]
        replayed = [replace(f, replay=line) for f, line in zip(faults, lines, strict=True)]
        result = filed(result, replayed, self.listed)
        return result if result.failures else replace(result, shortfall=self._shortfall())

    def explained(self, result: Result) -> Result:
        def is_failure(fault: Fault) -> bool:
            return fault.fails(self.strict) and not self.search.is_excused(fault)

        conventions = explaining_conventions(self.search, result.failures, is_failure)
        return replace(result, conventions=conventions)

    def so_far(self) -> Result:
        """The faults as they were found. Nothing follows from those that were not.  [KIT-17]"""
        result = self.result(self.search.faults_as_found())
        return replace(result, shortfall="the check was interrupted", notes=(), stale=())


def check_learner(
    learner: Any,
    dialect: str | Dialect | None = None,
    *,
    supports: Collection[str] = (),
    without: Collection[str] = (),
    examples: int = EXAMPLES,
    seed: int = 0,
    max_rows: int = MAX_ROWS,
    timeout: float = TIMEOUT,
    cases: Sequence[Case] | None = None,
    expected_failures: Mapping[str, str] | None = None,
    failures: str | os.PathLike[str] | None = None,
    isolate: bool = False,
    strict: bool = False,
    must_pass: bool = True,
    **options: Any,
) -> Result:
    """Search for inputs on which a learner is wrong, and raise an AssertionError if there are any.

    `learner` is a scikit-learn-style estimator, a `Command`, or a function `fit(X, y)` that returns
    a `Tree`, a `Forest`, a fitted model, a function that predicts, or a tuple of a tree, such a
    function and perhaps one for class shares. It is judged by `dialect` and `options`; by default,
    by the rules that its trees record, or else as `cart`.

    The kit finds out whether it takes weights, missing values and limits. `supports` adds to
    those, as in `["nominal"]`, and `without` takes away, as in `["extremes"]`. `cases` are run in
    place of a search. `failures` is a folder of inputs that are run first, and that is added to.
    `isolate` runs a Python learner in a child process. `strict` fails on rounding and on departures
    too. With `must_pass` false, the result is returned in any event.
    """
    __tracebackhide__ = True  # pytest then shows the caller, and not this function
    listed = expectations(expected_failures)
    said, excluded = known_names(supports), known_names(without)
    examples, max_rows = whole(1)("examples", examples), whole(2)("max_rows", max_rows)
    seed, timeout = whole(0)("seed", seed), float(inside(0, _MAX_TIMEOUT)("timeout", timeout))
    cases = [cases] if isinstance(cases, Case) else cases
    for case in cases or ():
        if not isinstance(case, Case):
            raise OptionError(f"cases is a list of Case(X, y), and cannot hold {case!r:.60}")
        case.dataset()  # a malformed input is the user's error, and no fault of the learner
    past = [] if failures is None else past_failures(Path(failures))
    subject = as_learner(learner, seed)
    if isolate and isinstance(subject, PythonLearner):
        subject = Isolated(subject)
    subject.timeout = timeout
    fixed = {PARAMETERS.get(name, name): v for name, v in options.items() if v is not None}
    given: dict[str, Any] = {"dialect": dialect, "supports": sorted(said)}
    given |= {"without": sorted(excluded), "seed": seed}
    given |= {"timeout": timeout != TIMEOUT and timeout, "strict": strict}
    given |= {"isolate": isinstance(subject, Isolated)}
    arguments = {name: value for name, value in given.items() if value} | fixed
    search = InputSearch(
        Examiner(subject, dialect, fixed),
        resolve(dialect or "cart", **as_options(fixed)),
        lambda fault: any(entry.covers(fault) for entry in listed),
        timeout,
    )
    check = _Check(
        search, said, excluded, examples, seed, max_rows, cases, listed, strict, arguments
    )
    stopped_by = 0
    try:
        with interruptible(), warnings.catch_warnings(action="ignore"), closing(subject):
            result = check.explained(check.result(check.run(past)))
    except KeyboardInterrupt as interrupt:
        result = check.so_far()
        stopped_by = signal.SIGTERM if signal.SIGTERM in interrupt.args else signal.SIGINT
    if failures is not None:
        save_failures(Path(failures), [f for f in result.failures if f.case not in past])
    if stopped_by:
        raise Interrupted(result, stopped_by)
    if must_pass and not result.ok:
        raise LearnerError(result)
    return result
