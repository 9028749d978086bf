"""Dates and durations are ordered columns, and their thresholds read as dates and durations."""

from datetime import UTC, date, datetime, time, timedelta, timezone
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exactree as et
from exactree.data import Attribute
from exactree.errors import DataError
from tests.outside import module

pytestmark = pytest.mark.clause("DATA-6")

MARCH_25 = 19_807 * 86_400  # 54 years of 365 days, 13 leap days, and 84 days of 2024


def column(*cells, **settings):
    table = et.as_dataset([[cell] for cell in cells], [0] * len(cells), **settings).table
    return table.attributes[0].kind, list(table.columns[0])


@pytest.mark.parametrize(
    "cell",
    [
        date(2024, 3, 25),
        datetime(2024, 3, 25),
        datetime(2024, 3, 25, 2, tzinfo=timezone(timedelta(hours=2))),
        *["2024-03-25", " 2024/3/25 ", "2024年3月25日", "25.03.2024", "3/25/2024", "25-Mar-2024"],
        *["25MAR2024", "25mar2024:00:00:00"],
        *["Mar 25 2024", "Monday, March 25th, 2024", "25 March 2024 0:00", "3/25/2024 12:00 AM"],
        *["2024-03-25T00:00:00Z", "2024-03-25 01:00:00+01:00", "2024-03-25 00:00:00 UTC"],
    ],
    ids=str,
)
def test_a_date_is_its_seconds_since_1970(cell):
    assert column(cell) == ("date", [MARCH_25])


@pytest.mark.parametrize(
    ("cell", "seconds"),
    [
        (timedelta(days=1, milliseconds=500), 86_400.5),
        (time(1, 2, 3), 3_723),
        ("1:02:03", 3_723),
        ("-0:00:01", -1),
        ("08:30", 30_600),
        ("1:30 PM", 48_600),
        ("2 days", 172_800),
        ("1 day, 0:00:01.25", 86_401.25),
        ("-1 days +23:00:00", -3_600),
        ("P1DT2H3S", 93_603),
    ],
    ids=str,
)
def test_a_duration_is_its_seconds(cell, seconds):
    assert column(cell) == ("duration", [seconds])


def test_one_cell_settles_the_order_of_day_and_month_for_all():
    assert column("1/3/2024", "25/3/2024")[1] == [MARCH_25 - 24 * 86_400, MARCH_25]
    assert column("3/1/2024", "3/25/2024")[1] == [MARCH_25 - 24 * 86_400, MARCH_25]
    with pytest.raises(DataError, match=r"row 2, column 'x0': '1/3/2024' may have the day first"):
        column("3/3/2024", "1/3/2024")


def test_months_are_dates_and_names_of_months_are_not():
    assert column("2024-03", "Mar 2024") == ("date", [MARCH_25 - 24 * 86_400] * 2)
    april = ["2024/04", "04/2024", "2024年4月", "2024Q2", "2024-Q2", "Q2 2024"]
    assert column(*april) == ("date", [MARCH_25 + 7 * 86_400] * 6)
    assert column("March", "May")[0] == column("2024-03-25", nominal=0)[0] == "nominal"


@pytest.mark.parametrize(
    ("below", "above", "threshold"),
    [
        (date(2024, 3, 9), date(2024, 3, 15), "2024-03-12"),
        (date(1969, 12, 30), date(1969, 12, 31), "1969-12-30 12:00:00"),
        (datetime(2024, 1, 1), datetime(2024, 1, 1, 0, 0, 0, 1), "2024-01-01 00:00:00.0000005"),
        (timedelta(0), timedelta(days=3), "1 day 12:00:00"),
        (timedelta(hours=-2), timedelta(0), "-1 day +23:00:00"),
        (time(8), time(9), "08:30:00"),
    ],
)
def test_a_threshold_is_the_exact_midpoint(below, above, threshold):
    tree = et.Tree.from_json(et.fit([[below], [above]], ["a", "b"]).to_json())
    assert tree.path(1) == [f"x0 <= {threshold}"]
    assert tree.predict([[below], [str(above)]]) == ["a", "b"]


def test_a_threshold_that_no_date_spells_stays_seconds():
    day = Attribute("day", "date")
    assert [day.spell(x) for x in (Fraction(1, 3), 10**15)] == ["1/3 s", "1000000000000000 s"]


@given(
    st.datetimes(
        datetime(1700, 1, 1), datetime(2200, 1, 1), timezones=st.sampled_from([None, UTC])
    ),
    st.timedeltas(timedelta(-9_999), timedelta(9_999)),
)
def test_what_a_table_shows_reads_back(moment, span):
    table = et.as_dataset([[moment, span]], [0]).table
    assert datetime.fromisoformat(table.cells(0)[0]) == moment.replace(tzinfo=None)
    assert et.as_dataset(table.rows(), [0]).table == table


def test_a_number_is_never_taken_for_a_date_nor_a_date_for_a_number():
    with pytest.raises(DataError, match="20240301 is not a date"):
        et.fit([[date(2024, 3, 1)]], [0]).predict([[20240301]])
    with pytest.raises(DataError, match="is not a number"):
        et.fit([[1]], [0]).predict([[date(2024, 3, 1)]])


def test_a_composite_of_two_dates_is_the_seconds_between_them():
    X = [{"start": date(2024, 3, d), "end": date(2024, 3, d + n)} for d in (1, 9) for n in (1, 3)]
    tree = et.fit(X, ["quick", "slow"] * 2, composites="wait = end - start")
    assert tree.path(1) == ["wait <= 172800"]


@pytest.mark.parametrize("kind", ["M8[ns]", "M8[s]", "m8[ns]", "int64"])
def test_what_scikit_learn_fitted_on_dates_or_nanoseconds_is_audited(kind):
    trees, forests = module("sklearn.tree"), module("sklearn.ensemble")
    days = module("numpy").array([f"2024-03-{day:02}" for day in (1, 4, 9, 15, 20, 28)], "M8[ns]")
    column = (days.astype("int64") + 1).astype(kind) if kind != "M8[s]" else days.astype(kind)
    X, y = module("pandas").DataFrame({"day": column}), list("aaabbb")
    model = trees.DecisionTreeClassifier().fit(X, y)
    assert et.audit(model, X, y).verdict == "conforms"
    assert et.audit(model, X, list("aabbbb")).verdict == "violates"
    assert et.audit(forests.RandomForestClassifier(2, random_state=0).fit(X, y), X, y).ok
