"""A fit function or an estimator, seen as a learner."""

from __future__ import annotations

import copy
import importlib
import importlib.util
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from exactree.builder import Sketch, build_tree
from exactree.dialects import OPTIONS
from exactree.errors import OptionError, TreeError
from exactree.importers.numeric.lightgbm import is_lightgbm
from exactree.importers.numeric.sklearn_boosting import is_booster
from exactree.importers.numeric.xgboost import is_xgboost
from exactree.testing.cases import Case, Row
from exactree.testing.learner import Forest, Learner, Model, Predictor, has_values
from exactree.testing.misbehaviour import CRASH, Misbehaviour, watched
from exactree.testing.variation import BOUNDED
from exactree.tree import Tree

# A parameter's name, and the option that it stands for. `ccp_alpha` prunes by impurity.
PARAMETERS = {name: name for name in [*OPTIONS, "ccp_alpha"] if name != "seed"} | {
    "min_samples_split": "min_split",
    "min_samples_leaf": "min_leaf",
    "min_weight_fraction_leaf": "min_leaf_share",
    "min_impurity_decrease": "min_weighted_gain",
    "max_leaf_nodes": "max_leaves",
}
# What a parameter with no default is given, when the input sets no such limit. The rest get None.
NEUTRAL = {"criterion": "gini", "min_split": 2, "min_leaf": 1, "ccp_alpha": 0.0} | {
    name: 0.0 for name in BOUNDED if name.startswith("min_")
}
WEIGHT_PARAMETERS = ("weights", "sample_weight", "sample_weights", "weight", "w")


def _parameters(function: Any) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except ValueError:  # compiled code may have no signature
        return {}


def _tags(model: Any) -> tuple[bool, bool]:
    """Whether scikit-learn's tags say that it takes missing values, and that it is a regressor."""
    try:
        tags = model.__sklearn_tags__()
        return bool(tags.input_tags.allow_nan), tags.estimator_type == "regressor"
    except AttributeError:
        return False, False


def _readable(model: Any) -> Any:
    """The model's tree, or the model itself if `audit` reads it; else None."""
    if isinstance(tree := getattr(model, "tree_", model), Tree | Forest):
        return tree
    grown = getattr(model, "estimators_", [model])
    is_read = is_booster(model) or is_xgboost(model) or is_lightgbm(model)
    return model if is_read or all(hasattr(member, "max_features_") for member in grown) else None


