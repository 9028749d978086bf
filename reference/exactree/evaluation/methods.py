"""Holdout, cross-validation and the bootstrap."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from exactree.data import Dataset, Records, as_dataset
from exactree.data.sampling import Division, bootstrap, holdout, k_fold
from exactree.dialects import resolve
from exactree.evaluation.measures import Confusion, accuracy_interval, bootstrap_632, confusion
from exactree.evaluation.summary import Evaluation
from exactree.exact import Rational
from exactree.fitting import induce
from exactree.parallel import run_each
from exactree.rules import Dialect
from exactree.rules.checks import choice, inside, whole
from exactree.rules.dialect import Observer

if TYPE_CHECKING:
    from concurrent.futures import Executor


METHODS = ("cv", "holdout", "bootstrap")


def tested(shared: tuple[Dataset, Dialect], division: Division) -> Confusion:
    """Train on one part of the rows, pruning and all, and test on the other.  [EVAL-1]"""
    (data, dialect), (training, testing) = shared, division
    return confusion(induce(data.take(training), dialect), data.take(testing))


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
    observer: Observer | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> Evaluation:
    """Estimate a dialect's accuracy on new records. `options` are `fit`'s, with its `seed`.

    `observer` is handed the `Confusion` of each fold or sample as it is done.
    """
    rules, data = resolve(dialect, **options), as_dataset(X, y, weights)
    certainty, kind = inside(0, 1)("level", level), "stratified " * stratified
    rows: int | None = len(Records.of(data))
    if choice(METHODS)("method", method) == "cv":
        folds, repeats = whole(2)("folds", folds), whole(1)("repeats", repeats)
        divisions = list(k_fold(data, folds, rules.seed, repeats=repeats, stratified=stratified))
        words = f"{kind}{folds}-fold cross-validation" + f", {repeats} times" * (repeats > 1)
    elif method == "holdout":
        part = inside(0, 1)("test_share", test_share)
        divisions = [holdout(data, part, rules.seed, stratified=stratified)]
        rows = len(divisions[0][1])
        words = f"{kind}holdout of {rows:,} rows"
    else:
        divisions = list(bootstrap(data, whole(1)("samples", samples), rules.seed))
        rows, words = None, f".632 bootstrap, {samples} samples"
    results = []
    for result in run_each(executor, tested, (data, rules), divisions):
        results.append(result)
        if observer is not None:
            observer(result)
    tree = induce(data, rules, None, executor)
    training, pooled = confusion(tree, data), sum(results[1:], results[0])
    accuracies = tuple(result.accuracy for result in results)
    accuracy = pooled.accuracy if rows else bootstrap_632(accuracies, training.accuracy)
    interval = accuracy_interval(accuracy, rows, certainty) if rows else None
    return Evaluation(
        f"{words}, seed {rules.seed}",
        *(accuracy, accuracies, pooled, training, tree.leaf_count, certainty, interval),
    )
