"""A file as a `Dataset`, or as rows for a tree."""

from __future__ import annotations

import dataclasses
import os
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from exactree.data import Attribute, Dataset, Label, Schema, Table
from exactree.data.inference import inferred_kind, refuse_measurement
from exactree.data.ingest import Column
from exactree.data.listener import Listener
from exactree.data.schema import in_sorted_order
from exactree.data.spellings import first_few
from exactree.data.text_column import TextColumn
from exactree.errors import DataError, ExactreeError, OptionError
from exactree.exact import Rational, rational
from exactree.readers.columns import FileColumns, read_columns
from exactree.readers.roles import IsUsed
from exactree.readers.settings import Settings
from exactree.readers.text import File
from exactree.readers.values import coded, declared_meanings, own_meanings


def _values(
    source: FileColumns, j: int, allow_unseen: bool
) -> tuple[tuple[Label, ...], array[float]]:
    """A column's values, in their declared or else sorted order, and its cells as indices."""
    column, literal = source.columns[j], j in source.literal
    if values := source.declared[j].values if j in source.declared else ():
        meanings = declared_meanings(column, values, source.missing, literal=literal)
    else:
        meanings = own_meanings(column, source.missing, literal=literal)
        values = in_sorted_order(set(meanings.values()))
    return values, coded(column, meanings, values, allow_unseen=allow_unseen)


def _attribute(source: FileColumns, j: int, allow_unseen: bool) -> tuple[Attribute, array[float]]:
    """A column with its kind: as declared, or else as its cells show.  [DATA-4]"""
    column, declared = source.columns[j], source.declared.get(j)
    is_any_text = declared is not None and not (declared.is_numeric or declared.values)
    if declared is None or (is_any_text and j not in source.literal and source.schema is None):
        declared = Attribute(column.name, inferred_kind(column))
    if declared.time_kind is not None:
        return declared, column.seconds(declared.time_kind)
    if declared.is_numeric:
        return declared, column.numbers()
    values, cells = _values(source, j, allow_unseen)
    return dataclasses.replace(declared, values=values), cells


def _table(source: FileColumns, *, allow_unseen: bool) -> Table:
    read = {j: _attribute(source, j, allow_unseen) for j in source.roles.attributes}
    inferred = [attribute for j, (attribute, _) in read.items() if j not in source.declared]
    for kind in ("numeric", "date", "duration", "nominal"):
        if names := [attribute.name for attribute in inferred if attribute.kind == kind]:
            source.listener.assumed(f"{kind}: {first_few(names)}")
    attributes, columns = zip(*read.values(), strict=True)
    return Table(attributes, columns, len(source.raw.lines))


def _labels(source: FileColumns, j: int) -> tuple[tuple[Label, ...], list[int]]:
    """The classes, and the class of each row. Rows that have none are left out.  [DATA-2]"""
    name, listener = source.header.names[j], source.listener
    classes, codes = _values(source, j, allow_unseen=False)
    rows = [row for row, code in enumerate(codes) if code == code]
    if j not in source.literal and not (j in source.declared and source.declared[j].values):
        refuse_measurement(name, classes, len(rows), listener)
    is_guessed = (
        source.settings.target is None and source.schema is None and j not in source.declared
    )
    if not rows or (is_guessed and 2 * len(rows) < len(codes)):
        raise DataError(
            f"the target {name!r} is missing in {len(codes) - len(rows):,} of {len(codes):,} rows; "
            + listener.advice("target", "COLUMN")
        )
    if len(rows) < len(codes):
        listener.unlabelled(len(codes) - len(rows), len(codes))
        source.keep(rows)
    return classes, [int(codes[row]) for row in rows]


def _known(column: TextColumn, what: str) -> array[float]:
    for line, number in zip(column.lines, numbers := column.numbers(), strict=True):
        if number != number or (number < 0 and what == "weight"):
            problem = "negative" if number < 0 else "missing"
            raise DataError(f"{column.place} {line}: the {what} is {problem}")
    return numbers


def _weights(source: FileColumns) -> list[Rational] | None:
    """The weights in the column that was named, or those that ARFF rows state.  [DATA-3]"""
    raw, j = source.raw, source.roles.weights
    if j is not None and raw.weights:
        raise DataError("the rows state their own weights, so no column can be the weights")
    if j is not None:
        column = source.columns[j]
    elif raw.weights:
        column = TextColumn("{weight}", raw.lines, source.notation, source.listener, "numbers")
        column.extend([raw.weights.get(line, "1") for line in raw.lines])
    else:
        return None
    weights = _known(column, "weight")
    exact = {weight: rational(weight) for weight in set(weights)}
    return list(map(exact.__getitem__, weights))


@contextmanager
def naming(file: File) -> Iterator[None]:
    """Put a file's name before any error in it."""
    try:
        yield
    except ExactreeError as error:
        name = os.fspath(file) if isinstance(file, str | os.PathLike) else "the input"
        raise type(error)(f"{name}: {error}") from None


def read_dataset(
    file: File,
    settings: Settings,
    schema: Schema | None,
    listener: Listener,
    used: IsUsed | None = None,
) -> Dataset:
    """Labelled rows, under a tree's `schema` if one is given, or of the columns that it `used`."""
    with naming(file):
        source = read_columns(file, settings, schema, True, listener, used)
        if not source.raw.lines:
            raise DataError("there are no rows below the header")
        j = source.roles.target
        assert j is not None
        is_numeric = schema and schema.is_numeric
        measured = _known(source.columns[j], "target") if is_numeric else ()
        classes, labels = ((), [0] * len(measured)) if is_numeric else _labels(source, j)
        table, weights = _table(source, allow_unseen=False), _weights(source)
        target = schema.target if schema else source.header.names[j]
        data = Dataset(table, classes, labels, target, measured=measured)
        return data if weights is None else data.weighted(weights)


def read_rows(
    file: File, schema: Schema, settings: Settings | None = None, listener: Listener | None = None
) -> Table:
    """Rows to be predicted, as a tree's own columns and kinds. They need no labels."""
    with naming(file):
        source = read_columns(file, settings or Settings(), schema, False, listener or Listener())
        return _table(source, allow_unseen=True)


def read_table(
    file: File, target: Column | None = None, *, schema: Schema | None = None, **settings: Any
) -> Dataset:
    """Read a CSV, ARFF, Parquet or Excel file, given by its path or as a binary stream.

    The target defaults to the last column. `settings` are the fields of `Settings`, such as
    `ignore=["id"]` or `ordinal={"size": ["S", "M", "L"]}`. With a tree's `schema`, columns are
    matched by name and read as the tree's own kinds.
    """
    known = [field.name for field in dataclasses.fields(Settings)]
    for name in settings.keys() - known:
        raise OptionError(f"unknown option {name!r}; choose from {', '.join(known)}")
    return read_dataset(file, Settings(target, **settings), schema, Listener())
