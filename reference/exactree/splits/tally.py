"""A node's records, counted by the value of one feature."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from operator import add
from typing import Any

from exactree.data import Records
from exactree.splits.split import Feature
from exactree.tree import Projection


@dataclass(slots=True)
class Bin:
    """Some records: how many, and the scaled weight of each class."""

    rows: int
    counts: tuple[int, ...]

    def __add__(self, other: Bin) -> Bin:
        return Bin(self.rows + other.rows, tuple(map(add, self.counts, other.counts)))


def merged(bins: Iterable[Bin]) -> Bin:
    first, *others = bins
    return sum(others, first)


@dataclass(slots=True)
class Tally:
    feature: Feature
    bins: dict[float, Bin]  # by ascending value
    missing: Bin | None
    denominator: int | None
    scale: int


def tally(records: Records, feature: Feature) -> Tally:
    """Count the records at each value of the feature, and those with none."""
    table, weights = records.data.table, records.weights
    if isinstance(feature, int):
        projection = Projection(table.columns[feature])
    else:
        projection = feature.project(table, records.rows)
    column, width = projection.values, len(records.scaled_counts)
    sums: dict[float | None, list[int]] = {}  # each class's weight, and last the number of rows
    for label, rows in records.by_class.items():
        for row in rows:
            value = x if (x := column[row]) == x else None  # NaN is not itself
            if (entry := sums.get(value)) is None:
                entry = sums[value] = [0] * (width + 1)
            entry[label] += 1 if weights is None else weights[row]
            entry[width] += 1
    bins = {value: Bin(entry.pop(), tuple(entry)) for value, entry in sums.items()}
    missing = bins.pop(None, None)
    known: dict[Any, Bin] = bins
    return Tally(
        feature, dict(sorted(known.items())), missing, projection.denominator, records.scale
    )
