"""One pass over a file, which leaves each column that is needed in an array."""

from itertools import chain, islice

from exactree.capacity import MAX_CELLS, MAX_COLUMNS, require_at_most, require_table_fits
from exactree.data import Attribute, Schema
from exactree.errors import OptionError
from exactree.readers import doubts
from exactree.readers.arff import begins_arff, read_arff
from exactree.readers.columns import Expected, Gathered
from exactree.readers.delimited import read_delimited
from exactree.readers.grid import Grid
from exactree.readers.numbers import GAPS, Notation
from exactree.readers.roles import Header, assign, some
from exactree.readers.settings import Listener, Settings
from exactree.readers.text import File, Text, opened

_BLOCK_CELLS, _LEAST_BLOCK_ROWS, _COMMENT_LINES = 10_000, 32, 5_000


def _grid(text: Text, settings: Settings, listener: Listener) -> Grid:
    """A file is ARFF if it begins so, whatever its name."""
    head = []
    for line in islice(text.lines, _COMMENT_LINES):
        head.append(line)
        if line.strip() and not line.lstrip().startswith("%"):
            break
    lines = chain(head, text.lines)
    grid = read_arff(lines) if begins_arff(head[-1]) else read_delimited(lines, settings, listener)
    require_at_most(len(grid.names), MAX_COLUMNS, "columns")
    comments = len(grid.declared) + _COMMENT_LINES  # lines that may hold no row
    require_at_most((text.line_count - comments) * len(grid.names), MAX_CELLS, "cells")
    return grid


class Sheet:
    """A file's columns, and what the file, the caller or a tree declares of each."""

    def __init__(
        self,
        grid: Grid,
        settings: Settings,
        schema: Schema | None,
        labelled: bool,
        listener: Listener,
    ) -> None:
        self.grid, self.schema, self.listener = grid, schema, listener
        self.header = Header(grid.names)
        self.roles = assign(self.header, settings, schema, labelled, listener)
        self.literal = self.header.indices(settings.nominal)
        self.gaps = settings.markers | (grid.gaps or ({"", "?"} if settings.keep_na else GAPS))
        self.declared = self._declared(settings)
        self.notation = Notation(
            settings.decimal or grid.decimal, grid.expects_point, settings.markers
        )
        used = [*self.roles.attributes, self.roles.target, self.roles.weights]
        self.columns = {j: self._column(j) for j in used if j is not None}

    def _declared(self, settings: Settings) -> dict[int, Attribute]:
        """A tree's kinds override the caller's, and those override the file's."""
        names, declared = self.header.names, dict(self.grid.declared)
        numeric = self.header.indices(settings.numeric)
        orders = {self.header.index(column): order for column, order in settings.ordinal.items()}
        for j in (numeric & self.literal) | (orders.keys() & (numeric | self.literal)):
            raise OptionError(f"column {names[j]!r} is declared to be of two kinds")
        for j in self.literal:
            declared[j] = Attribute(
                names[j], "nominal", declared[j].values if j in declared else ()
            )
        declared |= {j: Attribute(names[j]) for j in numeric}
        declared |= {j: Attribute(names[j], "ordinal", tuple(order)) for j, order in orders.items()}
        if self.schema is not None:
            declared |= zip(self.roles.attributes, self.schema.attributes, strict=True)
            if (target := self.roles.target) is not None:
                declared[target] = Attribute(self.schema.target, "nominal", self.schema.classes)
        return declared

    def _column(self, j: int) -> Gathered:
        expected: Expected = "either"
        if j in (self.roles.target, self.roles.weights):
            is_class = j == self.roles.target and not (self.schema and self.schema.is_numeric)
            expected = "text" if is_class else "numbers"
        elif j in self.declared:
            expected = "numbers" if self.declared[j].is_numeric else "text"
        return Gathered(
            self.header.names[j], self.grid.lines, self.notation, self.listener, expected
        )

    def take(self, rows: list[list[str]]) -> None:
        """Add a block of rows. Any of its columns may show the decimal mark of the others."""
        require_table_fits(len(self.grid.lines), len(self.columns) - 1)
        cells = list(zip(*rows, strict=True))
        for j in self.roles.unnamed:
            doubts.refuse_unnamed(j, self.header.names[j], cells[j], self.listener)
        if self.notation.mark is None:
            for j, column in self.columns.items():
                if column.is_open:
                    self.notation.learn(cells[j])
        for j, column in self.columns.items():
            column.extend(cells[j])
            doubts.refuse_too_many_values(column, is_target=j == self.roles.target)


def gather(
    file: File, settings: Settings, schema: Schema | None, labelled: bool, listener: Listener
) -> Sheet:
    with opened(file, settings.encoding, listener) as text:
        grid = _grid(text, settings, listener)
        sheet = Sheet(grid, settings, schema, labelled, listener)
        size = max(_LEAST_BLOCK_ROWS, _BLOCK_CELLS // len(grid.names))
        while block := list(islice(grid.rows, size)):
            sheet.take(block)
            listener.advanced(grid.lines[-1], text.line_count)
    if sheet.roles.unnamed:
        listener.assumed(
            f"left out, having no name: column {some(j + 1 for j in sorted(sheet.roles.unnamed))}"
        )
    if sheet.notation.mark == "," and settings.decimal is None:
        listener.assumed("decimal mark: comma")
    return sheet
