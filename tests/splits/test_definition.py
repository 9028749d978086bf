from dataclasses import replace
from fractions import Fraction as F
from itertools import product

import pytest

import exactree as et
from exactree import criteria, datasets
from exactree.candidate import Gap, Split
from exactree.conventions import SetAside
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.errors import CapacityError
from exactree.oracle.observed import is_allowed
from exactree.splits import Definition, candidates, groupings, spelled_out
from exactree.tree import Normal
from exactree.two_stage import stage_one, stage_two


def on_first_column(cells, y, rules=None, **kinds):
    data = et.as_dataset([[cell] for cell in cells], y, **kinds)
    feature = Normal.along(0) if data.schema.attributes[0].is_numeric else 0
    return candidates(Records.of(data), feature, rules or Dialect())


def column_of(data, word):
    return next(j for j, a in enumerate(data.schema.attributes) if word in a.name.lower())


@pytest.mark.clause("SPLIT-4", "SPLIT-8")
def test_the_loan_incomes():
    loan = datasets.load("loan")
    splits = candidates(Records.of(loan), Normal.along(column_of(loan, "income")), Dialect())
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

    def ginis(word, rules):
        splits = candidates(Records.of(loan), column_of(loan, word), rules)
        return sorted(criteria.child_impurity(s.table, criteria.gini) for s in splits)

    assert ginis("home", Dialect()) == [F(12, 35)]
    assert ginis("marital", Dialect()) == [F(3, 10), F(11, 30), F(2, 5)]
    assert ginis("marital", Dialect(nominal_split="multiway")) == [F(3, 10)]


@pytest.mark.clause("GAIN-4", "DIAL-2", "DIAL-3")
@pytest.mark.parametrize(
    ("dialect", "arities"), [("cart", [2, 2]), ("hunt", [2, 3]), ("id3", [2, 3])]
)
def test_each_dialect_sees_two_of_the_three_tied_loan_splits(dialect, arities):
    root = Records.of(datasets.load("loan"))
    rules = et.resolve(dialect).on(root.data)
    winners = stage_two(Definition(root), stage_one(root, rules), rules)
    assert sorted(len(split.table) for split in winners) == arities
    assert {criteria.child_impurity(s.table, criteria.gini) for s in winners} == {F(3, 10)}
    assert {round(float(s.score(criteria.ENTROPY)), 6) for s in winners} == {0.281291}


@pytest.mark.clause("SPLIT-2", "SPLIT-3", "SPLIT-5")
@pytest.mark.parametrize("k", range(1, 8))
def test_how_many_groupings_there_are(k):
    def count(kinds, **rules):
        splits = on_first_column(
            range(k), [0] * k, Dialect(**{f"{k}_split": v for k, v in rules.items()}), **kinds
        )
        assert len({frozenset(split.shape) for split in splits}) == len(splits)
        return len(splits)

    nominal, ordinal = {"nominal": [0]}, {"ordinal": {0: range(k)}}
    assert count(nominal) == count(ordinal, ordinal="intervals") == 2 ** (k - 1) - 1
    assert count(nominal, nominal="one_vs_rest") == (k if k > 2 else k - 1)
    assert count(nominal, nominal="multiway") == count(ordinal, ordinal="multiway") == (k > 1)
    assert count(ordinal) == k - 1


@pytest.mark.clause("SPLIT-3")
def test_ordinal_groups_keep_the_declared_order():
    splits = on_first_column(
        "SML", [0, 1, 0], Dialect(ordinal_split="intervals"), ordinal={0: "SML"}
    )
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
    (split,) = on_first_column([1, 2, None], [0, 1, 1], Dialect(missing=SetAside()))
    assert (split.table, split.aside, split.missing) == (((1, 0), (0, 1)), 1, None)


@pytest.mark.clause("STOP-3")
def test_size_limits():
    def sizes(rules, cells=range(6), **settings):
        return [s.rows for s in on_first_column(cells, [0] * 6, rules, **settings)]

    assert sizes(Dialect(min_leaf=2)) == [(2, 4), (3, 3), (4, 2)]
    assert sizes(Dialect(min_leaf_weight=F(1, 4)), weights=[0.1] * 6) == [(3, 3)]
    assert sizes(Dialect(min_leaf=2, nominal_split="multiway"), "aabbbc") == []
    assert sizes(
        Dialect(min_leaf=2, nominal_split="multiway", two_children_suffice=True), "aabbbc"
    ) == [(2, 3, 1)]


