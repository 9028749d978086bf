"""The user's X, y and weights as a checked `Dataset`."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from exactree.data import times
from exactree.data.cells import (
    Cells,
    Integers,
    TypedTimes,
    as_label,
    as_text,
    bad_cell,
    distinct,
    encode,
    encode_values,
    plain,
    text_column,
)
from exactree.data.dataset import Dataset
from exactree.data.inference import inferred_kind, refuse_measurement, refuse_numbering
from exactree.data.listener import InMemoryListener
from exactree.data.schema import Attribute, Kind, Label, Schema, default_names
from exactree.data.sources import Source, column_of, source_of
from exactree.data.table import Table
from exactree.errors import DataError, ExactreeError
from exactree.exact import Rational, rational

Column = str | int


def column_index(column: Column, names: Sequence[str]) -> int:
    """Find a column by its name or its position."""
    if column in names:
        return names.index(column)
    if not isinstance(column, str) and column in range(len(names)):
        return column
    raise DataError(f"there is no column {column!r}; the columns are {', '.join(names[:20])}")


def listed(entries: Column | Iterable[Column]) -> list[Column]:
    """A setting that takes one entry or several."""
    is_several = isinstance(entries, Iterable) and not isinstance(entries, str)
    return list(entries) if is_several else [entries]  # type: ignore[arg-type, list-item]


def _texts(cells: Cells) -> list[str]:
    gap = next(cell for cell in cells if type(cell) is not str)  # as a rule, one object throughout
    text = as_text(gap)
    return [c if type(c) is str else text if c is gap else as_text(c) for c in cells]


def _kind(cells: Cells, name: str) -> Kind:
    if isinstance(cells, array | Integers | TypedTimes):
        return cells.kind if isinstance(cells, TypedTimes) else "numeric"
    types = set(map(type, cells))
    if any(issubclass(kind, str) for kind in types):  # it may yet spell numbers
        column = text_column(cells if types == {str} else _texts(cells), name)
        if (kind := inferred_kind(column)) in ("date", "duration"):
            column.seconds(kind)  # an error here can still suggest another kind
        return kind
    first = next((cell for cell in map(plain, cells) if cell is not None), None)
    return "nominal" if isinstance(first, str | bool) else times.kind_of(first) or "numeric"


def infer_attribute(cells: Cells, name: str) -> Attribute:
    """A column that nobody declared. Names among numbers are a mistake, not a kind.  [DATA-4]"""
    if (kind := _kind(cells, name)) != "nominal":
        return Attribute(name, kind)
    values = distinct(cells, name)
    if any(not isinstance(value, str | bool) for value in values):
        row = next(row for row, cell in enumerate(cells) if isinstance(plain(cell), str | bool))
        problem = (
            f"stands among numbers; correct it, or {InMemoryListener().advice('nominal', name)}"
        )
        raise bad_cell(row, name, cells[row], problem)
    return Attribute(name, kind, values)


def _declared(
    source: Source,
    names: Sequence[str],
    nominal: Column | Iterable[Column],
    numeric: Column | Iterable[Column],
    ordinal: Mapping[Column, Sequence[Label]],
) -> list[Attribute | None]:
    """The caller's kinds, or else those of the columns' own types."""
    if len(names) != len(source.columns):
        raise DataError(f"there are {len(names)} names for {len(source.columns)} columns")
    known = list(map(source.declared.get, source.names or default_names(len(names))))
    for j in (column_index(column, names) for column in listed(nominal)):
        known[j] = Attribute(names[j], "nominal", distinct(source.columns[j], names[j]))
    for j in (column_index(column, names) for column in listed(numeric)):
        known[j] = Attribute(names[j])
    for column, order in ordinal.items():
        j = column_index(column, names)
        known[j] = Attribute(names[j], "ordinal", tuple(map(as_label, order)))
    return [own and replace(own, name=name) for own, name in zip(known, names, strict=True)]


def _table(source: Source, names: Sequence[str], declared: Sequence[Attribute | None]) -> Table:
    attributes, columns = [], []
    for cells, name, own in zip(source.columns, names, declared, strict=True):
        attributes.append(own or infer_attribute(cells, name))
        columns.append(encode(cells, attributes[-1]))
        if own is None and attributes[-1].kind == "numeric":
            refuse_numbering(name, columns[-1], InMemoryListener())
    return Table(tuple(attributes), tuple(columns), source.size)


def _label_codes(source: Source, cells: Cells, target: Attribute) -> Sequence[Any]:
    """Each row's class, or NaN if it has none; or each row's number, if there are no classes."""
    if not source.size:
        raise DataError("there are no rows")
    if not source.columns:
        raise DataError("there are no columns besides the target")
    if len(cells) != source.size:
        raise DataError(f"there are {len(cells):,} labels for {source.size:,} rows")
    if target.values:
        return encode_values(cells, target, allow_unseen=False)
    measured = encode(cells, Attribute(target.name))
    for row in (row for row, value in enumerate(measured) if value != value):
        raise DataError(f"row {row + 1}: the target is missing")
    return measured


def _blanked(source: Source, codes: Sequence[float]) -> Source:
    """No cell of a row without a label is read. The rows keep their numbers, for any error."""
    if (total := sum(codes)) == total:
        return source

    def blanked(cells: Cells) -> Cells:
        if isinstance(cells, TypedTimes):
            return replace(cells, counts=blanked(cells.counts))
        return [cell if code == code else None for cell, code in zip(cells, codes, strict=True)]

    return replace(source, columns=list(map(blanked, source.columns)))


def _weight(cell: Any, row: int) -> Rational:
    try:
        return rational(plain(cell))
    except ExactreeError:
        raise DataError(f"row {row + 1}: the weight {cell!r} is not a finite number") from None


def _weighted(data: Dataset, weights: Any) -> Dataset:
    if weights is None:
        return data
    cells, _, _ = column_of(weights, "weights")
    return data.weighted([_weight(cell, row) for row, cell in enumerate(cells)])


def _dataset(
    table: Table, target: Attribute, codes: Sequence[Any], X: Any, weights: Any
) -> Dataset:
    """The rows that have a label, with their weights.  [DATA-2]"""
    data = Dataset(table, target.values, codes, target.name)
    if not target.values:
        data = replace(data, labels=[0] * len(table), measured=codes)
    if isinstance(X, Dataset):
        data = replace(data, weights=X.weights, scale=X.scale)
    data = _weighted(data, weights)
    if isinstance(sum(data.labels), int):
        return data
    rows = [row for row, code in enumerate(codes) if code == code]
    if not any(map(data.weight, rows)):
        raise DataError("every label is missing, or has a weight of zero")
    InMemoryListener().unlabelled(len(data) - len(rows), len(data))
    return data.take(rows)


def _labels_of(X: Any, y: Any) -> tuple[Cells, str | None, tuple[Label, ...] | None]:
    if isinstance(X, Dataset):
        if y is not None:
            raise DataError("a Dataset has its own labels, so y must not be given")
        return X.y, X.target, () if X.schema.is_numeric else None
    if y is None:
        raise DataError("the labels y are needed, unless X is a Dataset")
    return column_of(y, "y")


def _infer_classes(cells: Cells, target: str) -> tuple[Label, ...]:
    """The classes that occur, unless they look like measurements.  [DATA-4]"""
    classes = distinct(cells, target)
    if len(cells) and not classes:
        raise DataError("every label is missing")
    refuse_measurement(target, classes, len(cells), InMemoryListener())
    return classes


def as_dataset(
    X: Any,
    y: Any = None,
    weights: Any = None,
    *,
    names: Sequence[str] | None = None,
    nominal: Column | Iterable[Column] = (),
    numeric: Column | Iterable[Column] = (),
    ordinal: Mapping[Column, Sequence[Label]] | None = None,
    classes: Sequence[Label] | None = None,
) -> Dataset:
    """Make training data from rows, an array or a data frame.  [DATA-4]

    A column's kind is inferred, unless `nominal` or `numeric` lists it or `ordinal` gives the
    order of its values. `classes` declares the order of the classes; if empty, y is numbers.
    """
    declares = names or listed(nominal) or listed(numeric) or ordinal or classes is not None
    if isinstance(X, Dataset) and y is None and not declares:
        return _weighted(X, weights)
    source, (cells, name, categories) = source_of(X), _labels_of(X, y)
    name = name or "class"
    if classes is None:
        classes = _infer_classes(cells, name) if categories is None else categories
    target = Attribute(name, "nominal", Schema((), tuple(map(as_label, classes)), name).classes)
    codes = _label_codes(source, cells, target)
    source = _blanked(source, codes)
    names = list(names or source.names or default_names(len(source.columns)))
    table = _table(source, names, _declared(source, names, nominal, numeric, ordinal or {}))
    Schema(table.attributes, ())  # refuses two columns of one name
    return _dataset(table, target, codes, X, weights)


def _matched(X: Any, attributes: Sequence[Attribute]) -> Source:
    """A tree's columns: by name where both sides have names, and otherwise by position."""
    wanted = [attribute.name for attribute in attributes]
    source = source_of(X, set(wanted))
    if not source.size and not source.columns:
        return Source([[] for _ in attributes], 0)
    if source.names is not None:
        by_name = dict(zip(source.names, source.columns, strict=True))
        absent = [name for name in wanted if name not in by_name]
        if not absent:
            return Source([by_name[name] for name in wanted], source.size)
        if all(names != default_names(len(names)) for names in (wanted, source.names)):
            raise DataError(f"the tree needs the column {absent[0]!r}, which the data lacks")
    if len(source.columns) != len(wanted):
        raise DataError(f"the tree has {len(wanted)} columns, the data has {len(source.columns)}")
    return source


