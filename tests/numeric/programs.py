"""Seeded random inputs and settings for each of the five programs."""

import random
import warnings

from tests import outside

np = outside.module("numpy")


def table(rng, *, rows=None, missing=True):
    """Columns of several kinds: few values, many, sparse, constant, and large."""
    rows = rows or rng.choice([8, 12, 20, 40, 90, 250])
    kinds = [
        lambda: rng.randint(0, 3),
        lambda: rng.randint(-9, 9) / 10,
        lambda: rng.gauss(0, 1),
        lambda: rng.gauss(0, 1),
        lambda: rng.choice([0] * 8 + [rng.random()]),
        lambda: rng.choice([-2] * 9 + [-1, 1, 2]),
        lambda: 1000 * rng.expovariate(1),
        lambda: 5,
    ]
    columns = []
    for _ in range(rng.randint(1, 4)):
        draw, gaps = rng.choice(kinds), rng.choice([0, 0, 0.1, 0.4]) * missing
        columns.append([np.nan if row and rng.random() < gaps else draw() for row in range(rows)])
    return np.array(columns, dtype=float).T


def target(rng, X, classes=0, *, positive=False):
    signal = np.nan_to_num(np.tanh(X), nan=0.5) @ [rng.gauss(0, 1) for _ in X.T]
    y = signal + [rng.gauss(0, 0.7) for _ in X]
    if classes:
        return np.argsort(np.argsort(y)) * classes // len(y)
    y = rng.choice([y, y.round(), y.round(1), 100 * y, y + 50])
    return np.abs(y) + (np.arange(len(y)) == 0) if positive else y


def weights(rng, rows, *, zeros=True):
    draws = [
        lambda: rng.randint(1 - zeros, 3),
        lambda: rng.randint(1, 9) / 10,
        lambda: rng.uniform(0.1, 5),
    ]
    draw = rng.choice(draws)
    return np.array([1.0] + [draw() for _ in range(rows - 1)]) if rng.random() < 0.4 else None


def some(rng, **choices):
    """A random value for about half of the settings."""
    return {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.5}


def _tree_settings(rng):
    return some(
        rng,
        max_depth=[1, 2, 3, 6],
        min_samples_split=[3, 6, 0.3],
        min_samples_leaf=[2, 3, 0.1],
        min_weight_fraction_leaf=[0, 0.1, 0.25],
        min_impurity_decrease=[0, 0.001, 0.05],
        max_leaf_nodes=[None, 3, 6],
        ccp_alpha=[0, 0.001, 0.02],
    )


def regression_tree(rng, rows=None):
    criterion = rng.choice(["squared_error", "absolute_error", "poisson"])
    X = table(rng, rows=rows)
    y = target(rng, X, positive=criterion == "poisson")
    model = outside.module("sklearn.tree").DecisionTreeRegressor(
        criterion=criterion, random_state=0, **_tree_settings(rng)
    )
    return model, X, y, weights(rng, len(X))


def gradient_boosting(rng, rows=None):
    ensemble, classes = outside.module("sklearn.ensemble"), rng.choice([0, 2, 3])
    kind = ensemble.GradientBoostingClassifier if classes else ensemble.GradientBoostingRegressor
    X, settings = table(rng, rows=rows, missing=False), _tree_settings(rng)
    settings |= some(rng, learning_rate=[0.3, 1], subsample=[1, 0.7])
    if settings.get("ccp_alpha"):  # the trees before pruning are not kept, nor grown again alone
        settings["max_leaf_nodes"] = None
    model = kind(n_estimators=rng.randint(1, 4), random_state=0, **settings)
    return model, X, target(rng, X, classes), weights(rng, len(X), zeros=not classes)


