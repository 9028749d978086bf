"""A report's words and fields, on findings that are made up for the purpose."""

import json
from dataclasses import replace
from fractions import Fraction as F

import pytest

import exactree as et
from exactree.exact import log2
from exactree.oracle import Evidence, Finding, Report, Verdict
from exactree.oracle.findings import with_decimal
from exactree.tree import Leaf, Stated
from tests.oracle.test_audit import LINE, cut, tree_of

TREE = tree_of(cut(1, cut(0, 0, Leaf(1, (), Stated("n7"))), Leaf(1, (), Stated(rows=2))), LINE)
FAULT = Finding(Verdict.VIOLATES, "HUNT-6", "é", TREE, 0)
ROUNDING, UNDECIDED, DEPARTURE = (
    replace(FAULT, verdict=Verdict(name)) for name in ("rounding", "undecided", "conforms")
)


@pytest.mark.clause("AUD-2")
@pytest.mark.parametrize(
    ("contents", "verdict", "status", "strict_status"),
    [
        ({}, "conforms", 0, 0),
        ({"notes": ("a note",)}, "conforms", 0, 0),
        ({"waived": ("the leaves",)}, "conforms", 0, 3),
        ({"unchecked": ("the leaves",)}, "undecided", 3, 3),
        ({"findings": (ROUNDING,), "unchecked": ("the leaves",)}, "undecided", 3, 3),
        ({"findings": (FAULT,), "unchecked": ("the leaves",)}, "violates", 1, 1),
        ({"departures": (DEPARTURE,)}, "conforms", 0, 1),
        ({"departures": (DEPARTURE,), "waived": ("the leaves",)}, "conforms", 0, 1),
        ({"findings": (ROUNDING,)}, "rounding", 0, 1),
        ({"findings": (ROUNDING, UNDECIDED)}, "undecided", 3, 3),
        ({"findings": (UNDECIDED, FAULT, ROUNDING)}, "violates", 1, 1),
    ],
)
def test_the_table_of_verdicts(contents, verdict, status, strict_status):
    for strict, expected in [(False, status), (True, strict_status)]:
        report = Report("cart", 5, strict=strict, **contents)
        assert (report.verdict, report.exit_status, report.ok) == (verdict, expected, not expected)


def test_a_decimal_follows_each_number_that_is_not_whole():
    assert [with_decimal(x) for x in (2, F(4, 2), log2(4), F(1, 3))] == [*"222", "1/3 (0.333333)"]
    assert with_decimal(log2(3)).endswith(" (1.58496)")


@pytest.mark.clause("AUD-6")
def test_a_node_goes_by_the_models_own_name_for_it():
    assert FAULT.place == "node 0: the root"
    assert replace(FAULT, node=3).place == "node n7: x0 <= 1 and x0 > 0"
    assert replace(FAULT, node=4, member=0).place == "tree 0, node 4: x0 > 1"


@pytest.mark.clause("AUD-6")
def test_a_long_path_shows_its_last_twelve_conditions():
    shape = 0
    for threshold in range(14):
        shape = cut(threshold, shape, 1)
    finding = replace(FAULT, tree=tree_of(shape, LINE))
    steps = [f"x0 <= {threshold}" for threshold in reversed(range(14))]
    assert replace(finding, node=12).place == "node 12: " + " and ".join(steps[:12])
    assert replace(finding, node=14).place == "node 14: (2 conditions) and " + " and ".join(
        steps[2:]
    )


@pytest.mark.clause("AUD-2", "AUD-7", "AUD-8")
def test_the_text_puts_the_worst_first():
    report = Report("c45", 1, (ROUNDING, FAULT), (DEPARTURE,), ("the leaves",), ("a note",))
    summary = "violates: 1 node under c45, 2 findings, 1 departure, not everything was checked"
    assert str(report).split("\n\n") == [
        summary,
        "violates [HUNT-6]: é\n  at     node 0: the root",
        "rounding [HUNT-6]: é\n  at     node 0: the root",
        "conforms [HUNT-6]: é\n  at     node 0: the root",
        "unchecked: the leaves",
        "note: a note",
    ]
    assert repr(report) == f"<Report {summary}>"
    assert "the leaves" in report._repr_html_()


def test_the_text_lists_ten_of_a_kind():
    assert len(str(Report("cart", 5, (FAULT,) * 10)).split("\n\n")) == 11
    blocks = str(Report("cart", 5, (FAULT,) * 11, (DEPARTURE,) * 12)).split("\n\n")
    assert blocks[11::11] == ["... and 1 more findings", "... and 2 more departures"]


@pytest.mark.clause("AUD-6")
def test_the_json_holds_everything_with_numbers_as_exact_strings():
    found, better = Evidence("a", ((1, F(1, 3)),), F(1, 7)), Evidence("b", ((2, 0),), 1)
    finding = replace(FAULT, node=4, found=found, better=better, gap=F(6, 7), member=2)
    common = {"clause": "HUNT-6", "message": "é"}
    expected = {
        "format": "exactree-report",
        "version": 1,
        "verdict": "violates",
        "ok": False,
        "dialect": "cart",
        "nodes": 5,
        "findings": [
            {"verdict": "violates", **common, "member": 2, "node": 4, "path": ["x0 > 1"]}
            | {"found": {"test": "a", "table": [["1", "1/3"]], "score": "1/7"}}
            | {"better": {"test": "b", "table": [["2", "0"]], "score": "1"}, "gap": "6/7"}
        ],
        "departures": [
            {"verdict": "conforms", **common, "member": None, "node": 0, "path": []}
            | dict.fromkeys(["found", "better", "gap"])
        ],
        "unchecked": ["the leaves"],
        "waived": [],
        "notes": ["a note"],
        "rules": [],
        "binning_loss": None,
    }
    text = Report("cart", 5, (finding,), (DEPARTURE,), ("the leaves",), ("a note",)).to_json()
    assert json.loads(text) == expected
    assert text.startswith('{\n "format"')
    assert text.endswith("}\n")
    assert "é" in text


@pytest.mark.clause("AUD-2")
def test_an_audit_is_lenient_unless_asked():
    assert not et.audit(et.fit(LINE), LINE).strict
