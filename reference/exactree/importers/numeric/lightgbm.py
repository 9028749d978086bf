"""A LightGBM model: a live one, or the text that `save_model` writes."""

from __future__ import annotations

import math
from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations
from typing import Any

from exactree.data import Dataset, Schema, conformed
from exactree.dialect import Dialect
from exactree.dialects.lightgbm import LightGBM, binning, lightgbm_rules
from exactree.dialects.lightgbm.sampling import bag, columns_of_tree
from exactree.dialects.numeric import objectives
from exactree.dialects.numeric.bins import Bins
from exactree.dialects.numeric.objectives import DOUBLE, Column, Objective, single, singles
from exactree.dialects.numeric.records import Arithmetic
from exactree.directions import Fixed
from exactree.errors import DataError, TreeError
from exactree.importers import sklearn_tree
from exactree.importers.numeric.lightgbm_text import DIGITS, ROUNDED, LightGBMModel, read_lightgbm
from exactree.importers.numeric.rounds import (
    Margins,
    Rounds,
    as_measured,
    given_margins,
    not_modelled,
    overridden,
    require_fitted,
    row_weights,
    training_rows,
)
from exactree.importers.training import Request
from exactree.oracle import Scope, Subject
from exactree.tree import Normal

# The settings that a model rounds when it writes them.
_REAL = (
    *("learning_rate", "lambda_l1", "lambda_l2", "max_delta_step", "min_gain_to_split"),
    *("min_sum_hessian_in_leaf", "scale_pos_weight"),
)
_MODELLED = (
    *_REAL,
    *("num_leaves", "max_depth", "min_data_in_leaf", "max_bin", "min_data_in_bin", "use_missing"),
    *("bagging_fraction", "bagging_freq", "bagging_seed", "feature_fraction", "is_unbalance"),
    *("feature_fraction_bynode", "bin_construct_sample_cnt", "enable_bundle", "num_iterations"),
    *("feature_pre_filter", "boost_from_average", "feature_fraction_seed"),
)
# Each of these is modelled only at the value that switches it off.
_OFF = {
    "boosting": "gbdt",
    "tree_learner": "serial",
    "device_type": "cpu",
    "data_sample_strategy": "bagging",
    "pos_bagging_fraction": "1",
    "neg_bagging_fraction": "1",
    **dict.fromkeys(("extra_trees", "path_smooth", "use_quantized_grad", "linear_tree"), "0"),
    **dict.fromkeys(("zero_as_missing", "reg_sqrt", "cegb_penalty_split", "bagging_by_query"), "0"),
    **dict.fromkeys(("monotone_constraints", "interaction_constraints", "feature_contri"), ""),
    **dict.fromkeys(("forcedsplits_filename", "forcedbins_filename", "max_bin_by_feature"), ""),
    **dict.fromkeys(("cegb_penalty_feature_lazy", "cegb_penalty_feature_coupled"), ""),
    **dict.fromkeys(("categorical_feature", "ignore_column"), ""),
    "histogram_pool_size": "-1",
}
# These change no tree, or only under a setting or an objective that is not modelled.
_IDLE = """
objective metric data valid num_threads seed deterministic force_col_wise force_row_wise num_class
extra_seed early_stopping_round early_stopping_min_delta first_metric_only
linear_lambda drop_rate max_drop skip_drop xgboost_dart_mode uniform_drop drop_seed top_rate
other_rate min_data_per_group max_cat_threshold cat_l2 cat_smooth max_cat_to_onehot top_k
monotone_constraints_method monotone_penalty refit_decay_rate cegb_tradeoff verbosity
saved_feature_importance_type num_grad_quant_bins quant_train_renew_leaf stochastic_rounding
data_random_seed is_enable_sparse pre_partition two_round header label_column weight_column
group_column precise_float_parser parser_config_file objective_seed sigmoid alpha fair_c
poisson_max_delta_step tweedie_variance_power lambdarank_truncation_level lambdarank_norm label_gain
lambdarank_position_bias_regularization eval_at multi_error_top_k auc_mu_weights num_machines
local_listen_port time_out machine_list_filename machines gpu_platform_id gpu_device_id
gpu_device_id_list gpu_use_dp num_gpu
""".split()  # noqa: SIM905
_DRAWN = "the choice of columns and the leaves, as feature_fraction_bynode's draws are not recorded"
_SKIPPED = ", unless its draws are out of step with its trees, as a round or a class has none"
_BUNDLED = "bundles of sparse columns that overlap; train with enable_bundle=False to settle it"


