"""J48's text as people save it, and as it gets damaged."""

import pytest

import exactree as et
from exactree.datasets import load
from exactree.importers import j48_text
from exactree.importers.j48 import read_j48

pytestmark = pytest.mark.clause("J48-9")

WEATHER = load("weather-numeric")
BARE = """\
outlook = sunny
|   humidity <= 75: yes (2.0)
|   humidity > 75: no (3.0)
outlook = overcast: yes (4.0)
outlook = rainy
|   windy = TRUE: no (2.0)
|   windy = FALSE: yes (3.0)
"""
WHOLE = f"J48 pruned tree\n------\n\n{BARE}\nNumber of Leaves  : \t5\n\nSize of the tree : \t8\n"


@pytest.mark.parametrize(
    "text",
    [
        BARE,
        "\ufeff" + WHOLE.replace("\n", " \r\n"),
        WHOLE.replace("\n", "\n\n    "),
        WHOLE.replace("|   ", "|\t"),
        f"=== Run information ===\n\nRelation: weather\n\n{WHOLE}\nTime taken: 0 seconds\n",
    ],
)
def test_saved_forms_give_one_tree(text):
    tree = read_j48(text, WEATHER)
    assert tree == read_j48(WHOLE, WEATHER)
    assert tree.predict(WEATHER) == WEATHER.y
    assert et.audit(tree, WEATHER, strict=True).ok


def test_data_that_orders_or_spells_its_values_otherwise():
    rows = [[*row[:3], str(row[3]).upper() == "TRUE"] for row in WEATHER.table.rows()]
    data = et.as_dataset(rows, WEATHER.y, names=[a.name for a in WEATHER.table.attributes])
    tree = read_j48(WHOLE, data)
    assert tree.predict(data) == data.y
    assert et.audit(tree, data, strict=True).ok


@pytest.mark.parametrize("start", ["Options: ", "Scheme:weka.classifiers.trees.J48 "])
def test_settings_are_read_from_the_header(start):
    tree = read_j48(f"{start}-S -C 0.1 -M 3 -A\n{WHOLE}", WEATHER)
    assert tree.recipe.options == {"confidence": "0.1", "min_cases": "3", "raising": False}


@pytest.mark.clause("J48-5")
@pytest.mark.parametrize(("printed", "departures"), [("0.8", 0), ("0.7", 0), ("0.85", 1)])
def test_either_releases_threshold_is_in_its_place(printed, departures):
    # Between 0.7 and 0.9 the midpoint is 0.8, and a row of the other subtree lies just above it.
    rows = [["p", 0.7]] * 4 + [["p", 0.9]] * 4 + [["q", x] for x in (0.8000004, 0.7, 0.9)] * 4
    data = et.as_dataset(rows, list("AAAABBBB" + "C" * 12), names=["f", "x"])
    text = f"f = p\n|   x <= {printed}: A (4.0)\n|   x > {printed}: B (4.0)\nf = q: C (12.0)"
    report = et.audit(read_j48(text, data), data, prune="none")
    assert (report.verdict, len(report.departures)) == ("conforms", departures)


def test_a_switch_is_harmless_or_else_makes_the_verdict_undecided():
    def report(switches):
        return et.audit(read_j48(f"Options: {switches}\n{WHOLE}", WEATHER), WEATHER)

    assert report("-batch-size 7 -A -num-decimal-places 4 -output-debug-info -M 2").ok
    assert "grown with -R -N 3," in report("-R -N 3 -Q 1").unchecked[0]
    assert report("-O").exit_status == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no J48 tree"),
        ("{}", "line 1 .* expected a leaf"),
        (BARE.replace("(4.0)", "(9.0)"), "fitted on 19 rows, but the data has 14"),
        (f"Options: -C\n{WHOLE}", "confidence must be"),
        (WHOLE.replace("\t8", "\t9"), "Size of the tree as 9, but lists 8"),
        (BARE.replace("humidity", "damp"), "line 2 .* no column 'damp'"),
        (BARE.replace(": no (3", ": maybe (3"), "line 3 .* no class 'maybe'"),
        (BARE.replace("75", "1E999"), "line 2 .* is not a number"),
        (BARE.replace("> 75", "> 76"), "line 2 .* not one whole test"),
        (BARE.replace("|   humidity <", "|   |   humidity <"), "line 2 .* indented"),
        (BARE.replace("outlook = overcast: yes (4.0)\n", ""), "no branch takes the value 'overc"),
        (BARE + "outlook = rainy: no (1.0)", "line 1 .* not one whole test"),
        (BARE + ": no (1.0)", "line 1 .* not one whole test"),
        ("x = " * 10_000 + ": no (1.0)", "longer than"),
    ],
    ids=lambda value: value[-30:],
)
def test_damage_is_named(text, message):
    with pytest.raises(et.ExactreeError, match=message):
        read_j48(text, WEATHER)


def test_every_truncation_is_refused():
    for length in range(len(WHOLE) - 1):
        with pytest.raises(et.ExactreeError):
            read_j48(WHOLE[:length], WEATHER)


def test_an_oversized_text_is_refused(monkeypatch):
    monkeypatch.setattr(j48_text, "MAX_TREE_BYTES", 100)
    with pytest.raises(et.ExactreeError, match="past the limit"):
        read_j48(WHOLE, WEATHER)


def test_depth_is_not_limited_by_recursion():
    depth, lines = 1200, []
    for x in range(depth):
        lines += [f"{'|   ' * x}x0 <= {x}: {x % 2} (1.0)", f"{'|   ' * x}x0 > {x}"]
    data = et.as_dataset([[x] for x in range(depth + 1)], [x % 2 for x in range(depth + 1)])
    tree = read_j48("\n".join(lines) + ": 0 (1.0)", data)
    assert (tree.depth, tree.predict(data)) == (depth, data.y)


def test_a_row_of_weight_zero_is_refused():
    with pytest.raises(et.ExactreeError, match="row 14 has weight 0"):
        read_j48(WHOLE, WEATHER.weighted([1] * 13 + [0]))
