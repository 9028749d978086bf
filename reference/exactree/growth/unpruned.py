"""From preprocessed data to an unpruned tree."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from exactree.data import Dataset, Records
from exactree.growth.best_first import best_first
from exactree.growth.hunt import hunt
from exactree.growth.subtrees import in_parallel
from exactree.parallel import is_worth_sharing
from exactree.recursion import run
from exactree.rules import Dialect, Rulebook, Workshop
from exactree.rules.dialect import Observer
from exactree.splits import FastSearch
from exactree.tree import Tree

if TYPE_CHECKING:
    from concurrent.futures import Executor


def workshop_for(
    dialect: Dialect, observer: Observer | None = None, executor: Executor | None = None
) -> Workshop:
    return Workshop(dialect, partial(grow, dialect=dialect), observer, executor)


def grow(
    data: Dataset,
    dialect: Dialect,
    observer: Observer | None = None,
    executor: Executor | None = None,
) -> Tree:
    """The dialect's canonical unpruned tree, over the data's columns as they are.  [HUNT-1]"""
    root = Records.of(data)
    rules, max_leaves = Rulebook.of(dialect, root), dialect.limits.max_leaves
    if max_leaves is not None:
        grown = best_first(FastSearch.of(root), max_leaves, rules, observer)
    elif executor is not None and is_worth_sharing(executor, len(root)):
        grown = in_parallel(root, rules, observer, executor)
    else:
        grown = run(hunt(FastSearch.of(root), 0, root.majority, rules, observer))
    tree = Tree(data.schema, grown.nodes(), voting=dialect.voting)
    if dialect.collapse is None:
        return tree
    return workshop_for(dialect, observer).apply(dialect.collapse, tree, data)
