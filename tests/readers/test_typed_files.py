"""Parquet files and Excel workbooks."""

import io
import re
import sys
from datetime import datetime
from decimal import Decimal
from zipfile import ZipFile

import pytest

from exactree.data import Attribute
from exactree.errors import DataError, OptionError
from tests.outside import module

pd, openpyxl = module("pandas"), module("openpyxl")
module("pyarrow")


def workbook(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.clause("DATA-4")
def test_parquet_s_types_declare_the_kinds(read):
    columns = {
        "size": pd.Categorical(["L", "S", None], ["S", "M", "L"], ordered=True),
        "new": [True, False, True],
        "region": ["NA", "EU", None],
        "price": [Decimal("1.234"), None, Decimal("2.5")],
        "tags": [[1], [], [2]],
        "y": [0, 1, 0],
    }
    content = pd.DataFrame(columns, index=[5, 3, 9]).to_parquet()
    with pytest.raises(DataError, match="'tags' holds lists, records or bytes; leave it out"):
        read(content)
    data = read(content, ignore="tags", decimal=",")
    assert data.table.attributes == (
        Attribute("size", "ordinal", ("S", "M", "L")),
        Attribute("new", "nominal", (False, True)),
        Attribute("region", "nominal", ("EU", "NA")),
        Attribute("price"),
    )
    assert (data.table.rows()[0], data.y) == (("L", True, "NA", 1.234), [0, 1, 0])
    with pytest.raises(DataError, match="row 2, column 'region': 'EU' is not a number"):
        read(content, ignore="tags", numeric="region")


def test_the_index_of_a_frame_comes_first_in_parquet_as_in_csv(read):
    frame = pd.DataFrame({"a": [1, 2], "y": ["n", "y"]}, index=pd.Index(["p", "q"], name="who"))
    data = read(frame.to_parquet())
    assert (data.table.rows(), data.target) == ([("p", 1), ("q", 2)], "y")
    assert data == read(frame.to_csv())


def test_a_formula_is_its_stored_value_and_is_refused_without_one(read):
    content = workbook(one=[["a", "b", "y"], [1, "=A2*2", "n"], [2, '=""', "y"]])
    with pytest.raises(DataError, match="the formula in B2 was never computed"):
        read(content)
    with ZipFile(io.BytesIO(content)) as given, ZipFile(computed := io.BytesIO(), "w") as book:
        for name in given.namelist():  # as Excel stores a number, and an empty text
            part = re.sub(rb"(A2\*2</f>)(<v ?/>|<v></v>)", rb"\1<v>2</v>", given.read(name))
            book.writestr(name, part.replace(b'r="B3"', b'r="B3" t="str"'))
    assert read(computed.getvalue()).table.rows() == [(1, 2), (2, None)]


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        ("to_feather", {}, "a Feather file"),
        ("to_json", {"orient": "records"}, "JSON"),
        ("to_csv", {"compression": "bz2"}, "another program than gzip"),
        ("to_csv", {"compression": "xz"}, "another program than gzip"),
    ],
)
def test_a_format_that_is_not_read_is_named(read, method, settings, message):
    getattr(pd.DataFrame({"a": [1], "y": [0]}), method)(file := io.BytesIO(), **settings)
    with pytest.raises(DataError, match=message):
        read(file.getvalue())


def test_a_sheet_is_read_like_the_csv_that_it_would_save(read):
    rows = [["Sales"], [], ["day", "price", "sold"], [datetime(2024, 3, 1), 1.234, "no"]]
    content = workbook(
        May=[*rows, [None, "2", "yes,\nall"]], June=[["x", "y"], [1, 0], ["#REF!", 1]]
    )
    data = read(content)
    assert (data.table.rows(), data.y) == ([("2024-03-01", 1.234), (None, 2)], ["no", "yes,\nall"])
    with pytest.raises(DataError, match="line 3, column 'x': '#REF!' is not a number"):
        read(content, sheet="June")
    with pytest.raises(OptionError, match="the sheets are May, June"):
        read(content, sheet="July")


@pytest.mark.parametrize(
    ("content", "library", "reader", "extra"),
    [
        (b"PAR1\x15", "pyarrow", "parquet", "parquet"),
        (b"PK\x03\x04", "openpyxl", "workbook", "xlsx"),
    ],
)
def test_without_its_library_one_line_names_the_extra(
    read, monkeypatch, content, library, reader, extra
):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"exactree.readers.{reader}", raising=False)
    with pytest.raises(ImportError, match=rf"\[{extra}\]"):
        read(content)


def test_numbers_held_as_text_take_the_stated_decimal_mark(read):
    rows = [["typed", "text", "y"], [1.5, "1.200,5", "a"], [2.125, "3,25", "b"]]
    for content in (workbook(one=rows), pd.DataFrame(rows[1:], columns=rows[0]).to_parquet()):
        assert read(content, decimal=",").table.rows() == [(1.5, 1200.5), (2.125, 3.25)]
