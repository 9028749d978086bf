"""The fast search against the definition, with a quick case for each combination of its paths."""

import random
from dataclasses import replace
from fractions import Fraction as F

import pytest

import exactree as et
from exactree.candidate import optimal
from exactree.conventions import BestChild, SetAside
from exactree.criteria import CRITERIA
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.directions import Axes
from exactree.fast import FastSearch, halving, packed, runs
from exactree.oracle.sweep import Sweep
from exactree.splits import Definition, candidate_features, spelled_out
from exactree.tree import Grouping, Hyperplane, Normal, Spread, Stay, ToChild, partition

pytestmark = pytest.mark.clause("FAST-1")
WEIGHTS = {
    "plain": lambda source: 1,
    "whole": lambda source: source.randint(1, 4),
    "long": lambda source: source.randint(1, 4) * 2**66 + source.randint(0, 1),
}


def some_data(source, layout, classes, weights="plain"):
    """Classes that follow the first column, more or less."""
    size, gaps = source.randint(12, 20), 0.25 * ("gappy" in layout)
    spans = {"line": [14, 5], "grid": [4, 2, 3, 30], "nominal": [5, 3]}[layout.split()[-1]]
    X = [[source.randrange(span) for span in spans] for _ in range(size)]
    noise = source.choice([0, 0.3, 1])
    y = [
        source.randrange(classes) if source.random() < noise else row[0] * classes // spans[0]
        for row in X
    ]
    X = [[None if source.random() < gaps else x for x in row] for row in X]
    nominal = [0, 1] if "nominal" in layout else []
    drawn = [WEIGHTS[weights](source) for _ in y]
    return et.as_dataset(X, [c + 1 for c in y], drawn, nominal=nominal, classes=range(classes + 1))


def some_rules(source, criterion, records):
    limit = source.choice([{}, {}, {"min_leaf": source.randint(2, 5)}, None])
    return Dialect(
        criterion=criterion,
        missing=BestChild() if source.random() < 0.5 else SetAside(),
        separates=source.choice([None, None, lambda below, above: above - below > 1 or below % 2]),
        **(
            {"min_leaf_weight": records.weight * F(source.randint(1, 4), 9)}
            if limit is None
            else limit
        ),
    )


def assert_only_losers_go(search, rules, source):
    records, criterion = search.records, rules.criterion
    normals = list(Axes()(records, rules))
    if normals and source.random() < 0.4:
        normals = [*normals[:0:-1], Normal.of({0: 1, 1: -0.5})]
    features = candidate_features(normals, records)
    every = Definition(records).contenders(features, rules)
    tables = {(split.table, split.aside): split for split in every}
    rough = {key: float(split.score(criterion)) for key, split in tables.items()}

    def within(margin, top=None):
        top = max(rough.values(), default=0) if top is None else top
        return [split for split in every if rough[split.table, split.aside] >= top - margin]

    def found(**settings):
        splits = spelled_out(search.contenders(features, rules, **settings), records, rules)
        assert splits == [split for split in every if split in splits]
        return splits

    best = optimal(within(1e-9), criterion)
    assert optimal(found(), criterion) == best
    assert optimal(found(ties=False), criterion)[:1] == best[:1]
    for ties in (False, True):
        assert set(within(0.099)) <= set(found(slack=0.1, ties=ties))
    if every:
        rival = source.choice(every)
        assert optimal(found(rival=rival), criterion) == best
        assert set(within(0.099)) <= set(found(rival=best[0], slack=0.1, ties=False))
        winner = optimal([rival, *found(rival=rival, ties=False)], criterion)[0]
        assert winner == (rival if rival in best else best[0])
        gain = float(best[0].score(replace(criterion, is_ratio=False)))
        assert optimal(found(floor=gain, ties=False), criterion) == best
    # It is a filter too: with no floats to blur them, nothing that plainly loses is left.
    if not any(split.any_partition for split in search.contenders(features, rules)):
        assert set(found()) <= set(within(1e-6))


