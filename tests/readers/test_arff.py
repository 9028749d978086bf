import re
from fractions import Fraction

import pytest

import exactree as et
from exactree import datasets
from exactree.data import Attribute
from exactree.errors import DataError
from exactree.readers import read_rows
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


@pytest.mark.clause("DATA-6")
@pytest.mark.parametrize(
    ("pattern", "cell", "date"),
    [
        ("", "2024-03-01T10:20:30", "2024-03-01 10:20:30"),
        ('"yyyyMMdd"', "20240301", "2024-03-01"),
        ("dd/MM/yy", "01/03/24", "2024-03-01"),
        ("\"d MMM yyyy 'at' h:mm a\"", "'1 Mar 2024 at 1:05 PM'", "2024-03-01 13:05:00"),
        ("'yyyy-MM-dd HH:mm:ss.SSSZ'", "'2024-03-01 01:00:00.250+0100'", "2024-03-01 00:00:00.25"),
    ],
)
def test_strings_are_nominal_and_dates_follow_their_pattern(read, pattern, cell, date):
    head = f"@relation r\n@attribute s string\n@attribute d date {pattern}\n@attribute y {{a}}\n"
    data = read(f"{head}@data\n'p q',{cell},a\n'p q',?,a\n")
    assert data.table.rows() == [("p q", date), ("p q", None)]
    with pytest.raises(DataError, match="line 6, column 'd': 'soon' cannot be read as a date"):
        read(f"{head}@data\np,soon,a\n")


@pytest.mark.clause("DATA-6")
def test_a_later_date_is_after_every_training_row(read, saved):
    head = '@relation r\n@attribute day date "yyyyMMdd"\n@attribute c {early,late}\n@data\n'
    days = (1, 4, 9, 15, 20, 28)
    tree = et.fit(read(head + "".join(f"202403{d:02},{['early', 'late'][d > 12]}\n" for d in days)))
    assert tree.path(1) == ["day <= 2024-03-12"]
    assert tree.predict(read_rows(saved(head + "20240329,?\n"), tree.schema)) == ["late"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "1,z\n", "line 7 has 2 values for 3 attributes"),
        (HEADER + "1,,0\n", "line 7 has 2 values"),
        (HEADER + "1,w,0\n", "line 7, column 'c': 'w' is not among"),
        (HEADER + "x,z,0\n", "line 7, column 'a b': 'x' is not a number"),
        (HEADER + "1,'z,0\n", "line 7: a quote is never closed"),
        (HEADER + "1,z,?\n", "'y' is missing in 1 of 1 rows"),
        (HEADER.replace("INTEGER [0, 9]", "date yyyy-ww"), "line 3: 'ww' in the date format"),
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
