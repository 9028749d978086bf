"""A brute force over the five programs' trees, in floats. It uses nothing of exactree.

The trees come from each program's own dump, and the margins from its own staged predictions.
"""

import json
from dataclasses import dataclass
from typing import Any

from tests import outside

np = outside.module("numpy")

# Between these two shortfalls, as shares of the scores at stake, a node is left unjudged.
SURELY_RIGHT, SURELY_WRONG = 1e-13, 1e-4


@dataclass
class Task:
    """One tree. A node is None for a leaf, or (the rows that pass its test, left, right)."""

    root: Any
    rows: Any  # a mask
    score: Any  # of a mask of rows; None if they may not be a child
    thresholds: Any = None  # for each column; None for its own values
    max_depth: int | None = None
    least_gain: float = 0
    is_settled: Any = lambda rows: False


def passing(column, threshold, missing_left, *, strict=False):
    return np.where(
        np.isnan(column), missing_left, column < threshold if strict else column <= threshold
    ).astype(bool)


def every_split(X, thresholds):
    for j, column in enumerate(X.T):
        for threshold in [*(column if thresholds is None else thresholds[j]), np.inf]:
            for missing_left in (False, True):
                yield passing(column, threshold, missing_left)


def shortfalls(task, X):
    """For each node in preorder: how far it is from a right decision; None if too close to say."""

    def gain(rows, passes):
        sides = [rows & passes, rows & ~passes]
        scores = [task.score(side) if side.any() else None for side in sides]
        return None if None in scores else sum(scores) - task.score(rows, limited=False)

    def visit(node, rows, depth):
        gains = [g for t in every_split(X, task.thresholds) if (g := gain(rows, t)) is not None]
        must_stop = not gains or depth == task.max_depth or task.is_settled(rows)
        size = 1 + abs(task.score(rows, limited=False)) + max(gains, default=0)
        if node is None:
            lead = -1 if must_stop else (max(gains) - task.least_gain) / size
            yield None if abs(lead) < SURELY_WRONG else max(lead, 0)
            return
        passes, left, right = node
        if must_stop or (own := gain(rows, passes)) is None:
            yield 1 if depth == task.max_depth else None
        elif abs(own - task.least_gain) < SURELY_WRONG * size:
            yield None
        else:
            short = (max(*gains, task.least_gain) - own) / size
            yield 0 if short < SURELY_RIGHT else short if short > SURELY_WRONG else None
        yield from visit(left, rows & passes, depth + 1)
        yield from visit(right, rows & ~passes, depth + 1)

    return list(visit(task.root, task.rows, 0))


def regression_task(model, X, y, w, criterion):
    tree = model.tree_

    def node(i):
        if tree.children_left[i] < 0:
            return None
        test = passing(X[:, tree.feature[i]], tree.threshold[i], tree.missing_go_to_left[i])
        return test, node(tree.children_left[i]), node(tree.children_right[i])

    def score(rows, limited=True):
        t, v = y[rows], w[rows]
        mean = t @ v / v.sum()
        if limited and (len(t) < model.min_samples_leaf or (criterion == "poisson" and not mean)):
            return None
        if criterion == "absolute_error":
            return -min(abs(t - m) @ v for m in t)
        if criterion == "poisson":
            return -(t[t > 0] * np.log(t[t > 0] / mean)) @ v[t > 0]
        return -((t - mean) ** 2) @ v

    return Task(
        node(0), w > 0, score, None, model.max_depth, 0, lambda rows: np.ptp(y[rows]) < 1e-7
    )


def newton_score(g, h, l2, l1=0, least_hessian=0, least_rows=1):
    def score(rows, limited=True):
        if limited and (h[rows].sum() < least_hessian or rows.sum() < least_rows):
            return None
        return max(abs(g[rows].sum()) - l1, 0) ** 2 / (h[rows].sum() + l2)

    return score


def derivatives(model, margins, y, w):
    """For each tree of a round, g and h."""
    margins = np.asarray(margins, dtype=float).reshape(len(y), -1)
    if not hasattr(model, "classes_"):
        return [((margins[:, 0] - y) * w, w)]
    if margins.shape[1] == 1:
        p = 1 / (1 + np.exp(-margins[:, 0]))
        return [((p - y) * w, p * (1 - p) * w)]
    shares = np.exp(margins) / np.exp(margins).sum(axis=1, keepdims=True)
    return [((p - (y == k)) * w, p * (1 - p) * w) for k, p in enumerate(shares.T)]


def stages(model, X):
    return list(getattr(model, "staged_decision_function", model.staged_predict)(X))


def regression_tree(model, X, y, w):
    yield regression_task(model, X, y, w, model.criterion)