def is_lightgbm(model: Any) -> bool:
    return isinstance(model, LightGBMModel) or any(
        hasattr(model, name) for name in ("boosting_type", "model_to_string")
    )


def _objective(model: LightGBMModel) -> Objective | None:
    """None for an objective that is not modelled.  [LGBM-1]"""
    outputs = model.outputs
    known = {
        "regression": Objective(objectives.squared),
        "binary sigmoid:1": Objective(objectives.logistic),
        f"multiclass num_class:{outputs}": Objective(
            objectives.softmax, outputs, outputs / max(outputs - 1, 1)
        ),
    }
    return known.get(model.objective)


def _unmodelled(model: LightGBMModel) -> list[str]:
    """What is set in a model and is not modelled.  [BOOST-7]"""
    found = [
        f"the setting {name}={value!r:.60}"
        for name, value in model.settings.items()
        if name not in (*_MODELLED, *_IDLE) and value != _OFF.get(name)
    ]
    cases = {
        f"the objective {model.objective!r:.60}": _objective(model) is None,
        "categorical splits": any(each[:1] not in "[n" for each in model.ranges),
    }
    return found + [what for what, applies in cases.items() if applies]


def _numbers(model: LightGBMModel) -> dict[str, float]:
    numbers = {}
    for name in _MODELLED:
        try:
            numbers[name] = float(model.settings[name])
        except (KeyError, ValueError):
            raise TreeError(f"the model has no number for the setting {name}") from None
        if not abs(numbers[name]) < 1e100:
            raise TreeError(f"the model's setting {name} is out of range")
    if min(numbers["min_data_in_bin"], numbers["max_bin"] - 1, numbers["num_leaves"] - 1) < 1:
        raise TreeError("the model's min_data_in_bin, max_bin or num_leaves is too small")
    return numbers


def _as_named(schema: Schema, X: Any) -> Schema:
    """LightGBM writes an underscore for each space in a name."""
    own = (
        [a.name for a in X.schema.attributes]
        if isinstance(X, Dataset)
        else getattr(X, "columns", ())
    )
    names = {str(name).replace(" ", "_"): str(name) for name in own}
    attributes = (replace(each, name=names.get(each.name, each.name)) for each in schema.attributes)
    return replace(schema, attributes=tuple(attributes))


def _as_seen(data: Dataset, objective: Objective, uses_missing: bool) -> Dataset:
    """Targets in single precision, and zero for all that is next to it."""
    zero, absent = binning.ZERO, math.nan if uses_missing else 0.0
    columns = tuple(
        array("d", [x if abs(x) > zero else 0.0 if x == x else absent for x in column])
        for column in data.table.columns
    )
    y = singles(as_measured(data).measured)
    if objective.derivatives is objectives.logistic:
        y = [float(target > 0) for target in y]
    objective.require_targets(y)
    return as_measured(data, replace(data.table, columns=columns), y)


def _require_its_rows(model: LightGBMModel, data: Dataset, rows: int, is_even: bool) -> None:
    if (fitted := model.trees[0].figures["rows"][0]) not in (None, rows):
        raise DataError(f"the model was grown on {fitted:,} rows, but the data gives {rows:,}")
    figures = model.trees[0].figures
    each = [h / n for h, n in zip(figures["weight"], figures["rows"], strict=True) if h and n]
    if is_even and each and max(each) > 1.001 * min(each):  # its first hessians were not all alike
        raise DataError("the model's rows had weights, or an init_score; give those too")
    for attribute, column, written in zip(
        data.schema.attributes, data.table.columns, model.ranges, strict=False
    ):
        known = [x for x in column if x == x] or [0.0]
        ends = [float(end) for end in written.strip("[]").split(":") if end != "none"]
        if ends and ends != [binning.tally_of(known)[0][0], max(known)]:
            raise DataError(
                f"these are not the model's training rows: there column {attribute.name!r} ran "
                f"over {ends}, and here over {[min(known), max(known)]}"
            )


