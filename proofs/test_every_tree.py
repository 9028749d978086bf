"""The audit and pruning against enumerations that share no code with them."""

import math
from fractions import Fraction
from itertools import combinations, pairwise, product

import pytest

import exactree as et
from exactree.criteria import classification_error, gini
from exactree.data import Attribute, Schema
from exactree.fast import links_in_one_pass
from exactree.pruning import Pessimistic, pruning_path
from exactree.pruning.weakest_link import weakest_links
from exactree.tree import Branch, Grouping, Hyperplane, Leaf, Normal, ToChild, flatten
from proofs.small import data_sets
from tests import plain


def every_tree(records, labels):
    """Every plain tree without an empty leaf: good splits and bad, under any label."""
    trees = list(labels)
    for test, children in plain.splits(records):
        below = product(*(every_tree(child, labels) for child in children))
        trees += [(*test, *pair) for pair in below]
    return trees


def as_tree(shape, schema):
    def expand(item):
        if not isinstance(item, tuple):
            return Leaf(item), ()
        column, threshold, side, *children = item
        test = Hyperplane(Normal.along(column), None if threshold == math.inf else threshold)
        return Branch(test, ToChild(side or 0), 0), children

    return et.Tree(schema, flatten(shape, expand))


def check_audits(family, criteria):
    verdicts = set()
    for X, y, weights in family:
        data, records = et.as_dataset(X, y, weights), plain.records_of(X, y, weights)
        for criterion in criteria:
            rules = et.resolve("cart", criterion=criterion)
            for shape in every_tree(records, range(len(data.classes))):
                verdict = et.audit(as_tree(shape, data.schema), data, dialect=rules).verdict
                is_legal = plain.is_greedy(shape, records, criterion)
                assert verdict is (et.Verdict.CONFORMS if is_legal else et.Verdict.VIOLATES)
                verdicts.add(verdict)
            assert plain.of_exactree(et.fit(data, dialect=rules)) == plain.grow(records, criterion)
    assert len(verdicts) == 2


@pytest.mark.clause("AUD-1", "AUD-2", "GAIN-4", "HUNT-5", "HUNT-6", "MISS-1", "TIE-3")
@pytest.mark.parametrize(
    ("rows", "columns", "classes"),
    [
        (3, [[0, 1, 2, None]], 3),
        (3, [range(3), range(3)], 2),
        pytest.param(4, [[0, 1, 2, 3, None]], 2, marks=pytest.mark.thorough),
        pytest.param(4, [range(2), range(3)], 2, marks=pytest.mark.thorough),
    ],
)
def test_the_audit_accepts_exactly_the_legal_trees(rows, columns, classes):
    """By enumeration of every tree without an empty leaf, on every data set of up to 3 rows that
    has one column with missing values and 3 classes, or two columns and 2 classes (thorough: 4 rows
    and 2 classes, the two columns having 2 and 3 values). Under Gini the audit says *conforms* of
    the trees that a plain brute force finds legal, and *violates* of all others. `fit` gives the
    brute force's first tree."""
    check_audits(data_sets(rows, columns, classes), ["gini"])


@pytest.mark.clause("AUD-1", "AUD-2", "GAIN-4", "DATA-3")
@pytest.mark.parametrize("rows", [3, pytest.param(4, marks=pytest.mark.thorough)])
def test_the_same_under_each_impurity(rows):
    """The same under Gini, entropy and error, for one column of up to 4 values and 2 classes in up
    to 3 rows (thorough: 4) that each weigh 1 or 3."""
    check_audits(data_sets(rows, [range(4)], 2, (1, 3)), ["gini", "entropy", "error"])


def counted_trees(leaves, counts):
    """Each (class counts, children) with this many leaves, and two or three children a branch."""
    if leaves == 1:
        return [(each, ()) for each in counts]
    return [
        (tuple(map(sum, zip(*(child[0] for child in children), strict=True))), children)
        for arity in (2, 3)
        for sizes in product(range(1, leaves), repeat=arity)
        if sum(sizes) == leaves and sorted(sizes) == list(sizes)
        for children in product(*(counted_trees(size, counts) for size in sizes))
        if all(a <= b for (a, m), (b, n) in pairwise(zip(children, sizes, strict=True)) if m == n)
    ]


def prunings(tree):
    """The class counts at the leaves of each subtree that has the same root."""
    counts, children = tree
    below = product(*map(prunings, children)) if children else ()
    return [(counts,), *(sum(parts, ()) for parts in below)]


def leaves_of(tree):
    return tuple(node.counts for node in tree.nodes if isinstance(node, Leaf))


def with_counts(shape):
    def expand(item):
        counts, children = item
        test = Grouping(0, tuple((value,) for value in range(len(children))))
        return Branch(test, ToChild(0), 0, counts) if children else Leaf(0, counts), children

    return et.Tree(Schema((Attribute("x", "nominal", (0, 1, 2)),), (0, 1)), flatten(shape, expand))


RISKS = {
    classification_error: min,
    gini: lambda counts: Fraction(2 * math.prod(counts), sum(counts) or 1),
}


