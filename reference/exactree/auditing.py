"""`audit`: the oracle's front door."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from exactree.importers import subjects_of
from exactree.oracle import Report, audit_subjects
from exactree.rules import Dialect
from exactree.rules.dialect import Observer
from exactree.tree import Tree

if TYPE_CHECKING:
    from concurrent.futures import Executor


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

    `model` is a `Tree`, a fitted scikit-learn tree or forest, or an ONNX model. It is judged by
    the rules that it records, unless `dialect` or `options` name others. `unpruned` is the tree
    that it was pruned from, and `definition` leaves the fast search out of the audit.
    """
    subjects = subjects_of(model, X, y, weights, dialect, options)
    if unpruned is not None:
        subjects = [replace(subject, unpruned=unpruned) for subject in subjects]
    return audit_subjects(
        subjects, strict=strict, definition=definition, observer=observer, executor=executor
    )
