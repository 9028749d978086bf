"""C4.5's selection on tables small enough to work out by hand, and its fast search."""

from dataclasses import replace
from fractions import Fraction

import pytest

import exactree as et
from exactree.data import Records
from exactree.dialects.c45 import C45, J48
from exactree.errors import OptionError
from exactree.exact import log2
from exactree.fast import FastSearch
from exactree.splits import Definition, candidate_features
from exactree.tree import Branch, Grouping, Hyperplane, Leaf, Normal, Spread, Tree
from exactree.two_stage import stage_one
from tests.peers.tables import random_table


def contest(data, dialect, search=FastSearch.of):
    root = Records.of(data)
    rules = dialect.on(root.data)
    features = candidate_features(stage_one(root, rules), root)
    return dialect.selection.contest(search(root), features, rules)


def clauses(test, data, dialect):
    """What the audit says of a root with this test."""
    children = tuple(range(1, test.arity + 1))
    stump = Tree(data.schema, (Branch(test, Spread(), 0, (), children), *[Leaf(0)] * test.arity))
    report = et.audit(stump, data, dialect=dialect, prune="none")
    return [finding.clause for finding in report.findings if finding.node == 0]


@pytest.mark.clause("C45-3", "J48-2")
@pytest.mark.parametrize(
    "dialect",
    [C45, J48, replace(J48, selection=replace(J48.selection, tolerance=Fraction(1, 200)))],
    ids=["c45", "j48", "a tolerance so wide that scans form chains"],
)
def test_the_fast_search_makes_the_definitions_offers(dialect):
    for seed in range(40):
        data, _ = random_table(seed)
        fast, plain = (
            [[(o.split, o.cuts) for o in tied] for tied in contest(data, dialect, search).offers]
            for search in (FastSearch.of, Definition)
        )
        assert fast == plain


@pytest.mark.clause("C45-4")
def test_the_penalty_counts_every_candidate_cut():
    data = et.as_dataset([[x] for x in range(8)], list("AAAABBBB"))
    ((offer,),) = contest(data, C45).offers
    assert offer.cuts == 5  # of 7, two leave a single row
    assert offer.gain.compute() == 1 - log2(5) / 8


@pytest.mark.clause("C45-6", "J48-4")
def test_xor_is_learnt_by_c45_alone():
    rows = [[a, b] for a in "pq" for b in "pq"] * 4
    data = et.as_dataset(rows, [a == b for a, b in rows])
    assert [et.fit(data, dialect=name).leaf_count for name in ("c45", "j48")] == [4, 1]
    assert clauses(Grouping(0, ((0,), (1,))), data, "j48") == ["J48-4"]


@pytest.mark.clause("C45-5")
def test_the_best_ratio_loses_if_its_gain_is_below_the_average():
    # x0 gains 0.138 at a ratio of 0.254; x1 gains 0.189, and that is its ratio too.
    data = et.as_dataset(
        list(zip("pp" + "q" * 14, "pppppp" + "qq" + "pp" + "q" * 6, strict=True)),
        list("A" * 8 + "B" * 8),
    )
    assert et.fit(data, dialect="id3", criterion="gain_ratio").nodes[0].test.attribute == 0
    assert et.fit(data, dialect="c45", prune="none").nodes[0].test.attribute == 1
    assert clauses(Grouping(0, ((0,), (1,))), data, "c45") == ["C45-5"]


@pytest.mark.clause("C45-2", "C45-3", "C45-4", "C45-6")
@pytest.mark.parametrize(
    ("test", "clause"),
    [
        (Hyperplane(Normal.along(0), Fraction(1, 2)), "C45-3"),  # one row on the left
        (Hyperplane(Normal.along(0), Fraction(7, 2)), "C45-3"),  # not the best cut
        (Hyperplane(Normal.along(1), Fraction(3, 2)), "C45-4"),
        (Grouping(2, ((0,), (1,))), "C45-2"),
        (Hyperplane(Normal.along(0), Fraction(11, 2)), "C45-6"),  # x3 does as well, for free
    ],
)
def test_the_audit_names_the_rule_that_a_split_breaks(test, clause):
    noise = [0, 1, 4, 6, 9, 10, 2, 3, 5, 7, 8, 11]
    columns = range(12), noise, "p" + "q" * 11, "p" * 6 + "q" * 6, "pq" * 6
    data = et.as_dataset(list(zip(*columns, strict=True)), list("A" * 6 + "B" * 6))
    assert clauses(test, data, "j48") == [clause]


@pytest.mark.clause("C45-7")
def test_a_threshold_is_a_training_value_as_it_was_written():
    tree = et.fit([[0.6], [0.6], [1.7], [1.7]], list("AABB"), dialect="c45")
    assert tree.path(1) == ["x0 <= 0.6"]
    assert tree.predict([[0.6], [0.6000001]]) == ["A", "B"]
    adjacent = [[1000.00006], [1000.00012]] * 2
    assert et.fit(adjacent, list("ABAB"), dialect="c45").predict(adjacent) == list("ABAB")


@pytest.mark.clause("DATA-3")
@pytest.mark.parametrize("dialect", ["c45", "j48"])
def test_a_row_of_weight_zero_is_as_good_as_absent(dialect):
    for data, _ in map(random_table, range(0, 40, 4)):
        weights = [row % 2 for row in range(len(data))]
        without = data.take(range(1, len(data), 2))
        assert et.fit(data, weights=weights, dialect=dialect) == et.fit(without, dialect=dialect)


def test_weights_beyond_any_double_are_compared_exactly():
    rows, weights = [[x, "pq"[x % 2]] for x in range(8)], [1e308] * 7 + [1e-300]
    tree = et.fit(rows, list("AAAABBBB"), weights=weights, dialect="c45", prune="none")
    assert tree.path(1) == ["x0 <= 3"]


@pytest.mark.parametrize(
    ("dialect", "options", "message"),
    [
        ("j48", {"criterion": "gini"}, "must be gain_ratio or entropy"),
        ("rpart", {"nominal_split": "multiway", "min_split": 2, "min_leaf": 1}, "binary splits"),
    ],
)
def test_options_that_a_dialect_cannot_follow_are_refused(dialect, options, message):
    with pytest.raises(OptionError, match=message):
        et.fit([[value] for value in "pqr" * 2], list("ABC" * 2), dialect=dialect, **options)
