"""The audit against the installed scikit-learn."""

import math
import random
from fractions import Fraction

import pytest

import exactree as et
from exactree import criteria
from exactree.errors import TreeError
from exactree.importers import subjects_of
from exactree.pruning import pruning_path, recounted
from tests import plain
from tests.outside import at_least, module
from tests.strategies import numeric_rows, some_weights

np, bundled, trees = module("numpy"), module("sklearn.datasets"), module("sklearn.tree")
Model = trees.DecisionTreeClassifier
SETTINGS = {
    "max_depth": [1, 2, 4],
    "min_samples_split": [3, 6, 0.3],
    "min_samples_leaf": [2, 3, 0.15],
    "min_weight_fraction_leaf": [0.125, 0.25],
    "min_impurity_decrease": [0.0123, 0.0511],
    "max_leaf_nodes": [2, 3, 5, 8],
}


def full(quick, thorough):
    return [quick, pytest.param(thorough, marks=pytest.mark.thorough)]


def load(name):
    return getattr(bundled, f"load_{name}")(return_X_y=True)


@pytest.mark.clause("SK-1", "SK-2", "SK-3", "SK-4", "AUD-3", "AUD-4")
@pytest.mark.parametrize("seeds", full(1, 20))
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_no_false_alarm_on_real_data(name, criterion, seeds):
    X, y = load(name)
    for seed in range(seeds):
        report = et.audit(
            Model(criterion=criterion, random_state=seed).fit(X, y), X, y, strict=True
        )
        assert report.ok, report


@pytest.mark.clause("SK-5", "STOP-7", "MISS-1")
@pytest.mark.parametrize("count", full(300, 2000))
def test_no_false_alarm_on_random_inputs(count):
    at_least("scikit-learn", (1, 9))
    for seed in range(count):
        source = random.Random(seed)
        X, y = numeric_rows(source)
        X, weights = np.array(X, float), some_weights(source, len(y), ["none", "whole"])
        settings = {k: source.choice(v) for k, v in SETTINGS.items() if source.random() < 0.3}
        model = Model(criterion=source.choice(["gini", "log_loss"]), random_state=seed, **settings)
        report = et.audit(model.fit(X, y, sample_weight=weights), X, y, weights, strict=True)
        assert report.ok, (seed, report)


@pytest.mark.clause("AUD-5")
def test_a_pure_node_split_under_fractional_weights_is_rounding():
    X, y, weights = [[2], [3], [4]], [0, 1, 1], [1.1, 0.1, 0.7]
    report = et.audit(Model().fit(X, y, sample_weight=weights), X, y, weights)
    assert [(f.verdict, f.clause) for f in report.findings] == [("rounding", "HUNT-2")]
    assert report.ok


@pytest.mark.clause("SK-6")
@pytest.mark.parametrize("class_weight", ["balanced", {0: 2.5, 1: 0.3}])
@pytest.mark.parametrize("name", ["wine", "breast_cancer"])
def test_class_weights(name, class_weight):
    X, y = load(name)
    weights = 1 + np.arange(len(y)) % 3
    model = Model(class_weight=class_weight, random_state=0).fit(X, y, sample_weight=weights)
    assert et.audit(model, X, y, weights).ok
    assert not et.audit(model.set_params(class_weight=None), X, y, weights).ok


def as_plain(model, node=0):
    tree = model.tree_
    if tree.children_left[node] < 0:
        return model.classes_[tree.value[node].argmax()]
    threshold = float(tree.threshold[node])
    test = tree.feature[node], threshold, 0 if tree.missing_go_to_left[node] else 1
    return (
        *test,
        as_plain(model, tree.children_left[node]),
        as_plain(model, tree.children_right[node]),
    )


@pytest.mark.clause("GAIN-4", "AUD-8")
def test_random_splits_are_refuted_exactly_when_brute_force_refutes_them():
    verdicts = []
    for seed in range(300):
        X, y = numeric_rows(random.Random(seed), most_rows=8)
        X = np.array(X, float)
        model = Model(splitter="random", random_state=seed).fit(X, y).set_params(splitter="best")
        verdicts.append(et.audit(model, X, y).ok)
        assert verdicts[-1] == plain.is_greedy(as_plain(model), plain.records_of(X, y)), seed
    assert 50 < sum(verdicts) < 250


@pytest.mark.clause("AUD-7")
@pytest.mark.parametrize(
    "setting", [{"splitter": "random"}, {"max_features": 3}, {"monotonic_cst": [1] + [0] * 29}]
)
def test_what_cannot_be_checked_is_listed(setting):
    X, y = load("breast_cancer")
    model = Model(random_state=0, **setting).fit(X, y)
    report = et.audit(model, X, y)
    expected = ("undecided", 1, 3) if "monotonic_cst" in setting else ("conforms", 0, 0)
    assert (report.verdict, len(report.unchecked), report.exit_status) == expected


