"""The settings that an XGBoost model was trained with, which its file does not hold."""

import json
import math
from collections.abc import Mapping
from typing import Any

from exactree.errors import OptionError

_MODELLED: dict[str, Any] = {
    "eta": 0.3,
    "lambda": 1,
    "alpha": 0,
    "gamma": 0,
    "max_delta_step": 0,
    "max_depth": 6,
    "min_child_weight": 1,
    "max_leaves": 0,
    "max_bin": 256,
    "missing": math.nan,
    "colsample_bytree": 1,
    "colsample_bylevel": 1,
    "colsample_bynode": 1,
    "tree_method": "auto",
    "grow_policy": "depthwise",
}
_ALIASES = {
    "learning_rate": "eta",
    "reg_lambda": "lambda",
    "reg_alpha": "alpha",
    "min_split_loss": "gamma",
}
# Each of these is modelled only at the values that switch it off.
_OFF = {
    "subsample": ("1", "1.0"),
    "monotone_constraints": ("()", "", "[]", "{}"),
    "interaction_constraints": ("", "[]"),
    "feature_weights": (),
    "device": ("cpu",),
    "process_type": ("default",),
    "default_direction": ("learn",),
    "extmem_single_page": ("0", "False"),
    "opt_dense_col": ("1", "1.0"),
    "updater": ("grow_quantile_histmaker", "grow_colmaker,prune"),
}
# These change no tree, or else show in the model itself.
_IDLE = {
    *("objective", "num_class", "base_score", "booster", "scale_pos_weight", "num_parallel_tree"),
    *("multi_strategy", "enable_categorical", "feature_types", "max_cat_threshold", "n_estimators"),
    *("max_cat_to_onehot", "refresh_leaf", "sampling_method", "sparse_threshold", "updater_seq"),
    *("seed", "random_state", "seed_per_iteration", "nthread", "n_jobs", "verbosity", "callbacks"),
    *("validate_parameters", "eval_metric", "disable_default_eval_metric", "importance_type"),
    *("early_stopping_rounds", "fail_on_invalid_gpu_id", "gpu_id", "debug_synchronize"),
    *("max_cached_hist_node", "rng_state", "cache_opt", "sketch_ratio", "use_label_encoder"),
}
_ABSENT = (
    "a saved XGBoost model does not hold its settings, and a reloaded one reports the defaults. "
    "Give `settings` (--settings): the parameters that it was trained with, as in "
    '{"eta": 0.1, "max_depth": 4} or {} for the defaults, or what save_config() gave after training'
)
_RELOADED = ", unless the booster was reloaded and so forgot its settings; give `settings` to tell"


def _from_config(config: Mapping[str, Any]) -> dict[str, Any]:
    learner = config["learner"]
    booster = learner["gradient_booster"]
    groups = [learner["generic_param"], booster["gbtree_train_param"], booster["tree_train_param"]]
    groups += [own for each in booster["updater"] for own in each.values() if isinstance(own, dict)]
    return {name: value for group in groups for name, value in group.items()}


def _completed(given: Mapping[str, Any]) -> dict[str, Any]:
    named = {_ALIASES.get(name, name): value for name, value in given.items() if value is not None}
    settings = _MODELLED | named
    for name, default in _MODELLED.items():
        try:
            value = settings[name] = (str if isinstance(default, str) else float)(settings[name])
        except (TypeError, ValueError):
            raise OptionError(f"the setting {name} is {settings[name]!r:.60}, no number") from None
        if isinstance(value, float) and name != "missing" and not 0 <= value < 1e38:
            raise OptionError(f"the setting {name} is {value}, which is out of range")
    if settings["tree_method"] == "auto":
        settings["tree_method"] = "exact" if "colmaker" in str(named.get("updater")) else "hist"
    return settings


def _given(settings: Any) -> dict[str, Any]:
    try:
        fields = json.loads(settings) if isinstance(settings, str | bytes) else settings
        return _completed(_from_config(fields) if "learner" in fields else fields)
    except OptionError:
        raise
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError) as error:
        raise OptionError(
            f"settings must be XGBoost's parameters by name, or its save_config(): {error!r:.200}"
        ) from None


def settings_of(live: Any, booster: Any, given: Any) -> tuple[dict[str, Any], str]:
    """The user's settings, or else a live model's; and any doubt about them.  [XGB-5]"""
    if given is not None:
        return _given(given), ""
    config = {} if booster is None else json.loads(booster.save_config())
    learner = config.get("learner", {})
    # Training sets up a metric, and loading does not.
    is_silent = learner.get("learner_train_param", {}).get("disable_default_eval_metric") == "1"
    if not learner.get("metrics") and not is_silent:
        raise OptionError(_ABSENT)
    settings = _completed(_from_config(config))
    if live is not booster:
        own = {name: value for name, value in live.get_params().items() if value is not None}
        return _completed({name: settings[name] for name in settings.keys() - _ALIASES} | own), ""
    default = _completed({})
    is_default = all(
        str(settings[name]) == str(value) or (name == "eta" and abs(settings[name] - 0.3) < 1e-7)
        for name, value in default.items()
        if name in _MODELLED
    )
    return settings, _RELOADED * is_default


def unmodelled(settings: Mapping[str, Any]) -> list[str]:
    """What is set and is not modelled.  [BOOST-7]"""
    found = [
        f"the setting {name}={value!r:.60}"
        for name, value in settings.items()
        if name not in _MODELLED and name not in _IDLE and str(value) not in _OFF.get(name, ())
    ]
    cases = {
        f"tree_method={settings['tree_method']!r:.60}": settings["tree_method"]
        not in {"hist", "exact"},
        f"grow_policy={settings['grow_policy']!r:.60}": settings["grow_policy"]
        not in {"depthwise", "lossguide"},
        "a custom objective": callable(settings.get("objective")),
    }
    return found + [what for what, applies in cases.items() if applies]
