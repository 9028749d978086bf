"""One column of text, from a file or from memory, held at eight bytes a cell."""

import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from exactree.data import times
from exactree.data.listener import Listener
from exactree.data.notation import Notation, UnreadableError
from exactree.errors import DataError

Expected = Literal["numbers", "text", "either"]


class _Numbering(dict[str, float]):
    """Gives each spelling the next index when it is first looked up."""

    def __missing__(self, spelling: str) -> float:
        return self.setdefault(spelling, float(len(self)))


@dataclass
class TextColumn:
    """`cells` holds numbers once the column `is_numeric`, and until then indices of `spellings`."""

    name: str
    lines: Sequence[int]
    notation: Notation
    listener: Listener
    expected: Expected
    place: str = "line"  # what `lines` counts
    date_format: str | None = None
    is_numeric: bool = False
    cells: "array[float]" = field(default_factory=lambda: array("d"))
    spellings: dict[str, float] = field(default_factory=_Numbering)
    unreadable: UnreadableError | None = None  # the first cell that kept it from being numeric

    @property
    def may_be_numeric(self) -> bool:
        """Whether it is, or may yet turn out, numeric: a later cell may settle the decimal mark."""
        waits = self.unreadable is None or self.unreadable.decimal is not None
        return self.expected != "text" and waits

    @property
    def known(self) -> list[str]:
        """The spellings that do not mark a missing value."""
        return [cell for cell in self.spellings if not self.notation.is_missing(cell)]

    def extend(self, cells: Sequence[str]) -> None:
        if not self.is_numeric:
            self._extend_text(cells)
            return
        try:
            self.cells += self.notation.numbers(cells)
        except UnreadableError as error:
            raise self.not_numeric(error, len(self.cells) + cells.index(error.cell)) from None

    def _extend_text(self, cells: Sequence[str]) -> None:
        self.cells.fromlist(list(map(self.spellings.__getitem__, cells)))
        if self.may_be_numeric:
            self._try_as_numbers()
        if self.expected == "numbers" and self.unreadable and not self.may_be_numeric:
            raise self.not_numeric(self.unreadable)

    def _try_as_numbers(self) -> None:
        try:
            numbers, self.unreadable = self.notation.numbers(list(self.spellings)), None
        except UnreadableError as error:
            self.unreadable = error
            return
        if self.expected == "numbers" or any(x == x for x in numbers):
            self.cells, self.spellings, self.is_numeric = self.recoded(numbers), _Numbering(), True

    def reread_as(self, expected: Expected) -> None:
        """Judge the spellings afresh, now that every row is in."""
        self.expected, self.unreadable = expected, None
        if self.may_be_numeric and not self.is_numeric:
            self.notation.infer_mark(list(self.spellings))
            self._try_as_numbers()

    def reread_as_dates(self) -> bool:
        """Under a format of digits alone, such as %d%m%Y, dates were first taken for numbers."""
        texts = (
            self.is_numeric and self.date_format and times.written_as(self.date_format, self.cells)
        )
        if texts:
            self.cells = array("d", [self.spellings[texts.get(x, "")] for x in self.cells])
            self.is_numeric, self.expected = False, "text"
        return bool(texts)

    def keep(self, rows: Sequence[int]) -> None:
        """Forget the other rows, and the spellings that only they had."""
        self.lines = array("I", map(self.lines.__getitem__, rows))
        self.cells = array("d", map(self.cells.__getitem__, rows))
        if not self.is_numeric:
            texts, self.spellings = list(self.spellings), _Numbering()
            self.cells = array("d", [self.spellings[texts[int(index)]] for index in self.cells])
            self.reread_as(self.expected)

    def numbers(self) -> "array[float]":
        """The whole column as numbers, once every row is in."""
        if self.unreadable is not None:
            raise self.not_numeric(self.unreadable)
        return self.cells if self.is_numeric else array("d", [math.nan]) * len(self.cells)

    def seconds(self, kind: times.TimeKind) -> "array[float]":
        """The whole column as dates or durations, under one convention.  [DATA-6]"""
        conventions: dict[int, list[float]] = {0: [], 1: []}
        ambiguous = None
        for cell in self.spellings:
            found: times.Readings = (math.nan, math.nan)
            if not self.notation.is_missing(cell):
                found = times.readings(kind, cell.strip(), self.date_format)
                ambiguous = ambiguous or (cell if found[0] != found[1] else None)
            for j, meanings in list(conventions.items()):
                if (meaning := found[j]) is None:
                    del conventions[j]
                else:
                    meanings.append(meaning)
            if found == (None, None):
                raise self._not_time(kind, cell, f"cannot be read as a {kind}")
            if not conventions:
                raise self.error(cell, f"is written another way than {ambiguous!r}; correct one")
        if ambiguous is not None and len(conventions) == 2:
            raise self._not_time(kind, ambiguous, "may have the day first or the month first")
        if ambiguous is not None and kind == "date":
            first = "day" if 0 in conventions else "month"
            self.listener.assumed(f"dates, in {self.name}: {first} first")
        return self.recoded(conventions[min(conventions)])

    def recoded(self, meanings: Sequence[float]) -> "array[float]":
        """The cells, with each spelling replaced by its meaning."""
        return array("d", [meanings[int(index)] for index in self.cells])

    def row_of(self, spelling: str) -> int:
        return self.cells.index(self.spellings[spelling])

    def where(self, cell: str, row: int | None = None) -> str:
        return f"{self.place} {self.lines[self.row_of(cell) if row is None else row]}"

    def error(self, cell: str, problem: str, row: int | None = None) -> DataError:
        where = self.where(cell, row)
        return DataError(f"{where}, column {self.name!r}: {cell.strip()!r:.60} {problem}")

    def _refusal(self, cell: str, problem: str, way: str | None, row: int | None) -> DataError:
        ways = [way] if way else ["correct it", self.listener.advice("missing", cell.strip()[:60])]
        if self.expected == "either":
            if not way and row is None and self.place == "line" and self.row_of(cell) == 0:
                ways[0] += " (the header must be one line, with no row of units)"
            ways.append(self.listener.advice("nominal", self.name))
        return self.error(cell, f"{problem}; {', or '.join(ways)}", row)

    def not_numeric(self, error: UnreadableError, row: int | None = None) -> DataError:
        way = error.decimal and self.listener.advice("decimal", error.decimal)
        return self._refusal(error.cell, error.problem, way, row)

    def _not_time(self, kind: times.TimeKind, cell: str, problem: str) -> DataError:
        way = None
        if self.date_format is not None and kind == "date":
            problem += f" of the format {self.date_format!r}"
        elif times.kind_of(cell) == kind == "date":
            way = self.listener.advice("date_format", times.day_first_format(cell.strip()))
        return self._refusal(cell, problem, way, None)
