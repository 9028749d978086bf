import math
from decimal import Decimal
from fractions import Fraction

import pytest

import exactree as et
from exactree import capacity
from exactree.data import UNSEEN, Attribute, as_table
from exactree.errors import CapacityError, DataError, DataWarning, OptionError
from tests.outside import module

ROWS = [[1.5, "b", True], [None, "a", False], [3, math.nan, True]]


@pytest.mark.clause("DATA-1", "DATA-2", "DATA-4", "TIE-1")
def test_kinds_are_inferred_and_values_sorted():
    data = et.as_dataset(ROWS, ["y", 2, "x"])
    assert data.schema.attributes == (
        Attribute("x0"),
        Attribute("x1", "nominal", ("a", "b")),
        Attribute("x2", "nominal", (False, True)),
    )
    assert data.table.rows() == [(1.5, "b", True), (None, "a", False), (3, None, True)]
    assert (data.classes, data.y) == ((2, "x", "y"), ["y", 2, "x"])


@pytest.mark.clause("DATA-1", "TIE-1")
def test_declared_kinds_and_orders():
    data = et.as_dataset(
        ROWS, [0, 1, 0], names="pqr", nominal=["p"], ordinal={1: "cba"}, classes=[1, 0, 7]
    )
    assert data.schema.attributes[:2] == (
        Attribute("p", "nominal", (1.5, 3)),
        Attribute("q", "ordinal", ("c", "b", "a")),
    )
    assert list(data.labels) == [1, 0, 1]


@pytest.mark.clause("DATA-3")
def test_weights_are_exact():
    data = et.as_dataset(ROWS, [0, 1, 0], [0.1, "1/3", 0])
    assert [data.weight(row) for row in range(3)] == [Fraction(1, 10), Fraction(1, 3), 0]


@pytest.mark.clause("DATA-4")
def test_arrays_frames_and_mappings_agree_with_rows():
    np, pd = module("numpy"), module("pandas")
    X, y = [[1, 2.5], [3, None], [5, 0.5]], [0, 1, 1]
    expected = et.as_dataset(X, y)
    for form in (np.array(X, float), np.array(X, object), np.array(X, "float32"), pd.DataFrame(X)):
        assert et.as_dataset(form, np.array(y)) == expected
    assert et.as_dataset([{"x0": a, "x1": b} for a, b in X], iter(y)) == expected
    assert type(et.fit(np.array(X, float), np.array(y)).predict(X)[0]) is int


@pytest.mark.clause("DATA-1", "DATA-2")
def test_a_frame_declares_its_categories():
    pd = module("pandas")
    size = pd.Categorical(["S", None, "L"], categories=["S", "M", "L"], ordered=True)
    frame = pd.DataFrame(
        {"size": size, "n": pd.array([1, None, 3], "Int64"), "t": ["u", None, "v"]}
    )
    data = et.as_dataset(frame, pd.Series(["b", "a", "b"], name="kind"))
    assert data.schema.attributes[0] == Attribute("size", "ordinal", ("S", "M", "L"))
    assert et.as_dataset(frame.to_numpy(), [0, 1, 0]).table.rows() == data.table.rows()
    assert (data.table.rows()[1], data.target) == ((None, None, None), "kind")


@pytest.mark.clause("DATA-4")
def test_rows_for_a_tree_are_matched_by_name():
    attributes = (Attribute("a"), Attribute("b"))
    assert as_table([{"b": 2, "c": 3, "a": 1}], attributes).rows() == [(1, 2)]
    assert as_table([[1, 2]], attributes).rows() == [(1, 2)]
    with pytest.raises(DataError, match="needs the column 'b'"):
        as_table([{"a": 1, "c": 3}], attributes)
    with pytest.raises(DataError, match="has 2 columns, the data has 3"):
        as_table([[1, 2, 3]], attributes)


@pytest.mark.clause("DATA-4")
def test_a_value_is_known_whether_it_comes_as_text_or_not():
    attributes = (Attribute("a", "nominal", ("FALSE", "TRUE")), Attribute("b", "nominal", (1, 2)))
    rows = [[True, "2"], ["true", 3]]
    assert as_table(rows, attributes).rows() == [("TRUE", 2), ("TRUE", None)]


@pytest.mark.clause("DATA-2", "DATA-4")
def test_later_rows_may_space_compose_or_capitalise_a_value_another_way():
    names = (Attribute("a", "nominal", ("1.1", "café", "private")),)
    cells = [" private", "Private", "cafe\u0301", "?", "1.10"]
    codes = list(as_table([[cell] for cell in cells], names).columns[0])
    assert codes == pytest.approx([2, 2, 1, math.nan, UNSEEN], nan_ok=True)
    with pytest.raises(DataError, match="'s' is not among 'S'"):
        et.as_dataset([["S"], ["s"]], [0, 1], ordinal={0: ["S"]})


