import pickle
import subprocess
import sys

import pytest

import exactree as et
from exactree import datasets
from exactree.errors import DataError, OptionError
from tests import outside

checks = outside.module("sklearn.utils.estimator_checks")
selection = outside.module("sklearn.model_selection")
pipeline = outside.module("sklearn.pipeline")
preprocessing = outside.module("sklearn.preprocessing")
pd = outside.module("pandas")
ExactTreeClassifier = outside.module("exactree.sklearn").ExactTreeClassifier

IRIS = datasets.load("iris")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("settings", [{}, {"criterion": "entropy", "max_depth": 4}], ids=str)
def test_check_estimator(settings):
    results = checks.check_estimator(ExactTreeClassifier(**settings))
    assert sum(result["status"] == "passed" for result in results) > 50


def test_column_names_are_checked_as_scikit_learn_checks_them():
    checks.check_dataframe_column_names_consistency("ExactTreeClassifier", ExactTreeClassifier())


def test_grid_search_over_a_pipeline():
    steps = pipeline.make_pipeline(preprocessing.StandardScaler(), ExactTreeClassifier())
    search = selection.GridSearchCV(steps, {"exacttreeclassifier__max_depth": [1, 2]})
    search.fit(IRIS.table.rows(), IRIS.y)
    assert search.best_params_ == {"exacttreeclassifier__max_depth": 2}
    assert search.score(IRIS.table.rows(), IRIS.y) == 144 / 150


def test_a_frame_needs_no_encoding():
    size = pd.Categorical(["S", "M", "L", "L", None], ["S", "M", "L"], ordered=True)
    frame = pd.DataFrame({"size": size, "colour": list("rrrgr"), "price": [1, 1, 1, 1, None]})
    y = pd.Series(["no", "no", "yes", "no", "no"], name="sold")
    model = pickle.loads(pickle.dumps(ExactTreeClassifier().fit(frame, y)))
    kinds = [attribute.kind for attribute in model.tree_.schema.attributes]
    assert (kinds, model.tree_.schema.target) == (["ordinal", "nominal", "numeric"], "sold")
    assert model.predict(frame).tolist() == y.tolist()
    assert et.audit(model.tree_, frame, y).ok


def test_numbers_stay_numbers_in_rows_that_also_hold_text():
    model = ExactTreeClassifier().fit([["a", 9], ["a", 10], ["a", 11]], [0, 1, 1])
    assert model.predict([["new", 2], ["a", 100]]).tolist() == [0, 1]
    with pytest.raises(DataError, match="a double cannot hold"):
        model.fit([[0.5], [2**53 + 1]], [0, 1])


def test_shares_follow_weights_and_the_order_of_the_classes():
    model = ExactTreeClassifier(max_depth=0).fit([[1], [2]], ["b", "a"], sample_weight=[3, 1])
    assert model.classes_.tolist() == ["a", "b"]
    assert model.predict_proba([[1]]).tolist() == [[0.25, 0.75]]


def test_class_weights_are_scikit_learn_s():
    X, y = [[x] for x in (1, 2, 3, 4, 5, 7, 9, 6, 8, 10)], [0] * 7 + [1] * 3
    peer = outside.module("sklearn.tree").DecisionTreeClassifier
    for setting in ("balanced", {0: 1, 1: 4}):
        ours, theirs = (
            kind(max_depth=1, class_weight=setting).fit(X, y, sample_weight=[2] + [1] * 9)
            for kind in (ExactTreeClassifier, peer)
        )
        assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))
        assert et.audit(ours, X, y, [2] + [1] * 9).ok


@pytest.mark.parametrize(("library", "kind"), [("polars", "DataFrame"), ("pyarrow", "table")])
def test_any_frame_keeps_its_column_names(library, kind):
    frame = getattr(outside.module(library), kind)({"load": [1, 9], "town": ["a", "a"]})
    model = ExactTreeClassifier().fit(frame, ["n", "y"])
    assert model.tree_.path(1) == ["load <= 5"]
    assert model.predict(frame).tolist() == ["n", "y"]


@pytest.mark.parametrize(
    "y",
    [
        ["a", None, "b"],
        ["a", float("nan"), "b"],
        ["a", "", "b"],
        [3, None, 5],
        pd.Series([3, None, 5]),
    ],
)
def test_a_row_with_no_label_is_left_out(y):
    with pytest.warns(UserWarning, match="having no label: 1 of 3 rows"):
        model = ExactTreeClassifier().fit([[1], [2], [5]], y)
    assert model.classes_.tolist() == model.predict([[3], [3.1]]).tolist() == [y[0], y[2]]


def test_labels_of_any_type_and_in_the_order_of_the_rows():
    X, y = pd.DataFrame({"a": [1, 9]}), pd.Series([False, True], dtype=object)
    assert ExactTreeClassifier().fit(X, y).predict(X).tolist() == [False, True]
    with pytest.raises(DataError, match="y has the index of X in another order"):
        ExactTreeClassifier().fit(X, y[::-1])


def test_a_fold_may_lack_a_class_that_has_a_weight():
    model = ExactTreeClassifier(max_depth=0, class_weight={0: 1, 1: 3, 2: 5})
    assert model.fit([[1], [2]], [False, True]).predict_proba([[1]]).tolist() == [[0.25, 0.75]]


def test_bands_as_labels():
    model = ExactTreeClassifier().fit([[1], [9]], pd.cut(pd.Series([1, 9]), [0, 5, 10]))
    assert model.predict([[8]]).tolist() == ["(5, 10]"]


def test_rarer_options_pass_through():
    model = ExactTreeClassifier(options={"min_impurity": 0.6}).fit(IRIS.table.rows(), IRIS.y)
    assert model.tree_.leaf_count == 2
    with pytest.raises(OptionError, match="both"):
        ExactTreeClassifier(max_depth=1, options={"max_depth": 2}).fit([[1], [2]], [0, 1])


@pytest.mark.parametrize("options", [{"max_features": 1}, {"edges": "used"}, {"directions": "any"}])
def test_options_that_only_describe_a_learner_are_refused(options):
    with pytest.raises(OptionError, match="describes a learner under audit"):
        ExactTreeClassifier(options=options).fit([[1], [2]], [0, 1])


def test_without_scikit_learn_one_line_says_what_to_install():
    script = "import sys; sys.modules['numpy'] = None; import exactree.sklearn"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stderr.splitlines()[-1].endswith('pip install ".[sklearn]"')
