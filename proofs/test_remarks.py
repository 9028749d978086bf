"""The notes' remarks on trees, each shown on an example."""

import pytest

import exactree as et
from exactree import datasets
from proofs.examples import along_a_line, points, truth_table
from proofs.small import data_sets
from proofs.test_every_tree import as_tree, every_tree
from tests import plain

clause = pytest.mark.clause


@clause("REM-1")
def test_the_bias_toward_many_values():
    """An identifier beats an attribute that gets 7 of 8 records right, under Gini and entropy.
    The gain ratio prefers the attribute."""
    X, y = [[value, f"row {i}"] for i, value in enumerate("aaaaabbb")], list("AAAABBBB")
    chosen = [
        et.fit(X, y, dialect="hunt", criterion=name).nodes[0].test.attribute
        for name in ("gini", "entropy", "gain_ratio")
    ]
    assert chosen == [1, 1, 0]


@clause("REM-2")
def test_cuts_along_the_axes_are_an_assumption():
    """Eight points that one cut separates take more leaves once they are turned by 45°."""
    level = {(x, y): "AB"[y] for x in range(4) for y in (0, 1)}
    turned = {(x - y, x + y): label for (x, y), label in level.items()}
    assert et.fit(points(level)).leaf_count == 2 < et.fit(points(turned)).leaf_count


@clause("REM-3")
def test_greedy_growth_is_not_optimal():
    """On 000→A, 001→B, 010→B, 011→A, 100→A, by enumeration of all trees: each legal Gini tree has
    five leaves, and the smallest without an error has four."""
    X, y = [(0, 0, 0), (0, 0, 1), (0, 1, 0), (0, 1, 1), (1, 0, 0)], [0, 1, 1, 0, 0]
    data = et.as_dataset(X, y)
    trees = [as_tree(shape, data.schema) for shape in every_tree(plain.records_of(X, y), (0, 1))]
    faultless = [tree for tree in trees if tree.predict(X) == y]
    assert {tree.leaf_count for tree in faultless if et.audit(tree, data).ok} == {5}
    assert min(tree.leaf_count for tree in faultless) == 4


@clause("REM-4")
def test_noise():
    """Changing A, A, A to A, B, A turns one leaf into three, until the tree is pruned."""
    assert [et.fit(along_a_line(labels)).leaf_count for labels in ("AAA", "ABA")] == [1, 3]
    assert et.fit(along_a_line("ABA"), prune="pessimistic").leaf_count == 1


@clause("REM-5")
def test_an_exact_copy_changes_nothing():
    """By enumeration of every column of up to 5 rows, 4 values and 2 classes: a copy of the column
    leaves the canonical tree as it was."""
    for X, y, _ in data_sets(5, [range(4)], 2):
        assert et.fit([row * 2 for row in X], y).nodes == et.fit(X, y).nodes


@clause("REM-6")
def test_an_irrelevant_attribute_enlarges_the_tree():
    """With one wrong label among eight, a row number takes the tree from two leaves to four."""
    signal, y = [0, 1] * 4, list("ABBBABAB")
    assert et.fit([[x] for x in signal], y).leaf_count == 2
    assert et.fit([[x, row] for row, x in enumerate(signal)], y).leaf_count == 4


@clause("REM-7")
def test_fragmentation():
    """The full tree on the 150 irises has leaves of one record. With `min_leaf=10` it has none
    below ten."""
    for least in (1, 10):
        sizes = [sum(node.counts) for node in et.fit(datasets.load("iris"), min_leaf=least).nodes]
        assert least <= min(sizes) < 2 * least


@clause("REM-8")
def test_a_subtree_is_repeated():
    """The tree for (a ∧ b) ∨ (c ∧ d) has the same subtree on c and d in two places."""
    tree = et.fit(truth_table(4, lambda a, b, c, d: a & b | c & d))
    shapes = tree.fold(
        lambda end: end.label, lambda at, below: ("abcd"[at.test.normal.axis], *below)
    )
    assert shapes.count(("c", 0, ("d", 0, 1))) == 2


@clause("REM-9")
def test_an_oblique_test_saves_leaves():
    """(0,2)→A, (2,0)→A, (2,2)→B takes three leaves, or two with the normal (1, 1), or with the
    composite attribute x + y."""
    data = points({(0, 2): "A", (2, 0): "A", (2, 2): "B"})
    assert et.fit(data).leaf_count == 3
    for options in ({"directions": [(1, 1)]}, {"composites": "s = x0 + x1"}):
        root, *leaves = et.fit(data, **options).nodes
        assert (root.test.threshold, len(leaves)) == (3, 2)
