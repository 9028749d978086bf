"""An XGBoost model: a live one, or the JSON that `save_model` writes."""

from __future__ import annotations

import json
import math
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from exactree.data import Dataset, Schema, Table
from exactree.dialects.numeric import objectives
from exactree.dialects.numeric.bins import Cuts
from exactree.dialects.numeric.objectives import SINGLE, Column, Objective, single, singles
from exactree.dialects.options import edges_from
from exactree.dialects.xgboost import objective_of, xgboost_rules
from exactree.errors import OptionError, TreeError
from exactree.importers import sklearn_tree
from exactree.importers.arrays import Arrays, numeric_schema
from exactree.importers.numeric import xgboost_settings
from exactree.importers.numeric.rounds import (
    Rounds,
    as_measured,
    given_margins,
    not_modelled,
    overridden,
    require_fitted,
    row_weights,
    start_fault,
    training_rows,
    with_bins,
)
from exactree.importers.training import Request
from exactree.oracle import Scope, Subject
from exactree.oracle.bins import USED
from exactree.tree import Preprocessing

_OTHER_CUTS = (
    "the bins: the model has thresholds that are not among the cuts of these rows, so each split "
    "competed only with the model's own. Give the rows in their training order, or give `edges`"
)
_DRAWN = "the choice of columns and the leaves, as {} draws columns that the model does not record"
_OLD_START = "the start, which releases before 3.2 estimate in other ways"


@dataclass(frozen=True)
class XGBoostModel:
    """What a saved model holds. That is neither its settings nor its cuts."""

    schema: Schema
    objective: str
    class_count: int
    base_score: Sequence[float]
    is_start_estimated: bool
    positive_weight: float
    release: tuple[int, ...]
    trees: Sequence[Arrays] = field(repr=False)
    unmodelled: Sequence[str] = ()


def _arrays(tree: Mapping[str, Any]) -> Arrays:
    left, conditions = list(map(int, tree["left_children"])), singles(tree["split_conditions"])
    gains = zip(singles(tree["loss_changes"]), left, strict=True)
    figures: dict[str, Sequence[Any]] = {
        "weight": singles(tree["sum_hessian"]),
        "value": [x if child < 0 else None for x, child in zip(conditions, left, strict=True)],
        "gain": [None if child < 0 else gain for gain, child in gains],
    }
    right, feature = (list(map(int, tree[name])) for name in ("right_children", "split_indices"))
    return Arrays(
        left, right, feature, conditions, list(tree["default_left"]), figures, strict=True
    )


def _model(document: Mapping[str, Any]) -> XGBoostModel:
    learner = document["learner"]
    booster, shape = learner["gradient_booster"], learner["learner_model_param"]
    objective, classes = learner["objective"], int(shape["num_class"])
    forest = booster["model"] if booster["name"] == "gbtree" else {}
    trees = forest.get("trees", [])
    cases = {
        f"the booster {booster['name']!r:.60}": not forest,
        f"the objective {objective['name']!r:.60}": not objective_of(objective["name"], classes),
        "categorical splits": "c" in learner.get("feature_types", ()),
        "dropped trees": "weight_drop" in booster or "weight_drop" in forest,
        "several outputs": int(shape.get("num_target", 1)) > 1
        or any(int(tree["tree_param"].get("size_leaf_vector", 1)) > 1 for tree in trees),
        "parallel trees": int(forest.get("gbtree_model_param", {}).get("num_parallel_tree", 1)) > 1,
    }
    unknown = [what for what, applies in cases.items() if applies]
    base_score = singles(list(map(float, shape["base_score"].strip("[]").split(","))))
    return XGBoostModel(
        numeric_schema(learner.get("feature_names") or None, int(shape["num_feature"])),
        objective["name"],
        classes,
        base_score * (1 if base_score[1:] else classes or 1),
        shape.get("boost_from_average") == "1",
        single(float(objective.get("reg_loss_param", {}).get("scale_pos_weight", 1))),
        tuple(map(int, document["version"])),
        [] if unknown else list(map(_arrays, trees)),
        unknown,
    )


