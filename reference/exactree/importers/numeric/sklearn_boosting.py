"""scikit-learn's GradientBoosting and HistGradientBoosting."""

from __future__ import annotations

import copy
import math
import numbers
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from operator import mul
from typing import Any

from exactree.data import Dataset, conformed
from exactree.dialects import resolve
from exactree.dialects.numeric import objectives
from exactree.dialects.numeric.formulas import Penalty
from exactree.dialects.numeric.losses import Newton, Squared, Targets, over_one_denominator
from exactree.dialects.numeric.objectives import DOUBLE, Column, Objective
from exactree.dialects.numeric.rules import Fitting
from exactree.dialects.sklearn_numeric import HIST_GRADIENT_BOOSTING, as_regressor
from exactree.errors import DataError
from exactree.importers import sklearn_tree
from exactree.importers.arrays import Arrays, numeric_schema
from exactree.importers.numeric.rounds import (
    Rounds,
    as_measured,
    not_modelled,
    overridden,
    row_weights,
    start_fault,
    with_bins,
)
from exactree.importers.sklearn_tree import predicted
from exactree.importers.training import Request
from exactree.oracle import Scope, Subject
from exactree.tree import Preprocessing

_DERIVATIVES = {
    "squared_error": objectives.squared,
    "log_loss": objectives.logistic,
    "poisson": objectives.poisson,
    "gamma": objectives.gamma,
}
_UNDERSTOOD = {
    *("loss", "learning_rate", "max_depth", "max_leaf_nodes", "min_samples_leaf", "max_features"),
    *("random_state", "verbose", "warm_start", "validation_fraction", "n_iter_no_change", "tol"),
    *("n_estimators", "subsample", "criterion", "min_samples_split", "min_weight_fraction_leaf"),
    *("min_impurity_decrease", "init", "alpha", "ccp_alpha", "max_iter", "l2_regularization"),
    *("max_bins", "categorical_features", "early_stopping", "scoring", "class_weight", "quantile"),
}
_UNSEEDED = "the rows that subsample draws, which need these rows and a whole random_state"
_WARM = ", unless the settings or the rows changed between the model's warm starts"


def is_booster(model: Any) -> bool:
    return hasattr(model, "_predictors") or (hasattr(model, "init_") and hasattr(model, "loss"))


def _objective(model: Any) -> Objective:
    outputs = len(model.classes_) if len(getattr(model, "classes_", ())) > 2 else 1
    return Objective(objectives.softmax if outputs > 1 else _DERIVATIVES[model.loss], outputs)


def _unmodelled(model: Any) -> list[str]:
    """What is set in a model and is not modelled.  [BOOST-7]"""
    settings = model.get_params(deep=False)
    found = [
        f"the setting {name}"
        for name, value in settings.items()
        if name not in _UNDERSTOOD and value is not None
    ]
    is_held_out = hasattr(model, "init_") and model.n_iter_no_change is not None
    cases = {
        f"the loss {model.loss!r:.60}": not isinstance(model.loss, str)
        or model.loss not in _DERIVATIVES,
        "categorical splits": getattr(model, "is_categorical_", None) is not None,
        "which rows early stopping holds out, without a whole number for random_state": is_held_out
        and not isinstance(model.random_state, numbers.Integral),
    }
    return found + [what for what, applies in cases.items() if applies]


def _for_training(model: Any, data: Dataset, seed: int) -> Dataset:
    """The rows that early stopping does not hold out.  [SKN-3]"""
    from sklearn.model_selection import train_test_split

    strata = data.labels if data.classes else None
    share, rows = model.validation_fraction, list(range(len(data)))
    return data.take(train_test_split(rows, test_size=share, stratify=strata, random_state=seed)[0])


def _bags(model: Any, rows: int) -> list[bytes] | None:
    """For each round, a 1 for each row that it drew; None if the draws cannot be repeated.

    They are trusted only if they leave the generator as training left it.  [SKN-3]
    """
    from sklearn.ensemble._gradient_boosting import _random_sample_mask
    from sklearn.utils import check_random_state

    if not isinstance(model.random_state, numbers.Integral):
        return None
    source, bags = check_random_state(model.random_state), []
    for trees in model.estimators_:
        drawn = _random_sample_mask(rows, max(1, int(model.subsample * rows)), source)
        bags.append(bytes(drawn.tolist()))
        source.randint(0, 2**31 - 1, len(trees))  # each tree's own seed
    return bags if copy.deepcopy(model._rng).bytes(16) == source.bytes(16) else None