class PythonLearner(Learner):
    """A function of X and y. Its signature says whether it takes weights, and which options."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.arrays = function, False
        parameters = _parameters(function)
        values = {
            name: NEUTRAL.get(PARAMETERS.get(name, "")) if p.default is p.empty else p.default
            for name, p in parameters.items()
        }
        self._read(parameters, values, parameters)
        if isinstance(function, partial):
            self.offers -= {PARAMETERS.get(name) for name in function.keywords}

    def _read(self, fit: Mapping[str, Any], values: Mapping[str, Any], free: Any) -> None:
        """Learn from `fit`'s parameters, the settings' values, and those that may change."""
        self.values = {name: value for name, value in values.items() if name in PARAMETERS}
        self.names = {PARAMETERS[name]: name for name in self.values}
        self.settings = {PARAMETERS[name]: value for name, value in self.values.items()}
        self.weights = next((name for name in WEIGHT_PARAMETERS if name in fit), "")
        self.needs_weights = (
            bool(self.weights) and fit[self.weights].default is inspect.Parameter.empty
        )
        self.takes = frozenset(self.names)
        weighs = ["weights", "zero_weights"] if self.weights else []
        self.offers = frozenset(
            ["missing", *weighs, *(PARAMETERS[n] for n in self.values if n in free)]
        )

    def _rows(self, rows: Sequence[Row], nominal: Sequence[int]) -> Any:
        """A fresh copy, with NaN for a missing number."""
        X = [
            [math.nan if cell is None and j not in nominal else cell for j, cell in enumerate(row)]
            for row in rows
        ]
        return self._vector(X, object if nominal else float)

    def _vector(self, values: Sequence[Any], kind: type) -> Any:
        return importlib.import_module("numpy").array(values, kind) if self.arrays else list(values)

    def _call(self, X: Any, y: Any, weights: dict[str, Any], options: dict[str, Any]) -> Any:
        return self.function(X, y, **weights, **self.values | options)

    def fit(self, case: Case) -> Model:
        if case.weights and not self.weights:
            raise OptionError("the learner's fit has no parameter `weights` or `sample_weight`")
        options = {self.names[name]: v for name, v in case.options.items() if name in self.names}
        given = case.weights or [1.0] * len(case) * self.needs_weights
        weights = {self.weights: self._vector(given, float)} if given else {}
        X, y = (
            self._rows(case.X, case.nominal),
            self._vector(case.y, float if case.regression else int),
        )
        with watched("fit", self.timeout):
            return self._model(self._call(X, y, weights, options), case)

    def _model(self, fitted: Any, case: Case) -> Model:
        is_tuple = isinstance(fitted, tuple) and len(fitted) in (2, 3)
        given, answering, *more = fitted if is_tuple else (fitted, fitted)
        tree = build_tree(given, case.X, case.y) if isinstance(given, Sketch) else _readable(given)
        answer = None if isinstance(answering, Tree) else getattr(answering, "predict", answering)
        if tree is None and not callable(answer):
            raise TreeError(f"{fitted!r:.60} is not a tree, a model with `predict` or a function")
        is_unread = tree is None and given is not None
        if is_tuple and (is_unread or not all(f is None or callable(f) for f in [answer, *more])):
            raise TreeError(f"{fitted!r:.60} is not a Tree or a Forest, and then functions")

        def predictor(step: str, function: Any) -> Predictor | None:
            def predict(rows: Sequence[Row]) -> Sequence[Any]:
                with watched(step, self.timeout):
                    given = function(self._rows(rows, case.nominal))
                    return list(given.to_numpy() if hasattr(given, "to_numpy") else given)

            return predict if callable(function) else None

        shares = more[0] if more else getattr(answering, "predict_proba", None)
        predictors = predictor("predict", answer), predictor("predict_proba", shares)
        allows_missing, is_regressor = _tags(answering)
        if isinstance(tree, Tree | Forest):
            is_regressor = has_values(tree)
        elif tree is not None:
            is_regressor = not hasattr(tree, "classes_")
        return Model(tree, *predictors, allows_missing, is_regressor)

    def first_fit(self, case: Case) -> Model:
        """Settle whether the learner wants lists or NumPy arrays.  [KIT-3]"""
        try:
            model = self.fit(case)
            if model.predict is not None:
                model.predict(case.X)
        except Misbehaviour as failure:
            if failure.clause != CRASH or not importlib.util.find_spec("numpy"):
                raise
            self.arrays = not self.arrays
            try:
                return self.fit(case)
            except Misbehaviour:
                self.arrays = not self.arrays
                raise failure from None
        return model


class Estimator(PythonLearner):
    """An object with `fit`. Only the parameters that are still at their defaults are varied."""

    def __init__(self, estimator: Any, seed: int) -> None:
        self.estimator = copy.deepcopy(estimator)
        self.arrays = importlib.util.find_spec("numpy") is not None
        if getattr(estimator, "random_state", 0) is None:
            self.estimator.random_state = seed
        parameters = _parameters(type(estimator)) if hasattr(estimator, "set_params") else {}
        values = {name: getattr(estimator, name) for name in PARAMETERS if hasattr(estimator, name)}
        if "ccp_alpha" in values:  # then `alpha` is something else, such as a booster's quantile
            values.pop("alpha", None)
        free = [
            n for n in values if n in parameters and repr(values[n]) == repr(parameters[n].default)
        ]
        self._read(_parameters(estimator.fit), values, free)
        self.takes = frozenset(PARAMETERS[name] for name in values if name in parameters)

    def _call(self, X: Any, y: Any, weights: dict[str, Any], options: dict[str, Any]) -> Any:
        model = copy.deepcopy(self.estimator)
        if options:
            model.set_params(**options)
        model.fit(X, y, **weights)
        return model


def as_learner(learner: Any, seed: int) -> Learner:
    if isinstance(learner, Learner):
        return learner
    if hasattr(learner, "fit"):
        return Estimator(learner() if isinstance(learner, type) else learner, seed)
    if not callable(learner):
        raise OptionError(f"expected a fit function, an estimator or a Command: {learner!r:.60}")
    return PythonLearner(learner)
