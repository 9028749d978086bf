"""One pass over a file, which leaves each column that is needed in an array."""

import re
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice

from exactree.capacity import MAX_CELLS, MAX_COLUMNS, require_at_most, require_table_fits
from exactree.data import Attribute, Schema
from exactree.data.inference import refuse_too_many_values
from exactree.data.ingest import declared_kinds
from exactree.data.listener import Listener
from exactree.data.notation import MISSING_MARKERS, Notation
from exactree.data.spellings import first_few
from exactree.data.text_column import Expected, TextColumn
from exactree.errors import DataError
from exactree.readers.arff import begins_arff, read_arff
from exactree.readers.delimited import read_delimited
from exactree.readers.raw_table import RawTable
from exactree.readers.roles import Header, IsUsed, assign
from exactree.readers.settings import Settings
from exactree.readers.text import File, decoded, line_count, signature, unpacked

_BLOCK_CELLS, _LEAST_BLOCK_ROWS, _COMMENT_LINES = 10_000, 32, 5_000
_OTHERS = {
    "an old or a locked workbook": rb"\xd0\xcf\x11\xe0",
    "a Feather file": rb"ARROW1\0",
    "packed by another program than gzip": rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd",
    "JSON": rb'(\[\s*)?\{\s*"',
}


def _text_table(
    text: Iterator[str], count: int, settings: Settings, listener: Listener
) -> RawTable:
    """A file is ARFF if it begins so, whatever its name."""
    head = []
    for line in islice(text, _COMMENT_LINES):
        head.append(line)
        if line.strip() and not line.lstrip().startswith("%"):
            break
    lines = chain(head, text)
    raw = read_arff(lines) if begins_arff(head[-1]) else read_delimited(lines, settings, listener)
    require_at_most(len(raw.names), MAX_COLUMNS, "columns")
    comments = len(raw.declared) + _COMMENT_LINES  # lines that may hold no row
    require_at_most((count - comments) * len(raw.names), MAX_CELLS, "cells")
    raw.line_count = count
    return raw


@contextmanager
def _raw_table(file: File, settings: Settings, listener: Listener) -> Iterator[RawTable]:
    with unpacked(file) as source:
        if (first := signature(source)).startswith(b"PAR1\x15"):
            from exactree.readers.parquet import read_parquet

            yield read_parquet(source, settings.decimal)
        elif first.startswith(b"PK\x03\x04"):
            from exactree.readers.workbook import read_workbook

            yield read_workbook(source, settings, listener)
        elif other := next((name for name, start in _OTHERS.items() if re.match(start, first)), ""):
            raise DataError(f"this is {other}; save the table as CSV, Parquet or .xlsx")
        else:
            count = line_count(source)
            with decoded(source, settings.encoding, listener) as text:
                yield _text_table(text, count, settings, listener)


def _refuse_unnamed(j: int, name: str, cells: Sequence[str], listener: Listener) -> None:
    """A column needs no name if it is empty, or holds row names as R and pandas write them."""
    if any(map(str.strip, cells)) and (j > 0 or len(set(cells)) < len(cells)):
        raise DataError(
            f"column {j + 1} has values but no name; name it, {listener.advice('ignore', name)}, "
            f"or see {listener.option('header_line', 'N')}"
        )


class FileColumns:
    """A file's columns, and what the file, the caller or a tree declares of each."""

    def __init__(
        self,
        raw: RawTable,
        settings: Settings,
        schema: Schema | None,
        labelled: bool,
        listener: Listener,
        used: IsUsed | None,
    ) -> None:
        self.raw, self.settings, self.schema, self.listener = raw, settings, schema, listener
        self.header = Header(raw.names)
        self.roles = assign(self.header, settings, schema, labelled, listener, used)
        self.literal = self.header.indices(settings.nominal)
        self.missing = settings.markers | (
            raw.missing or ({"", "?"} if settings.keep_na else MISSING_MARKERS)
        )
        self.declared = self._declared(settings)
        self.notation = Notation(
            raw.decimal or settings.decimal, raw.expects_point, settings.markers
        )
        needed = [*self.roles.attributes, self.roles.target, self.roles.weights]
        self.columns = {j: self._column(j) for j in needed if j is not None}

    def _declared(self, settings: Settings) -> dict[int, Attribute]:
        """A tree's kinds override the caller's, and those override the file's."""
        names, declared = self.header.names, dict(self.raw.declared)
        for j in self.literal:
            values = declared[j].values if j in declared else ()
            declared[j] = Attribute(names[j], "nominal", values)
        numeric, index = self.header.indices(settings.numeric), self.header.index
        declared |= declared_kinds(names, self.literal, numeric, settings.ordinal, index)
        if self.schema is not None:
            declared |= zip(self.roles.attributes, self.schema.attributes, strict=True)
            if (target := self.roles.target) is not None:
                declared[target] = Attribute(self.schema.target, "nominal", self.schema.classes)
        return declared

    def _column(self, j: int) -> TextColumn:
        name = self.header.names[j]
        if j in self.raw.nested:
            advice = self.listener.advice("ignore", name)
            raise DataError(f"column {name!r} holds lists, records or bytes; {advice}")
        expected: Expected = "either"
        if j in (self.roles.target, self.roles.weights):
            is_class = j == self.roles.target and not (self.schema and self.schema.is_numeric)
            expected = "text" if is_class else "numbers"
        elif j in self.declared:
            expected = "numbers" if self.declared[j].kind == "numeric" else "text"
        raw, date_format = self.raw, self.raw.date_formats.get(j, self.settings.date_format)
        return TextColumn(
            name, raw.lines, self.notation, self.listener, expected, raw.place, date_format
        )

    def add_rows(self, rows: list[list[str]]) -> None:
        """Add a block of rows. Any of its columns may show the decimal mark of the others."""
        require_table_fits(len(self.raw.lines), len(self.columns) - 1)
        cells = list(zip(*rows, strict=True))
        for j in self.roles.unnamed:
            _refuse_unnamed(j, self.header.names[j], cells[j], self.listener)
        if self.notation.mark is None:
            for j, column in self.columns.items():
                if column.may_be_numeric:
                    self.notation.infer_mark(cells[j])
        for j, column in self.columns.items():
            column.extend(cells[j])
            refuse_too_many_values(column, is_target=j == self.roles.target)

    def keep(self, rows: Sequence[int]) -> None:
        """Forget the other rows."""
        for column in self.columns.values():
            column.keep(rows)
        self.raw.lines = array("I", map(self.raw.lines.__getitem__, rows))


def read_columns(
    file: File,
    settings: Settings,
    schema: Schema | None,
    labelled: bool,
    listener: Listener,
    used: IsUsed | None = None,
) -> FileColumns:
    with _raw_table(file, settings, listener) as raw:
        source = FileColumns(raw, settings, schema, labelled, listener, used)
        size = max(_LEAST_BLOCK_ROWS, _BLOCK_CELLS // len(raw.names))
        while block := list(islice(raw.rows, size)):
            source.add_rows(block)
            listener.advanced(raw.lines[-1], raw.line_count)
    if unnamed := [j + 1 for j in sorted(source.roles.unnamed)]:
        listener.assumed(f"left out, having no name: column {first_few(unnamed)}")
    if source.notation.mark == "," and settings.decimal is None:
        listener.assumed("decimal mark: comma")
    return source
