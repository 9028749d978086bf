"""The smallest input for each known fault. Run as a script, it prints the clauses violated."""

import json
import math
import sys

import exactree as et

NAN = math.nan
_STUMP = {"n_estimators": 1, "max_depth": 1, "learning_rate": 1, "reg_lambda": 0, "base_score": 0}
_EXACT, _ABSOLUTE = (
    _STUMP | {"tree_method": "exact"},
    {"criterion": "absolute_error", "max_depth": 1},
)

# The settings, x, y and the weights.
XGBOOST = {
    "neighbouring floats": (_EXACT, [16777216, 16777218, NAN], [0, 1, 1], None),
    "a midpoint that overflows": (_EXACT, [2e38, 3e38], [0, 1], None),
    "alpha under a cap": (
        _STUMP | {"reg_alpha": 0.75, "max_delta_step": 1e6},
        [0, 1],
        [1, 3],
        None,
    ),
}
SKLEARN = {
    "fractional weights": (_ABSOLUTE, [0, 1, 2], [1, 3, 1], [0.9, 0.7, 0.5]),
    "whole weights": (_ABSOLUTE, [0, 10, 20, 30], [0, 1, 5, 1], [1, 3, 2, 1]),
    "known against missing": ({}, [0, NAN], [0, 1], None),
    "a negative impurity": ({"min_samples_leaf": 2}, [1, 0, NAN, 1], [1, 1, 2, 2], None),
}


def violated(kind, settings, x, y, w):
    X = [[value] for value in x]
    report = et.audit(kind(**settings).fit(X, y, sample_weight=w), X, y, w)
    return sorted({f.clause for f in report.findings if f.verdict != "rounding"})


if __name__ == "__main__":
    from sklearn.tree import DecisionTreeRegressor

    json.dump(
        {name: violated(DecisionTreeRegressor, *SKLEARN[name]) for name in SKLEARN}, sys.stdout
    )
