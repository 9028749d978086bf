"""Attribute values, held column by column."""

from __future__ import annotations

import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property

from exactree.data.schema import Attribute, Label
from exactree.exact import decimal_value

# The code of a value that its attribute does not declare. Only rows to be predicted have any.
UNSEEN = -1.0


@dataclass(frozen=True, slots=True)
class Scaled:
    """A numeric column as exact integers over one denominator; NaN stays NaN."""

    numerators: Sequence[float]
    denominator: int


@dataclass(frozen=True, eq=False)
class Table:
    """An array of doubles per attribute: numbers or value indices; NaN is missing.  [DATA-2]"""

    attributes: tuple[Attribute, ...]
    columns: tuple[array[float], ...] = field(repr=False)
    size: int

    def __len__(self) -> int:
        return self.size

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Table)
            and (self.attributes, self.size) == (other.attributes, other.size)
            and all(self.cells(j) == other.cells(j) for j in range(len(self.columns)))
        )

    __hash__ = None  # type: ignore[assignment]

    @cached_property
    def incomplete(self) -> frozenset[int]:
        """The attributes that have a missing value."""
        # No value is infinite, so a sum may overflow but only a missing value makes it NaN.
        return frozenset(j for j, column in enumerate(self.columns) if math.isnan(sum(column)))

    @cached_property
    def categorical(self) -> tuple[int, ...]:
        """The nominal and ordinal attributes."""
        return tuple(j for j, attribute in enumerate(self.attributes) if not attribute.is_numeric)

    @cached_property
    def _scaled(self) -> dict[int, Scaled]:
        return {}

    def scaled(self, attribute: int) -> Scaled:
        """A column's decimal values as integers, so that arithmetic on them is exact.  [NUM-1]"""
        if attribute not in self._scaled:
            column = self.columns[attribute]
            ratios = {x: Decimal(repr(x)).as_integer_ratio() for x in set(column) if x == x}
            common = math.lcm(*{denominator for _, denominator in ratios.values()})
            integers = {x: top * (common // bottom) for x, (top, bottom) in ratios.items()}
            self._scaled[attribute] = Scaled([integers.get(x, math.nan) for x in column], common)
        return self._scaled[attribute]

    @cached_property
    def _ascending(self) -> dict[int, list[tuple[float, int]]]:
        return {}

    def ascending(self, attribute: int) -> list[tuple[float, int]]:
        """A column's distinct known values in order, each with the first row that has it."""
        if attribute not in self._ascending:
            rows = reversed(list(enumerate(self.columns[attribute])))
            self._ascending[attribute] = sorted({x: row for row, x in rows if x == x}.items())
        return self._ascending[attribute]

    def cells(self, attribute: int) -> list[Label | None]:
        """A column as the user would write it, with None for a missing value."""
        column, declared = self.columns[attribute], self.attributes[attribute]
        if declared.time_kind is not None:
            return [declared.spell(decimal_value(x)) if x == x else None for x in column]
        if declared.is_numeric:
            return [x if x == x else None for x in column]
        return [declared.values[int(x)] if x >= 0 else None for x in column]

    def rows(self) -> list[tuple[Label | None, ...]]:
        """The rows as the user would write them."""
        return list(zip(*map(self.cells, range(len(self.columns))), strict=True))

    def take(self, rows: Sequence[int]) -> Table:
        """The given rows, in the given order."""
        columns = tuple(array("d", [column[row] for row in rows]) for column in self.columns)
        taken = Table(self.attributes, columns, len(rows))
        for j, scaled in self._scaled.items():  # which is slow to find again
            taken._scaled[j] = Scaled([scaled.numerators[row] for row in rows], scaled.denominator)
        return taken