@pytest.mark.clause("SK-2")
def test_the_random_splitter_may_cut_between_close_values():
    X, y = [[2e-13], [math.nan], [0]], [0, 1, 0]
    assert et.audit(trees.ExtraTreeClassifier(random_state=0).fit(X, y), X, y).ok


@pytest.mark.clause("AUD-3", "AUD-4")
def test_a_tampered_model_is_refuted():
    X, y = load("iris")

    class Contrary(Model):
        def predict(self, X):
            return (super().predict(X) + 1) % 3

    assert [f.clause for f in et.audit(Contrary().fit(X, y), X, y).findings] == ["AUD-4"]
    for array in ("impurity", "n_node_samples", "weighted_n_node_samples"):
        model = Model().fit(X, y)
        getattr(model.tree_, array)[2] += 1
        assert [(f.clause, f.node) for f in et.audit(model, X, y).findings] == [("AUD-3", 2)]


@pytest.mark.clause("AUD-3")
def test_a_stored_nan_is_a_finding():
    X, y = [[0], [math.nan]], [0, 1]
    for array in ("impurity", "weighted_n_node_samples", "threshold"):
        model = Model().fit(X, y)
        getattr(model.tree_, array)[0] = math.nan
        finding = et.audit(model, X, y).findings[0]
        assert (finding.verdict, finding.clause, finding.message[-3:]) == (
            "violates",
            "AUD-3",
            "nan",
        )
    X, y, weights = [[0], [math.nan]] * 2 + [[1]], [0, 1, 0, 0, 0], [1, 1e16, 1, 1e16, 1]
    assert et.audit(Model().fit(X, y, sample_weight=weights), X, y, weights).verdict == "rounding"


def test_models_that_cannot_be_audited():
    X, y = load("iris")
    cyclic = Model().fit(X, y)
    cyclic.tree_.children_left[2] = 0
    for model, message in [
        (Model(), "fit it first"),
        (Model().fit(X, np.c_[y, y]), "several outputs"),
        (cyclic, "cycle"),
    ]:
        with pytest.raises(TreeError, match=message):
            et.audit(model, X, y)


@pytest.mark.clause("PRUNE-12", "SK-7")
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("name", ["wine", "breast_cancer", "digits"])
def test_the_path_is_scikit_learns_with_repeats_merged(name, criterion):
    X, y = load(name)
    model = Model(criterion=criterion, random_state=0)
    theirs = model.cost_complexity_pruning_path(X, y)
    ends = np.append(np.diff(theirs.ccp_alphas) > 1e-14, True)
    (subject,) = subjects_of(model.fit(X, y), X, y, None, None, {})
    tree = recounted(subject.tree, subject.tree.preprocessing.prepare(subject.data))
    steps = pruning_path(tree, criteria.CRITERIA[criterion].impurity).steps
    assert [float(step.alpha) for step in steps] == pytest.approx(
        theirs.ccp_alphas[ends], abs=1e-14
    )
    assert [float(step.risk) for step in steps] == pytest.approx(theirs.impurities[ends], abs=1e-13)


@pytest.mark.clause("AUD-9", "SK-7")
def test_ccp_alpha_is_audited():
    X, y = load("wine")
    for alpha in Model(random_state=0).cost_complexity_pruning_path(X, y).ccp_alphas[1:]:
        model = Model(random_state=0, ccp_alpha=alpha).fit(X, y)
        report = et.audit(model, X, y)
        assert (report.ok, report.unchecked) == (True, ())
    model = Model(random_state=0, ccp_alpha=0.02).fit(X, y)
    assert et.audit(model, X, y, strict=True).ok
    assert {f.clause for f in et.audit(model, X, y, alpha=0.1).findings} == {"PRUNE-11"}


def test_the_dialect_predicts_as_scikit_learn_where_nothing_ties():
    X, y = bundled.make_classification(300, 5, random_state=1)
    ours, theirs = et.fit(X, y, dialect="sklearn", max_depth=2), Model(max_depth=2).fit(X, y)
    thresholds = [Fraction(repr(t)) for t in theirs.tree_.threshold.tolist() if t != -2]
    assert [n.test.threshold for n in ours.nodes if isinstance(n, et.Branch)] == thresholds
    probes = np.vstack([X + 0.1, [[math.nan] * 5]])
    assert ours.predict(probes) == theirs.predict(probes).tolist()
