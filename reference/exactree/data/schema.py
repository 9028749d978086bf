"""The names and kinds of a table's columns."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from exactree.capacity import MAX_CLASSES, MAX_NOMINAL_VALUES, require_at_most
from exactree.data.times import TimeKind, spelled
from exactree.errors import DataError
from exactree.exact import Rational, spell

Label = str | int | float | bool
Kind = Literal["numeric", "nominal", "ordinal", "date", "duration"]


def in_sorted_order(labels: Iterable[Label]) -> tuple[Label, ...]:
    """The order of values that nobody declared: numbers, then text.  [TIE-1]"""
    return tuple(sorted(labels, key=lambda label: (isinstance(label, str), label)))


def _require_distinct(labels: Sequence[object], what: str) -> None:
    for label in labels:
        if not isinstance(label, Label) or (isinstance(label, float) and not math.isfinite(label)):
            raise DataError(f"{what}: {label!r} is not text, a finite number or a boolean")
    for label, count in Counter(labels).items():
        if count > 1:
            raise DataError(f"{what}: {label!r} appears {count} times")


@dataclass(frozen=True, slots=True)
class Attribute:
    """A column: numeric, a date or a duration, or nominal or ordinal over its values.  [DATA-1]"""

    name: str
    kind: Kind = "numeric"
    values: tuple[Label, ...] = ()

    def __post_init__(self) -> None:
        if self.kind not in get_args(Kind):
            raise DataError(
                f"column {self.name!r}: the kind {self.kind!r} is not one of "
                + ", ".join(get_args(Kind))
            )
        if self.values:
            what = f"values of column {self.name!r}"
            advice = "If it is an identifier, leave it out."
            require_at_most(len(self.values), MAX_NOMINAL_VALUES, what, advice)
            _require_distinct(self.values, what)

    @property
    def is_numeric(self) -> bool:
        """Whether thresholds split it. Dates and durations are numbers of seconds."""
        return self.kind not in ("nominal", "ordinal")

    @property
    def time_kind(self) -> TimeKind | None:
        return self.kind if self.kind in ("date", "duration") else None

    def spell(self, number: Rational) -> str:
        """A value or a threshold of this column, without loss."""
        return spelled(self.time_kind, number) if self.time_kind else spell(number)


@dataclass(frozen=True, slots=True)
class Schema:
    """The attributes, and the classes in their order.  [DATA-1]"""

    attributes: tuple[Attribute, ...]
    classes: tuple[Label, ...]
    target: str = "class"

    def __post_init__(self) -> None:
        advice = "exactree classifies: is the target a measurement or an identifier?"
        require_at_most(len(self.classes), MAX_CLASSES, f"classes of {self.target!r}", advice)
        _require_distinct(self.classes, f"classes of {self.target!r}")
        _require_distinct([attribute.name for attribute in self.attributes], "column names")

    @property
    def is_numeric(self) -> bool:
        """With no classes the target is a number, and so is each leaf's `stated.value`."""
        return not self.classes

    def require_classes(self, action: str) -> None:
        if self.is_numeric:
            raise DataError(
                f"{action} needs classes, but the target {self.target!r} is a number; "
                "exactree grows classifiers only, and audits numeric trees"
            )


def default_names(count: int) -> list[str]:
    """The names of columns that came without any."""
    return [f"x{index}" for index in range(count)]
