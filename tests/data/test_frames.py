"""Arrays, and the frames of pandas, polars and Arrow."""

import io
import math
from datetime import date

import pytest

import exactree as et
from exactree.data import Attribute, as_table
from exactree.errors import DataError, DataWarning
from tests.outside import module

np, pd, pl, pa = map(module, ["numpy", "pandas", "polars", "pyarrow"])

pytestmark = pytest.mark.clause("DATA-4")
each_library = pytest.mark.parametrize(
    "frame", [pd.DataFrame, pl.DataFrame, pa.table], ids=["pandas", "polars", "arrow"]
)


@each_library
def test_a_square_frame_is_not_transposed(frame):
    y = ["n", "n", "y", "y"]
    tree = et.fit([{"load": load, "age": 4} for load in (1, 2, 8, 9)], y)
    assert tree.predict(frame({"load": [9, 9], "age": [1, 1]})) == ["y", "y"]
    assert et.fit(frame({"load": [1, 2, 8, 9], "age": [4] * 4}), y) == tree


def test_an_unknown_table_is_not_iterated():
    class Columns:
        def __iter__(self):
            return iter([[1, 2], [3, 4]])

    for X in (Columns(), pa.record_batch({"a": [1, 2], "b": [3, 4]}), {"a": [1, 2]}):
        with pytest.raises(DataError, match=f"not {type(X).__name__}"):
            et.fit(X, [0, 1])
    with pytest.raises(DataError, match="lazy"):
        et.fit(pl.LazyFrame({"a": [1, 2]}), [0, 1])
    with pytest.raises(DataError, match="rows and columns"):
        et.fit(pl.Series([1, 2]), [0, 1])
    with pytest.raises(DataError, match="'a' 2 times"):
        et.fit(pd.DataFrame([[1, 2]], columns=["a", "a"]), [0])


@each_library
def test_labels_and_weights_may_be_one_column_of_a_table(frame):
    X, table = [[1], [2]], frame({"sold": ["a", "b"]})
    data = et.as_dataset(X, table, frame({"w": [2, 3]}))
    assert (data.target, data.y, data.weights) == ("sold", ["a", "b"], [2, 3])
    assert et.as_dataset(X, table["sold"]).y == ["a", "b"]
    assert et.as_dataset(X, np.array([[7], [8]])).y == et.as_dataset(X, [[7], [8]]).y == [7, 8]
    with pytest.raises(DataError, match="y must be one column"):
        et.as_dataset(X, frame({"a": [0, 1], "b": [0, 1]}))


@each_library
def test_a_column_that_the_tree_lacks_is_not_read(frame):
    tree = et.fit([{"a": 1}, {"a": 3}], [0, 1])
    X = frame({"tags": [[1], [2, 3]], "seen": ["1/2/2024", "?"], "a": [1, 3]})
    assert et.audit(tree, X, [0, 1]).ok


@pytest.mark.clause("DATA-1", "TIE-1")
def test_categories_keep_an_order_that_was_chosen_and_no_other():
    def attribute(frame):
        return et.as_dataset(frame, [0, 1]).schema.attributes[0]

    ordered = pl.DataFrame({"s": pl.Series(["L", "S"], dtype=pl.Enum(["S", "M", "L"]))})
    for frame in (ordered, ordered.to_arrow()):
        assert attribute(frame) == Attribute("s", "ordinal", ("S", "M", "L"))
    loose = pl.DataFrame({"s": pl.Series(["z", "a"], dtype=pl.Categorical)})
    for frame in (loose, loose.to_arrow()):
        assert attribute(frame) == Attribute("s", "nominal", ("a", "z"))


def test_the_row_names_that_pandas_adds_to_arrow_are_no_column():
    table = pa.Table.from_pandas(pd.DataFrame({"a": [1, 2, 3]}, index=[7, 3, 5]))
    assert et.as_dataset(table, [0, 1, 0]).schema.attributes == (Attribute("a"),)


def test_an_index_in_another_order_is_refused_and_any_other_goes_by_position():
    X, y = pd.DataFrame({"a": [1, 2, 3]}), pd.Series(["n", "n", "y"])
    tree = et.fit(X, y)
    for call in (et.fit, et.evaluate, lambda *rows: et.audit(tree, *rows)):
        with pytest.raises(DataError, match="y has the index of X in another order"):
            call(X, y[::-1])
    with pytest.raises(DataError, match="weights has the index of y in another order"):
        et.fit(X.to_numpy(), y, X["a"][::-1])
    assert et.fit(X[::-1], y[::-1]) == et.fit(X, y.set_axis([5, 6, 7])) == tree


def test_columns_that_are_labelled_by_numbers_are_matched_by_them():
    years = pd.DataFrame({2020: [1, 2], 2021: [9, 9]})
    tree = et.fit(years, ["n", "y"])
    assert (tree.path(1), tree.predict(years[[2021, 2020]])) == (["2020 <= 1.5"], ["n", "y"])
    unnamed = pd.DataFrame(years.to_numpy())
    with pytest.raises(DataError, match="out of order"):
        et.fit(unnamed, ["n", "y"]).predict(unnamed[[1, 0]])
    assert et.as_dataset(unnamed, [0, 1], names=years.columns) == et.as_dataset(years, [0, 1])


