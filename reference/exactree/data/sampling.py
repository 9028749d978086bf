"""Seeded divisions of the rows, on which the order of the rows has no effect."""

import math
import random
from collections.abc import Iterator
from fractions import Fraction

from exactree.data.dataset import Dataset
from exactree.errors import OptionError
from exactree.exact import Rational

# The rows to train on, and the rows to test on.
Division = tuple[list[int], list[int]]


def canonical_rows(data: Dataset) -> list[int]:
    """The rows that have weight, sorted by class, then values, then weight.  [EVAL-7]"""
    table = data.table
    columns = [
        [x if x == x else math.inf for x in column] if j in table.incomplete else column
        for j, column in enumerate(table.columns)
    ]
    rows = [row for row in range(len(data)) if data.weights is None or data.weights[row]]
    for key in reversed([data.labels, *columns, *([data.weights] if data.weights else [])]):
        rows.sort(key=key.__getitem__)
    return rows


def _shuffled(data: Dataset, rows: list[int], source: random.Random, stratified: bool) -> list[int]:
    # Only random() is promised to give the same numbers in every Python release.
    order = sorted(rows, key=lambda _: source.random())
    return sorted(order, key=data.labels.__getitem__) if stratified else order


def holdout(data: Dataset, share: Rational, seed: int, *, stratified: bool = True) -> Division:
    """Set a share of the rows aside, and of each class if stratified.  [EVAL-3]"""
    order = _shuffled(data, canonical_rows(data), random.Random(seed), stratified)
    due = [math.floor(count * share + Fraction(1, 2)) for count in range(len(order) + 1)]
    if not 0 < due[-1] < len(order):
        raise OptionError(f"holding out {share} of {len(order)} rows leaves one part empty")
    kept = [row for i, row in enumerate(order) if due[i + 1] == due[i]]
    return kept, [row for i, row in enumerate(order) if due[i + 1] > due[i]]


def k_fold(
    data: Dataset, folds: int, seed: int, *, repeats: int = 1, stratified: bool = True
) -> Iterator[Division]:
    """Deal the rows into folds like cards, and test on each fold in turn.  [EVAL-4]"""
    rows, source = canonical_rows(data), random.Random(seed)
    if folds > len(rows):
        raise OptionError(f"{folds:,} folds need as many rows, but there are {len(rows):,}")
    for _ in range(repeats):
        order = _shuffled(data, rows, source, stratified)
        for fold in range(folds):
            yield [row for i, row in enumerate(order) if i % folds != fold], order[fold::folds]


def bootstrap(data: Dataset, samples: int, seed: int) -> Iterator[Division]:
    """Draw N rows with replacement; a sample that leaves none out is drawn again.  [EVAL-5]"""
    rows, source = canonical_rows(data), random.Random(seed)
    if len(rows) < 2:
        raise OptionError("the bootstrap needs two rows or more, to leave one out")
    while samples:
        drawn = [rows[int(source.random() * len(rows))] for _ in rows]
        if left_out := sorted(set(rows).difference(drawn)):
            samples -= 1
            yield drawn, left_out
