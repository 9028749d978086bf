"""A sheet of an Excel workbook, through openpyxl. It is read like the CSV that it would save."""

import csv
import io
import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import IO, Any

from exactree.capacity import require_table_fits
from exactree.data.cells import as_text
from exactree.data.listener import Listener
from exactree.errors import DataError, ExactreeError, OptionError
from exactree.readers.delimited import read_delimited
from exactree.readers.raw_table import RawTable
from exactree.readers.roles import first_few
from exactree.readers.settings import Settings

try:
    import openpyxl
except ImportError:
    raise ImportError('an Excel file needs openpyxl: pip install ".[xlsx]"') from None


def _sheet(book: Any, name: str | None, listener: Listener) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if name is None:
        name = next(title for title, sheet in sheets.items() if sheet.sheet_state == "visible")
        if len(sheets) > 1:
            listener.assumed(f"sheet: {name}, of {first_few(sheets)}")
    if name not in sheets:
        raise OptionError(f"there is no sheet {name!r}; the sheets are {first_few(sheets)}")
    return sheets[name]


def _cells(file: IO[bytes], name: str | None, listener: Listener) -> list[tuple[Any, ...]]:
    with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
        sheet, rows, width = _sheet(book, name, listener), [], 0
        sheet.reset_dimensions()  # some programs state a size that is too small
        for row in sheet.iter_rows(values_only=True):
            rows.append(row)
            require_table_fits(len(rows), width := max(width, len(row)))
        return rows


def _text(cell: Any, decimal: str) -> str:
    return as_text(cell).replace(".", decimal) if isinstance(cell, float) else as_text(cell)


def _lines(rows: list[tuple[Any, ...]], decimal: str) -> Iterator[str]:
    width = max(map(len, rows), default=0)
    for row in rows:
        cells = [_text(cell, decimal) for cell in row]
        csv.writer(line := io.StringIO()).writerow(cells + [""] * (width - len(row)))
        yield line.getvalue()


def read_workbook(file: IO[bytes], settings: Settings, listener: Listener) -> RawTable:
    try:
        with warnings.catch_warnings(action="ignore"):  # they concern styles
            rows = _cells(file, settings.sheet, listener)
    except (ExactreeError, MemoryError):
        raise
    except Exception as error:  # openpyxl has no class of its own for a damaged file
        raise DataError(f"this zip archive is no .xlsx workbook, or is damaged: {error}") from None
    decimal = settings.decimal or "."  # of the numbers that are held as text
    raw = read_delimited(_lines(rows, decimal), replace(settings, separator=","), listener)
    raw.decimal, raw.line_count = decimal, len(rows)
    return raw
