"""Rows to ask `predict` about."""

import math
from array import array
from collections.abc import Iterator
from itertools import pairwise, product
from random import Random

from exactree.data import Records, as_dataset, as_table
from exactree.testing.cases import Case, Cell, Row
from exactree.tree import Branch, Grouping, Hyperplane, ToChild, Tree
from exactree.tree.descent import records_at_nodes

MAX_GRID = 64
# A sum of products is rounded, so an oblique test is probed this far from its plane, relatively.
OBLIQUE_MARGIN = 1e-5
_LARGEST_SINGLE = 3.4e38


def _offset(test: Hyperplane, row: Row) -> tuple[float, float]:
    """w·x − θ in floats, and the margin that goes with terms of that size."""
    terms = [float(w) * float(row[j] or 0) for j, w in test.normal.terms]
    terms.append(-float(test.threshold or 0))
    return sum(terms), OBLIQUE_MARGIN * (1 + sum(map(abs, terms)))


def _either_side(test: Hyperplane, row: Row, float32: bool) -> tuple[int, list[float]]:
    """A column, and values of it that put this row just to each side of the test."""
    (column, weight), *others = test.normal.terms
    if test.threshold is None or any(row[j] is None for j, _ in others):
        return column, []
    if others:
        offset, margin = _offset(test, (*row[:column], 0.0, *row[column + 1 :]))
        return column, [(side * 3 * margin - offset) / weight for side in (-1, 1)]
    last = test.last_passing(None)
    values = [last, math.nextafter(last, math.inf)]
    if float32:
        singles = array("f", [last * (1 - 2**-23), last * (1 + 2**-23)])
        return column, [value for value in [*values, *singles] if abs(value) < _LARGEST_SINGLE]
    return column, [value for value in values if math.isfinite(value)]


def _is_clear(plane: Hyperplane, row: Row) -> bool:
    offset, margin = _offset(plane, row)
    return abs(offset) > margin


def _at_branch(branch: Branch, row: Row, case: Case, float32: bool, missing: bool) -> Iterator[Row]:
    values: list[Cell]
    if isinstance(test := branch.test, Grouping):
        column = test.attribute
        values = [value for value in dict.fromkeys(case.columns[column]) if value is not None]
    else:
        column, numbers = _either_side(test, row, float32)
        values = list(numbers)
    values += [None] * (missing and isinstance(branch.missing, ToChild))
    return ((*row[:column], value, *row[column + 1 :]) for value in values)


def around_tests(tree: Tree, case: Case, *, missing: bool) -> list[Row]:
    """For each branch, a row that reaches it, moved to each side of its test.  [KIT-7]"""
    if tree.attributes != tree.schema.attributes:
        return []
    probes: list[Row] = []
    data = as_dataset(as_table(case.X, tree.schema.attributes), [0] * len(case), case.weights)
    root = Records.of(tree.preprocessing.prepare(data))
    for (node, _, _), records, _ in records_at_nodes(tree.nested(), root):
        if isinstance(node, Branch) and records:
            row = case.X[records.rows[0]]
            probes += _at_branch(node, row, case, tree.preprocessing.float32, missing)
    tests = [node.test for node in tree.nodes if isinstance(node, Branch)]
    planes = [test for test in tests if isinstance(test, Hyperplane) and test.normal.axis is None]
    return [row for row in probes if all(_is_clear(plane, row) for plane in planes)]


def grid(case: Case, *, between: bool = False) -> list[Row]:
    """Combinations of the columns' known values; if `between`, of points in their gaps too."""
    axes: list[list[Cell]] = []
    for column in case.columns:
        numbers = sorted({cell for cell in column if isinstance(cell, float)})
        inner = [x for a, b in pairwise(numbers) for x in (a * 0.7 + b * 0.3, a * 0.3 + b * 0.7)]
        words = sorted({cell for cell in column if isinstance(cell, str)})
        axes.append([*numbers, *inner * between, *words] or [None])
    if math.prod(map(len, axes)) <= MAX_GRID:
        return list(product(*axes))
    random = Random(0)
    return list(zip(*(random.choices(axis, k=MAX_GRID) for axis in axes), strict=True))
