import json
from fractions import Fraction as F

import pytest

import exactree as et
from exactree import criteria as c
from exactree.exact import log2
from tests.outside import ROOT

PAIRS = list(map(json.loads, (ROOT / "tests/cases/split-pairs.jsonl").read_text().splitlines()))
FAMILY, SPORTS, LUXURY = (1, 3), (8, 0), (1, 7)


@pytest.mark.clause("IMP-1", "IMP-2", "IMP-3")
@pytest.mark.parametrize(
    ("counts", "gini", "entropy", "error"),
    [
        ((0, 6), 0, 0, 0),
        ((1, 5), F(5, 18), log2(6) - F(5, 6) * log2(5), F(1, 6)),
        ((2, 4), F(4, 9), log2(3) - F(2, 3), F(1, 3)),
        ((3, 3), F(1, 2), 1, F(1, 2)),
        ((1, 1, 1), F(2, 3), log2(3), F(2, 3)),
    ],
)
def test_node_impurities(counts, gini, entropy, error):
    assert (c.gini(counts), c.entropy(counts), c.classification_error(counts)) == (
        gini,
        entropy,
        error,
    )


@pytest.mark.clause("GAIN-1", "GAIN-3")
@pytest.mark.parametrize(
    ("table", "gini", "gain", "ratio"),
    [
        ([FAMILY, SPORTS, LUXURY], F(13, 80), 0.6203, 0.4076),
        ([FAMILY, (9, 7)], F(15, 32), 0.0468, 0.0648),
        ([SPORTS, (2, 10)], F(1, 6), 0.6100, 0.6282),
        ([LUXURY, (9, 3)], F(5, 16), 0.2958, 0.3047),
    ],
)
def test_car_type(table, gini, gain, ratio):
    assert c.child_impurity(table, c.gini) == gini
    assert c.GINI.score(table) == F(1, 2) - gini
    assert round(float(c.ENTROPY.score(table)), 4) == gain
    assert round(float(c.GAIN_RATIO.score(table)), 4) == ratio


@pytest.mark.clause("GAIN-1", "GAIN-2", "GAIN-3")
@pytest.mark.parametrize(
    ("table", "figures"),
    [
        ([(2, 3), (4, 0), (3, 2)], [0.24675, 1.57741, 0.15643]),
        ([(2, 2), (4, 2), (3, 1)], [0.02922, 1.55666, 0.01877]),
        ([(3, 4), (6, 1)], [0.15184, 1, 0.15184]),
        ([(6, 2), (3, 3), (0, 0)], [0.04813, 0.98523, 0.04885]),
    ],
)
def test_weather(table, figures):
    values = c.gain(table, c.entropy), c.split_information(table), c.gain_ratio(table)
    assert [round(float(value), 5) for value in values] == figures


@pytest.mark.clause("MISS-2")
def test_weight_that_is_set_aside():
    # Half the weight is known and splits perfectly; the branches have shares 1/4, 1/4 and 1/2.
    assert c.ENTROPY.score([(1, 0), (0, 1)], aside=2) == F(1, 2)
    assert c.GAIN_RATIO.score([(1, 0), (0, 1)], aside=2) == F(1, 3)
    assert c.GINI.score([(1, 0), (0, 1)], aside=1) == F(1, 3)


@pytest.mark.clause("GAIN-4", "NUM-2")
@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair["name"])
def test_pairs_that_doubles_misjudge(pair):
    assert et.compare_splits(pair["a"], pair["b"], pair["criterion"]) == pair["exact_order"]
    assert et.compare_splits(pair["b"], pair["a"], pair["criterion"]) == -pair["exact_order"]


@pytest.mark.clause("GAIN-4")
def test_the_criteria_disagree():
    a, b = [[1, 1], [1, 4]], [[0, 1], [2, 4]]
    assert (et.compare_splits(a, b), et.compare_splits(a, b, c.ENTROPY)) == (1, -1)


@pytest.mark.parametrize(
    ("table", "criterion", "message"),
    [
        ([[1, 2], [3]], "gini", "second table needs a row for each child"),
        ([[1, -1], [3, 4]], "gini", "negative"),
        ([[0, 0]], "gini", "no records"),
        ([[1, 2], [0, 0]], "gain_ratio", "0/0"),
        ([[1, 2], [3, 4]], "twoing", "'twoing'; choose from gini, entropy, error, gain_ratio$"),
        ([1, 2], "gini", "second table needs a row for each child"),
    ],
)
def test_bad_tables(table, criterion, message):
    with pytest.raises(et.ExactreeError, match=message):
        et.compare_splits([[1, 0], [0, 1]], table, criterion)


def test_the_message_says_which_table_is_bad():
    with pytest.raises(et.ExactreeError, match="the first table has no records"):
        et.compare_splits([[0, 0]], [[1, 0], [0, 1]])


@pytest.mark.clause("GAIN-2", "GAIN-3")
def test_the_base_of_the_logarithm_cancels_in_the_gain_ratio():
    def log4(x):
        return log2(x) * F(1, 2)

    table = [(2, 0), (1, 1)]
    assert c.split_information(table, log4) == F(1, 2)
    assert c.gain_ratio(table, log4) == c.gain_ratio(table)


def test_a_ragged_table_has_no_parent():
    with pytest.raises(ValueError, match="shorter"):
        c.parent_of([(1, 2), (3,)])


@pytest.mark.clause("SWEEP-3")
@pytest.mark.parametrize("criterion", c.CRITERIA.values(), ids=c.CRITERIA)
@pytest.mark.parametrize("scale", [1, 2**1100], ids=["small", "beyond floats"])
@pytest.mark.parametrize("aside", [0, 3])
def test_a_rough_score_is_near_the_exact_one(criterion, scale, aside):
    table = [FAMILY, SPORTS, LUXURY]
    scaled = [[scale * count for count in child] for child in table]
    exact = float(criterion.score(table, aside))
    assert criterion.rough(scaled, scale * aside) == pytest.approx(exact, abs=1e-14)


@pytest.mark.clause("GAIN-4")
def test_only_the_notes_impurities_are_taken_to_ignore_the_order_of_the_classes():
    assert all(criterion.is_symmetric for criterion in c.CRITERIA.values())
    assert not c.Criterion("first class", lambda counts: F(counts[0], sum(counts))).is_symmetric
