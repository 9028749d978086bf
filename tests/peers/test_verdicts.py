"""The scripts behind docs/verdicts.md, against the real learners."""

import json
import os
import runpy
import subprocess

import pytest

from exactree.testing import Case, Command, check_learner
from tests import outside

OLD_SKLEARN = "EXACTREE_OLD_SKLEARN"  # the Python of an environment with scikit-learn 1.6.1


def check(script, package, **arguments):
    outside.module(package)
    path = outside.ROOT / f"docs/verdicts/check_{script}.py"
    return runpy.run_path(str(path))["check"](**arguments)


def smallest(result):
    return {fault.name: len(fault.case) for fault in result.failures}


@pytest.mark.parametrize("examples", [100, pytest.param(5000, marks=pytest.mark.thorough)])
def test_current_sklearn_passes_with_nothing_worse_than_rounding(examples):
    outside.at_least("scikit-learn", (1, 9))
    result = check("sklearn", "sklearn", examples=examples)
    assert result.ok
    assert not result.departures
    assert {"missing", "weights", "max_leaves", "ccp_alpha"} <= set(result.supports)


def test_sklearn_splits_a_pure_node_under_fractional_weights():
    case = Case([[0], [1], [2]], [0, 1, 1], [0.6, 0.1, 0.4])
    (fault,) = check("sklearn", "sklearn", cases=[case]).findings
    assert (fault.verdict, fault.clause) == ("rounding", "HUNT-2")


@pytest.mark.thorough
def test_old_sklearn_is_caught_on_missing_values_with_no_hint():
    python = os.environ.get(OLD_SKLEARN) or outside.absent(f"scikit-learn 1.6.1 (${OLD_SKLEARN})")
    code = (
        "import sklearn, check_sklearn; assert sklearn.__version__ == '1.6.1';"
        "print(check_sklearn.check().to_json())"
    )
    paths = os.pathsep.join(str(outside.ROOT / folder) for folder in ("reference", "docs/verdicts"))
    environment = os.environ | {"PYTHONPATH": paths}
    run = subprocess.run(
        [python, "-B", "-c", code], env=environment, capture_output=True, check=True
    )
    findings = json.loads(run.stdout)["findings"]
    rows = {
        f["clause"]: len(f["case"]["y"])
        for f in findings
        if "missing" in f["name"] and f["verdict"] == "violates"
    }
    assert {"HUNT-6", "GAIN-4", "SPLIT-10", "AUD-3"} <= rows.keys()
    assert max(rows.values()) <= 5


@pytest.mark.clause("KIT-3")
def test_sklearn_may_come_in_any_wrapping():
    outside.at_least("scikit-learn", (1, 9))
    tree = outside.module("sklearn.tree").DecisionTreeClassifier
    pipeline = outside.module("sklearn.pipeline").make_pipeline(tree())
    forest = outside.module("sklearn.ensemble").RandomForestClassifier(2)
    assert "missing" in check_learner(lambda X, y: tree().fit(X[:, :], y), examples=20).supports
    assert "max_depth" not in check_learner(tree(max_depth=2), examples=20).supports
    assert "single precision" in " ".join(check_learner(pipeline, examples=20).unchecked)
    assert not check_learner(forest, examples=10).waived


def test_a_broken_subclass_of_sklearn_is_caught():
    class Shallow(outside.module("sklearn.tree").DecisionTreeClassifier):
        def fit(self, X, y):
            return super().fit(X[:, :1].repeat(X.shape[1], axis=1), y)

    with pytest.raises(AssertionError, match="SPLIT-10"):
        check_learner(Shallow(), examples=10)


@pytest.mark.parametrize("examples", [100, pytest.param(1000, marks=pytest.mark.thorough)])
def test_cartlet_breaks_nothing(examples):
    assert check("cartlet", "cartlet", examples=examples).ok


def test_c5tree_breaks_its_limit_on_leaves():
    assert smallest(check("c5tree", "c5tree", examples=30))["STOP-3 with min_leaf"] == 2


def test_c45_decision_tree_never_uses_the_last_column():
    faults = smallest(check("c45_decision_tree", "C45", examples=30))
    assert faults["HUNT-6 with nominal"] == 2


