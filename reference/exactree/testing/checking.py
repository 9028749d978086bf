"""`check_learner`: the kit's front door."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from exactree.checks import inside, whole
from exactree.dialect import Dialect
from exactree.dialects import resolve
from exactree.testing.cases import FEATURES, Case
from exactree.testing.estimators import PARAMETERS, as_learner
from exactree.testing.examiner import Examiner, as_options
from exactree.testing.expectations import expectations, filed
from exactree.testing.generation import MAX_ROWS, VARIABLE
from exactree.testing.laws import LAWS
from exactree.testing.learner import TIMEOUT
from exactree.testing.results import Fault, LearnerError, Result
from exactree.testing.search import Search
from exactree.testing.trial import Trial, is_allowed, known_names, plain_case
from exactree.testing.watching import HANG

EXAMPLES = 1000
_MAX_TIMEOUT = 86_400


@dataclass(frozen=True)
class _Plan:
    supports: set[str]
    without: set[str]
    examples: int
    seed: int
    max_rows: int
    cases: Sequence[Case] | None


def _result(search: Search, unchecked: Sequence[str], notes: Sequence[str] = ()) -> Result:
    supports = tuple(name for name in FEATURES + VARIABLE if name in search.examiner.supports)
    counted = [f"{why} ({n:,} input{'s' * (n != 1)})" for why, n in search.unchecked.items()]
    stopped = ["the search stopped at the first hang"] * bool(search.hangs)
    return Result(
        search.dialect.name,
        search.judged,
        supports,
        unchecked=(*unchecked, *counted),
        notes=(*notes, *stopped),
    )


def _searched(examiner: Examiner, plan: _Plan) -> tuple[Result, list[Fault]]:
    """Fit the plainest input, see what else the learner takes, and then search."""
    named = resolve(examiner.dialect or "cart", **as_options(examiner.options))
    examiner.settings = {
        name: value
        for name, value in examiner.learner.settings.items()
        if value is not None and name not in plan.without and is_allowed(named, {name: value})
    }
    case = plain_case(named, "a", "b") if "numeric" in plan.without else plain_case(named)
    first = examiner.examine(case, first=True)
    if first.model is None or first.subject is None:
        note = "the learner failed on the plainest input, so no other was tried"
        search = Search(examiner, named, {"first": first.faults[:1]}, judged=1)
        return _result(search, (), [note]), search.faults(shrunk=first.faults[0].clause != HANG)
    trial = Trial(examiner, first, first.subject.dialect, first.model)
    examiner.supports = trial.supports(plan.supports, plan.without)
    search, is_listed = Search(examiner, trial.dialect), first.model.tree is None
    if plan.cases is None:
        search.run(search.inputs(plan.examples, plan.seed, plan.max_rows, listed=is_listed))
    else:
        search.run((case, LAWS) for case in plan.cases)
    notes = ["no tree was given, so only predictions were judged"] * is_listed
    return _result(search, trial.unchecked, notes), search.faults(shrunk=plan.cases is None)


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
    strict: bool = False,
    must_pass: bool = True,
    **options: Any,
) -> Result:
    """Search for inputs on which a learner is wrong, and raise an AssertionError if there are any.

    `learner` is a scikit-learn-style estimator, a `Command`, or a function `fit(X, y)` that returns
    a `Tree`, a fitted model, a function that predicts, or a tree and such a function. It is judged
    by `dialect` and `options`; by default, by the rules that its trees record, or else as `cart`.

    The kit finds out whether it takes weights, missing values and limits. `supports` adds to
    those, as in `["nominal"]`, and `without` takes away, as in `["extremes"]`. `cases` are run in
    place of a search. `strict` fails on rounding and on departures too. With `must_pass` false,
    the result is returned in any event.
    """
    __tracebackhide__ = True  # pytest then shows the caller, and not this function
    listed = expectations(expected_failures)
    plan = _Plan(
        known_names(supports),
        known_names(without),
        whole(1)("examples", examples),
        whole(0)("seed", seed),
        whole(2)("max_rows", max_rows),
        cases,
    )
    for case in cases or ():
        case.dataset()  # a malformed input is the user's error, and no fault of the learner
    subject = as_learner(learner, plan.seed)
    subject.timeout = float(inside(0, _MAX_TIMEOUT)("timeout", timeout))
    fixed = {PARAMETERS.get(name, name): v for name, v in options.items() if v is not None}
    with warnings.catch_warnings(action="ignore"), closing(subject):
        result, faults = _searched(Examiner(subject, dialect, fixed), plan)
    rules = {"dialect": dialect, "without": sorted(plan.without), "seed": plan.seed} | fixed
    given = {name: value for name, value in rules.items() if value or name in fixed}
    given |= {"supports": sorted(plan.supports)} if plan.supports else {}
    given |= {"strict": True} if strict else {}
    replayed = [replace(fault, replay=subject.replay(fault.case, given)) for fault in faults]
    result = filed(replace(result, strict=strict), replayed, listed)
    if must_pass and not result.ok:
        raise LearnerError(result)
    return result