def _may_overlap(bins: Bins, bases: Mapping[int, int]) -> bool:
    """Whether two columns could share a bundle though some row has a value in both.  [LGBM-7]"""
    most = len(bins.table) // 10_000
    if not most:
        return False
    marks = [
        int("".join(["0" if row[j] == base else "1" for row in bins.by_row]), 2)
        for j, base in bases.items()
    ]
    return any(0 < (a & b).bit_count() <= most for a, b in combinations(marks, 2))


def _binned(data: Dataset, settings: Mapping[str, float]) -> LightGBM | None:
    """The rules with their bins; None if bundling may have changed the rows."""
    limits = int(settings["max_bin"]), int(settings["min_data_in_bin"])
    cuts = tuple(binning.edges_of(column, *limits) for column in data.table.columns)
    bins, bases, filtered = Bins(data.table, cuts), {}, set()
    rows = Counter(place for row in bins.by_row for place in row)
    for j in range(len(cuts)):
        own = bins.of_values(j)
        counts = [rows[place] for place in own] + [rows[own.stop]] * bool(rows[own.stop])
        if settings["feature_pre_filter"] and binning.is_filtered(
            counts, int(settings["min_data_in_leaf"])
        ):
            filtered.add(j)
        else:
            bases[j] = own.start + binning.base_bin(counts, bins.holding(j, 0.0) - own.start)
    if settings["enable_bundle"] and _may_overlap(bins, bases):
        return None
    rules = replace(
        lightgbm_rules(settings),
        cuts=cuts,
        bins=bins,
        filtered=frozenset(filtered),
        unstored_first_bins=frozenset(j for j, base in bases.items() if base == bins.starts[j]),
    )
    if any(float(f"{settings[name]:.{DIGITS - 1}g}") != settings[name] for name in _REAL):
        padding = 1e-13 + ROUNDED * settings["min_sum_hessian_in_leaf"]
        return replace(rules, arithmetic=Arithmetic(scores=ROUNDED, padding=padding))  # [LGBM-8]
    return rules


