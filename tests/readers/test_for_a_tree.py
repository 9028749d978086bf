"""A file meets a saved tree: columns by name, cells as the tree's own kinds."""

import pytest

import exactree as et
from exactree.data import UNSEEN, Attribute, Schema
from exactree.errors import DataError
from exactree.readers import Settings, read_rows

pytestmark = pytest.mark.clause("DATA-4")

SCHEMA = Schema(
    (Attribute("size"), Attribute("zone", "nominal", ("01", "NA", "west"))), (0, 1), "y"
)
NAMELESS = Schema((Attribute("x0"), Attribute("x1")), ("a", "b"))


def test_columns_are_matched_by_name_and_the_rest_is_not_read(saved):
    table = read_rows(saved("notes,ZONE,y,Size\n1,01,,2\nx,NA,junk,3\n"), SCHEMA)
    assert table.rows() == [(2, "01"), (3, "NA")]


def test_a_new_value_is_unseen_in_prediction_and_an_error_in_training(saved):
    path = saved("size,zone,y\n1,east,0\n")
    assert read_rows(path, SCHEMA).columns[1][0] == UNSEEN
    with pytest.raises(DataError, match="line 2, column 'zone': 'east' is not among"):
        et.read_table(path, schema=SCHEMA)


@pytest.mark.parametrize(
    ("classes", "cells"),
    [
        ((0, 1), ["0", "1"]),
        (("0", "1"), ["0", "1"]),
        ((0.0, 1.0), ["0", "1"]),
        (("0", "1"), ["0.0", "1.0"]),
        ((False, True), ["FALSE", "TRUE"]),
        (("false", "true"), ["FALSE", "TRUE"]),
        (("1", "01"), ["1", "01"]),
        (("a", "A"), ["a", "A"]),
    ],
)
def test_labels_are_read_as_the_tree_has_them(read, classes, cells):
    schema = Schema((Attribute("x"),), classes, "y")
    data = read("y,x\n{},1\n{},2\n".format(*cells), schema=schema)
    assert (data.schema, data.labels) == (schema, [0, 1])


def test_two_spellings_of_one_value_are_refused(saved):
    path = saved("size,zone\n1,west\n2,West\n")
    with pytest.raises(DataError, match="'West' is nearly 'west'"):
        read_rows(path, SCHEMA)
    assert list(read_rows(path, SCHEMA, Settings(nominal="zone")).columns[1]) == [2, UNSEEN]


def test_a_side_without_names_is_matched_by_position(saved, read):
    assert read("p,q,r\n1,2,a\n", schema=NAMELESS).table.rows() == [(1, 2)]
    assert read("a,1,2\n", schema=NAMELESS, no_header=True, target=0).table.rows() == [(1, 2)]
    assert read("1,west,0\n", schema=SCHEMA, no_header=True).table.rows() == [(1, "west")]
    with pytest.raises(DataError, match="the tree has 2 where the file has 3"):
        read_rows(saved("id,p,q\n7,1,2\n"), NAMELESS)


def test_a_tree_grown_without_a_header_reads_that_file_again(read):
    content, settings = "a,1,2\nb,3,4\n", {"no_header": True, "target": "x0"}
    data = read(content, **settings)
    assert read(content, schema=data.schema, **settings) == data


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("size,y\n1,0\n", "the tree needs the column 'zone'"),
        ("size,zone\n1,west\n", "there is no column 'y'"),
        ("size,zone,p,q\n1,west,0,1\n", "there is no column 'y'"),
        ("size,zone,y\nbig,west,0\n", "line 2, column 'size': 'big' is not a number"),
        ("size,zone,y\n1,west,2\n", "line 2, column 'y': '2' is not among 0, 1"),
    ],
)
def test_a_file_that_does_not_fit(read, content, message):
    with pytest.raises(DataError, match=message):
        read(content, schema=SCHEMA)
