"""Each program's own rules, on the smallest input that shows them, and on tampered models."""

import json
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import exactree as et
from exactree.dialects.lightgbm.sampling import bag
from exactree.errors import DataError, OptionError, TreeError
from exactree.importers.numeric.lightgbm_text import read_lightgbm
from exactree.importers.numeric.xgboost import read_xgboost
from exactree.parallel import Settled
from tests import outside
from tests.numeric.programs import violations
from tests.numeric.small import boosted, hist, lgb, table, xgb

np = outside.module("numpy")
ensemble, trees = outside.module("sklearn.ensemble"), outside.module("sklearn.tree")
xgboost, lightgbm = outside.module("xgboost"), outside.module("lightgbm")
clause, thorough = pytest.mark.clause, pytest.mark.thorough


def audited(model, X, y, **options):
    return et.audit(model.fit(X, y), X, y, **options)


def departures(report):
    return {departure.clause: float(departure.gap) for departure in report.departures}


@clause("SKN-1")
def test_a_regressor_does_not_split_below_an_absolute_impurity():
    model = trees.DecisionTreeRegressor()
    assert audited(model, [[0], [1]], [0, 1e-8]).verdict == "conforms"
    assert model.get_n_leaves() == 1


@clause("SKN-1")
def test_a_poisson_tree_of_zeros_may_store_an_infinite_impurity():
    model = ensemble.RandomForestRegressor(8, criterion="poisson", random_state=0)
    assert audited(model, [[0], [0]], [1, 0]).verdict == "conforms"
    assert any(np.isinf(member.tree_.impurity[0]) for member in model.estimators_)


@clause("SKN-3")
@pytest.mark.parametrize(
    ("kind", "setting", "rounds"),
    [("", "n_estimators", "estimators_"), ("Hist", "max_iter", "_predictors")],
)
def test_a_booster_that_lacks_rounds_is_undecided(kind, setting, rounds):
    X, y = [[row] for row in range(40)], [row * row for row in range(40)]
    model = getattr(ensemble, f"{kind}GradientBoostingRegressor")(**{setting: 3}).fit(X, y)
    setattr(model, rounds, getattr(model, rounds)[:2])
    assert "2 rounds and not 3" in et.audit(model, X, y).unchecked[0]
    assert et.audit(model.set_params(**{setting: 2}), X, y).ok


@clause("AUD-3")
def test_a_nan_that_comes_of_a_lost_row_is_no_violation():
    X, y, w = [[0], [1]], [0, 2], [1e16, 1]
    assert not violations(et.audit(trees.DecisionTreeRegressor().fit(X, y, w), X, y, w))


@clause("SKN-1", "AUD-4")
@pytest.mark.parametrize("kind", ["RandomForestRegressor", "ExtraTreesRegressor"])
def test_regression_forests(kind):
    X, y = table()
    model = getattr(ensemble, kind)(2, max_features=2, max_depth=3, random_state=0)
    assert audited(model, X, y).ok
    predict = model.predict
    model.predict = lambda rows: predict(rows) * (1 + 1e-9)
    assert violations(et.audit(model, X, y)) == {"AUD-4"}


@clause("BOOST-3")
def test_a_wrong_tree_is_named_and_taints_no_later_one():
    """Training goes on from the tampered tree, so the later ones are right for it."""
    X, y = table(classes=3)
    model = boosted("Classifier", warm_start=True).fit(X, y + 7)
    tree = model.estimators_[1, 2].tree_
    tree.value[tree.node_count - 1] += 1
    model.set_params(n_estimators=4).fit(X, y + 7).set_params(warm_start=False)
    (finding,) = [f for f in et.audit(model, X, y + 7).findings if f.verdict != "rounding"]
    assert (finding.verdict, finding.clause) == ("violates", "LOSS-9")
    assert finding.place.startswith(f"round 1, class 9, node {tree.node_count - 1}: ")


@clause("BOOST-1", "BOOST-4")
def test_the_start_and_the_predictions_are_checked():
    X, y = table()
    model = hist().fit(X, y)
    predict = model.predict
    model.predict = lambda rows: predict(rows) + 1e-9
    assert violations(et.audit(model, X, y)) == {"BOOST-4"}
    del model.predict
    model._baseline_prediction += 1e-9
    assert "BOOST-1" in violations(et.audit(model, X, y))


