"""`fit`, `prune`, `evaluate` and `audit`: the only place that chooses a search."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from exactree.data import as_dataset, conformed
from exactree.dialect import Dialect, Engine
from exactree.dialects import resolve, resolve_for
from exactree.dialects.options import require_growable
from exactree.errors import OptionError
from exactree.evaluation import Evaluation, estimate
from exactree.exact import Rational
from exactree.fast import FastSearch, links_in_one_pass
from exactree.importers import subjects_of
from exactree.oracle import Report, audit_subjects
from exactree.parallel import Observer
from exactree.pruning import ReducedError, recounted
from exactree.tree import CUSTOM, Tree
from exactree.two_stage import DEFINITION, induce, pruned

if TYPE_CHECKING:
    from concurrent.futures import Executor

FAST = Engine(FastSearch.of, links_in_one_pass)


def _engine(definition: bool, observer: Observer | None, executor: Executor | None) -> Engine:
    return replace(DEFINITION if definition else FAST, observer=observer, executor=executor)


def fit(
    X: Any,
    y: Any = None,
    weights: Any = None,
    *,
    dialect: str | Dialect = "cart",
    definition: bool = False,
    observer: Observer | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> Tree:
    """The canonical tree of a dialect, for a `Dataset` or for rows X with labels y.

    `options` change the dialect's rules, as in `criterion="entropy", max_depth=3`. `observer` is
    called with each event of the run. `executor` takes independent work, and changes no result.
    `definition` grows the same tree by the documents' code alone.
    """
    rules = resolve(dialect, **options)
    require_growable(rules)
    (data := as_dataset(X, y, weights)).schema.require_classes("fit")
    return induce(data, rules, _engine(definition, observer, executor))


def prune(
    tree: Tree,
    X: Any,
    y: Any = None,
    *,
    method: str | None = None,
    weights: Any = None,
    definition: bool = False,
    observer: Observer | None = None,
    **options: Any,
) -> Tree:
    """Prune a tree that was grown, loaded or imported; `method` is as `prune=` in `fit`.  [TWO-7]

    The rows are the training rows, on which the tree is first recounted; for "reduced_error" they
    are the held-out rows.
    """
    tree.schema.require_classes("prune")
    if method is not None and options.get("prune") is not None:
        raise OptionError("give method or prune, not both")
    grown_by = tree if tree.recipe != CUSTOM else replace(tree, recipe=None)
    rules = resolve_for(grown_by, None, options | {"prune": method or options.get("prune")})
    require_growable(rules)
    if rules.pruning is None:
        raise OptionError("name a pruning method, such as method='ebp'")
    if rules.preprocessing.class_weight is not None:
        weighing = replace(tree.preprocessing, class_weight=rules.preprocessing.class_weight)
        tree = replace(tree, preprocessing=weighing)
    given = conformed(tree.schema, X, y, weights, single_precision=tree.preprocessing.float32)
    data = tree.preprocessing.prepare(given)
    is_held_out = isinstance(rules.pruning, ReducedError)
    counted = tree if is_held_out else recounted(tree, data)
    result = pruned(counted, rules.pruning, data, rules, _engine(definition, observer, None))
    # One fit describes the result only if this is the tree's first pruning, on its own rows.
    was_pruned = resolve_for(grown_by, None, {}).pruning is not None
    is_described = tree.recipe != CUSTOM and not was_pruned and not is_held_out
    return replace(result, recipe=rules.recipe if is_described else CUSTOM)


def evaluate(
    X: Any,
    y: Any = None,
    *,
    weights: Any = None,
    method: str = "cv",
    folds: int = 10,
    repeats: int = 1,
    stratified: bool = True,
    test_share: float | Rational = Fraction(1, 3),
    samples: int = 50,
    level: float | Rational = Fraction(95, 100),
    dialect: str | Dialect = "cart",
    definition: bool = False,
    observer: Observer | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> Evaluation:
    """Estimate a dialect's accuracy on new records. `options` are `fit`'s, with its `seed`.

    `observer` is handed the `Confusion` of each fold or sample as it is done.
    """
    rules, data = resolve(dialect, **options), as_dataset(X, y, weights)
    require_growable(rules)
    data.schema.require_classes("evaluate")
    return estimate(
        data,
        rules,
        _engine(definition, observer, executor),
        method=method,
        folds=folds,
        repeats=repeats,
        stratified=stratified,
        test_share=test_share,
        samples=samples,
        level=level,
    )


def audit(
    model: Any,
    X: Any,
    y: Any = None,
    weights: Any = None,
    *,
    dialect: str | Dialect | None = None,
    unpruned: Tree | None = None,
    strict: bool = False,
    definition: bool = False,
    observer: Observer | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> Report:
    """Decide whether a tree is one of the legal trees for its training data.

    `model` is a `Tree`, an ONNX model, or a fitted model of scikit-learn, XGBoost or LightGBM. It
    is judged by the rules that it records, unless `dialect` or `options` name others. `unpruned`
    is the tree that it was pruned from, and `definition` judges every candidate, with no float.

    Some options only describe a learner under audit: `max_features`, `edges`, `max_bins`,
    `directions="any"`, and the conventions `single_precision`, `min_gap`, `impute`,
    `zero_weights_count` and `merge_leaves`.
    """
    subjects = subjects_of(model, X, y, weights, dialect, options)
    if unpruned is not None:
        subjects = [replace(subject, unpruned=unpruned) for subject in subjects]
    return audit_subjects(
        subjects, strict=strict, definition=definition, observer=observer, executor=executor
    )
