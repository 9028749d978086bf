"""What could be misread is refused, with its place and the setting that decides it."""

import gzip
import re
import tracemalloc

import pytest

import exactree as et
from exactree.errors import CapacityError, DataError, OptionError
from exactree.readers import text
from tests import outside


def rows(template, count):
    return "".join(template.format(i=i, label="ab"[i % 2]) + "\n" for i in range(count))


# The file, a part of the message, the settings that decide it, and the first column that results.
AMBIGUOUS = {
    "1,234": ('x,y\n"1,234",a\n5,b\n', "may be 1234 or 1.234", {"decimal": "."}, [1234, 5]),
    "1.234": ("x;y\n1.234;a\n5;b\n", "decimal='.'", {"decimal": ","}, [1234, 5]),
    "NA kept": ("x,y\nNA,a\nEU,b\n", "keep_na=True", {"keep_na": True}, ["NA", "EU"]),
    "NA missing": ("x,y\nNA,a\nEU,b\n", "missing='NA'", {"missing": "NA"}, [None, "EU"]),
    "case": ("x,y\nAA,a\nAa,b\n", "'Aa' is nearly 'AA' of line 2", {"nominal": "x"}, ["AA", "Aa"]),
    "a word": ("x,y\n1,a\n\nfive,b\n", "line 4, column 'x'", {"nominal": "x"}, ["1", "five"]),
    "a marker": ("x,y\n1,a\n-,b\n?,b\n", "missing='-'", {"missing": ["-"]}, [1, None, None]),
    "percent": ("x,y\n5%,a\n7%,b\n", "'5%' is not a number", {"nominal": "x"}, ["5%", "7%"]),
    "dates": (
        "x,y\n1/2/2024,a\n",
        "month first; state the format, as in date_format='%d/%m/%Y'",
        {"date_format": "%d/%m/%Y"},
        ["2024-02-01"],
    ),
    "a short year": ("x,y\n13.2.24,a\n", "'%d.%m.%y'", {"date_format": "%d.%m.%y"}, ["2024-02-13"]),
    "a version": ("x,y\n1.2.10,a\n", "nominal='x'", {"nominal": "x"}, ["1.2.10"]),
    "no date": ("x,y\n2024-03-01,a\nTBD,b\n", "'TBD'", {"missing": "TBD"}, ["2024-03-01", None]),
    "reais": ("x,y\nR$ 10,a\nR$ 9,b\n", "not a number", {"nominal": "x"}, ["R$ 10", "R$ 9"]),
    "notes last": ("x,y,z\n1,a,\n2,b,\n3,a,ok\n", "in 2 of 3 rows", {"target": "y"}, [1, 2, 3]),
    "no header": ("5.1,a\n4.9,b\n", "no_header=True", {"no_header": True}, [5.1, 4.9]),
    "no header, words": ("hot,no\ncold,no\n", "no header", {"no_header": True}, ["hot", "cold"]),
    "a year as a name": ("2024,y\n4.9,b\n", "header_line=1", {"header_line": 1}, [4.9]),
    "a wide title": (
        "Sky, May\n\nx,y\nsun,a\nfog,b\n",
        "line 1 or line 3",
        {"header_line": 3},
        ["sun", "fog"],
    ),
    "two header rows": (
        "In,Out\nx,y\n" + "sun,a\n" * 10,
        "line 1 or line 2",
        {"header_line": 2},
        ["sun"] * 10,
    ),
    "a name forgotten": (
        "x,,y\nred,big,p\nblue,wee,q\n",
        "no name",
        {"ignore": "x1"},
        ["red", "blue"],
    ),
    "no name": ("a,,c,d,y\n1,2,3,4,p\n", "column 2 has values", {"ignore": "x1"}, [1]),
    "spaces": ("x y\n1 a\n", "separator='space'", {"separator": "space"}, [1]),
    "identifier": (
        "id,y\n" + rows("{i},{label}", 100),
        "ignore='id'",
        {"numeric": "id"},
        [*range(100)],
    ),
    "measurement": ("x,y\n" + rows("1,{i}.5", 21), "target='COLUMN'", {"nominal": "y"}, [1] * 21),
}


@pytest.mark.clause("DATA-4")
@pytest.mark.parametrize("case", AMBIGUOUS)
def test_an_ambiguity_is_named_and_a_setting_decides_it(read, case):
    content, message, settings, column = AMBIGUOUS[case]
    with pytest.raises(DataError, match=re.escape(message)):
        read(content)
    assert read(content, **settings).table.cells(0) == column


