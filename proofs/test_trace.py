"""The links between the specification, the code, the tests and the proofs all hold."""

import ast
import re
from collections import Counter

from tools import trace

CLAUSES = trace.clauses()
IDS = {clause.id for clause in CLAUSES}
CODE = list(trace.citations())
TESTS, PROOFS = (list(trace.marked_tests(folder)) for folder in ("tests", "proofs"))


def named_in(places):
    return {id for place in places for id in place.clauses}


def numbered(letter, count):
    return [f"{letter}{n}" for n in range(1, count + 1)]


def listed(letters):
    return {name for clause in CLAUSES for name in clause.listed(letters)}


def test_each_clause_has_its_own_id_and_a_source():
    assert [id for id, count in Counter(c.id for c in CLAUSES).items() if count > 1] == []
    assert [clause.id for clause in CLAUSES if not clause.source] == []


def test_no_citation_or_mark_has_an_unknown_id():
    places = CODE + TESTS + PROOFS
    assert [(p.path.name, id) for p in places for id in p.clauses if id not in IDS] == []


def test_no_prose_or_finding_has_an_unknown_id():
    families = "|".join({id.split("-")[0] for id in IDS})
    folders = {"spec": "*.md", "docs": "*.md", "reference": "*.py"}
    unknown = [
        (path.name, id)
        for folder, pattern in folders.items()
        for path in (trace.ROOT / folder).rglob(pattern)
        for id in re.findall(rf"\b(?:{families})-\d+\b", path.read_text("utf-8"))
        if id not in IDS
    ]
    assert unknown == []


def test_each_normative_clause_has_code():
    assert sorted({c.id for c in CLAUSES if not c.is_informal} - named_in(CODE)) == []


def test_each_normative_clause_has_a_test():
    assert sorted({c.id for c in CLAUSES if not c.is_informal} - named_in(TESTS + PROOFS)) == []


def test_all_80_statements_are_accounted_for():
    statements = trace.statements()
    assert [each.id for each in statements] == numbered("P", 30) + numbered("N", 50)
    assert sorted(listed("PN") ^ {each.id for each in statements}) == []
    assert {erratum for each in statements for erratum in each.errata} == set(numbered("E", 21))


def test_each_erratum_and_gap_has_an_entry_a_clause_and_an_example():
    text = (trace.SPEC / "errata.md").read_text("utf-8")
    entries = re.findall(r"^### ([EG]\d+) .*?\*\*See (.*?)\*\*", text, re.MULTILINE | re.DOTALL)
    faults = numbered("E", 21) + numbered("G", 10)
    assert [fault for fault, _ in entries] == faults
    assert sorted(listed("EG") ^ set(faults)) == []
    for fault, pointer in entries:
        settling = {clause.id for clause in CLAUSES if fault in clause.listed("EG")}
        assert settling & set(re.findall(trace.ID, pointer)), fault
        assert any(proof.name.startswith(f"test_{fault.lower()}_") for proof in PROOFS), fault


def test_each_proof_says_what_it_establishes():
    assert [proof.name for proof in PROOFS if not proof.docstring] == []


def test_marks_are_found_wherever_pytest_takes_them():
    source = """
pytestmark = [pytest.mark.clause("A-1")]
@pytest.mark.parametrize("x", [pytest.param(1, marks=pytest.mark.clause("B-2"))])
def test_one(x): ...
@clause("C-3")
class TestMore:
    def test_two(self): ...
    def helper(self): ...
"""
    found = {test.name: test.clauses for test in trace._tests(ast.parse(source), None, [])}
    assert found == {"test_one": ("A-1", "B-2"), "test_two": ("A-1", "C-3")}


def test_the_table_is_current():
    is_current = trace.TABLE.read_text("utf-8") == trace.rendered()
    assert is_current, "spec/trace.md is stale: run python -m tools.trace"
