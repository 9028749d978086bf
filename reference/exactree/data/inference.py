"""The kind of a column that nobody declared. Files and tables in memory share these rules.

A column is refused where it could be read, but most likely not as its author meant.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from exactree.capacity import IDENTIFIER_ROWS, MAX_CLASSES, MAX_NOMINAL_VALUES
from exactree.data import times
from exactree.data.listener import Listener
from exactree.data.schema import Kind, Label
from exactree.data.text_column import TextColumn
from exactree.errors import CapacityError, DataError

_CURRENCY = (
    r"([A-Z]{0,3}[$¢£¥฿\u20a0-\u20c0￥元円]"
    r"|USD|EUR|GBP|CHF|CNY|RMB|JPY|INR|BRL|CAD|AUD|Rs\.?|kr\.?|zł)"
)
_NUMBER_LIKE = re.compile(
    rf"[(+−-]?({_CURRENCY}\s?)?[+-]?[.,]?\d[\d.,'\s]*([eE][+-]?\d+)?({_CURRENCY}|%)?\)?"
)
_WITH_UNIT = re.compile(r"[+-]?\d[\d.,]*\s?([^\d.,]{1,8})")
_IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[\W_])?id|index|row(.?n(o|um|umber))?|no\.?|#|unnamed: 0)"
    r"|.*[a-z]I[dD]|.*(编号|序号|学号)"
)
# More different values than this are measurements, if they are numbers at all.
_FEW = 20
# With fewer values than this, it is no surprise that they seldom repeat.
_SEVERAL = 6


def _is_half(column: TextColumn, some: Sequence[str], known: Sequence[str]) -> bool:
    """Whether some spellings are half of the known ones, by values or by rows."""
    if not some or 2 * len(some) >= len(known):
        return bool(some)
    rows = Counter(column.cells)
    part, whole = (sum(rows[column.spellings[cell]] for cell in cells) for cells in (some, known))
    return 2 * part >= whole


def _time_kind(column: TextColumn, known: Sequence[str]) -> times.TimeKind | None:
    """A column that is half dates never turns nominal: names would lose their order."""
    found: dict[times.TimeKind, list[str]] = {"date": [], "duration": []}
    for cell in known:
        kind, stated = times.kind_of(cell), column.date_format
        if kind is None and stated and None not in times.readings("date", cell.strip(), stated):
            kind = "date"
        if kind is not None:
            found[kind].append(cell)
    return next((kind for kind, cells in found.items() if _is_half(column, cells, known)), None)


def _refuse_stray_words(column: TextColumn, known: Sequence[str]) -> None:
    """Nor does a column that is half numbers."""
    numbers = [cell for cell in known if _NUMBER_LIKE.fullmatch(cell.strip())]
    units = {match and match[1] for match in map(_WITH_UNIT.fullmatch, map(str.strip, known))}
    has_one_unit = len(known) > _FEW and len(units) == 1 and None not in units
    if column.unreadable and (has_one_unit or _is_half(column, numbers, known)):
        raise column.not_numeric(column.unreadable)


def _identifier(name: str, rows: int, kind: Kind, listener: Listener) -> DataError:
    return DataError(
        f"column {name!r} has a different value in each of its {rows:,} rows, like an identifier; "
        f"{listener.advice('ignore', name)}, or keep it with {listener.option(kind, name)}"
    )


def refuse_numbering(name: str, numbers: Sequence[float], listener: Listener) -> None:
    """Whole numbers that never repeat, under a name like `id`.  [DATA-4]"""
    if len(numbers) >= IDENTIFIER_ROWS and _IDENTIFIER_NAME.fullmatch(name):
        known = [x for x in numbers if x == x]
        if len(set(known)) == len(known) >= IDENTIFIER_ROWS and all(map(float.is_integer, known)):
            raise _identifier(name, len(known), "numeric", listener)


def _check_names(column: TextColumn, known: Sequence[str]) -> None:
    """Text that never repeats is refused or, in a table too small to tell, pointed out."""
    if len(known) < _SEVERAL:
        return
    missing = set(column.spellings).difference(known)
    rows = len(column.cells) - sum(column.cells.count(column.spellings[cell]) for cell in missing)
    if len(known) == rows >= IDENTIFIER_ROWS:
        raise _identifier(column.name, rows, "nominal", column.listener)
    if 2 * len(known) > rows:
        column.listener.assumed(
            f"{column.name} has {len(known):,} values in {rows:,} rows, so a split may "
            f"memorise them; if so, {column.listener.advice('ignore', column.name)}"
        )


def _are_codes(column: TextColumn) -> bool:
    """Whole numbers that are typed as text, though no marker of a gap forced that."""
    if not all(cell.removeprefix("-").isdecimal() for cell in column.spellings if cell):
        return False
    if (count := len(column.known)) > _FEW:
        ways = (column.listener.advice(kind, column.name) for kind in ("numeric", "nominal"))
        raise DataError(
            f"column {column.name!r} holds {count:,} different numbers as text; "
            + ", or ".join(ways)
        )
    return True


def inferred_kind(column: TextColumn) -> Kind:
    """What a column's spellings show. It expects "text" if its source has that type.  [DATA-4]"""
    if column.expected == "text":
        if not column.known or _are_codes(column):
            return "nominal"
        column.reread_as("either")
    if column.unreadable is None:
        if column.reread_as_dates():
            return "date"
        refuse_numbering(column.name, column.numbers(), column.listener)
        return "numeric"
    known = column.known
    if kind := _time_kind(column, known):
        return kind
    _refuse_stray_words(column, known)
    _check_names(column, known)
    return "nominal"


def _no_classes(name: str, count: int, rows: int, listener: Listener) -> str:
    return (
        f"the target {name!r} has {count:,} different values in {rows:,} rows, like a measurement "
        f"or an identifier, but exactree classifies; {listener.advice('target', 'COLUMN')}"
    )


def refuse_measurement(name: str, classes: Sequence[Label], rows: int, listener: Listener) -> None:
    """Many classes that are fractions, or that have very few rows each.  [DATA-4] [DATA-5]"""
    if len(classes) <= _FEW:
        return
    problem = _no_classes(name, len(classes), rows, listener)
    if len(classes) > MAX_CLASSES:
        raise CapacityError(f"{problem} (the limit is {MAX_CLASSES:,} classes)")
    has_fraction = any(isinstance(label, float) and not label.is_integer() for label in classes)
    has_text = any(isinstance(label, str) for label in classes)
    if has_fraction or rows < (2 if has_text else 5) * len(classes):
        raise DataError(f"{problem}, or {listener.advice('classes', name)}")


def refuse_too_many_values(column: TextColumn, *, is_target: bool) -> None:
    """Checked after each block, so that a long file is refused early.  [DATA-5]"""
    if is_target and len(column.spellings) > MAX_CLASSES:
        refuse_measurement(column.name, column.known, len(column.cells), column.listener)
    if len(column.spellings) > MAX_NOMINAL_VALUES:
        first = [
            cell for cell in islice(column.spellings, _FEW) if not column.notation.is_missing(cell)
        ]
        if _time_kind(column, first):
            return
        _refuse_stray_words(column, column.known)
        raise CapacityError(
            f"column {column.name!r} is past the limit of {MAX_NOMINAL_VALUES:,} values; "
            f"if it is an identifier, {column.listener.advice('ignore', column.name)}"
        )
