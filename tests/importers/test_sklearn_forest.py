"""Real forests pass on their own data, and tampered ones are refuted."""

import itertools

import pytest

import exactree as et
from exactree.errors import DataError, TreeError
from exactree.importers import subjects_of
from tests import outside

np = outside.module("numpy")
ensemble = outside.module("sklearn.ensemble")


def table(rows=60):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 12, (rows, 4)) / 4
    codes = (X[:, 0] + X[:, 1] + rng.normal(size=rows) > 3).astype(int)
    codes[:2] = 2  # so rare that some samples lack it
    return X, np.array(["no", "yes", "rare"])[codes], rng.integers(0, 5, rows) / 2 + (codes == 2)


def forest(kind="RandomForestClassifier", **settings):
    return getattr(ensemble, kind)(**{"n_estimators": 4, "random_state": 0} | settings)


@pytest.mark.clause("IMPORT-1")
@pytest.mark.parametrize(
    ("bootstrap", "class_weight", "is_weighted"),
    list(
        itertools.product(
            [True, False],
            [None, "balanced", "balanced_subsample", {"no": 3, "yes": 1, "rare": 0.5}],
            [False, True],
        )
    ),
)
def test_each_tree_conforms_on_its_own_weights(bootstrap, class_weight, is_weighted):
    X, y, weights = table()
    weights = weights if is_weighted else None
    model = forest(bootstrap=bootstrap, class_weight=class_weight, max_features=None, max_depth=4)
    report = et.audit(model.fit(X, y, sample_weight=weights), X, y, weights)
    assert report.ok, str(report)
    assert report.unchecked == ()
    assert report.node_count == sum(tree.tree_.node_count for tree in model.estimators_)


@pytest.mark.clause("IMPORT-1")
@pytest.mark.parametrize(
    "settings",
    [
        {"max_samples": 25},
        {"max_samples": 0.5, "min_samples_leaf": 0.05},
        {"criterion": "entropy", "min_samples_split": 6},
        {"min_weight_fraction_leaf": 0.1},
        {"max_leaf_nodes": 5},
        {"ccp_alpha": 0.02},
    ],
    ids=str,
)
def test_the_forests_settings_reach_each_tree(settings):
    X, y, _ = table()
    report = et.audit(forest(max_features=None, **settings).fit(X, y), X, y)
    assert report.ok, str(report)
    assert report.unchecked == ()


def test_the_imported_trees_predict_what_the_forest_does():
    X, y, _ = table()
    model, probes = forest(max_depth=3).fit(X, y), np.random.default_rng(1).random((200, 4)) * 3
    trees = [subject.tree for subject in subjects_of(model, X, y, None, None, {})]
    shares = np.mean([np.array(tree.class_shares(probes), dtype=float) for tree in trees], axis=0)
    assert shares == pytest.approx(model.predict_proba(probes))


def test_columns_are_matched_by_name():
    X, y, _ = table()
    frame = outside.module("pandas").DataFrame(X, columns=list("abcd"))
    model = forest(max_features=None).fit(frame, y)
    assert et.audit(model, frame[list("dcba")], y).verdict == "conforms"
    assert not hasattr(model.estimators_[0], "feature_names_in_")  # the user's model is untouched


@pytest.mark.clause("IMPORT-2")
def test_a_forest_is_held_to_its_own_draws_and_not_to_its_members():
    X, y, _ = table()
    model = forest(max_features=1).fit(X, y)
    report = et.audit(model, X, y)
    assert (report.ok, report.unchecked, report.waived) == (True, (), ())
    model.max_features = 4
    assert "GAIN-4" in {finding.clause for finding in et.audit(model, X, y).findings}


@pytest.mark.clause("IMPORT-2")
def test_a_worse_threshold_is_refuted_and_its_tree_is_named():
    X, y, _ = table()
    model = forest(max_features=1).fit(X, y)
    model.estimators_[2].tree_.threshold[0] = 0.3
    report = et.audit(model, X, y)
    assert {finding.member for finding in report.findings} == {2}
    assert ("GAIN-4", 0) in {(finding.clause, finding.node) for finding in report.findings}


@pytest.mark.clause("IMPORT-2")
def test_extra_trees_are_judged_on_counts_and_limits():
    X, y, _ = table()
    model = forest("ExtraTreesClassifier", bootstrap=True, min_samples_leaf=2).fit(X, y)
    assert et.audit(model, X, y).ok
    assert "STOP-3" in {finding.clause for finding in et.audit(model, X, y, min_leaf=9).findings}


@pytest.mark.clause("IMPORT-1")
def test_other_rows_are_noticed():
    X, y, _ = table()
    model = forest().fit(X, y)
    assert not et.audit(model, X[::-1], y[::-1]).ok
    with pytest.raises(DataError, match="fitted on 60 rows, but the data has 50"):
        et.audit(model, X[:50], y[:50])


def test_other_ensembles_are_refused():
    X, y, _ = table()
    with pytest.raises(TreeError, match="expected a Tree"):
        et.audit(forest("BaggingClassifier").fit(X, y == "yes"), X, y == "yes")


def test_an_unfitted_forest_and_a_pipeline_get_advice():
    X, y, _ = table()
    with pytest.raises(TreeError, match="fit it first"):
        et.audit(forest(), X, y)
    with pytest.raises(TreeError, match="the tree inside it"):
        et.audit(outside.module("sklearn.pipeline").make_pipeline(forest()).fit(X, y), X, y)
