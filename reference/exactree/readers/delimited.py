"""CSV and TSV: the separator, and the rows below the header."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from exactree.data.listener import Listener
from exactree.errors import DataError
from exactree.readers.headers import Record, filled, find_header, repeats, trimmed
from exactree.readers.raw_table import RawTable
from exactree.readers.settings import SEPARATORS, Settings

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


def _head(lines: Iterator[str]) -> list[str]:
    head, size = [], 0
    for line in islice(lines, _HEAD_LINES):
        head.append(line)
        size += len(line)
        if size > _HEAD_CHARACTERS and len(head) > 5:
            break
    return head


def _lenient_rows(head: list[str], separator: str) -> list[Record]:
    """The head's rows that hold anything, read leniently: it may end inside a quoted cell."""
    reader, records = csv.reader(head, delimiter=separator, skipinitialspace=True), []
    with suppress(csv.Error):  # under a wrong separator, a cell may be past the csv module's limit
        for cells in reader:
            if filled(cells):
                records.append((reader.line_num, cells))
    return records


def _separator(head: list[str], listener: Listener) -> str:
    """The one that gives most rows the same width. A comma loses ties: it may be a decimal mark."""

    def agreement(name: str) -> tuple[int, int]:
        rows = _lenient_rows(head, SEPARATORS[name])
        widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    scores = {name: agreement(name) for name in ["tab", "semicolon", "comma", "bar"]}
    if scores[best := max(scores, key=scores.__getitem__)] == (0, 0):
        return ","
    listener.assumed(f"separator: {best}")
    return SEPARATORS[best]


def _ragged(record: Record, width: int, separator: str, listener: Listener) -> DataError:
    line, cells = record
    return DataError(
        f"line {line} has {len(cells)} cell{'s' * (len(cells) != 1)}, but the table has {width} "
        f"named column{'s' * (width != 1)}: {separator.join(cells)!r:.60}; correct it, or see "
        f"{listener.option('header_line', 'N')} and {listener.option('separator', 'X')}"
    )


def _rows(
    records: Iterator[Record], header: list[str], raw: RawTable, separator: str, listener: Listener
) -> Iterator[list[str]]:
    """The data rows, all of the header's width, without empty rows and repeats of the header."""
    width, skipped, totals = len(header), Counter[str](), []
    for line, cells in records:
        if not (cells and cells[0].strip()) and not filled(cells):
            skipped["empty rows"] += 1
            continue
        if len(cells) != width:
            if len(cells) < width or filled(cells[width:]):
                raise _ragged((line, cells), width, separator, listener)
            del cells[width:]
        if cells[-1] == header[-1] and repeats(cells, header):
            skipped["repeats of the header"] += 1
            continue
        if cells[0] in _TOTALS:
            totals.append(line)
        raw.lines.append(line)
        yield cells
    if totals and totals[0] == raw.lines[-1]:
        raise DataError(f"line {totals[0]} is a row of totals; remove it or, if not, move it up")
    for what, count in skipped.items():
        listener.assumed(f"{what} skipped: {count:,}")


def _stated_separator(line: str) -> str | None:
    """Excel's `sep=;` on a line of its own."""
    match = re.fullmatch(r'sep=([^"\n])\s*', line, re.IGNORECASE)
    return match and match[1]


def read_delimited(lines: Iterator[str], settings: Settings, listener: Listener) -> RawTable:
    skip = (settings.header_line or 1) - 1
    lines = islice(lines, skip, None)
    head = _head(lines)
    if stated := _stated_separator("".join(head[:1])):
        head, skip = head[1:], skip + 1
    separator = settings.delimiter or stated or _separator(head, listener)
    records = [(skip + line, cells) for line, cells in _lenient_rows(head, separator)]
    if not records:
        raise DataError("it does not begin with a table" if filled(head) else "there are no rows")
    last, cells = find_header(records, settings, listener)
    header, skipped = trimmed(cells), max(last, skip)
    if "\0" in "".join(header):
        option = listener.option("encoding", "utf-16-le")
        raise DataError(f"the file holds NUL bytes: it is not text, or it needs {option}")
    names = [unicodedata.normalize("NFC", name.strip()) for name in header]
    raw = RawTable(names, expects_point=separator not in ";\t")
    rest = _records(chain(head[skipped - skip :], lines), separator, skipped)
    raw.rows = _rows(rest, header, raw, separator, listener)
    return raw
