"""The fast search's shortcuts in integers: packed rows, pairs, Gini's bound, and flat lines."""

from fractions import Fraction
from itertools import accumulate, combinations_with_replacement, product
from math import comb
from operator import add, sub

import pytest
import sympy

import exactree as et
from exactree import criteria
from exactree.data import Records
from exactree.fast import grid, packed
from exactree.fast.lines import Line
from exactree.fast.masses import stays_below
from proofs.symbolic import is_nonnegative, is_zero, positive, table


def gained(left, right):
    """Gini's gain times the weight, from the documents' formula."""
    if not (any(left) and any(right)):
        return 0
    return (sum(left) + sum(right)) * criteria.gain([left, right], criteria.gini)


def squares(values):
    return sum(value * value for value in values)


def fields_of(number, count, bits):
    assert 0 <= number < 1 << count * bits
    return [number >> bits * i & (1 << bits) - 1 for i in range(count)]


def joined(fields, bits):
    return sum(field << bits * i for i, field in enumerate(fields))


@pytest.mark.clause("FAST-9")
def test_each_packed_figure_rises_with_the_gain():
    """For all weights of 2 to 4 classes, ((n − k)ΣL² + kΣR²) / k(n − k) is the gain times n, plus
    a constant of the node; and for two, (na − kA)² / k(n − k) is the gain times n²/2."""
    for left, right in (table(2, c) for c in (2, 3, 4)):
        k, n, totals = sum(left), sum(left) + sum(right), list(map(add, left, right))
        many = ((n - k) * squares(left) + k * squares(right)) / (k * (n - k))
        assert is_zero(many - squares(totals) / n - gained(left, right))
        two = (n * left[0] - k * totals[0]) ** 2 / (k * (n - k))
        assert len(left) > 2 or is_zero(two - gained(left, right) * n / 2)


@pytest.mark.clause("FAST-9")
def test_the_figures_fit_their_fields_and_doubles_keep_their_order():
    """For all counts, |na − kA| ≤ k(n − k) and (n − k)ΣL² + kΣR² ≤ nk(n − k). Up to `MAX_ROWS`
    they so leave their fields' top bits clear, and unequal scores differ by more than rounding."""
    (a, b), (c, d) = table(2, 2)
    k, n = a + b, a + b + c + d
    assert all(is_nonnegative(k * (n - k) + s * (n * a - k * (a + c))) for s in (1, -1))
    left, right = table(2, 4)
    k, n = sum(left), sum(left) + sum(right)
    assert is_nonnegative(n * k * (n - k) - (n - k) * squares(left) - k * squares(right))
    widest = packed.MAX_ROWS**2 // 4  # of k(n − k), and so of a two-class score
    assert widest < 2**14
    assert packed.MAX_ROWS * widest < 2**23
    assert packed.MAX_ROWS < 2**8
    assert Fraction(1, widest**2) > Fraction(2 * widest, 2**53)


def assert_fields_are_the_figures(orders):
    """`orders` holds the classes of the same rows along each normal."""
    n, d, cells = len(orders[0]), len(orders), [label for order in orders for label in order]
    totals = [orders[0].count(c) for c in range(max(cells) + 1)]
    members = [bytes(label == c for label in cells) for c in range(len(totals))]
    lefts = [
        (k, [order[:k].count(c) for c in range(len(totals))])
        for order in orders
        for k in range(1, n + 1)
    ]
    two = packed.two_class_fields(members[0], totals[0], n, joined([1] * n * d, 16))
    assert fields_of(two, n * d, 16) == [abs(n * left[0] - k * totals[0]) for k, left in lefts]
    several = [(marks, total) for marks, total in zip(members, totals, strict=True) if total > 1]
    many = packed.many_class_fields(several, n, d, joined([1] * n * d, 24))
    assert fields_of(many, n * d, 24) == [
        (n - k) * squares(left) + k * squares(map(sub, totals, left)) for k, left in lefts
    ]


