"""The kit against broken learners, which it must catch, and correct ones, which it must pass."""

import json

import pytest

from exactree.testing import Case, check_learner, conventions, search
from tests import outside
from tests.testing.learners import CORRECT
from tests.testing.zoo import ZOO

pytestmark = pytest.mark.clause("KIT-2", "KIT-7", "KIT-8", "KIT-10", "KIT-11")

NEED_MANY_ROWS = {"AtMostThirtyTwoCuts", "RowsCountedInAByte"}


def caught(name, **arguments):
    """The specimen's own fault among the findings, at its smallest; or None."""
    specimen = ZOO[name]
    result = check_learner(specimen.learner, must_pass=False, **specimen.told, **arguments)
    wanted = specimen.clause, specimen.verdict
    faults = [fault for fault in result.findings if (fault.clause, fault.verdict) == wanted]
    return min(faults, key=lambda fault: len(fault.case), default=None)


@pytest.mark.parametrize("name", sorted(ZOO.keys() - NEED_MANY_ROWS))
def test_a_short_search_catches_a_broken_learner(name, monkeypatch):
    monkeypatch.setattr(search, "SHRINK_SECONDS", 0)  # the thorough test below shrinks
    monkeypatch.setattr(conventions, "SHRINK_SECONDS", 0)
    assert any(caught(name, examples=count) for count in (12, 48, 144, 432))


@pytest.mark.parametrize("name", CORRECT)
def test_a_short_search_passes_a_correct_learner(name):
    learner, told = CORRECT[name]
    assert check_learner(learner, examples=50, **told).examples == 50


@pytest.mark.thorough
@pytest.mark.parametrize("name", ZOO)
def test_the_default_search_catches_a_broken_learner(name):
    fault = caught(name)
    assert fault is not None
    assert fault.recurs
    assert len(fault.case) <= 8 or name in NEED_MANY_ROWS
    assert caught(name, cases=[eval(repr(fault.case), {"Case": Case})])


@pytest.mark.thorough
@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_learner_passes_five_thousand_examples(name):
    learner, told = CORRECT[name]
    assert check_learner(learner, examples=5000, **told).examples == 5000


def test_nine_in_ten_specimens_need_only_a_few_rows():
    assert len(ZOO) >= 30
    assert len(NEED_MANY_ROWS) <= len(ZOO) / 10


def test_the_zoo_has_every_kind_of_known_fault():
    lines = outside.shared_file("cases/faults.jsonl").read_text().splitlines()
    kinds = {json.loads(line)["kind"] for line in lines} - {"ties"}
    assert kinds | {"oblique"} <= {specimen.kind for specimen in ZOO.values()}
