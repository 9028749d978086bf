"""The paper's whole procedure: preprocess, grow, prune."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from exactree.data import Dataset, as_dataset, conformed
from exactree.dialects import CUSTOM, resolve, resolve_for
from exactree.errors import OptionError
from exactree.growth import grow, workshop_for
from exactree.pruning import ReducedError, recounted
from exactree.rules import Dialect
from exactree.rules.dialect import Observer
from exactree.tree import Tree

if TYPE_CHECKING:
    from concurrent.futures import Executor


def induce(
    data: Dataset,
    dialect: Dialect,
    observer: Observer | None = None,
    executor: Executor | None = None,
) -> Tree:
    """The paper's Figure 2.  [TWO-5]"""
    prepared = dialect.preprocessing.prepare(data)
    if (pruner := dialect.pruning) is None:
        tree = grow(prepared, dialect, observer, executor)
    else:
        for_growing, for_pruning = pruner.divide(prepared, dialect.seed)
        tree = grow(for_growing, dialect, observer, executor)
        tree = workshop_for(dialect, observer, executor).apply(pruner, tree, for_pruning)
    recipe = dialect.recipe or CUSTOM
    return replace(tree, schema=data.schema, preprocessing=dialect.preprocessing, recipe=recipe)


def fit(
    X: Any,
    y: Any = None,
    weights: Any = None,
    *,
    dialect: str | Dialect = "cart",
    observer: Observer | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> Tree:
    """The canonical tree of a dialect, for a `Dataset` or for rows X with labels y.

    `options` change the dialect's rules, as in `criterion="entropy", max_depth=3`. `observer` is
    called with each event of the run. `executor` takes independent work, and changes no result.
    """
    rules = resolve(dialect, **options)
    return induce(as_dataset(X, y, weights), rules, observer, executor)


def prune(
    tree: Tree,
    X: Any,
    y: Any = None,
    *,
    method: str | None = None,
    weights: Any = None,
    observer: Observer | None = None,
    **options: Any,
) -> Tree:
    """Prune a tree that was grown, loaded or imported; `method` is as `prune=` in `fit`.  [TWO-7]

    The rows are the training rows, on which the tree is first recounted; for "reduced_error" they
    are the held-out rows.
    """
    if method is not None and options.get("prune") is not None:
        raise OptionError("give method or prune, not both")
    grown_by = tree if tree.recipe != CUSTOM else replace(tree, recipe=None)
    rules = resolve_for(grown_by, None, options | {"prune": method or options.get("prune")})
    if rules.pruning is None:
        raise OptionError("name a pruning method, such as method='ebp'")
    data = tree.preprocessing.prepare(conformed(tree.schema, X, y, weights))
    is_held_out = isinstance(rules.pruning, ReducedError)
    counted = tree if is_held_out else recounted(tree, data)
    pruned = workshop_for(rules, observer).apply(rules.pruning, counted, data)
    # One fit describes the result only if this is the tree's first pruning, on its own rows.
    was_pruned = resolve_for(grown_by, None, {}).pruning is not None
    is_described = tree.recipe != CUSTOM and not was_pruned and not is_held_out
    return replace(pruned, recipe=rules.recipe if is_described else CUSTOM)