def _require_rows(fitted: int, given: int) -> None:
    if fitted != given:
        raise DataError(f"the model was grown on {fitted:,} rows, but the data gives {given:,}")


def _wrong_start(stored: Column, objective: Objective, data: Dataset) -> str | None:
    y, w = data.measured, row_weights(data)
    means, error = objective.means(y, w), 8 * (len(y) + 2) * DOUBLE
    if objective.derivatives is objectives.squared:
        return start_fault(stored, means, [error * max(map(abs, y))])
    if min(means) < 2.0**-23 or (
        objective.derivatives is objectives.logistic and means[0] > 1 - 2.0**-23
    ):
        return None  # a class has next to no weight, and each release clips its share differently
    expected = objective.start(means, 0)
    slope = 1 / (1 - means[0]) if objective.derivatives is objectives.logistic else 1
    return start_fault(stored, expected, [error * (slope + max(map(abs, expected)))] * len(means))


def _raw_answers(model: Any, data: Dataset) -> list[list[float]]:
    """The model's own predictions, as margins."""
    raw = predicted(getattr(model, "decision_function", model.predict), data)
    rows: list[list[float]] = raw.reshape(len(data), -1).tolist()
    if model.loss in {"poisson", "gamma"}:
        return [[math.log(mean) if mean > 0 else -math.inf] for (mean,) in rows]
    return rows


