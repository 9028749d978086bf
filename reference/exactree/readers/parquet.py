"""Parquet, through pyarrow. Its types declare what they do in a frame."""

from collections.abc import Iterator
from typing import IO, Any

import narwhals.stable.v2 as nw

from exactree.capacity import require_table_fits
from exactree.data import Attribute, frames
from exactree.data.cells import as_text, distinct
from exactree.errors import DataError
from exactree.readers.raw_table import RawTable

try:
    import pyarrow
    import pyarrow.parquet
except ImportError:
    raise ImportError('a Parquet file needs pyarrow: pip install ".[parquet]"') from None

_BLOCK_ROWS = 10_000


def _declared(series: Any) -> Attribute | None:
    kind, name = series.to_native().type, series.name
    if pyarrow.types.is_boolean(kind):
        return Attribute(name, "nominal", distinct(series.unique().to_list(), name))
    is_text = "string" in str(kind).partition("<")[0]
    return Attribute(name, "nominal") if is_text else frames.declared(series, name)


def _texts(series: Any, decimal: str) -> list[str]:
    cells = frames.cells(series)
    if series.dtype.is_numeric():
        return ["" if cell is None else str(cell).replace(".", decimal) for cell in cells]
    return list(map(as_text, cells))


def _rows(columns: list[Any], raw: RawTable) -> Iterator[list[str]]:
    for start in range(0, raw.line_count, _BLOCK_ROWS):
        block = [
            _texts(series[start : start + _BLOCK_ROWS], raw.decimal or ".") for series in columns
        ]
        for line, cells in enumerate(zip(*block, strict=True), start + 1):
            raw.lines.append(line)
            yield list(cells)


def read_parquet(file: IO[bytes], decimal: str | None) -> RawTable:
    try:
        stored = pyarrow.parquet.ParquetFile(file)
        require_table_fits(stored.metadata.num_rows, stored.metadata.num_columns)
        table = stored.read()
    except (pyarrow.ArrowException, OSError) as error:
        raise DataError(f"the Parquet file cannot be read: {error}") from None
    # pandas stores its index last, where it would pass for the target. In a CSV file it is first.
    index = (table.schema.pandas_metadata or {}).get("index_columns", ())
    columns = sorted(frames.series_of(table) or [], key=lambda series: series.name not in index)
    raw = RawTable([series.name for series in columns], line_count=len(table), place="row")
    raw.declared = {j: own for j, own in enumerate(map(_declared, columns)) if own is not None}
    raw.nested = {j for j, s in enumerate(columns) if s.dtype.is_nested() or s.dtype == nw.Binary}
    raw.decimal, raw.missing = decimal or ".", frozenset([""])
    raw.rows = _rows(columns, raw)
    return raw
