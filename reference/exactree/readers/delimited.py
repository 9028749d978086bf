"""CSV and TSV: the separator, the header, and the rows below it."""

import csv
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from exactree.data.schema import default_names
from exactree.errors import DataError
from exactree.readers.grid import Grid
from exactree.readers.numbers import GAPS, spellings
from exactree.readers.settings import SEPARATORS, Listener, Settings

Record = tuple[int, list[str]]  # a line number, and the cells that end on that line

# The separator and the header are judged by the first lines.
_HEAD_LINES, _HEAD_CHARACTERS = 200, 2**20
_TOTALS = frozenset(
    spelling + end
    for word in ["total", "totals", "grand total", "sum", "summe", "gesamt", "合计", "总计"]
    for spelling in [word, word.title(), word.capitalize(), word.upper()]
    for end in ["", ":"]
)


def _records(lines: Iterable[str], separator: str, skip: int = 0) -> Iterator[Record]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = skip
    try:
        for cells in reader:
            line = skip + reader.line_num
            yield line, cells
    except csv.Error as error:
        raise DataError(
            f"line {line + 1}: a quote is out of place or unclosed, or a cell too long ({error})"
        ) from None


def _filled(cells: Sequence[str]) -> int:
    return len(list(filter(str.strip, cells)))


def _head(lines: Iterator[str]) -> list[str]:
    head, size = [], 0
    for line in islice(lines, _HEAD_LINES):
        head.append(line)
        size += len(line)
        if size > _HEAD_CHARACTERS and len(head) > 5:
            break
    return head


def _sketch(head: list[str], separator: str) -> list[Record]:
    """The head's rows that hold anything, read leniently: it may end inside a quoted cell."""
    reader, records = csv.reader(head, delimiter=separator, skipinitialspace=True), []
    try:
        for cells in reader:
            if _filled(cells):
                records.append((reader.line_num, cells))
    except csv.Error:  # under a wrong separator, one cell may be past the csv module's limit
        return []
    return records


def _separator(head: list[str]) -> str:
    """The one that gives most rows the same width. A comma loses ties: it may be a decimal mark."""

    def agreement(separator: str) -> int:
        widths = Counter(len(cells) for _, cells in _sketch(head, separator) if len(cells) > 1)
        return max(widths.values(), default=0)

    return max("\t;,|", key=agreement)


