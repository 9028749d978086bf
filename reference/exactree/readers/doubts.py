"""Columns that could be read, but most likely not as their author meant."""

import re
from collections import Counter
from collections.abc import Sequence

from exactree.capacity import IDENTIFIER_ROWS, MAX_CLASSES, MAX_NOMINAL_VALUES
from exactree.errors import CapacityError, DataError
from exactree.readers.columns import Gathered
from exactree.readers.settings import Listener

_NUMBER_LIKE = re.compile(r"[(+−-]?[$€£¥]?[+-]?[.,]?\d[\d.,'\s]*([eE][+-]?\d+)?[%$€£)]?")
_WITH_UNIT = re.compile(r"[+-]?\d[\d.,]*\s?([^\d.,]{1,8})")
_DATE = re.compile(
    r"(\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}"
    r"|\d\d?[- ][^\W\d]{3,9}\.?[- ](\d\d){1,2}|[^\W\d]{3,9}\.? \d\d?, \d{4})([T ]\d.*)?"
)
_IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[\W_])?id|index|row(.?n(o|um|umber))?|no\.?|#|unnamed: 0)"
    r"|.*[a-z]I[dD]|.*(编号|序号|学号)"
)
# More different values than this are measurements, if they are numbers at all.
_FEW = 20


def _ways_out(column: Gathered, kind: str = "nominal") -> str:
    return f"leave it out with {column.option('ignore')}, or keep it with {column.option(kind)}"


def _identifier(column: Gathered, kind: str) -> DataError:
    return DataError(
        f"column {column.name!r} has a different value in each of its {len(column.cells):,} rows, "
        f"like an identifier; {_ways_out(column, kind)}"
    )


def _known(column: Gathered) -> list[str]:
    return [cell for cell in column.spellings if not column.notation.is_gap(cell)]


def refuse_unnamed(j: int, name: str, cells: Sequence[str], listener: Listener) -> None:
    """A column needs no name if it is empty, or holds row names as R and pandas write them."""
    if any(map(str.strip, cells)) and (j > 0 or len(set(cells)) < len(cells)):
        raise DataError(
            f"column {j + 1} has values but no name; name it, leave it out with "
            f"{listener.option('ignore', name)}, or see {listener.option('header_line', 'N')}"
        )


def refuse_dates(column: Gathered) -> None:
    """As names, dates would lose their order and depend on their spelling."""
    known = _known(column)
    if known and all(_DATE.fullmatch(cell.strip()) for cell in known):
        problem = f"is a date; write dates as numbers, or {_ways_out(column)}"
        raise column.error(known[0], problem)


def refuse_stray_words(column: Gathered) -> None:
    """A column that is half numbers, by rows or by values, never turns nominal.  [DATA-4]"""
    if column.unreadable is None:
        return
    known, rows = _known(column), Counter(column.cells)
    numbers = [cell for cell in known if _NUMBER_LIKE.fullmatch(cell.strip())]

    def rows_of(cells: list[str]) -> int:
        return sum(rows[column.spellings[cell]] for cell in cells)

    units = {match and match[1] for match in map(_WITH_UNIT.fullmatch, map(str.strip, known))}
    has_one_unit = len(known) > _FEW and len(units) == 1 and None not in units
    if has_one_unit or 2 * len(numbers) >= len(known) or 2 * rows_of(numbers) >= rows_of(known):
        raise column.not_numeric(column.unreadable)


def refuse_identifier(column: Gathered) -> None:
    """Text that never repeats, or such whole numbers under a name like `id`.  [DATA-4]"""
    if (rows := len(column.cells)) < IDENTIFIER_ROWS:
        return
    if not column.is_numeric and len(column.spellings) == rows:
        raise _identifier(column, "nominal")
    is_named_so = column.is_numeric and _IDENTIFIER_NAME.fullmatch(column.name)
    if is_named_so and all(map(float.is_integer, column.cells)) and len(set(column.cells)) == rows:
        raise _identifier(column, "numeric")


def _no_classes(column: Gathered, count: int) -> str:
    return (
        f"the target {column.name!r} has {count:,} different values in {len(column.cells):,} rows, "
        "like a measurement or an identifier, but exactree classifies; name the class column with "
        + column.listener.option("target", "COLUMN")
    )


def refuse_measurement(column: Gathered, classes: tuple[object, ...]) -> None:
    """Many classes that are fractions, or that have very few rows each.  [DATA-4]"""
    kinds = set(map(type, classes))
    is_thin = len(column.cells) < (2 if str in kinds else 5) * len(classes)
    if len(classes) > _FEW and (float in kinds or is_thin):
        keep = column.option("nominal")
        raise DataError(f"{_no_classes(column, len(classes))}, or keep these with {keep}")


def refuse_too_many_values(column: Gathered, *, is_target: bool) -> None:
    """Checked after each block, so that a long file is refused early.  [DATA-5]"""
    count = len(column.spellings)
    if is_target and count > MAX_CLASSES:
        raise CapacityError(f"{_no_classes(column, count)} (the limit is {MAX_CLASSES:,} classes)")
    if count > MAX_NOMINAL_VALUES:
        refuse_stray_words(column)
        raise CapacityError(
            f"column {column.name!r} is past the limit of {MAX_NOMINAL_VALUES:,} values; "
            f"if it is an identifier, leave it out with {column.option('ignore')}"
        )
