"""One column of the user's cells, checked and encoded."""

from __future__ import annotations

import math
import numbers
from array import array
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from exactree.data.schema import Attribute, Label, in_sorted_order
from exactree.data.spellings import Spellings
from exactree.data.table import UNSEEN
from exactree.errors import DataError

Cells = Sequence[Any]

_EXACT_INTEGERS = 2**53


def plain(cell: Any) -> Any:
    """A NumPy scalar as Python's own, and None for NaN and for pandas' NA.  [DATA-2]"""
    cell = cell.item() if hasattr(cell, "item") and not hasattr(cell, "__len__") else cell
    is_missing = math.isnan(cell) if isinstance(cell, float) else type(cell).__name__ == "NAType"
    return None if is_missing else cell


def _bad_cell(row: int, column: str, cell: object, problem: str) -> DataError:
    return DataError(f"row {row + 1}, column {column!r}: {cell!r:.60} {problem}")


def _double(cell: Any, row: int, column: str) -> float:
    """A cell as a double. An integer that no double holds is refused, not rounded.  [NUM-1]"""
    if (cell := plain(cell)) is None:
        return math.nan
    if not isinstance(cell, numbers.Real | Decimal):
        raise _bad_cell(row, column, cell, "is not a number, but the column is numeric")
    if isinstance(cell, int) and (cell.bit_length() > 1023 or float(cell) != cell):
        raise DataError(f"row {row + 1}, column {column!r}: a double cannot hold this integer")
    if math.isinf(cell):
        raise _bad_cell(row, column, cell, "is infinite")
    return float(cell)


def encode_numbers(cells: Cells, column: str) -> array[float]:
    """A numeric column, with NaN where a value is missing.  [DATA-2]"""
    if isinstance(cells, array) and cells.typecode == "d" and math.isfinite(sum(cells)):
        return cells
    try:
        doubles = array("d", cells)
        known = doubles if math.isfinite(sum(doubles)) else [x for x in doubles if x == x]
        if math.hypot(*known) < _EXACT_INTEGERS:  # so none is infinite, and none was rounded
            return doubles
    except (TypeError, ValueError, OverflowError):
        pass
    return array("d", [_double(cell, row, column) for row, cell in enumerate(cells)])


def distinct(cells: Cells, column: str) -> tuple[Label, ...]:
    """The values that occur in a column, sorted."""
    try:
        values = set(map(plain, set(cells))) - {None}
        if all(isinstance(value, Label) for value in values):
            return in_sorted_order(values)
    except TypeError:
        pass
    row = next(row for row, cell in enumerate(cells) if not isinstance(plain(cell), Label | None))
    raise _bad_cell(row, column, cells[row], "is not text, a number or a boolean")


def encode_values(cells: Cells, attribute: Attribute, *, allow_unseen: bool) -> list[float]:
    """A nominal or ordinal column as indices into its declared values.  [DATA-2]"""
    codes: dict[Any, float] = {value: code for code, value in enumerate(attribute.values)}
    strangers = [value for value in distinct(cells, attribute.name) if value not in codes]
    spellings = Spellings(attribute.values if strangers else ())
    for value in strangers:
        # One reader's "TRUE" or "1" is another's True or 1. Text is never taken for other text.
        twin = spellings.find(str(value))
        if twin is not None and isinstance(twin, str) != isinstance(value, str):
            codes[value] = codes[twin]
        elif allow_unseen:
            codes[value] = UNSEEN
        else:
            known = ", ".join(map(repr, attribute.values[:8])) + ", …" * (len(attribute.values) > 8)
            problem = f"is not among {known}"
            raise _bad_cell(list(cells).index(value), attribute.name, value, problem)
    return [codes.get(cell, math.nan) for cell in cells]


def encode(cells: Cells, attribute: Attribute, *, allow_unseen: bool = False) -> array[float]:
    if attribute.is_numeric:
        return encode_numbers(cells, attribute.name)
    return array("d", encode_values(cells, attribute, allow_unseen=allow_unseen))


def looks_nominal(cells: Cells, column: str) -> bool:
    """Text and booleans are nominal. Text among numbers is a mistake, not a kind.  [DATA-4]"""
    first = next((cell for cell in map(plain, cells) if cell is not None), None)
    if not isinstance(first, str | bool):
        return False
    if any(not isinstance(value, str | bool) for value in distinct(cells, column)):
        problem = "stands among numbers; correct it, or declare the column nominal"
        raise _bad_cell(list(cells).index(first), column, first, problem)
    return True
