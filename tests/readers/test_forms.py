"""A file as people save it gives the same data as the clean one."""

import codecs
import csv
import gzip
import io
import unicodedata
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactree as et
from exactree.capacity import MAX_NOMINAL_VALUES
from exactree.data import Attribute
from exactree.errors import DataError, DataWarning

pytestmark = pytest.mark.filterwarnings("ignore:encoding.*which reads")

CLEAN = """\
city,income,rate,paid
Zürich,1250,0.5,no
Bern,100,,no
Zürich,70000,2.125,yes
,95,-3.5,yes
"""
ROWS = [("Zürich", 1250, 0.5), ("Bern", 100, None), ("Zürich", 70000, 2.125), (None, 95, -3.5)]
HEADER, *LINES = CLEAN.splitlines()
SEMICOLONS = CLEAN.replace(",", ";")


def each_line(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


FORMS = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": CLEAN.replace("0.5", '"0,5"')
    .replace("2.125", '"2,125"')
    .replace("-3.5", '"-3,5"'),
    "thousands commas": CLEAN.replace("1250", '"1,250"').replace("70000", '"70,000"'),
    "thousands points": SEMICOLONS.replace(".", ",").replace("1250", "1.250"),
    "thousands spaces": SEMICOLONS.replace(".", ",").replace("70000", "70\xa0000"),
    "exponents": CLEAN.replace("70000", "7E+04").replace("0.5", "5e-1"),
    "typeset numbers": CLEAN.replace("-", "−").replace("0.5", "０．５"),
    "BOM": codecs.BOM_UTF8 + CLEAN.encode(),
    "BOM before a quote": codecs.BOM_UTF8 + CLEAN.replace("city", '"city"').encode(),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16, big end first": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "one accent apart": CLEAN.replace("ü", unicodedata.normalize("NFD", "ü"), 1),
    "gzip": gzip.compress(CLEAN.encode("cp1252"), mtime=0),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "stray spaces": each_line(lambda line: " " + line.replace(",", " , ") + " "),
    "all quoted": each_line(lambda line: '"' + line.replace(",", '", "') + '"'),
    "trailing separators": each_line(lambda line: line + ",,"),
    "an empty first column": each_line(lambda line: "," + line),
    "empty rows": "\n" + CLEAN.replace("no\n", "no\n\n  \n,,,\n"),
    "a title": "Loans, 2024\n\n" + CLEAN,
    "a padded title": "Loans;;;\nExported;today;;\n;;;\n" + SEMICOLONS,
    "comments": "# Loans\n# by city, by year, net\n" + CLEAN,
    "a separator line": "sep=;\n" + SEMICOLONS,
    "two files joined": "\n".join([HEADER, *LINES[:2], "\ufeff" + HEADER, *LINES[2:]]),
    "row names": "\n".join(["," + HEADER, *(f"{i},{line}" for i, line in enumerate(LINES))]),
    **{
        f"{gap} for missing": CLEAN.replace(",,", f",{gap},").replace("\n,", f"\n{gap},")
        for gap in ["?", "NA", "N/A", "NaN", "null"]
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_data(read, form):
    data = read(FORMS[form])
    city = Attribute("city", "nominal", ("Bern", "Zürich"))
    assert data.table.attributes == (city, Attribute("income"), Attribute("rate"))
    assert (data.table.rows(), data.y, data.target) == (ROWS, ["no", "no", "yes", "yes"], "paid")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_chinese_names(saved, encoding):
    data = et.read_table(saved("有房,年收入,拖欠贷款\n是,125,否\n否,95,是\n", encoding), "拖欠贷款")
    assert (data.table.rows(), data.y) == ([("是", 125), ("否", 95)], ["否", "是"])


LATIN = ["créé refusé", "ação não", "niño °C", "€5–“q” größe"]
CHINESE = ["是 否", "男 女", "喆 镕基", "張三 李四"]


@pytest.mark.parametrize("count", [2, 200])
@pytest.mark.parametrize(
    ("encoding", "samples"),
    [("cp1252", LATIN), ("gbk", CHINESE)]
    + [(name, [*LATIN, *CHINESE, "✓ ✗", "да нет"]) for name in ["utf-8", "utf-8-sig", "utf-16"]],
)
def test_labels_come_back_as_they_were_written(saved, encoding, samples, count):
    header = "年龄,类别\n" if encoding == "gbk" else "x,y\n"
    for labels in (sample.split() * (count // 2) for sample in samples):
        content = header + "".join(f"{i % 9},{label}\n" for i, label in enumerate(labels))
        assert et.read_table(saved(content, encoding)).y == labels


@pytest.mark.parametrize("count", [1, 100])
def test_a_guessed_encoding_is_shown_with_what_it_reads(saved, count):
    """The bytes of 是 and 否 in GBK are letters in Windows-1252 too."""
    with pytest.warns(DataWarning, match="encoding: .*, which reads") as heard:
        data = et.read_table(saved("x,y\n" + "1,是\n2,否\n" * count, "gbk"))
    assert repr(" ".join(data.y[:2])) in str(heard[0].message)


def test_an_accent_that_comes_late_is_utf_8_or_refused(saved):
    content = "x,y\n" + f"1,{'a' * 1_000}\n" * 600 + "2,créé\n"
    assert et.read_table(saved(content)).y[-1] == "créé"
    with pytest.raises(DataError, match="not UTF-8 text; name its encoding"):
        et.read_table(saved(content, "cp1252"))


def test_another_encoding_can_be_named(saved):
    assert et.read_table(saved("x,класс\n1,да\n", "cp1251"), encoding="cp1251").target == "класс"
    with pytest.raises(DataError, match="not UTF-8 text; name its encoding"):
        et.read_table(saved("x,y\n1,é\n", "cp1252"), encoding="utf-8")


@pytest.mark.clause("DATA-2")
def test_a_row_without_a_label_is_as_good_as_absent(read):
    with pytest.warns(DataWarning, match="having no label: 2 of 6 rows"):
        data = read("\n".join([HEADER, *LINES, "Genf,francs,1,", "Source: a survey,,,?"]))
    assert data == read(CLEAN)


@pytest.mark.thorough
def test_more_different_dates_than_a_column_may_have_names(read):
    days = [date(1900, 1, 1) + timedelta(days) for days in range(MAX_NOMINAL_VALUES + 1)]
    seconds = read("x,y\n" + "".join(f"{day},a\n" for day in days)).table.columns[0]
    assert seconds[-1] - seconds[0] == 86_400 * MAX_NOMINAL_VALUES


def test_a_long_utf_16_file(saved):
    assert len(et.read_table(saved("x,y\n" + f"1,{'是' * 300}\n" * 2_000, "utf-16"))) == 2_000


def test_settings_override_what_is_inferred(read):
    text = "a;b\nsize Zip  n w y\nS 10 1.250 2 a\nL 7 -999 0,5 b\nM 10 3 1 a\n"
    data = read(
        text,
        separator="space",
        decimal=",",
        header_line=2,
        target="Y",
        weights="w",
        nominal="zip",
        ordinal={"size": ["S", "M", "L"]},
        missing=-999,
    )
    assert data.table.attributes == (
        Attribute("size", "ordinal", ("S", "M", "L")),
        Attribute("Zip", "nominal", (7, 10)),
        Attribute("n"),
    )
    assert data.table.rows() == [("S", 10, 1250), ("L", 7, None), ("M", 10, 3)]
    assert [data.weight(row) for row in range(3)] == [2, 0.5, 1]


def test_a_semicolon_in_every_row_need_not_be_the_separator(read):
    assert read("t;u,x,y\np;q,1,a\nr;s,2,b\n").table.rows() == [("p;q", 1), ("r;s", 2)]
    assert read("length, cm;y\n1,5;a\n2,5;b\n").table.rows() == [(1.5,), (2.5,)]


def test_no_header(read):
    data = read("a,1,2\nb,3,4\n", no_header=True, target="x0", ignore=[1])
    assert (data.table.rows(), data.y) == ([(2,), (4,)], ["a", "b"])


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["10", "9", "9.0"], [10, 9, 9]),
        (["0.5", "-1"], [0.5, -1]),
        (["01", "1"], ["01", "1"]),
        (["1", "many"], ["1", "many"]),
        (["None", "Na"], ["None", "Na"]),
        (["9007199254740993", "9007199254740992"], [2**53 + 1, 2**53]),
    ],
)
def test_labels_are_numbers_only_if_all_are(read, cells, labels):
    found = read("x,y\n" + "".join(f"1,{cell}\n" for cell in cells)).y
    assert [(type(label), label) for label in found] == [(type(x), x) for x in labels]


def test_a_column_may_show_its_kind_and_its_mark_late(read):
    data = read("a;b;c;y\n" + "NA;1.250;;p\n" * 6_000 + "red;7;0,5;q\n")
    assert data.table.rows()[-2:] == [(None, 1250, None), ("red", 7, 0.5)]


@pytest.mark.clause("DATA-4")
def test_a_few_numbers_among_names_are_names(read):
    data = read("model,y\nCivic,a\nGolf,b\n911,a\n1_0,b\n")
    assert data.table.attributes[0].values == ("1_0", "911", "Civic", "Golf")


@given(
    rows=st.lists(
        st.tuples(
            st.none() | st.floats(-1e15, 1e15),
            st.sampled_from(['a"b', "c,d", "e;f", "g\nh", "i\tj", "<b>", "=1+1", "是"]),
        ),
        min_size=1,
        max_size=8,
    ),
    separator=st.sampled_from(",;\t"),
    mark=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_comes_back(rows, separator, mark, quoting):
    rows = [(0.5, "k"), *rows]
    text = io.StringIO()
    cells = [("" if x is None else repr(x).replace(".", mark), y) for x, y in rows]
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("x", "y"), *cells])
    data = et.read_table(io.BytesIO(text.getvalue().encode()))
    assert list(zip(data.table.cells(0), data.y, strict=True)) == rows