@pytest.mark.clause("PRUNE-11", "PRUNE-12")
@pytest.mark.parametrize("most", [4, pytest.param(5, marks=pytest.mark.thorough)])
def test_cost_complexity_pruning_is_optimal(most):
    """By enumeration of every tree of up to 4 leaves (thorough: 5), with 2 or 3 children at each
    branch and leaves of (0,0), (1,0), (0,1), (0,2), (1,1) or (3,0), for errors and for Gini: the
    path gives the smallest subtree of least cost at every α ≥ 0. It is compared with all subtrees
    at each α where two of them tie or the path steps, and between and beyond those."""
    counts = [(0, 0), (1, 0), (0, 1), (0, 2), (1, 1), (3, 0)]
    for shape in (tree for size in range(2, most + 1) for tree in counted_trees(size, counts)):
        for impurity, risk in RISKS.items() if (total := sum(shape[0])) else ():
            path = pruning_path(with_counts(shape), impurity)
            risks = {t: Fraction(sum(map(risk, t)), total) for t in prunings(shape)}
            pairs = [(s, t) for s, t in combinations(risks, 2) if len(s) != len(t)]
            ties = {(risks[s] - risks[t]) / (len(t) - len(s)) for s, t in pairs}
            points = sorted({0, 2, *path.alphas.values(), *(tie for tie in ties if tie > 0)})
            for alpha in (*points, *(Fraction(a + b, 2) for a, b in pairwise(points))):
                best = min(risks, key=lambda t, a=alpha: (risks[t] + a * len(t), len(t)))
                assert leaves_of(path.at(alpha)) == best
                step = [step for step in path.steps if step.alpha <= alpha][-1]
                assert (step.leaves, step.risk) == (len(best), risks[best])


def shapes(branches):
    """Each ordered tree with this many branches of two or three children, and no counts."""
    if not branches:
        return [((), ())]
    return [
        ((), children)
        for arity in (2, 3)
        for sizes in product(range(branches), repeat=arity)
        if sum(sizes) == branches - 1 and list(sizes) == sorted(sizes, key=bool)
        for children in product(*map(shapes, sizes))
    ]


@pytest.mark.clause("PRUNE-12")
@pytest.mark.parametrize("most", [3, pytest.param(4, marks=pytest.mark.thorough)])
def test_one_pass_finds_the_weakest_links(most):
    """By enumeration of every tree of up to 3 branches (thorough: 4) with 2 or 3 children each,
    where each split saves 0, 1, 2 or 5: cutting the weakest link again and again, and the one pass
    of the fast search, both cut each branch once, in rising order of α, and at the same α."""
    for tree in (with_counts(shape) for n in range(most + 1) for shape in shapes(n)):
        branches = [t for t, node in enumerate(tree.nodes) if isinstance(node, Branch)]
        for saved in product((0, 1, 2, 5), repeat=len(branches)):
            savings = dict(zip(branches, saved, strict=True))
            plainly, at_once = (
                [(alpha, t) for alpha, cut in links(tree, savings) for t in cut]
                for links in (weakest_links, links_in_one_pass)
            )
            assert sorted(t for _, t in plainly) == branches
            assert sorted(plainly) == sorted(at_once)
            assert all(a <= b for cuts in (plainly, at_once) for (a, _), (b, _) in pairwise(cuts))


@pytest.mark.clause("PRUNE-2", "PRUNE-3")
@pytest.mark.parametrize("rows", [4, pytest.param(8, marks=pytest.mark.thorough)])
def test_pruning_is_optimal_when_each_leaf_has_its_own_penalty(rows):
    """By enumeration of every column of up to 4 rows (thorough: 8), 5 values and 2 classes, for
    Ω(t) = 1/n(t) and Ω(t) = (1 + e(t))/2: the pass gives the smallest subtree of least estimate."""
    for X, y, _ in data_sets(rows, [range(5)], 2):
        data = et.as_dataset(X, y)
        full = et.fit(data)
        shape = full.fold(lambda leaf: (leaf.counts, ()), lambda b, below: (b.counts, below))[0]
        for omega in (lambda n, e: Fraction(1, n), lambda n, e: Fraction(1 + e, 2)):
            costs = {t: sum(min(c) + omega(sum(c), min(c)) for c in t) for t in prunings(shape)}
            _, _, best = min((cost, len(t), t) for t, cost in costs.items())
            assert leaves_of(et.fit(data, prune=Pessimistic(omega))) == best


@pytest.mark.clause("PRUNE-2", "PRUNE-3", "PRUNE-4")
@pytest.mark.parametrize("rows", [5, pytest.param(8, marks=pytest.mark.thorough)])
def test_pessimistic_pruning_is_optimal(rows):
    """By enumeration of every column of up to 5 rows (thorough: 8), 5 values and 2 classes, at
    Ω = 0, 1/2 and 1: the bottom-up pass gives the smallest of the subtrees with the least
    pessimistic error, which is also what cost-complexity pruning gives at α = Ω/N."""
    for X, y, _ in data_sets(rows, [range(5)], 2):
        data = et.as_dataset(X, y)
        full = et.fit(data)
        shape = full.fold(lambda leaf: (leaf.counts, ()), lambda b, below: (b.counts, below))[0]
        for omega in (0, Fraction(1, 2), 1):
            best = min(
                prunings(shape), key=lambda t, o=omega: (sum(map(min, t)) + o * len(t), len(t))
            )
            assert leaves_of(et.prune(full, data, method="pessimistic", penalty=omega)) == best
            assert leaves_of(pruning_path(full).at(Fraction(omega, len(y)))) == best
