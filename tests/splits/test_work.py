"""What the fast search is for: the work that it leaves undone. Work is counted, never timed."""

import math
import random
from array import array
from types import SimpleNamespace

import pytest

import exactree as et
from exactree.candidate import optimal
from exactree.criteria import CRITERIA, ERROR, GINI
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.fast import FastSearch, grid, halving, masses, packed, runs
from exactree.fast.grid import Grid, coarse_axes
from exactree.fast.lines import Line
from exactree.splits import Definition
from exactree.tree import Hyperplane, Normal, Stay, partition

AXES = [Normal.along(j) for j in range(4)]


@pytest.fixture
def unpacked(monkeypatch):
    """Small nodes are searched as large ones are."""
    monkeypatch.setattr(packed, "MAX_ROWS", 0)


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

    monkeypatch.setattr(masses, "change_for", counting(masses.change_for))
    for mass, pair in masses.PAIRS.items():
        monkeypatch.setitem(masses.PAIRS, mass, counting(pair))
    return tables


def scan_of(loss, keep=lambda *_: 0):
    """A scan with this loss, the cutoff 0, no limits, and no bound for many classes."""
    kept = SimpleNamespace(cutoff=0, pair_loss=lambda *_: loss)
    unused = {"totals": (), "aside": 0, "is_limited": False, "is_hopeless": lambda *_: False}
    return SimpleNamespace(kept=kept, loss=loss, keep=keep, **unused)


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
    assert len(scored) <= 32  # of 1,023


@pytest.mark.clause("FAST-1")
@pytest.mark.parametrize("classes", [2, 3])
def test_a_floor_spares_a_useless_axis(classes, scored):
    fast = FastSearch.of(bands(classes))
    (best,) = fast.contenders(AXES[:1], Dialect())[:1]
    scored.clear()
    assert fast.contenders(AXES[1:2], Dialect(), floor=float(best.score(GINI))) == []
    assert len(scored) <= 10


@pytest.mark.clause("FAST-11")
@pytest.mark.parametrize("twins", [[0, 1], [0, 1, 1], [0, 1, 2]])
def test_rows_with_twins_of_another_class_are_not_searched(twins, scored):
    X = [[i, -i] for i in range(200) for _ in twins]
    found = FastSearch.of(root_of(X, twins * 200)).contenders(AXES[:2], Dialect(), ties=False)
    assert [(split.feature, split.rows[0]) for split in found] == [(AXES[0], len(twins))]
    assert len(scored) == 1


@pytest.mark.clause("FAST-8")
def test_of_equal_scores_a_sweep_offers_the_first(scored):
    # With a class for each row, every cut gains as much as any other.
    data = et.as_dataset([[i] for i in range(300)], range(300), classes=range(300))
    fast = FastSearch.of(Records.of(data))
    assert [s.rows for s in fast.contenders(AXES[:1], Dialect(), ties=False)] == [(1, 299)]
    assert len(scored) == 1
    assert len(fast.contenders(AXES[:1], Dialect())) == 299


@pytest.mark.clause("FAST-9")
@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize(("size", "is_packed"), [(255, True), (256, False)])
def test_a_small_subtree_is_sorted_once_and_scored_in_no_floats(
    size, is_packed, gaps, classes, spy, scored
):
    source, gathers = random.Random(0), spy(runs.Cells, "gather")
    X = [[source.random(), source.randrange(99)] for _ in range(size)]
    X = [[None if source.random() < gaps else x for x in row] for row in X]
    y = [source.randrange(classes) for _ in X]
    assert et.audit(et.fit(X, y), X, y, strict=True).ok
    assert (len(gathers) == 1, not scored) == (is_packed, is_packed)