def test_categories_that_pandas_holds_in_arrow():
    X = pa.table({"s": pa.array(["z", None, "a"]).dictionary_encode()})
    table = et.as_dataset(X.to_pandas(types_mapper=pd.ArrowDtype), [0, 1, 0]).table
    assert (table.attributes[0].values, table.cells(0)) == (("a", "z"), ["z", None, "a"])


def test_bands_are_ordinal_as_columns_and_keep_their_order_as_classes():
    bands = pd.cut([2, 7, 9, 44, 61, math.nan], [0, 5, 10, 100])
    names = ("(0, 5]", "(5, 10]", "(10, 100]")
    X = pd.DataFrame({"age": bands})
    tree = et.fit(X, list("aaabbb"))
    assert tree.schema.attributes == (Attribute("age", "ordinal", names),)
    assert (tree.leaf_count, tree.predict(X)) == (2, list("aaabbb"))
    for y in (bands[:5], X["age"][:5]):
        assert et.as_dataset([[0]] * 5, y).classes == names


def test_a_record_array_and_a_row_of_a_frame_have_names():
    frame = pd.DataFrame({"a": [1, 3], "b": [5, 0]})
    tree = et.fit(frame.to_records(index=False), [0, 1])
    assert tree == et.fit(frame, [0, 1])
    assert tree.predict([frame[["b", "a"]].iloc[1]]) == [1]


@pytest.mark.clause("DATA-6")
def test_every_type_of_date_gives_the_same_seconds():
    days = pd.Series(pd.to_datetime(["1969-12-01", None, "2024-03-01"]))
    forms = [
        *(days.dt.as_unit(unit).to_frame() for unit in ("s", "ns")),
        days.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo").to_frame(),
        days.dt.to_period("M").to_frame(),
        days.astype("timestamp[ms][pyarrow]").to_frame(),
        days.dt.date.astype("date32[pyarrow]").to_frame(),
        *(days.to_numpy().astype(f"M8[{unit}]")[:, None] for unit in ("M", "D", "ns")),
        [[day] for day in days.to_numpy().astype("M8[ns]")],
        [[day] for day in days],
        pl.DataFrame({"d": [date(1969, 12, 1), None, date(2024, 3, 1)]}),
        pa.table({"d": [date(1969, 12, 1), None, date(2024, 3, 1)]}),
    ]
    for X in forms:
        assert et.as_dataset(X, [0, 1, 0]).table.cells(0) == ["1969-12-01", None, "2024-03-01"]
    spans = pd.DataFrame({"d": pd.to_timedelta(["36h", None])})
    for X in (spans, spans.to_numpy(), pl.from_pandas(spans), [[*row] for row in spans.to_numpy()]):
        assert et.as_dataset(X, [0, 1]).table.cells(0) == ["1 day 12:00:00", None]


@pytest.mark.clause("DATA-6", "NUM-1")
def test_in_single_precision_a_column_is_what_numpy_casts_it_to():
    stamps = np.array([[1_700_000_000_123_456_789], [1_700_000_900_000_000_001]])
    for X in (stamps, stamps.astype("M8[ns]"), stamps.astype("M8[ns]").astype("M8[D]")):
        column = as_table(X, (Attribute("x0"),), single_precision=True).columns[0]
        assert np.array(column, "float32").tolist() == X[:, 0].astype("float32").tolist()
        with pytest.raises(DataError, match=r"cannot hold|not a number"):
            as_table(X, (Attribute("x0"),))
    # Its nearest double is halfway between two floats, so the way of casting would decide.
    with pytest.raises(DataError, match="cannot hold"):
        as_table([[2**60 + 2**36 + 1]], (Attribute("x0"),), single_precision=True)


def test_amounts_that_a_blank_cell_turned_into_text_are_numbers():
    lines = ["plan,total,left"]
    for i in range(200):
        stays = (i % 2 == 0) != (i % 10 < 2)
        total = " " if i in (4, 6) else f"{20 + (i * 37 % 200) * 1.25:.2f}"
        lines.append(f"{['long', 'short'][i % 2]},{total},{'no' if stays else 'yes'}")
    frame = pd.read_csv(io.StringIO(content := "\n".join(lines)))
    tree = et.fit(frame, y := frame.pop("left"), max_depth=1)
    assert tree == et.fit(et.read_table(io.BytesIO(content.encode())), max_depth=1)
    assert tree.path(1) == ["plan = long"]
    assert sum(tree.predict(frame) == y) == 160


@pytest.mark.clause("DATA-2")
@each_library
def test_rows_without_a_label_are_left_out_unread(frame):
    X = frame(
        {"a": [1.0, math.inf, 3.0], "b": ["p", "only here", "q"], "d": [date(2024, 1, 1)] * 3}
    )
    y = frame({"class": ["n", None, "y"]})
    with pytest.warns(DataWarning, match="1 of 3 rows"):
        data = et.as_dataset(X, y, [1, 2, 3])
    kept = [[1, "p", "2024-01-01"], [3, "q", "2024-01-01"]]
    assert data == et.as_dataset(kept, ["n", "y"], [1, 3], names="abd")
    with pytest.warns(DataWarning):
        assert et.audit(et.fit(data), X, y, [1, 2, 3]).ok
