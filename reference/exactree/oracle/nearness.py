"""Rows so near an oblique hyperplane that floating point could send them either way."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from exactree.data import Table
from exactree.exact import Rational, decimal_value
from exactree.oracle.findings import Finding
from exactree.tree import Branch, Hyperplane, Tree
from exactree.tree.descent import descend
from exactree.tree.routing import router

DOUBLE = Fraction(1, 2**52)
SHOWN_ROWS = 10


def _is_near(products: list[Fraction], inputs: list[Rational], precision: Rational) -> bool:
    """Whether the float error of this sum, in any order, can reach its distance from zero."""
    size = sum(abs(product) for product in products)
    if all(number.denominator.bit_count() == 1 for number in inputs):
        # Small integers, halves and quarters multiply and add without error.
        finest = max(product.denominator for product in products)
        if size * finest * precision <= 1:
            return False
    return bool(size) and abs(Fraction(sum(products))) <= (len(products) + 2) * precision * size


def _near_at(test: Hyperplane, table: Table, rows: Sequence[int], precision: Rational) -> list[int]:
    if test.normal.axis is not None or test.threshold is None or not rows:
        return []
    theta, terms = Fraction(test.threshold + test.margin), test.normal.terms
    projection = test.normal.project(table, rows)
    assert projection.denominator is not None
    # One generous bound for the whole node leaves few rows to look at closely.
    reach = abs(theta)
    for j, weight in terms:
        known = (x for x in map(table.columns[j].__getitem__, rows) if x == x)
        reach += abs(weight * decimal_value(max(map(abs, known), default=0.0)))
    reach *= (len(terms) + 3) * precision
    low = math.floor((theta - reach) * projection.denominator)
    high = math.ceil((theta + reach) * projection.denominator)

    def is_near(row: int) -> bool:
        pairs = [(weight, decimal_value(table.columns[j][row])) for j, weight in terms]
        inputs = [theta, *(number for w, x in pairs if x for number in (w, x))]
        return _is_near([-theta, *(w * x for w, x in pairs)], inputs, precision)

    return sorted(row for row in rows if low <= projection.values[row] <= high and is_near(row))


def near_rows(tree: Tree, table: Table, precision: Rational = DOUBLE) -> dict[int, list[int]]:
    """By node, the rows of a prepared table whose side a float test could get wrong.  [DIR-13]"""
    tests = (node.test for node in tree.nodes if isinstance(node, Branch))
    if not any(isinstance(test, Hyperplane) and test.normal.axis is None for test in tests):
        return {}

    def divide(branch: Branch, rows: list[int]) -> list[list[int]]:
        children, spread, _ = router(branch.test, branch.missing, table)(rows)
        return [sent + spread for sent in children]

    return {
        index: near
        for (node, _, index), rows, _ in descend(tree.nested(), list(range(len(table))), divide)
        if isinstance(node, Branch)
        and isinstance(node.test, Hyperplane)
        and (near := _near_at(node.test, table, rows, precision))
    }


def near_notes(tree: Tree, near: dict[int, list[int]]) -> list[str]:
    def note(index: int, rows: list[int]) -> str:
        listed = ", ".join(str(row + 1) for row in rows[:SHOWN_ROWS])
        more = f" and {len(rows) - SHOWN_ROWS:,} more" * (len(rows) > SHOWN_ROWS)
        return (
            f"at node {tree.name_of(index)}, floating point could send "
            f"row{'s' * (len(rows) > 1)} {listed}{more} to either side of the hyperplane"
        )

    return [note(index, rows) for index, rows in near.items()]


def in_doubt(findings: Iterable[Finding], tree: Tree, near: dict[int, list[int]]) -> list[Finding]:
    """At or below such a row the learner may have seen other records, so nothing is proved.

    [DIR-13]
    """
    doubted = set(near)
    for index in range(min(near, default=tree.node_count), tree.node_count):
        if tree.parents.get(index) in doubted:
            doubted.add(index)
    caveat = ", unless floating point sent a row the other way here or above"
    return [f.unproved(caveat) if f.tree is tree and f.node in doubted else f for f in findings]
