"""What the fast search relies on: its identities, its bounds, and the error of its floats.

The search's own functions run on the numbers of floats.py. Each result then has an exact value,
which is compared with the criteria, and a bound on its error, which is compared with E.
"""

from functools import partial
from itertools import product
from operator import add
from types import SimpleNamespace
from unittest import mock

import pytest
import sympy

from exactree import criteria
from exactree.candidate import Split
from exactree.criteria import CRITERIA, GAIN_RATIO, Criterion, parent_of
from exactree.dialect import Dialect
from exactree.fast.masses import MASSES, error_mass, error_rise, gini_steps
from exactree.fast.scan import Scan
from exactree.fast.shortlist import Shortlist
from proofs.floats import BITS, Number, U, node_of_weight
from proofs.symbolic import (
    cases,
    impurity_named,
    is_nonnegative,
    is_positive,
    is_zero,
    log2,
    mass,
    positive,
    table,
    tables_with_zeros,
)

each_impurity = pytest.mark.parametrize(
    "name", ["gini", "entropy", pytest.param("error", marks=pytest.mark.thorough)]
)
entropy = impurity_named("entropy")


def shortlist_for(name):
    return Shortlist(MASSES[CRITERIA[name].impurity], CRITERIA[name].is_ratio, error=0, margin=0)


def weight_of(counts):
    return sum(map(sum, counts))


def small_tables():
    """Two children with 2 or 3 classes and any cells empty, and three children with 2 classes."""
    return [*tables_with_zeros(2, 2), *tables_with_zeros(2, 3), table(3, 2)]


def losses(kept, counts, node, aside=0):
    """The loss of a table, by each route that the search has to it."""
    cells, aside = list(map(node.wholes, counts)), node.whole(aside)
    yield kept.loss(cells, aside)
    if len(counts) == 2:
        yield kept.cut_loss(parent_of(cells), aside)(cells[0])


def is_within_e(node, number):
    """With two roundings to spare, for adding the margin. An int is exact, and at most W."""
    loss = node.number(number)
    loss = node.whole(node.weight) if loss.roundings is None else loss
    return is_nonnegative(node.allowed_error - loss.error(further=2))


@pytest.mark.clause("FAST-2", "FAST-3")
@each_impurity
def test_a_loss_is_the_gain_negated_to_within_e(name):
    """For all whole weights, in tables of two children with 2 or 3 classes and any cells empty,
    and of three children with 2 classes: each formula for the loss is exactly −Δ times the weight,
    and in doubles it is within E of that. The error's loss is an integer, with no rounding."""
    for counts in small_tables():
        for case in cases():
            gained = weight_of(counts) * criteria.gain(counts, impurity_named(name, case))
            with node_of_weight(weight_of(counts), case) as node:
                for loss in losses(shortlist_for(name), counts, node):
                    assert case.shows_zero(node.number(loss).exact + gained)
                    assert name != "error" or node.number(loss).roundings is None
                    assert is_within_e(node, loss)


@pytest.mark.clause("FAST-8", "FAST-3")
def test_each_step_of_a_sweep_is_the_gini_loss_to_within_e():
    """For all whole weights, with 3 classes of two records each, moved left in turn: every step
    gives exactly −Δ times the weight, in doubles it is within E of that, and its two integers
    are that gain as a ratio."""
    moves = list(zip([0, 1, 0, 2, 1, 2], positive("w", 6), strict=True))

    def counts_of(some):
        return [sum(weight for label, weight in some if label == c) for c in range(3)]

    totals = counts_of(moves)
    for case in cases():
        with node_of_weight(sum(totals), case) as node:
            records = [(i, label, node.whole(weight)) for i, (label, weight) in enumerate(moves)]
            steps = list(gini_steps(node.wholes(totals), records))
            assert [last for _, last, _, _ in steps] == [0, 1, 2, 3, 4]
            for loss, last, top, bottom in steps:
                counts = [counts_of(moves[: last + 1]), counts_of(moves[last + 1 :])]
                gained = sum(totals) * criteria.gain(counts, criteria.gini)
                assert is_zero(loss.exact + gained)
                assert is_nonnegative(sum(totals) - gained)  # and no gain is negative
                assert is_within_e(node, Number(node, loss.exact, sum(totals), loss.roundings))
                assert is_zero(top.exact / bottom.exact - gained)


