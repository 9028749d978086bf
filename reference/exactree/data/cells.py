"""One column of the user's cells, checked and encoded."""

from __future__ import annotations

import math
import numbers
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat
from types import NoneType
from typing import Any

from exactree.data import times
from exactree.data.listener import InMemoryListener
from exactree.data.notation import EXACT_INTEGERS, MISSING_MARKERS, Notation, spellings, unrounded
from exactree.data.schema import Attribute, Label, in_sorted_order
from exactree.data.spellings import Spellings, first_few, folded
from exactree.data.table import UNSEEN
from exactree.data.text_column import TextColumn
from exactree.errors import DataError
from exactree.exact import decimal_value

Cells = Sequence[Any]

NANOSECONDS = {"D": 86_400 * 10**9, "s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}
_NUMBERS = {float, int, bool}
_NOT_A_TIME = -(2**63)  # how NumPy and pandas hold a missing date


@dataclass(frozen=True)
class TypedTimes(Sequence[Any]):
    """A typed column of dates or durations, counted in its own unit. Its cells read as text."""

    kind: times.TimeKind
    counts: Sequence[int | None]
    nanoseconds: int  # in one tick

    def _seconds(self, count: int | None) -> float:
        if count is None or count == _NOT_A_TIME:
            return math.nan
        return count * self.nanoseconds // 1_000 / 10**6

    def seconds(self) -> array[float]:
        return array("d", map(self._seconds, self.counts))

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, row: Any) -> Any:
        amount = self._seconds(self.counts[row])
        return times.spelled(self.kind, decimal_value(amount)) if amount == amount else None


@dataclass(frozen=True)
class Integers(Sequence[Any]):
    """A typed column of integers, held as the doubles that it most often becomes."""

    doubles: array[float]

    def __len__(self) -> int:
        return len(self.doubles)

    def __getitem__(self, row: Any) -> Any:
        return int(self.doubles[row])

    def __iter__(self) -> Iterator[int]:
        return map(int, self.doubles)


def plain(cell: Any) -> Any:
    """A scalar of NumPy or pandas as Python's own, and None where it is missing.  [DATA-2]"""
    if type(cell) in (str, int):
        return cell
    kind = type(cell).__name__
    if kind in {"datetime64", "timedelta64"}:
        cell = cell.astype(f"{kind}[us]")  # `item` gives an integer for any finer unit
    elif kind in {"Period", "Interval"}:
        return cell.start_time if kind == "Period" else _band(cell)
    elif kind == "Decimal":  # a whole one stays exact, so that it is refused if no double holds it
        cell = int(cell) if float(cell).is_integer() and cell == int(cell) else float(cell)
    cell = cell.item() if hasattr(cell, "item") and not hasattr(cell, "__len__") else cell
    is_missing = math.isnan(cell) if isinstance(cell, float) else kind in {"NAType", "NaTType"}
    return None if is_missing else cell


def _band(interval: Any) -> str:
    """A band of `pandas.cut`. Its ends turn from 18 into 18.0 when the column has a gap."""
    low, high = (str(end).removesuffix(".0") for end in (interval.left, interval.right))
    return f"{'(['[interval.closed_left]}{low}, {high}{')]'[interval.closed_right]}"


def as_label(cell: Any) -> Any:
    """A cell as a nominal value or a class, where a date is its text."""
    if isinstance(cell := plain(cell), times.Time) and (kind := times.kind_of(cell)):
        return times.spelled(kind, decimal_value(times.seconds(cell)))
    return cell


def as_text(cell: Any) -> str:
    """A cell as a file would hold it."""
    return "" if (label := as_label(cell)) is None else str(label)


def text_column(texts: Sequence[str], name: str) -> TextColumn:
    """Text in memory, ready to be read as a file's would be."""
    notation = Notation(None, True, ())
    column = TextColumn(name, range(1, len(texts) + 1), notation, InMemoryListener(), "text", "row")
    column.extend(texts)
    return column


def bad_cell(row: int, column: str, cell: object, problem: str) -> DataError:
    return DataError(f"row {row + 1}, column {column!r}: {cell!r:.60} {problem}")


def _is_held(integer: int, single_precision: bool) -> bool:
    """Whether the nearest double is this integer, or rounds to single precision as it does."""
    if integer.bit_length() > 1023:
        return False
    nearest = abs(int(float(integer)))
    is_halfway = (nearest & -nearest).bit_length() == nearest.bit_length() - 24
    return nearest == abs(integer) or (single_precision and not is_halfway)


def _double(cell: Any, row: int, attribute: Attribute, single_precision: bool) -> float:
    """A cell as a double. An integer that no double holds is refused, not rounded.  [NUM-1]"""
    name = attribute.name
    if (cell := plain(cell)) is None:
        return math.nan
    if attribute.time_kind is not None:
        if times.kind_of(cell) != attribute.kind:
            raise bad_cell(row, name, cell, f"is not a {attribute.kind}, as the column's cells are")
        return times.seconds(cell)
    if not isinstance(cell, numbers.Real):
        raise bad_cell(row, name, cell, f"is not a number, but of type {type(cell).__name__}")
    if isinstance(cell, int) and not _is_held(cell, single_precision):
        raise DataError(f"row {row + 1}, column {name!r}: a double cannot hold this integer")
    if math.isinf(cell):
        raise bad_cell(row, name, cell, "is infinite")
    return float(cell)


