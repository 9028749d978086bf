"""C4.5's rule for missing values."""

from dataclasses import dataclass

from exactree.candidate import Objection, Split
from exactree.dialect import Search
from exactree.tree import Condition, Route, Spread


@dataclass(frozen=True, slots=True)
class FractionalCases:
    """Set aside while a split is scored, and then spread over its children.  [C45-1] [MISS-3]"""

    joins, spreads = False, True

    def route(self, split: Split, test: Condition, search: Search) -> Route:
        return Spread()

    def objection(
        self, route: Route, split: Split, test: Condition, search: Search
    ) -> Objection | None:
        if isinstance(route, Spread):
            return None
        return Objection("MISS-3", "a row that lacks the value should be spread over the children")
