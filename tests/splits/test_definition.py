from fractions import Fraction as F

import pytest

import exactree as et
from exactree import criteria, datasets
from exactree.data import Records
from exactree.errors import CapacityError
from exactree.rules import Rulebook
from exactree.splits import Definition, Terms, candidates
from exactree.tree import Normal


def on_first_column(cells, y, terms=None, **kinds):
    data = et.as_dataset([[cell] for cell in cells], y, **kinds)
    feature = Normal.along(0) if data.schema.attributes[0].is_numeric else 0
    return candidates(Records.of(data), feature, terms or Terms())


def column_of(data, word):
    return next(j for j, a in enumerate(data.schema.attributes) if word in a.name.lower())


@pytest.mark.clause("SPLIT-4", "SPLIT-8")
def test_the_loan_incomes():
    loan = datasets.load("loan")
    splits = candidates(Records.of(loan), Normal.along(column_of(loan, "income")), Terms())
    assert [sum(s.shape.ends) / 2 for s in splits] == [
        65,
        72.5,
        80,
        87.5,
        92.5,
        97.5,
        110,
        122.5,
        172.5,
    ]
    ginis = ["2/5", "3/8", "12/35", "5/12", "2/5", "3/10", "12/35", "3/8", "2/5"]
    assert [criteria.child_impurity(s.table, criteria.gini) for s in splits] == list(map(F, ginis))


@pytest.mark.clause("SPLIT-1", "SPLIT-2")
def test_the_other_loan_columns():
    loan = datasets.load("loan")

    def ginis(word, terms):
        splits = candidates(Records.of(loan), column_of(loan, word), terms)
        return sorted(criteria.child_impurity(s.table, criteria.gini) for s in splits)

    assert ginis("home", Terms()) == [F(12, 35)]
    assert ginis("marital", Terms()) == [F(3, 10), F(11, 30), F(2, 5)]
    assert ginis("marital", Terms(nominal="multiway")) == [F(3, 10)]


@pytest.mark.clause("GAIN-4", "DIAL-2", "DIAL-3")
@pytest.mark.parametrize(
    ("dialect", "arities"), [("cart", [2, 2]), ("hunt", [2, 3]), ("id3", [2, 3])]
)
def test_each_dialect_sees_two_of_the_three_tied_loan_splits(dialect, arities):
    root = Records.of(datasets.load("loan"))
    rules = Rulebook.of(et.resolve(dialect), root)
    winners = rules.winners(Definition(root), rules.normals(root))
    assert sorted(len(split.table) for split in winners) == arities
    assert {criteria.child_impurity(s.table, criteria.gini) for s in winners} == {F(3, 10)}
    assert {round(float(s.score(criteria.ENTROPY)), 6) for s in winners} == {0.281291}


@pytest.mark.clause("SPLIT-2", "SPLIT-3", "SPLIT-5")
@pytest.mark.parametrize("k", range(1, 8))
def test_how_many_groupings_there_are(k):
    def count(kinds, **rules):
        splits = on_first_column(range(k), [0] * k, Terms(**rules), **kinds)
        assert len({frozenset(split.shape) for split in splits}) == len(splits)
        return len(splits)

    nominal, ordinal = {"nominal": [0]}, {"ordinal": {0: range(k)}}
    assert count(nominal) == count(ordinal, ordinal="intervals") == 2 ** (k - 1) - 1
    assert count(nominal, nominal="one_vs_rest") == (k if k > 2 else k - 1)
    assert count(nominal, nominal="multiway") == count(ordinal, ordinal="multiway") == (k > 1)
    assert count(ordinal) == k - 1


@pytest.mark.clause("SPLIT-3")
def test_ordinal_groups_keep_the_declared_order():
    splits = on_first_column("SML", [0, 1, 0], Terms(ordinal="intervals"), ordinal={0: "SML"})
    assert [s.shape for s in splits] == [((0,), (1,), (2,)), ((0,), (1, 2)), ((0, 1), (2,))]


@pytest.mark.clause("MISS-1", "TIE-3")
def test_missing_rows_join_each_side_and_then_stand_alone():
    splits = on_first_column([1, 2, None], [0, 1, 1])
    assert [(s.table, s.missing) for s in splits] == [
        (((1, 1), (0, 1)), 0),
        (((1, 0), (0, 2)), 1),
        (((1, 1), (0, 1)), 1),
    ]
    assert splits[-1].isolates_missing


@pytest.mark.clause("MISS-2")
def test_missing_rows_set_aside():
    (split,) = on_first_column([1, 2, None], [0, 1, 1], Terms(missing_joins=False))
    assert (split.table, split.aside, split.missing) == (((1, 0), (0, 1)), 1, None)


@pytest.mark.clause("STOP-3")
def test_size_limits():
    def sizes(terms, cells=range(6), **settings):
        return [s.rows for s in on_first_column(cells, [0] * 6, terms, **settings)]

    assert sizes(Terms(min_rows=2)) == [(2, 4), (3, 3), (4, 2)]
    assert sizes(Terms(min_weight=F(1, 4)), weights=[0.1] * 6) == [(3, 3)]
    assert sizes(Terms(min_rows=2, nominal="multiway"), "aabbbc") == []
    assert sizes(Terms(min_rows=2, nominal="multiway", two_children_suffice=True), "aabbbc") == [
        (2, 3, 1)
    ]


@pytest.mark.clause("SPLIT-7")
def test_too_many_values_are_refused_with_advice():
    X, y = [[f"v{i}"] for i in range(17)], [i % 3 for i in range(17)]
    with pytest.raises(
        CapacityError, match=r"'x0' has 17 values.*multiway.*one value against the rest"
    ):
        et.fit(X, y)
    assert et.fit(X, y, nominal_split="one_vs_rest").predict(X) == y
    with pytest.raises(CapacityError, match=r"ordinal_split.*'binary'"):
        et.fit(et.as_dataset(X, y, ordinal={0: [row[0] for row in X]}), ordinal_split="intervals")