@pytest.mark.clause("FAST-3", "FAST-5", "FAST-6", "FAST-7", "SPLIT-6")
@pytest.mark.parametrize("name", CRITERIA)
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("layout", ["line", "gappy line", "grid", "nominal", "gappy nominal"])
def test_only_losers_are_discarded(layout, weights, classes, name, monkeypatch):
    source = random.Random(f"{layout} {weights} {classes} {name}")
    is_slow = weights == "long" and name in ("entropy", "gain_ratio")  # exact logarithms
    for turn in range(1 if is_slow else 4):
        monkeypatch.setattr(halving, "SWEPT_ROWS", 20 * (turn % 2))
        monkeypatch.setattr(packed, "MAX_ROWS", 255 * (turn // 2))
        root = Records.of(some_data(source, layout, classes, weights))
        assert_only_losers_go(FastSearch.of(root), some_rules(source, CRITERIA[name], root), source)


@pytest.mark.clause("FAST-4", "FAST-7")
@pytest.mark.parametrize("weights", ["plain", "whole"])
@pytest.mark.parametrize("layout", ["line", "gappy line", "grid"])
@pytest.mark.parametrize("start", [FastSearch.of, Sweep], ids=["fast", "sweep"])
def test_a_child_inherits_what_it_would_have_worked_out(start, layout, weights, monkeypatch):
    monkeypatch.setattr(runs, "REMOVAL_COST", 1)
    source = random.Random(f"{layout} {weights}")
    for _ in range(6):
        pending = [(start(Records.of(some_data(source, layout, 3, weights))), 0)]
        for search, depth in pending:
            records, rules = search.records, Dialect()
            normals = Axes()(records, rules)
            assert search.contenders(normals, rules, slack=1) == Definition(records).contenders(
                normals, rules
            )
            test = Hyperplane(source.choice(normals), source.randrange(3))
            parts = partition(records, test, source.choice([ToChild(0), Stay(), Spread()]))
            if depth < 3:
                pending += [
                    (c, depth + 1) for c in search.descend(parts) if len(c.records.by_class) > 1
                ]


@pytest.mark.clause("FAST-4")
def test_a_class_may_be_dealt_to_three_children():
    data = et.as_dataset([["abc"[i % 3], i] for i in range(12)], [i // 7 for i in range(12)])
    search, normals = FastSearch.of(Records.of(data)), [Normal.along(1)]
    search.contenders(normals, Dialect())
    for child in search.descend(partition(search.records, Grouping(0, ((0,), (1,), (2,))), Stay())):
        every = Definition(child.records).contenders(normals, Dialect())
        assert child.contenders(normals, Dialect(), slack=1) == every


@pytest.mark.clause("C45-4", "MISS-2")
@pytest.mark.parametrize("weights", ["plain", "whole"])
@pytest.mark.parametrize("layout", ["line", "gappy line"])
def test_cuts_and_known_rows_are_counted_without_listing_them(layout, weights):
    source = random.Random(f"{layout} {weights}")
    for _ in range(15):
        root = Records.of(some_data(source, layout, 2, weights))
        fast, plain = FastSearch.of(root), Definition(root)
        rules = some_rules(source, CRITERIA["gini"], root)
        for normal in (Normal.along(0), Normal.of({0: 1, 1: 0.5})):
            assert fast.known(normal) == plain.known(normal)
            assert fast.cut_count(normal, rules) == plain.cut_count(normal, rules)
        assert fast.cut_count(Normal.along(0), Dialect(min_leaf=len(root))) == 0


def from_counts(table):
    """One nominal column, from the class weights at each value, and last at no value."""
    cells = [
        (f"v{value}" if value < len(table) - 1 else None, label, weight)
        for value, counts in enumerate(table)
        for label, weight in enumerate(counts)
    ]
    values, y, weights = zip(*cells, strict=True)
    return Records.of(et.as_dataset([[value] for value in values], y, weights))


@pytest.mark.clause("SPLIT-6", "MISS-2")
@pytest.mark.parametrize("name", ["gini", "error", "gain_ratio"])
@pytest.mark.parametrize("joins", [False, True])
@pytest.mark.parametrize("min_leaf", [1, 3])
def test_partitions_of_small_count_tables(name, joins, min_leaf):
    source, rules = (
        random.Random(name),
        Dialect(
            criterion=CRITERIA[name],
            missing=BestChild() if joins else SetAside(),
            min_leaf=min_leaf,
        ),
    )
    tables = [[[source.randint(0, 6) for _ in range(2)] for _ in range(5)] for _ in range(25)]
    for table in [*tables, [(1, 1)] * 4, [(1, 0), (1, 0), (1, 0), (0, 0)]]:
        root = from_counts(table)
        found = spelled_out(FastSearch.of(root).contenders([0], rules), root, rules)
        best = optimal(Definition(root).contenders([0], rules), rules.criterion)
        assert optimal(found, rules.criterion) == best


@pytest.mark.clause("STOP-3")
def test_the_least_limit_on_rows_is_a_limit():
    root = Records.of(et.as_dataset([[x] for x in range(4)], [0, 1, 1, 1]))
    (split,) = FastSearch.of(root).contenders([Normal.along(0)], Dialect(min_leaf=2))
    assert split.rows == (2, 2)


@pytest.mark.clause("FAST-7")
@pytest.mark.parametrize("light", [1, 2**8 + 1])
@pytest.mark.parametrize("classes", [2, 3])
def test_weights_that_the_grid_rounds_away_still_decide(light, classes):
    source = random.Random(light)
    for _ in range(10):
        X = [[source.randrange(3) for _ in range(3)] for _ in range(12)]
        y = [i % classes for i in range(12)]
        root = Records.of(et.as_dataset(X, y, [light if c else 2**70 for c in y]))
        for name in ("gini", "error"):
            rules, normals = Dialect(criterion=CRITERIA[name]), Axes()(root, Dialect())
            fast, plain = (s(root).contenders(normals, rules) for s in (FastSearch.of, Definition))
            assert optimal(fast, rules.criterion) == optimal(plain, rules.criterion)


def first_best(X, y, rules):
    """The canonical split by each search, when no ties are asked for."""
    root = Records.of(et.as_dataset(X, y))
    found = (
        s(root).contenders(Axes()(root, rules), rules, ties=False)
        for s in (FastSearch.of, Definition)
    )
    fast, plain = (optimal(splits, rules.criterion)[0] for splits in found)
    assert fast == plain
    return fast


@pytest.mark.clause("FAST-7", "TIE-3")
def test_the_grid_goes_on_past_a_table_that_is_barred_or_only_ties():
    X, y = [[i % 2, 5 * (i % 2), 1 - i % 2] for i in range(8)], [0, 1, 0, 1, 0, 1, 0, 0]
    wide = Dialect(separates=lambda below, above: above - below > 1)
    assert first_best(X, y, wide).feature == Normal.along(1)
    assert first_best(X, y, Dialect()).feature == Normal.along(0)
    assert first_best([row[::-1] for row in X], y, Dialect()).feature == Normal.along(0)


@pytest.mark.clause("MISS-1", "TIE-3")
def test_the_first_best_error_with_missing_rows():
    rules = Dialect(criterion=CRITERIA["error"])
    assert first_best([[0], [1], [None]], [0, 0, 1], rules).isolates_missing
    assert first_best([[0], [1], [None], [None]], [0, 1, 0, 1], rules).missing == 0


@pytest.mark.clause("FAST-7")
def test_a_node_that_an_ancestors_grid_rounds_to_nothing():
    X, y = [[int(i > 0), i % 2, i % 3] for i in range(9)], [2, 1, 0, 1, 0, 1, 0, 1, 0]
    tree = et.fit(X, y, weights=[2**70] + [1] * 8)
    assert (tree.leaf_count, tree.predict(X)) == (3, y)
