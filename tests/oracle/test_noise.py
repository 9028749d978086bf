"""The table of AUD-5, row by row, at a precision coarse enough to work with by hand."""

from dataclasses import replace
from fractions import Fraction as F

import pytest

import exactree as et
from exactree.criteria import ENTROPY, GAIN_RATIO, GINI
from exactree.data import Records
from exactree.oracle.noise import Noise, pruning_error
from exactree.tree import Leaf, Stated
from tests.oracle.test_audit import cut, outcome, tree_of

pytestmark = pytest.mark.clause("AUD-5")
U = F(1, 2**20)
COARSE = replace(et.resolve("cart"), precision=U)


def rows(*weights):
    return et.as_dataset([[0], [1], [2]], [0, 1, 1], weights)


THIRDS = rows(F(2, 3), F(4, 3), 3)  # n = 3 rows of c = 2 classes, W = 5
DELTA = 2 * 3 * U * 5
SHARE = 2 * (U + DELTA / 5)
GAIN = 4 * (2 + 1) * SHARE
NODE, NOISE = Records.of(THIRDS), Noise(U, DELTA)


def test_a_sum_is_exact_while_its_weights_are_dyadic_and_fit():
    assert Noise.below(NODE, U) == NOISE
    assert Noise.below(Records.of(rows(0.25, 0.25, 2**18 - 0.5)), U) == Noise(U, 0)
    assert Noise.below(Records.of(rows(1, 1, 2**20 - 1)), U).weight == 2 * 3 * U * (2**20 + 1)
    assert Noise.below(Records.of(rows(1, 1, 2**19)), 3 * U).weight > 0


def test_the_errors_of_shares_gains_and_ratios():
    assert NOISE.share(NODE) == SHARE
    assert NOISE.score(NODE, GINI) == NOISE.impurity(NODE, GINI) == GAIN
    assert NOISE.score(NODE, ENTROPY) == 16 * GAIN
    assert NOISE.score(NODE, GAIN_RATIO) == 16 * GAIN * 5 / F(2, 3)
    assert Noise(U, 0).score(NODE, ENTROPY) == 4 * (2 + 1) * 2 * U


@pytest.mark.parametrize("way", [-1, 1])
def test_each_limit_moves_by_its_error(way):
    def nudged(**limits):
        return NOISE.nudged(replace(COARSE, **limits).on(NODE.data), NODE, way)

    def moved(limit):
        return limit + way * (DELTA + 2 * 3 * U * limit)

    scores = {"min_impurity": F(1, 2), "min_gain": F(1, 3), "min_weighted_gain": F(1, 4)}
    rules = nudged(**scores, min_split_weight=4, min_leaf_weight=F(1, 2), max_depth=3)
    assert rules == replace(
        COARSE,
        **{name: limit + way * GAIN for name, limit in scores.items()},
        min_split_weight=moved(4),
        min_leaf_weight=moved(F(1, 2)),
        max_depth=3,
        leeway=way * DELTA,
    )
    # Purity is a limit of 0 on the impurity, and refusing zero gain is one on the gain.
    assert (nudged().min_impurity, nudged().min_split_weight) == (way * GAIN, max(moved(0), 0))
    assert nudged().min_gain == nudged().min_weighted_gain == 0
    assert nudged(zero_gain=False).min_gain == way * GAIN
    assert nudged(min_leaf_weight=U).min_leaf_weight == max(moved(U), 0)


SUM = DELTA + 2 * U * 5
FIGURES = [
    ("weight", lambda off: 5 + off, SUM, "weight", "5"),
    ("errors", lambda off: F(2, 3) + off, SUM, "weight of errors", "2/3 (0.666667)"),
    ("counts", lambda off: (F(2, 3), F(13, 3) + off), SUM, "count of 1", "13/3 (4.33333)"),
    ("shares", lambda off: (F(2, 15) + off, F(13, 15)), SHARE, "share of 0", "2/15 (0.133333)"),
    ("impurity", lambda off: F(52, 225) + off, GAIN, "impurity", "52/225 (0.231111)"),
]


