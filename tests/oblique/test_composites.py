import json
import math

import pytest

import exactree as et
from exactree.errors import CapacityError, DataError, OptionError, TreeError

NAMES = ["a", "b", "sky colour", "class"]
ROWS = [[0.1, 0.2, "blue", True], [3, 0, "grey", False], [None, 2, None, True]]
DATA = et.as_dataset(ROWS, [0, 1, 1], names=NAMES)


def values(composites, rows=ROWS):
    table = et.fit(DATA, composites=composites).prepare(rows)
    return table.cells(len(table.columns) - 1)


@pytest.mark.clause("CON-2", "CON-3")
@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("a + b", [0.3, 3, None]),
        ("a + b == 0.3", [True, False, None]),
        ("z = -a * 1e1 - (2 - b)", [-2.8, -32, None]),
        ("a / b", [0.5, None, None]),
        ("1 / 3 * b * 3", [0.2, 0, 2]),
        ("(b > 0) + (b >= 2)", [1, 0, 2]),
        ("`sky colour` != 'grey' and not b < 0.2", [True, False, None]),
        ("`sky colour` == 'a;b=c' or b <= 0", [False, True, None]),
        ("class and b", [True, False, True]),
        ("class == False", [False, True, False]),
        ("s = b + 1; t = s * s", [1.44, 1, 9]),
        ({"two words": "b * b"}, [0.04, 0, 4]),
    ],
)
def test_values(formula, expected):
    assert values(formula) == expected


@pytest.mark.clause("CON-3")
def test_an_unseen_text_equals_no_other():
    assert values("`sky colour` == 'blue'", [[0, 0, "green", True]]) == [False]


@pytest.mark.clause("CON-1", "TWO-6")
def test_a_saved_tree_computes_its_composites_again():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], ["same", "other", "other", "same"]
    tree = et.Tree.from_json(et.fit(X, y, composites="differ = x0 != x1").to_json())
    assert str(tree).splitlines()[1:] == [
        "differ = False: same [0, 2]",
        "differ = True: other [2, 0]",
        "where differ = x0 != x1",
    ]
    assert tree.predict([[5, 5], [5, 6]]) == ["same", "other"]
    assert et.audit(tree, X, y, strict=True).ok


@pytest.mark.clause("CON-1")
def test_the_printed_formula_reads_back():
    first = et.fit(DATA, composites="z = not (a - (b - 1)) / 2 > 1 or `sky colour` == 'it'")
    again = et.fit(DATA, composites=str(first.preprocessing.composites[0]))
    assert again.preprocessing == first.preprocessing


@pytest.mark.clause("CON-1", "CON-2")
@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("a + c", "reads 'c', but the columns are a, b, sky colour"),
        ("a = b + 1", "has the name of another column"),
        ("`sky colour` + 1", "applies \\+ to text"),
        ("a == 'blue'", "applies == to text"),
        ("z = 'blue'", "is text"),
        ("sky colour == 'blue'", "back quotes"),
        ("abs(a)", "cannot read"),
        ("a ** 2", "cannot read"),
        ("0 < a < 1", "cannot read"),
        ("a * 1e999", "cannot read"),
        ("z =", "cannot read"),
        pytest.param("(" * 500 + "a" + ")" * 500, "cannot read", id="deep"),
        ([3], "is text such as"),
    ],
)
def test_a_bad_formula_is_refused(formula, message):
    with pytest.raises(OptionError, match=message):
        values(formula)


@pytest.mark.clause("CON-1", "CON-3")
def test_limits():
    with pytest.raises(DataError, match="row 1: the composite 'z' overflows"):
        values("z = a * a", [[1e200, 0, "blue", True]])
    with pytest.raises(CapacityError, match="steps"):
        values("z = " + " or ".join(["a"] * 600))
    assert math.isclose(values("z = " + " + ".join(["a"] * 400))[0], 40)


@pytest.mark.clause("CON-1")
@pytest.mark.parametrize(
    ("postfix", "message"),
    [
        ([], "is not one formula"),
        ([{"column": "a"}, {"operator": "+"}], "lacks an operand"),
        ([{"column": "a"}, {"operator": "exp"}], "unknown operator"),
        ([{"column": "a", "number": "1"}], "exactly one key"),
        ([{"column": "gone"}], "reads 'gone'"),
    ],
)
def test_a_malformed_saved_composite_is_refused(postfix, message):
    document = json.loads(et.fit(DATA, composites="z = a + b").to_json())
    document["preprocessing"]["composites"][0]["postfix"] = postfix
    with pytest.raises(TreeError, match=message):
        et.Tree.from_json(json.dumps(document))
