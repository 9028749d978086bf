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
from exactree.data.spellings import first_few
from exactree.errors import DataError, ExactreeError, OptionError
from exactree.readers.delimited import read_delimited
from exactree.readers.raw_table import RawTable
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


def _rows(file: IO[bytes], name: str | None, listener: Listener, data_only: bool) -> Iterator[Any]:
    with closing(openpyxl.load_workbook(file, read_only=True, data_only=data_only)) as book:
        sheet, width = _sheet(book, name, listener), 0
        sheet.reset_dimensions()  # some programs state a size that is too small
        for count, row in enumerate(sheet.iter_rows(), 1):
            require_table_fits(count, width := max(width, len(row)))
            yield row


def _cells(file: IO[bytes], name: str | None, listener: Listener) -> list[list[Any]]:
    """A sheet that has formulas is read twice: one with no stored value would pass for a gap."""
    rows, formulas = [], []
    for row in _rows(file, name, listener, False):
        rows.append([cell.value for cell in row])
        formulas.append([j for j, cell in enumerate(row) if cell.data_type == "f"])
    for i, row in enumerate(_rows(file, name, Listener(), True) if any(formulas) else ()):
        for j in formulas[i]:
            if row[j].value is None and row[j].data_type == "n":
                raise DataError(
                    f"the formula in {row[j].coordinate} was never computed; "
                    "open the workbook in a spreadsheet program, and save it"
                )
        rows[i] = [cell.value for cell in row]
    return rows


def _text(cell: Any, decimal: str) -> str:
    return as_text(cell).replace(".", decimal) if isinstance(cell, float) else as_text(cell)


def _lines(rows: list[list[Any]], decimal: str) -> Iterator[str]:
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
