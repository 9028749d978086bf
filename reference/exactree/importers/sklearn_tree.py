"""A fitted scikit-learn DecisionTreeClassifier, read through its public attributes."""

import math
import numbers
import warnings
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactree.data import Attribute, Dataset, Label, Schema, conformed, majority
from exactree.data.cells import plain
from exactree.data.schema import default_names
from exactree.dialects import resolve_for
from exactree.errors import ExactreeError, TreeError
from exactree.exact import Rational, rational
from exactree.oracle import Scope, Subject
from exactree.rules import Dialect
from exactree.tree import Branch, Hyperplane, Leaf, Node, Normal, Recipe, Stated, ToChild, Tree
from exactree.tree.loading import in_preorder
from exactree.tree.preprocessing import Preprocessing

_CRITERIA = {"gini": "gini", "entropy": "entropy", "log_loss": "entropy"}
_UNDERSTOOD = {
    *("criterion", "splitter", "max_depth", "min_samples_split", "min_samples_leaf"),
    *("min_weight_fraction_leaf", "max_features", "random_state", "max_leaf_nodes"),
    *("min_impurity_decrease", "class_weight", "ccp_alpha", "monotonic_cst"),
}


def _node(index: int, fields: Mapping[str, Any], width: int) -> Node:
    values = fields["value"][0]
    stated = Stated(
        str(index),
        fields["n_node_samples"],
        rational(fields["weighted_n_node_samples"]),
        impurity=rational(fields["impurity"]),
    )
    figures = tuple((value and rational(value)) or 0 for value in values)
    # Releases before 1.4 store class weights; later ones store shares.
    is_shares = math.isclose(sum(values), 1, rel_tol=1e-6)
    stated = replace(stated, shares=figures) if is_shares else replace(stated, counts=figures)
    if fields["children_left"] < 0:
        return Leaf(majority(values), (), stated)
    if not 0 <= fields["feature"] < width:
        raise TreeError(f"there is no feature {fields['feature']}")
    threshold = None if fields["threshold"] == math.inf else rational(fields["threshold"])
    return Branch(
        Hyperplane(Normal.along(fields["feature"]), threshold),
        ToChild(0 if fields.get("missing_go_to_left") else 1),
        majority(values),
        children=(fields["children_left"], fields["children_right"]),
        stated=stated,
    )


def _nodes(structure: Any, width: int) -> tuple[Node, ...]:
    names = ["children_left", "children_right", "feature", "threshold", "value", "impurity"]
    names += ["n_node_samples", "weighted_n_node_samples", "missing_go_to_left"]
    arrays = {name: getattr(structure, name).tolist() for name in names if hasattr(structure, name)}
    nodes = []
    for index, row in enumerate(zip(*arrays.values(), strict=True)):
        try:
            nodes.append(_node(index, dict(zip(arrays, row, strict=True)), width))
        except ExactreeError as error:
            raise TreeError(f"node {index} of the model: {error}") from None
    return in_preorder(nodes)


def schema_of(model: Any) -> Schema:
    if not hasattr(model, "classes_"):
        raise TreeError(f"a {type(model).__name__} is not a classifier")
    if getattr(model, "n_outputs_", 1) != 1:
        raise TreeError("the model has several outputs; exactree audits trees with one")
    names = getattr(model, "feature_names_in_", default_names(model.n_features_in_))
    return Schema(tuple(Attribute(str(name)) for name in names), tuple(model.classes_.tolist()))


def _row_count(setting: Any, rows: int) -> int:
    """A size limit, which a float gives as a share of all rows, rounded up as a float.  [SK-5]"""
    return int(setting) if isinstance(setting, numbers.Integral) else math.ceil(setting * rows)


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
    }
    given = {name: value for name, value in options.items() if value}
    return {name: plain(value) for name, value in given.items()}


