"""A small learner that is built as fast ones are, and how to check it.

It bins each column, sums weights in single precision, gets one child's histograms by subtraction,
and draws columns at each node. Run this file to check it.
"""

import math
from array import array
from bisect import bisect_left
from itertools import pairwise
from random import Random

from exactree.testing import build_tree, check_learner, cut, leaf


def gini_mass(counts):
    total = sum(counts)
    return total - sum(count * count for count in counts) / total if total > 0 else 0


class HistogramTree:
    def __call__(
        self, X, y, weights=None, max_bins=32, max_features=None, max_depth=None, min_leaf=1
    ):
        self.y, self.classes = y, max(y) + 1
        self.weights = array("f", weights or [1] * len(y))
        self.max_features, self.min_leaf = max_features or len(X[0]), min_leaf
        self.max_depth = math.inf if max_depth is None else max_depth
        self.random = Random(len(y))
        rows = [row for row, weight in enumerate(self.weights) if weight]
        columns = list(zip(*X, strict=True))
        self.edges = [self.edges_of([column[r] for r in rows], max_bins) for column in columns]
        self.bins = [[self.bin(x, e) for x in c] for c, e in zip(columns, self.edges, strict=True)]
        root = self.grow(rows, self.histograms(rows), 0)
        tree = build_tree(root, X, y, describe=self.describe, edges=self.edges)
        return tree, lambda rows: [self.predict(root, row) for row in rows]

    def edges_of(self, column, max_bins):
        """Evenly spaced among the gaps of the column's values. A bin holds its upper edge."""
        gaps = list(pairwise(sorted(set(column))))
        count = min(len(gaps), max_bins - 1)
        return [self.edge(*gaps[(2 * k + 1) * len(gaps) // (2 * count)]) for k in range(count)]

    def edge(self, low, high):
        return low

    def bin(self, value, edges):
        return bisect_left(edges, value)

    def histogram(self, rows, column):
        """For each bin, the weight of each class and then the number of rows."""
        cells = [array("f", [0] * (self.classes + 1)) for _ in range(len(self.edges[column]) + 1)]
        for row in rows:
            cell = cells[self.bins[column][row]]
            cell[self.y[row]] += self.weights[row]
            cell[-1] += 1
        return cells

    def histograms(self, rows):
        return [self.histogram(rows, column) for column in range(len(self.bins))]

    def sibling(self, parent, child, offered):
        return [
            [array("f", map(float.__sub__, a, b)) for a, b in zip(whole, part, strict=True)]
            for whole, part in zip(parent, child, strict=True)
        ]

    def draw(self):
        columns = range(len(self.bins))
        return self.random.sample(columns, min(self.max_features, len(columns)))

    def searched(self, offered):
        return offered

    def cuts(self, cells):
        """Each bin but the last, with the sums up to it and the sums beyond it."""
        left, total = [0] * (self.classes + 1), [sum(sums) for sums in zip(*cells, strict=True)]
        for index, cell in enumerate(cells[:-1]):
            left = [a + b for a, b in zip(left, cell, strict=True)]
            yield index, left, [a - b for a, b in zip(total, left, strict=True)]

    def cost(self, sums):
        return gini_mass([max(weight, 0) for weight in sums[:-1]])

    def best(self, histograms, offered):
        candidates = [
            (self.cost(left) + self.cost(right), column, index)
            for column in self.searched(offered)
            for index, left, right in self.cuts(histograms[column])
            if min(left[-1], right[-1]) >= self.min_leaf
        ]
        return min(candidates, default=None)

    def label(self, rows):
        counts = array("f", [0] * self.classes)
        for row in rows:
            counts[self.y[row]] += self.weights[row]
        return counts.index(max(counts))

    def partition(self, rows, column, index):
        bins = self.bins[column]
        return [r for r in rows if bins[r] <= index], [r for r in rows if bins[r] > index]

    def grow(self, rows, histograms, depth):
        node = {"label": self.label(rows), "rows": len(rows)}
        if depth >= self.max_depth or len({self.y[row] for row in rows}) < 2:
            return node
        node["offered"] = offered = self.draw()
        if (best := self.best(histograms, offered)) is None:
            return node
        _, column, index = best
        parts = self.partition(rows, column, index)
        if not all(parts):
            return node
        smaller = self.histograms(min(parts, key=len))
        larger = self.sibling(histograms, smaller, offered)
        both = (smaller, larger) if len(parts[0]) <= len(parts[1]) else (larger, smaller)
        children = [self.grow(part, own, depth + 1) for part, own in zip(parts, both, strict=True)]
        return node | {"test": (column, self.threshold(column, index), *children)}

    def threshold(self, column, index):
        return self.edges[column][index]

    def predict(self, node, row):
        while "test" in node:
            column, threshold, left, right = node["test"]
            node = left if row[column] <= threshold else right
        return node["label"]

    def describe(self, node):
        said = {"rows": node["rows"], "offered": node.get("offered")}
        return cut(*node["test"], **said) if "test" in node else leaf(node["label"], **said)


def check(learner=None, **arguments):
    return check_learner(learner or HistogramTree(), single_precision=True, **arguments)


if __name__ == "__main__":
    print(check(must_pass=False))
