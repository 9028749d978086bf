"""Numeric trees of one's own: right ones conform, and planted faults are refuted."""

import math
import random
from fractions import Fraction

import pytest

import exactree as et
from exactree.builder import build_tree, cut, leaf
from exactree.errors import DataError, OptionError, TreeError
from tests.numeric.learner import FAULTS, Learner, random_rows

clause = pytest.mark.clause
X4 = [[0], [10], [20], [30]]


def found(report):
    return {(str(finding.verdict), finding.clause) for finding in report.findings}


def stump(threshold, left, right):
    return cut(0, threshold, leaf(value=left), leaf(value=right))


def audited(root, X, y, w=None, **options):
    return et.audit(build_tree(root, X, y), X, y, w, **options)


def booster_report(fault, seed):
    rows = random_rows(random.Random(seed))
    X, g, h = ([row[i] for row in rows] for i in range(3))
    rules = {"criterion": "newton", "l2": 3, "learning_rate": 0.25, "max_depth": 3}
    return audited(Learner(fault).grow(rows), X, list(map(float, g)), h, **rules)


SEEDS = [range(1), pytest.param(range(1, 20), marks=pytest.mark.thorough)]


@clause("BOOST-5", "LOSS-5", "LOSS-6")
@pytest.mark.parametrize("seeds", SEEDS)
def test_a_right_tree_of_a_booster_conforms(seeds):
    assert {booster_report("", seed).verdict for seed in seeds} == {"conforms"}


@clause("BOOST-5", "LOSS-9")
@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_refuted_wherever_it_changes_the_tree(fault, seeds):
    clauses = set()
    for seed in seeds:
        rows, report = random_rows(random.Random(seed)), booster_report(fault, seed)
        assert report.verdict == "violates" or Learner(fault).grow(rows) == Learner().grow(rows)
        clauses |= {finding.clause for finding in report.findings}
    assert clauses & FAULTS[fault] if len(seeds) == 1 else clauses >= FAULTS[fault]


@clause("LOSS-1", "LOSS-9")
def test_squared_error():
    """The cuts leave the squared errors 38/3, 1 and 14, and the middle one the means 1/2, 11/2."""
    y = [0, 1, 5, 6]
    assert audited(stump(15, 0.5, 5.5), X4, y, max_depth=1).verdict == "conforms"
    (finding,) = audited(stump(25, 2, 6), X4, y, max_depth=1).findings
    assert (finding.verdict, finding.clause, finding.gap) == ("violates", "GAIN-4", Fraction(13, 4))
    assert found(audited(stump(15, 0.5, 5.4), X4, y, max_depth=1)) == {("violates", "LOSS-9")}
    assert found(audited(stump(15, 0.5, 5.5), X4, y)) == {("violates", "HUNT-6")}


@clause("LOSS-3")
def test_any_weighted_median_is_a_value():
    """The cuts leave the weighted errors 8, 5 and 9."""
    y, w, rules = [0, 1, 5, 1], [1, 3, 2, 1], {"criterion": "absolute_error", "max_depth": 1}
    assert audited(stump(15, 1, 5), X4, y, w, **rules).verdict == "conforms"
    assert found(audited(stump(5, 0, 1), X4, y, w, **rules)) == {("violates", "GAIN-4")}
    verdicts = [
        audited(leaf(value=value), [[0], [0]], [1.0, 3.0], **rules).verdict
        for value in (0.9, 1, 2.5, 3, 3.1)
    ]
    assert verdicts == ["violates", "conforms", "conforms", "conforms", "violates"]


@clause("LOSS-2")
def test_poisson_makes_no_child_of_zeros():
    y, rules = [0, 0, 3, 5], {"criterion": "poisson", "max_depth": 1}
    assert audited(stump(25, 1, 5), X4, y, **rules).verdict == "conforms"
    assert found(audited(stump(15, 0, 4), X4, y, **rules)) == {("violates", "STOP-3")}
    with pytest.raises(DataError, match="row 2: the target is negative"):
        audited(stump(25, 1, 5), X4, [0, -1, 3, 5], **rules)


@clause("LOSS-10")
@pytest.mark.parametrize(("alpha", "is_kept"), [(6.2, True), (6.3, False)])
def test_a_split_stays_if_it_is_worth_its_price(alpha, is_kept):
    """The split gains 25 over 4 rows, and those below it 1/2 each."""
    y = [0, 1, 5, 6]
    reports = [audited(root, X4, y, alpha=alpha) for root in (stump(15, 0.5, 5.5), leaf(value=3))]
    wrong = {("violates", "LOSS-10")}
    assert list(map(found, reports)) == ([set(), wrong] if is_kept else [wrong, set()])