FAULTY = {
    "": "there are no rows",
    "x,y\n": "no rows below the header",
    "x,y\n1,a\n2\n3,b\n": "line 3 has 1 cell",
    "x,y\n1,a\n2,5,b\n3,b\n": "line 3 has 3 cells",
    'x,y\n1,a\n2,"b\n3,c\n': "line 3: a quote",
    "x,x,y\n1,2,a\n": "2 columns named 'x'",
    "x,y\n13/1/2024,a\n1/13/2024,b\n": "'1/13/2024' is written another way than '13/1/2024'",
    "x,y\n59:30,a\n1:02:03,b\n": "'1:02:03' is written another way than '59:30'",
    "x,y\n2023-02-29,a\n": "'2023-02-29' cannot be read as a date",
    "x,y\n1,a\n-inf,b\n": "line 3, column 'x': '-inf' is infinite",
    "x,y\n1,a\n1e999,b\n": "too large for a double",
    "x,y\n1,a\n1_000,b\n": "'1_000' is not a number",
    "x,y\n1,a\n10²,b\n": "'10²' is not a number",
    "x,y\n1,a\n9007199254740993,b\n": "an integer that a double cannot hold",
    "x;z;y\n1.5;2,5;a\n": "'2,5' is not a number in a file whose decimal mark is '.'",
    "x,y\n1,Yes\n2,yes\n": "'yes' is nearly 'Yes'",
    "x,z,y\ncm,1,a\n1,2,a\n2,3,b\n": "row of units",
    "x,y\ncm,\n1,a\n2,b\n": "the header may be line 1 or line 2",
    "k,x,y\np,1,1\nq,2,1\nTotal,3,2\n": "line 4 is a row of totals",
    "x,y\n" + "1,a\n" * 6_000 + "oops,b\n": "line 6002, column 'x': 'oops' is not a number",
    "x,y\n" + "none,a\n" * 90 + "1,a\n2,b\n": "'none' is not a number",
    "x,y\n" + rows("{i} kg,{label}", 30): "'0 kg' is not a number",
    "name,y\n" + rows("n{i},{label}", 100): "like an identifier",
    "x,y\n" + rows("1,{i}", 30): "like a measurement",
    gzip.compress(b"x,y\n1,a\n", mtime=0)[:-6]: "the compressed file is damaged",
    b"PK\x03\x04\x14\x00": "no .xlsx workbook",
    b"PAR1\x15\x04": "the Parquet file cannot be read",
    b"\xd0\xcf\x11\xe0": "an old or a locked workbook",
    "x,y\n1,a\n".encode("utf-16-le"): "NUL bytes",
}


@pytest.mark.clause("DATA-2", "NUM-1")
@pytest.mark.parametrize(("content", "message"), FAULTY.items(), ids=FAULTY.values())
def test_a_fault_is_named_with_its_place(read, content, message):
    if reader := {b"PK\x03\x04": "openpyxl", b"PAR1": "pyarrow"}.get(content[:4]):
        outside.module(reader)
    with pytest.raises(DataError, match=r"table\.csv: .*" + re.escape(message)):
        read(content)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"target": "z"}, "there is no column 'z'"),
        ({"ignore": "x,z"}, "there is no column 'z'"),
        ({"target": "y", "ignore": "y"}, "no other role"),
        ({"nominal": "x", "numeric": "x"}, "two kinds"),
        ({"ordinal": {"x": [1]}}, "line 3, column 'x': '2' is not among 1"),
        ({"weights": "w"}, "line 3: the weight is negative"),
        ({"encoding": "klingon"}, "unknown encoding"),
        ({"separator": "::"}, "one character"),
        ({"decimal": ";"}, "decimal must be"),
        ({"header_line": 1, "no_header": True}, "no header line"),
        ({"colour": "red"}, "unknown option 'colour'"),
    ],
)
def test_a_wrong_setting(read, settings, message):
    with pytest.raises((DataError, OptionError), match=message):
        read("x,w,y\n1,1,a\n2,-1,b\n", **settings)


def test_plain_counting_and_a_real_total_are_not_refused(read):
    assert len(read("x,y\n" + rows("{i},{label}", 200))) == 200
    assert len(read("loss,y\ntotal,y\npartial,n\ntotal,y\n")) == 3


@pytest.mark.clause("DATA-5")
def test_a_file_past_a_limit_is_refused_unparsed(read, saved, monkeypatch):
    with pytest.raises(CapacityError, match="20,000,000 rows"):
        read(b'"\n' * 20_300_000)
    with pytest.raises(CapacityError, match="cells"):
        read(",".join(f"c{j}" for j in range(1_000)) + "\n" + "," * 999 + "\n" * 500_000)
    with pytest.raises(CapacityError, match="a line is past"):
        read(b"x" * (text.MAX_LINE_BYTES + 1))
    monkeypatch.setattr(text, "MAX_FILE_BYTES", 5)
    with pytest.raises(CapacityError, match="bytes"):
        read("x,y\n1,a\n")


@pytest.mark.clause("DATA-5")
@pytest.mark.parametrize(
    ("template", "count", "message"),
    [("1,{i}.5", 6_000, "target='COLUMN'"), ("n{i},a", 56_000, "ignore='x'")],
)
def test_too_many_values_stop_the_reading_early(read, template, count, message):
    with pytest.raises(CapacityError, match=message):
        read("x,y\n" + rows(template, count) + "a,row,that,is,never,reached\n")


def test_memory_is_little_more_than_the_doubles(saved):
    header = ",".join(f"c{j}" for j in range(21))
    path = saved(header + "\n" + rows("{i}.25," * 20 + "{label}", 20_000))
    tracemalloc.start()
    data = et.read_table(path, encoding="utf-8")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2 * 8 * 20 * len(data)
