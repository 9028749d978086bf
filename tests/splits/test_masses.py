"""The float formulas of the fast search, against the exact criteria."""

import math
from fractions import Fraction as F
from itertools import product
from operator import add, sub

import pytest

import exactree as et
from exactree.candidate import Split
from exactree.criteria import CRITERIA, ERROR, GAIN_RATIO, GINI
from exactree.data import Records
from exactree.fast.masses import LEAST_RISE, MASSES, change_for, gini_mass, mass_error
from exactree.fast.shortlist import Shortlist

EACH = pytest.mark.parametrize("criterion", CRITERIA.values(), ids=CRITERIA)


def root(*weights):
    return Records.of(et.as_dataset([[0]] * len(weights), range(len(weights)), weights))


def up_to(counts):
    return product(*(range(count + 1) for count in counts))


def mass(counts, criterion):
    return float(sum(counts) * criterion.impurity(counts)) if any(counts) else 0


@pytest.mark.clause("FAST-2")
@EACH
@pytest.mark.parametrize(
    ("totals", "aside"), [((3, 2), 0), ((2, 3), 2), ((2, 1, 2), 0), ((1, 1, 2), 3)]
)
def test_a_loss_is_the_score_negated(criterion, totals, aside):
    kept = Shortlist.at(root(*totals), criterion, 0)
    unit = 1 if criterion.is_ratio else sum(totals) + aside
    for left in up_to(totals):
        table = left, tuple(map(sub, totals, left))
        loss = kept.cut_loss(totals, aside) if aside else kept.cut_loss(totals)
        if all(map(any, table)):
            expected = pytest.approx(-float(criterion.score(table, aside)) * unit, abs=1e-13)
            assert loss(left) == expected
            assert (kept.loss(table, aside) if aside else kept.loss(table)) == expected
        else:
            assert loss(left) == pytest.approx(0, abs=1e-13)


@pytest.mark.clause("FAST-2", "FAST-3")
def test_weights_past_a_double_keep_their_precision():
    # As doubles, the first weights lie 2¹⁸ apart.
    totals, left = (2**70 + 2**17 + 1, 3, 2**70), (2**70 + 2**17 - 1, 2, 2**70)
    assert abs(change_for(gini_mass, totals)(left)) <= mass_error(sum(totals))
    table = (2**70 + 1, 2**70), (0, 1)
    assert Shortlist.at(root(1, 1), ERROR, 0).loss(table) == -1


@pytest.mark.clause("FAST-6")
@pytest.mark.parametrize("name", ["entropy", "error"])
def test_the_least_rise_is_the_clauses_sum_and_a_lower_bound(name):
    criterion, block = CRITERIA[name], (2, 1, 2)
    mass_of = MASSES[criterion.impurity]

    def rise(counts, extra):
        return mass(tuple(map(add, counts, extra)), criterion) - mass(counts, criterion)

    for P, Q in product([(0, 0, 0), (1, 0, 0), (4, 1, 0), (2, 9, 3)], repeat=2):
        assert mass_of(P) == pytest.approx(mass(P, criterion))
        units = [(5, 0, 0), (0, 5, 0), (0, 0, 5)]
        bound = sum(b * min(rise(P, e), rise(Q, e)) for b, e in zip(block, units, strict=True)) / 5
        expected = math.floor(bound) if name == "error" else bound
        assert LEAST_RISE[mass_of](P, block, Q) == pytest.approx(expected, abs=1e-12)
    least = min(rise(P, x) + rise((4, 1, 0), tuple(map(sub, block, x))) for x in up_to(block))
    assert LEAST_RISE[mass_of](P, block, (4, 1, 0)) <= least


@pytest.mark.clause("FAST-3")
def test_the_margins():
    node, E = root(3, 4, 5), 12 * 4 / 2**46
    assert mass_error(12) == E
    assert Shortlist.at(node, GINI, 0).margin == 2 * E
    assert Shortlist.at(node, GINI, 0.5).margin == 2 * E + 0.5 * 12
    assert Shortlist.at(node, GAIN_RATIO, 0.5).margin == 8 * E / 3 + 0.5
    assert Shortlist.at(root(1, 1), GAIN_RATIO, 0).margin == 8 * mass_error(2)


@pytest.mark.clause("FAST-3")
def test_where_no_bound_is_proved():
    assert Shortlist.at(root(1, 2**300 - 1), GINI, 0) is not None
    assert Shortlist.at(root(1, 2**300), GINI, 0) is None
    light = 4 * 51 * 2**4  # 4E, at a weight of 2⁵⁰
    assert Shortlist.at(root(light, 2**50 - light), GAIN_RATIO, 0) is None
    assert Shortlist.at(root(light + 1, 2**50 - light - 1), GAIN_RATIO, 0) is not None


@pytest.mark.clause("FAST-3")
def test_the_shortlist_keeps_what_is_within_its_margin_of_the_best():
    # Errors removed: 1, 3, 2, 1, 2. The first and the fourth are dropped.
    tables = [
        ((3, 2), (0, 1)),
        ((3, 0), (0, 3)),
        ((3, 1), (0, 2)),
        ((1, 0), (2, 3)),
        ((2, 0), (1, 3)),
    ]
    splits = [Split(0, ((-i,), (0,)), table, ()) for i, table in enumerate(tables)]
    kept = Shortlist.at(root(3, 3), ERROR, 0)
    kept.margin = F(1)
    for position, split in zip([0, 1, 1, 0, 0], splits, strict=True):
        kept.offer(position, split)
    assert kept.survivors() == [splits[4], splits[2], splits[1]]


@pytest.mark.clause("FAST-3", "MISS-2")
def test_an_offer_is_charged_for_the_weight_that_it_sets_aside():
    kept = Shortlist.at(root(2, 2), GAIN_RATIO, 0)
    kept.offer(0, Split(0, ((0,), (1,)), ((1, 0), (0, 1)), (1, 1), aside=2))
    assert kept.best == pytest.approx(-1 / 3)
