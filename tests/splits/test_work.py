"""What the fast search is for: the work that it leaves undone. Work is counted, never timed."""

import random
import sys
from array import array
from dataclasses import replace

import pytest

import exactree as et
from exactree.criteria import CRITERIA, ERROR, GINI
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.fast import FastSearch, grid, halving, lines, runs, search
from exactree.fast.grid import Grid, coarse_axes
from exactree.fast.masses import MASSES
from exactree.tree import Hyperplane, Normal, Stay, partition

AXES = [Normal.along(j) for j in range(4)]


@pytest.fixture
def spy(monkeypatch):
    """`spy(owner, name)` is a list that gathers the arguments of each call."""

    def watch(owner, name):
        calls, function = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, **k: calls.append(a) or function(*a, **k))
        return calls

    return watch


@pytest.fixture
def scored(monkeypatch):
    """The left-hand counts of each table whose float loss is worked out."""
    tables = []

    def counting(make):
        def made(*totals):
            loss = make(*totals)
            return lambda *left: tables.append(left) or loss(*left)

        return made

    for impurity, masses in MASSES.items():
        watched = replace(masses, pair=counting(masses.pair), change=counting(masses.change))
        monkeypatch.setitem(MASSES, impurity, watched)
    return tables


def root_of(X, y, weights=None):
    return Records.of(et.as_dataset(X, y, weights))


