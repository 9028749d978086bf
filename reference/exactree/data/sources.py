"""Rows, arrays and data frames, seen alike as named columns of cells.

NumPy is recognised by its attributes. narwhals is loaded only for what may be a frame.
"""

from collections.abc import (
    Collection,
    Iterable,
    Iterator,
    Mapping,
    Sequence,
    Set,
    Sized,
    ValuesView,
)
from dataclasses import dataclass, field
from itertools import pairwise
from operator import itemgetter
from typing import Any

from exactree.capacity import require_table_fits
from exactree.data.cells import NANOSECONDS, Cells, TypedTimes, as_label, packed
from exactree.data.dataset import Dataset
from exactree.data.schema import Attribute, Label
from exactree.data.table import Table
from exactree.errors import DataError


@dataclass(frozen=True)
class Source:
    columns: list[Cells]
    size: int
    names: list[str] | None = None
    declared: dict[int, Attribute] = field(default_factory=dict)


def _is_array(values: Any) -> bool:
    return hasattr(values, "__array_interface__")


def _series(values: Any) -> list[Any] | None:
    if isinstance(values, Sequence | Iterator) or _is_array(values):
        return None
    from exactree.data import frames

    return frames.series_of(values)


def _vector(values: Any) -> Cells:
    """One column of an array."""
    dtype = values.dtype
    if hasattr(values, "mask") or not hasattr(dtype, "char"):
        return list(values.tolist())
    if (numbers := packed(values)) is not None:
        return numbers
    if dtype.char in "Mm":
        if (unit := dtype.name.partition("[")[2][:-1]) not in NANOSECONDS:  # such as months
            values, unit = values.astype(f"{dtype.char}8[us]"), "us"
        kind: Any = "date" if dtype.char == "M" else "duration"
        return TypedTimes(kind, values.astype("int64").tolist(), NANOSECONDS[unit])
    return list(values.tolist())


def _from_series(series: list[Any], wanted: Collection[str] | None = None) -> Source:
    """Only the `wanted` columns are read, if the frame has them all."""
    from exactree.data import frames

    size, labels = len(series[0]) if series else 0, [s.name for s in series]
    is_named = labels not in ([None], list(range(len(series))))  # pandas' default is no name
    names = [str(s.name) if is_named else f"x{j}" for j, s in enumerate(series)]
    columns = list(zip(series, names, strict=True))
    if wanted is not None and is_named and set(wanted) <= set(names):
        columns = [(s, name) for s, name in columns if name in wanted]
    require_table_fits(size, len(columns))
    declared = {j: a for j, column in enumerate(columns) if (a := frames.declared(*column))}
    cells = [frames.cells(s) for s, _ in columns]
    return Source(cells, size, [name for _, name in columns] if is_named else None, declared)


def column_of(values: Any, what: str) -> tuple[Cells, str | None, tuple[Label, ...] | None]:
    """The cells of a sequence, a series or a table of one column; its name; and its categories."""
    is_nested = isinstance(values, list | tuple) and {*map(type, values)} in ({list}, {tuple})
    is_ordered = isinstance(values, Iterable) and not isinstance(values, str | Mapping | Set)
    if (series := _series(values)) is not None:
        source = _from_series(series)
    elif getattr(values, "ndim", 1) == 2 or is_nested:
        source = source_of(values)
    elif not is_ordered or getattr(values, "ndim", 1) != 1:
        source = Source([], 0)
    else:
        is_integer = getattr(getattr(values, "dtype", None), "kind", None) in ("i", "u")
        if _is_array(values) and not is_integer:  # labels and weights stay integers
            cells = _vector(values)
        else:
            cells = list(getattr(values, "tolist", lambda: values)())
        categories = getattr(getattr(values, "dtype", None), "categories", None)
        return cells, None, None if categories is None else tuple(map(as_label, categories))
    if len(source.columns) != 1:
        raise DataError(f"{what} must be one column, with an entry for each row")
    categories = next((a.values for a in source.declared.values() if a.values), None)
    name = series[0].name if series else None
    return source.columns[0], name if isinstance(name, str) else None, categories


def require_one_order(**given: Any) -> None:
    """Rows are paired by position, which pandas' row labels must not contradict.  [DATA-4]"""
    indexes = [(what, part.index) for what, part in given.items() if hasattr(part, "iloc")]
    for (first, index), (what, other) in pairwise(indexes):
        if len(index) == len(other) and not index.equals(other) and set(index) == set(other):
            raise DataError(
                f"{what} has the index of {first} in another order; pass {what}.loc[{first}.index] "
                f"to pair the rows by label, or {what}.to_numpy() to pair them by position"
            )


def _from_array(matrix: Any) -> Source:
    if matrix.ndim == 1 and (names := getattr(matrix.dtype, "names", None)):
        require_table_fits(len(matrix), len(names))
        return Source([_vector(matrix[name]) for name in names], len(matrix), list(names))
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
    if hasattr(rows[0], "keys"):  # a mapping, or a row of a frame
        return _from_mappings([dict(row) if hasattr(row, "iloc") else row for row in rows])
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
        table.columns[j] if attribute.kind == "numeric" else table.cells(j)
        for j, attribute in enumerate(table.attributes)
    ]
    names = [attribute.name for attribute in table.attributes]
    return Source(columns, len(table), names, dict(enumerate(table.attributes)))


def source_of(X: Any, wanted: Collection[str] | None = None) -> Source:
    """The columns of whatever the user passed as X. An unknown table is refused.  [DATA-4]"""
    if isinstance(X, Dataset | Table):
        return _from_table(X.table if isinstance(X, Dataset) else X)
    if hasattr(X, "toarray"):
        require_table_fits(*X.shape)
        return _from_array(X.toarray())
    if (series := _series(X)) is not None:
        if len(shape := getattr(X, "shape", ())) == 2:
            return _from_series(series, wanted)
        raise DataError(f"X must have rows and columns, but its shape is {shape}")
    is_table = any(hasattr(X, name) for name in ("columns", "schema"))  # it may yield its columns
    if hasattr(X, "ndim") and not is_table:
        return _from_array(X.A if hasattr(X, "A1") else X)  # a column of numpy.matrix stays 2-D
    is_rows = isinstance(X, Sequence | Iterator | ValuesView) and not isinstance(X, str | bytes)
    if is_table or not is_rows:
        raise DataError(
            "X must be rows, an array, or a frame of pandas, polars or Arrow, "
            f"not {type(X).__name__}; read a file with exactree.read_table"
        )
    return _from_rows(list(X))
