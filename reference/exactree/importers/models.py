"""Which importer reads the object that was passed to `audit`."""

from collections.abc import Mapping
from typing import Any

from exactree.data import conformed
from exactree.dialects import resolve_for
from exactree.errors import TreeError
from exactree.importers import sklearn_tree
from exactree.oracle import Subject
from exactree.rules import Dialect
from exactree.tree import Tree


def subjects_of(
    model: Any,
    X: Any,
    y: Any,
    weights: Any,
    dialect: str | Dialect | None,
    options: Mapping[str, Any],
) -> list[Subject]:
    """The model's trees, each with its training data and the rules to judge it by."""
    if isinstance(model, Tree):
        rules = resolve_for(model, dialect, options)
        return [Subject(model, conformed(model.schema, X, y, weights), rules)]
    if hasattr(model, "tree_"):
        return [sklearn_tree.subject_of(model, X, y, weights, dialect, options)]
    hint = "fit it first" if hasattr(model, "fit") else "expected a Tree or a scikit-learn tree"
    raise TreeError(f"cannot audit this {type(model).__name__}: {hint}")
