"""The fast search against the definition, and the counts of groupings, by enumeration."""

from collections import Counter
from functools import cache
from itertools import product

import pytest
import sympy

import exactree as et
from exactree import splits
from exactree.candidate import optimal
from exactree.capacity import MAX_ENUMERATED_VALUES
from exactree.conventions import BestChild, SetAside
from exactree.criteria import CRITERIA, ERROR, GINI, Criterion
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.directions import Axes
from exactree.fast import FastSearch, grid, halving, masses, packed, runs
from exactree.splits import Definition, candidate_features, spelled_out
from exactree.tree import Hyperplane, Normal, ToChild, partition
from proofs.small import data_sets

HUGE = 2**70 + 1  # longer than a machine word, and enough to hide a row of weight 1 in floats

# Tiny inputs take the paths of large ones under these settings of the size constants.
UNPACKED = {(packed, "MAX_ROWS"): 0}
SIZES = {
    "as shipped": {},
    "swept": UNPACKED | {(runs, "REMOVAL_COST"): 0},
    "halved": UNPACKED | {(halving, "SWEPT_ROWS"): 0, (runs, "REMOVAL_COST"): 0},
    "grid": UNPACKED | {(grid, "ROWS_PER_VALUE"): 1, (grid, "LEAST_AXES"): 1},
}
WATCHED = {
    "bound": (masses, "stays_below"),
    "sweep": (masses, "gini_steps"),
    "packed": (packed, "highest"),
    "subtraction": (runs, "subtract"),
    "grid": (grid.Grid, "sums"),
    "pairs": (grid.Grid, "pairs"),
}


@pytest.fixture
def reached(monkeypatch):
    """The paths that have been taken. Exact scores are remembered, as few tables occur."""
    taken = Counter()

    def watched(name, function):
        return lambda *args: (taken.update([name]), function(*args))[1]

    for name, (owner, function) in WATCHED.items():
        monkeypatch.setattr(owner, function, watched(name, getattr(owner, function)))
    monkeypatch.setattr(Criterion, "score", cache(Criterion.score))
    return taken


def searches_of(root):
    """The fast search of a node under each of `SIZES`, with the settings that it must run in."""
    for settings in SIZES.values():
        with pytest.MonkeyPatch.context() as patch:
            for (module, name), value in settings.items():
                patch.setattr(module, name, value)
            yield FastSearch.of(root)


def every_terms(root):
    rules = (True, False) if root.data.table.incomplete else (True,)
    return [
        Dialect(criterion=criterion, missing=BestChild() if joins else SetAside(), min_leaf=least)
        for criterion, joins, least in product(CRITERIA.values(), rules, (1, 2))
        if 2 * least <= len(root)
    ]


def defined(records, rules):
    features = candidate_features(Axes()(records, rules), records)
    every = Definition(records).contenders(features, rules)
    return features, rules, every, optimal(every, rules.criterion)


def assert_equivalent(search, features, rules, every, best):
    def found(**settings):
        return spelled_out(search.contenders(features, rules, **settings), search.records, rules)

    kept = found()
    assert kept == [split for split in every if split in kept or split in best]
    assert all(split in found(ties=False) for split in best[:1])
    if losers := [split for split in every if split not in best]:
        runner_up = optimal(losers, rules.criterion)[0]  # the hardest rival for an audit to refute
        assert best[0] in found(rival=runner_up, ties=False)


def check_roots(family, **kinds):
    for X, y, weights in family:
        root = Records.of(et.as_dataset(X, y, weights, **kinds))
        expected = [defined(root, rules) for rules in every_terms(root)]
        for search in searches_of(root):
            for each in expected:
                assert_equivalent(search, *each)


def sizes(usual, thorough):
    return pytest.mark.parametrize(
        "rows", [usual, pytest.param(thorough, marks=pytest.mark.thorough)]
    )