@clause("SKN-3")
@pytest.mark.parametrize(
    "model",
    [
        hist("Classifier", early_stopping=True),
        boosted("Classifier", n_iter_no_change=3),
        boosted("Classifier", subsample=0.5, max_features=2),
    ],
    ids=["hist", "held out", "subsample"],
)
def test_the_rows_of_each_round_are_found_again(model):
    assert audited(model, *table(classes=2)).ok


@clause("SKN-5", "BOOST-6")
def test_the_roots_gain_includes_its_own_score():
    model = hist(loss="poisson", learning_rate=1, min_samples_leaf=1)
    report = audited(model, [[0], [1]], [1, 3])
    assert model._predictors[1][0].nodes["gain"][0] == pytest.approx(0.0643, abs=1e-4)
    assert (report.verdict, departures(report)) == ("conforms", {"SKN-5": 0})


@clause("XGB-1")
def test_a_learning_rate_in_a_stored_gain_is_refuted():
    """Each side has G = ∓2 and H = 1, so with λ = 1 the gain is 2 + 2 − 0."""
    X, y = [[v] for v in range(8)], [0] * 4 + [1] * 4
    model = xgb("XGBClassifier", n_estimators=1, max_depth=1, base_score=0.5)
    assert audited(model, X, y).verdict == "conforms"
    saved = json.loads(model.get_booster().save_raw("json"))
    gains = saved["learner"]["gradient_booster"]["model"]["trees"][0]["loss_changes"]
    assert gains[0] == 4
    gains[0] *= 0.3
    model.get_booster().load_model(bytearray(json.dumps(saved).encode()))
    assert violations(et.audit(model, X, y)) == {"AUD-3"}


@clause("XGB-2")
@pytest.mark.parametrize(("factor", "verdict"), [(2, "conforms"), (1, "violates")])
def test_the_softmax_hessian_has_its_factor(factor, verdict):
    X, y = table(classes=3)

    def objective(margins, _):
        p = np.exp(margins) / np.exp(margins).sum(axis=1, keepdims=True)
        return p - np.eye(3)[y], factor * p * (1 - p)

    settings = {"objective": "multi:softprob", "num_class": 3, "base_score": 0, "max_depth": 1}
    booster = xgboost.train(settings, xgboost.DMatrix(X, y), 2, obj=objective)
    assert et.audit(booster, X, y, settings=settings).verdict == verdict


XOR = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 20), np.array([0, 1, 3, 2] * 20)


@clause("XGB-3", "LOSS-10")
def test_only_the_exact_method_keeps_a_weak_split_above_a_strong_one():
    X, y = XOR[0], np.array([0, 4, 4.1, 0.1] * 20)
    models = {m: xgb(tree_method=m, gamma=5, n_estimators=1).fit(X, y) for m in ("exact", "hist")}
    assert [m.get_booster().get_dump()[0].count("leaf") for m in models.values()] == [4, 1]
    for method, model in models.items():
        for claimed in models:
            settings = {"tree_method": claimed, "gamma": 5, "max_depth": 2}
            assert et.audit(model, X, y, settings=settings).ok == (claimed == method)


@clause("XGB-3")
def test_a_budget_of_leaves_is_spent_by_the_policy():
    X, y = table()
    for policy in ("depthwise", "lossguide"):
        settings = {"max_leaves": 8, "max_depth": 0, "grow_policy": policy}
        model = xgb(**settings)
        assert audited(model, X, y).ok
        settings["grow_policy"] = "lossguide" if policy == "depthwise" else "depthwise"
        assert violations(et.audit(model, X, y, settings=settings)) == {"STOP-7"}


