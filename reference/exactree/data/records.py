"""The records that reach one node: Dₜ in the notes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain

from exactree.data.dataset import Dataset
from exactree.exact import Rational

# The weight of each class, in the classes' order.
Counts = tuple[Rational, ...]
Weights = Sequence[int] | Mapping[int, int]
# Records without their data set, which another process has already: Records(data, *detached).
Detached = tuple[dict[int, list[int]], Weights | None, int]


def majority(counts: Sequence[Rational]) -> int:
    """The heaviest class, and the first of them on a tie.  [HUNT-5]"""
    return counts.index(max(counts))


@dataclass(slots=True, eq=False)
class Records:
    """Some rows of a data set, by class. Never changed once made.

    Weights are integers here, `scale` times the true ones, which keeps sums exact and quick. No
    criterion depends on the scale.
    """

    data: Dataset = field(repr=False)
    by_class: dict[int, list[int]] = field(repr=False)  # ascending; no entry for an absent class
    weights: Weights | None = field(repr=False)
    scale: int
    size: int = field(init=False)
    scaled_counts: tuple[int, ...] = field(init=False)

    def __post_init__(self) -> None:
        counts, size = [0] * len(self.data.classes), 0
        weigh = len if self.weights is None else self.weigh
        for label, rows in self.by_class.items():
            counts[label] = weigh(rows)
            size += len(rows)
        self.scaled_counts, self.size = tuple(counts), size

    @classmethod
    def of(cls, data: Dataset) -> Records:
        """All the rows that count: a row of weight zero is as good as absent.  [DATA-3]"""
        groups: list[list[int]] = [[] for _ in data.classes]
        for row, label in enumerate(data.labels):
            groups[label].append(row)
        if (weights := data.weights) is not None:
            groups = [[row for row in rows if weights[row]] for rows in groups]
        by_class = {label: rows for label, rows in enumerate(groups) if rows}
        return cls(data, by_class, data.weights, data.scale)

    def __len__(self) -> int:
        return self.size

    def subset(self, by_class: dict[int, list[int]]) -> Records:
        return Records(self.data, by_class, self.weights, self.scale)

    def detached(self) -> Detached:
        return self.by_class, self.weights, self.scale

    def weigh(self, rows: Sequence[int]) -> int:
        """The scaled weight of some of these rows."""
        return len(rows) if self.weights is None else sum(map(self.weights.__getitem__, rows))

    def unscaled(self, counts: Iterable[int]) -> Counts:
        """True weights for scaled ones."""
        if self.scale == 1:
            return tuple(counts)
        return tuple(Fraction(count, self.scale) if count else 0 for count in counts)

    @property
    def rows(self) -> list[int]:
        return list(chain.from_iterable(self.by_class.values()))

    @property
    def counts(self) -> Counts:
        return self.unscaled(self.scaled_counts)

    @property
    def weight(self) -> Rational:
        return self.unscaled([sum(self.scaled_counts)])[0]

    @property
    def is_pure(self) -> bool:
        return len(self.by_class) == 1

    @property
    def majority(self) -> int:
        return majority(self.scaled_counts)
