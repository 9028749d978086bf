"""The rules of XGBoost's `hist` and `exact` methods."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from exactree.dialects.numeric import NumericDialect
from exactree.dialects.numeric.bins import AtTheLowerEnd
from exactree.dialects.numeric.objectives import (
    SINGLE,
    Objective,
    logistic,
    single,
    softmax,
    squared,
)
from exactree.dialects.numeric.records import Arithmetic
from exactree.dialects.numeric.rules import exceeding

LEAST_GAIN, LEAST_HESSIAN = single(1e-6), single(1e-16)


def objective_of(name: str, classes: int) -> Objective | None:
    """None for an objective that is not modelled.  [XGB-2]"""
    if name == "reg:squarederror":
        return Objective(squared, computed_in=SINGLE)
    if name in {"binary:logistic", "reg:logistic"}:
        return Objective(logistic, floor=LEAST_HESSIAN, computed_in=SINGLE)
    if name in {"multi:softprob", "multi:softmax"}:
        return Objective(softmax, classes, 2, LEAST_HESSIAN, SINGLE)
    return None


def xgboost_rules(settings: Mapping[str, Any], release: tuple[int, ...]) -> NumericDialect:
    """The rules under a model's settings, but for its bins.  [XGB-1] [XGB-3]"""
    numbers = {
        name: Fraction(single(float(settings[name])))
        for name in ("eta", "lambda", "alpha", "gamma", "max_delta_step", "min_child_weight")
    }
    rules: dict[str, Any] = {"min_kept_gain": numbers["gamma"], "min_gain": exceeding(LEAST_GAIN)}
    if settings["tree_method"] == "hist":
        rules = {
            "min_gain": max(numbers["gamma"], exceeding(LEAST_GAIN)),
            "max_leaves": int(settings["max_leaves"]) or None,
            "by_level": settings["grow_policy"] == "depthwise",
            "placement": AtTheLowerEnd(),
        }
    return NumericDialect(
        "xgboost",
        loss="newton",
        arithmetic=Arithmetic(scores=2 * SINGLE),
        l2=numbers["lambda"],
        l1=numbers["alpha"],
        max_step=numbers["max_delta_step"] or None,
        learning_rate=numbers["eta"],
        max_depth=int(settings["max_depth"]) or None,
        min_leaf_weight=numbers["min_child_weight"],
        min_root_weight=float(numbers["min_child_weight"]) if release < (3, 4) else 0,
        **rules,
    )
