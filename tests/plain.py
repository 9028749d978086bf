"""A plain univariate learner that shares no code with exactree: the tests' own brute force.

A record is (values, label, weight). A tree is a label, or (column, threshold, side of the missing
rows, left, right).
"""

import math
from fractions import Fraction
from itertools import pairwise


def records_of(X, y, weights=None):
    weights = [1] * len(y) if weights is None else weights
    exact = [[None if x is None or x != x else Fraction(repr(float(x))) for x in row] for row in X]
    rows = zip(exact, y, (Fraction(str(weight)) for weight in weights), strict=True)
    return [record for record in rows if record[2]]


def class_weights(records):
    labels = sorted({label for _, label, _ in records})
    return {c: sum(weight for _, label, weight in records if label == c) for c in labels}


def cost(children, criterion):
    """A rational that rises with the children's impurity. Entropy needs whole weights."""
    tables = [list(class_weights(child).values()) for child in children]
    if criterion == "gini":
        return sum(sum(counts) - sum(c * c for c in counts) / sum(counts) for counts in tables)
    if criterion == "error":
        return sum(sum(counts) - max(counts) for counts in tables)
    return math.prod((sum(counts) / c) ** int(c) for counts in tables for c in counts)


def divide(records, column, threshold, missing):
    def side(record):
        value = record[0][column]
        return missing if value is None else int(value > threshold)

    return [[record for record in records if side(record) == j] for j in (0, 1)]


def splits(records, min_leaf=1):
    """Each (column, threshold, side of the missing rows), with its children."""
    for column in range(len(records[0][0])):
        cells = [values[column] for values, _, _ in records]
        known = sorted(set(cells) - {None})
        sides = (0, 1) if None in cells else (None,)
        tests = [((a + b) / 2, side) for a, b in pairwise(known) for side in sides]
        for test in tests + [(math.inf, 1)] * (None in cells and bool(known)):
            children = divide(records, column, *test)
            if min(map(len, children)) >= min_leaf:
                yield (column, *test), children


def grow(records, criterion="gini", max_depth=math.inf, min_split=2, min_leaf=1):
    weights = class_weights(records)
    options = list(splits(records, min_leaf))
    if len(weights) == 1 or max_depth == 0 or len(records) < min_split or not options:
        return max(weights, key=weights.get)
    test, children = min(options, key=lambda option: cost(option[1], criterion))
    return (*test, *(grow(c, criterion, max_depth - 1, min_split, min_leaf) for c in children))


def is_greedy(tree, records, criterion="gini"):
    """Whether each split of a full tree is optimal, and each leaf had to stop."""
    weights, options = class_weights(records), list(splits(records))
    if not isinstance(tree, tuple):
        return (len(weights) == 1 or not options) and weights.get(tree) == max(weights.values())
    children = divide(records, *tree[:3])
    return (
        len(weights) > 1
        and all(children)
        and cost(children, criterion) == min(cost(other, criterion) for _, other in options)
        and all(is_greedy(t, c, criterion) for t, c in zip(tree[3:], children, strict=True))
    )


def of_exactree(tree, index=0):
    """One of exactree's univariate trees in the form above."""
    node = tree.nodes[index]
    if not hasattr(node, "test"):
        return tree.schema.classes[node.label]
    threshold = math.inf if node.test.threshold is None else node.test.threshold
    side = node.missing.child if node.missing.learnt else None
    children = (of_exactree(tree, child) for child in node.children)
    return (node.test.normal.axis, threshold, side, *children)
