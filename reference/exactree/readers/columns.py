"""One column of a file, gathered a block of rows at a time at eight bytes a cell."""

import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from exactree.errors import DataError
from exactree.readers.numbers import Notation, UnreadableError
from exactree.readers.settings import Listener

Expected = Literal["numbers", "text", "either"]


class _Numbering(dict[str, float]):
    """Gives each spelling the next index when it is first looked up."""

    def __missing__(self, spelling: str) -> float:
        return self.setdefault(spelling, float(len(self)))


@dataclass
class Gathered:
    """`cells` holds numbers once the column `is_numeric`, and until then indices of `spellings`."""

    name: str
    lines: Sequence[int]
    notation: Notation
    listener: Listener
    expected: Expected
    is_numeric: bool = False
    cells: "array[float]" = field(default_factory=lambda: array("d"))
    spellings: dict[str, float] = field(default_factory=_Numbering)
    unreadable: UnreadableError | None = None  # the first cell that kept it from being numeric

    @property
    def is_open(self) -> bool:
        """Whether it is, or may yet turn out, numeric: a later cell may settle the decimal mark."""
        waits = self.unreadable is None or self.unreadable.decimal is not None
        return self.expected != "text" and waits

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
        if self.is_open:
            self._try_as_numbers()
        if self.expected == "numbers" and self.unreadable and not self.is_open:
            raise self.not_numeric(self.unreadable)

    def _try_as_numbers(self) -> None:
        try:
            numbers, self.unreadable = self.notation.numbers(list(self.spellings)), None
        except UnreadableError as error:
            self.unreadable = error
            return
        if self.expected == "numbers" or any(x == x for x in numbers):
            self.cells, self.spellings, self.is_numeric = self.recoded(numbers), {}, True

    def numbers(self) -> "array[float]":
        """The whole column as numbers, once every row is in."""
        if self.unreadable is not None:
            raise self.not_numeric(self.unreadable)
        return self.cells if self.is_numeric else array("d", [math.nan]) * len(self.cells)

    def recoded(self, meanings: Sequence[float]) -> "array[float]":
        """The cells, with each spelling replaced by its meaning."""
        return array("d", [meanings[int(index)] for index in self.cells])

    def row_of(self, spelling: str) -> int:
        return self.cells.index(self.spellings[spelling])

    def error(self, cell: str, problem: str, row: int | None = None) -> DataError:
        line = self.lines[self.row_of(cell) if row is None else row]
        return DataError(f"line {line}, column {self.name!r}: {cell.strip()!r:.60} {problem}")

    def option(self, name: str) -> str:
        """A setting that names this column."""
        return self.listener.option(name, self.name)

    def not_numeric(self, error: UnreadableError, row: int | None = None) -> DataError:
        if error.decimal is not None:
            ways = [
                f"state the decimal mark, as in {self.listener.option('decimal', error.decimal)}"
            ]
        else:
            marker = self.listener.option("missing", error.cell.strip()[:60])
            ways = ["correct it", f"use {marker} if it means missing"]
            if self.expected == "either" and row is None and self.row_of(error.cell) == 0:
                ways[0] += " (the header must be one line, with no row of units)"
        if self.expected == "either":
            ways.append(f"use {self.option('nominal')} if the column is not numeric")
        return self.error(error.cell, f"{error.problem}; {', or '.join(ways)}", row)
