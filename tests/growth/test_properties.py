import math

import pytest
from hypothesis import given, settings

import exactree as et
from exactree.tree.prediction import arrivals
from tests import plain
from tests.strategies import CRITERIA, mixed_data, numeric_rows, seeds, some_options, some_weights


def leaves_of(tree, X):
    return sorted((index, list(rows)) for index, rows, _ in arrivals(tree, tree.prepare(X)))


@pytest.mark.clause("GEO-7", "HUNT-1", "TIE-3", "TIE-4", "MISS-1")
@settings(max_examples=150)
@given(seeds)
def test_one_hot_normals_give_the_plain_univariate_tree(source):
    X, y = numeric_rows(source)
    weights = some_weights(source, len(y), ["none", "whole"])
    rules = {
        "criterion": source.choice(["gini", "entropy", "error"]),
        "max_depth": source.choice([2, 50]),
        "min_split": source.choice([2, 4]),
        "min_leaf": source.choice([1, 1, 2]),
    }
    width = range(len(X[0]))
    one_hot = [[source.choice([1, 2, -3]) * (i == j) for j in width] for i in width]
    tree = et.fit(X, y, weights=weights, directions=one_hot, **rules)
    assert plain.of_exactree(tree) == plain.grow(plain.records_of(X, y, weights), **rules)
    assert tree.nodes == et.fit(X, y, weights=weights, **rules).nodes


@pytest.mark.clause("TIE-1", "EVAL-7")
@given(seeds)
def test_row_order_changes_nothing(source):
    data, options = mixed_data(source), some_options(source)
    options["prune"] = source.choice([None, None, "ccp", "pessimistic"])
    order = source.sample(range(len(data)), len(data))
    assert et.fit(data.take(order), **options) == et.fit(data, **options)


@pytest.mark.clause("SPLIT-4")
@given(seeds)
def test_a_map_that_keeps_order_keeps_the_partitions(source):
    X, y = numeric_rows(source)
    bend = source.choice([math.exp, lambda x: x**3 - 1e6, lambda x: x * 1e-200])
    bent = [[None if x is None else bend(x) for x in row] for row in X]
    assert leaves_of(et.fit(bent, y), bent) == leaves_of(et.fit(X, y), X)


@pytest.mark.clause("DATA-3")
@given(seeds)
def test_weight_k_equals_k_copies(source):
    data = mixed_data(source)
    weights = some_weights(source, len(data), ["whole"])
    copies = data.weighted([1] * len(data)).take(
        [r for r, k in enumerate(weights) for _ in range(k)]
    )
    options = {"criterion": source.choice(CRITERIA), "min_leaf_share": source.choice([0, 0.2])}
    assert et.fit(data.weighted(weights), **options) == et.fit(copies, **options)


@pytest.mark.clause("AUD-1", "TREE-4", "STOP-7")
@settings(max_examples=120)
@given(seeds)
def test_every_grown_tree_passes_the_audit_and_round_trips(source):
    data = mixed_data(source)
    tree = et.fit(data, dialect=source.choice(["cart", "hunt", "id3"]), **some_options(source))
    loaded = et.Tree.from_json(tree.to_json())
    assert loaded == tree
    report = et.audit(loaded, data, strict=True, definition=source.random() < 0.3)
    assert report.ok, report