@dataclass(eq=False, kw_only=True)
class _ResidualRounds(Rounds):
    """Each tree is a regression tree on the residuals, whose leaves take a Newton step.  [SKN-2]"""

    bags: Sequence[bytes] = ()

    def _data(self, number: int) -> Dataset:
        if not self.bags:
            return self.data
        weights = self.data.weights or [1] * len(self.data)
        return replace(self.data, weights=list(map(mul, weights, self.bags[number])))

    def fitting(self, index: int) -> Fitting:
        w = row_weights(data := self._data(index // self.objective.outputs))
        each = self._gradients(index, [1.0] * len(data))
        residuals = over_one_denominator([-g for g in each.g])
        loss = Squared(Targets(*residuals, data.weights or [1] * len(data), data.scale))
        errors = list(map(mul, each.g_errors, w))
        loss.errors = errors, (), [3 * abs(g) * e for g, e in zip(each.g, errors, strict=True)]
        rows = [row for row, weight in enumerate(w) if weight]
        if self.objective.derivatives is objectives.squared:
            return Fitting(loss, rows)
        leaves = Newton(list(map(mul, each.g, w)), list(map(mul, each.h, w)), Penalty())
        leaves.errors = errors, list(map(mul, each.h_errors, w))
        return Fitting(loss, rows, leaves)


def _arrays(tree: Any, *, is_classifier: bool) -> Arrays:
    """A classifier's branch with the value 0 stores none.  [SKN-2]"""
    arrays = sklearn_tree.arrays_of(tree, numeric_schema(None, tree.n_features))
    pairs = zip(arrays.figures["value"], arrays.left, strict=True)
    values = [None if is_classifier and left >= 0 and not v else v for v, left in pairs]
    return replace(arrays, figures={**arrays.figures, "value": values})


def _absent_rounds(made: int, asked: int, stops_early: object) -> tuple[str, ...]:
    """A callback may have ended the fit, and leaves no trace.  [SKN-3]"""
    if made == asked or (stops_early and made < asked):
        return ()
    return (f"why it has {made:,} rounds and not {asked:,}; if that is meant, set it to {made:,}",)


def _gradient_boosting(model: Any, given: Dataset, request: Request) -> Sequence[Subject]:
    if model.n_iter_no_change is not None:
        given = _for_training(model, given, model.random_state)
    data = as_measured(Preprocessing(float32=True).prepare(given))
    members = model.estimators_.ravel().tolist()
    bags = _bags(model, len(data)) if model.subsample < 1 else []
    if bags is None:
        return not_modelled("sklearn", [_UNSEEDED])
    # The booster's own settings count, and not those that it handed to its trees.
    settings = {k: v for k, v in model.get_params().items() if k in members[0].get_params()}
    first = type(members[0])(**settings | {"criterion": members[0].criterion})
    first.n_features_in_ = model.n_features_in_
    narrowed = sklearn_tree.narrowings(first)
    rules = as_regressor(resolve("sklearn", **sklearn_tree.options_of(first, len(data))))
    objective = _objective(model)
    factor = objective.outputs / (objective.outputs - 1) if objective.outputs > 1 else 1
    starts = predicted(model._raw_predict_init, data).T.tolist()
    stored = [start[0] for start in starts]
    rounds = _ResidualRounds(
        bags=bags,
        data=data,
        weights=row_weights(data),
        rules=overridden(rules, request),
        objective=replace(objective, factor=factor, stored_in=DOUBLE),
        trees=[_arrays(member.tree_, is_classifier=bool(given.classes)) for member in members],
        starts=starts,
        wrong_start=_wrong_start(stored, objective, data) if model.init is None else None,
        classes=given.classes,
        answers=_raw_answers(model, data),
        shrinkage=model.learning_rate,
        scope=min((scope for scope, _ in narrowed), default=Scope.ALL),
        unchecked=(
            *(reason for _, reason in narrowed),
            *_absent_rounds(len(model.estimators_), model.n_estimators, model.n_iter_no_change),
        ),
        caveat=_WARM * bool(model.warm_start),
    )
    _require_rows(members[0].tree_.n_node_samples[0], len(rounds._data(0).counted))
    return rounds


def _hist_arrays(nodes: Any) -> Arrays:
    column = {name: nodes[name].tolist() for name in nodes.dtype.names}
    leaves = column["is_leaf"]

    def where(is_leaf: bool, name: str) -> list[Any]:
        return [
            x if leaf == is_leaf else None for x, leaf in zip(column[name], leaves, strict=True)
        ]

    return Arrays(
        [-1 if child is None else child for child in where(False, "left")],
        column["right"],
        column["feature_idx"],
        column["num_threshold"],
        column["missing_go_to_left"],
        {"rows": column["count"], "value": where(True, "value"), "gain": where(False, "gain")},
    )


def _hist_gradient_boosting(model: Any, given: Dataset, request: Request) -> Rounds:
    trees = [_hist_arrays(tree.nodes) for trees in model._predictors for tree in trees]
    given = sklearn_tree.class_weighted(given, getattr(model, "class_weight", None))
    fitted = trees[0].figures["rows"][0]
    if model.do_early_stopping_ and model.validation_fraction and fitted < len(given):
        given = _for_training(model, given, model._random_seed)
    _require_rows(fitted, len(given))
    data, objective, width = as_measured(given), _objective(model), model.n_features_in_
    drawn = max(1, math.ceil(getattr(model, "max_features", 1) * width))
    rules = replace(
        HIST_GRADIENT_BOOSTING,
        l2=Fraction(model.l2_regularization),
        learning_rate=Fraction(model.learning_rate),
        max_depth=model.max_depth,
        max_leaves=model.max_leaf_nodes,
        min_leaf=model.min_samples_leaf,
        max_features=drawn if drawn < width else None,
    )
    cuts = tuple(edges.tolist() for edges in model._bin_mapper.bin_thresholds_)
    stored = model._baseline_prediction.ravel().tolist()
    return Rounds(
        data=data,
        weights=row_weights(data),
        rules=overridden(with_bins(rules, data.table, cuts), request),
        objective=objective,
        trees=trees,
        starts=[[start] * len(data) for start in stored],
        wrong_start=_wrong_start(stored, objective, data),
        classes=given.classes,
        answers=_raw_answers(model, data),
        unchecked=_absent_rounds(model.n_iter_, model.max_iter, model.do_early_stopping_),
        caveat=_WARM * bool(model.warm_start),
    )


def subjects_of(model: Any, request: Request) -> Sequence[Subject]:
    is_hist = hasattr(model, "_predictors")
    if unknown := _unmodelled(model):
        return not_modelled("sklearn-hist" if is_hist else "sklearn", unknown)
    data = conformed(sklearn_tree.schema_of(model), *request.rows, single_precision=not is_hist)
    read = _hist_gradient_boosting if is_hist else _gradient_boosting
    return read(model, data, request)
