"""The terms of a search: what counts as a candidate, and how it is scored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from exactree.criteria import GINI, Criterion
from exactree.exact import Rational

NominalRule = Literal["multiway", "binary", "one_vs_rest"]
OrdinalRule = Literal["multiway", "binary", "intervals"]
Separation = Callable[[float, float], bool]


@dataclass(frozen=True, slots=True)
class Terms:
    criterion: Criterion = GINI
    nominal: NominalRule = "binary"
    ordinal: OrdinalRule = "binary"
    missing_joins: bool = True  # else the rows with no value are set aside while scoring
    separates: Separation | None = None  # which neighbours on an axis have a cut between them
    min_rows: int = 1
    min_weight: Rational = 0
    two_children_suffice: bool = False  # else every child must be large enough
    leeway: Rational = 0  # what the audit adds to a selection's own limits on weight  [AUD-5]

    @property
    def limits_size(self) -> bool:
        return self.min_rows > 1 or bool(self.min_weight)

    def least_weight(self, scale: int) -> int:
        """The least scaled weight of a large enough child."""
        return -(-self.min_weight.numerator * scale // self.min_weight.denominator)

    def admits(self, rows: Sequence[int], table: Sequence[Sequence[int]], scale: int) -> bool:
        """Whether these non-empty children are large enough.  [STOP-3]"""
        least = self.least_weight(scale)
        large = [n >= self.min_rows and sum(c) >= least for n, c in zip(rows, table, strict=True)]
        return sum(large) >= 2 if self.two_children_suffice else all(large)
