"""Trees in exactree's own text, as printed and as students type them."""

import copy
import datetime
import json
import pickle
import random
from fractions import Fraction

import jsonschema
import pytest

import exactree as et
from exactree import datasets
from exactree.cli import main
from exactree.errors import TreeError
from exactree.importers.text import read_text
from exactree.presentation.marking import mark
from exactree.tree.rounded import Rounded
from tests.outside import ROOT

WEATHER, LOAN = datasets.load("weather"), datasets.load("loan")

# Quinlan's tree. Its entropies are 0.94029 at the root, and 0.97095 for sunny and for rainy.
QUINLAN = """play [yes, no]
outlook = sunny
|   humidity = high: no [0, 3]
|   humidity = normal: yes [2, 0]
outlook = overcast: yes [4, 0]
outlook = rainy
|   windy = true: no [0, 2]
|   windy = false: yes [3, 0]"""

TYPED = {
    "no header or counts, other order": """
        outlook=overcast:yes
        outlook=rainy
            windy=false:yes
            windy=true:no
        outlook=sunny
            humidity=high:no
            humidity=normal:yes""",
    "ragged spaces, case and arrows": """Homework 3 (page 2)
Name: Ann

Outlook  ==  Sunny:
   Humidity = High -> No
    Humidity = Normal → Yes.
Outlook = "Overcast" : YES
 Outlook is Rainy
\tWindy = TRUE => no
\tWindy = FALSE => yes
""",
    "counts without a header, no first": "outlook = sunny [3, 2]\n|humidity = high: no [3,0]\n"
    "| humidity = normal: yes [0 2]\noutlook = overcast: yes (0, 4)\noutlook = rainy\n"
    "|  windy = true: no [2, 0]\n|  windy != true: yes [0, 3]",
    "named counts and sizes": QUINLAN.replace("[0, 3]", "(3 no)")
    .replace("[2, 0]", "[yes: 2, no: 0]")
    .replace("[4, 0]", "(4)"),
    "drawn": """```
├── outlook = sunny
│   ├── humidity = high
│   │   └── no
│   └── humidity = normal: yes
├── outlook = overcast: yes
└── outlook = rainy
    ├── windy = true: no
    └── windy = false: yes
```""",
    "prose, comments, if and a numbered list": """Here is my tree, handed in late
1. if outlook = sunny:  # mixed
     if humidity = high then play = no
     elif humidity = normal then play = yes
#pure:
2. if outlook = overcast: class = yes
3. if outlook = rainy
     windy = true: no
     windy = false: yes""",
    "windows": "\ufeff" + QUINLAN.replace("\n", "\r\n").replace("   ", "\xa0 ") + "\r\n\r\n",
}


@pytest.mark.parametrize("text", [QUINLAN, *TYPED.values()], ids=["printed", *TYPED])
def test_a_right_tree_is_right_however_it_is_typed(text):
    report = mark(text, WEATHER, dialect="id3")
    assert (report.verdict, report.node_count) == ("conforms", 8), str(report)


@pytest.mark.parametrize(
    ("right", "wrong", "clause"),
    [
        ("high: no", "high: yes", "HUNT-5"),
        ("[0, 3]", "[0, 2]", "AUD-3"),
        ("[0, 3]", "[3, 0]", "AUD-3"),
        ("[4, 0]", "(5)", "AUD-3"),
        ("outlook = overcast: yes [4, 0]\n", "", "SPLIT-9"),
        (
            "rainy\n|   windy = true: no [0, 2]\n|   windy = false: yes [3, 0]",
            "rainy: yes",
            "HUNT-6",
        ),
    ],
)
def test_a_slip_is_marked_wrong(right, wrong, clause):
    report = mark(QUINLAN.replace(right, wrong), WEATHER, dialect="id3")
    assert (report.verdict, report.findings[0].clause) == ("violates", clause)


def with_figure(figure):
    return QUINLAN.replace("= sunny", f"= sunny {figure}")


@pytest.mark.parametrize(
    "figure",
    [
        *("entropy=0.971", "entropy = .97", "(entropy 1.0)", "entropy: 0,97095", "entropy ≈ 1"),
        *("[2, 3] entropy=0.971, gain=0.97", "information gain = 0.9710", "impurity=0.971"),
    ],
)
@pytest.mark.clause("AUD-3")
def test_a_figure_is_right_to_its_digits(figure):
    assert mark(with_figure(figure), WEATHER, dialect="id3").ok


@pytest.mark.parametrize("digits", ["0.970", "0.972", "0.9", "1", "1.00", "0.97096", "33/34"])
@pytest.mark.parametrize(("name", "what"), [("entropy", "impurity"), ("gain", "gain")])
def test_a_wrong_figure_is_quoted_as_it_was_typed(name, what, digits):
    (finding,) = mark(with_figure(f"{name}={digits}"), WEATHER, dialect="id3").findings
    assert finding.message.startswith(f"the stored {what} is {digits}; the rows give")