@clause("XGB-4")
def test_cuts_are_the_users_or_those_of_the_rows():
    X, y = table()
    model = xgb(max_bin=4).fit(X, y)
    offsets, cuts = xgboost.QuantileDMatrix(X, max_bin=4).get_quantile_cut()
    edges = [own[1:].tolist() for own in np.split(cuts, offsets[1:-1].astype(int))]
    assert et.audit(model, X, y, edges=edges).verdict == "conforms"
    assert violations(et.audit(model, X, y, edges=X.T.tolist())) == {"GAIN-4"}
    assert et.audit(model, X, y, edges="used").waived
    other = et.audit(model, X, y, settings={"max_bin": 7, "max_depth": 2})
    assert other.verdict == "undecided"
    assert "the bins" in other.unchecked[0]


@clause("XGB-5")
def test_settings_are_never_assumed():
    X, y = table()
    booster = xgb(learning_rate=0.05).fit(X, y).get_booster()
    saved, reloaded = booster.save_raw("json"), xgboost.XGBRegressor()
    reloaded.load_model(saved)
    for model in (read_xgboost(bytes(saved)), xgboost.Booster(model_file=saved), reloaded):
        with pytest.raises(OptionError, match="does not hold its settings"):
            et.audit(model, X, y)
        assert et.audit(model, X, y, settings=booster.save_config()).ok
        assert violations(et.audit(model, X, y, settings={"max_depth": 2})) == {"LOSS-9"}


@clause("LGBM-2")
@pytest.mark.parametrize("max_bin", [2, 5, 16, 255])
def test_the_bins_are_as_many_as_lightgbms(max_bin):
    from exactree.dialects.lightgbm.binning import edges_of

    rng = np.random.default_rng(max_bin)
    X = np.c_[rng.normal(size=300), rng.poisson(3, 300), -rng.geometric(0.2, 300)]
    X[:30, 0] = np.nan
    settings = {"max_bin": max_bin, "feature_pre_filter": False, "verbose": -1}
    data = lightgbm.Dataset(X, X[:, 1], params=settings).construct()
    ours = [len(edges_of(x.tolist(), max_bin, 3)) + 1 + np.isnan(x).any() for x in X.T]
    assert ours == [data.feature_num_bin(j) for j in range(3)]


@clause("LGBM-3", "BOOST-6")
def test_rows_are_estimated_from_hessians():
    outside.module("pandas")
    X, y = table(60, classes=2)
    model = lgb("LGBMClassifier", learning_rate=1, n_estimators=4, min_child_samples=10)
    report = audited(model, X, y)
    assert model.booster_.trees_to_dataframe()["count"].min() < 10
    assert (report.verdict, set(departures(report))) == ("conforms", {"LGBM-3"})
    assert not et.audit(model, X, y, strict=True).ok


@clause("LGBM-4", "BOOST-6")
def test_a_column_that_gains_nothing_at_the_root_is_dropped():
    """Each of the two leaves is left with 40 rows that are 1/2 from its mean."""
    report = audited(lgb(n_estimators=1, learning_rate=1), *XOR)
    assert (report.verdict, report.node_count) == ("conforms", 3)
    assert "a gain of 20 at 2 nodes" in report.departures[0].message
    assert report.departures[0].clause == "LGBM-4"


@clause("LGBM-5")
def test_the_filter_puts_nan_on_the_right_alone():
    X, y = np.array([[1], [2], [2], [np.nan]]), [0, 1, 1, 0]
    report = audited(lgb(n_estimators=1, min_data_in_bin=1), X, y)
    assert (report.verdict, departures(report)) == ("conforms", {"LGBM-5": 1})


@clause("SKN-4")
def test_an_edge_that_is_no_number_is_refused():
    """scikit-learn gets one from values near ±10³⁰⁸, whose difference overflows."""
    X, y = table()
    model = hist().fit(X, y)
    model._bin_mapper.bin_thresholds_[1][0] = np.nan
    with pytest.raises(TreeError, match="column 'x1' have an edge of NaN"):
        et.audit(model, X, y)


@clause("XGB-2")
@pytest.mark.parametrize("objective", ["reg:squarederror", "binary:logistic", "multi:softprob"])
def test_only_softmax_floors_a_hessian_after_its_weight(objective):
    X, y, w = np.zeros((1, 1)), [0], [1e-20]
    settings = {"objective": objective, "base_score": 0.5, "num_class": 2 * ("multi" in objective)}
    model = xgboost.train(settings, xgboost.DMatrix(X, y, weight=w), 1)
    assert et.audit(model, X, y, w).ok


