"""scikit-learn's regression trees and forests."""

import numbers
import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from exactree.data import Dataset, Schema, conformed
from exactree.dialect import Dialect
from exactree.dialects import resolve_for
from exactree.dialects.numeric import NumericDialect
from exactree.dialects.sklearn_numeric import as_regressor
from exactree.errors import OptionError
from exactree.importers import sklearn_forest, sklearn_tree
from exactree.importers.numeric.arrays import Arrays, numeric_schema
from exactree.importers.numeric.rounds import not_modelled, row_weights
from exactree.oracle import Scope, Subject
from exactree.tree import Preprocessing, Recipe, Tree

_FRIEDMAN = "friedman_mse, which meets min_impurity_decrease on a scale of its own before 1.9"


def is_regressor(model: Any) -> bool:
    return not hasattr(model, "classes_") and (
        hasattr(model, "tree_") or sklearn_forest.is_forest(model)
    )


def schema_of(model: Any) -> Schema:
    return numeric_schema(getattr(model, "feature_names_in_", None), model.n_features_in_)


def arrays_of(structure: Any) -> Arrays:
    names = {"rows": "n_node_samples", "weight": "weighted_n_node_samples", "impurity": "impurity"}
    figures = {what: getattr(structure, name).tolist() for what, name in names.items()}
    sides = getattr(structure, "missing_go_to_left", structure.children_left * 0)
    links = structure.children_left, structure.children_right, structure.feature
    left, right, feature = (each.tolist() for each in links)
    figures["value"] = structure.value[:, 0, 0].tolist()
    return Arrays(left, right, feature, structure.threshold.tolist(), sides.tolist(), figures)


def rules_of(
    model: Any, tree: Tree, dialect: str | Dialect | None, options: Mapping[str, Any]
) -> NumericDialect:
    """The model's own settings, unless `dialect` or `options` name others."""
    assert tree.recipe is not None
    rules = resolve_for(tree, dialect, tree.recipe.options | dict(options))
    if not isinstance(rules, NumericDialect):
        raise OptionError(f"a {type(model).__name__} cannot be judged by {rules.criterion.name}")
    return rules


def narrowings(model: Any) -> list[tuple[Scope, str]]:
    is_rescaled = model.criterion == "friedman_mse" and model.min_impurity_decrease
    return sklearn_tree.narrowings(model) + [(Scope.COUNTS, _FRIEDMAN)] * bool(is_rescaled)


def tree_of(model: Any, schema: Schema, rows: int) -> Tree:
    recipe = Recipe("sklearn", sklearn_tree.options_of(model, rows))
    tree = arrays_of(model.tree_).tree(schema)
    return replace(tree, recipe=recipe, preprocessing=Preprocessing(float32=True))


def _refitted(model: Any, data: Dataset) -> Tree | None:
    """The tree without its pruning, where our own growth cannot stand in for it.  [LOSS-10]"""
    is_local = model.splitter == "best" and not (model.max_leaf_nodes or model.max_features)
    if is_local or not model.ccp_alpha or not isinstance(model.random_state, numbers.Integral):
        return None
    twin = type(model)(**model.get_params() | {"ccp_alpha": 0.0})
    twin.fit(sklearn_tree.matrix(data), data.measured, sample_weight=row_weights(data))
    return tree_of(twin, data.schema, len(data))


def _member(
    model: Any, data: Dataset, dialect: str | Dialect | None, options: Mapping[str, Any]
) -> Subject:
    tree, narrowed = tree_of(model, data.schema, len(data)), narrowings(model)
    return Subject(
        tree,
        data,
        as_regressor(rules_of(model, tree, dialect, options)),
        min((scope for scope, _ in narrowed), default=Scope.ALL),
        tuple(reason for _, reason in narrowed),
        refitted=None if narrowed else _refitted(model, data),
        faults=tuple(arrays_of(model.tree_).not_finite_findings(tree)),
    )


def predicted(predict: Any, data: Dataset) -> Any:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="X does not have valid feature names")
        return predict(sklearn_tree.matrix(data))


def subjects_of(
    model: Any,
    X: Any,
    y: Any,
    weights: Any,
    dialect: str | Dialect | None,
    options: Mapping[str, Any],
) -> list[Subject]:
    """The tree, or each tree of a forest on the rows that it drew."""
    schema = schema_of(model)
    if model.n_outputs_ != 1:
        return not_modelled(schema, "sklearn", ["several outputs"])
    data = conformed(schema, X, y, weights)
    if hasattr(model, "tree_"):
        sklearn_tree.require_fitted_rows(model, data)
        subjects = [_member(model, data, dialect, options)]
    else:
        subjects = sklearn_forest.members(
            model, data, lambda tree, rows: _member(tree, rows, dialect, options)
        )
    answers = predicted(model.predict, data).tolist()
    return [replace(subjects[0], predictions=answers), *subjects[1:]]