def bands(classes, size=1024, weights=None):
    """One band of each class along the first axis, with every sixteenth row astray."""
    y = [(i * classes // size + (i % 16 == 5)) % classes for i in range(size)]
    return root_of([[i, i * 389 % size] for i in range(size)], y, weights and [weights] * size)


@pytest.mark.clause("FAST-5", "FAST-6")
@pytest.mark.parametrize("name", CRITERIA)
@pytest.mark.parametrize("classes", [2, 3])
def test_most_cuts_are_never_scored(classes, name, scored):
    FastSearch.of(bands(classes)).contenders(AXES[:2], Dialect(criterion=CRITERIA[name]))
    # Of 2,046 cuts: five for each of ten halvings, or with the looser bound an eighth.
    assert len(scored) <= (50 if classes == 2 else 256)


@pytest.mark.clause("FAST-5", "FAST-6", "STOP-3")
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("limit", [{"min_leaf": 510}, {"min_leaf_weight": 510}])
def test_cuts_that_leave_a_child_too_small_are_not_scored(limit, classes, scored):
    FastSearch.of(bands(classes)).contenders(AXES[1:2], Dialect(**limit))
    assert len(scored) <= halving.SMALL_BLOCK


@pytest.mark.clause("FAST-1")
@pytest.mark.parametrize("classes", [2, 3])
def test_a_rival_or_a_floor_spares_a_useless_axis(classes, scored):
    fast = FastSearch.of(bands(classes))
    (best,) = fast.contenders(AXES[:1], Dialect())[:1]
    for bar in ({"rival": best}, {"floor": float(best.score(GINI))}):
        scored.clear()
        assert fast.contenders(AXES[1:2], Dialect(), **bar) == []
        assert len(scored) <= 10


@pytest.mark.clause("FAST-1")
@pytest.mark.parametrize("y", [[0, 0, 1], [1, 0, 0]])
def test_nothing_is_searched_after_a_perfect_split(y, spy):
    fast, scans = FastSearch.of(root_of([[0, 0], [1, 1], [2, 2]], y)), spy(lines.Frame, "scan")
    (first,) = fast.contenders(AXES[:2], Dialect(), ties=False)
    assert fast.contenders(AXES[:2], Dialect(), rival=first, ties=False) == []
    assert len(scans) == 1
    assert len(fast.contenders(AXES[:2], Dialect(), rival=first)) == 2


@pytest.mark.clause("FAST-1")
@pytest.mark.parametrize("classes", [2, 3])
def test_a_plateau_of_the_error_is_not_listed(classes, scored):
    # No cut removes an error, so all 511 tie on each axis.
    y = [0 if i % 8 != 4 else 1 + i // 8 % (classes - 1) for i in range(512)]
    fast = FastSearch.of(root_of([[i, -i] for i in range(512)], y))
    first, *others = fast.contenders(AXES[:2], Dialect(criterion=ERROR), ties=False)
    assert (first.feature, first.rows) == (AXES[0], (1, 511))
    assert len(others) <= 9
    assert all(other.feature == AXES[0] for other in others)
    assert len(scored) < 200


@pytest.mark.clause("FAST-5", "FAST-6")
@pytest.mark.parametrize("classes", [2, 3])
def test_with_nothing_to_discard_each_cut_is_met_once(classes, monkeypatch):
    monkeypatch.setattr(halving, "SMALL_BLOCK", 3)
    source = random.Random(classes)
    for _ in range(20):
        sides = [sorted(source.choices(range(9), k=source.randint(c, 9))) for c in range(classes)]
        values, met = sorted(set().union(*sides)), []

        def keep(loss, cut, met=met):
            met.append(tuple(cut))
            return 0

        if classes == 2:
            halving.halve_two_classes(sides, [range(10)] * 2, lambda a, b: 0, 0, keep, None)
        else:
            halving.halve_many_classes(sides, lambda cut: 0, lambda low, high: False, 0, keep)
        assert sorted(met) == [tuple(sum(x <= v for x in s) for s in sides) for v in values[:-1]]


@pytest.mark.clause("FAST-3")
def test_the_lines_of_a_small_node_share_their_scores(scored):
    FastSearch.of(root_of([[i] * 4 for i in range(6)], [0, 1, 2] * 2)).contenders(AXES, Dialect())
    assert len(scored) == 5


@pytest.mark.clause("FAST-4")
@pytest.mark.parametrize("weights", [None, 2])
def test_a_child_sorts_only_what_it_cannot_inherit(weights, spy):
    # Class 0 loses one row of nine, class 1 is halved, and class 2 stays whole.
    cells = [(0, 0)] * 8 + [(1, 0)] + [(0, 1), (1, 1)] * 3 + [(1, 2)] * 2
    X, y = [[side, i] for i, (side, _) in enumerate(cells)], [label for _, label in cells]
    fast, sorts = FastSearch.of(root_of(X, y, weights and [weights] * 17)), spy(runs, "sort_runs")
    for _ in range(2):
        fast.contenders(AXES[:2], Dialect())
    assert [len(rows) for rows, *_ in sorts] == [9, 6, 2]
    sorts.clear()
    for child in fast.descend(partition(fast.records, Hyperplane(AXES[0], 0), Stay())):
        child.contenders(AXES[:2], Dialect())
    assert sorted(len(rows) for rows, *_ in sorts) == [1, 3, 3]


@pytest.mark.clause("FAST-4")
@pytest.mark.parametrize("weights", [None, [2] * 65])
def test_only_long_runs_of_doubles_are_packed(weights):
    def packed(size, column):
        made = runs.sort_runs(list(range(size)), weights, [(column, False)], range(66))
        assert list(made.values[0]) == sorted(column[:size])
        return isinstance(made.values[0], array)

    doubles, integers = array("d", range(65, 0, -1)), [10**30 + i for i in range(65)]
    assert (packed(64, doubles), packed(65, doubles), packed(65, integers)) == (False, True, False)


def coarse(weights=None):
    """Three coarse axes and a fine one. The class is the first column, but for four rows."""
    X = [[i % 2, i % 3, i % 5, i] for i in range(60)]
    return root_of(X, [(i + (i % 15 == 0)) % 2 for i in range(60)], weights)


@pytest.mark.clause("FAST-7")
def test_which_axes_are_coarse():
    def found(size, *moduli, first=0):
        X = [[(i or first) and i % m for m in moduli] for i in range(size)]
        return {j: len(v) for j, v in coarse_axes(et.as_dataset(X, [0] * size).table).items()}

    assert found(12, 2, 5, 4, 3) == {0: 2, 2: 4, 3: 3}  # three rows to a value
    assert found(150, 41, 40, 2, 2) == {1: 40, 2: 2, 3: 2}
    assert found(12, 2, 2) == found(12, 2, 2, 2, first=None) == {}
    late = [[0, 0, 0, max(i, 7)] for i in range(12)]  # its first eight rows are all alike
    assert list(coarse_axes(et.as_dataset(late, [0] * 12).table)) == [0, 1, 2]


@pytest.mark.clause("FAST-7")
@pytest.mark.parametrize(("weight", "shift", "width"), [(None, 0, 2), (2, 0, 8), (2**62, 4, 8)])
def test_a_grid_counts_every_cut_at_once(weight, shift, width, monkeypatch):
    root = coarse(weight and [weight] * 60)
    axes = coarse_axes(root.data.table)
    made, unit = Grid.of(root, axes), (weight or 1) >> shift
    assert made.cuts == [(0, 0), (1, 0), (1, 1), (2, 0), (2, 1), (2, 2), (2, 3)]
    assert made.spans == {0: slice(0, 1), 1: slice(1, 3), 2: slice(3, 7)}
    assert made.lefts([made.total(root.rows)]) == [
        (unit * n,) for n in (30, 20, 40, 12, 24, 36, 48)
    ]
    assert (made.shift, made.error(60)) == (shift, shift and 60 * 2**10 * 2**shift)
    assert made.lefts([grid.MAX_ROWS])[0 if sys.byteorder == "little" else -1] == (grid.MAX_ROWS,)
    for name, most in [("MAX_ROWS", 60), ("MAX_BYTES", 60 * 7 * width)]:
        monkeypatch.setattr(grid, name, most - 1)
        assert Grid.of(root, axes) is None
        monkeypatch.setattr(grid, name, most)
        assert Grid.of(root, axes) is not None
    assert [Grid.of(root.subset({0: rows}), axes) is None for rows in ([2], [2, 4])] == [
        True,
        False,
    ]


@pytest.mark.clause("FAST-7")
@pytest.mark.parametrize("name", ["gini", "gain_ratio"])
@pytest.mark.parametrize("weight", [None, 2**62])
def test_only_the_winning_coarse_axis_is_sorted(weight, name, spy):
    fast = FastSearch.of(coarse(weight and [weight] * 60))
    lone, together = spy(search, "sort_runs"), spy(runs, "sort_runs")
    sieves = spy(search.Sieve, "at")
    (best,) = fast.contenders(AXES, Dialect(criterion=CRITERIA[name]))
    assert [error for *_, error in sieves] == [fast.grid.error(60)]
    assert best.feature == AXES[0]
    assert [len(columns) for _, _, columns, _ in lone + together] == [1] * 4  # two classes


@pytest.mark.clause("FAST-7", "FAST-1")
def test_of_equal_tables_on_the_grid_the_first_is_enough():
    fast = FastSearch.of(root_of([[i % 3] * 4 for i in range(9)], [0, 1, 1] * 2 + [0, 1, 0]))
    assert [s.feature for s in fast.contenders(AXES, Dialect(), ties=False)] == AXES[:1]
    assert [s.feature for s in fast.contenders(AXES, Dialect())] == AXES


@pytest.mark.clause("FAST-7", "FAST-4")
def test_a_child_counts_only_the_smaller_part_of_a_class(spy):
    X = [[i % 2, i % 3, i % 5, i] for i in range(30)]
    fast = FastSearch.of(root_of(X, [i % 2 if i < 20 else 2 for i in range(30)]))
    fast.contenders(AXES, Dialect())
    counts, tables = spy(Grid, "total"), spy(Grid, "lefts")
    for child in fast.descend(partition(fast.records, Hyperplane(AXES[3], 5), Stay())) * 2:
        child.contenders(AXES, Dialect())
    assert ([len(rows) for _, rows in counts], len(tables)) == ([3, 3], 2)


@pytest.mark.clause("FAST-7")
def test_a_node_too_large_for_a_grid_leaves_it_to_its_children(monkeypatch):
    monkeypatch.setattr(grid, "MAX_ROWS", 40)
    fast = FastSearch.of(coarse())
    children = fast.descend(partition(fast.records, Hyperplane(AXES[3], 29), Stay()))
    assert [node.grid is not None for node in (fast, *children)] == [False, True, True]
    assert len(fast.axes.slot) == 4  # until then, every axis keeps its runs
    assert all(child.coarse is fast.coarse for child in children)
    assert FastSearch.of(coarse(), {}).coarse == {}
    assert FastSearch.of(fast.records.subset({0: [2, 4]})).grid is None  # it is pure


@pytest.mark.clause("FAST-4")
@pytest.mark.parametrize(("kept", "sorted_again"), [(6, [2, 6]), (7, [2])])
def test_removal_pays_only_for_less_than_a_third(kept, sorted_again, spy):
    y = [0, 0, 1, 1] + [0] * kept
    fast = FastSearch.of(root_of([[i, -i] for i in range(len(y))], y))
    fast.contenders(AXES[:2], Dialect())
    sorts = spy(runs, "sort_runs")
    for child in fast.descend(partition(fast.records, Hyperplane(AXES[0], 1), Stay())):
        child.contenders(AXES[:2], Dialect())
    assert [len(rows) for rows, *_ in sorts] == sorted_again


@pytest.mark.clause("FAST-5")
def test_a_block_is_halved_only_if_it_holds_a_cut(spy):
    sides, sums = [[0, 3, 4, 7, 9], [1, 2, 5, 6, 8]], [range(6)] * 2
    searches = spy(halving, "bisect_right")
    halving.halve_two_classes(sides, sums, lambda a, b: 0, 0, lambda loss, cut: 0, None)
    assert len(searches) == 2 * 9  # one in each run, for each of the nine cuts


@pytest.mark.clause("FAST-5")
@pytest.mark.parametrize(("sides", "corners"), [([[0, 1], []], 2), ([[0, 1], [2]], 4)])
def test_a_block_of_one_class_has_two_corners(sides, corners):
    seen = []
    halving.halve_two_classes(sides, [range(3)] * 2, lambda *c: seen.append(c) or 1, 0, None, None)
    assert len(seen) == len(set(seen)) == corners
