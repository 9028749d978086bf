"""A Python learner in a child process, where native code may crash or hang.  [KIT-15]

Both ends are this module, and they exchange pickles, one to a line.
"""

import base64
import importlib
import os
import pickle
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from exactree.dialect import Dialect
from exactree.errors import ExactreeError, OptionError
from exactree.oracle import Subject
from exactree.testing.cases import Case
from exactree.testing.estimators import PythonLearner
from exactree.testing.learner import Forest, Learner, Model
from exactree.testing.misbehaviour import Misbehaviour
from exactree.testing.process import Process
from exactree.tree import Tree

START_SECONDS = 120  # for the child's imports, which are no part of a fit
_CHILD = (
    "import sys; sys.path[:] = sys.argv[1:]; from exactree.testing.isolation import serve; serve()"
)


def _line(value: object) -> bytes:
    """cloudpickle also sends a function or a class that was defined inside a test."""
    cloudpickle = importlib.import_module("cloudpickle")
    return base64.b64encode(cloudpickle.dumps(value)) + b"\n"


def _value(line: bytes) -> Any:
    return pickle.loads(base64.b64decode(line))


class Isolated(Learner):
    """The child is a fresh interpreter: a fork would inherit the locks of OpenMP's threads."""

    def __init__(self, learner: PythonLearner) -> None:
        self.learner = learner
        self._process: Process | None = None
        self.settings, self.takes, self.offers = learner.settings, learner.takes, learner.offers

    def close(self) -> None:
        if self._process is not None:
            self._process.close()
            self._process = None

    def _start(self) -> Process:
        process = self._process = Process([sys.executable, "-W", "ignore", "-c", _CHILD, *sys.path])
        try:
            process.ask("loading", _line(self.learner), START_SECONDS)
        except (Misbehaviour, pickle.PicklingError, TypeError) as error:
            raise OptionError(f"the learner cannot be sent to a child process: {error}") from None
        return process

    def _ask(self, step: str, *arguments: object) -> Any:
        process = self._process or self._start()
        try:
            answer = _value(process.ask(step, _line((step, arguments)), self.timeout))
        except Misbehaviour:
            self.close()
            raise
        if isinstance(answer, Exception):
            raise answer
        return answer

    def fit(self, case: Case, *, first: bool = False) -> Model:
        outline: tuple[Model, bool] = self._ask("fit", case, first)
        model, self.learner.arrays = outline
        predict, shares = partial(self._ask, "predict"), partial(self._ask, "predict_proba")
        return replace(model, predict=model.predict and predict, shares=model.shares and shares)

    def first_fit(self, case: Case) -> Model:
        return self.fit(case, first=True)

    def imported(
        self, model: Model, case: Case, dialect: str | Dialect | None, options: Mapping[str, Any]
    ) -> Sequence[Subject]:
        return list(self._ask("the model", case, dialect, options))


class _Child:
    """The learner and its latest model. What belongs to the learner's library stays here."""

    def __init__(self, learner: PythonLearner) -> None:
        self.learner, self.model = learner, Model()
        learner.timeout = 0  # no timer: the parent keeps the time

    def answer(self, step: str, arguments: Any) -> object:
        if step == "the model":
            return list(self.learner.imported(self.model, *arguments))
        if step != "fit":
            predict = self.model.predict if step == "predict" else self.model.shares
            return predict and predict(*arguments)
        case, is_first = arguments
        model = self.model = self.learner.first_fit(case) if is_first else self.learner.fit(case)
        tree = model.tree if isinstance(model.tree, Tree | Forest | None) else "in the child"
        predict, shares = model.predict and list, model.shares and list
        return replace(model, tree=tree, predict=predict, shares=shares), self.learner.arrays


def serve() -> None:
    """Answer the parent. Whatever the learner prints goes to standard error."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    child = _Child(_value(requests.readline()))
    answer: object = None
    with suppress(BrokenPipeError):
        while True:
            replies.write(_line(answer))
            replies.flush()
            if not (line := requests.readline()):
                return
            try:
                answer = child.answer(*_value(line))
            except (Misbehaviour, ExactreeError) as error:
                answer = error