@pytest.mark.clause("FAST-9")
@pytest.mark.parametrize("rows", [5, pytest.param(8, marks=pytest.mark.thorough)])
def test_the_fields_hold_those_figures(rows):
    """By enumeration of every order of up to 5 rows (thorough: 8) of 4 classes, beside its reverse,
    and at `MAX_ROWS` with the most lopsided and the most varied classes: each field holds its
    cut's figure."""
    for order in (o for n in range(2, rows + 1) for o in product(range(4), repeat=n)):
        assert_fields_are_the_figures([order, order[::-1]])
    n = packed.MAX_ROWS
    for order in [*([0] * k + [1] * (n - k) for k in (1, n // 2, n - 1)), list(range(n))]:
        assert_fields_are_the_figures([order, order[::-1]])


@pytest.mark.clause("FAST-9")
@pytest.mark.parametrize("width", [2, 3])
def test_the_highest_field_at_each_place(width):
    """By enumeration of 1 to 5 normals, whose fields at one place take every mix of the least and
    the greatest values, with the opposite at the next: `highest` gives each place's maximum."""
    bits, top = 8 * width, 2 ** (8 * width - 1) - 1
    for d in range(1, 6):
        guards = joined([top + 1] * 2 * d, bits)
        for firsts in product([0, 1, top - 1, top], repeat=d):
            fields = joined([x for first in firsts for x in (first, top - first)], bits)
            assert packed.highest(fields, 2, d, guards, width) == (max(firsts), top - min(firsts))


@pytest.mark.clause("FAST-12")
def test_the_pairs_rise_with_the_gain_and_doubles_keep_their_order():
    """For all counts of 2 to 4 classes, P/k + Q/(n − k) is half the gain times n, plus a constant
    of the node, and is at most n/2. Within the grid's limits P and Q so fit 16 bits, and unequal
    scores differ by more than rounding."""
    for left, right in (table(2, c) for c in (2, 3, 4)):
        k, n, totals = sum(left), sum(left) + sum(right), list(map(add, left, right))
        P, Q = (sum(x * (x - 1) / 2 for x in side) for side in (left, right))
        assert is_zero(2 * (P / k + Q / (n - k)) + 2 - squares(totals) / n - gained(left, right))
        assert is_nonnegative(n / 2 - P / k - Q / (n - k))
    assert grid.PAIRED_PRODUCT <= 2 * 2**16  # twice the pairs is ΣT(T − 1), below n·max T
    assert Fraction(4, grid.PAIRED_ROWS**2) ** 2 > Fraction(grid.PAIRED_ROWS, 2**53)


def assert_pairs_are_counted(lefts, totals):
    """Each of `lefts` holds the class counts left of one cut."""
    root = Records.of(et.as_dataset([[i] for i in range(len(lefts) + 1)], [0] + [1] * len(lefts)))
    made = grid.Grid.of(root, {0: list(range(len(lefts) + 1))})
    sums = {c: joined(counts, 16) for c, counts in enumerate(zip(*lefts, strict=True))}
    rights = [list(map(sub, totals, left)) for left in lefts]
    expected = [tuple(sum(comb(x, 2) for x in side) for side in sides) for sides in (lefts, rights)]
    assert made.pairs(sums, totals) == expected


@pytest.mark.clause("FAST-12")
def test_the_fields_hold_those_pairs():
    """By enumeration of every cut of 3 classes of up to 4 rows, and of the largest classes that the
    limits allow, alone or together: each field holds its cut's pairs."""
    for totals in combinations_with_replacement(range(1, 5), 3):
        assert_pairs_are_counted(list(product(*(range(t + 1) for t in totals))), totals)
    for totals in ([361, 1], [256, 256], [64] * 32):
        assert sum(totals) * totals[0] <= grid.PAIRED_PRODUCT < (sum(totals) + 2) * (totals[0] + 1)
        assert_pairs_are_counted([[min(x, t) for t in totals] for x in range(362)], totals)


@pytest.mark.clause("FAST-10")
def test_the_steps_of_ginis_bound():
    """For all weights of 3 or 4 classes: the gain times n is n‖D‖² / k(n − k); a block's cut
    strays from its chord as the clause says, at each corner of the block's box, where that convex
    function is highest; and the two final inequalities are sums of squares."""
    for left, right in (table(2, c) for c in (3, 4)):
        k, n = sum(left), sum(left) + sum(right)
        lead = [a - k * (a + b) / n for a, b in zip(left, right, strict=True)]
        assert is_zero(gained(left, right) - n * squares(lead) / (k * (n - k)))
        # At a corner, some classes of the block go left whole and the others right.
        u, v, t = k, n - k, k / n
        stray = squares([(1 - t) * a for a in left]) + squares([t * b for b in right])
        assert is_zero(stray / (t * (1 - t)) - v / u * squares(left) - u / v * squares(right))
    # The heaviest class h is on the side u, say. Then ΣB² is at most hu there, and hv or v² at v.
    h, more, v = positive("h", 3)
    u, b = h + more, h + more + v
    assert is_zero(v / u * h * u + u / v * h * v - b * h)
    assert is_nonnegative(b**2 - h**2 - (v / u * h * u + u / v * v**2))
    x, y, p, q = positive("x", 4)  # with t = p² and 1 − t = q², up to a common factor
    assert is_zero(
        (q**2 * x + p**2 * y) ** 2 - 4 * x * y * (p * q) ** 2 - (q**2 * x - p**2 * y) ** 2
    )
    assert is_zero((p**2 + q**2) * (x**2 + y**2) - (p * x + q * y) ** 2 - (p * y - q * x) ** 2)
    start, end, n, t = sympy.symbols("start end n t")
    k = (1 - t) * start + t * end
    chord = (1 - t) * start * (n - start) + t * end * (n - end)
    assert is_zero(k * (n - k) - chord - t * (1 - t) * (end - start) ** 2)  # so it is concave


@pytest.mark.clause("FAST-10")
@pytest.mark.parametrize(
    "outside", [(0, 5), pytest.param((0, 1, 3, 12), marks=pytest.mark.thorough)]
)
def test_ginis_bound_never_hides_a_cut(outside):
    """By enumeration of 3 classes with up to 2 records each in a block, and 0 or 5 before and after
    it (thorough: 0, 1, 3 or 12): `stays_below` is false of the best gain in the block, and true
    of some higher bar unless the block is the whole node."""
    sides, known = list(product(outside, repeat=3)), {}
    blocks = list(combinations_with_replacement(range(3), 3))[1:]
    for before, block, after in product(sides, blocks, sides):
        totals, gains = tuple(map(sum, zip(before, block, after, strict=True))), []
        for taken in product(*(range(count + 1) for count in block)):
            if (key := (left := tuple(map(add, before, taken)), totals)) not in known:
                known[key] = float(gained(left, tuple(map(sub, totals, left))))
            gains.append(known[key])
        n = sum(totals)
        given = gains[0], gains[-1], sum(before), n - sum(after), max(block), n
        assert not stays_below(max(gains) * (1 - 2**-46), *given)
        assert stays_below(100 * n, *given) == any(before + after)


@pytest.mark.clause("FAST-11")
def test_no_cut_of_a_flat_line_gains():
    """By enumeration of two classes of up to 3 records, with 2 values and 2 weights: on a line that
    `is_flat`, each cut leaves the classes in the node's shares; and equal runs are flat."""
    records = list(product(range(2), (1, 2)))
    runs = [run for n in (1, 2, 3) for run in combinations_with_replacement(records, n)]
    for classes in product(runs, repeat=2):
        values = [[value for value, _ in run] for run in classes]
        sums = [list(accumulate((weight for _, weight in run), initial=0)) for run in classes]
        line = Line(0, None, values, sums)
        (a, b), (all_a, all_b) = line.left_of(line.cut_after(0)), line.left_of(line.end)
        assert a * all_b == b * all_a if line.is_flat() else classes[0] != classes[1]
