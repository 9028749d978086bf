"""A fitted scikit-learn decision tree, read through its public attributes."""

import contextlib
import math
import numbers
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactree.data import Dataset, Label, Schema, conformed, majority
from exactree.data.cells import plain
from exactree.data.schema import default_names
from exactree.dialects import resolve_for
from exactree.dialects.sklearn import with_categories
from exactree.dialects.sklearn_numeric import as_regressor
from exactree.errors import DataError, TreeError
from exactree.exact import Rational, rational
from exactree.importers.arrays import Arrays
from exactree.importers.sklearn_categories import attributes_of, groupings_of
from exactree.importers.training import Request
from exactree.oracle import Finding, Scope, Subject
from exactree.oracle.figures import broken_findings
from exactree.tree import Recipe, Tree
from exactree.tree.preprocessing import Preprocessing

_CRITERIA = {
    **{name: name for name in ("gini", "entropy", "squared_error", "absolute_error", "poisson")},
    "log_loss": "entropy",
    "friedman_mse": "squared_error",
}
_UNDERSTOOD = {
    *("criterion", "splitter", "max_depth", "min_samples_split", "min_samples_leaf"),
    *("min_weight_fraction_leaf", "max_features", "random_state", "max_leaf_nodes"),
    *(
        "min_impurity_decrease",
        "class_weight",
        "ccp_alpha",
        "monotonic_cst",
        "categorical_features",
    ),
}


def _are_shares(values: list[float]) -> bool:
    """Releases before 1.4 store class weights; later ones store shares."""
    return math.isclose(sum(values), 1, rel_tol=1e-6)


def arrays_of(structure: Any, schema: Schema) -> Arrays:
    """A fitted `tree_`, with all that it stores."""
    values, labels = structure.value[:, 0].tolist(), []
    figures = {
        "rows": structure.n_node_samples.tolist(),
        "weight": structure.weighted_n_node_samples.tolist(),
        "impurity": structure.impurity.tolist(),
    }
    if schema.is_numeric:
        figures["value"] = [value for (value,) in values]
    else:
        labels = [schema.classes[majority(own)] for own in values]
        figures["shares"] = [own if _are_shares(own) else None for own in values]
        figures["counts"] = [None if _are_shares(own) else own for own in values]
    names = "children_left", "children_right", "feature", "threshold"
    left, right, feature, threshold = (getattr(structure, name).tolist() for name in names)
    sides = getattr(structure, "missing_go_to_left", [0] * len(left))
    groupings = groupings_of(structure, schema.attributes)
    return Arrays(
        left, right, feature, threshold, sides, figures, labels=labels, groupings=groupings
    )


def not_finite_findings(model: Any, tree: Tree, data: Dataset) -> Iterator[Finding]:
    structure = model.tree_
    impurities = structure.impurity.copy()
    if model.criterion == "poisson" and structure.value[0].sum() == 0:  # [SKN-1]
        impurities[0] = 0
    thresholds = structure.threshold.clip(max=0)  # +∞ sets known against missing
    thresholds[(structure.feature[:, None] == data.table.categorical).any(axis=1)] = 0
    figures = {
        "threshold": thresholds,
        "impurity": impurities,
        "weight": structure.weighted_n_node_samples,
        "sum of shares" if data.classes else "value": structure.value.sum(axis=(1, 2)),
    }
    broken = {
        str(node): f"the stored {what} is {value}"
        for what, values in figures.items()
        for node, value in enumerate(values.tolist())
        if not math.isfinite(value)
    }
    return broken_findings(tree, data, broken)


def schema_of(model: Any) -> Schema:
    if getattr(model, "n_outputs_", 1) != 1:
        raise TreeError("the model has several outputs; exactree audits trees with one")
    names = getattr(model, "feature_names_in_", default_names(model.n_features_in_))
    attributes = attributes_of(model, list(map(str, names)))
    if hasattr(model, "classes_"):
        return Schema(attributes, tuple(model.classes_.tolist()))
    return Schema(attributes, (), "value")


def _row_count(setting: Any, rows: int) -> int:
    """A size limit, which a float gives as a share of all rows, rounded up as a float.  [SK-5]"""
    return int(setting) if isinstance(setting, numbers.Integral) else math.ceil(setting * rows)


def _draw_size(setting: Any, width: int) -> int | None:
    """The columns that a node draws, or None for all.  [SK-5]"""
    if isinstance(setting, str):
        size = int(math.log2(width) if setting == "log2" else math.sqrt(width))
    else:
        size = int(setting if isinstance(setting, numbers.Integral) else (setting or 1) * width)
    return max(size, 1) if max(size, 1) < width else None


def options_of(model: Any, rows: int) -> dict[str, Any]:
    """The model's settings as options of the sklearn dialect.  [SK-5]"""
    options = {
        "criterion": _CRITERIA.get(model.criterion),
        "max_depth": model.max_depth,
        "min_split": max(2, _row_count(model.min_samples_split, rows)),
        "min_leaf": _row_count(model.min_samples_leaf, rows),
        "min_leaf_share": model.min_weight_fraction_leaf,
        "min_weighted_gain": model.min_impurity_decrease,
        "max_leaves": model.max_leaf_nodes,
        "alpha": model.ccp_alpha,
        "max_features": _draw_size(model.max_features, model.n_features_in_),
        "random_thresholds": model.splitter == "random",
    }
    given = {name: value for name, value in options.items() if value}
    return {name: plain(value) for name, value in given.items()}


