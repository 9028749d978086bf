"""The exact search of a nominal column's partitions."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from statistics import mode

import pytest

import exactree as et
from exactree import criteria
from exactree.builder import build_tree, by_value, leaf
from exactree.candidate import optimal
from exactree.conventions import BestChild, SetAside
from exactree.criteria import CRITERIA, GINI
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.errors import CapacityError
from exactree.partitions import bounding, grouping_contenders, search, separable, sides
from exactree.splits import candidates, spelled_out

# Small columns take the paths of large ones under these settings.
PATHS = {
    "as shipped": {},
    "lines": {(separable, "FEWEST_FOR_LINES"): 0},
    "bounds": {(search, "SMALL_SIDES_PER_VALUE"): 0, (bounding, "SMALLEST_BLOCK"): 2},
}


def column_of(table):
    """A nominal column with these rows of each class at each value."""
    cells = [
        (v, c) for v, counts in enumerate(table) for c, n in enumerate(counts) for _ in range(n)
    ]
    return et.as_dataset([[v] for v, _ in cells], [c for _, c in cells], nominal=[0])


def stump_of(data, column, values):
    """These values against the others, with a majority at each leaf."""
    rows = list(zip(data.table.columns[column], data.labels, strict=True))
    a, b = (mode([y for x, y in rows if (x in values) == inside]) for inside in (True, False))
    return build_tree(by_value(column, {tuple(values): leaf(a), ...: leaf(b)}), data)


def random_table(seed, values, classes, most):
    source = random.Random(seed)
    return [[source.randint(1, most) for _ in range(classes)] for _ in range(values)]


def gini_mass(counts):
    return sum(counts) - Fraction(sum(n * n for n in counts), sum(counts))


def loss_of(stump):
    return sum(gini_mass(leaf.counts) for leaf in stump.nodes[1:])


def some_node(source):
    values, classes = source.randint(3, 6), source.choice([2, 2, 3, 4])
    gaps, skew, size = source.choice([0, 0.15]), source.choice([1, 4]), source.randint(6, 18)
    X = [[None if source.random() < gaps else source.randrange(values)] for _ in range(size)]
    y = [int(source.random() ** skew * classes) for _ in X]
    kinds = source.choice([[1], [1], [1, 2, 3], [1, 2**70 + 1], [1, 2**1100]])
    root = Records.of(et.as_dataset(X, y, source.choices(kinds, k=size), nominal=[0]))
    names = list(CRITERIA) if max(kinds) < 4 else ["gini", "error"]  # exact logarithms are slow
    return root, Dialect(
        criterion=CRITERIA[source.choice(names)],
        missing=source.choice([BestChild(), SetAside()]),
        nominal_split=source.choice(["binary"] * 8 + ["multiway", "one_vs_rest"]),
        min_leaf=source.choice([1, 2, 3, 4, size // 2]),
        min_leaf_weight=root.weight * Fraction(source.choice([0, 0, 0, 1, 2, 3, 4]), 9),
    )


def assert_only_losers_go(root, rules):
    every, criterion = candidates(root, 0, rules), rules.criterion
    best = optimal(every, criterion)
    for least in (0, float(best[0].score(criterion)) - 1e-15 if best else 1):
        found = spelled_out(grouping_contenders(root, 0, rules, least=least), root, rules)
        assert found == [split for split in every if split in found]
        assert optimal(found, criterion) == best
        found = grouping_contenders(root, 0, rules, least=least, ties=False)
        assert optimal(found, criterion)[:1] == best[:1]


@pytest.mark.clause("SPLIT-6", "SPLIT-11", "SPLIT-12", "SPLIT-13", "SPLIT-14")
@pytest.mark.parametrize("examples", [50, pytest.param(2500, marks=pytest.mark.thorough)])
@pytest.mark.parametrize("path", PATHS)
def test_only_losers_are_discarded(path, examples, monkeypatch):
    for (module, name), value in PATHS[path].items():
        monkeypatch.setattr(module, name, value)
    source = random.Random(path)
    for _ in range(examples):
        assert_only_losers_go(*some_node(source))


@pytest.mark.clause("SPLIT-14")
@pytest.mark.parametrize("examples", [40, pytest.param(1500, marks=pytest.mark.thorough)])
def test_floats_as_bad_as_their_bound_lose_no_winner(examples, monkeypatch):
    source, error = random.Random(0), 0.02

    def blurred(mass):  # a gain has a mass of the parent's weight, and as much again in children
        def with_error(counts, weight):
            share = sum(counts) / weight
            return mass(counts, weight) + source.choice([-1, 1]) * 0.499 * error * share

        return with_error

    monkeypatch.setattr(bounding, "SMALLEST_BLOCK", 2)
    monkeypatch.setattr(search, "rough_error", lambda rows, weight: error)
    monkeypatch.setitem(sides.MASSES, criteria.gini, blurred(sides.gini_mass))
    monkeypatch.setitem(sides.MASSES, criteria.entropy, blurred(sides.entropy_mass))
    monkeypatch.setattr(sides, "entropy_mass", blurred(sides.entropy_mass))
    for _ in range(examples):
        assert_only_losers_go(*some_node(source))


@pytest.mark.clause("SPLIT-6", "SPLIT-12")
@pytest.mark.parametrize("name", CRITERIA)
def test_plain_losers_are_discarded(name):
    root = Records.of(column_of(random_table(0, 5, 3, 9)))
    rules = Dialect(criterion=CRITERIA[name])
    best = optimal(candidates(root, 0, rules), rules.criterion)
    assert grouping_contenders(root, 0, rules) == best
    assert (
        grouping_contenders(root, 0, rules, least=float(best[0].score(rules.criterion)) * 2) == []
    )
    assert grouping_contenders(root, 0, rules, slack=1) == candidates(root, 0, rules)


@pytest.mark.clause("SPLIT-6")
@pytest.mark.parametrize("name", CRITERIA)
def test_many_makers_of_three_classes(name):
    # 8 makers are all `a`, 7 `b` and 7 `c`. Any class alone has a gain ratio of 1; `a` gains most.
    X, y = [[f"maker{i:02}"] for i in range(22)] * 2, ["abc"[i % 3] for i in range(22)] * 2
    tree = et.fit(X, y, max_depth=1, criterion=name)
    assert name in ("gain_ratio", "error") or tree.nodes[1].counts == (16, 0, 0)
    assert sum(a == b for a, b in zip(tree.predict(X), y, strict=True)) == 30
    assert et.audit(tree, X, y, strict=True).ok


@pytest.mark.clause("SPLIT-11")
def test_a_rare_value_joins_the_next_best():
    data = column_of([(20, 0)] * 38 + [(20, 1), (0, 2)])
    tree = et.fit(data, min_leaf=5, max_depth=1)
    assert [leaf.counts for leaf in tree.nodes[1:]] == [(760, 0), (20, 3)]
    assert et.audit(tree, data, strict=True).ok
    wrong = et.fit(column_of([(20, 0)] * 37 + [(20, 1), (20, 0), (0, 2)]), min_leaf=5, max_depth=1)
    assert "GAIN-4" in [finding.clause for finding in et.audit(wrong, data).findings]


@pytest.mark.clause("SPLIT-11")
@pytest.mark.parametrize(("seed", "least"), list(product(range(2), [5, 40])))
def test_41_values_under_a_limit_against_a_knapsack(seed, least):
    source = random.Random(seed)
    table = [(200, 20), (0, 2), (0, 1)]
    table += [(source.randint(1, 9), int(source.random() < 0.1)) for _ in range(38)]
    reached = {(0, 0)}
    for a, b in table:
        reached |= {(x + a, y + b) for x, y in reached}
    first, second = max(reached)
    losses = [
        gini_mass((a, b)) + gini_mass((first - a, second - b))
        for a, b in reached
        if least <= a + b <= (first + second) / 2
    ]
    assert loss_of(et.fit(column_of(table), min_leaf=least, max_depth=1)) == min(losses)


@pytest.mark.clause("SPLIT-11", "TIE-3")
@pytest.mark.parametrize("rare", [0, 1, 39])
def test_the_first_of_very_many_ties(rare):
    # The one row of class 1 takes any four others with it, in C(39, 4) ways.
    root = Records.of(column_of([(v != rare, v == rare) for v in range(40)]))
    found = grouping_contenders(root, 0, Dialect(min_leaf=5))
    assert found[0].shape[0] == (tuple(range(35)) if rare == 39 else (0, 1, 2, 3, 4))
    assert len(found) <= 64
    assert all(split.any_partition for split in found)
    first = grouping_contenders(root, 0, Dialect(min_leaf=5), ties=False)[0]
    assert first == replace(found[0], any_partition=False)


@pytest.mark.clause("SPLIT-6", "TIE-3")
def test_the_first_admissible_partition_stands_for_all_that_gain_nothing():
    (split,) = grouping_contenders(Records.of(column_of([(1, 1)] * 60)), 0, Dialect(min_leaf=7))
    assert (split.shape[0], split.any_partition) == ((0, 1, 2, 3), True)


@pytest.mark.clause("SPLIT-6", "TSDT-2")
def test_a_tie_break_sees_every_partition_that_gains_nothing():
    data = column_of([(3, 3), (2, 2), (1, 1), (4, 4)])
    options = {"dialect": "tsdt", "zero_gain": True, "prune": "none", "max_depth": 1}
    tree = et.fit(data, **options)
    assert tree.nodes[2].counts == (1, 1)  # the most lopsided has the widest gap
    assert tree == et.fit(data, definition=True, **options)


@pytest.mark.clause("SPLIT-6", "SPLIT-12")
def test_lines_and_bounds_agree_on_30_values(monkeypatch):
    root = Records.of(column_of(random_table(1, 30, 3, 20)))
    by_lines = grouping_contenders(root, 0, Dialect())
    monkeypatch.setattr(separable, "FEWEST_FOR_LINES", 99)
    assert grouping_contenders(root, 0, Dialect()) == by_lines


@pytest.mark.clause("SPLIT-12")
def test_25_values_of_six_classes_cannot_be_bettered_by_two_moves():
    table = random_table(2, 25, 6, 12)
    (split,) = grouping_contenders(Records.of(column_of(table)), 0, Dialect())
    for moved in (*combinations(range(25), 1), *combinations(range(25), 2)):
        first = set(split.shape[0]).symmetric_difference(moved)
        groups = first, set(range(25)) - first
        counts = [[sum(table[v][c] for v in group) for c in range(6)] for group in groups]
        assert GINI.score(counts) < split.score(GINI)


@pytest.mark.thorough
@pytest.mark.clause("SPLIT-12")
@pytest.mark.parametrize("least", [1, 400])
def test_25_values_of_six_classes_against_all_16_million_partitions(least):
    import numpy

    table = numpy.array(random_table(2, 25, 6, 12))
    low, high = (
        (numpy.arange(2**12)[:, None] >> numpy.arange(12) & 1) @ half
        for half in (table[1:13], table[13:])
    )
    losses = []
    for right in (low + each for each in high):
        both = right, table.sum(0) - right
        sizes = [side.sum(1) for side in both]
        masses = [n - (side**2).sum(1) / n.clip(1) for side, n in zip(both, sizes, strict=True)]
        losses.append(sum(masses)[numpy.minimum(*sizes) >= least].min(initial=numpy.inf))
    tree = et.fit(column_of(table.tolist()), max_depth=1, min_leaf=least)
    assert float(loss_of(tree)) == pytest.approx(min(losses), rel=1e-13)


@pytest.mark.clause("SPLIT-13")
def test_classification_error_on_200_values():
    table = random_table(3, 200, 4, 5)
    right = max(sum(max(row[a], row[b]) for row in table) for a, b in combinations(range(4), 2))
    root = Records.of(column_of(table))
    found = grouping_contenders(root, 0, Dialect(criterion=CRITERIA["error"]), ties=False)
    assert {sum(map(max, split.table)) for split in found} == {right}


@pytest.mark.clause("SPLIT-7")
def test_past_its_budget_the_search_refuses_unless_the_definition_would_not(monkeypatch):
    monkeypatch.setattr(search, "MAX_PARTITION_STEPS", 50)
    assert et.fit(column_of(random_table(0, 16, 4, 9)), max_depth=1).leaf_count == 2
    with pytest.raises(CapacityError, match=r"'x0' has 17 values.* 50 steps.*multiway"):
        et.fit(column_of(random_table(0, 17, 4, 9)), max_depth=1)


@pytest.mark.clause("SPLIT-7", "SPLIT-12")
def test_a_column_that_cannot_win_is_not_searched_to_the_end(monkeypatch):
    monkeypatch.setattr(search, "MAX_PARTITION_STEPS", 2000)
    each_alone = random_table(0, 36, 8, 5)
    root = Records.of(column_of(each_alone))
    assert grouping_contenders(root, 0, Dialect(), least=0.7 * GINI.score(each_alone)) == []
    with pytest.raises(CapacityError):
        grouping_contenders(root, 0, Dialect())


@pytest.mark.clause("SPLIT-7", "SPLIT-12", "SWEEP-1")
def test_the_audit_of_a_column_past_the_budget(monkeypatch):
    monkeypatch.setattr(search, "MAX_PARTITION_STEPS", 50)
    source = random.Random(0)
    y = [source.randrange(4) for _ in range(200)]
    X = [[int(label == 0), row % 2, source.randrange(20)] for row, label in enumerate(y)]

    def findings(column, X):
        data = et.as_dataset(X, y, nominal=[0, 1, 2])
        report = et.audit(stump_of(data, column, [0]), data, max_depth=1)
        return [(finding.verdict, finding.clause) for finding in report.findings]

    assert findings(0, X) == []  # it sets a class apart, which no grouping of the noise can match
    assert findings(1, X) == findings(2, X) == [("violates", "GAIN-4")]
    assert findings(1, [[b, b, c] for _, b, c in X]) == [("undecided", "SPLIT-7")]


@pytest.mark.clause("SPLIT-13", "SWEEP-1")
def test_the_audit_does_not_list_the_ties_of_classification_error():
    # The 40 even values may go either way, so 2⁴⁰ partitions get the same 46 rows right.
    data = column_of([(3, 0), (0, 3)] + [(1, 1)] * 40)
    for values, is_legal in [([0, 7], True), ([7], False)]:
        report = et.audit(stump_of(data, 0, values), data, criterion="error", max_depth=1)
        assert report.verdict == ("conforms" if is_legal else "violates")
