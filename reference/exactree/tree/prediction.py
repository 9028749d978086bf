"""Classes and class shares for new rows."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from exactree.data import Counts, Table
from exactree.exact import Rational
from exactree.tree.missing import Route, Surrogates
from exactree.tree.nodes import Branch, Leaf, Node
from exactree.tree.routing import router
from exactree.tree.structure import Structure

# A node, the rows that end there, and the part of each that arrives.
Arrival = tuple[int, Sequence[int], Rational]


def _weight(node: Node) -> Rational:
    stated = node.stated
    if node.counts or stated is None:
        return sum(node.counts)
    return stated.weight or sum(stated.counts or ()) or stated.rows or 0


def _fractions(tree: Structure, branch: Branch) -> list[Fraction]:
    """Each child's part of the branch's weight; equal parts, if the tree has no weights."""
    weights = [_weight(tree.nodes[child]) for child in branch.children]
    if not any(weights):
        weights = [1] * len(weights)
    return [Fraction(weight, sum(weights)) for weight in weights]


def _route(branch: Branch) -> Route:
    route = branch.missing
    if isinstance(route, Surrogates) and route.in_prediction is not None:
        return Surrogates(route.tests, route.in_prediction)
    return route


def arrivals(tree: Structure, table: Table) -> Iterator[Arrival]:
    """Each node where rows end.  [TREE-2]"""
    pending: list[Arrival] = [(0, range(len(table)), 1)]
    while pending:
        index, rows, part = pending.pop()
        node = tree.nodes[index]
        if isinstance(node, Leaf):
            yield index, rows, part
            continue
        children, spread, staying = router(node.test, _route(node), table)(rows)
        pending += [
            (c, sent, part) for c, sent in zip(node.children, children, strict=True) if sent
        ]
        if spread:
            fractions = zip(node.children, _fractions(tree, node), strict=True)
            pending += [(c, spread, part * fraction) for c, fraction in fractions if fraction]
        if staying:
            yield index, staying, part


def votes_at(tree: Structure, index: int) -> Counts:
    """The class weights with which a node answers. An empty leaf gives its parent's.  [TREE-3]"""
    node = tree.nodes[index]
    if tree.voting.empty_leaf_inherits and node.counts and not any(node.counts) and index:
        node = tree.nodes[tree.parents[index]]
    counts = node.counts or (node.stated and (node.stated.counts or node.stated.shares)) or ()
    if sum(counts):
        return counts
    return tuple(int(label == node.label) for label in range(len(tree.schema.classes)))


def shares_at(tree: Structure, index: int) -> Counts:
    total = sum(votes := votes_at(tree, index))
    return tuple(Fraction(vote, total) for vote in votes)


def _blend(parts: list[tuple[Rational, Counts]]) -> Counts:
    """The shares of a row that was spread over several leaves.  [MISS-3]"""
    votes: list[Rational] = [0] * len(parts[0][1])
    for part, shares in parts:
        for label, share in enumerate(shares):
            if share:
                votes[label] += part * share
    return tuple(votes)


def _winner(shares: Counts, tolerance: Rational) -> int:
    best = 0
    for label, share in enumerate(shares):
        if share - shares[best] > tolerance:
            best = label
    return best


def class_shares(tree: Structure, table: Table) -> list[Counts]:
    """The class shares of each row.  [TREE-3]"""
    parts: list[list[tuple[Rational, Counts]]] = [[] for _ in range(len(table))]
    for index, rows, part in arrivals(tree, table):
        vote = (part, shares_at(tree, index))
        for row in rows:
            parts[row].append(vote)
    return [votes[0][1] if len(votes) == 1 else _blend(votes) for votes in parts]


def values(tree: Structure, table: Table) -> list[float]:
    """A numeric tree's value for each row; NaN where the row ends at a node that states none."""
    answers = [0.0] * len(table)
    for index, rows, part in arrivals(tree, table):
        stated = tree.nodes[index].stated
        value = math.nan if stated is None or stated.value is None else float(part * stated.value)
        for row in rows:
            answers[row] += value
    return answers


def labels(tree: Structure, table: Table, ends: Sequence[Arrival] = ()) -> list[int]:
    """The label where each row ends or, for a spread row, its likeliest class.  [TREE-3]

    `ends` may pass in the rows' `arrivals`.
    """
    answers = [0] * len(table)
    spread: dict[int, list[tuple[Rational, Counts]]] = defaultdict(list)
    shares: dict[int, Counts] = {}
    for index, rows, part in ends or arrivals(tree, table):
        if part == 1:
            label = tree.nodes[index].label
            for row in rows:
                answers[row] = label
            continue
        if index not in shares:
            shares[index] = shares_at(tree, index)
        for row in rows:
            spread[row].append((part, shares[index]))
    for row, votes in spread.items():
        answers[row] = _winner(_blend(votes), tree.voting.tolerance)
    return answers