def tree_of(model: Any, schema: Schema, rows: int) -> Tree:
    """The model's tree, for a model that was fitted on this many rows."""
    nodes = arrays_of(model.tree_, schema).tree(schema).nodes
    return Tree(schema, nodes, Recipe("sklearn", options_of(model, rows)), Preprocessing(True))


def _class_weight(weights: Mapping[Any, Any], label: Label) -> Rational:
    """scikit-learn 1.9 finds the weight of a label such as '0' under the key 0.  [SK-6]"""
    with contextlib.suppress(ValueError):
        label = label if label in weights else int(label)
    return rational(weights.get(label, 1))


def class_weighted(data: Dataset, class_weight: Any) -> Dataset:
    """Each row's weight times its class's. "balanced" is N / (C × rows of the class).  [SK-6]"""
    if class_weight is None:
        return data
    factors: Mapping[int, Rational]
    if class_weight == "balanced":
        sizes = Counter(data.labels)
        factors = {label: Fraction(len(data), len(sizes) * size) for label, size in sizes.items()}
    else:
        factors = {j: _class_weight(class_weight, name) for j, name in enumerate(data.classes)}
    return data.weighted([data.weight(row) * factors[c] for row, c in enumerate(data.labels)])


def narrowings(model: Any) -> list[tuple[Scope, str]]:
    """Each setting that keeps part of the tree from being judged, and what remains.  [AUD-7]"""
    unknown = sorted(
        name
        for name, value in model.get_params().items()
        if name not in _UNDERSTOOD and value is not None
    ) + [f"splitter={model.splitter}"] * (model.splitter not in {"best", "random"})
    constraints = getattr(model, "monotonic_cst", None)
    settings = [
        (
            constraints is not None and any(constraints),
            Scope.NOTHING,
            "monotonic constraints change splits, labels and shares; fit without them to settle it",
        ),
        (model.criterion not in _CRITERIA, Scope.NOTHING, f"the criterion {model.criterion!r}"),
        (
            model.criterion == "friedman_mse" and model.min_impurity_decrease,
            Scope.COUNTS,
            "splits, because friedman_mse meets min_impurity_decrease on a scale of its own",
        ),
        (
            bool(unknown),
            Scope.COUNTS,
            f"splits, because of the unknown settings {unknown}; fit without them to settle it",
        ),
    ]
    return [(scope, reason) for applies, scope, reason in settings if applies]


def matrix(data: Dataset) -> Any:
    import numpy  # present wherever a scikit-learn model is

    if not data.table.categorical:
        return numpy.array(data.table.columns).T
    rows = [[math.nan if cell is None else cell for cell in row] for row in data.table.rows()]
    return numpy.array(rows, dtype=object)


def predicted(predict: Any, data: Dataset) -> Any:
    """What one of a model's methods says of the rows."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="X does not have valid feature names")
        return predict(matrix(data))


def with_answers(subject: Subject, model: Any) -> Subject:
    """The subject with what the model's `predict` and `predict_proba` say of the training rows."""
    data = subject.data
    shares = predicted(model.predict_proba, data).tolist() if data.classes else None
    return replace(subject, predictions=predicted(model.predict, data).tolist(), shares=shares)


def require_fitted_rows(model: Any, data: Dataset, hint: str = "") -> None:
    """Other rows than a model was fitted on are bad input, and no fault of the model."""
    if (fitted := model.tree_.n_node_samples[0]) != len(data.counted):
        raise DataError(
            f"the tree was fitted on {fitted:,} rows of positive weight, but the data has "
            f"{len(data.counted):,}{hint}"
        )


def _refitted(model: Any, data: Dataset, schema: Schema) -> Tree | None:
    """The same estimator's tree without pruning, if its seed lets it be grown again.  [AUD-9]"""
    if not isinstance(model.random_state, numbers.Integral):
        return None
    twin = type(model)(**model.get_params() | {"ccp_alpha": 0.0})
    if data.table.categorical:
        twin.set_params(categorical_features=list(data.table.categorical))
    weights = [float(data.weight(row)) for row in range(len(data))]
    twin.fit(matrix(data), data.y, sample_weight=weights)
    return tree_of(twin, schema, len(data)) if schema.classes == schema_of(twin).classes else None


def member_of(model: Any, given: Dataset, request: Request) -> Subject:
    """The model with its own settings, unless the request names others."""
    data = class_weighted(given, model.class_weight)
    tree = tree_of(model, given.schema, len(data))
    assert tree.recipe is not None
    rules = resolve_for(tree, request.dialect, {**tree.recipe.options, **request.options})
    if given.schema.is_numeric:
        rules = as_regressor(rules)
    if data.table.categorical:
        rules = with_categories(rules)
    narrowed = narrowings(model)
    scope = min((scope for scope, _ in narrowed), default=Scope.ALL)
    reasons = tuple(reason for _, reason in narrowed)
    refitted = _refitted(model, given, given.schema) if model.ccp_alpha and not narrowed else None
    faults = tuple(not_finite_findings(model, tree, data))
    return Subject(tree, data, rules, scope, reasons, refitted=refitted, faults=faults)


def subject_of(model: Any, request: Request) -> Subject:
    data = conformed(schema_of(model), *request.rows, single_precision=True)
    subject = member_of(model, data, request)
    require_fitted_rows(model, subject.data)
    return with_answers(subject, model)
