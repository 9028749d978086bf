"""Which importer reads the object that was passed to `audit`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from exactree.data import conformed
from exactree.data.dataset import Dataset
from exactree.dialect import Dialect
from exactree.dialects import resolve_for
from exactree.dialects.numeric import LOSSES, NumericDialect
from exactree.errors import OptionError, TreeError
from exactree.importers import sklearn_forest, sklearn_tree
from exactree.importers.numeric import lightgbm, sklearn_boosting, xgboost
from exactree.importers.numeric.rounds import not_modelled
from exactree.importers.training import Request
from exactree.oracle import Subject
from exactree.oracle.normals import FOREIGN, is_oblique
from exactree.tree import Tree

_WAIVERS = {"directions": "any", "edges": "used"}
_SELF_WAIVED = "what the tree's own file waives; to accept that, pass {} yourself"


def subjects_of(
    model: Any,
    X: Any,
    y: Any,
    weights: Any,
    dialect: str | Dialect | None,
    options: Mapping[str, Any],
) -> Sequence[Subject]:
    """The model's trees, each with its training data and the rules to judge it by."""
    request = Request(X, y, weights, dialect, options)
    if isinstance(getattr(model, "tree_", None), Tree):  # our own scikit-learn estimator
        model = model.tree_
    if isinstance(model, Tree):
        data = conformed(model.schema, *request.rows, single_precision=model.preprocessing.float32)
        return [_subject_of(model, data, request)]
    if xgboost.is_xgboost(model):
        return xgboost.subjects_of(model, request)
    if lightgbm.is_lightgbm(model):
        return lightgbm.subjects_of(model, request)
    try:
        if sklearn_boosting.is_booster(model):
            return sklearn_boosting.subjects_of(model, request)
        if getattr(model, "n_outputs_", 1) > 1 and not hasattr(model, "classes_"):
            return not_modelled("sklearn", ["several outputs"])
        if hasattr(model, "tree_"):
            return [sklearn_tree.subject_of(model, request)]
        if sklearn_forest.is_forest(model):
            return sklearn_forest.subjects_of(model, request)
    except (AttributeError, TypeError) as error:
        raise TreeError(
            f"cannot read this {type(model).__name__} as one of scikit-learn's: {error}; "
            "exactree.builder makes a Tree from any program's nodes"
        ) from error
    if hasattr(model, "opset_import"):
        from exactree.importers import onnx_trees  # here, to keep `import exactree` quick

        return onnx_trees.subjects_of(model, request)
    raise TreeError(f"cannot audit this {type(model).__name__}: {_advice(model)}")


def _subject_of(tree: Tree, data: Dataset, request: Request) -> Subject:
    """An oblique tree that nobody gives any rules for is not held to the axes, and no tree can
    narrow its own audit.  [DIR-12] [AUD-7]"""
    dialect, options = request.dialect, request.options
    if tree.schema.is_numeric:
        options = _with_a_loss(tree, dialect, options)
    is_unnamed = dialect is None and tree.recipe is None and options.get("directions") is None
    if is_unnamed and is_oblique(tree):
        rules = resolve_for(tree, None, options)
        return Subject(tree, data, rules.changed(directions=()), unchecked=(FOREIGN,))
    rules = resolve_for(tree, dialect, options)
    recorded = rules.recipe.options if rules.recipe and not isinstance(dialect, Dialect) else {}
    own = {name: value for name, value in recorded.items() if options.get(name) is None}
    if "edges" in own and isinstance(rules.edges, tuple):  # they are the tree's claim  [BIN-2]
        tree, rules = replace(tree, edges=rules.edges), rules.changed(edges=None)
    waivers = (f'{name}="{word}"' for name, word in _WAIVERS.items() if own.get(name) == word)
    return Subject(tree, data, rules, unchecked=tuple(map(_SELF_WAIVED.format, waivers)))


def _with_a_loss(
    tree: Tree, dialect: str | Dialect | None, options: Mapping[str, Any]
) -> Mapping[str, Any]:
    """A numeric tree is judged by squared error, unless another loss is named."""
    if isinstance(resolve_for(tree, dialect, options), NumericDialect):
        return options
    if options.get("criterion") is not None:
        raise OptionError(
            f"this tree's leaves are numbers, so its criterion is one of {', '.join(LOSSES)}"
        )
    return {**options, "criterion": "squared_error"}


def _advice(model: Any) -> str:
    if hasattr(model, "steps") or hasattr(model, "best_estimator_"):
        return "pass the tree inside it, with the rows that reached that tree"
    if hasattr(model, "fit") and not hasattr(model, "n_features_in_"):
        return "fit it first"
    return (
        "expected a Tree, a scikit-learn tree or forest, a booster, or an ONNX model; "
        "exactree.builder makes a Tree from any other program's nodes"
    )
