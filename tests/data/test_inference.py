"""A file and a table in memory are judged by the same rules."""

import csv
import io

import pytest

import exactree as et
from exactree.errors import DataError

pytestmark = pytest.mark.clause("DATA-4")


def from_file(name, cells, **settings):
    csv.writer(text := io.StringIO()).writerows([(name, "y"), *((cell, "a") for cell in cells)])
    return et.read_table(io.BytesIO(text.getvalue().encode()), header_line=1, **settings)


def in_memory(name, cells, **settings):
    return et.as_dataset([{name: cell} for cell in cells], ["a"] * len(cells), **settings)


@pytest.mark.parametrize("read", [from_file, in_memory])
@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (["29.85", " ", "1,889.5"], "numeric", [29.85, None, 1889.5]),
        (["1", "?", "10"], "numeric", [1, None, 10]),
        ([1.5, "", "2"], "numeric", [1.5, None, 2]),
        ([1, "2"], "numeric", [1, 2]),
        (["0,5", "2"], "numeric", [0.5, 2]),
        (["Mar 01 2024", "NA"], "date", ["2024-03-01", None]),
        (["Civic", "Golf", "911"], "nominal", ["Civic", "Golf", "911"]),
    ],
)
def test_text_is_what_it_spells(read, cells, kind, values):
    table = read("x", cells).table
    assert (table.attributes[0].kind, table.cells(0)) == (kind, values)


@pytest.mark.parametrize("read", [from_file, in_memory])
@pytest.mark.parametrize(
    ("name", "cells", "message", "way_out"),
    [
        ("x", ["1.5", "2.5", "none"], "'none' is not a number", "nominal"),
        ("x", ["R$ 10", "R$ 9"], "is not a number", "nominal"),
        ("x", ["10 EUR", "9 EUR"], "is not a number", "nominal"),
        ("x", ["1,234", "5"], "may be 1234 or 1.234", "nominal"),
        ("x", ["01/02/2024"], "day first or the month first", "nominal"),
        ("x", ["Jan-24"], "cannot be read as a date", "nominal"),
        ("x", ["Mon Jan 01 10:00:00 UTC 2024"], "cannot be read as a date", "nominal"),
        ("x", ["2024-01-02", "never"], "'never' cannot be read as a date", "nominal"),
        ("x", [f"n{i}" for i in range(100)] + [None], "like an identifier", "nominal"),
        ("PassengerId", list(range(100)), "like an identifier", "numeric"),
    ],
)
def test_a_refusal_names_the_setting_that_decides(read, name, cells, message, way_out):
    with pytest.raises(DataError, match=f"{message}.*{way_out}=\\[?'{name}'"):
        read(name, cells)
    assert read(name, cells, **{way_out: [name]}).table.attributes[0].kind == way_out


def test_a_number_among_words_is_a_name_too():
    assert in_memory("x", ["Civic", 911, "Golf"]).table.attributes[0].values == (
        911,
        "Civic",
        "Golf",
    )


def test_a_stated_format_of_digits_alone_makes_dates_of_the_numbers_that_fit_it():
    table = from_file("x", ["01022024", "", "2012024"], date_format="%d%m%Y").table
    assert table.cells(0) == ["2024-02-01", None, "2024-01-02"]
    assert from_file("x", ["01022024", "7"], date_format="%d%m%Y").table.cells(0) == [1022024, 7]


def test_whole_numbers_typed_as_text_are_names_if_few_and_otherwise_need_a_word():
    assert in_memory("x", ["10", "9"]).table.attributes[0].values == ("10", "9")
    ages = list(map(str, range(21)))
    with pytest.raises(DataError, match="21 different numbers as text"):
        in_memory("x", ages)
    assert in_memory("x", ages, numeric="x").table.cells(0) == list(range(21))