@clause("LOSS-10")
def test_under_a_budget_a_tree_that_lost_nothing_is_decided():
    y, rules = [0, 1, 5, 6], {"alpha": 1, "max_leaves": 2}
    assert audited(stump(15, 0.5, 5.5), X4, y, **rules).verdict == "conforms"
    assert audited(leaf(value=3), X4, y, **rules).verdict == "undecided"


@clause("DRIFT-4")
def test_a_gain_that_cancellation_hides_is_rounding_and_is_given():
    root, y = stump(1.5, 1e8 + 0.5, 0), [1e8, 1e8 + 1, 0]
    (finding,) = audited(root, [[0], [1], [2]], y).findings
    assert (finding.verdict, finding.gap) == ("rounding", Fraction(1, 4))
    assert audited(leaf(value=100.5), [[0], [1]], [100.0, 101.0]).verdict == "violates"


@clause("DRIFT-5")
def test_single_precision_excuses_no_large_loss():
    rows = 12_000
    X, y = [[int(row < 3)] for row in range(rows)], [0.1] * rows
    y[:3] = [0.6] * 3
    verdicts = [
        audited(stump(0.5, 0.1, value), X, y, single_precision=True).verdict
        for value in (0.6000001, 1.5, 9)
    ]
    assert verdicts == ["conforms", "undecided", "violates"]


@clause("DRIFT-5", "AUD-11")
@pytest.mark.parametrize(("offset", "verdict"), [(0, "violates"), (10**8, "undecided")])
@pytest.mark.parametrize(
    "options", [{}, {"alpha": 0.01}, {"max_leaves": 2}, {"single_precision": True}], ids=str
)
def test_distant_targets_excuse_no_large_loss(offset, verdict, options):
    """One cut leaves no error at all. A lone leaf loses all of its gain, and the stump 24/25."""
    X, y = [[row] for row in range(26)], [offset + (row >= 13) for row in range(26)]
    poor = stump(0.5, offset, offset + Fraction(13, 25))
    for root in (leaf(value=offset + 0.5), poor):
        assert audited(root, X, y, max_depth=1, **options).verdict == verdict
    best = stump(12.5, offset, offset + 1)
    assert audited(best, X, y, max_depth=1, **options).verdict == "conforms"


@clause("DRIFT-5", "LOSS-10")
@pytest.mark.parametrize(("alpha", "verdict"), [(0.25, "rounding"), (0.3, "undecided")])
def test_an_alpha_that_is_met_stays_rounding(alpha, verdict):
    """The split gains 1/4, so it is cut from that α up."""
    root, y = stump(0.5, 10**8, 10**8 + 1), [10**8, 10**8 + 1]
    assert audited(root, [[0], [1]], y, alpha=alpha).verdict == verdict


@clause("DRIFT-5")
def test_distant_gradients_excuse_no_large_loss():
    X, g = [[row] for row in range(26)], [10**8 + (row >= 13) for row in range(26)]
    lone = leaf(value=-(10**8) - 0.5)
    assert audited(lone, X, g, criterion="newton").verdict == "undecided"


@clause("DRIFT-5")
def test_a_stored_weight_is_measured_by_the_weights():
    lone = leaf(value=0.0, weight=0.699999988079071)  # the nearest single to 0.7
    assert audited(lone, [[0]], [0], [0.7], single_precision=True).verdict == "conforms"


def test_a_leaf_needs_a_finite_value():
    with pytest.raises(TreeError, match="node 0"):
        build_tree(leaf(value=math.nan), X4, [0.5, 1, 5, 6])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"criterion": "gini"}, "leaves are numbers"),
        ({"l2": 1}, "criterion='newton'"),
        ({"dialect": "c45"}, "for classes"),
        ({"prune": "ebp"}, "cost-complexity alone"),
    ],
)
def test_rules_for_classes_are_refused(options, message):
    with pytest.raises(OptionError, match=message):
        audited(stump(15, 0.5, 5.5), X4, [0, 1, 5, 6], **options)


def test_a_loss_is_not_for_growing_or_for_classes():
    with pytest.raises(OptionError, match="leaves are numbers"):
        et.fit(X4, [0, 0, 1, 1], criterion="squared_error")
    with pytest.raises(TreeError, match="some leaves have a label"):
        build_tree(cut(0, 15, leaf(0), leaf(value=1)), X4, [0, 0, 1, 1])