def gradient_boosting(model, X, y, w):
    margins = [model._raw_predict_init(X), *stages(model, X)]
    for trees, before in zip(model.estimators_, margins, strict=False):
        for tree, (g, _) in zip(trees, derivatives(model, before, y, 1), strict=True):
            yield regression_task(tree, X, -g, w, "squared_error")


def hist_gradient_boosting(model, X, y, w):
    def node(nodes, i):
        if (n := nodes[i])["is_leaf"]:
            return None
        test = passing(X[:, n["feature_idx"]], n["num_threshold"], n["missing_go_to_left"])
        return test, node(nodes, n["left"]), node(nodes, n["right"])

    margins = [np.tile(model._baseline_prediction, (len(X), 1)), *stages(model, X)]
    for trees, before in zip(model._predictors, margins, strict=False):
        for tree, (g, h) in zip(trees, derivatives(model, before, y, w), strict=True):
            score = newton_score(g, h, model.l2_regularization, 0, 1e-3, model.min_samples_leaf)
            cuts = model._bin_mapper.bin_thresholds_
            yield Task(node(tree.nodes, 0), y == y, score, cuts, model.max_depth, 0)


def xgboost(model, X, y, w):
    """For so few rows that each value has its own bin."""

    def node(n):
        if "leaf" in n:
            return None
        column, threshold = X[:, int(n["split"][1:])], np.float32(n["split_condition"])
        children = {child["nodeid"]: node(child) for child in n["children"]}
        test = passing(column, threshold, n["missing"] == n["yes"], strict=True)
        return test, children[n["yes"]], children[n["no"]]

    trees = map(json.loads, model.get_booster().get_dump(dump_format="json"))
    classes = getattr(model, "n_classes_", 0)
    start = model.base_score if classes != 2 else np.log(model.base_score / (1 - model.base_score))
    for number in range(model.n_estimators):
        before = model.predict(X, output_margin=True, iteration_range=(0, number))
        for g, h in derivatives(model, before if number else np.full(before.shape, start), y, w):
            h = 2 * h if classes > 2 else h
            score = newton_score(g, h, model.reg_lambda, model.reg_alpha, model.min_child_weight)
            yield Task(node(next(trees)), y == y, score, None, model.max_depth or 6, 1e-6)


def lightgbm(model, X, y, w):
    """For a start of 0, and a bin for each value."""

    def node(n):
        if "left_child" not in n:
            return None
        test = passing(X[:, n["split_feature"]], n["threshold"], n["default_left"])
        return test, node(n["left_child"]), node(n["right_child"])

    trees = iter(model.booster_.dump_model()["tree_info"])
    for number in range(model.booster_.current_iteration()):
        before = model.booster_.predict(X, raw_score=True, num_iteration=number)
        found = derivatives(model, before * bool(number), y, w)
        for g, h in found:
            h = h * len(found) / (len(found) - 1) if found[1:] else h
            score = newton_score(g, h, model.reg_lambda, model.reg_alpha, model.min_child_weight)
            root = node(next(trees)["tree_structure"])
            yield Task(root, y == y, score, None, model.max_depth, model.min_split_gain)


_PLAIN_TREE = {
    **dict.fromkeys(("min_weight_fraction_leaf", "min_impurity_decrease", "ccp_alpha"), 0),
    "min_samples_split": 2,
    "min_samples_leaf": 2,
    "max_leaf_nodes": None,
}
# For each program, the settings that keep it to the rules above.
SETTINGS = {
    "regression_tree": _PLAIN_TREE,
    "gradient_boosting": _PLAIN_TREE | {"subsample": 1, "learning_rate": 0.3},
    "hist_gradient_boosting": {"max_leaf_nodes": None, "learning_rate": 0.3},
    "xgboost": {
        **dict.fromkeys(("gamma", "max_delta_step", "max_leaves"), 0),
        "reg_lambda": 0.5,
        "reg_alpha": 0.1,
        "min_child_weight": 0.3333,
        "base_score": 0.3,
        "max_bin": 256,
        "scale_pos_weight": None,
    },
    "lightgbm": {
        **dict.fromkeys(("max_delta_step", "min_child_samples"), 0),
        "boost_from_average": False,
        "num_leaves": 31,
        "max_bin": 255,
        "min_data_in_bin": 1,
        "min_child_weight": 0.3333,
        "use_missing": True,
        "is_unbalance": False,
        "scale_pos_weight": 1,
    },
}


def judged(program, model, X, y, w):
    """By (tree, node in preorder): whether its decision is wrong, where that is clear."""
    X = X if program in {"hist_gradient_boosting", "lightgbm"} else X.astype("f").astype("d")
    tasks = globals()[program](model, X, y, np.ones(len(y)) if w is None else w)
    return {
        (tree, node): short > 0
        for tree, task in enumerate(tasks)
        for node, short in enumerate(shortfalls(task, X))
        if short is not None
    }
