"""Correct learners, written as their authors would: nothing here comes from exactree's growth."""

import math
import random
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, pairwise

from exactree.testing import build_tree, by_value, cut, leaf


@dataclass
class Node:
    rows: list
    counts: list
    label: int
    impurity: float
    feature: object = None  # a column, or the weights of a normal
    threshold: object = None
    groups: list | None = None
    missing: int = 0
    children: list = field(default_factory=list)


@dataclass
class Candidate:
    feature: object
    threshold: object
    parts: list
    missing: int = 0
    groups: list | None = None
    gain: float = 0


class Cart:
    """CART in floats, with weights, missing values and limits. Each step can be overridden."""

    strict = False

    def __call__(self, X, y, weights=None, max_depth=None, min_split=2, min_leaf=1):
        return self.fit_tree(X, y, weights, max_depth, min_split, min_leaf)

    def fit_tree(self, X, y, weights=None, max_depth=None, min_split=2, min_leaf=1):
        self.X, self.y = X, y
        self.w = [self.number(w) for w in weights or [1] * len(y)]
        self.max_depth = math.inf if max_depth is None else max_depth
        self.min_split, self.min_leaf = min_split, min_leaf
        rows = self.usable_rows()
        self.total = sum(self.w[r] for r in rows)
        root = self.prune(self.grow(rows, 0))
        tree = build_tree(root, X, y, describe=self.describe)
        return tree, lambda rows: [self.predict(root, row) for row in rows]

    def number(self, weight):
        return weight

    def usable_rows(self):
        return [r for r in range(len(self.y)) if self.w[r] > 0]

    def counts(self, rows):
        counts = [0] * (max(self.y) + 1)
        for r in rows:
            counts[self.y[r]] += self.w[r]
        return counts

    def impurity(self, counts):
        total = sum(counts)
        return 1 - sum((count / total) ** 2 for count in counts)

    def majority(self, counts):
        return counts.index(max(counts))

    def is_pure(self, node):
        return sum(count > 0 for count in node.counts) == 1

    def must_stop(self, node, depth):
        return self.is_pure(node) or depth >= self.max_depth or len(node.rows) < self.min_split

    def features(self, rows):
        return range(len(self.X[0]))

    def value(self, row, feature):
        return row[feature]

    def threshold(self, low, high):
        middle = low / 2 + high / 2
        return middle if low <= middle < high else low

    def thresholds(self, feature, values):
        return [self.threshold(low, high) for low, high in pairwise(values)]

    def goes_left(self, value, threshold):
        return value < threshold if self.strict else value <= threshold

    def missing_sides(self):
        return (0, 1)

    def candidates(self, rows, feature):
        value = {r: self.value(self.X[r], feature) for r in rows}
        known = [r for r in rows if value[r] == value[r]]
        unknown = [r for r in rows if value[r] != value[r]]
        for threshold in self.thresholds(feature, sorted({value[r] for r in known})):
            left = [r for r in known if self.goes_left(value[r], threshold)]
            right = [r for r in known if not self.goes_left(value[r], threshold)]
            for side in self.missing_sides() if unknown else (0,):
                parts = [left + unknown, right] if side == 0 else [left, right + unknown]
                yield Candidate(feature, threshold, parts, side)
        if known and unknown:
            yield Candidate(feature, math.inf, [known, unknown], 1)

    def allows(self, parts):
        return all(len(part) >= self.min_leaf for part in parts)

    def gain(self, node, parts):
        tables = [self.counts(part) for part in parts]
        after = sum(sum(counts) * self.impurity(counts) for counts in tables)
        return node.impurity - after / sum(node.counts)

    def choose(self, candidates):
        return max(candidates, key=lambda candidate: candidate.gain)

    def is_worthwhile(self, node, best):
        return True

    def best_split(self, node):
        found = [c for f in self.features(node.rows) for c in self.candidates(node.rows, f)]
        found = [candidate for candidate in found if self.allows(candidate.parts)]
        for candidate in found:
            candidate.gain = self.gain(node, candidate.parts)
        return self.choose(found) if found else None

    def grow(self, rows, depth):
        counts = self.counts(rows)
        node = Node(rows, counts, self.majority(counts), self.impurity(counts))
        best = None if self.must_stop(node, depth) else self.best_split(node)
        if best is not None and self.is_worthwhile(node, best):
            node.feature, node.threshold = best.feature, best.threshold
            node.groups, node.missing = best.groups, best.missing
            node.children = [self.grow(part, depth + 1) for part in best.parts]
        return node

    def prune(self, node):
        return node

    def figures(self, node):
        return {"rows": len(node.rows), "counts": node.counts, "impurity": node.impurity}

    def describe(self, node):
        said = {"label": node.label, **self.figures(node)}
        if not node.children:
            return leaf(**said)
        said |= {"strict": self.strict, "missing": node.missing}
        return cut(node.feature, node.threshold, *node.children, **said)

    def child_for(self, node, row):
        value = self.value(row, node.feature)
        return node.missing if value != value else 1 - self.goes_left(value, node.threshold)

    def predict(self, node, row):
        while node.children:
            node = node.children[self.child_for(node, row)]
        return node.label


