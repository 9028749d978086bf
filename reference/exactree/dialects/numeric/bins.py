"""A table's values as bins, for the learners that search histograms."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from exactree.candidate import Gap
from exactree.data import Table
from exactree.exact import decimal_value
from exactree.tree import Hyperplane, Normal

# For each column, the greatest double in each bin but the last.  [BIN-1]
Cuts = tuple[Sequence[float], ...]


@dataclass(frozen=True, eq=False)
class Bins:
    """The bins of all the columns, numbered in one run. A column's last is for missing values."""

    table: Table
    cuts: Cuts

    @cached_property
    def starts(self) -> list[int]:
        return [0, *accumulate(len(own) + 2 for own in self.cuts)]

    def of_values(self, column: int) -> range:
        """The bins of a column's known values. The one at `stop` is for its missing ones."""
        return range(self.starts[column], self.starts[column + 1] - 1)

    def holding(self, column: int, value: float) -> int:
        bins = self.of_values(column)
        return bins.start + bisect_left(self.cuts[column], value) if value == value else bins.stop

    @cached_property
    def tops(self) -> list[float]:
        """The greatest value that each bin can hold."""
        return [top for own in self.cuts for top in (*own, math.inf, math.nan)]

    @cached_property
    def by_row(self) -> list[tuple[int, ...]]:
        """Each row's bin in each column."""
        numbers = list(range(self.starts[-1]))  # so that the rows share their integers
        columns = []
        for j, (values, cuts) in enumerate(zip(self.table.columns, self.cuts, strict=True)):
            own = numbers[self.starts[j] : self.starts[j + 1]]
            columns.append([own[bisect_left(cuts, x) if x == x else -1] for x in values])
        return list(zip(*columns, strict=True))


@dataclass(frozen=True, slots=True)
class AtTheLowerEnd:
    """A histogram's gap begins at the edge of a bin, which is then the threshold."""

    def __call__(self, normal: Normal, gap: Gap, table: Table) -> Hyperplane:
        return Hyperplane(normal, decimal_value(gap.below))

    def objection(self, test: Hyperplane, gap: Gap, table: Table) -> str | None:
        return None