@pytest.mark.clause("FAST-1", "FAST-5", "FAST-6", "FAST-7", "FAST-8", "FAST-9", "FAST-11")
@pytest.mark.clause("FAST-12")
@sizes(4, 6)
def test_one_numeric_column(rows, reached):
    """By enumeration of every column of up to 4 rows (thorough: 6) and 3 classes, with ties and
    missing values: the fast search keeps every optimal split of the definition, in its order. This
    holds for each criterion, both rules for missing values, `min_leaf` 1 and 2, and with the size
    constants lowered so that packing, sweeping, halving and the grid are each used."""
    check_roots(data_sets(rows, [[*range(rows), None]], 3))
    assert reached.keys() >= {"bound", "sweep", "packed", "grid", "pairs"}


@pytest.mark.clause("FAST-1", "FAST-3", "FAST-7")
@sizes(3, 5)
def test_weights_that_floats_cannot_hold(rows, reached):
    """The same for every column of up to 3 rows (thorough: 5), 4 values and 3 classes in which
    each row weighs 1 or 2⁷⁰ + 1, so that floats round and the grid's fields are long."""
    check_roots(data_sets(rows, [range(4)], 3, weights=(1, HUGE)))
    assert reached.keys() >= {"sweep", "grid", *["bound"] * (rows > 3)}


@pytest.mark.clause("FAST-1", "FAST-4")
@pytest.mark.parametrize(
    ("rows", "weights"),
    [
        (4, (1,)),
        (3, (1, 2)),
        pytest.param(6, (1,), marks=pytest.mark.thorough),
        pytest.param(4, (1, 2), marks=pytest.mark.thorough),
    ],
)
def test_what_a_child_inherits(rows, weights, reached):
    """By enumeration of two columns, with 2 and 3 values, and 2 classes in up to 4 rows, or 3 with
    weights 1 and 2 (thorough: 6 and 4): under Gini and error, the fast search keeps every optimal
    split at the root, and in both children of the first column's cut, which reuse or subtract the
    root's runs and counts."""
    test = Hyperplane(Normal.along(0), 0)
    for X, y, w in data_sets(rows, [range(2), range(3)], 2, weights):
        root = Records.of(et.as_dataset(X, y, w))
        parts = [part for part in partition(root, test, ToChild(0)) if part]
        for rules in (Dialect(criterion=GINI), Dialect(criterion=ERROR)):
            at_root, *below = (defined(records, rules) for records in (root, *parts))
            for search in searches_of(root):
                assert_equivalent(search, *at_root)
                for child, expected in zip(search.descend(parts), below, strict=True):
                    if not child.records.is_pure:
                        assert_equivalent(child, *expected)
    assert reached.keys() >= {"subtraction", "grid"}


@pytest.mark.clause("SPLIT-2", "SPLIT-3", "SPLIT-5")
def test_the_number_of_groupings():
    """For all k, choosing the side without the first value gives Σ C(k − 1, s) = 2^(k−1) − 1
    partitions. By enumeration for every k that the package lists, up to 16: it gives that many
    distinct partitions, as many divisions into runs, k − 1 ordered cuts, and k splits of one value
    against the rest (one for k = 2)."""
    others, size = sympy.symbols("others size", positive=True, integer=True)
    assert sympy.summation(sympy.binomial(others, size), (size, 0, others)) - 1 == 2**others - 1
    for k in range(2, MAX_ENUMERATED_VALUES + 1):
        values = tuple(range(k))
        for rule, count, is_binary, is_ordered in [
            (splits.binary_partitions, 2 ** (k - 1) - 1, True, False),
            (splits.intervals, 2 ** (k - 1) - 1, False, True),
            (splits.ordered_cuts, k - 1, True, True),
            (splits.one_against_the_rest, k if k > 2 else 1, True, False),
        ]:
            listed = list(rule(values))
            assert len(listed) == len(set(map(frozenset, listed))) == count
            for groups in listed:
                joined = sum(groups, ())
                assert (joined if is_ordered else tuple(sorted(joined))) == values
                assert all(groups)
                assert len(groups) == 2 if is_binary else len(groups) > 1