class Limited(Cart):
    """With scikit-learn's two limits that are real numbers."""

    def __call__(self, X, y, weights=None, min_impurity_decrease=0, min_weight_fraction_leaf=0):
        self.least_gain = self.number(min_impurity_decrease)
        self.least_share = self.number(min_weight_fraction_leaf)
        return self.fit_tree(X, y, weights)

    def allows(self, parts):
        least = self.least_share * self.total
        return all(sum(self.counts(part)) >= least for part in parts)

    def decrease(self, node, best):
        return best.gain * sum(node.counts) / self.total

    def is_worthwhile(self, node, best):
        return not self.least_gain or self.decrease(node, best) >= self.least_gain


class Exact:
    """A mix-in: weights and limits as the decimals that they print as."""

    def number(self, weight):
        return Fraction(repr(weight))


class CostComplexity(Cart):
    """Breiman's pruning: cut the weakest link while its strength is at most alpha."""

    def __call__(self, X, y, weights=None, alpha=None):
        self.alpha = alpha and self.number(alpha)
        return self.fit_tree(X, y, weights)

    def risk(self, node):
        return (sum(node.counts) - max(node.counts)) / self.total

    def below(self, node):
        return [node] + [n for child in node.children for n in self.below(child)]

    def strength(self, node):
        leaves = [n for n in self.below(node) if not n.children]
        return (self.risk(node) - sum(map(self.risk, leaves))) / (len(leaves) - 1)

    def is_weak(self, strength):
        return strength <= self.alpha

    def prune(self, root):
        while self.alpha is not None and root.children:
            weakest = min((n for n in self.below(root) if n.children), key=self.strength)
            if not self.is_weak(self.strength(weakest)):
                break
            weakest.children = []
        return root


class Pessimistic(Cart):
    """Each leaf is charged a penalty on top of its errors."""

    def __call__(self, X, y, weights=None, penalty=0.5):
        self.penalty = penalty
        return self.fit_tree(X, y, weights)

    def as_leaf(self, node):
        return sum(node.counts) - max(node.counts) + self.penalty

    def cost(self, node):
        return sum(map(self.cost, node.children)) if node.children else self.as_leaf(node)

    def prune(self, node):
        node.children = [self.prune(child) for child in node.children]
        if self.as_leaf(node) <= self.cost(node):
            node.children = []
        return node


class Oblique(Cart):
    """The best split along the axes and the diagonals of two columns."""

    NORMALS = ((1, 0), (0, 1), (1, 1), (1, -1), (2, 1))

    def __call__(self, X, y, max_depth=None):
        return self.fit_tree(X, y, max_depth=max_depth)

    def features(self, rows):
        return self.NORMALS

    def value(self, row, feature):
        return sum(weight * x for weight, x in zip(feature, row, strict=True) if weight)


class MeansApart(Oblique):
    """A stage one of its own: from the node's first row to its last, or else along an axis."""

    def features(self, rows):
        first, last = self.X[rows[0]], self.X[rows[-1]]
        normal = [a - b for a, b in zip(first, last, strict=True)]
        axes = [[int(i == j) for i in range(len(normal))] for j in range(len(normal))]
        return [normal] if any(normal) else axes