@pytest.mark.clause("SPLIT-7")
def test_too_many_values_are_refused_with_advice():
    X, y = [[f"v{i}"] for i in range(17)], [i % 3 for i in range(17)]
    with pytest.raises(
        CapacityError,
        match=r"'x0' has 17 values.*definition.*16.*multiway.*one_vs_rest",
    ):
        et.fit(X, y, definition=True)
    assert et.fit(X, y, nominal_split="one_vs_rest").predict(X) == y
    with pytest.raises(CapacityError, match=r"ordinal_split.*'binary'"):
        et.fit(et.as_dataset(X, y, ordinal={0: [row[0] for row in X]}), ordinal_split="intervals")
    assert next(groupings(et.as_dataset(X, y).schema.attributes[0], tuple(range(16)), Dialect()))


@pytest.mark.clause("SPLIT-4", "NUM-1", "MISS-1")
def test_cuts_along_an_oblique_normal_are_exact_and_never_too_close():
    data = et.as_dataset([[0.1, 0.2], [0.3, 0.1], [0.3, 2], [None, 0]], [0, 1, 0, 1])
    root, rules = Records.of(data), Dialect(separates=lambda below, above: above - below > 1)
    *cuts, alone = candidates(root, Normal.of({0: 1, 1: 1}), Dialect())
    assert [s.shape.ends for s in cuts[::2]] == [(F("0.3"), F("0.4")), (F("0.4"), F("2.3"))]
    assert [s.shape.middle for s in cuts[::2]] == [F("0.35"), F("1.35")]
    assert (alone.shape.exact(alone.shape.below), alone.shape.above) == (F("2.3"), None)
    never = Dialect(separates=lambda below, above: False)
    assert len(candidates(root, Normal.of({0: 1, 1: 1}), never)) == 5
    assert [s.shape.ends for s in candidates(root, Normal.along(1), rules)] == [(F("0.2"), 2)]


@pytest.mark.clause("MISS-1", "TIE-3")
def test_the_canonical_order_of_groupings_with_missing_rows():
    splits = on_first_column(["a", "b", None], [0, 1, 1])
    assert [(s.shape, s.missing, s.isolates_missing) for s in splits] == [
        (((0,), (1,)), 0, False),
        (((0,), (1,)), 1, False),
        (((0, 1), ()), 1, True),
    ]
    assert splits[0].rank < splits[1].rank < splits[2].rank


@pytest.mark.clause("MISS-2")
def test_what_is_known_along_a_normal():
    data = et.as_dataset([[1], [2], [2], [None]], [0, 1, 1, 1], [1, 2, 4, 8])
    search = Definition(Records.of(data))
    assert (search.known(Normal.along(0)), search.cut_count(Normal.along(0), Dialect())) == (
        (3, 7),
        1,
    )
    (split,) = search.contenders([Normal.along(0)], Dialect(missing=SetAside()))
    assert split.score(criteria.GINI) == F(7, 15) * criteria.gini((1, 6))


@pytest.mark.clause("SPLIT-6")
def test_a_split_that_stands_for_all_is_spelled_out():
    root = Records.of(et.as_dataset([["a"], ["b"], ["c"]], [0, 0, 0]))
    every = candidates(root, 0, Dialect())
    assert spelled_out(every[:1], root, Dialect()) == every[:1]
    assert spelled_out([replace(every[0], any_partition=True)], root, Dialect()) == every


@pytest.mark.clause("FAST-1")
@pytest.mark.parametrize(
    ("table", "aside", "is_perfect"),
    [
        (((2, 0), (0, 3)), 0, True),
        (((2, 0), (0, 3)), 1, False),
        (((2, 1), (0, 3)), 0, False),
        (((2, 0), (0, 3), (1, 0)), 0, False),  # its gain ratio is less than 1
    ],
)
def test_a_perfect_split_gives_each_class_one_child(table, aside, is_perfect):
    assert Split(0, Gap(0, 1), table, (), aside=aside).is_perfect == is_perfect


@pytest.mark.clause("STOP-3")
def test_the_least_scaled_weight_is_rounded_up_exactly():
    assert Dialect(min_leaf_weight=F(1, 3)).least_weight(10**20) == 10**20 // 3 + 1
    assert not Dialect().limits_size


@pytest.mark.clause("SPLIT-8")
@pytest.mark.parametrize("rule", ["multiway", "binary", "one_vs_rest", "intervals"])
def test_the_allowed_groups_are_those_that_are_listed(rule):
    X, values = [[value] for value in range(4)], (0, 1, 2, 3)
    for kind, kinds, barred in [
        ("nominal", {"nominal": [0]}, "intervals"),
        ("ordinal", {"ordinal": {0: values}}, "one_vs_rest"),
    ]:
        if rule != barred:
            (attribute,) = et.as_dataset(X, values, **kinds).schema.attributes
            rules = Dialect(**{f"{kind}_split": rule})
            listed = set(map(frozenset, groupings(attribute, values, rules)))
            for homes in product(values, repeat=4):
                groups = [tuple(v for v in values if homes[v] == j) for j in sorted(set(homes))]
                if len(groups) > 1:
                    assert is_allowed(groups, attribute, rules) == (frozenset(groups) in listed)