@clause("LGBM-2")
def test_a_range_that_starts_at_merged_doubles_is_the_models_own():
    X = np.array([[-3], [np.nextafter(-3, 0)], [0]])
    assert audited(lgb(min_child_samples=1, min_data_in_bin=1), X, [0, 1, 0]).ok


@clause("LGBM-6")
def test_bags_are_drawn_again():
    X, y = table(1100)
    model = lgb(n_estimators=3, subsample=0.5, subsample_freq=2, num_leaves=2, max_bin=8)
    assert audited(model, X, y).verdict == "conforms"


@clause("LGBM-6")
def test_a_first_round_with_no_split_is_no_false_alarm():
    """Only the last row differs from the rest, and the first bag lacks it."""
    seed = next(
        s for s in range(999) if [19 in bag(20, 0.5, s, n) for n in (0, 1)] == [False, True]
    )
    X, y = np.arange(20.0)[:, None], [0] * 19 + [1]
    model = lgb(n_estimators=2, subsample=0.5, subsample_freq=2, bagging_seed=seed)
    model.set_params(min_data_in_bin=1, min_split_gain=0.01)
    report = audited(model, X, y)
    assert [tree["num_leaves"] > 1 for tree in model.booster_.dump_model()["tree_info"]] == [0, 1]
    assert report.verdict == "undecided"


@clause("LGBM-9")
@pytest.mark.parametrize("share", [0.1, 0.3, 0.8])
def test_a_trees_columns_are_drawn_again(share):
    """Of 12 usable columns, one or four are drawn by Floyd's method, and ten by selection."""
    X = np.random.default_rng(0).normal(size=(40, 13))
    X[:, 1] = 0
    y, model = X.sum(axis=1), lgb(n_estimators=4, num_leaves=3, colsample_bytree=share)
    assert audited(model, X, y).verdict == "conforms"
    text = model.booster_.model_to_string().replace("fraction_seed: ", "fraction_seed: 1")
    assert "TWO-2" in violations(et.audit(read_lightgbm(text), X, y))


@thorough
@clause("LGBM-7")
def test_sparse_columns_that_overlap_are_undecided():
    X, y = np.zeros((10_000, 2)), np.random.default_rng(0).normal(size=10_000)
    X[:500, 0], X[499:1000, 1] = 1, 1
    assert "enable_bundle" in audited(lgb(), X, y).unchecked[0]
    assert audited(lgb(enable_bundle=False), X, y).ok


@clause("LGBM-8")
def test_a_setting_that_the_model_rounds_is_allowed_for():
    X, y = table()
    model = lgb(learning_rate=0.123456789)
    assert audited(model, X, y).verdict == "conforms"
    text = model.booster_.model_to_string().replace("rate: 0.123457", "rate: 0.123467")
    assert violations(et.audit(read_lightgbm(text), X, y)) == {"LOSS-9"}


