"""Data frames and their series: pandas, polars, Arrow and whatever else narwhals knows."""

import re
from typing import Any

import narwhals.stable.v2 as nw
from narwhals.exceptions import DuplicateError

from exactree.data.cells import NANOSECONDS, Cells, TypedTimes, as_label, packed
from exactree.data.schema import Attribute, in_sorted_order
from exactree.errors import DataError

_PANDAS_INDEX = re.compile(r"__index_level_\d+__")  # the row names that pandas adds to Arrow's


def series_of(values: Any) -> list[Any] | None:
    """The columns of a frame, or a lone series in a list; None for anything else."""
    try:
        found = nw.from_native(values, pass_through=True, allow_series=True)
    except DuplicateError as error:
        raise DataError(f"column names: {' '.join(str(error).split())}") from None
    if isinstance(found, nw.LazyFrame):
        raise DataError("this frame is lazy; collect its rows first")
    if isinstance(found, nw.DataFrame):
        return [s for s in found.iter_columns() if not _PANDAS_INDEX.fullmatch(str(s.name))]
    return [found] if isinstance(found, nw.Series) else None


def declared(series: Any, name: str) -> Attribute | None:
    """The attribute that a column's type declares."""
    dtype = series.dtype
    if dtype in (nw.Date, nw.Datetime, nw.Duration):
        return Attribute(name, "duration" if dtype == nw.Duration else "date")
    if dtype not in (nw.Categorical, nw.Enum):
        return None
    if hasattr(getattr(series.to_native(), "dtype", None), "pyarrow_dtype"):  # it has no .cat
        series = nw.from_native(series.to_frame().to_arrow()[0], series_only=True)
    try:
        values = tuple(map(as_label, series.cat.get_categories().to_list()))
    except NotImplementedError:
        raise DataError(f"column {name!r} has categories of a type that cannot be read") from None
    if nw.is_ordered_categorical(series):
        return Attribute(name, "ordinal", values)
    # Outside pandas, unordered categories come in the order of the rows, which must not matter.
    is_chosen = series.implementation.is_pandas_like()
    return Attribute(name, "nominal", values if is_chosen else in_sorted_order(values))


def _typed_times(series: Any) -> TypedTimes:
    dtype, native = series.dtype, series.to_native()
    kind: Any = "duration" if dtype == nw.Duration else "date"
    if dtype == nw.Date:
        counts = cells(series.dt.timestamp("ms"))
        days = [int(ms) // 86_400_000 if ms is not None and ms == ms else None for ms in counts]
        return TypedTimes(kind, days, NANOSECONDS["D"])
    is_numpy = getattr(getattr(native, "array", None), "asi8", None) is not None
    counts = native.array.asi8.tolist() if is_numpy else cells(series.cast(nw.Int64))
    return TypedTimes(kind, counts, NANOSECONDS[dtype.time_unit])


def cells(series: Any) -> Cells:
    """A column's cells. Those that are missing are None, NaN or pandas' NA."""
    dtype = series.dtype
    if dtype in (nw.Date, nw.Datetime, nw.Duration):
        return _typed_times(series)
    native = series.to_native()
    is_numpy = hasattr(getattr(native, "dtype", None), "char")
    if is_numpy and (numbers := packed(native)) is not None:
        return numbers
    values: list[Any] = series.to_list()
    if series.implementation.is_pandas_like() and dtype != nw.String and series.null_count():
        missing = series.is_null().to_list()
        return [None if null else cell for cell, null in zip(values, missing, strict=True)]
    return values