@pytest.mark.clause("FAST-3")
@pytest.mark.parametrize("name", ["gini", "entropy"])
def test_more_classes_bring_no_more_error(name):
    """For all whole weights, in tables of two children with 4 or 8 classes, each loss is within E,
    and takes as many roundings in a row as with 3 classes."""
    roundings = []
    for counts in (table(2, c) for c in (3, 4, 8)):
        roundings.append([])
        for case in cases():
            with node_of_weight(weight_of(counts), case) as node:
                for loss in losses(shortlist_for(name), counts, node):
                    roundings[-1].append(loss.roundings)
                    assert is_within_e(node, loss)
    assert roundings[0] == roundings[1] == roundings[2]


@pytest.mark.clause("FAST-2", "FAST-3", "MISS-2")
def test_a_ratios_loss_is_a_quotient_of_two_masses_each_within_e():
    """For all whole weights, in tables of two children with 2 or 3 classes, with or without weight
    set aside: each formula for the loss is exactly the gain ratio negated, and in doubles its
    numerator and its denominator are each within E."""
    for counts, aside in ((table(2, c), a) for c in (2, 3) for a in (0, *positive("aside", 1))):
        formula = "split_information" if aside else "gain_ratio"
        with mock.patch.object(criteria, formula, partial(getattr(criteria, formula), log2=log2)):
            score = Criterion("ratio", entropy, is_ratio=True).score(counts, aside)
        for case in cases():
            with node_of_weight(weight_of(counts) + aside, case) as node:
                for top, bottom in losses(shortlist_for("gain_ratio"), counts, node, aside):
                    information = mass(entropy, [*map(sum, counts), aside])
                    assert is_zero(bottom.exact - information)
                    assert is_zero(top.exact + score * information)
                    assert is_within_e(node, top)
                    assert is_within_e(node, bottom)


def shortlists(criterion):
    """(The shortlist, E, the lightest row's weight, its node) wherever the package makes one."""
    lightest, rest = positive("w", 2)
    for case in cases():
        with node_of_weight(lightest + rest, case) as node:
            counts = node.wholes([lightest, rest])
            records = SimpleNamespace(scaled_counts=counts, weights=counts, rows=[0])
            if (kept := Shortlist.at(records, criterion, 0)) is not None:
                yield kept, node.allowed_error, lightest, node


@pytest.mark.clause("FAST-3")
def test_the_margin_covers_two_errors():
    """For all weights, the margin for a gain is 2E. So of two losses that are each within E, the
    truly lower is never discarded."""
    ((kept, error, _, _),) = shortlists(criteria.GINI)
    assert is_zero(kept.margin.exact - 2 * error)


@pytest.mark.clause("FAST-3", "FAST-6")
def test_the_margin_covers_the_errors_of_two_ratios():
    """For all weights: ratios are shortlisted only if the lightest row has w > 4E, and with the
    margin 8E/w. A split's mass S is at least 2w, so a ratio of at most 1 is off by 2E/(S − E) and
    some roundings. The margin covers two such errors, and times S it also covers one of them and
    the 2E of a block's bound."""
    ((kept, error, lightest, node),) = shortlists(GAIN_RATIO)
    (greater, lesser), margin = node.compared[-1], kept.margin.exact
    assert is_zero(greater.exact - lesser.exact - (lightest - 4 * error))
    assert is_zero(margin - 8 * error / lightest)
    assert is_zero(mass(entropy, [lightest, lightest]) - 2 * lightest)  # and masses only grow
    assert is_nonnegative(error / lightest - 256 * U)  # so E/w covers all the roundings
    e, above, beyond = positive("e", 3)
    w = 4 * e + above
    split_mass = 2 * w + beyond
    off = 2 * e / (split_mass - e) + e / w
    assert is_positive(8 * e / w - 2 * off)
    assert is_positive((8 * e / w - off) * split_mass - 2 * e)


@pytest.mark.clause("FAST-1")
def test_no_split_beats_a_perfect_one():
    """For all tables of 2 or 3 children and 3 classes, with any cells empty: if `is_perfect`, the
    gain is the parent's whole impurity and the gain ratio is 1, which are their upper limits."""
    tables = [t for k in (2, 3) for t in tables_with_zeros(k, 3) if all(map(any, t))]
    perfect = [counts for counts in tables if Split(0, (), counts, ()).is_perfect]
    assert perfect
    for counts in perfect:
        assert is_zero(criteria.gain_ratio(counts, log2) - 1)
        for name in ("gini", "entropy", "error"):
            assert all(
                is_zero(criteria.child_impurity(counts, impurity_named(name, case)))
                for case in cases()
            )


