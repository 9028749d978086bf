"""The kit against a learner with bins, drawn columns and sums in single precision."""

import pytest

from tests.testing.histogram_bugs import BUGS, check

pytestmark = pytest.mark.clause("KIT-2")

NEED_MANY_ROWS = {
    "BinNumbersInFourBits": 17,
    "AlwaysDrawsTheFirstColumns": 40,
    "CountsInEightBits": 300,
    "LastPartialBlockOfRowsDropped": 300,
    "CountsInTenBits": 1100,
}


@pytest.mark.parametrize("examples", [40, pytest.param(5000, marks=pytest.mark.thorough)])
def test_the_example_passes(examples):
    result = check(examples=examples)
    assert result.examples == examples
    assert {"max_bins", "max_features"} <= set(result.supports)
    assert not result.waived


@pytest.mark.thorough
@pytest.mark.parametrize("name", BUGS)
def test_the_default_search_catches_a_planted_bug(name):
    learner, clauses = BUGS[name]
    failures = check(learner(), must_pass=False).failures
    rows = [len(f.case) for f in failures if f.clause in clauses and f.verdict == "violates"]
    assert min(rows) <= NEED_MANY_ROWS.get(name, 8)
