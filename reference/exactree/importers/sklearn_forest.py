"""A fitted scikit-learn forest: each tree, on the weights that it was grown with."""

import copy
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from numbers import Integral
from typing import Any

from exactree.data import Dataset, Records, conformed
from exactree.errors import DataError
from exactree.importers import sklearn_tree
from exactree.importers.training import Request
from exactree.oracle import Subject
from exactree.oracle.fairness import unevenly_drawn
from exactree.oracle.findings import Finding, Verdict

_CHANGED = "; did the rows, or max_samples, change between its warm starts?"


def is_forest(model: Any) -> bool:
    """A forest hands its own tree settings to every member; bagging and boosting do not."""
    return all(hasattr(model, name) for name in ("estimators_", "bootstrap", "criterion"))


def _draws_by_weight(forest: Any) -> bool:
    """Recent releases keep the weights to draw rows by. Earlier ones draw uniformly."""
    return hasattr(forest, "_sample_weight")


def _times(data: Dataset, other: Dataset) -> Dataset:
    return data.weighted([data.weight(row) * other.weight(row) for row in range(len(data))])


def _balanced(data: Dataset) -> Dataset:
    """The same whole weight, shared equally among the classes that have any."""
    records = Records.of(data)
    share = Fraction(records.weight, len(records.by_class))
    factors = [count and share / count for count in records.counts]
    return data.weighted([data.weight(row) * factors[c] for row, c in enumerate(data.labels)])


def _class_weighted(forest: Any, data: Dataset) -> Dataset:
    """The weights before any row is drawn."""
    setting = forest.class_weight
    if setting == "balanced_subsample":
        setting = None if forest.bootstrap else "balanced"
    if setting == "balanced" and _draws_by_weight(forest):
        return _balanced(data)
    return sklearn_tree.class_weighted(data, setting)


def member_data(forest: Any, data: Dataset) -> Iterator[Dataset]:
    """The rows as each tree weighed them. The forest itself says which it drew.  [IMPORT-1]"""
    if not forest.bootstrap:
        yield from [_class_weighted(forest, data)] * len(forest.estimators_)
        return
    factors = None if _draws_by_weight(forest) else _class_weighted(forest, data)
    for sample in forest.estimators_samples_:
        draws = Counter(sample.tolist())
        drawn = data.weighted([draws[row] for row in range(len(data))])
        if forest.class_weight == "balanced_subsample":
            drawn = _balanced(drawn)
        yield drawn if factors is None else _times(drawn, factors)


def _standalone(member: Any, forest: Any) -> Any:
    """A member knows its classes and columns by position. Give a copy the forest's names.

    It gets the forest's settings too, unless a warm start may have changed those since.
    """
    tree = copy.copy(member)
    for name in () if forest.warm_start else set(forest.estimator_params) - {"random_state"}:
        setattr(tree, name, getattr(forest, name))
    for name in ("classes_", "feature_names_in_"):
        if hasattr(forest, name):
            setattr(tree, name, getattr(forest, name))
    return tree


def _sample_sizes(forest: Any, rows: int, weight: float) -> range:
    """Releases round a share in different ways, and take it of the rows or of their weight."""
    if forest.max_samples is None or isinstance(forest.max_samples, Integral):
        return range(size := int(forest.max_samples or rows), size + 1)
    size = int(forest.max_samples * weight)
    return range(max(size, 1), size + 2)


def _faults(forest: Any, rows: int) -> Iterator[str]:
    """The forest has as many trees as it says, on fair samples of the right size.  [IMPORT-2]"""
    if len(forest.estimators_) != forest.n_estimators and not forest.warm_start:
        yield f"the forest has {len(forest.estimators_):,} trees, and not {forest.n_estimators:,}"
    if not forest.bootstrap:
        return
    by = getattr(forest, "_sample_weight", None)
    weights, counts = [1.0] * rows if by is None else by.tolist(), Counter[int]()
    whole = math.fsum(weights)
    sizes = _sample_sizes(forest, rows, rows if by is None else by.sum())
    for member, sample in enumerate(forest.estimators_samples_):
        if len(sample) not in sizes and not forest.warm_start:
            yield f"tree {member} drew {len(sample):,} rows, and not {sizes[0]:,}"
            return
        counts.update(sample.tolist())
    if (row := unevenly_drawn(counts, counts.total(), [w / whole for w in weights])) is not None:
        fair = counts.total() * weights[row] / whole
        yield f"row {row + 1} was drawn {counts[row]:,} times; fair draws give about {fair:,.0f}"


def subjects_of(forest: Any, request: Request) -> list[Subject]:
    """Each tree on its own rows, and the answers of the forest as a whole.  [IMPORT-2]"""
    data = conformed(sklearn_tree.schema_of(forest), *request.rows, single_precision=True)
    if (fitted := getattr(forest, "_n_samples", len(data))) != len(data):
        raise DataError(f"the forest was fitted on {fitted:,} rows, but the data has {len(data):,}")
    subjects: list[Subject] = []
    for member, rows in zip(forest.estimators_, member_data(forest, data), strict=True):
        if forest.warm_start:
            sklearn_tree.require_fitted_rows(member, rows, _CHANGED)
        subject = sklearn_tree.member_of(_standalone(member, forest), rows, request)
        subjects.append(replace(subject, member=len(subjects)))
    first = sklearn_tree.with_answers(subjects[0], forest)
    messages = _faults(forest, len(data))
    faults = [Finding(Verdict.VIOLATES, "IMPORT-2", each, first.tree, 0) for each in messages]
    return [replace(first, faults=(*first.faults, *faults)), *subjects[1:]]