def hist_gradient_boosting(rng, rows=None):
    ensemble, classes = outside.module("sklearn.ensemble"), rng.choice([0, 2, 3])
    settings = some(
        rng,
        learning_rate=[0.3, 1],
        max_leaf_nodes=[None, 3, 6],
        max_depth=[1, 2, 4],
        l2_regularization=[0.1, 1, 10],
        max_bins=[3, 8, 30],
    )
    settings |= {"max_iter": rng.randint(1, 4), "min_samples_leaf": rng.choice([1, 2, 5])}
    X, loss = table(rng, rows=rows), rng.choice(["squared_error", "poisson", "gamma"])
    y = target(rng, X, classes, positive=loss != "squared_error")
    if classes:
        settings |= some(
            rng, class_weight=["balanced", {0: 2, 1: 1, 2: 0.5} if classes > 2 else None]
        )
        model = ensemble.HistGradientBoostingClassifier(**settings)
    else:
        y = y + (loss == "gamma") / 2
        model = ensemble.HistGradientBoostingRegressor(loss=loss, **settings)
    return model, X, y, weights(rng, len(X), zeros=not classes)


def xgboost(rng, rows=None):
    package, classes = outside.module("xgboost"), rng.choice([0, 2, 3])
    settings = some(
        rng,
        tree_method=["exact"],
        learning_rate=[0.1, 1],
        max_depth=[1, 2, 4],
        reg_lambda=[0, 0.1, 10],
        reg_alpha=[0, 0.1, 1],
        gamma=[0, 0.1, 1],
        min_child_weight=[0, 0.1, 3],
        max_delta_step=[0, 0.3, 2],
        base_score=[None, 0.3],
    )
    if settings.get("reg_alpha"):  # together, these two meet a fault of XGBoost 3.2.0
        settings["max_delta_step"] = 0
    if "tree_method" not in settings:
        settings |= some(rng, max_bin=[3, 8, 30], max_leaves=[3, 6], grow_policy=["lossguide"])
    if classes == 2:
        settings |= some(rng, scale_pos_weight=[1, 2.5])
    kind = package.XGBClassifier if classes else package.XGBRegressor
    model, X = kind(n_estimators=rng.randint(1, 4), n_jobs=1, **settings), table(rng, rows=rows)
    return model, X, target(rng, X, classes), weights(rng, len(X), zeros=False)


def lightgbm(rng, rows=None):
    package, classes = outside.module("lightgbm"), rng.choice([0, 2, 3])
    settings = some(
        rng,
        learning_rate=[0.3, 1, 0.123456789],
        num_leaves=[3, 6],
        max_depth=[1, 2, 4],
        reg_lambda=[0.1, 1, 10],
        reg_alpha=[0, 0.1, 1],
        min_split_gain=[0, 0.01, 0.5],
        min_child_weight=[0.1, 1, 3],
        max_delta_step=[0, 0.3, 2],
        max_bin=[3, 8, 30],
        min_data_in_bin=[1, 2],
        use_missing=[True, False],
        feature_pre_filter=[False],
        boost_from_average=[True, False],
    )
    X = table(rng, rows=rows)
    if len(X) >= 40 and rng.random() < 0.3:
        settings |= {"subsample": 0.7, "subsample_freq": rng.randint(1, 2)}
    if classes == 2:
        settings |= rng.choice([{}, {}, {"is_unbalance": True}, {"scale_pos_weight": 2.5}])
    kind = package.LGBMClassifier if classes else package.LGBMRegressor
    settings |= {"n_estimators": rng.randint(1, 4), "min_child_samples": rng.choice([1, 2, 5])}
    model = kind(n_jobs=1, verbose=-1, **settings)
    return model, X, target(rng, X, classes), weights(rng, len(X))


PROGRAMS = {
    program.__name__: program
    for program in (regression_tree, gradient_boosting, hist_gradient_boosting, xgboost, lightgbm)
}


def fitted(program, seed, rows=None, **settings):
    """A fitted model with its rows, targets and weights. `settings` replace the random ones."""
    if program in {"regression_tree", "gradient_boosting"}:
        outside.at_least("scikit-learn", (1, 9))
    model, X, y, w = PROGRAMS[program](random.Random(f"{program} {seed}"), rows)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return model.set_params(**settings).fit(X, y, sample_weight=w), X, y, w


def violations(report):
    """The clauses that a report finds violated."""
    return {finding.clause for finding in report.findings if finding.verdict == "violates"}
