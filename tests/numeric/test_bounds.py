"""The bounds on float error hold: the sweep's own, and those that a learner is allowed."""

import math
import random
from array import array
from fractions import Fraction
from itertools import product

import pytest

from exactree.data import as_dataset
from exactree.dialects import resolve
from exactree.dialects.numeric.losses import Drift
from exactree.oracle.totals import statistic_of

CASES = [
    {"criterion": "squared_error"},
    {"criterion": "poisson"},
    {"criterion": "absolute_error"},
    {"criterion": "newton", "l2": 0.5},
    {"criterion": "newton", "l1": 0.25, "max_step": 1.5},
]
ROUNDS = pytest.mark.parametrize("rounds", [2, pytest.param(100, marks=pytest.mark.thorough)])


def root_of(rng, options, rows=12):
    """Targets and weights of wildly different sizes, which may lie far from 0."""
    centre, spread = rng.choice([0, 0, 1e6]), 10 ** rng.uniform(-6, 6)
    y = [centre + rng.gauss(0, spread) * 10 ** rng.uniform(-3, 0) for _ in range(rows)]
    y = list(map(abs, y)) if options["criterion"] == "poisson" else y
    w = [10 ** rng.uniform(-3, 3) for _ in y]
    data = as_dataset([[row] for row in range(rows)], y, w, classes=())
    return resolve("cart", **options).on(data).root(data), y, w


@ROUNDS
@pytest.mark.clause("LOSS-7", "LOSS-5")
@pytest.mark.parametrize("options", CASES, ids=str)
def test_the_sweeps_floats_are_within_their_error(options, rounds):
    rng = random.Random(str(options))
    for _ in range(rounds):
        records, _, _ = root_of(rng, options)
        statistic, loss, rows = statistic_of(records), records.loss, records.rows
        assert statistic.error < math.inf
        for cut, rough in enumerate(statistic.scores(rows), 1):
            sides = records.weigh(rows[:cut]), records.weigh(rows[cut:])
            gain = (sum(map(loss.score, sides)) - loss.score(records.total)) * loss.scale
            assert -Fraction(statistic.error) <= gain - Fraction(rough) <= Fraction(statistic.error)


@ROUNDS
@pytest.mark.clause("DRIFT-1")
@pytest.mark.parametrize("typecode", "fd")
def test_sums_that_are_got_by_subtraction_stay_within_their_drift(typecode, rounds):
    def rounded(x):
        return array(typecode, [x])[0]

    def added(rows):
        total = 0.0
        for row in rng.sample(rows, len(rows)):
            total = rounded(total + rounded(rounded(w[row]) * rounded(y[row])))
        return total

    rng = random.Random(typecode)
    for _ in range(rounds):
        options = {"criterion": "squared_error", "single_precision": typecode == "f"}
        records, y, w = root_of(rng, options, 40)
        total = added(records.rows)
        while len(records) > 2:
            rows, half = records.rows, len(records) // 2
            records, total = records.subset({0: rows[:half]}), rounded(total - added(rows[half:]))
            assert abs(Fraction(total) - records.counts[0]) <= records.drift.first


def float_score(options, S, W):
    if options["criterion"] == "poisson":
        return S * math.log(S / W)
    T, curve = max(abs(S) - options.get("l1", 0), 0), W + options.get("l2", 0)
    step = min(T / curve, options.get("max_step", math.inf))
    return 2 * T * step - curve * step * step


@ROUNDS
@pytest.mark.clause("DRIFT-3")
@pytest.mark.parametrize("options", CASES[:2] + CASES[3:], ids=str)
def test_sums_within_their_drift_give_scores_within_their_error(options, rounds):
    rng = random.Random(str(options))
    for _ in range(rounds):
        records, _, _ = root_of(rng, options)
        S, W = map(float, records.counts)
        drift = Drift(
            abs(S) * 10 ** rng.uniform(-12, -1), W * 10 ** rng.uniform(-12, -1), 0, 2**-50
        )
        error = records.loss.score_error(records.total, drift)
        for a, b in product((-1, 0, 1), repeat=2):
            seen = float_score(options, S + a * drift.first, W + b * drift.weight)
            assert abs(seen - float(records.loss.score(records.total))) <= error