class Id3(Cart):
    """Multiway splits of nominal columns by information gain."""

    def __call__(self, X, y, weights=None):
        return self.fit_tree(X, y, weights)

    def impurity(self, counts):
        shares = [count / sum(counts) for count in counts if count]
        return -sum(share * math.log2(share) for share in shares)

    def groupings(self, values):
        return [[[value] for value in values]] if len(values) > 1 else []

    def candidates(self, rows, feature):
        for groups in self.groupings(sorted({self.X[r][feature] for r in rows})):
            parts = [[r for r in rows if self.X[r][feature] in group] for group in groups]
            yield Candidate(feature, None, parts, groups=groups)

    def describe(self, node):
        if not node.children:
            return leaf(node.label, **self.figures(node))
        pairs = zip(node.groups, node.children, strict=True)
        return by_value(node.feature, pairs, label=node.label, **self.figures(node))

    def predict(self, node, row):
        while node.children:
            places = [j for j, group in enumerate(node.groups) if row[node.feature] in group]
            if not places:
                break
            node = node.children[places[0]]
        return node.label


class GainRatio(Id3):
    def split_information(self, parts):
        return self.impurity([sum(self.counts(part)) for part in parts])

    def gain(self, node, parts):
        return super().gain(node, parts) / self.split_information(parts)


class Subsets(Id3):
    """Binary splits of nominal columns by the Gini index."""

    impurity = Cart.impurity

    def groupings(self, values):
        lefts = [c for size in range(1, len(values)) for c in combinations(values, size)]
        return [[list(left), [v for v in values if v not in left]] for left in lefts]


class LastTieAtLow(Exact, Cart):
    """The last of the tied splits and classes, and the threshold on the lower value."""

    def choose(self, candidates):
        return super().choose(candidates[::-1])

    def majority(self, counts):
        return len(counts) - 1 - super().majority(counts[::-1])

    def threshold(self, low, high):
        return low


class StrictAtHigh(Cart):
    """The test x < t, with t on the upper value."""

    strict = True

    def threshold(self, low, high):
        return high


class Capricious(Cart):
    """Ties and thresholds at random, and differently in each fit."""

    def __init__(self):
        self.random = random.Random(0)

    def choose(self, candidates):
        return super().choose(self.random.sample(candidates, len(candidates)))

    def majority(self, counts):
        return self.random.choice([c for c, count in enumerate(counts) if count == max(counts)])

    def threshold(self, low, high):
        middle = super().threshold(low, high)
        return self.random.choice([low, middle, math.nextafter(high, low)])


class ExactLimited(Exact, Limited):
    pass


class ExactCostComplexity(Exact, CostComplexity):
    pass


def hidden(learner):
    """The same learner with nothing but `predict`, and only weights among its parameters."""
    return lambda X, y, weights=None: learner(X, y, weights)[1]


NOMINAL = {"supports": ["nominal"], "without": ["numeric"]}
BY_RATIO = {"dialect": "id3", "criterion": "gain_ratio", **NOMINAL}
DIAGONALS = {"directions": Oblique.NORMALS}

# Each learner, with what `check_learner` is told of it.
CORRECT = {
    "cart": (Cart(), {}),
    "last tie, threshold on the lower value": (LastTieAtLow(), {}),
    "strict test on the upper value": (StrictAtHigh(), {}),
    "random ties and thresholds": (Capricious(), {}),
    "real limits": (Limited(), {}),
    "cost-complexity": (CostComplexity(), {}),
    "pessimistic": (Pessimistic(), {}),
    "oblique": (Oblique(), DIAGONALS),
    "oblique, with normals of its own": (
        MeansApart(),
        {"supports": ["oblique"], "without": ["missing"]},
    ),
    "id3": (Id3(), {"dialect": "id3", **NOMINAL}),
    "gain ratio": (GainRatio(), BY_RATIO),
    "subsets": (Subsets(), NOMINAL),
    "predict only": (hidden(Capricious()), {"supports": ["missing"]}),
    "predict only, pruned": (hidden(Pessimistic()), {"prune": "pessimistic"}),
    "predict only, nominal": (hidden(Subsets()), NOMINAL),
}