def tree_of(model: Any, schema: Schema, rows: int) -> Tree:
    """The model's tree, for a model that was fitted on this many rows."""
    nodes = _nodes(model.tree_, len(schema.attributes))
    return Tree(schema, nodes, Recipe("sklearn", options_of(model, rows)), Preprocessing(True))


def class_weighted(data: Dataset, class_weight: Any) -> Dataset:
    """Each row's weight times its class's. "balanced" is N / (C × rows of the class).  [SK-6]"""
    if class_weight is None:
        return data
    factors: Mapping[int, Rational]
    if class_weight == "balanced":
        sizes = Counter(data.labels)
        factors = {label: Fraction(len(data), len(sizes) * size) for label, size in sizes.items()}
    else:
        factors = {j: rational(class_weight.get(name, 1)) for j, name in enumerate(data.classes)}
    return data.weighted([data.weight(row) * factors[c] for row, c in enumerate(data.labels)])


def narrowings(model: Any) -> list[tuple[Scope, str]]:
    """Each setting that keeps part of the tree from being judged, and what remains.  [AUD-7]"""
    unknown = sorted(
        name
        for name, value in model.get_params().items()
        if name not in _UNDERSTOOD and value is not None
    )
    constraints = getattr(model, "monotonic_cst", None)
    settings = [
        (
            model.splitter != "best",
            Scope.LIMITS,
            "the random splitter need not find the best split",
        ),
        (
            model.max_features_ < model.n_features_in_,
            Scope.THRESHOLDS,
            "each node saw a random subset of the features, so only thresholds were judged",
        ),
        (
            constraints is not None and any(constraints),
            Scope.NOTHING,
            "monotonic constraints change splits, labels and shares, so none was judged",
        ),
        (model.criterion not in _CRITERIA, Scope.NOTHING, f"the criterion {model.criterion!r}"),
        (bool(unknown), Scope.COUNTS, f"splits, because of the unknown settings {unknown}"),
    ]
    return [(scope, reason) for applies, scope, reason in settings if applies]


def _matrix(data: Dataset) -> Any:
    import numpy  # present wherever a scikit-learn model is

    return numpy.array(data.table.columns).T


def predictions_of(model: Any, data: Dataset) -> list[Label]:
    """What the model's own `predict` says of the training rows."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="X does not have valid feature names")
        return list(model.predict(_matrix(data)).tolist())


def _refitted(model: Any, data: Dataset, schema: Schema) -> Tree | None:
    """The same estimator's tree without pruning, if its seed lets it be grown again.  [AUD-9]"""
    if not isinstance(model.random_state, numbers.Integral):
        return None
    twin = type(model)(**model.get_params() | {"ccp_alpha": 0.0})
    weights = [float(data.weight(row)) for row in range(len(data))]
    twin.fit(_matrix(data), data.y, sample_weight=weights)
    return tree_of(twin, schema, len(data)) if schema.classes == schema_of(twin).classes else None


def subject_of(
    model: Any,
    X: Any,
    y: Any,
    weights: Any,
    dialect: str | Dialect | None,
    options: Mapping[str, Any],
) -> Subject:
    """The model with its own settings, unless `dialect` or `options` name others."""
    schema = schema_of(model)
    given = conformed(schema, X, y, weights)
    data = class_weighted(given, model.class_weight)
    tree = tree_of(model, schema, len(data))
    assert tree.recipe is not None
    rules = resolve_for(tree, dialect, tree.recipe.options | dict(options))
    if model.splitter != "best":  # only the best splitter keeps away from close neighbours
        rules = replace(rules, separates=None)
    narrowed = narrowings(model)
    scope = min((scope for scope, _ in narrowed), default=Scope.ALL)
    reasons = tuple(reason for _, reason in narrowed)
    refitted = _refitted(model, given, schema) if model.ccp_alpha and not narrowed else None
    predictions = predictions_of(model, data)
    return Subject(tree, data, rules, scope, reasons, predictions, refitted=refitted)