def read_xgboost(content: str | bytes) -> XGBoostModel:
    """A model that was saved as JSON."""
    try:
        return _model(json.loads(content))
    except (json.JSONDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise TreeError(
            f"this is not a whole XGBoost model in JSON ({error}); is it cut short? "
            "save_model writes JSON only to a name that ends in .json"
        ) from None
    except KeyError as error:
        raise TreeError(f"this is not an XGBoost model: it has no {error}") from None
    except (AttributeError, OverflowError, TypeError, ValueError) as error:
        raise TreeError(f"this XGBoost model is malformed: {error}") from None


def is_xgboost(model: Any) -> bool:
    return isinstance(model, XGBoostModel) or any(
        hasattr(model, name) for name in ("get_xgb_params", "save_config")
    )


def _as_seen(data: Dataset, objective: Objective, missing: float) -> Dataset:
    """Values and targets in single precision, with the model's marker of a missing value as NaN."""
    table = Preprocessing(float32=True).apply(data.table)
    if missing == missing:
        columns = ([math.nan if x == missing else x for x in own] for own in table.columns)
        table = replace(table, columns=tuple(array("d", own) for own in columns))
    y = singles(as_measured(data).measured)
    objective.require_targets(y)
    return as_measured(data, table, y)


def _own_cuts(data: Dataset, max_bin: int) -> Iterator[Column]:
    """The cuts of XGBoost's own matrix of the rows.  [XGB-4]"""
    try:
        import xgboost
    except ImportError:
        raise OptionError(
            "an XGBoost model does not hold its cuts. Install xgboost, which finds them from the "
            'rows; or give `edges`; or waive them by edges="used"'
        ) from None
    weights = None if data.weights is None else row_weights(data)
    matrix = xgboost.QuantileDMatrix(
        sklearn_tree.matrix(data), weight=weights, max_bin=max_bin, nthread=1
    )
    offsets, cuts = (each.tolist() for each in matrix.get_quantile_cut())
    return (cuts[start + 1 : stop] for start, stop in pairwise(offsets))


def _cuts(
    model: XGBoostModel, data: Dataset, edges: Any, max_bin: int
) -> tuple[Cuts, dict[str, tuple[str, ...]]]:
    """The bins, and whether they had to be narrowed to the thresholds that the model uses."""
    used: list[set[float]] = [set() for _ in model.schema.attributes]
    for tree in model.trees:
        for left, j, threshold in zip(tree.left, tree.feature, tree.threshold, strict=False):
            if left >= 0 and 0 <= j < len(used) and math.isfinite(threshold):
                used[j].add(threshold)
    extras: dict[str, tuple[str, ...]] = {}
    given = None if edges is None else edges_from("edges", edges)
    if given is None:
        thresholds = list(map(set, _own_cuts(data, max_bin)))
        if any(
            _divides(own - cuts, column)
            for own, cuts, column in zip(used, thresholds, data.table.columns, strict=True)
        ):
            thresholds, extras = used, {"unchecked": (_OTHER_CUTS,)}
    elif isinstance(given, str):
        thresholds, extras = used, {"waived": (USED,)}
    elif len(given) != len(used) or None in given:
        raise OptionError(f"edges needs a list of cuts for each of the {len(used):,} columns")
    else:
        thresholds = [set(singles(list(map(float, own or ())))) for own in given]
    return tuple([math.nextafter(x, -math.inf) for x in sorted(own)] for own in thresholds), extras


def _divides(thresholds: set[float], column: Column) -> bool:
    """Whether any of these lies among the values, and does not just set known against missing."""
    known = [x for x in column if x == x] if thresholds else []
    low, high = min(known, default=0), max(known, default=0)
    return any(low < threshold <= high for threshold in thresholds)


def _wrong_start(model: XGBoostModel, objective: Objective, y: Column, w: Column) -> str | None:
    """An estimated base_score is the mean, or the centred logs of the shares.  [XGB-2]"""
    expected = objective.means(y, w)
    error = 8 * SINGLE * max(map(abs, y))
    if objective.outputs > 1:
        expected = objective.start([share + 1e-6 for share in expected], 0)
        error = 16 * SINGLE * (objective.outputs + max(map(abs, expected)))
    elif model.positive_weight != 1 and objective.derivatives is objectives.logistic:
        expected = [1 / (1 + math.exp(2 - 4 * expected[0]))]  # one Newton step from a margin of 0
    return start_fault(model.base_score, expected, [error] * len(expected))


def _starts(model: XGBoostModel, objective: Objective) -> tuple[Column, float]:
    """The margins before the first round, and how far XGBoost's own may be from them."""
    if objective.derivatives is not objectives.logistic:
        return model.base_score, 0
    share = min(max(model.base_score[0], single(1e-6)), single(1 - 1e-6))
    margin = -math.log(single(single(1 / share) - 1))
    return [margin], 2 * SINGLE * abs(margin)


def _live_answers(booster: Any, data: Dataset, base_margin: Any) -> list[list[float]]:
    import xgboost

    rows = xgboost.DMatrix(sklearn_tree.matrix(data), base_margin=base_margin, nthread=1)
    margins = booster.predict(rows, output_margin=True, validate_features=False)
    return list(margins.reshape(len(data), -1).tolist())


def _stored_cells(table: Table, sparse: Any) -> Table:
    """What a sparse matrix does not store is missing to XGBoost, and not 0.  [XGB-1]"""
    columns = tuple(array("d", [math.nan]) * len(table) for _ in table.columns)
    for j, (start, stop) in enumerate(pairwise(sparse.indptr)):
        for row in sparse.indices[start:stop].tolist():
            columns[j][row] = table.columns[j][row]
    return replace(table, columns=columns)


def subjects_of(source: Any, request: Request) -> Sequence[Subject]:
    """`options` may hold the `settings`, `edges` and `base_margin` that it was trained with."""
    own = "settings", "edges", "base_margin"
    (given, edges, base_margin), request = map(request.options.get, own), request.without(*own)
    live = None if isinstance(source, XGBoostModel) else source
    require_fitted(source)
    booster = source.get_booster() if hasattr(live, "get_booster") else live
    model = source if booster is None else read_xgboost(bytes(booster.save_raw("json")))
    if model.unmodelled:
        return not_modelled("xgboost", model.unmodelled)
    settings, caveat = xgboost_settings.settings_of(live, booster, given)
    if unknown := xgboost_settings.unmodelled(settings):
        return not_modelled("xgboost", unknown)
    objective = objective_of(model.objective, model.class_count)
    assert objective is not None
    missing = single(float(settings["missing"]))
    rows = training_rows(model.schema, objective.class_count, *request.rows, single_precision=True)
    if hasattr(request.X, "tocsc") and request.X.shape[0] == len(rows):
        rows = replace(rows, table=_stored_cells(rows.table, request.X.tocsc()))
    data = _as_seen(rows, objective, missing)
    factors = [model.positive_weight if target == 1 else 1 for target in data.measured]
    w = singles([a * b for a, b in zip(singles(row_weights(data)), factors, strict=True)])
    rules, extras = xgboost_rules(settings, model.release), dict[str, Any]()
    if settings["tree_method"] == "hist":
        cuts, extras = _cuts(model, data, edges, int(settings["max_bin"]))
        rules = with_bins(rules, data.table, cuts)
    width = len(model.schema.attributes)
    drawn = max(1, int(single(single(float(settings["colsample_bynode"])) * width)))
    rules = replace(rules, max_features=drawn if drawn < width else None)
    for name in ("colsample_bytree", "colsample_bylevel"):
        if float(settings[name]) < 1:
            extras["scope"] = Scope.THRESHOLDS
            extras["unchecked"] = (*extras.get("unchecked", ()), _DRAWN.format(name))
    if base_margin is not None:
        extras["starts"] = given_margins(base_margin, len(data), objective.outputs)
    else:
        margins, extras["start_error"] = _starts(model, objective)
        extras["starts"] = [[margin] * len(data) for margin in margins]
        fault = model.is_start_estimated and _wrong_start(model, objective, data.measured, w)
        if fault and set(model.base_score) == {0.5}:  # training never estimated it
            return not_modelled("xgboost", ["a custom objective"])
        if fault and model.release < (3, 2):
            extras["unchecked"] = (*extras.get("unchecked", ()), _OLD_START)
        elif fault:
            extras["wrong_start"] = fault
    return Rounds(
        data=data,
        weights=w,
        rules=overridden(rules, request),
        objective=objective,
        trees=model.trees,
        classes=rows.classes,
        answers=None if booster is None else _live_answers(booster, data, base_margin),
        typecode="f",
        caveat=caveat,
        **extras,
    )
