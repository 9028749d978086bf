"""Numbers as files write them: either decimal mark, grouped thousands, and missing values."""

import math
import re
from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress

# None of these can be a value in a numeric column, so there they are always missing.
MISSING_MARKERS = frozenset(
    ["", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", r"\N"]
)

_AS_NAN = dict.fromkeys(MISSING_MARKERS, "nan")
_FOLDED_MISSING_MARKERS = frozenset(map(str.casefold, MISSING_MARKERS))
_PLAIN_SIGNS = str.maketrans("−－＋．\xa0\u202f\u2009’", "--+.   '")
_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{other} '])\d{{3}}(\2\d{{3}})*)"
        rf"([{mark}]\d*)?([eE][+-]?\d+)?"
    )
    for mark, other in [(".", ","), (",", ".")]
}
_AS_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
_WHOLE = re.compile(r"([+-]?)0*(\d+)(\.0*)?")
EXACT_INTEGERS = 2**53


class UnreadableError(ValueError):
    """A cell that is no usable number, and why."""

    def __init__(self, cell: str, problem: str, decimal: str | None = None) -> None:
        self.cell, self.problem = cell, problem
        self.decimal = decimal  # a mark under which it could be read


def spellings(cell: str) -> dict[str, str]:
    """A cell in Python's notation, under each decimal mark that makes a number of it."""
    text = cell.strip().translate(_PLAIN_SIGNS)
    fitting = (mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(text))
    return {mark: text.translate(_AS_PYTHON[mark]) for mark in fitting}


def _double(cell: str, spelling: str) -> float:
    """The nearest double. An integer that no double holds is refused, not rounded.  [NUM-1]"""
    double = float(spelling)
    if math.isinf(double):
        raise UnreadableError(cell, "is too large for a double")
    is_large = abs(double) >= EXACT_INTEGERS
    if is_large and (whole := _WHOLE.fullmatch(spelling)) and int(whole[1] + whole[2]) != double:
        raise UnreadableError(cell, "is an integer that a double cannot hold")
    return double


def unrounded(numbers: Sequence[float]) -> "array[float] | None":
    """The numbers as doubles, if all are so small that no integer can have been rounded."""
    if math.isnan(size := math.hypot(*numbers)):
        size = math.hypot(*[x for x in numbers if x == x])
    return array("d", numbers) if size < EXACT_INTEGERS else None


def _floats(cells: Sequence[str]) -> "array[float] | None":
    """The cells, if `float` alone reads them."""
    for spelled in (cells, map(_AS_NAN.get, cells, cells)):
        with suppress(ValueError):
            return unrounded(list(map(float, spelled)))
    return None


class Notation:
    """How one file writes its numbers. `mark` is None until some cell shows which it is."""

    def __init__(self, mark: str | None, expects_point: bool, markers: Iterable[str]) -> None:
        self.mark, self._expects_point = mark, expects_point
        self.markers = frozenset(markers)
        # A marker such as -999 also stands for -999.0.
        self._sentinels = {float(s["."]) for s in map(spellings, self.markers) if "." in s}

    def is_missing(self, cell: str) -> bool:
        return cell.strip() in self.markers or cell.strip().casefold() in _FOLDED_MISSING_MARKERS

    def infer_mark(self, cells: Sequence[str]) -> None:
        """Take the mark from a column of numbers, if only one mark reads them all."""
        if self.mark is not None or not any(map("".join(cells).__contains__, ".,")):
            return
        marks, has_comma = {".", ","}, False
        for cell in set(cells):
            if not self.is_missing(cell):
                marks.intersection_update(spellings(cell))
                has_comma |= "," in cell
            if not marks:
                return
        if len(marks) == 1:
            self.mark = marks.pop()
        elif self._expects_point and not has_comma:
            self.mark = "."

    def spelling(self, cell: str) -> str:
        """A number in Python's notation."""
        readings = spellings(cell)
        if not readings:
            is_infinite = cell.strip().lstrip("+-").casefold() in {"inf", "infinity", "∞"}
            raise UnreadableError(cell, "is infinite" if is_infinite else "is not a number")
        if self.mark is None and len(set(readings.values())) > 1:
            either = " or ".join(readings.values())
            raise UnreadableError(cell, f"may be {either}", "," if "," in cell else ".")
        if self.mark is not None and self.mark not in readings:
            problem = f"is not a number in a file whose decimal mark is {self.mark!r}"
            raise UnreadableError(cell, problem, next(iter(readings)))
        return readings[self.mark or next(iter(readings))]

    def number(self, cell: str) -> float:
        """One cell, or NaN if it is missing."""
        return math.nan if self.is_missing(cell) else _double(cell, self.spelling(cell))

    def numbers(self, cells: Sequence[str]) -> "array[float]":
        """`number` of each cell. Plainly written cells go through `float` in one sweep."""
        text, numbers = "\0".join(cells), None
        if "_" not in text and (self.mark == "." or "." not in text):  # float reads 1_0 as 10
            plain = text.replace(",", ".").split("\0") if self.mark == "," else cells
            numbers = _floats(plain) if len(plain) == len(cells) else None
        if numbers is None:
            numbers = array("d", map(self.number, cells))
        if self._sentinels:
            return array("d", [math.nan if x in self._sentinels else x for x in numbers])
        return numbers
