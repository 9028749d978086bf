"""The steps of the paper's two figures, each against a brute force or a case by hand."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import groupby

import pytest

import exactree as et
from exactree import two_stage
from exactree.data import Records
from exactree.pruning import ErrorBased
from exactree.splits import Definition
from exactree.tree import CUSTOM, Grouping, Leaf, Normal
from exactree.two_stage import Pass, stage_one, stage_two
from tests import plain

LINE = [[0], [1], [2], [3]], list("abbb")


@pytest.mark.clause("TWO-3", "TWO-4")
@pytest.mark.parametrize("first", ["gini", "error"])
@pytest.mark.parametrize("seed", range(20))
def test_step_3_gives_every_legal_split_once_and_the_canonical_one_first(first, seed):
    rules = et.resolve("cart", threshold_criterion=None if first == "gini" else first)
    source = random.Random(seed)
    X = [[source.randrange(5) for _ in range(3)] for _ in range(9)]
    y = [0, 1, *(source.randrange(2) for _ in range(7))]

    options = {test[:2]: children for test, children in plain.splits(plain.records_of(X, y))}
    by_first, by_gini = (
        {test: plain.cost(children, name) for test, children in options.items()}
        for name in (first, "gini")
    )
    columns = [list(tests) for _, tests in groupby(options, lambda test: test[0])]
    offers = [[t for t in ts if by_first[t] == min(map(by_first.get, ts))] for ts in columns]
    bar = min(max(map(by_gini.get, tied)) for tied in offers)
    legal = [test for tied in offers for test in tied if by_gini[test] <= bar]

    records = Records.of(et.as_dataset(X, y))
    splits = stage_two(Definition(records), stage_one(records, rules), rules)
    found = [(split.feature.axis, sum(split.shape.ends) / 2) for split in splits]
    assert sorted(found) == legal
    assert found[0] == min((tied[0] for tied in offers), key=by_gini.get)


@pytest.mark.clause("TWO-3")
def test_step_3a_keeps_a_threshold_for_a_normal_that_will_lose():
    records = Records.of(et.as_dataset([[0, 0], [1, 1], [2, 0], [3, 1]], list("aabb")))
    axes = [Normal.along(0), Normal.along(1)]
    thresholds = two_stage.best_thresholds(Definition(records), axes, et.resolve("cart"))
    assert [[split.table for split in tied] for tied in thresholds] == [
        [((2, 0), (0, 2))],
        [((1, 1), (1, 1))],
    ]


@pytest.mark.clause("TIE-3")
@pytest.mark.parametrize("definition", [False, True])
def test_a_tie_break_chooses_among_all_the_tied_splits(definition):
    def last(splits, records):
        assert len(records) == 4
        return splits[-1]

    rules = replace(et.resolve("cart"), tie_break=last)
    twins = [[x, x] for x in range(4)]
    root = et.fit(twins, list("aabb"), dialect=rules, definition=definition).nodes[0]
    assert (root.test.normal.axis, root.test.threshold) == (1, 1.5)


@pytest.mark.clause("TWO-5", "TWO-6")
def test_the_tree_keeps_the_users_columns_its_preprocessing_and_its_recipe():
    tree = et.fit([[x] for x in (-2, -1, 1, 2)], list("abba"), composites="square = x0 * x0")
    assert [attribute.name for attribute in tree.schema.attributes] == ["x0"]
    assert (tree.leaf_count, tree.predict([[-3], [0]])) == (2, ["a", "b"])
    assert tree.recipe.dialect == "cart"
    assert et.fit(*LINE, dialect=replace(et.resolve("cart"), max_depth=1)).recipe == CUSTOM


@pytest.mark.clause("TWO-5", "TWO-7")
def test_the_pruning_pass_is_announced_with_its_pruner():
    events = []
    tree = et.fit(*LINE, prune="ebp", observer=events.append)
    (last,) = (event for event in events if isinstance(event, Pass))
    assert (last.pruner, last.before.leaf_count) == (ErrorBased(), 2)
    assert last.after.nodes == tree.nodes


@pytest.mark.clause("TWO-5", "PRUNE-14")
def test_the_seed_decides_which_rows_are_held_out_of_growth():
    X, y = [[2**x] for x in range(6)], list("aaabbb")
    trees = [et.fit(X, y, prune="reduced_error", seed=seed % 8) for seed in range(16)]
    assert trees[:8] == trees[8:]
    assert len({tree.nodes for tree in trees}) > 1


@pytest.mark.clause("HUNT-1")
def test_workers_grow_a_large_enough_tree():
    class Counting(ThreadPoolExecutor):
        jobs = 0

        def submit(self, *arguments):
            self.jobs += 1
            return super().submit(*arguments)

    X, y = [[x, x % 7] for x in range(1200)], [(x < 600) != (x % 7 == 0) for x in range(1200)]
    with Counting(2) as executor:
        assert et.fit(X, y, executor=executor).predict(X) == y
    assert executor.jobs


@pytest.mark.clause("STOP-5", "HUNT-5")
def test_a_node_that_gains_too_little_takes_its_own_majority():
    events, rules = [], et.resolve("cart", min_gain=1)
    assert et.fit(*LINE, dialect=rules, observer=events.append).nodes == (Leaf(1, (1, 3)),)
    et.fit(*LINE, observer=events.append)
    assert [event.rules.min_gain for event in events] == [1, 0, 0, 0]


@pytest.mark.clause("SPLIT-8", "HUNT-1")
def test_the_definition_grows_xor():
    tree = et.fit([[0, 0], [0, 1], [1, 0], [1, 1]], list("abba"), definition=True)
    assert [node.counts for node in tree.nodes if isinstance(node, Leaf)] == [
        (1, 0),
        (0, 1),
        (0, 1),
        (1, 0),
    ]


@pytest.mark.clause("TIE-3")
def test_a_column_comes_before_an_oblique_normal_that_ties_with_it():
    root = et.fit([[0, 0, "u"], [1, 1, "v"]], ["a", "b"], directions=[[1, 1, 0]]).nodes[0]
    assert root.test == Grouping(2, ((0,), (1,)))