def _plain_doubles(cells: Cells) -> array[float] | None:
    """The cells, if they are all numbers and none can have been rounded."""
    if isinstance(cells, Integers):
        return cells.doubles
    if isinstance(cells, array) and cells.typecode == "d" and math.isfinite(sum(cells)):
        return cells
    if not isinstance(cells, array) and not (kinds := set(map(type, cells))) <= _NUMBERS:
        if not all(map(_is_number, kinds - {NoneType})):
            return None
        cells = [math.nan if cell is None else cell for cell in cells]
    try:
        return unrounded(cells)
    except OverflowError:
        return None


def _is_number(kind: type) -> bool:
    return issubclass(kind, numbers.Real) and kind.__name__ != "timedelta64"  # NumPy says it is


def packed(vector: Any) -> Cells | None:
    """A NumPy vector of floats, or of integers that doubles hold, without boxing each."""
    if (kind := vector.dtype.kind) not in "fiu" or vector.dtype.itemsize > 8 or not len(vector):
        return None
    vector = vector.__array__()
    doubles = array("d", vector.astype("d").tobytes())
    if kind == "f":
        return doubles
    is_held = max(-int(vector.min()), int(vector.max())) < EXACT_INTEGERS
    return Integers(doubles) if is_held else None


def _read_texts(cells: Cells, attribute: Attribute) -> array[float]:
    """The number that each cell of text spells, and NaN for every other cell."""
    column = text_column([cell if isinstance(cell, str) else "" for cell in cells], attribute.name)
    if attribute.time_kind is not None:
        return column.seconds(attribute.time_kind)
    column.reread_as("numbers")
    return column.numbers()


def encode_numbers(cells: Cells, attribute: Attribute, single_precision: bool) -> array[float]:
    """A column of numbers, dates or durations, with NaN where a value is missing.  [DATA-2]"""
    if isinstance(cells, TypedTimes) and cells.kind == attribute.kind:
        return cells.seconds()
    if isinstance(cells, TypedTimes) and single_precision and attribute.time_kind is None:
        cells = cells.counts  # [DATA-6]
    if attribute.time_kind is None and (doubles := _plain_doubles(cells)) is not None:
        return doubles
    doubles = _read_texts(cells, attribute)
    for row, cell in enumerate(cells):
        if not isinstance(cell, str):
            doubles[row] = _double(cell, row, attribute, single_precision)
    return doubles


def _labels(cells: Cells, column: str) -> dict[Any, Label]:
    """What each different cell stands for, if it is not missing."""
    try:
        labels = {cell: label for cell in set(cells) if (label := as_label(cell)) is not None}
        if all(isinstance(label, Label) for label in labels.values()):
            return labels
    except TypeError:
        pass
    row = next(
        row for row, cell in enumerate(cells) if not isinstance(as_label(cell), Label | None)
    )
    raise bad_cell(row, column, cells[row], "is not text, a number or a boolean")


def distinct(cells: Cells, column: str) -> tuple[Label, ...]:
    """The values that occur in a column, sorted. A blank is none, and "1" is none beside 1."""
    values = set(_labels(cells, column).values())
    others = {"", *(str(value) for value in values if not isinstance(value, str))}
    return in_sorted_order(v for v in values if not isinstance(v, str) or v.strip() not in others)


def encode_values(cells: Cells, attribute: Attribute, *, allow_unseen: bool) -> list[float]:
    """A nominal or ordinal column as indices into its declared values.  [DATA-2]"""
    codes: dict[Any, float] = {value: code for code, value in enumerate(attribute.values)}
    labels = _labels(cells, attribute.name)
    present = set(labels.values())
    undeclared = in_sorted_order(present.difference(codes))
    known = Spellings(attribute.values if undeclared else ())
    # Codes for names, or amounts for their bands, would all pass as new values.
    is_miscoded = not any(isinstance(value, str) for value in present) and all(
        isinstance(value, str) and not spellings(value) for value in attribute.values or [0]
    )
    for value in undeclared:
        # One reader's "TRUE" or " 1" is another's True or 1, but the text 1.10 is not the text 1.1.
        if isinstance(twin := known.find(str(value)), str) and isinstance(value, str):
            is_kept_apart = twin in present and not allow_unseen
            twin = None if is_kept_apart or folded(twin) != folded(value) else twin
        if twin is not None:
            codes[value] = codes[twin]
        elif str(value).strip() in MISSING_MARKERS:
            codes[value] = math.nan
        elif allow_unseen and not is_miscoded:
            codes[value] = UNSEEN
        else:
            row, own = list(map(labels.get, cells)).index(value), map(repr, attribute.values)
            raise bad_cell(row, attribute.name, value, f"is not among {first_few(own)}")
    by_cell = {cell: codes[label] for cell, label in labels.items()}
    return list(map(by_cell.get, cells, repeat(math.nan)))


def encode(
    cells: Cells, attribute: Attribute, allow_unseen: bool = False, single_precision: bool = False
) -> array[float]:
    """`single_precision` says that the numbers will be rounded so before any test reads them."""
    if attribute.is_numeric:
        return encode_numbers(cells, attribute, single_precision)
    return array("d", encode_values(cells, attribute, allow_unseen=allow_unseen))
