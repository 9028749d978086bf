"""What the kit needs of any learner."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from exactree.dialect import Dialect
from exactree.errors import TreeError
from exactree.importers import subjects_of
from exactree.oracle import Subject
from exactree.testing.cases import Case, Row
from exactree.testing.misbehaviour import watched
from exactree.tree import Tree

TIMEOUT = 5

Predictor = Callable[[Sequence[Row]], Sequence[Any]]


@dataclass(frozen=True)
class Forest:
    """Several trees as one model.  [KIT-14]

    `samples` holds the rows that each tree drew, a row as often as it was drawn; by default, all.
    `vote` says whether the forest counts its trees' labels or averages their class shares;
    numbers are always averaged.
    `max_features` is how many columns a node drew, for a learner that chooses that by itself.
    """

    trees: Sequence[Tree]
    samples: Sequence[Sequence[int]] | None = None
    vote: Literal["labels", "shares"] = "labels"
    max_features: int | None = None

    def __post_init__(self) -> None:
        if not self.trees or not all(isinstance(tree, Tree) for tree in self.trees):
            raise TreeError("a forest needs a list of trees, as build_tree makes them")
        if len({tree.schema.is_numeric for tree in self.trees}) > 1:
            raise TreeError("some trees have labels, and others values")
        if self.samples is not None and len(self.samples) != len(self.trees):
            raise TreeError(f"there are {len(self.samples)} samples for {len(self.trees)} trees")
        if self.vote not in ("labels", "shares"):
            raise TreeError(f"vote is {self.vote!r:.60}, not 'labels' or 'shares'")


@dataclass(frozen=True)
class Model:
    """What a fit gave: a `Tree`, a `Forest` or a model that `audit` reads; and how it predicts."""

    tree: Any = None
    predict: Predictor | None = None
    shares: Predictor | None = None
    allows_missing: bool = False
    is_regressor: bool = False


def has_values(tree: Tree | Forest | None) -> bool:
    """Whether the leaves are numbers."""
    first = tree.trees[0] if isinstance(tree, Forest) else tree
    return first is not None and first.schema.is_numeric


class Learner(ABC):
    timeout: float = TIMEOUT
    settings: Mapping[str, Any] = {}  # its own value of each option that it names
    takes: frozenset[str] = frozenset()  # the options that can be passed to it
    offers: frozenset[str] = frozenset()  # features and options to use if a trial of each works
    claims: frozenset[str] = frozenset()  # and those to use without a trial
    lacks: frozenset[str] = frozenset()  # the features that it says to leave out

    def start(self) -> None:  # noqa: B027
        """Find out the above, if that takes asking; or raise Misbehaviour."""

    @abstractmethod
    def fit(self, case: Case) -> Model:
        """Fit once, or raise Misbehaviour. The model is used only until the next fit."""

    def first_fit(self, case: Case) -> Model:
        return self.fit(case)

    def imported(
        self, model: Model, case: Case, dialect: str | Dialect | None, options: Mapping[str, Any]
    ) -> Sequence[Subject]:
        """The trees of a library's model. Reading them runs that library's code."""
        with watched("the model", self.timeout):
            return subjects_of(model.tree, case.X, case.y, case.weights, dialect, options)

    def close(self) -> None:  # noqa: B027
        """Forget earlier fits and free what they hold, where that is possible."""
