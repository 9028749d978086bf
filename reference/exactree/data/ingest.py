"""The user's X, y and weights as a checked `Dataset`."""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from decimal import Decimal
from functools import partial
from numbers import Number
from typing import Any

from exactree.data import times
from exactree.data.cells import (
    Cells,
    Integers,
    TypedTimes,
    as_label,
    as_text,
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
from exactree.data.sources import Source, column_of, require_one_order, source_of
from exactree.data.spellings import first_few
from exactree.data.table import Table
from exactree.errors import DataError, ExactreeError, OptionError
from exactree.exact import Rational, rational

Column = str | int


def column_index(column: Column, names: Sequence[str]) -> int:
    """Find a column by its name or its position."""
    if type(column := plain(column)) is int and column in range(-len(names), len(names)):
        return column % len(names)
    if str(column) in names:
        return names.index(str(column))
    raise DataError(f"there is no column {column!r:.60}; the columns are {first_few(names)}")


def listed(entries: Column | Iterable[Column] | None) -> list[Column]:
    """A setting that takes one entry or several."""
    if isinstance(entries, Iterable) and not isinstance(entries, str):
        return list(entries)
    return [] if entries is None else [entries]


def declared_kinds(
    names: Sequence[str],
    nominal: set[int],
    numeric: set[int],
    ordinal: Mapping[Column, Sequence[Label]] | None,
    index: Callable[[Column], int],
) -> dict[int, Attribute]:
    """The caller's numeric and ordinal columns. No column may be of two kinds.  [DATA-1]"""
    ordinal = {} if ordinal is None else ordinal
    if not isinstance(ordinal, Mapping) or any(isinstance(o, Set) for o in ordinal.values()):
        raise OptionError("ordinal gives each column's values in order, as in {'size': ['S', 'L']}")
    orders = {index(column): tuple(map(as_label, order)) for column, order in ordinal.items()}
    for j in (numeric & nominal) | (orders.keys() & (numeric | nominal)):
        raise OptionError(f"column {names[j]!r} is declared to be of two kinds")
    declared = {j: Attribute(names[j], "ordinal", order) for j, order in orders.items()}
    return declared | {j: Attribute(names[j]) for j in numeric}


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
        numeric = {kind for kind in types - {bool} if issubclass(kind, Number)}
        if numeric and any(cell == cell for cell in cells if type(cell) in numeric):
            column.reread_as("either")  # its source did not type it as text
        if (kind := inferred_kind(column)) in ("date", "duration"):
            column.seconds(kind)  # an error here can still suggest another kind
        return kind
    known = (cell for cell in map(plain, cells) if cell is not None)
    if isinstance(first := next(known, None), bool):
        return "nominal" if all(isinstance(cell, bool) for cell in known) else "numeric"
    return times.kind_of(first) or "numeric"


def _table(
    source: Source, names: Sequence[str], nominal: set[int], declared: Mapping[int, Attribute]
) -> Table:
    """Each column's kind is the caller's, or else its type's, or else inferred.  [DATA-4]"""
    attributes, columns = [], []
    for j, (cells, name) in enumerate(zip(source.columns, names, strict=True)):
        own = None if j in nominal else declared.get(j, source.declared.get(j))
        kind = own.kind if own else "nominal" if j in nominal else _kind(cells, name)
        values = own.values if own else distinct(cells, name) if kind == "nominal" else ()
        attributes.append(Attribute(name, kind, values))
        columns.append(encode(cells, attributes[-1]))
        if own is None and kind == "numeric":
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
        return rational(cell if isinstance(cell, Decimal) else plain(cell))
    except ExactreeError:
        raise DataError(f"row {row + 1}: the weight {cell!r} is not a finite number") from None


def _weighted(data: Dataset, weights: Any) -> Dataset:
    if weights is None:
        return data
    cells = column_of(weights, "weights")[0]
    unread = {row for row, label in enumerate(data.labels) if label != label}
    return data.weighted([0 if row in unread else _weight(c, row) for row, c in enumerate(cells)])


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


def _labels_of(X: Any, y: Any, weights: Any) -> tuple[Cells, str | None, tuple[Label, ...] | None]:
    require_one_order(X=X, y=y, weights=weights)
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
    names = [] if names is None else list(map(str, names))
    nominal, numeric = listed(nominal), listed(numeric)
    declares = names or nominal or numeric or ordinal or classes is not None
    if isinstance(X, Dataset) and y is None and not declares:
        return _weighted(X, weights)
    source, (cells, name, categories) = source_of(X), _labels_of(X, y, weights)
    name = name or "class"
    if classes is None:
        classes = _infer_classes(cells, name) if categories is None else categories
    target = Attribute(name, "nominal", Schema((), tuple(map(as_label, classes)), name).classes)
    codes = _label_codes(source, cells, target)
    source = _blanked(source, codes)
    names = names or source.names or default_names(len(source.columns))
    if len(names) != len(source.columns):
        raise DataError(f"there are {len(names)} names for {len(source.columns)} columns")
    index = partial(column_index, names=names)
    literal, amounts = set(map(index, nominal)), set(map(index, numeric))
    table = _table(source, names, literal, declared_kinds(names, literal, amounts, ordinal, index))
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
            raise DataError(
                f"the tree needs the column {absent[0]!r}, but the columns on offer are "
                + first_few(map(repr, source.names))
            )
        numbers = list(map(str, range(len(wanted))))
        if source.names != numbers and set(source.names) == set(numbers):
            raise DataError(
                "the columns' numbers are out of order; sort them, or pass X.to_numpy()"
            )
    if len(source.columns) != len(wanted):
        raise DataError(f"the tree has {len(wanted)} columns, the data has {len(source.columns)}")
    return source


def _own_table(X: Any, attributes: tuple[Attribute, ...]) -> Table | None:
    table = X.table if isinstance(X, Dataset) else X
    return table if isinstance(table, Table) and table.attributes == attributes else None


def _encoded(source: Source, attributes: tuple[Attribute, ...], **rules: bool) -> Table:
    columns = zip(source.columns, attributes, strict=True)
    return Table(attributes, tuple(encode(cells, a, **rules) for cells, a in columns), source.size)


def as_table(X: Any, attributes: tuple[Attribute, ...], *, single_precision: bool = False) -> Table:
    """Read rows as a tree's own columns and kinds.  [DATA-4]

    With `single_precision`, a numeric column takes what scikit-learn would cast: an integer that
    no double holds, and typed dates as the counts of their own unit.
    """
    if (table := _own_table(X, attributes)) is not None:
        return table
    source = _matched(X, attributes)
    return _encoded(source, attributes, allow_unseen=True, single_precision=single_precision)


def conformed(schema: Schema, X: Any, y: Any = None, weights: Any = None, **rules: bool) -> Dataset:
    """Read training data under a tree's schema, by the `rules` of `encode`.  [DATA-4]"""
    attributes, target = schema.attributes, Attribute(schema.target, "nominal", schema.classes)
    table = _own_table(X, attributes)
    source = _matched(X, attributes) if table is None else Source([*table.columns], len(table))
    codes = _label_codes(source, _labels_of(X, y, weights)[0], target)
    if table is None:
        table = _encoded(_blanked(source, codes), attributes, **rules)
    return _dataset(table, target, codes, X, weights)
