"""What every format is read into: named columns of text, a row at a time."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field

from exactree.data import Attribute


@dataclass
class RawTable:
    """`lines` and `weights` fill up as `rows` is consumed."""

    names: list[str]  # "" for a column that the header leaves unnamed
    rows: Iterator[list[str]] = field(default_factory=lambda: iter(()))
    lines: "array[int]" = field(default_factory=lambda: array("I"))  # the line of each row
    line_count: int = 0
    place: str = "line"  # what `lines` counts
    weights: dict[int, str] = field(default_factory=dict)  # by line, of the rows that state one
    # The kinds that the format declares. A nominal column without values holds any text.
    declared: dict[int, Attribute] = field(default_factory=dict)
    date_formats: dict[int, str] = field(default_factory=dict)
    nested: set[int] = field(default_factory=set)  # columns of lists, records or bytes
    decimal: str | None = None  # the mark, where the format fixes it
    missing: frozenset[str] | None = None  # the spellings of a missing value, likewise
    expects_point: bool = False  # whether 1.234 needs no other sign to be a fraction
