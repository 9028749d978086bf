"""Sending rows from a branch to its children."""

import math
from collections.abc import Callable, Sequence

from exactree.data import Records, Table
from exactree.tree.conditions import Condition, Grouping
from exactree.tree.missing import Route, Spread, Surrogates, ToChild

# Fractional weights stay exact up to this denominator, and are rounded to it past that.  [MISS-3]
MAX_SCALE = 2**128

# The rows of each child, the rows to spread over the children, and the rows that stay.
Routed = tuple[list[list[int]], list[int], list[int]]


def router(test: Condition, route: Route, table: Table) -> Callable[[Sequence[int]], Routed]:
    """How one branch places rows, in training and in prediction alike.  [TREE-2]"""
    deal = test.dealer(table)
    return lambda rows: _routed(deal(rows), test, route, table)


def _routed(dealt: list[list[int]], test: Condition, route: Route, table: Table) -> Routed:
    """Send the rows that the test could not place along the route.  [TREE-2]"""
    *children, unplaced = dealt
    if not unplaced:
        return children, [], []
    unseen: list[int] = []
    last_resort = route
    if isinstance(route, Surrogates):
        unplaced = _by_surrogates(route, table, unplaced, children)
        last_resort = route.fallback
    elif isinstance(test, Grouping):  # a value that no group holds is not missing  [TREE-3]
        column = table.columns[test.attribute]
        unseen = [row for row in unplaced if not math.isnan(column[row])]
        unplaced = [row for row in unplaced if math.isnan(column[row])]
    if isinstance(last_resort, Spread):
        return children, unplaced, unseen
    if isinstance(last_resort, ToChild):
        children[last_resort.child] = sorted(children[last_resort.child] + unplaced)
        return children, [], unseen
    return children, [], unplaced + unseen


def _by_surrogates(
    route: Surrogates, table: Table, rows: list[int], children: list[list[int]]
) -> list[int]:
    """Add to `children` the rows that a surrogate can place, and return the others.  [MISS-4]"""
    for surrogate in route.tests:
        *placed, rows = surrogate.test.dealer(table)(rows)
        for child, newcomers in zip(surrogate.children, placed, strict=True):
            children[child] = sorted(children[child] + newcomers)
    return rows


def partition(records: Records, test: Condition, route: Route) -> list[Records]:
    """The records of each child. Those that stay at the branch are in none.  [TREE-2]"""
    deal = test.dealer(table := records.data.table)
    groups: list[dict[int, list[int]]] = [{} for _ in range(test.arity)]
    spread: dict[int, list[int]] = {}
    for label, rows in records.by_class.items():
        if (children := deal(rows))[-1]:
            children, shared, _ = _routed(children, test, route, table)
            if shared:
                spread[label] = shared
        for j, child in enumerate(children):
            if child:
                groups[j][label] = child
    parts = [records.subset(group) for group in groups]
    if not spread:
        return parts
    known = sum(sum(part.scaled_counts) for part in parts)
    return [_with_fractions(part, spread, known) if part else part for part in parts]


def _with_fractions(child: Records, spread: dict[int, list[int]], known: int) -> Records:
    """Add each row of `spread` to a child, at Kⱼ/K of its weight.  [MISS-3]"""
    common = math.gcd(sum(child.scaled_counts), known)
    part, whole = sum(child.scaled_counts) // common, known // common
    scale = child.scale * whole
    kept_scale = min(scale, max(MAX_SCALE, child.scale))

    def rescaled(by_class: dict[int, list[int]], factor: int) -> dict[int, int]:
        rows = [row for group in by_class.values() for row in group]
        old = [1] * len(rows) if child.weights is None else [child.weights[row] for row in rows]
        # To the nearest unit, but never to nothing. This is exact while the scale is kept whole.
        new = {w: (2 * w * factor * kept_scale + scale) // (2 * scale) or 1 for w in set(old)}
        return dict(zip(rows, map(new.__getitem__, old), strict=True))

    weights = rescaled(child.by_class, whole) | rescaled(spread, part)
    by_class = {
        label: sorted(child.by_class.get(label, []) + spread.get(label, []))
        for label in sorted(child.by_class.keys() | spread.keys())
    }
    return Records(child.data, by_class, weights, kept_scale)