def test_each_figure_of_a_node_has_its_own_digits():
    assert not mark(with_figure("entropy=1.0 gain=0.975"), WEATHER, dialect="id3").ok


def test_the_header_holds_the_figures_of_the_root():
    text = QUINLAN.replace("no]", "no] [9, 5] entropy=0.940 gain=0.247", 1)
    assert mark(text, WEATHER, dialect="id3").ok
    for right, wrong in [("9, 5", "8, 6"), ("0.940", "0.941"), ("0.247", "0.246")]:
        assert not mark(text.replace(right, wrong), WEATHER, dialect="id3").ok
    for counts, is_right in [("(9, 5)", True), ("(8, 6)", False)]:
        assert mark(QUINLAN.replace("[yes, no]", counts), WEATHER, dialect="id3").ok == is_right


def test_rounded_figures_survive_saving_and_workers():
    tree = read_text(with_figure("[2.0, 3] entropy=0.9710"), WEATHER, dialect="id3")
    schema = json.loads((ROOT / "spec/schemas/tree.schema.json").read_text("utf-8"))
    jsonschema.validate(json.loads(tree.to_json()), schema)
    for twin in (et.Tree.from_json(tree.to_json()), pickle.loads(pickle.dumps(tree))):
        assert copy.deepcopy(twin.nodes[1].stated.impurity).resolution == Fraction(1, 20_000)
        assert et.audit(twin, WEATHER).ok
    with pytest.raises(TreeError, match="impurity: the figure is too large"):
        et.Tree.from_json(tree.to_json().replace("~0.9710", "1e999"))
    assert Rounded("0.5") == 0.5


LINE = et.as_dataset([[1], [2], [5], [6]], list("aabb"), names=["x"])


@pytest.mark.parametrize(
    ("low", "high"),
    [
        *(("<= 2", "> 2"), ("≤ 4,9", "> 4,9"), ("< 5", ">= 5"), ("<= 7/2", "> 3.5")),
        *(("< 3", "> 3"), ("<= 2", ">= 5")),
    ],
)
def test_any_threshold_in_the_gap_is_right(low, high):
    for lines in ([f"x {low}: a", f"x {high}: b"], [f"x {high}: b", f"x {low}: a"]):
        assert mark("\n".join(lines), LINE).ok
    assert not mark(f"x {low}: b\nx {high}: a", LINE).ok


def test_a_threshold_outside_the_gap_is_wrong():
    assert mark("x <= 5: a\nx > 5: b", LINE).findings[0].clause == "GAIN-4"
    assert mark("x < 2: a\nx >= 2: b", LINE).findings[0].clause == "GAIN-4"


def test_either_of_two_tied_columns_of_zeros_and_ones_is_right():
    data = et.as_dataset([[0, 1], [0, 1], [1, 0]], ["+", "+", "-"], names=["A", "B"])
    assert mark("A = 0: +\nA = 1: -", data).ok
    assert mark("B = 1: + [2+, 0-]\nB != 1: - [0+, 1-]", data).ok


def test_an_ordinal_column_may_be_cut_by_a_sign():
    data = et.as_dataset([["S"], ["M"], ["L"]], list("aab"), ordinal={0: ["S", "M", "L"]})
    assert mark("x0 <= M: a\nx0 > M: b", data).ok
    assert mark("x0 in {s,m}: a\nx0 not in {S, M}: b", data).ok


def test_the_report_works_out_both_splits():
    """Of 7 no and 3 yes, owners are 3 and 0; the married are 4 and 0."""
    text = str(mark("home owner = yes: no\nhome owner = no: no", LOAN, max_depth=1))
    working = text[text.index("working, at node 0") :]
    assert "Gini = 1 - (7/10)^2 - (3/10)^2 = 21/50" in working
    found, better = working.split("  better, ")
    assert "gain = 21/50 - 12/35 = 27/350" in found
    assert "gain = 21/50 - 3/10 = 3/25" in better
    notebook = mark("home owner = yes: no\nhome owner = no: no", LOAN, max_depth=1)._repr_html_()
    assert "gain = 21/50 - 3/10 = 3/25" in notebook


