"""The oracle's sweep against the definition."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings

import exactree as et
from exactree.candidate import optimal
from exactree.conventions import BestChild, SetAside
from exactree.criteria import CRITERIA, GINI
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.directions import Axes
from exactree.oracle import statistics
from exactree.oracle.bars import Bars
from exactree.oracle.sweep import SWEEP, Sweep
from exactree.splits import Definition, candidate_features, candidates, spelled_out
from exactree.tree import Normal
from exactree.two_stage import DEFINITION, induce
from tests.strategies import mixed_data, seeds, some_options

pytestmark = pytest.mark.clause("SWEEP-1", "SWEEP-2", "SWEEP-3")


def some_rules(source, records):
    return Dialect(
        criterion=source.choice(list(CRITERIA.values())),
        missing=source.choice([BestChild(), SetAside()]),
        separates=source.choice([None, None, lambda below, above: above - below > 1]),
        min_leaf=source.choice([1, 1, 2, 4]),
        min_leaf_weight=records.weight * Fraction(source.choice([0, 0, 1, 3]), 9),
    )


def assert_only_losers_go(source):
    root = Records.of(mixed_data(source))
    rules, sweep, definition = some_rules(source, root), Sweep(root), Definition(root)
    normals, criterion = list(Axes()(root, rules)), rules.criterion
    normals += [Normal.of({2: 1, 3: -0.5})] if len(normals) > 1 else []
    features = candidate_features(normals, root)
    every = definition.contenders(features, rules)
    best = optimal(every, criterion)

    def found(**settings):
        splits = spelled_out(sweep.contenders(features, rules, **settings), root, rules)
        assert splits == [split for split in every if split in splits]
        return splits

    for normal in normals:
        assert sweep.known(normal) == definition.known(normal)
        assert sweep.cut_count(normal, rules) == definition.cut_count(normal, rules)
    assert optimal(found(), criterion) == best
    assert optimal(found(ties=False), criterion)[:1] == best[:1]
    if best:
        top, rival = float(best[0].score(criterion)), source.choice(every)
        near = {split for split in every if float(split.score(criterion)) > top - 0.099}
        assert near <= set(found(slack=0.1, rival=best[0]))
        assert optimal(found(rival=rival), criterion) == best
        winner = optimal([rival, *found(rival=rival, ties=False)], criterion)[0]
        assert winner == (rival if rival in best else best[0])
        gain = float(best[0].score(replace(criterion, is_ratio=False)))
        assert optimal(found(floor=gain), criterion) == best


@pytest.mark.parametrize("examples", [15, pytest.param(500, marks=pytest.mark.thorough)])
def test_only_losers_are_discarded(examples):
    settings(max_examples=examples)(given(seeds)(assert_only_losers_go))()


@pytest.mark.parametrize("examples", [10, pytest.param(300, marks=pytest.mark.thorough)])
def test_the_sweep_grows_the_tree_of_the_definition(examples):
    @settings(max_examples=examples)
    @given(seeds)
    def check(source):
        data, name = mixed_data(source), source.choice(["cart", "cart", "c45", "j48", "rpart"])
        options = {"cart": some_options(source), "rpart": {"min_split": 2, "min_leaf": 1}}
        rules = et.resolve(name, **options.get(name, {}))
        assert induce(data, rules, SWEEP) == induce(data, rules, DEFINITION)

    check()


@pytest.mark.parametrize("name", CRITERIA)
def test_plain_losers_are_discarded(name):
    source = random.Random(name)
    X, y = [[source.random()] for _ in range(30)], [source.randrange(3) for _ in range(30)]
    root, rules = Records.of(et.as_dataset(X, y)), Dialect(criterion=CRITERIA[name])
    every = Definition(root).contenders([Normal.along(0)], rules)
    assert Sweep(root).contenders([Normal.along(0)], rules) == optimal(every, rules.criterion)


@pytest.mark.clause("SWEEP-4")
@pytest.mark.parametrize("classes", [2, 3, 7])
@pytest.mark.parametrize("weights", [[1], [1, 2, 3], [1, 1, 1, 2**21 + 1], [1, 2**27 + 1]])
def test_the_positions_that_reach_a_bar(classes, weights):
    source, rows = random.Random(classes), range(40)
    y, w = [source.randrange(classes) for _ in rows], source.choices(weights, k=40)
    root = Records.of(et.as_dataset([[r] for r in rows], y, w))
    scores = [sum(w) * split.score(GINI) for split in candidates(root, Normal.along(0), Dialect())]
    bars = Bars.of(root, GINI)
    for least in sorted(filter(None, scores), reverse=True):
        found = {cut: score for score, cut in bars.reaching(rows, least - bars.error)}
        assert found == pytest.approx({c: scores[c - 1] for c in found}, rel=0, abs=bars.error)
        extra = found.keys() ^ {cut for cut, score in enumerate(scores, 1) if score >= least}
        assert all(least - sum(w) / 2**24 < scores[cut - 1] < least for cut in extra)


@pytest.mark.clause("SWEEP-5")
@pytest.mark.parametrize("weights", [[1], [1, 2, 3]])
def test_a_rival_is_answered_only_if_it_is_beaten(weights):
    source, rules, normals = random.Random(5), Dialect(), list(map(Normal.along, range(4)))
    for _ in range(12):
        X = [[source.randrange(4) for _ in normals] for _ in range(7)]
        y, w = source.choices(range(3), k=7), source.choices(weights, k=7)
        root = Records.of(et.as_dataset(X, y, w))
        every, sweep = Definition(root).contenders(normals, rules), Sweep(root)
        best = optimal(every, GINI)
        for rival in every:
            found = sweep.contenders(normals, rules, rival=rival, ties=False)
            assert found == ([] if rival in best else best)


@pytest.mark.parametrize("examples", [5, pytest.param(150, marks=pytest.mark.thorough)])
def test_packed_rows_are_swept_alike(examples, monkeypatch):
    monkeypatch.setattr(statistics, "PACKED_TABLE", 0)
    monkeypatch.setattr(statistics, "PACKED_NODE", 6)
    for seed in range(examples):
        assert_only_losers_go(source := random.Random(seed))
        data, rules = mixed_data(source), et.resolve(source.choice(["cart", "c45"]))
        assert induce(data, rules, SWEEP) == induce(data, rules, DEFINITION)
