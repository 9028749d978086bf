"""Rows, arrays and data frames, seen alike as named columns of cells.

NumPy and pandas are recognised by their attributes and never imported.
"""

from array import array
from collections.abc import Iterable, Mapping, Sized
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from exactree.capacity import require_table_fits
from exactree.data.cells import Cells
from exactree.data.dataset import Dataset
from exactree.data.schema import Attribute
from exactree.data.table import Table
from exactree.errors import DataError


@dataclass(frozen=True)
class Source:
    columns: list[Cells]
    size: int
    names: list[str] | None = None
    declared: dict[str, Attribute] = field(default_factory=dict)


def cells_of(values: Any, what: str) -> Cells:
    """A list, a one-dimensional array or a series as plain cells."""
    if getattr(values, "ndim", 1) != 1 or isinstance(values, str | Mapping):
        raise DataError(f"{what} must be one-dimensional, with an entry for each row")
    if hasattr(values, "isna"):
        absent = values.isna().tolist()
        return [None if gap else cell for cell, gap in zip(values.tolist(), absent, strict=True)]
    if not isinstance(values, Iterable):
        raise DataError(f"{what} must be a sequence, not {type(values).__name__}")
    return list(values.tolist() if hasattr(values, "tolist") else values)


def declared_categories(series: Any, name: str) -> Attribute | None:
    """The attribute that a pandas categorical declares."""
    categories = getattr(getattr(series, "dtype", None), "categories", None)
    if categories is None:
        return None
    kind = "ordinal" if series.dtype.ordered else "nominal"
    return Attribute(name, kind, tuple(categories.tolist()))  # type: ignore[arg-type]


def _vector(values: Any) -> Cells:
    """One column of an array or a frame. Floats are copied as bytes, without boxing each."""
    is_plain_float = getattr(values.dtype, "char", None) in {"e", "f", "d"}
    if is_plain_float and not hasattr(values, "mask"):
        return array("d", values.__array__().astype("float64").tobytes())
    return cells_of(values, "a column")


def _from_frame(frame: Any) -> Source:
    require_table_fits(*frame.shape)
    series = [frame.iloc[:, j] for j in range(frame.shape[1])]
    is_named = any(isinstance(name, str) for name in frame.columns)
    names = [str(name) if is_named else f"x{j}" for j, name in enumerate(frame.columns)]
    declared = {a.name: a for a in map(declared_categories, series, names) if a is not None}
    return Source(list(map(_vector, series)), len(frame), names if is_named else None, declared)


def _from_array(matrix: Any) -> Source:
    if matrix.ndim != 2:
        raise DataError(f"X must have rows and columns, but its shape is {matrix.shape}")
    require_table_fits(*matrix.shape)
    return Source([_vector(matrix[:, j]) for j in range(matrix.shape[1])], len(matrix))


def _from_mappings(rows: list[Any]) -> Source:
    keys = rows[0].keys()
    for index, row in enumerate(rows):
        if not isinstance(row, Mapping) or row.keys() != keys:
            raise DataError(f"row {index + 1} does not have the keys of row 1, {list(keys)}")
    return Source([[row[key] for row in rows] for key in keys], len(rows), list(map(str, keys)))


def _from_rows(rows: list[Any]) -> Source:
    if not rows:
        return Source([], 0)
    if isinstance(rows[0], Mapping):
        return _from_mappings(rows)
    for kind in set(map(type, rows)):
        if issubclass(kind, str | bytes | Mapping | set) or not issubclass(kind, Sized):
            index = list(map(type, rows)).index(kind)
            raise DataError(f"row {index + 1} is {rows[index]!r:.60}, not a sequence of values")
    width = len(rows[0])
    require_table_fits(len(rows), width)
    if set(map(len, rows)) != {width}:
        index = next(index for index, row in enumerate(rows) if len(row) != width)
        raise DataError(f"row {index + 1} has {len(rows[index])} values, but row 1 has {width}")
    return Source([list(map(itemgetter(j), rows)) for j in range(width)], len(rows))


def _from_table(table: Table) -> Source:
    columns: list[Cells] = [
        table.columns[j] if attribute.is_numeric else table.cells(j)
        for j, attribute in enumerate(table.attributes)
    ]
    declared = {attribute.name: attribute for attribute in table.attributes}
    return Source(columns, len(table), list(declared), declared)


def source_of(X: Any) -> Source:
    """The columns of whatever the user passed as X.  [DATA-4]"""
    if isinstance(X, Dataset | Table):
        return _from_table(X.table if isinstance(X, Dataset) else X)
    if hasattr(X, "iloc") and X.ndim == 2:
        return _from_frame(X)
    if hasattr(X, "toarray"):
        require_table_fits(*X.shape)
        return _from_array(X.toarray())
    if hasattr(X, "ndim"):
        return _from_array(X.A if hasattr(X, "A1") else X)  # a column of numpy.matrix stays 2-D
    if isinstance(X, str | bytes | Mapping) or not isinstance(X, Iterable):
        raise DataError(
            f"X must be rows, an array or a data frame, not {type(X).__name__}; "
            "read a file with exactree.read_table"
        )
    return _from_rows(list(X))