@pytest.mark.clause("FAST-11")
@pytest.mark.parametrize("classes", [2, 3])
def test_a_plateau_of_the_error_is_not_listed(classes, scored):
    # No cut removes an error, so all 511 tie on each axis.
    y = [0 if i % 8 != 4 else 1 + i // 8 % (classes - 1) for i in range(512)]
    fast = FastSearch.of(root_of([[i, -i] for i in range(512)], y))
    (first,) = fast.contenders(AXES[:2], Dialect(criterion=ERROR), ties=False)
    assert (first.feature, first.rows) == (AXES[0], (1, 511))
    assert len(scored) < 200


@pytest.mark.clause("FAST-5", "FAST-6")
@pytest.mark.parametrize("classes", [2, 3])
def test_with_nothing_to_discard_each_cut_is_met_once(classes):
    source = random.Random(classes)
    for _ in range(20):
        sides = [sorted(source.choices(range(9), k=source.randint(c, 9))) for c in range(classes)]
        values, met = sorted(set().union(*sides)), []

        def keep(line, loss, cut, met=met):
            met.append(tuple(cut))
            return 0

        lines = [Line(0, AXES[0], sides, [range(10)] * classes)]
        halve = halving.halve_two_classes if classes == 2 else halving.halve_many_classes
        halve(lines, scan_of(lambda *_: 0, keep))
        assert sorted(met) == [tuple(sum(x <= v for x in s) for s in sides) for v in values[:-1]]


@pytest.mark.clause("FAST-4")
@pytest.mark.parametrize("weights", [None, 2])
@pytest.mark.usefixtures("unpacked")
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
@pytest.mark.parametrize("weights", [None, [2, 1, 1]])
def test_doubles_are_kept_in_arrays_and_long_integers_whole(weights):
    columns = [[2.5, 0.5, 1.5], [10**30 + 2, 10**30, 10**30 + 1]]
    made = runs.sort_runs([0, 1, 2], weights, lambda rows: [[c[r] for r in rows] for c in columns])
    assert made.values == [array("d", [0.5, 1.5, 2.5]), sorted(columns[1])]
    assert made.sums(range(4)) == [(0, 1, 2, 4) if weights else range(4)] * 2


@pytest.mark.clause("FAST-4")
@pytest.mark.parametrize(("rows", "is_copied"), [([1, 3], False), ([1, 3, 5], True)])
def test_a_search_of_a_few_rows_does_not_copy_the_table(rows, is_copied):
    root = root_of([[i, None if i == 3 else -i] for i in range(16)], [0] * 16)
    cells = runs.Cells(root.subset({0: rows}))
    assert bool(cells.raw) == is_copied
    assert list(cells.gather([1, 0], [3, 1])) == [[math.inf, -1], [3, 1]]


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
@pytest.mark.parametrize(("weight", "width"), [(None, 2), (4, 3), (5, 4), (2**62, 11)])
def test_a_grid_counts_every_cut_at_once(weight, width, monkeypatch):
    root = coarse(weight and [weight] * 60)
    axes = coarse_axes(root.data.table)
    made, unit = Grid.of(root, axes), (weight or 0) * 2**16 + 1
    cuts = [(w.axis, values[0]) for w, values in made.cuts]
    assert cuts == [(0, 0), (1, 0), (1, 1), (2, 0), (2, 1), (2, 2), (2, 3)]
    fields = [(unit * n).to_bytes(width, "little") for n in (30, 20, 40, 12, 24, 36, 48)]
    assert sum(made.sums(root).values()) == int.from_bytes(b"".join(fields), "little")
    assert grid.MAX_ROWS < 2**16
    for name, most in [("MAX_ROWS", 60), ("MAX_BYTES", 60 * 7 * width)]:
        monkeypatch.setattr(grid, name, most - 1)
        assert Grid.of(root, axes) is None
        monkeypatch.setattr(grid, name, most)
        assert Grid.of(root, axes) is not None
    assert Grid.of(root.subset({0: [2, 4]}), axes) is None
    assert Grid.of(root.subset({0: [2], 1: [1]}), axes) is not None


@pytest.mark.clause("FAST-7")
@pytest.mark.parametrize("name", ["gini", "gain_ratio"])
@pytest.mark.parametrize("weight", [None, 2**62])
@pytest.mark.usefixtures("unpacked")
def test_no_coarse_axis_is_sorted(weight, name, spy):
    fast, sorts = FastSearch.of(coarse(weight and [weight] * 60)), spy(runs, "sort_runs")
    (best,) = fast.contenders(AXES, Dialect(criterion=CRITERIA[name]))
    assert best.feature == AXES[0]
    assert [len(list(gather(rows))) for rows, _, gather in sorts] == [1, 1]  # the fine one


@pytest.mark.clause("FAST-7", "FAST-9", "FAST-12")
@pytest.mark.parametrize(
    ("few", "fine", "is_counted"), [(3, 0, True), (15, 1, False), (16, 1, True)]
)
def test_a_small_node_counts_its_coarse_axes_if_they_are_all_or_many(few, fine, is_counted, scored):
    source = random.Random(few)
    X = [[*source.choices(range(3), k=few), *[i] * fine] for i in range(30)]
    root, axes = root_of(X, source.choices(range(3), k=30)), [*map(Normal.along, range(few + fine))]
    found = (fast := FastSearch.of(root)).contenders(axes, Dialect())
    assert optimal(found, GINI) == optimal(Definition(root).contenders(axes, Dialect()), GINI)
    assert (fast.packed.normals if fine else []) == axes[few * is_counted :]
    assert not scored


@pytest.mark.clause("FAST-7", "FAST-1")
@pytest.mark.usefixtures("unpacked")
def test_of_equal_tables_on_the_grid_the_first_is_enough():
    fast = FastSearch.of(root_of([[i % 3] * 4 for i in range(9)], [0, 1, 1] * 2 + [0, 1, 0]))
    assert [s.feature for s in fast.contenders(AXES, Dialect(), ties=False)] == AXES[:1]
    assert [s.feature for s in fast.contenders(AXES, Dialect())] == AXES


@pytest.mark.clause("FAST-7", "FAST-4")
@pytest.mark.usefixtures("unpacked")
def test_only_the_smaller_child_is_counted(spy):
    X = [[i % 2, i % 3, i % 5, i] for i in range(30)]
    fast = FastSearch.of(root_of(X, [i % 2 if i < 20 else 2 for i in range(30)]))
    fast.contenders(AXES, Dialect())
    counted = spy(Grid, "sums")
    children = fast.descend(partition(fast.records, Hyperplane(AXES[3], 5), Stay()))
    for child in children * 2:
        child.contenders(AXES, Dialect())
    assert [len(records) for _, records in counted] == [6]
    assert all(child.sums == fast.grid.sums(child.records) for child in children)


@pytest.mark.clause("FAST-7")
def test_a_node_too_large_for_a_grid_leaves_it_to_its_children(monkeypatch):
    monkeypatch.setattr(grid, "MAX_ROWS", 40)
    fast = FastSearch.of(coarse())
    children = fast.descend(partition(fast.records, Hyperplane(AXES[3], 29), Stay()))
    assert [node.grid is not None for node in (fast, *children)] == [False, True, True]
    assert all(child.coarse is fast.coarse for child in children)
    assert FastSearch.of(fast.records.subset({0: [2, 4]})).grid is None  # it is pure


@pytest.mark.clause("FAST-4")
@pytest.mark.parametrize(("kept", "sorted_again"), [(6, [2, 6]), (7, [2])])
@pytest.mark.usefixtures("unpacked")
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
    halving.halve_two_classes([Line(0, AXES[0], sides, sums)], scan_of(lambda *_: 0))
    assert len(searches) == 2 * 9  # one in each run, for each of the nine cuts


@pytest.mark.clause("FAST-5")
@pytest.mark.parametrize(("sides", "corners"), [([[0, 1], []], 2), ([[0, 1], [2]], 4)])
def test_a_block_of_one_class_has_two_corners(sides, corners):
    seen = []
    line = Line(0, AXES[0], sides, [range(3)] * 2)
    halving.halve_two_classes([line], scan_of(lambda *c: seen.append(c) or 1))
    assert len(seen) == len(set(seen)) == corners