@pytest.mark.clause("AUD-3")
@pytest.mark.parametrize(("field", "figure", "error", "name", "truth"), FIGURES)
def test_a_stored_figure_may_be_off_by_its_error_and_no_more(field, figure, error, name, truth):
    def findings(off):
        leaf = Leaf(1, (), Stated(**{field: figure(off)}, resolution=U))
        return et.audit(tree_of(leaf, THIRDS), THIRDS, dialect=COARSE, max_depth=0).findings

    assert findings(error + U) == findings(-error - U) == ()
    (finding,) = findings(error + U + U * U)
    assert finding.gap == error + U + U * U
    assert finding.message.startswith(f"the stored {name} is ")
    assert finding.message.endswith(f"; the rows give {truth}")


@pytest.mark.clause("AUD-3")
def test_a_childs_counts_may_have_its_parents_error():
    def findings(off):
        return outcome(cut(0, Leaf(0, (F(2, 3) + off, 0)), 1), THIRDS, dialect=COARSE)

    assert findings(DELTA) == []
    assert findings(DELTA + U) == [("violates", "AUD-3", 1)]


@pytest.mark.clause("HUNT-5")
def test_two_class_weights_may_each_be_off():
    def verdict(lead):  # the weights still sum to 5
        data = rows((5 + lead) / 2, F(1, 3), (5 - lead) / 2 - F(1, 3))
        (finding,) = et.audit(tree_of(1, data), data, dialect=COARSE, max_depth=0).findings
        assert finding.gap == lead
        return finding.verdict

    assert (verdict(2 * DELTA), verdict(2 * DELTA + U)) == ("rounding", "violates")


@pytest.mark.clause("STOP-5", "HUNT-6")
def test_a_limit_on_the_gain_excuses_either_decision_within_the_error():
    def verdicts(shape, off):  # the first cut gains the whole impurity
        found = outcome(shape, THIRDS, dialect=COARSE, min_gain=F(52, 225) + off)
        return [verdict for verdict, _, _ in found]

    assert verdicts(cut(0, 0, 1), GAIN) == verdicts(1, -GAIN + U) == ["rounding"]
    assert verdicts(cut(0, 0, 1), GAIN + U) == verdicts(1, -GAIN) == ["violates"]


@pytest.mark.clause("GAIN-4", "STOP-3")
def test_a_better_split_that_only_just_meets_a_limit_may_have_been_missed():
    def found(least):
        return outcome(cut(1, 1, 1), THIRDS, dialect=COARSE, max_depth=1, min_leaf_weight=least)

    assert found(F(2, 3)) == [("rounding", "GAIN-4", 0)]
    assert found(F(1, 2)) == [("violates", "GAIN-4", 0)]
    assert found(2 + U) == [("rounding", "STOP-3", 0)]


def test_rounding_hides_no_violation_at_the_same_node():
    settings = {"max_depth": 1, "min_leaf_weight": 2 + U, "min_gain": 0.5}
    assert outcome(cut(1, 1, 1), THIRDS, dialect=COARSE, **settings) == [
        ("rounding", "STOP-3", 0),
        ("violates", "STOP-5", 0),
    ]


def test_a_pruners_error_grows_with_the_rows_only_if_sums_are_inexact():
    whole, gappy = Records.of(rows(1, 1, 1)), Records.of(et.as_dataset([[0], [None]], [0, 1]))
    c45 = replace(et.resolve("c45"), precision=U)
    assert pruning_error(whole, c45) == pruning_error(gappy, COARSE) == 64 * U
    assert pruning_error(NODE, COARSE) == 64 * U + 2 * 3 * U
    assert pruning_error(gappy, c45) == 64 * U + 2 * 2 * U


@pytest.mark.clause("GAIN-4", "TWO-3")
def test_a_gap_is_held_to_the_error_of_the_criterion_that_measured_it():
    def verdict(precision, **options):
        dialect = replace(COARSE, precision=precision)
        return outcome(cut(1, 1, 1), THIRDS, dialect=dialect, max_depth=1, **options)[0][0]

    gap = F(2, 5) * F(4, 9)  # in Gini. In entropy it is twice that, but the error is 16 times.
    just = U * gap / GAIN
    assert (verdict(just), verdict(just * F(999, 1000))) == ("undecided", "violates")
    assert verdict(just / 2, threshold_criterion="entropy") == "undecided"


@pytest.mark.clause("HUNT-6")
def test_a_child_lighter_than_the_error_of_a_sum_may_be_lost():
    def verdict(heavy):
        return outcome(0, et.as_dataset([[0], [0], [1]], [0, 1, 0], [heavy, heavy, 1]))

    assert verdict(10**16) == [("rounding", "HUNT-6", 0)]
    assert verdict(10**15) == [("violates", "HUNT-6", 0)]
