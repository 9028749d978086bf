"""A table with a class and a weight for each row."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

from exactree.capacity import MAX_SCALE_BITS
from exactree.data.schema import Label, Schema
from exactree.data.table import Table
from exactree.errors import DataError
from exactree.exact import Rational


@dataclass(frozen=True)
class Dataset:
    """Training records. Row r weighs `weights[r] / scale`, or 1 where there are no weights."""

    table: Table
    classes: tuple[Label, ...]
    labels: Sequence[int] = field(repr=False)
    target: str = "class"
    weights: Sequence[int] | None = field(default=None, repr=False)
    scale: int = 1
    measured: Sequence[float] = field(default=(), repr=False)  # a numeric target; labels are all 0

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def schema(self) -> Schema:
        return Schema(self.table.attributes, self.classes, self.target)

    @property
    def y(self) -> list[Label]:
        """Each row's class, as it was given."""
        return list(self.measured) or [self.classes[label] for label in self.labels]

    @cached_property
    def counted(self) -> Table:
        """The table without its rows of weight zero, which are as good as absent.  [DATA-3]"""
        if self.weights is None or all(self.weights):
            return self.table
        return self.table.take([row for row, weight in enumerate(self.weights) if weight])

    @cached_property
    def total_weight(self) -> Rational:
        total = len(self) if self.weights is None else sum(self.weights)
        return total if self.scale == 1 else Fraction(total, self.scale)

    def _repr_html_(self) -> str:
        from exactree.markup import preview

        top = self.take(range(min(len(self), 20)))
        names = [*(attribute.name for attribute in self.table.attributes), self.target]
        rows = [[*row, label] for row, label in zip(top.table.rows(), top.y, strict=True)]
        return preview(names, rows, len(self))

    def weight(self, row: int) -> Rational:
        return 1 if self.weights is None else Fraction(self.weights[row], self.scale)

    def weighted(self, weights: Sequence[Rational]) -> Dataset:
        """The same rows with these weights, held as integers over one denominator.  [DATA-3]"""
        if len(weights) != len(self):
            raise DataError(f"there are {len(weights):,} weights for {len(self):,} rows")
        scale = math.lcm(*{weight.denominator for weight in weights})
        if scale.bit_length() > MAX_SCALE_BITS:  # a tree with such counts could not be saved
            raise DataError(
                f"the weights' common denominator is past 2^{MAX_SCALE_BITS}; round them"
            )
        integers = [weight.numerator * (scale // weight.denominator) for weight in weights]
        if min(integers) < 0:
            row = integers.index(min(integers))
            raise DataError(f"row {row + 1}: the weight {float(weights[row]):g} is negative")
        if not any(integers):
            raise DataError("every weight is zero")
        is_unit = scale == 1 and set(integers) == {1}
        return replace(self, weights=None if is_unit else integers, scale=scale)

    def take(self, rows: Sequence[int]) -> Dataset:
        """The given rows, under the same schema."""
        return replace(
            self,
            table=self.table.take(rows),
            labels=[self.labels[row] for row in rows],
            measured=[self.measured[row] for row in rows] if self.measured else (),
            weights=None if self.weights is None else [self.weights[row] for row in rows],
        )
