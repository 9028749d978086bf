"""One table gives one tree, one verdict and the same predictions, in whatever form it comes."""

import csv
import io
from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given, settings

import exactree as et
from exactree.readers import read_rows
from tests.outside import module
from tests.strategies import seeds

np, pd, pl, pa, pq, openpyxl = map(
    module, ["numpy", "pandas", "polars", "pyarrow", "pyarrow.parquet", "openpyxl"]
)

WORDS = ["Zürich", "a, b", "it's", "是"]
KINDS = {
    "amount": lambda source: source.randint(-400, 400) / 10,
    "count": lambda source: source.randint(0, 4),
    "town": lambda source: source.choice(WORDS),
    "day": lambda source: date(2024, 2, 20) + timedelta(source.randint(0, 20)),
    "seen": lambda source: (
        datetime(1970, 1, 1) + timedelta(milliseconds=source.randint(-9, 9) * 250)
    ),
    "wait": lambda source: timedelta(minutes=source.randint(0, 3_000)),
}


def table(source):
    """Columns by name, the last of them the class. The first row has no gap."""
    size, gaps = source.randint(2, 14), source.choice([0, 0.2])
    columns = {
        name: [
            None if row and source.random() < gaps else KINDS[name](source) for row in range(size)
        ]
        for name in source.sample(sorted(KINDS), source.randint(1, 4))
    }
    return columns | {"class": ["no", "yes", *source.choices(["no", "sí", "yes"], k=size - 2)]}


def rows_of(columns):
    return [list(row) for row in zip(*columns.values(), strict=True)]


def as_csv(columns):
    csv.writer(text := io.StringIO()).writerows([list(columns), *rows_of(columns)])
    return text.getvalue().encode()


def as_arff(columns):
    def quoted(cell):
        return "?" if cell is None else '"' + str(cell) + '"'

    def kind(name):
        if name == "class":
            return "{" + ",".join(sorted(set(columns[name]))) + "}"
        others = {"day": "date yyyy-MM-dd", "seen": "date", "town": "string", "wait": "string"}
        return others.get(name, "numeric")

    lines = ["@relation r", *(f"@attribute {name} {kind(name)}" for name in columns), "@data"]
    return "\n".join(lines + [",".join(map(quoted, row)) for row in rows_of(columns)]).encode()


def as_parquet(columns):
    pq.write_table(pa.table(columns), file := io.BytesIO())
    return file.getvalue()


def as_workbook(columns):
    book = openpyxl.Workbook()
    for row in [list(columns), *rows_of(columns)]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_records(columns):
    types = {"amount": float, "count": float, "day": "M8[D]", "seen": "M8[ns]", "wait": "m8[s]"}
    arrays = [np.array(cells, types.get(name, object)) for name, cells in columns.items()]
    return np.rec.fromarrays(arrays, names=list(columns))


def as_mappings(columns):
    return [dict(zip(columns, row, strict=True)) for row in rows_of(columns)]


NAMELESS = [rows_of, lambda columns: np.array(rows_of(columns), object)]
NAMED = [as_mappings, as_records, pd.DataFrame, pl.DataFrame, pa.table]
FILES = [as_csv, as_arff, as_parquet, as_workbook]


def outcome(tree, wrong, rows, *labelled):
    return tree.predict(rows), *(et.audit(each, *labelled).verdict for each in (tree, wrong))


def check_every_form(source):
    columns = table(source)
    X, y = {name: columns[name] for name in list(columns)[:-1]}, columns["class"]
    dialect = source.choice(["cart", "id3", "c45"])
    tree = et.fit(as_mappings(X), y, dialect=dialect)
    root = tree.nodes[0]
    wrong = replace(tree, nodes=(et.Leaf(0, (root.counts[0] + 1, *root.counts[1:])),))
    expected = tree.predict(as_mappings(X)), et.Verdict.CONFORMS, et.Verdict.VIOLATES
    shuffled = {name: columns[name] for name in source.sample(sorted(columns), len(columns))}
    for form in NAMELESS:
        assert et.fit(et.as_dataset(form(X), y, names=list(X)), dialect=dialect) == tree
        assert outcome(tree, wrong, form(X), form(X), y) == expected
    for form in NAMED:
        assert et.fit(form(X), y, dialect=dialect) == tree
        for later in (form(X), form(shuffled)):
            assert outcome(tree, wrong, later, later, y) == expected
    for form in FILES:
        first = form(columns)
        assert et.fit(et.read_table(io.BytesIO(first)), dialect=dialect) == tree
        for content in (first, form(shuffled)):
            rows = read_rows(io.BytesIO(content), tree.schema)
            data = et.read_table(io.BytesIO(content), schema=tree.schema)
            assert outcome(tree, wrong, rows, data) == expected


@pytest.mark.clause("DATA-4", "DATA-6")
@settings(max_examples=8)
@given(seeds)
def test_a_few_tables(source):
    check_every_form(source)


@pytest.mark.thorough
@settings(max_examples=300)
@given(seeds)
def test_many_tables(source):
    check_every_form(source)
