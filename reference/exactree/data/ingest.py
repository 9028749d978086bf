"""The user's X, y and weights as a checked `Dataset`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from exactree.capacity import IDENTIFIER_ROWS
from exactree.data.cells import Cells, distinct, encode, encode_values, looks_nominal, plain
from exactree.data.dataset import Dataset
from exactree.data.schema import Attribute, Label, Schema, default_names
from exactree.data.sources import Source, cells_of, declared_categories, source_of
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


def infer_attribute(cells: Cells, name: str) -> Attribute:
    """The kind of a column that nobody declared.  [DATA-4]"""
    if not looks_nominal(cells, name):
        return Attribute(name)
    values = distinct(cells, name)
    if len(values) == len(cells) >= IDENTIFIER_ROWS:
        raise DataError(
            f"column {name!r} has a different value in each of its {len(cells):,} rows, like an "
            "identifier; leave it out, or declare it nominal to keep it"
        )
    return Attribute(name, "nominal", values)


def _attributes(
    source: Source,
    names: Sequence[str],
    nominal: Iterable[Column],
    ordinal: Mapping[Column, Sequence[Label]],
) -> tuple[Attribute, ...]:
    if len(names) != len(source.columns):
        raise DataError(f"there are {len(names)} names for {len(source.columns)} columns")
    known = dict(enumerate(map(source.declared.get, source.names or default_names(len(names)))))
    for j in (column_index(column, names) for column in nominal):
        known[j] = Attribute(names[j], "nominal", distinct(source.columns[j], names[j]))
    for column, order in ordinal.items():
        j = column_index(column, names)
        known[j] = Attribute(names[j], "ordinal", tuple(map(plain, order)))
    return tuple(
        replace(declared, name=name) if declared else infer_attribute(cells, name)
        for declared, name, cells in zip(known.values(), names, source.columns, strict=True)
    )


def infer_classes(cells: Cells, target: str) -> tuple[Label, ...]:
    """The classes that occur, unless they look like measurements.  [DATA-4]"""
    classes = distinct(cells, target)
    if not classes and len(cells):
        raise DataError("every label is missing")
    is_continuous = any(isinstance(value, float) and not value.is_integer() for value in classes)
    if is_continuous and len(classes) > 20:
        raise DataError(
            f"the target {target!r} holds {len(classes):,} different numbers, like a measurement; "
            "exactree classifies, so choose another target or bin this one"
        )
    return classes


def _labelled(table: Table, cells: Cells, schema: Schema) -> Dataset:
    if not len(table):
        raise DataError("there are no rows")
    if not table.attributes:
        raise DataError("there are no columns besides the target")
    if len(cells) != len(table):
        raise DataError(f"there are {len(cells):,} labels for {len(table):,} rows")
    if schema.is_numeric:
        measured = encode(cells, Attribute(schema.target))
        for row in (row for row, value in enumerate(measured) if value != value):
            raise DataError(f"row {row + 1}: the target is missing")
        return Dataset(table, (), [0] * len(table), schema.target, measured=measured)
    target = Attribute(schema.target, "nominal", schema.classes)
    labels: list[Any] = encode_values(cells, target, allow_unseen=False)
    if not isinstance(sum(labels), int):
        row = next(row for row, label in enumerate(labels) if label != label)
        raise DataError(f"row {row + 1}: the label is missing")
    return Dataset(table, schema.classes, labels, schema.target)


def _weight(cell: Any, row: int) -> Rational:
    try:
        return rational(plain(cell))
    except ExactreeError:
        raise DataError(f"row {row + 1}: the weight {cell!r} is not a finite number") from None


def _weighted(data: Dataset, weights: Any) -> Dataset:
    if weights is None:
        return data
    cells = cells_of(weights, "weights")
    return data.weighted([_weight(cell, row) for row, cell in enumerate(cells)])


def _label_cells(X: Any, y: Any) -> Cells:
    if isinstance(X, Dataset):
        if y is not None:
            raise DataError("a Dataset has its own labels, so y must not be given")
        return X.y
    if y is None:
        raise DataError("the labels y are needed, unless X is a Dataset")
    return cells_of(y, "y")


def as_dataset(
    X: Any,
    y: Any = None,
    weights: Any = None,
    *,
    names: Sequence[str] | None = None,
    nominal: Iterable[Column] = (),
    ordinal: Mapping[Column, Sequence[Label]] | None = None,
    classes: Sequence[Label] | None = None,
) -> Dataset:
    """Make training data from rows, an array or a data frame.  [DATA-4]

    Text is nominal and numbers are numeric, unless `nominal` lists the column or `ordinal` gives
    the order of its values. `classes` declares the order of the classes.
    """
    if (
        isinstance(X, Dataset)
        and y is None
        and classes is None
        and not (names or nominal or ordinal)
    ):
        return _weighted(X, weights)
    source, cells = source_of(X), _label_cells(X, y)
    names = list(names or source.names or default_names(len(source.columns)))
    attributes = _attributes(source, names, nominal, ordinal or {})
    table = Table(attributes, tuple(map(encode, source.columns, attributes)), source.size)
    name = X.target if isinstance(X, Dataset) else getattr(y, "name", None)
    target = name if isinstance(name, str) else "class"
    if classes is None:
        declared = declared_categories(y, target)
        classes = declared.values if declared else infer_classes(cells, target)
    data = _labelled(table, cells, Schema(attributes, tuple(map(plain, classes)), target))
    return _weighted(_keeping_weights(data, X), weights)


def _keeping_weights(data: Dataset, X: Any) -> Dataset:
    return replace(data, weights=X.weights, scale=X.scale) if isinstance(X, Dataset) else data


def _matched(source: Source, attributes: Sequence[Attribute]) -> list[Cells]:
    """A tree's columns: by name where both sides have names, and otherwise by position."""
    wanted = [attribute.name for attribute in attributes]
    if not source.size and not source.columns:
        return [[] for _ in attributes]
    if source.names is not None:
        by_name = dict(zip(source.names, source.columns, strict=True))
        absent = [name for name in wanted if name not in by_name]
        if not absent:
            return [by_name[name] for name in wanted]
        if all(names != default_names(len(names)) for names in (wanted, source.names)):
            raise DataError(f"the tree needs the column {absent[0]!r}, which the data lacks")
    if len(source.columns) != len(wanted):
        raise DataError(f"the tree has {len(wanted)} columns, the data has {len(source.columns)}")
    return source.columns


def as_table(X: Any, attributes: tuple[Attribute, ...], *, allow_unseen: bool = True) -> Table:
    """Read rows as a tree's own columns and kinds.  [DATA-4]"""
    table = X.table if isinstance(X, Dataset) else X
    if isinstance(table, Table) and table.attributes == attributes:
        return table
    source = source_of(X)
    columns = tuple(
        encode(cells, attribute, allow_unseen=allow_unseen)
        for cells, attribute in zip(_matched(source, attributes), attributes, strict=True)
    )
    return Table(attributes, columns, source.size)


def conformed(
    schema: Schema, X: Any, y: Any = None, weights: Any = None, *, allow_unseen: bool = False
) -> Dataset:
    """Read training data under a tree's schema, or say where it does not fit.  [DATA-4]"""
    table = as_table(X, schema.attributes, allow_unseen=allow_unseen)
    return _weighted(_keeping_weights(_labelled(table, _label_cells(X, y), schema), X), weights)