def test_chefboost_tests_a_column_once_on_a_path():
    result = check("chefboost", "chefboost", cases=[Case([[1], [2], [0]], [0, 1, 1])])
    assert smallest(result) == {"HUNT-6": 3}


def command(program, script, *arguments):
    return Command([outside.program(program), outside.ROOT / "docs/verdicts" / script, *arguments])


def require(what, *words):
    if subprocess.run([outside.program(words[0]), *words[1:]], capture_output=True).returncode:
        outside.absent(what)


def r_learner(package, *arguments):
    require(f"R's {package} or jsonlite", "Rscript", "-e", f"library({package}); library(jsonlite)")
    return command("Rscript", f"{package}.R", *arguments)


@pytest.mark.thorough
def test_rangers_forests_conform_until_a_midpoint_overflows():
    result = check_learner(r_learner("ranger", "3"), examples=300, must_pass=False)
    assert smallest(result) == {"KIT-4 with extremes": 2}
    assert "Empty node" in result.failures[0].message


@pytest.mark.thorough
def test_rangers_tree_info_swaps_labels():
    result = check_learner(r_learner("ranger", "1", "treeInfo"), examples=10, must_pass=False)
    assert smallest(result)["HUNT-5"] == 2


@pytest.mark.thorough
def test_random_forest_hangs_and_ignores_its_limit_at_the_root():
    result = check_learner(r_learner("randomForest"), examples=60, timeout=2, must_pass=False)
    assert smallest(result) == {"KIT-5": 2, "STOP-2 with min_split": 2, "SPLIT-10 with extremes": 2}


@pytest.mark.thorough
def test_ml_cart_misses_a_cut_beside_a_repeated_value():
    require("ml-cart (on $NODE_PATH)", "node", "-e", "require('ml-cart')")
    result = check_learner(command("node", "ml-cart.js"), examples=100, must_pass=False)
    assert smallest(result)["HUNT-6"] == 3
    assert check_learner(command("node", "ml-cart.js"), cases=[Case([[0], [0], [1]], [0, 1, 0])]).ok


@pytest.mark.thorough
def test_mlpack_skips_the_last_cut_and_crashes_on_huge_values():
    assert smallest(check("mlpack", "mlpack", examples=10, without=["extremes"])) == {"KIT-8": 2}
    huge = Case([[1.5e308], [1.6e308], [1.6e308]], [0, 1, 1])
    assert "Segmentation fault" in check("mlpack", "mlpack", cases=[huge]).failures[0].message


@pytest.mark.thorough
def test_ydfs_forests_conform_unless_a_tree_draws_no_weight():
    faults = smallest(check("ydf", "ydf", examples=400))
    assert faults == {"KIT-6 with weights, zero_weights": 2}


@pytest.mark.thorough
def test_histogram_boosting_crashes_on_a_column_with_no_value():
    model = outside.module("sklearn.ensemble").HistGradientBoostingRegressor(max_iter=2)
    result = check_learner(model, cases=[Case([[0], [None]], [0, 1], [0, 1])], must_pass=False)
    assert smallest(result) == {"KIT-4 with missing, weights, zero_weights": 2}


def printed(program, script, *arguments):
    command = [outside.program(program), outside.ROOT / "docs/verdicts" / script, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_rpart_shows_its_faults():
    assert printed("Rscript", "rpart.R").splitlines() == [
        "fractional weights: root cut 1.5, leaves 3, errors 0",
        "those weights times ten: root cut 2.5, leaves 2, errors 0",
        "adjacent doubles: root cut none, leaves 1, errors 1",
        "cp = 0.11: root cut 1.5, leaves 2, errors 4",
        "cp = 0: root cut 1.5, leaves 8, errors 0",
    ]


@pytest.mark.thorough
def test_j48_shows_its_defects():
    trees = printed("sh", "j48.sh", outside.installed_file("/usr/share/java/weka.jar"))
    assert "weight 50\n: A (100.0/50.0)\n50 copies of each\nx <= 1: A (50.0)" in trees
    assert "-M 30\nx <= 0: A (25.0)" in trees