@pytest.mark.clause("FAST-5")
def test_a_cut_in_a_box_is_a_mean_of_the_corners():
    """For all weights of two classes, both children of any cut in a box are the same weighted mean
    of those of its four corners. So a concave loss is least at a corner; and if the ratio's loss
    is above some t < 0 at each corner, the concave loss − t·S shows that it is so inside."""
    (a, b), (x, y), (p, q) = table(3, 2)  # before the box, in it on the left, and on the right
    shares = {(0, 0): p * q, (1, 0): x * q, (0, 1): p * y, (1, 1): x * y}
    corners = {(i, j): sympy.Matrix([a + i * (x + p), b + j * (y + q)]) for i, j in shares}
    mean = sum((shares[at] * corners[at] for at in shares), sympy.zeros(2, 1))
    assert all(map(is_zero, mean / sum(shares.values()) - sympy.Matrix([a + x, b + y])))


@pytest.mark.clause("FAST-6")
def test_a_child_is_a_mean_of_the_blocks_extremes():
    """For all weights of 2 to 4 classes, a child P + x that takes part of a block of weight b is
    the mean of P and each P + b·e_c, with the shares x_c/b. By concavity its mass is at least that
    mean of their masses, and adding the other child's gives the bound."""
    for before, taken, left_over in (map(sympy.Matrix, table(3, c)) for c in (2, 3, 4)):
        b, units = sum(taken) + sum(left_over), sympy.eye(len(before))
        mean = sum(left_over) / b * before
        for c, weight in enumerate(taken):
            mean += weight / b * (before + b * units[:, c])
        assert all(map(is_zero, mean - before - taken))


@pytest.mark.clause("FAST-3", "FAST-6")
def test_a_block_is_discarded_by_its_bound_to_within_e():
    """For entropy, and all positive whole weights of 3 classes before, in and after a
    block: `is_hopeless` compares the cutoff with exactly the bound of FAST-6 less the parent's
    mass, and in doubles that comparison is off by at most E."""
    before, block, after = counts = table(3, 3)
    b, cutoff = sum(block), sympy.Symbol("cutoff", real=True)

    def rise(side, c):
        grown = [n + b if i == c else n for i, n in enumerate(side)]
        return mass(entropy, grown) - mass(entropy, side)

    compared = 0
    for case in cases():
        with node_of_weight(weight_of(counts), case) as node:
            kept, totals = shortlist_for("entropy"), node.wholes(parent_of(counts))
            kept.cutoff = Number(node, cutoff, node.weight * BITS, 0)
            records = SimpleNamespace(
                scaled_counts=totals, by_class=range(3), size=0, scale=1, weights=None
            )
            low, high = node.wholes(before), node.wholes(map(add, before, block))
            scan, end = Scan(records, Dialect(), kept), kept.cutoff
            before_it = len(case.taken)
            is_discarded = scan.is_hopeless(None, low, end, high, end)
            if not is_discarded or len(case.taken) < before_it + 8:
                continue  # it keeps the block, or the masses outside it are enough
            added, room = node.compared[-1]
            assert is_nonnegative(node.allowed_error - added.error() - room.error())
        sides = [after if is_cheaper else before for is_cheaper in case.taken[-4:-1]]
        bound = mass(entropy, before) + mass(entropy, after)
        bound += sum(block[c] / b * rise(sides[c], c) for c in range(3))
        assert is_zero(added.exact - room.exact - bound + mass(entropy, parent_of(counts)) + cutoff)
        compared += 1
    assert compared == 2**3


@pytest.mark.clause("FAST-6")
def test_the_errors_bound_is_an_integer_that_no_division_beats():
    """By enumeration of 3 classes with up to 2 records each before and in a block, and up to 1
    after it: under the error, `error_rise` is an integer, and no way of dividing the block's
    records adds less."""
    few, fewer = (list(product(range(most + 1), repeat=3)) for most in (2, 1))
    for before, block, after in product(few, few[1:], fewer):
        bound = error_rise(before, block, after)
        assert isinstance(bound, int)
        for taken in product(*(range(count + 1) for count in block)):
            left = list(map(add, before, taken))
            right = [q + b - x for q, b, x in zip(after, block, taken, strict=True)]
            assert (
                error_mass(left) + error_mass(right)
                >= error_mass(before) + error_mass(after) + bound
            )
