"""C4.5's rule for missing values."""

from dataclasses import dataclass

from exactree.data import Records
from exactree.splits import Split
from exactree.tree import Condition, Route, Spread


@dataclass(frozen=True, slots=True)
class FractionalCases:
    """Set aside while a split is scored, and then spread over its children.  [C45-1] [MISS-3]"""

    joins = False

    def route(self, split: Split, test: Condition, records: Records) -> Route:
        return Spread()

    def objection(
        self, route: Route, split: Split, test: Condition, records: Records
    ) -> tuple[str, str] | None:
        if isinstance(route, Spread):
            return None
        return "MISS-3", "a row that lacks the value should be spread over the children"