def _first_row(records: list[Record]) -> int:
    """Where the table begins, below any rows too short or too empty to be its header."""
    width = Counter(len(cells) for _, cells in reversed(records)).most_common(1)[0][0]
    usual = sorted(_filled(cells) for _, cells in records if len(cells) == width)

    def is_title(cells: list[str]) -> bool:
        filled = _filled(cells)
        if len(cells) == width and filled == width - 1 and not cells[0].strip():
            return False  # the header of a table with row names
        is_sparse = filled <= max(2, width // 2) or cells[0].startswith("#")
        return filled < usual[len(usual) // 2] and is_sparse

    return next((i for i, (_, cells) in enumerate(records) if not is_title(cells)), 0)


def _looks_like_data(first: list[str], rest: list[list[str]]) -> str | None:
    """The cell that makes a first row seem no header, unless some word stands above numbers."""
    below = [row for row in rest if len(row) >= len(first) and row[1:] != first[1:]]
    suspects = []
    for j, name in enumerate(map(str.strip, first)):
        if not name or name in GAPS:
            continue
        column = {row[j].strip() for row in below} - GAPS
        if spellings(name) or name in column:
            suspects.append(name)
        elif column and all(map(spellings, column)):
            return None
    is_chance = (
        len(suspects) == 1 and len(suspects[0]) == 1 and suspects[0].isalpha()
    )  # y over y, n
    return suspects[0] if suspects and not is_chance else None


def _header(records: list[Record], settings: Settings, listener: Listener) -> Record:
    """The last line before the data, and the cells that name the columns."""
    if settings.header_line is not None:
        return records[0]
    start = 0 if settings.no_header else _first_row(records)
    line, cells = records[start]
    if settings.no_header:
        width = max(len(_trimmed(row[: len(cells)])) for _, row in records)
        return 0, default_names(width)
    if start:
        listener.assumed(f"header: line {line}; what is above it is a title")
    if suspect := _looks_like_data(cells, [row for _, row in records[start + 1 :]]):
        raise DataError(
            f"line {line} holds {suspect!r:.60}, so it may be data and no header; say which with "
            f"{listener.option('no_header')} or {listener.option('header_line', line)}"
        )
    return line, cells


def _trimmed(cells: list[str]) -> list[str]:
    """A row without the empty cells at its end."""
    return cells[: max((j + 1 for j, cell in enumerate(cells) if cell.strip()), default=0)]


def _ragged(record: Record, width: int, separator: str, listener: Listener) -> DataError:
    line, cells = record
    return DataError(
        f"line {line} has {len(cells)} cell{'s' * (len(cells) != 1)}, but the table has {width} "
        f"named column{'s' * (width != 1)}: {separator.join(cells)!r:.60}; correct it, or see "
        f"{listener.option('header_line', 'N')} and {listener.option('separator', 'X')}"
    )


def _rows(
    records: Iterator[Record], header: list[str], grid: Grid, separator: str, listener: Listener
) -> Iterator[list[str]]:
    """The data rows, all of the header's width, without empty rows and repeats of the header."""
    width, skipped, totals = len(header), Counter[str](), []
    for line, cells in records:
        if not (cells and cells[0].strip()) and not _filled(cells):
            skipped["empty rows"] += 1
            continue
        if len(cells) != width:
            if len(cells) < width or _filled(cells[width:]):
                raise _ragged((line, cells), width, separator, listener)
            del cells[width:]
        if cells[-1] == header[-1] and [cells[0].removeprefix("\ufeff"), *cells[1:]] == header:
            skipped["repeats of the header"] += 1
            continue
        if cells[0] in _TOTALS:
            totals.append(line)
        grid.lines.append(line)
        yield cells
    if totals and totals[0] == grid.lines[-1]:
        raise DataError(f"line {totals[0]} is a row of totals; remove it or, if not, move it up")
    for what, count in skipped.items():
        listener.assumed(f"{what} skipped: {count:,}")


def read_delimited(lines: Iterator[str], settings: Settings, listener: Listener) -> Grid:
    skip = (settings.header_line or 1) - 1
    lines = islice(lines, skip, None)
    head, separator = _head(lines), settings.delimiter
    if head and head[0].lower().startswith("sep=") and len(head[0].rstrip("\n")) == 5:
        separator, skip = separator or head[0][4], skip + 1  # Excel's way to state it
        del head[0]
    separator = separator or _separator(head)
    records = [(skip + line, cells) for line, cells in _sketch(head, separator)]
    if not records:
        raise DataError(
            f"there is no table in its first {_HEAD_LINES} lines"
            if _filled(head)
            else "there are no rows"
        )
    if settings.separator is None and any(len(cells) > 1 for _, cells in records):
        name = next((name for name, mark in SEPARATORS.items() if mark == separator), separator)
        listener.assumed(f"separator: {name}")
    elif settings.separator is None:
        separator = ","
    last, cells = _header(records, settings, listener)
    header = _trimmed(cells)
    if "\0" in "".join(header):
        option = listener.option("encoding", "utf-16-le")
        raise DataError(f"the file holds NUL bytes: it is not text, or it needs {option}")
    names = [unicodedata.normalize("NFC", name.strip()) for name in header]
    grid, skipped = Grid(names, expects_point=separator not in ";\t"), max(last, skip)
    rest = _records(chain(head[skipped - skip :], lines), separator, skipped)
    grid.rows = _rows(rest, header, grid, separator, listener)
    return grid