@pytest.mark.clause("DATA-4")
def test_numbers_where_a_tree_has_only_names_are_not_taken_for_new_values():
    with pytest.raises(DataError, match="0 is not among 'f', 'm'"):
        as_table([[0], [1]], (Attribute("sex", "nominal", ("f", "m")),))
    assert as_table([[3], [2]], (Attribute("a", "nominal", ("01", "02")),)).cells(0) == [None, "02"]


@pytest.mark.clause("DATA-2", "DATA-3", "DATA-4")
def test_a_blank_is_missing_and_a_number_is_one_value_however_it_is_held():
    X, y = [["a"], ["b"], [" "], ["a"], ["a"]], [1, "1", Decimal(0), "0", ""]
    with pytest.warns(DataWarning, match="1 of 5 rows"):
        data = et.as_dataset(X, y, [1, 2, 3, 4, None])
    assert (data.classes, data.y, data.weights) == ((0, 1), [1, 1, 0, 0], [1, 2, 3, 4])
    assert data.table.cells(0) == ["a", "b", None, "a"]


@pytest.mark.clause("DATA-1")
@pytest.mark.parametrize(
    "kinds", [{"ordinal": [0]}, {"ordinal": {0: {1, 2}}}, {"nominal": 0, "numeric": -1}]
)
def test_a_column_has_one_kind_and_an_ordinal_one_has_an_order(kinds):
    with pytest.raises(OptionError, match=r"in order|two kinds"):
        et.as_dataset([[1], [2]], [0, 1], **kinds)


@pytest.mark.clause("DATA-2", "DATA-3", "DATA-4", "NUM-1")
@pytest.mark.parametrize(
    ("X", "y", "settings", "message"),
    [
        ([], [], {}, "no rows"),
        ([[], []], [0, 1], {}, "no columns"),
        ([[1, 2], [3]], [0, 1], {}, "row 2 has 1 values, but row 1 has 2"),
        ([1, 2], [0, 1], {}, "row 1 is 1, not a sequence"),
        ("iris.csv", [0], {}, "read_table"),
        ([[1], [2]], None, {}, "labels y are needed"),
        ([[1], [2]], [0], {}, "1 labels for 2 rows"),
        ([[1], [2]], [None, None], {}, "every label is missing"),
        ([[1], [2]], [0, [1]], {}, r"row 2, column 'class': \[1\] is not text"),
        ([[1], [math.inf]], [0, 1], {}, "row 2, column 'x0': inf is infinite"),
        ([[1], ["two"]], [0, 1], {}, "row 2, column 'x0': 'two' is not a number"),
        ([[b"a"], [b"b"]], [0, 1], {}, "b'a' is not a number, but of type bytes"),
        ([[1], [2]], {0, 1}, {}, "y must be one column"),
        ([[Decimal(2**53 + 1)]], [0], {}, "a double cannot hold"),
        ([[1, 2]], [0], {"nominal": [False, True]}, "no column False"),
        ([[2**53], [2**53 + 1]], [0, 1], {}, "row 2.*a double cannot hold"),
        ([[1], [10**400]], [0, 1], {}, "row 2.*a double cannot hold"),
        ([[1], [2]], [0, 1], {"weights": [1, -2]}, "row 2: the weight -2 is negative"),
        ([[1], [2]], [0, 1], {"weights": [1, math.nan]}, "row 2: the weight nan"),
        ([[1], [2]], [0, 1], {"weights": [0, 0]}, "every weight is zero"),
        ([[1], [2]], [0, 1], {"weights": [1, Fraction(1, 3**3000)]}, "common denominator"),
        ([[1], [2]], [0, 1], {"weights": [1]}, "1 weights for 2 rows"),
        ([[1], [2]], [0, 1], {"nominal": ["z"]}, "no column 'z'"),
        ([["a"], ["b"]], [0, 1], {"ordinal": {0: ["a"]}}, "row 2.*'b' is not among 'a'"),
        ([[1, 1], [2, 2]], [0, 1], {"names": "aa"}, "column names: 'a' appears 2 times"),
        ([[f"id{i}"] for i in range(100)], [0] * 100, {}, "like an identifier"),
        ([[i] for i in range(30)], [i / 7 for i in range(30)], {}, "like a measurement"),
    ],
)
def test_bad_input_names_the_place(X, y, settings, message):
    with pytest.raises(DataError, match=message):
        et.as_dataset(X, y, **settings)


@pytest.mark.clause("DATA-5")
def test_past_a_limit_nothing_is_copied():
    np = module("numpy")
    for shape in [(capacity.MAX_ROWS + 1, 1), (2, capacity.MAX_COLUMNS + 1), (10**6, 10**4)]:
        with pytest.raises(CapacityError, match="past the limit"):
            et.fit(np.broadcast_to(0.0, shape), [0, 1])
    many = range(capacity.MAX_CLASSES + 1)
    with pytest.raises(CapacityError, match="the limit is 1,000 classes"):
        et.fit([[i] for i in many], list(many))
