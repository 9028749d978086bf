"""What a dialect does with a record that lacks the tested value."""

from dataclasses import dataclass
from typing import Protocol

from exactree.data import Records
from exactree.splits import Gap, Split
from exactree.tree import Condition, Grouping, Route, ToChild


class MissingRule(Protocol):
    @property
    def joins(self) -> bool:
        """Whether the missing rows join a child while a split is scored, or are set aside."""

    def route(self, split: Split, test: Condition, records: Records) -> Route:
        """The canonical route for the branch that makes `split` by `test`."""

    def objection(
        self, route: Route, split: Split, test: Condition, records: Records
    ) -> tuple[str, str] | None:
        """The clause that another route breaks, and how, if it is not legal."""


def child_for(part: int, split: Split, test: Condition) -> int:
    """The test's child for one of the split's. They differ where the test has empty children."""
    if isinstance(split.shape, Gap) or not isinstance(test, Grouping) or not split.shape[part]:
        return part
    return next(j for j, group in enumerate(test.groups) if split.shape[part][0] in group)


@dataclass(frozen=True, slots=True)
class BestChild:
    """Missing rows go where they score best; where there were none, to the heaviest.  [MISS-1]"""

    joins = True

    def route(self, split: Split, test: Condition, records: Records) -> Route:
        if split.missing is not None:
            return ToChild(child_for(split.missing, split, test), learnt=True)
        weights = list(map(sum, split.table))
        return ToChild(child_for(weights.index(max(weights)), split, test))

    def objection(
        self, route: Route, split: Split, test: Condition, records: Records
    ) -> tuple[str, str] | None:
        return None