def _own_table(X: Any, attributes: tuple[Attribute, ...]) -> Table | None:
    table = X.table if isinstance(X, Dataset) else X
    return table if isinstance(table, Table) and table.attributes == attributes else None


def _encoded(
    source: Source, attributes: tuple[Attribute, ...], allow_unseen: bool, single_precision: bool
) -> Table:
    columns = tuple(
        encode(cells, attribute, allow_unseen=allow_unseen, single_precision=single_precision)
        for cells, attribute in zip(source.columns, attributes, strict=True)
    )
    return Table(attributes, columns, source.size)


def as_table(
    X: Any,
    attributes: tuple[Attribute, ...],
    *,
    allow_unseen: bool = True,
    single_precision: bool = False,
) -> Table:
    """Read rows as a tree's own columns and kinds.  [DATA-4]

    With `single_precision`, a numeric column takes what scikit-learn would cast: an integer that
    no double holds, and typed dates as the counts of their own unit.
    """
    if (table := _own_table(X, attributes)) is not None:
        return table
    return _encoded(_matched(X, attributes), attributes, allow_unseen, single_precision)


def conformed(
    schema: Schema,
    X: Any,
    y: Any = None,
    weights: Any = None,
    *,
    allow_unseen: bool = False,
    single_precision: bool = False,
) -> Dataset:
    """Read training data under a tree's schema, or say where it does not fit.  [DATA-4]"""
    attributes, target = schema.attributes, Attribute(schema.target, "nominal", schema.classes)
    table = _own_table(X, attributes)
    source = _matched(X, attributes) if table is None else Source([*table.columns], len(table))
    codes = _label_codes(source, _labels_of(X, y)[0], target)
    if table is None:
        table = _encoded(_blanked(source, codes), attributes, allow_unseen, single_precision)
    return _dataset(table, target, codes, X, weights)
