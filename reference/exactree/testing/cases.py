"""One input for a learner, and the features that a learner needs to take it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from statistics import fmean, pstdev
from typing import Any

from exactree.data import Dataset, as_dataset
from exactree.errors import DataError
from exactree.tree.fields import Fields

Cell = float | str | None
Row = Sequence[Cell]

# Every learner is taken to support these, until its user says otherwise.  [KIT-3]
ASSUMED = ("multiclass", "wide", "long", "shares")
FEATURES = (
    *("numeric", "nominal", "missing", "weights", "zero_weights", "extremes", "oblique"),
    *ASSUMED,
)

SMALL_ROWS = 40  # larger inputs are rare, narrow, and never grow very deep trees
LONG_ROWS, WIDE_COLUMNS = 256, 4  # an input with more is `long`, or `wide`

# Numbers of this size, and this far apart, trouble no precision and no peer's tolerance.
ORDINARY_SIZE, ORDINARY_GAP = 1e3, 1e-3


def _cell(value: Any) -> Cell:
    if value is None or isinstance(value, str):
        return value
    return float(value) if value == value else None


def _brief(cell: Cell) -> Any:
    """A whole number without its point, unless that would lose the sign of zero."""
    is_whole = isinstance(cell, float) and repr(cell).endswith(".0") and repr(cell) != "-0.0"
    return int(cell or 0) if is_whole else cell


def _is_extreme(cells: Iterable[Cell]) -> bool:
    numbers = sorted({0.0, *(cell for cell in cells if isinstance(cell, float))})
    is_large = max(-numbers[0], numbers[-1]) > ORDINARY_SIZE
    return is_large or any(b - a < ORDINARY_GAP for a, b in pairwise(numbers))


@dataclass(frozen=True, repr=False)
class Case:
    """Rows, classes numbered from 0, weights and options. Text is nominal, None is missing.

    For `regression`, y holds the targets.
    """

    X: Sequence[Row]
    y: Sequence[Any]
    weights: Sequence[float] | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    regression: bool = False
    _given: Sequence[Any] = field(default=(), init=False, compare=False)  # y, before its numbering

    def __post_init__(self) -> None:
        codes = {label: code for code, label in enumerate(sorted(set(self.y)))}
        object.__setattr__(self, "X", tuple(tuple(map(_cell, row)) for row in self.X))
        object.__setattr__(self, "_given", tuple(self.y))
        object.__setattr__(self, "y", tuple(map(float if self.regression else codes.get, self.y)))
        if self.weights is not None:
            object.__setattr__(self, "weights", tuple(map(float, self.weights)))

    def __len__(self) -> int:
        return len(self.y)

    @property
    def classes(self) -> int:
        return 0 if self.regression else int(max(self.y)) + 1

    @cached_property
    def columns(self) -> list[Row]:
        return list(zip(*self.X, strict=True))

    @cached_property
    def nominal(self) -> list[int]:
        """The columns that hold text."""
        return [j for j, column in enumerate(self.columns) if str in map(type, column)]

    @cached_property
    def needs(self) -> frozenset[str]:
        """Its options, and its features beyond ordinary numbers.  [KIT-2]"""
        weights = self.weights or ()
        present = {
            "nominal": bool(self.nominal),
            "missing": any(None in column for column in self.columns),
            "weights": bool(weights),
            "zero_weights": 0 in weights,
            "extremes": any(map(_is_extreme, [*self.columns, weights, self.y])),
            "multiclass": self.classes > 2,
            "wide": len(self.columns) > WIDE_COLUMNS,
            "long": len(self) > LONG_ROWS,
        }
        return frozenset([*self.options, *(name for name in present if present[name])])

    @property
    def has_distant_targets(self) -> bool:
        """Whether the targets' mean is over 30 standard deviations from 0.  [KIT-12]"""
        pairs = zip(self.y, self.weights or [1] * len(self), strict=True)
        y = [float(y) for y, weight in pairs if weight and self.regression]
        return bool(y) and abs(fmean(y)) > 30 * pstdev(y)

    @property
    def has_extreme_weights(self) -> bool:
        return _is_extreme(self.weights or ())

    @property
    def is_large(self) -> bool:
        """Whether a learner that is merely slow may run out of time on it.  [KIT-5]"""
        return len(self) > SMALL_ROWS or "wide" in self.needs

    def dataset(self) -> Dataset:
        return as_dataset(self.X, self.y, self.weights, classes=() if self.regression else None)

    def for_regression(self) -> Case:
        """With y as it was given, for targets.  [KIT-19]"""
        as_dataset(self.X, self._given, self.weights, classes=())
        return replace(self, y=self._given, regression=True)

    def take(self, rows: Sequence[int]) -> Case:
        weights = self.weights and [self.weights[row] for row in rows]
        return replace(
            self, X=[self.X[r] for r in rows], y=[self.y[r] for r in rows], weights=weights
        )

    def with_columns(self, columns: Iterable[Row]) -> Case:
        """No node can draw more columns than there are, so `max_features` shrinks with them."""
        X, options = list(zip(*columns, strict=True)), dict(self.options)
        if isinstance(options.get("max_features"), int):
            options["max_features"] = min(options["max_features"], len(X[0]))
        return replace(self, X=X, options=options)

    def to_fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = {
            "X": [list(map(_brief, row)) for row in self.X],
            "y": list(map(_brief, self.y)),
            "weights": self.weights and list(map(_brief, self.weights)),
            "options": dict(self.options),
            "regression": self.regression,
        }
        return {name: value for name, value in fields.items() if value}

    @classmethod
    def from_fields(cls, fields: Fields) -> Case:
        fields.allow("X", "y", "weights", "options", "regression")
        regression = fields.get("regression", bool, False)
        X = fields["X"].expect(list)
        y = [each.number() if regression else each.expect(int) for each in fields["y"].each()]
        weights = fields.get("weights", list, []) or None
        try:
            as_dataset(
                [row.expect(list) for row in fields["X"].each()],
                y,
                weights,
                classes=() if regression else None,
            )
        except DataError as error:
            raise fields.error(str(error)) from None
        return cls(X, y, weights, fields.get("options", dict, {}), regression)

    def __repr__(self) -> str:
        return f"Case({', '.join(f'{name}={v!r}' for name, v in self.to_fields().items())})"
