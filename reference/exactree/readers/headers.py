"""Which of a CSV file's first rows is its header."""

from collections import Counter
from collections.abc import Iterator, Sequence

from exactree.data.listener import Listener
from exactree.data.notation import MISSING_MARKERS, spellings
from exactree.data.schema import default_names
from exactree.errors import DataError
from exactree.readers.settings import Settings

Record = tuple[int, list[str]]  # a line number, and the cells that end on that line

# With fewer rows than this, a row unlike all the others is no surprise.
_ROWS_FOR_A_PATTERN = 10


def filled(cells: Sequence[str]) -> int:
    return len(list(filter(str.strip, cells)))


def trimmed(cells: list[str]) -> list[str]:
    """A row without the empty cells at its end."""
    return cells[: max((j + 1 for j, cell in enumerate(cells) if cell.strip()), default=0)]


def repeats(cells: list[str], header: list[str]) -> bool:
    """Whether a row is the header again, as where two files were joined."""
    return [cells[0].removeprefix("\ufeff"), *cells[1:]] == header


def _columns(records: list[Record]) -> Iterator[tuple[str, Counter[str]]]:
    """Each cell of the first row, with the values below it."""
    first = records[0][1]
    below = [row for _, row in records[1:] if len(row) >= len(first) and not repeats(row, first)]
    for j, name in enumerate(map(str.strip, first)):
        if name not in MISSING_MARKERS:
            yield (
                name,
                Counter(cell for row in below if (cell := row[j].strip()) not in MISSING_MARKERS),
            )


def _is_surely_header(records: list[Record]) -> bool:
    """Whether the first row has a word above a column of numbers."""
    return any(
        values and not spellings(name) and all(map(spellings, values))
        for name, values in _columns(records)
    )


def _like_data(records: list[Record]) -> str | None:
    """A cell of the first row that is a number, or that recurs below."""
    cells = [name for name, values in _columns(records) if spellings(name) or name in values]
    is_chance = len(cells) == 1 and len(cells[0]) == 1 and cells[0].isalpha()  # y above y and n
    return cells[0] if cells and not is_chance else None


def _second_may_be_header(records: list[Record]) -> bool:
    """Whether the second row is unlike the rest, and more than chance would make it."""
    if len(records) < 3 or _like_data(records[1:]):
        return False
    if any(cells == records[1][1] for _, cells in records[2:]):
        return False
    (first, _), (second, _), (third, _) = records[:3]
    others = [min(values.values(), default=0) for _, values in _columns(records[1:])]
    is_alone = len(records) > _ROWS_FOR_A_PATTERN and min(others, default=0) > 1
    return is_alone or second - first > third - second or _is_surely_header(records[1:])


def _titles(records: list[Record]) -> int:
    """How many rows at the top are too short or too empty to be the header."""
    width = Counter(len(cells) for _, cells in reversed(records)).most_common(1)[0][0]
    counts = sorted(filled(cells) for _, cells in records if len(cells) == width)
    for i, (line, cells) in enumerate(records[:-1]):
        count, is_comment = filled(cells), cells[0].startswith("#")
        if count >= counts[len(counts) // 2] or (count > max(2, width // 2) and not is_comment):
            return i
        if count == width - 1 and len(cells) == width and not cells[0].strip():
            return i  # the header of a table with row names
        lacks_a_name = 1 < count == width - 1 and records[i + 1][0] == line + 1 and not is_comment
        if lacks_a_name and not _is_surely_header(records[i + 1 :]):
            return i
    return len(records) - 1


def find_header(records: list[Record], settings: Settings, listener: Listener) -> Record:
    """The last line before the data, and the cells that name the columns."""
    if settings.no_header:
        return 0, default_names(max(len(trimmed(row[: len(records[0][1])])) for _, row in records))
    if settings.header_line is not None:
        return records[0]
    table = records[_titles(records) :]
    line, option = table[0][0], listener.option
    if len(table) < len(records):
        listener.assumed(f"header: line {line}; what is above it is a title")
    if _is_surely_header(table):
        return table[0]
    if _second_may_be_header(table):
        raise DataError(
            f"the header may be line {line} or line {table[1][0]}; say which with "
            f"{option('header_line', line)} or {option('header_line', table[1][0])}, "
            "and remove any row of units"
        )
    if cell := _like_data(table):
        raise DataError(
            f"line {line} holds {cell!r:.60}, so it may be data and no header; say which with "
            f"{option('no_header')} or {option('header_line', line)}"
        )
    return table[0]
