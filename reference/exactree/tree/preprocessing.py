"""The paper's first step, kept with the tree so that prediction repeats it."""

from __future__ import annotations

import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace

from exactree.data import Attribute, Dataset, Table
from exactree.errors import DataError
from exactree.tree.class_weights import (
    ClassWeight,
    class_weight_fields,
    read_class_weight,
    weighted_by_class,
)
from exactree.tree.composites import Composite
from exactree.tree.fields import Fields


def _in_single_precision(column: array[float], attribute: Attribute) -> array[float]:
    singles = array("f", column).tolist()
    if not math.isfinite(sum(singles)):
        for row, value in enumerate(singles):
            if math.isinf(value):
                raise DataError(
                    f"row {row + 1}, column {attribute.name!r}: {column[row]!r} is too large for "
                    "the single precision that this dialect casts to"
                )
    return array("d", singles)


def _without_blank_rows(data: Dataset) -> Dataset:
    """Give no weight to a row that has no value at all, not even a weight.  [RPART-1]"""
    blank: Sequence[int] = range(len(data))
    for column in data.table.columns:
        if not (blank := [row for row in blank if math.isnan(column[row])]):
            return data
    if len(blank) == len(data):
        raise DataError("every value of every row is missing")
    weights = [1] * len(data)
    for row in blank:
        weights[row] = 0
    return replace(data, weights=weights)


@dataclass(frozen=True, slots=True)
class Preprocessing:
    """What is done to a table before any test reads it.  [TWO-6]"""

    float32: bool = False
    composites: tuple[Composite, ...] = ()
    drop_blank_rows: bool = False
    class_weight: ClassWeight | None = None
    # Columns in which a gap is a value like any other, each with that value's place.  [RPART-9]
    gaps_as: tuple[tuple[int, int], ...] = ()

    def attributes(self, given: tuple[Attribute, ...]) -> tuple[Attribute, ...]:
        """The attributes that the tests read: those given, and then the composites.  [CON-1]"""
        for composite in self.composites:
            given = (*given, composite.attribute(given))
        return given

    def _filled(self, table: Table) -> Table:
        columns = list(table.columns)
        for j, value in self.gaps_as:
            if j >= len(columns) or value >= len(table.attributes[j].values):
                raise DataError(f"gaps_as names a value that column {j} does not have")
            columns[j] = array("d", (x if x == x else value for x in columns[j]))
        return Table(table.attributes, tuple(columns), table.size) if self.gaps_as else table

    def apply(self, table: Table) -> Table:
        table = self._filled(table)
        for composite in self.composites:
            attributes = (*table.attributes, composite.attribute(table.attributes))
            table = Table(attributes, (*table.columns, composite.column(table)), table.size)
        if not self.float32:
            return table
        columns = tuple(map(_in_single_precision, table.columns, table.attributes))
        return Table(table.attributes, columns, table.size)

    def prepare(self, data: Dataset) -> Dataset:
        if self.drop_blank_rows and data.weights is None:
            data = _without_blank_rows(replace(data, table=self._filled(data.table)))
        if self.class_weight is not None:
            data = weighted_by_class(data, self.class_weight)
        return replace(data, table=self.apply(data.table))

    def to_fields(self) -> dict[str, object]:
        fields = {
            "float32": self.float32,
            "composites": [composite.to_fields() for composite in self.composites],
            "drop_blank_rows": self.drop_blank_rows,
            "class_weight": self.class_weight and class_weight_fields(self.class_weight),
            "gaps_as": [{"column": j, "value": value} for j, value in self.gaps_as],
        }
        return {key: value for key, value in fields.items() if value}

    @classmethod
    def from_fields(cls, fields: Fields) -> Preprocessing:
        fields.allow("float32", "composites", "drop_blank_rows", "class_weight", "gaps_as")
        listed = fields["composites"].each() if "composites" in fields else []
        gaps = fields["gaps_as"].each() if "gaps_as" in fields else []
        return cls(
            fields.get("float32", bool, False),
            tuple(map(Composite.from_fields, listed)),
            fields.get("drop_blank_rows", bool, False),
            read_class_weight(fields["class_weight"]) if "class_weight" in fields else None,
            tuple((gap["column"].index(2**31), gap["value"].index(2**31)) for gap in gaps),
        )