@dataclass(eq=False, kw_only=True)
class _LightGBMRounds(Rounds):
    constants: Column  # the start, which the first round's leaves hold
    constant_error: float
    settings: Mapping[str, float]
    usable: Sequence[int]  # the columns that a tree draws from

    def _rules(self, index: int) -> Dialect:
        """A first tree without a split holds the start, even if no other tree does."""
        rules, is_leaf = super()._rules(index), len(self.trees[index].left) == 1
        if (fraction := self.settings["feature_fraction"]) < 1 and self.usable:
            seed, width = int(self.settings["feature_fraction_seed"]), len(self.data.table.columns)
            drawn = columns_of_tree(self.usable, fraction, seed, index)
            rules = rules.changed(directions=tuple(Fixed(Normal.along(j), width) for j in drawn))
        if index >= len(self.constants) or not (is_leaf or self.settings["boost_from_average"]):
            return rules
        offset = Fraction(self.constants[index])
        return rules.changed(offset=offset, offset_error=self.constant_error)

    def _advanced(self, margins: Margins) -> Margins:
        if margins.round or not self.constants:
            return super()._advanced(margins)
        steps = self._steps(0)
        return Margins(1, steps, steps)

    def _rows(self, number: int) -> Sequence[int]:
        fraction, every = self.settings["bagging_fraction"], int(self.settings["bagging_freq"])
        if fraction >= 1 or every <= 0:
            return super()._rows(number)
        return bag(len(self.data), fraction, int(self.settings["bagging_seed"]), number // every)


def _class_factors(y: Column, settings: Mapping[str, float]) -> tuple[float, float]:
    """The weights of a binary objective's two classes, which leave its start as it is."""
    positive = sum(y)
    if not settings["is_unbalance"] or positive in (0, len(y)):
        return 1, settings["scale_pos_weight"]
    odds = positive / (len(y) - positive)
    return (odds, 1) if odds > 1 else (1, (len(y) - positive) / positive)


def _start(objective: Objective, y: Column, w: Column) -> tuple[Column, float]:
    """The best constant, and how far LightGBM's own may be from it.  [BOOST-1]"""
    means, error = objective.means(y, w), 8 * (len(y) + 2) * DOUBLE
    start = objective.start(means, single(1e-15), centred=False)
    if objective.derivatives is objectives.squared:
        return start, error * max(map(abs, y))
    is_binary = objective.derivatives is objectives.logistic and means[0] < 1
    return start, error * (max(map(abs, start)) + (1 / (1 - means[0]) if is_binary else 1))


def _may_be_out_of_step(model: LightGBMModel, settings: Mapping[str, float], data: Dataset) -> bool:
    """Whether the trees may not show how many draws came before each.  [LGBM-6] [LGBM-9]"""
    is_uneven = len(model.trees) != settings["num_iterations"] * model.outputs
    # A first round with no split is kept, but does not count towards `bagging_freq`.
    starts_idle = all(len(tree.left) == 1 for tree in model.trees[: model.outputs])
    is_uneven |= starts_idle and settings["bagging_freq"] > 1
    if settings["feature_fraction"] < 1:
        present = {y for row, y in enumerate(data.measured) if data.weight(row)}
        return is_uneven or len(present) < model.outputs
    return is_uneven and settings["bagging_fraction"] < 1 and settings["bagging_freq"] > 0


def subjects_of(source: Any, request: Request) -> Sequence[Subject]:
    """`options` may hold the `base_margin` that it was trained with, as its init_score."""
    base_margin, request = request.options.get("base_margin"), request.without("base_margin")
    require_fitted(source)
    booster = None if isinstance(source, LightGBMModel) else getattr(source, "booster_", source)
    model = source if booster is None else read_lightgbm(booster.model_to_string(num_iteration=-1))
    if unknown := _unmodelled(model):
        return not_modelled("lightgbm", unknown)
    objective, settings = _objective(model), _numbers(model)
    assert objective is not None
    schema = _as_named(model.schema, request.X)
    if is_classifier := hasattr(source, "classes_"):
        given = conformed(replace(schema, classes=tuple(source.classes_.tolist())), *request.rows)
    else:
        given = training_rows(schema, objective.class_count, *request.rows)
    if len(given) > settings["bin_construct_sample_cnt"]:
        unknown = ["bins from a sample of the rows; raise bin_construct_sample_cnt to settle it"]
        return not_modelled("lightgbm", unknown)
    given = sklearn_tree.class_weighted(given, source.class_weight if is_classifier else None)
    data = _as_seen(given, objective, bool(settings["use_missing"]))
    if (rules := _binned(data, settings)) is None:
        return not_modelled("lightgbm", [_BUNDLED])
    w = singles(row_weights(data))
    constants, error = _start(objective, data.measured, w)
    is_used = settings["boost_from_average"] and base_margin is None
    starts: list[Column] = [[constant if is_used else 0.0] * len(data) for constant in constants]
    if objective.derivatives is objectives.logistic:
        factors = _class_factors(data.measured, settings)
        w = [weight * factors[int(target)] for weight, target in zip(w, data.measured, strict=True)]
    answers = None
    if base_margin is not None:
        starts = given_margins(base_margin, len(data), objective.outputs)
    elif booster is not None:
        raw = booster.predict(
            sklearn_tree.matrix(given), num_iteration=-1, raw_score=True, num_threads=1
        )
        answers = raw.reshape(len(data), -1).tolist()
    by_node = settings["feature_fraction_bynode"] < 1
    rounds = _LightGBMRounds(
        data=data,
        weights=w,
        rules=overridden(rules, request),
        objective=objective,
        trees=model.trees,
        starts=starts,
        start_error=error if is_used else 0,
        classes=given.classes,
        answers=answers,
        scope=Scope.THRESHOLDS if by_node else Scope.ALL,
        unchecked=(_DRAWN,) * by_node,
        caveat=_SKIPPED * _may_be_out_of_step(model, settings, data),
        usable=[
            j
            for j, cuts in enumerate(rules.cuts or ())
            if j not in rules.filtered and (cuts or j in data.table.incomplete)
        ],
        constants=constants if base_margin is None else (),
        constant_error=error,
        settings=settings,
    )
    _require_its_rows(model, data, len(rounds._rows(0)), base_margin is None and len(set(w)) == 1)
    return rounds
