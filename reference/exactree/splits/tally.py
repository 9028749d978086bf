"""A node's records, counted by the value of one feature."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from operator import add

from exactree.data import Records
from exactree.splits.split import Feature
from exactree.tree import Projection


@dataclass(frozen=True, slots=True)
class Bin:
    """Some records: how many, and the scaled weight of each class."""

    rows: int
    counts: tuple[int, ...]

    def __add__(self, other: Bin) -> Bin:
        return Bin(self.rows + other.rows, tuple(map(add, self.counts, other.counts)))


def merged(bins: Iterable[Bin]) -> Bin:
    first, *others = bins
    return sum(others, first)


@dataclass(frozen=True, slots=True)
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
    column = projection.values
    sizes: dict[float | None, int] = {}
    counts: dict[float | None, list[int]] = {}
    for label, rows in records.by_class.items():
        values = [x if (x := column[row]) == x else None for row in rows]  # NaN is not itself
        for value, size in Counter(values).items():
            if value not in sizes:
                sizes[value], counts[value] = 0, [0] * len(records.scaled_counts)
            sizes[value] += size
            counts[value][label] = size if weights is None else 0
        if weights is not None:
            for value, row in zip(values, rows, strict=True):
                counts[value][label] += weights[row]
    known = sorted(value for value in sizes if value is not None)
    return Tally(
        feature,
        {value: Bin(sizes[value], tuple(counts[value])) for value in known},
        Bin(sizes[None], tuple(counts[None])) if None in sizes else None,
        projection.denominator,
        records.scale,
    )
