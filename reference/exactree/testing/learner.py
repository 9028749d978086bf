"""What the kit needs of any learner."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from exactree.testing.cases import Case, Row

TIMEOUT = 5


@dataclass(frozen=True)
class Model:
    """What a fit gave: something that `audit` reads, a way to predict, or both."""

    tree: Any = None
    predict: Callable[[Sequence[Row]], Sequence[Any]] | None = None
    allows_missing: bool = False


class Learner(ABC):
    timeout: float = TIMEOUT
    settings: Mapping[str, Any] = {}  # its own value of each option that it names
    takes: frozenset[str] = frozenset()  # the options that can be passed to it
    offers: frozenset[str] = frozenset()  # features and options to use if a trial of each works
    claims: frozenset[str] = frozenset()  # and those to use without a trial

    @abstractmethod
    def fit(self, case: Case) -> Model:
        """Fit once, or raise Misbehaviour. The model is used only until the next fit."""

    def first_fit(self, case: Case) -> Model:
        return self.fit(case)

    def close(self) -> None:  # noqa: B027
        """Forget earlier fits and free what they hold, where that is possible."""

    def replay(self, case: Case, arguments: Mapping[str, Any]) -> str:
        """How a user runs one input again."""
        keywords = "".join(f", {name}={value!r}" for name, value in arguments.items())
        return f"check_learner(learner{keywords}, cases=[{case!r}])"
