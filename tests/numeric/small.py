"""A small table, and a small model of each booster."""

from tests import outside

np, ensemble = outside.module("numpy"), outside.module("sklearn.ensemble")


def table(rows=40, classes=0):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 3)).round(2)
    y = X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=rows) / 3
    return X, np.argsort(np.argsort(y)) * classes // rows if classes else y


def xgb(kind="XGBRegressor", **settings):
    return getattr(outside.module("xgboost"), kind)(
        **{"n_estimators": 2, "max_depth": 2, "n_jobs": 1} | settings
    )


def lgb(kind="LGBMRegressor", **settings):
    plain = {"n_estimators": 2, "num_leaves": 4, "min_child_samples": 2, "verbose": -1, "n_jobs": 1}
    return getattr(outside.module("lightgbm"), kind)(**plain | settings)


def hist(kind="Regressor", **settings):
    plain = {"max_iter": 2, "max_leaf_nodes": 4, "min_samples_leaf": 2}
    return getattr(ensemble, f"HistGradientBoosting{kind}")(**plain | settings)


def boosted(kind="Regressor", **settings):
    plain = {"n_estimators": 2, "max_depth": 2, "random_state": 0}
    return getattr(ensemble, f"GradientBoosting{kind}")(**plain | settings)
