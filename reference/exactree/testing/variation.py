"""The options that the kit varies, and the values at which each is most likely to show a fault."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from exactree.criteria import Impurity, classification_error
from exactree.data import Dataset
from exactree.dialect import Dialect
from exactree.hunt import Decision
from exactree.oracle.sweep import SWEEP
from exactree.pruning import pruning_path
from exactree.stopping import weighted_gain
from exactree.testing.cases import SMALL_ROWS, Case
from exactree.two_stage import grow


def _decisions(data: Dataset, dialect: Dialect) -> list[Decision]:
    """What happens at each node that the canonical tree splits."""
    events: list[object] = []
    grow(data, dialect, replace(SWEEP, observer=events.append))
    return [event for event in events if isinstance(event, Decision) and event.stop is None]


def _boundaries(name: str, case: Case, dialect: Dialect) -> list[Any]:
    """The values at which some node of the canonical tree meets a limit exactly."""
    data, criterion = dialect.preprocessing.prepare(case.dataset()), dialect.criterion
    if name in {"alpha", "ccp_alpha"}:
        by_errors = name == "alpha" and getattr(dialect.pruning, "risk", "errors") == "errors"
        risk: Impurity = classification_error if by_errors else criterion.impurity
        return list(pruning_path(grow(data, dialect, SWEEP), risk).alphas.values())
    values: list[Any] = []
    for node in _decisions(data, dialect):
        assert node.split is not None
        records, total = node.records, data.total_weight
        lightest = min(records.unscaled(map(sum, node.split.table)))
        figures = {
            "min_split_weight": records.weight,
            "min_leaf_weight": lightest,
            "min_leaf_share": lightest / total,
            "min_impurity": criterion.impurity(records.scaled_counts),
            "min_gain": node.split.score(criterion),
            "min_weighted_gain": weighted_gain(node.split, records, criterion),
        }
        values.append(figures[name])
    return values


CHOICES: dict[str, Sequence[Any]] = {
    "criterion": ["gini", "entropy"],
    "max_depth": [1, 1, 2, 3],
    "min_split": [3, 4, 5, 6],
    "min_leaf": [2, 2, 3],
    "max_leaves": [2, 3, 3, 4, 5],
    "max_bins": [2, 3, 3, 4, 4, 8, 16, 255],
    "max_features": [1, 1, 2, 2, 3, 8, 32],
    "penalty": [0.5, 1.0, 0.75],
    "confidence": [0.25, 0.1, 0.4],
}
BOUNDED = (
    *("min_split_weight", "min_leaf_weight", "min_leaf_share", "min_impurity"),
    *("min_gain", "min_weighted_gain", "alpha", "ccp_alpha"),
)
VARIABLE = (*CHOICES, *BOUNDED)
_PRUNING = {"penalty", "confidence", "alpha", "ccp_alpha"}


def _option(random: Random, name: str, case: Case, dialect: Dialect) -> Any:
    """A small whole limit; or a real one on a boundary, next to it, or well to one side."""
    if name == "max_features":
        return min(random.choice(CHOICES[name]), max(len(case.columns) - 1, 1))
    if name in CHOICES:
        return random.choice(CHOICES[name])
    try:
        value = float(random.choice(_boundaries(name, case, dialect) or [0])) or 0.125
    except ValueError:  # the dialect cannot hold these values
        value = 0.125
    nearby = [value, value, math.nextafter(value, math.inf), value * 0.875, value * 1.25]
    return min(random.choice(nearby), 0.5 if name == "min_leaf_share" else math.inf)


def random_options(
    random: Random, supports: Collection[str], case: Case, dialect: Dialect
) -> dict[str, Any]:
    """Up to two of the options that the learner supports.  [KIT-2]"""
    variable = [name for name in VARIABLE if name in supports]
    count = min(random.choice([0, 1, 1, 2]), len(variable))
    if len(case) > SMALL_ROWS and "max_features" in supports and random.random() < 0.7:
        variable, count = ["max_features"], 1  # only a tree of many nodes shows unfair draws
    names = sorted(random.sample(variable, count), key=variable.index)
    names = names[:1] if set(names) <= _PRUNING else names  # a tree has one pruner
    return {name: _option(random, name, case, dialect) for name in names}