@clause("BOOST-7")
@pytest.mark.parametrize(
    ("model", "name"),
    [
        (hist(monotonic_cst=[1, 0, 0]), "monotonic_cst"),
        (hist(loss="absolute_error"), "absolute_error"),
        (boosted(subsample=0.5, random_state=None), "subsample"),
        (xgb(subsample=0.5), "subsample"),
        (xgb(colsample_bytree=0.5), "colsample_bytree"),
        (xgb(tree_method="approx"), "approx"),
        (xgb(booster="dart"), "dart|dropped"),
        (xgb(objective="reg:absoluteerror"), "absoluteerror"),
        (xgb(num_parallel_tree=2), "parallel"),
        (xgb(some_new_setting=1, verbosity=0), "some_new_setting"),
        (lgb(boosting_type="dart"), "dart"),
        (lgb(path_smooth=1), "path_smooth"),
        (lgb(objective="huber"), "huber"),
        (lgb(feature_fraction_bynode=0.5), "feature_fraction_bynode"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_is_not_modelled_is_undecided_and_named(model, name):
    report = audited(model, *table())
    assert report.verdict == "undecided"
    assert any(word in " ".join(report.unchecked) for word in name.split("|"))


@clause("BOOST-7")
def test_categories_and_several_outputs_are_undecided():
    pandas = outside.module("pandas")
    X, y = table()
    frame = pandas.DataFrame({"a": pandas.Categorical((X[:, 0] > 0) * 1), "b": X[:, 1]})
    for model in (xgb(enable_categorical=True), lgb(), hist()):
        assert "categorical" in " ".join(audited(model, frame, y).unchecked)
    for model in (xgb(), trees.DecisionTreeRegressor()):
        assert "several outputs" in audited(model, X, np.c_[y, y]).unchecked[0]


@pytest.mark.parametrize("make", [xgb, lgb, hist, boosted])
def test_the_wrong_rows_and_an_unfitted_model_are_errors(make):
    X, y = table()
    with pytest.raises(TreeError, match="fit it first"):
        et.audit(make(), X, y)
    model = make().fit(X, y)
    with pytest.raises(DataError, match="rows"):
        et.audit(model, X[:30], y[:30])
    with pytest.raises(DataError, match="weights"):
        et.audit(make().fit(X, y, sample_weight=1 + (y > 0)), X, y)
    with pytest.raises(DataError, match="column"):
        et.audit(model, X[:, :2], y)


@clause("XGB-1")
def test_what_a_sparse_matrix_lacks_is_missing_to_xgboost_alone():
    X, y = table()
    sparse = outside.module("scipy.sparse").csr_matrix(X * (abs(X) > 0.5))
    assert [audited(make(), sparse, y).verdict for make in (xgb, lgb)] == ["conforms"] * 2


@clause("XGB-2", "BOOST-7")
def test_a_custom_objective_shows_in_the_start():
    X, y = table()
    booster = xgboost.train(
        {}, xgboost.DMatrix(X, y), 1, obj=lambda m, _: (np.tanh(m - y), y * 0 + 1)
    )
    assert "custom objective" in et.audit(booster, X, y).unchecked[0]


def test_a_given_margin_is_the_start():
    X, y = table()
    start = np.linspace(-1, 1, len(y))
    for model in (xgb().fit(X, y, base_margin=start), lgb().fit(X, y, init_score=start)):
        assert et.audit(model, X, y, base_margin=start).verdict == "conforms"
        assert not et.audit(model, X, y, base_margin=-start).ok


@pytest.mark.parametrize("make", [xgb, lgb, hist, boosted])
@pytest.mark.parametrize(
    "pool", [ThreadPoolExecutor, pytest.param(ProcessPoolExecutor, marks=thorough)]
)
def test_workers_give_the_same_report_and_each_tree_shows_as_progress(make, pool):
    X, y = table(20)
    model, events = make().fit(X, y), []
    y[[y.argmin(), y.argmax()]] = y.max(), y.min()
    with pool(2) as executor:
        shared = et.audit(model, X, y, executor=executor, observer=events.append)
    assert shared.to_json() == et.audit(model, X, y).to_json()
    assert shared.verdict == "violates"
    assert events == [Settled(20)] * 2


@thorough
@clause("BOOST-3")
def test_a_trees_rows_are_not_kept_once_it_is_judged():
    X, y = table(1000)
    peaks = []
    for count in (2, 2, 40):  # the first run fills the caches
        model = hist(max_iter=count, max_leaf_nodes=2, max_bins=8).fit(X, y)
        tracemalloc.start()
        assert et.audit(model, X, y).ok
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


@clause("SKN-2")
def test_a_classifier_may_leave_its_branches_without_a_value():
    """Release 1.10 stores 0 there. Any other figure is still checked, and so is a leaf's."""
    X, y = [[0], [1], [2], [3]], [0, 1, 0, 1]
    model = boosted("Classifier", n_estimators=1).fit(X, y)
    tree = model.estimators_[0, 0].tree_
    for value, expected in [(0, set()), (1, {"LOSS-9"})]:
        tree.value[tree.children_left >= 0] = value
        assert violations(et.audit(model, X, y)) == expected
    tree.value[:] = 0
    assert "LOSS-9" in violations(et.audit(model, X, y))
