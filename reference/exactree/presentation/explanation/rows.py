"""Records as a table, with their projections on some normals."""

from collections.abc import Mapping
from fractions import Fraction

from exactree.data import Records, Table
from exactree.exact import Rational, spell
from exactree.markup import Markup, Part, quoted, table
from exactree.tree import Normal
from exactree.tree.text import shown, shown_count


def cell(rows: Table, column: int) -> str:
    """The first row's value, as the user would write it."""
    value = rows.cells(column)[0]
    return "?" if value is None else shown(value).removesuffix(".0" * isinstance(value, float))


def projected(normal: Normal, rows: Table, row: int) -> Rational | None:
    """w·x for an oblique normal."""
    projection = normal.project(rows, [row])
    value = projection.values[row]
    return Fraction(int(value), projection.denominator) if value == value else None


def rows_table(records: Records, normals: Mapping[str, Normal], *, numbered: bool = True) -> Markup:
    data, rows = records.data, sorted(records.rows)
    names = [shown(attribute.name) for attribute in data.table.attributes]
    columns: list[tuple[Part, list[Part], bool]] = [("row", [str(r + 1) for r in rows], True)]
    for j, name in enumerate(names):
        cells: list[Part] = [quoted(cell(data.table.take([row]), j)) for row in rows]
        columns.append((quoted(name), cells, data.table.attributes[j].is_numeric))
    for name, normal in normals.items():
        values = (projected(normal, data.table, row) for row in rows)
        columns.append((quoted(name), ["?" if x is None else spell(x) for x in values], True))
    if records.weights is not None:
        weights = records.unscaled(records.weights[row] for row in rows)
        columns.append(("weight", list(map(shown_count, weights)), True))
    labels: list[Part] = [quoted(shown(data.classes[data.labels[row]])) for row in rows]
    columns = [*columns[not numbered :], (quoted(shown(data.target)), labels, False)]
    body = zip(*([name, *cells] for name, cells, _ in columns), strict=True)
    return table(list(body), right=[j for j, column in enumerate(columns) if column[2]])
