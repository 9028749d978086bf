"""Real faults of real releases are refuted on their smallest inputs."""

import json
import os
import subprocess

import pytest

import exactree as et
from tests import outside
from tests.numeric.faults import SKLEARN, XGBOOST, violated

np, xgboost = outside.module("numpy"), outside.module("xgboost")


@pytest.mark.parametrize(
    ("name", "clause"),
    [
        ("neighbouring floats", "SPLIT-10"),
        ("a midpoint that overflows", "SPLIT-10"),
        ("alpha under a cap", "STOP-5"),
    ],
)
def test_xgboost_3_2(name, clause):
    if not xgboost.__version__.startswith("3.2."):
        pytest.skip("these are the faults of XGBoost 3.2")
    assert violated(xgboost.XGBRegressor, *XGBOOST[name]) == ["AUD-3", clause]


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("method", "epoch", "refuted"), [("exact", 1.7e9, 22), ("exact", 0, 0), ("hist", 1.7e9, 0)]
)
def test_xgboost_on_unix_times_with_missing_values(method, epoch, refuted):
    """Near 1.7e9, float32 values are 128 apart, so many times of one day are neighbours."""
    verdicts = []
    for seed in range(24):
        rng = np.random.default_rng(seed)
        X = np.c_[epoch + rng.integers(0, 86400, 200), rng.normal(size=200)]
        y = (X[:, 0] - epoch) / 86400 + X[:, 1] / 3 + rng.normal(size=200) / 5
        X[rng.random(200) < 0.1, 0] = np.nan
        model = xgboost.XGBRegressor(tree_method=method, n_estimators=5, n_jobs=1).fit(X, y)
        verdicts.append(et.audit(model, X, y).verdict)
    assert verdicts.count("violates") == refuted


@pytest.mark.clause("LGBM-7")
def test_lightgbm_4_7_bundles_columns_that_overlap():
    lightgbm = outside.module("lightgbm")
    if not lightgbm.__version__.startswith("4.7."):
        pytest.skip("this is a fault of LightGBM 4.7")
    X, y = np.array([[2, 1], [1, 1], [1, 0], [1, 0]]), np.array([1, 0, 0, 0])
    settings = {"n_estimators": 1, "learning_rate": 1, "min_child_samples": 1, "verbose": -1}
    for order, is_bundled, first in [(1, True, 0.5), (-1, True, 1), (1, False, 1)]:
        model = lightgbm.LGBMRegressor(**settings, min_data_in_bin=1, enable_bundle=is_bundled)
        model.fit(X[::order], y[::order])
        assert model.predict(X)[0] == pytest.approx(first)
        assert et.audit(model, X[::order], y[::order]).ok == (first == 1)


def test_scikit_learn_has_mended_its_faults():
    outside.at_least("scikit-learn", (1, 9))
    regressor = outside.module("sklearn.tree").DecisionTreeRegressor
    assert [name for name, case in SKLEARN.items() if violated(regressor, *case)] == []


@pytest.mark.thorough
@pytest.mark.parametrize(("release", "negative"), [("1_3", ["AUD-3"]), ("1_7", [])])
def test_old_scikit_learn(release, negative):
    python = os.environ.get(f"EXACTREE_SKLEARN_{release}") or outside.absent("an old scikit-learn")
    environment = os.environ | {"PYTHONPATH": str(outside.ROOT / "reference")}
    script = outside.ROOT / "tests" / "numeric" / "faults.py"
    assert json.loads(subprocess.check_output([python, script], env=environment)) == {
        "fractional weights": ["HUNT-6"],
        "whole weights": ["GAIN-4"],
        "known against missing": ["HUNT-6"],
        "a negative impurity": negative,
    }
