"""Regressors in the kit: a correct one passes, and planted mistakes are caught."""

import json
import math
from functools import partial

import pytest

from exactree.cli import main
from exactree.errors import OptionError
from exactree.testing import Case, check_learner, cut, leaf
from tests import outside
from tests.testing.learners import Cart
from tests.testing.test_command import python

pytestmark = pytest.mark.clause("KIT-19")

outcome = partial(check_learner, must_pass=False)


class Regressor(Cart):
    """Squared error. A node's `counts` are its weight and its weighted sum."""

    def counts(self, rows):
        return [sum(self.w[r] for r in rows), sum(self.w[r] * self.y[r] for r in rows)]

    def majority(self, counts):
        return counts[1] / counts[0]

    def impurity(self, counts):
        return 0

    def is_pure(self, node):
        return len({self.y[r] for r in node.rows}) == 1

    def gain(self, node, parts):
        return sum(total**2 / weight for weight, total in map(self.counts, parts))

    def describe(self, node):
        if not node.children:
            return leaf(value=node.label, rows=len(node.rows))
        return cut(node.feature, node.threshold, *node.children, missing=node.missing)


class MeanIgnoresWeights(Regressor):
    def prune(self, node):
        node.label = sum(self.y[r] for r in node.rows) / len(node.rows)
        node.children = list(map(self.prune, node.children))
        return node


class MeansFarthestApart(Regressor):
    def gain(self, node, parts):
        left, right = (self.majority(self.counts(part)) for part in parts)
        return abs(left - right)


class SumOfZeroIsPure(Regressor):
    def is_pure(self, node):
        return super().is_pure(node) or not node.counts[1]


class PredictRounds(Regressor):
    def predict(self, node, row):
        return round(super().predict(node, row), 4)


@pytest.mark.parametrize("examples", [40, pytest.param(2000, marks=pytest.mark.thorough)])
def test_a_correct_regressor_passes(examples):
    assert "criterion=squared_error" in check_learner(Regressor(), examples=examples).rules


@pytest.mark.parametrize(
    ("learner", "clause"),
    [
        (PredictRounds, "AUD-4"),
        pytest.param(MeanIgnoresWeights, "LOSS-9", marks=pytest.mark.thorough),
        pytest.param(MeansFarthestApart, "GAIN-4", marks=pytest.mark.thorough),
        pytest.param(SumOfZeroIsPure, "HUNT-6", marks=pytest.mark.thorough),
    ],
)
def test_a_broken_regressor_is_caught_on_a_few_rows(learner, clause):
    failures = outcome(learner(), examples=30 if learner is PredictRounds else 300).failures
    fault = next(fault for fault in failures if fault.clause == clause)
    assert len(fault.case) <= 6
    assert not eval(fault.replay, {"check_learner": outcome, "Case": Case, "learner": learner()}).ok


def test_a_regressor_may_refuse_negative_targets_but_not_stumble_on_them():
    def refuses(X, y):
        if min(y) < 0:
            raise ValueError("the loss is Poisson's")
        return Regressor()(X, y)

    def stumbles(X, y):
        math.sqrt(min(y))
        return Regressor()(X, y)

    cases = [Case([[0], [1]], [low, 2]) for low in (1, -1)]
    assert "targets of 0 or less" in check_learner(refuses, cases=cases).unchecked[0]
    assert [fault.clause for fault in outcome(stumbles, cases=cases).failures] == ["KIT-4"]


def test_a_case_keeps_its_targets_for_a_regressor():
    (fault,) = outcome(PredictRounds(), cases=[Case([[0], [1]], [0.123456, 7])]).failures
    assert fault.case.y == (0.123456, 7)


def test_a_regressor_must_show_its_tree_and_a_classifier_is_no_regressor():
    with pytest.raises(OptionError, match="judged by its tree"):
        check_learner(lambda X, y: Regressor()(X, y)[1], criterion="squared_error")
    with pytest.raises(OptionError, match="leaves are classes"):
        check_learner(Cart(), cases=[Case([[0]], [0.5], regression=True)])
    (fault,) = outcome(lambda X, y: leaf(y[0]), criterion="squared_error").failures
    assert "classes, not numbers" in fault.message


MEAN = """
import json, sys
for request in map(json.loads, sys.stdin):
    answer = {"supports": ["predict"]}
    if request["op"] == "fit":
        mean = sum(request["y"]) / len(request["y"])
        answer = {"nodes": [{"value": mean}]}
    elif request["op"] == "predict":
        answer = {"values": [mean] * len(request["X"])}
    print(json.dumps(answer), flush=True)
"""


@pytest.mark.clause("KIT-13")
@pytest.mark.parametrize(("second", "status"), [(0, 0), (1, 1)])
def test_a_command_may_be_a_regressor(second, status):
    case = json.dumps({"X": [[0], [second]], "y": [0.5, -2], "regression": True})
    assert main(["check", "--case", case, "--", *python(MEAN)]) == status


@pytest.mark.parametrize("examples", [20, pytest.param(1000, marks=pytest.mark.thorough)])
def test_scikit_learns_regression_tree_passes(examples):
    outside.at_least("scikit-learn", (1, 9))
    tree = outside.module("sklearn.tree").DecisionTreeRegressor()
    assert {"criterion", "missing"} <= set(check_learner(tree, examples=examples).supports)


@pytest.mark.thorough
def test_a_forest_of_regressors_and_a_booster_pass():
    ensemble = outside.module("sklearn.ensemble")
    for model in ensemble.RandomForestRegressor, ensemble.GradientBoostingClassifier:
        assert check_learner(model(n_estimators=2), examples=60).examples == 60


@pytest.mark.thorough
def test_a_boosters_quantile_is_no_alpha_for_pruning():
    booster = outside.module("sklearn.ensemble").GradientBoostingRegressor(n_estimators=2)
    assert {"alpha", "ccp_alpha"} & set(check_learner(booster, examples=150).supports) == {
        "ccp_alpha"
    }