def test_a_wrong_tree_with_no_rules_is_told_which_it_was_held_to():
    assert "judged as cart" in str(mark(QUINLAN, WEATHER))
    assert "judged as cart" not in str(mark("always: yes", WEATHER, dialect="id3"))


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("humidity = high", "humdity = high", "line 3: 'humdity' is not among the columns"),
        ("outlook = sunny", "outlok = sunny", "line 2: 'outlok' is not among the columns"),
        ("outlook = sunny", "outlook foggy: no\noutlook = sunny", "line 2: expected a condition"),
        (
            "outlook = sunny",
            "outlok is foggy: no\noutlook = sunny",
            "line 2: 'outlok' is not among",
        ),
        ("= high", "= hihg", "line 3: 'hihg' is not among the values of 'humidity'"),
        ("high: no", "high: nope", "line 3: 'nope' is not among the classes"),
        ("[yes, no]", "[yes, maybe]", "line 1: 'maybe' is not among the classes"),
        ("high: no [0, 3]", "high", "line 3: it has no class"),
        ("|   windy = false: yes [3, 0]", "", "line 7: this test of 'windy' has no other branch"),
        ("|   windy = false", "windy = false", "line 8: it is indented like line 2"),
        ("= normal", "= high", "line 3: 'high' goes down two branches"),
        ("= high", "< high", "line 3: 'humidity' is nominal"),
        ("[0, 3]", "[0, 3, 1]", "line 3: there are 3 counts for 2 classes"),
        ("[0, 3]", "gini=0", "line 3: it states the gini, but the criterion entropy"),
        ("[0, 3]", "gain=0.97", "line 3: a leaf has no gain"),
        ("[0, 3]", "[0, 1e999]", "line 3: '1e999' is too large"),
        ("no]", "no] entropy=0.1 gian=0.2", "line 1: expected figures"),
        ("play [", "windy [", "line 1: the tree predicts 'windy'"),
        (QUINLAN, "a,b\n1,2", "there is no tree in the text"),
    ],
)
def test_what_cannot_be_read_is_refused_by_its_line(right, wrong, message):
    with pytest.raises(TreeError, match=message):
        read_text(QUINLAN.replace(right, wrong), WEATHER, dialect="id3")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x < 2: a\nx > 2: b", "the value 2 of 'x' fits neither branch"),
        ("x <= 2: a\nx >= 2: b", "the value 2 of 'x' fits both branches"),
        ("x = 1: a\nx = 2: a\nx = 5: b", "declare it nominal"),
        ("x <= 2,500: a\nx > 2,500: b", "may be 2500 or 2.500"),
        ("always: a\nx > 2: b", "line 2: the line above is a leaf already"),
    ],
)
def test_conditions_that_are_no_cut_are_refused(text, message):
    with pytest.raises(TreeError, match=message):
        read_text(text, LINE)


def awkward_table(seed, *, numeric):
    """Names and values that hold the format's own marks, with gaps."""
    draw = random.Random(seed)
    columns = {
        "a - b": lambda: draw.randint(1, 30) / 10,
        "x <= 3: y": lambda: draw.randint(-5, 5),
        "day": lambda: datetime.datetime(2024, 3, draw.randint(1, 9), draw.randint(0, 1)),
        "wait": lambda: datetime.timedelta(hours=draw.randint(-30, 30)),
        "is in": lambda: draw.choice(["p, q", "r: s", "= 1", "{t}", "u or missing", "U\tV"]),
    }
    names = list(columns)[: 2 if numeric else None]
    rows = [
        [columns[n]() if draw.random() > seed % 2 / 8 else None for n in names] for _ in range(24)
    ]
    labels = [draw.choice(["(0, 5]", "n: o", "yes [1]"]) for _ in rows]
    return et.as_dataset(rows, labels, names=names)


RULES = [
    *({"dialect": name} for name in ("cart", "id3", "c45", "j48", "sklearn")),
    {"dialect": "rpart", "min_split": 4, "min_leaf": 1},
    {"dialect": "paper", "prune": "none"},
    {"prune": "reduced_error"},
    {"class_weight": "balanced", "composites": "big = `a - b` > 1; twice = 2 * `a - b`"},
]


@pytest.mark.parametrize(
    "seed", [1, *(pytest.param(seed, marks=pytest.mark.thorough) for seed in range(2, 30))]
)
@pytest.mark.parametrize("rules", RULES, ids=lambda rules: "-".join(map(str, rules.values())))
def test_what_is_printed_is_read_back(rules, seed):
    data = awkward_table(seed, numeric=rules.get("dialect") in {"sklearn", "paper"})
    tree = et.fit(data, **rules)
    report = mark(str(tree), data, **rules)
    assert (report.verdict, report.node_count) == ("conforms", tree.node_count), f"{tree}\n{report}"
    assert not report.departures


def test_a_hash_in_a_name_is_no_comment():
    text = "# mine\nx0 = C#: a\nx0 = C: b"
    assert mark(text, [["C#"], ["C"]], ["a", "b"]).ok


def test_a_tree_too_deep_to_indent_is_read_back():
    data = et.as_dataset([[x] for x in range(40)], [x % 2 for x in range(40)])
    tree = et.fit(data)
    assert "(30) " in str(tree)
    assert mark(str(tree), data).ok


def test_the_command_tells_text_by_its_content(tmp_path, capsys):
    path = tmp_path / "tree.txt"
    path.write_text(QUINLAN, "utf-16")
    assert main(["audit", str(path), "weather", "--dialect", "id3"]) == 0
    assert main(["audit", str(path), "weather", "--from", "text", "--criterion", "entropy"]) == 1
    path.write_text("windy = true: no\nwindy = false: yes", "utf-8")
    assert main(["audit", str(path), "weather", "--dialect", "id3"]) == 1
    assert "better, outlook = sunny | outlook = overcast" in capsys.readouterr().out
