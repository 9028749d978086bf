import re
from fractions import Fraction

import pytest

import exactree as et
from exactree import datasets
from exactree.data import Attribute
from exactree.errors import DataError
from tests import outside

HEADER = """\
% a comment
@RELATION 'a table'
@attribute\t'a b'\tINTEGER [0, 9]
@attribute c {z, 'it\\'s, so', "?", NA, Z} % in this order
@attribute y {1, 0, 2}
@data
"""
EXAMPLES = [
    *["breast-cancer", "contact-lenses", "credit-g", "diabetes", "glass", "ionosphere", "iris"],
    *["labor", "segment-test", "soybean", "unbalanced", "vote", "weather.numeric"],
]


@pytest.mark.clause("TIE-1")
def test_declared_kinds_and_orders_hold(read):
    data = read(HEADER + "1.5, 'it\\'s, so', 0 % why\n\n?,'?',1\n3\tNA\t1\n4,?,0\n5,Z,0\n")
    values = ("z", "it's, so", "?", "NA", "Z")
    assert data.table.attributes == (Attribute("a b"), Attribute("c", "nominal", values))
    assert data.table.rows() == [(1.5, "it's, so"), (None, "?"), (3, "NA"), (4, None), (5, "Z")]
    assert (data.classes, data.y) == (("1", "0", "2"), ["0", "1", "1", "0", "0"])


def test_what_a_sparse_row_omits_is_zero_or_the_first_value(read):
    data = read(HEADER + "{}\n{0 7, 2 0}\n{1 ?}\n")
    assert (data.table.rows(), data.y) == ([(0, "z"), (7, "z"), (0, None)], ["1", "0", "1"])


@pytest.mark.clause("DATA-3")
def test_rows_may_state_weights(read):
    data = read(HEADER + "1,z,0,{0.1}\n2,z,1\n{0 3}, {4}\n{} {2}\n")
    assert [data.weight(row) for row in range(4)] == [Fraction(1, 10), 1, 4, 2]
    assert data.table.cells(0) == [1, 2, 3, 0]


def test_a_declared_value_can_be_named_as_missing(read):
    assert read(HEADER + "1,NA,0\n", missing="NA").table.rows() == [(1, None)]


def test_strings_are_nominal_and_dates_must_be_left_out(read):
    content = (
        '@relation r\n@attribute s string\n@attribute d date "yyyy-MM-dd"\n@attribute y {a}\n'
        "@data\n'p q',2024-01-02,a\n"
    )
    with pytest.raises(DataError, match="is a date"):
        read(content)
    assert read(content, ignore="d").table.rows() == [("p q",)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "1,z\n", "line 7 has 2 values for 3 attributes"),
        (HEADER + "1,,0\n", "line 7 has 2 values"),
        (HEADER + "1,w,0\n", "line 7, column 'c': 'w' is not among"),
        (HEADER + "x,z,0\n", "line 7, column 'a b': 'x' is not a number"),
        (HEADER + "1,'z,0\n", "line 7: a quote is never closed"),
        (HEADER + "1,z,?\n", "without a label"),
        (HEADER + "1,z,0,{-1}\n", "line 7: the weight is negative"),
        (HEADER + "1,z,0,{heavy}\n", "'heavy' is not a number"),
        (HEADER + "{3 1}\n", "indices must rise"),
        (HEADER + "{0 1, 0 2}\n", "indices must rise"),
        (HEADER + "{0 1\n", "a sparse row is"),
        (HEADER.replace("INTEGER", "relational"), "line 3: expected a name"),
        (HEADER.replace("@data", "1,z,0"), "line 6: expected @attribute"),
        (HEADER.replace("@data", ""), "no @data line"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_fault_is_named_with_its_line(read, content, message):
    with pytest.raises(DataError, match=re.escape(message)):
        read(content)


@pytest.mark.parametrize("name", EXAMPLES)
def test_weka_s_examples_read_as_another_reader_reads_them(name):
    path = outside.installed_file(f"/usr/share/doc/weka/examples/{name}.arff")
    expected, data = outside.module("arff").loads(path.read_text("utf-8")), et.read_table(path)
    assert [[*row, y] for row, y in zip(data.table.rows(), data.y, strict=True)] == expected["data"]
    assert list(data.classes) == expected["attributes"][-1][1]


@pytest.mark.parametrize(
    ("name", "counts"),
    [("loan", [7, 3]), ("weather", [9, 5]), ("weather-numeric", [9, 5]), ("iris", [50, 50, 50])],
)
def test_the_bundled_tables_have_their_published_class_counts(name, counts):
    data = datasets.load(name)
    assert list(map(data.y.count, data.classes)) == counts
