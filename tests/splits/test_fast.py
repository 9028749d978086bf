import random
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings

import exactree as et
from exactree.candidate import optimal
from exactree.conventions import BestChild, SetAside
from exactree.criteria import CRITERIA, Criterion, gini
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.directions import Axes
from exactree.fast import FastSearch, grid, packed
from exactree.splits import Definition, candidate_features, spelled_out
from exactree.tree import Hyperplane, Normal, Spread, ToChild, partition
from tests.strategies import mixed_data, numeric_rows, seeds, some_weights

pytestmark = pytest.mark.clause("FAST-1")


def some_rules(source, root):
    return Dialect(
        criterion=source.choice(list(CRITERIA.values())),
        nominal_split=source.choice(["binary", "binary", "multiway", "one_vs_rest"]),
        ordinal_split=source.choice(["binary", "multiway", "intervals"]),
        missing=BestChild() if source.random() < 0.7 else SetAside(),
        separates=source.choice([None, None, lambda below, above: above - below > 1]),
        min_leaf=source.choice([1, 1, 2, 4]),
        min_leaf_weight=root.weight * source.choice([0, 0, Fraction(1, 4)]),
    )


def assert_equivalent(search, source):
    records = search.records
    rules = some_rules(source, records)
    normals = list(Axes()(records, rules))
    if len(normals) > 1 and source.random() < 0.3:
        normals = [*normals[:0:-1], Normal.of({normals[0].axis: 1, normals[1].axis: -0.5})]
    features = candidate_features(normals, records)
    every = Definition(records).contenders(features, rules)
    best = optimal(every, rules.criterion)

    def found(**settings):
        return spelled_out(search.contenders(features, rules, **settings), records, rules)

    assert optimal(found(), rules.criterion) == best
    assert optimal(found(ties=False), rules.criterion)[:1] == best[:1]
    if every:
        assert optimal(found(rival=source.choice(every)), rules.criterion) == best
        floor = best[0].score(rules.criterion) - Fraction(1, 16)
        near = [split for split in every if split.score(rules.criterion) >= floor]
        assert set(near) <= set(found(slack=1 / 16)) <= set(every)


def assert_equivalent_down_a_path(data, source):
    search = FastSearch.of(Records.of(data))
    for _ in range(3):
        assert_equivalent(search, source)
        column = (
            len(data.table.columns) - 1 - source.randrange(min(2, len(data.table.columns) - 2) or 1)
        )
        values = [x for row in search.records.rows if (x := data.table.columns[column][row]) == x]
        if len(set(values)) < 2:
            return
        test = Hyperplane(Normal.along(column), Fraction(repr(source.choice(values))))
        parts = partition(search.records, test, source.choice([ToChild(0), ToChild(1), Spread()]))
        search = max(search.descend(parts), key=lambda child: len(child.records))


@pytest.mark.clause("FAST-2", "FAST-3", "FAST-4", "FAST-5", "FAST-6", "SPLIT-6")
@settings(max_examples=35)
@given(seeds)
def test_the_fast_search_finds_the_definitions_set(source):
    assert_equivalent_down_a_path(mixed_data(source), source)


@pytest.mark.clause("FAST-7")
@given(seeds)
def test_counting_on_the_grid_finds_it_too(source):
    size, classes = source.randint(12, 40), source.randint(2, 4)
    X = [[source.randrange(20), *(source.randrange(4) for _ in range(3))] for _ in range(size)]
    data = et.as_dataset(X, [source.randrange(classes) for _ in X], some_weights(source, size))
    assert grid.coarse_axes(data.table).keys() >= {1, 2, 3}
    assert_equivalent_down_a_path(data, source)


@pytest.mark.thorough
@settings(max_examples=1500)
@given(seeds)
def test_the_same_at_length(source):
    X, y = numeric_rows(source, most_rows=80)
    numeric = et.as_dataset([[*row, row[0], 1] for row in X], y, some_weights(source, len(y)))
    assert_equivalent_down_a_path(source.choice([numeric, mixed_data(source)]), source)


@pytest.mark.clause("FAST-4", "FAST-7")
@pytest.mark.parametrize("weighted", [False, True])
def test_runs_then_a_grid_then_packed_rows_grow_a_legal_tree(weighted, monkeypatch):
    monkeypatch.setattr(packed, "MAX_ROWS", 15)
    monkeypatch.setattr(grid, "MAX_ROWS", 40)
    source = random.Random(0)
    X = [[source.random(), *(source.randrange(5) for _ in range(3))] for _ in range(120)]
    y = [(row[0] > 0.3) + (source.random() < 0.2) for row in X]
    weights = [source.random() for _ in X] if weighted else None
    assert et.audit(et.fit(X, y, weights=weights), X, y, weights, definition=True, strict=True).ok


@pytest.mark.clause("SPLIT-6")
def test_two_classes_need_no_list_of_partitions():
    X = [[f"v{i:02}"] for i in range(60) for _ in range(2)]
    y = [int(i % 3 == 0) for i in range(60) for _ in range(2)]
    tree = et.fit(X, y)
    assert (tree.leaf_count, tree.predict(X)) == (2, y)
    assert et.audit(tree, X, y, strict=True).ok


@pytest.mark.clause("SPLIT-6")
def test_at_zero_gain_one_split_stands_for_all():
    root = Records.of(
        et.as_dataset([[f"v{i:02}"] for i in range(60) for _ in range(3)], [0, 1, 2] * 60)
    )
    (split,) = FastSearch.of(root).contenders([0], Dialect())
    assert split.any_partition
    assert split.shape == ((0,), tuple(range(1, 60)))


@pytest.mark.clause("FAST-3")
def test_without_a_proved_bound_nothing_is_discarded():
    data = et.as_dataset([[0], [1], [2], [3]], [0, 0, 1, 0])
    own = replace(Dialect(), criterion=Criterion("own", lambda counts: gini(counts)))
    huge = data.weighted([1, 1, 1, 10**200])
    for records, rules in [(Records.of(data), own), (Records.of(huge), Dialect())]:
        assert len(FastSearch.of(records).contenders([Normal.along(0)], rules)) == 3


@pytest.mark.clause("FAST-3")
def test_a_perfect_rival_spares_no_search_under_a_criterion_of_ones_own():
    # This criterion rewards mixed children, so the perfect split is its worst.
    rules = Dialect(criterion=Criterion("mixing", lambda counts: -gini(counts)))
    root = Records.of(et.as_dataset([[0], [1], [2], [3]], [0, 0, 1, 1]))
    every = Definition(root).contenders([Normal.along(0)], rules)
    found = FastSearch.of(root).contenders([Normal.along(0)], rules, rival=every[1], ties=False)
    assert every[1].table == ((2, 0), (0, 2))
    assert found == every
