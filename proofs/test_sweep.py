"""The oracle's sweep, and the floats that it and the search of partitions shortlist by.

Their own functions run on the numbers of rounding.py. Each result then has an exact value, which is
compared with the criteria, and a bound on its error, which is compared with SWEEP-3's e.
"""

import ast
import inspect
import math
from functools import cache
from types import SimpleNamespace
from unittest import mock

import pytest
import sympy

import exactree as et
from exactree import criteria
from exactree.capacity import MAX_ROWS
from exactree.criteria import CRITERIA, GAIN_RATIO, GINI, Criterion, parent_of
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.oracle import bars, statistics
from exactree.oracle.bars import Bars, squares_of
from exactree.oracle.statistics import ClassWeights
from exactree.oracle.sweep import Sweep
from exactree.partitions import sides
from exactree.splits import candidates
from exactree.tree import Hyperplane, Normal, ToChild, partition
from proofs.rounding import BITS, Node, Number, Sum, U
from proofs.small import data_sets
from proofs.symbolic import (
    cases,
    impurity_named,
    is_nonnegative,
    is_positive,
    is_zero,
    mass,
    positive,
    table,
)
from proofs.test_every_search import HUGE, assert_equivalent, defined, every_terms
from proofs.test_mutants import holds, mutants

thorough = pytest.mark.thorough
entropy = impurity_named("entropy")


def allowed_error(rows):
    """e, from the package, for a node of n rows and a weight of B bits."""
    weight = SimpleNamespace(bit_length=lambda: BITS)
    return sympy.nsimplify(sympy.expand(criteria.rough_error(rows, weight) / U), rational=True) * U


def is_within_e(number, rows, scale=1):
    """By `test_the_bound_covers_these_roundings`, at a node of at least so many rows."""
    return number.roundings <= 12 * rows + 32 and is_nonnegative(4 * BITS * scale - number.size)


@pytest.mark.clause("SWEEP-3", "SPLIT-14")
def test_the_bound_covers_these_roundings():
    """For any n rows and B bits, e exceeds the error of 12n + 32 roundings on a size of 4B, and
    of the (15n + 150)uB that a running entropy can gather. In both cases 64uB is left, for the few
    operations by which a score is scaled and set against a margin."""
    (rows,) = positive("n", 1)
    for error in ((12 * rows + 32) * U * 5 * BITS, (15 * rows + 150) * U * BITS):
        assert is_nonnegative(allowed_error(rows) - error - 64 * U * BITS)


def moves(labels, classes):
    """Rows of these classes and any weights, and the table after each. Every class has more."""
    weights, rest = positive("w", len(labels)), positive("rest", classes)

    def counts(stop):
        moved = list(zip(labels[:stop], weights, strict=False))
        return [sum(w for label, w in moved if label == c) for c in range(classes)]

    totals = parent_of([counts(len(labels)), rest])
    lefts = [counts(stop) for stop in range(1, len(labels) + 1)]
    tables = [[left, [t - x for t, x in zip(totals, left, strict=True)]] for left in lefts]
    return [*labels, 0], weights, totals, tables


SWEEPS = [((0, 1), 2), pytest.param((0, 1, 2, 0), 3, marks=thorough)]


@pytest.mark.clause("SWEEP-2", "SWEEP-3")
@pytest.mark.parametrize(("labels", "classes"), SWEEPS)
def test_the_running_gini(labels, classes):
    """For all whole weights of 2 classes (thorough: 3, and a move from any state): each score is
    exactly the gain times W, and takes three roundings in a row, whatever came before."""
    order, weights, totals, tables = moves(labels, classes)
    node = Node(sum(totals))
    gains = statistics.gini_gains(order, node.wholes(weights), node.wholes(totals))
    for gain, counts in zip(gains, tables, strict=True):
        assert is_zero(gain.exact - node.weight * criteria.gain(counts, criteria.gini))
        assert gain.roundings == 3
        assert is_within_e(gain, 2, node.weight)


class Rows:
    """A node's records, with weights that are symbols."""

    def __init__(self, labels, weights):
        self.weights, self.size = weights, len(weights)
        self.by_class = {c: [r for r, y in enumerate(labels) if y == c] for c in sorted({*labels})}
        self.scaled_counts = [sum(weights[row] for row in rows) for rows in self.by_class.values()]

    def __len__(self):
        return self.size


@thorough
@pytest.mark.clause("SWEEP-2", "SWEEP-3")
@pytest.mark.parametrize("labels", [(0, 1), (0, 1, 0)])
def test_the_running_error(labels):
    """For all whole weights of 2 classes, each score is exactly the gain times W, and is a whole
    number until it is converted."""
    order, weights, totals, tables = moves(labels, 2)
    for step, counts in enumerate(tables):
        for case in cases():
            node = Node(sum(totals), case)
            moved = node.wholes(weights[: step + 1])
            with mock.patch.object(statistics, "float", lambda whole: whole, create=True):
                gain = statistics.error_gains(order, moved, node.wholes(totals))[-1]
            expected = node.weight * criteria.gain(counts, impurity_named("error", case))
            assert gain.roundings is None
            assert case.shows_zero(gain.exact - expected)


@pytest.mark.clause("SWEEP-2", "SWEEP-3")
@pytest.mark.parametrize(
    ("labels", "classes"), [((0, 1), 2), pytest.param((0, 1, 2, 0, 0, 1), 3, marks=thorough)]
)
def test_the_running_entropy(labels, classes):
    """For all whole weights of 2 classes (thorough: 3, and moves from any state): each score is
    exactly the gain times W. A class's term leaves the sum as the very float that entered it, so
    only two roundings of each move last, and after j moves the error is within (15j + 150)uWB."""
    order, weights, totals, tables = moves(labels, classes)
    weight, lasting = sum(totals), []
    with mock.patch.object(statistics, "log2", lambda x: Sum(weight, {sympy.expand(x): 1}, {})):
        gains = statistics.entropy_gains(order, weights, totals)
    for moved, (gain, counts) in enumerate(zip(gains, tables, strict=True), 1):
        assert is_zero(gain.exact - weight * criteria.gain(counts, entropy))
        assert is_nonnegative((15 * moved + 150) * weight - gain.error)
        if moved > classes:  # from here on, a move leaves no more behind than this
            lasting.append(len(gain.slips) - len(gains[moved - 2].slips))
            assert is_nonnegative(15 * weight - (gain.error - gains[moved - 2].error))
    assert set(lasting) <= {2}


def loop_of(function):
    """The source of a pass's move, of its test against the bar, and of the score that it notes."""
    body = ast.parse(inspect.getsource(function).replace(".0", "")).body[0].body
    *move, last = next(statement for statement in body if isinstance(statement, ast.For)).body
    (test, is_a_cut), (noted,) = last.test.values, last.body[0].value.args
    assert ast.unparse(is_a_cut) == "left < W"
    sides = [test.left, *test.comparators][:: {ast.GtE: 1, ast.LtE: -1}[type(test.ops[0])]]
    return ast.unparse(move), " - ".join(map(ast.unparse, sides)), ast.unparse(noted.elts[0])


def pass_for(totals, least, weights=None):
    """The pass that `Bars` sets up, and its arguments. Row 0 is of class 0, and S is kept whole."""
    by_class = dict.fromkeys(range(len(totals)))
    records = SimpleNamespace(scaled_counts=totals, weights=weights, by_class=by_class, rows=[0])
    node = SimpleNamespace(records=records, _labels=[0], unit=sum(totals))
    with (
        mock.patch.multiple(bars, create=True, float=lambda x: x, ulp=lambda x: x),
        mock.patch.object(sympy.Expr, "__mod__", return_value=0),
    ):
        made = Bars._sweep(node, least)
    names = dict(zip(inspect.signature(made.func).parameters, made.args, strict=False))
    return made.func, names | {"row": 0}


def is_same(a, b):
    return is_zero(a - b)


@pytest.mark.clause("SWEEP-4")
def test_the_bar_of_two_classes():
    """For all counts on either side: a move keeps D = aW − lA, a whole number; D² less its bar is
    the score less s, times Wlr/2; and the bar and the score each take at most 6 roundings, with
    no cancellation."""
    (before, right), (least,) = table(2, 2), positive("least", 1)
    for label in (0, 1):
        counts = [[n + int(c == label) for c, n in enumerate(before)], right]
        totals, left = parent_of(counts), sum(counts[0])
        function, names = pass_for(totals, least)
        W, (move, excess, found) = sum(totals), loop_of(function)
        names |= {"labels": [label], "D": before[0] * W - (left - 1) * totals[0], "left": left - 1}
        exec(move, names)
        D, score = counts[0][0] * W - left * totals[0], W * criteria.gain(counts, criteria.gini)
        assert is_same(names["D"], D)
        assert is_same(names["left"], left)
        names |= {"D": D, "left": left}
        assert is_same(eval(excess, names), (score - least) * W * left * sum(right) / 2)
        assert is_same(eval(found, names), score)
    node, (D,) = Node(W), positive("D", 1)
    names = {"D": node.double(D), "W": node.whole(W), "left": node.whole(left)}
    names["half"] = node.double(least) * node.double(W / 2)
    for number in eval(f"{excess}, {found}".replace(" - half", ", half"), names):
        assert number.roundings <= 6
        assert is_zero(number.size - number.exact)


@pytest.mark.clause("SWEEP-4")
@pytest.mark.parametrize("weight", [1, *positive("w", 1)])
@pytest.mark.parametrize("classes", [pytest.param(3, marks=thorough), 2])
def test_the_bar_of_many_classes(classes, weight):
    """For all whole weights on either side, of 2 classes (thorough: 3): Z starts right, a move
    keeps it and ΣL², WΣL² − lZ is the score less s, times lr, and the noted score is exact."""
    (before, right), (least,) = table(2, classes), positive("least", 1)
    counts = [[before[0] + weight, *before[1:]], right]
    totals = [*parent_of(counts), 0]  # an absent class keeps `of_two` away
    function, names = pass_for(totals, least, None if weight == 1 else [weight])
    W, (move, excess, found) = sum(totals), loop_of(function)
    S, score = least + squares_of(totals) / W, W * criteria.gain(counts, criteria.gini)

    def state(left):
        right = [total - count for total, count in zip(totals, [*left, 0], strict=True)]
        Z = squares_of(left) - squares_of(right) + S * sum(right)
        own = {"odd": [2 * n + 1 for n in left]} if weight == 1 else {"counts": list(left)}
        return {"squares": squares_of(left), "Z": Z, "left": sum(left), **own}

    assert is_zero(names["Z"] - state([0] * classes)["Z"])
    exec(move, names := names | state(before))
    for name, value in (after := state(counts[0])).items():
        assert all(map(is_same, sympy.flatten([names[name]]), sympy.flatten([value])))
    assert is_zero(eval(excess, names | after) - (score - least) * sum(counts[0]) * sum(right))
    assert is_zero(eval(found, names | after) - score)


@pytest.mark.clause("SWEEP-4")
@pytest.mark.parametrize("function", [bars.of_many, bars.of_weighted])
def test_the_roundings_of_many_classes(function):
    """Nothing reaches an S above W. Below it, each sum and each step is a multiple of ulp(4W²) ≤ 1
    and at most 2W² in size, so a double holds it. Rounding keeps the order of WΣL² and lZ. The
    score, whose ΣL² − Z is ΣR² − Sr, takes at most 6 roundings on a size of 5W, and is within e."""
    assert math.ulp(4.0 * bars.MAX_WEIGHT**2) == 1
    assert MAX_ROWS <= bars.MAX_WEIGHT
    (left, right), (below, above) = table(2, 2), positive("part", 2)
    W, r = sum(left) + sum(right), sum(right)
    node, S = Node(W), W * below / (below + above)
    assert is_nonnegative(W - squares_of(left) / sum(left) - squares_of(right) / r)
    assert is_nonnegative(2 * W**2 - squares_of(left) - squares_of(right) - S * r)
    parent = node.double(squares_of(parent_of([left, right]))) / node.double(W)
    names = {"squares": node.double(squares_of(left)), "bar": node.double(S) - parent}
    names["rest"] = Number(node, squares_of(right) - S * r, squares_of(right) + S * r, 0)
    names |= {"W": node.whole(W), "left": node.whole(sum(left))}
    found = eval(loop_of(function)[2].replace("squares - Z", "rest"), names)
    assert found.roundings <= 6
    assert is_nonnegative(5 * W - found.size)
    assert is_within_e(found, 2, W)


@pytest.mark.clause("SWEEP-2", "SWEEP-3", "MISS-2")
@pytest.mark.parametrize("shape", [(2, 2), pytest.param((3, 2), marks=thorough)])
@pytest.mark.parametrize("aside", [0, *positive("aside", 1)])
def test_the_gini_of_a_table(shape, aside):
    """For all whole weights of 2 classes and 2 children (thorough: 3), with weight set aside or
    not: the score is exactly Gini's times W, and takes a rounding for each child, and one more."""
    counts = table(*shape)
    node = Node(sum(map(sum, counts)) + aside)
    records = SimpleNamespace(scaled_counts=None if aside else node.wholes(parent_of(counts)))
    split = SimpleNamespace(table=list(map(node.wholes, counts)), aside=aside)
    found = Bars.score(SimpleNamespace(records=records), split)
    assert is_zero(found.exact - node.weight * GINI.score(counts, aside))
    assert found.roundings == len(counts) + 1
    assert is_within_e(found, len(counts), node.weight)


@thorough
@pytest.mark.clause("SWEEP-5")
def test_the_least_lead():
    """For all whole weights of 2 classes: the difference of two cuts' scores, times their four
    sides' weights, is a polynomial with whole coefficients. So it is 0 or at least 1; and the
    unknown cut's lr is at most W²/4."""
    (a, b), (c, d) = table(2, 2)
    x, y = positive("x", 2)
    own, other = [[a + x, b], [c, d + y]], [[a, b + y], [c + x, d]]
    W, sizes = sum(map(sum, own)), [sum(side) for side in own + other]
    lead = W * (criteria.gain(other, criteria.gini) - criteria.gain(own, criteria.gini))
    assert sympy.Poly(sympy.cancel(lead * math.prod(sizes))).domain == sympy.ZZ
    assert is_zero(W**2 / 4 - sizes[2] * sizes[3] - (sizes[2] - sizes[3]) ** 2 / 4)
    root = Records.of(et.as_dataset([[0], [1], [2]], [0, 1, 0], [2, 3, 5]))
    (split, _) = candidates(root, Normal.along(0), Dialect())
    assert Bars.of(root, GINI).least_lead(split) == 1 / (2 * 8 * 10**2 / 4)


def rough(criterion, counts, aside, case):
    """`Criterion.rough` on symbols."""
    node = Node(sum(map(sum, counts)) + aside, case)
    names = {"float": node.float, "math": SimpleNamespace(log2=node.log2)}
    with mock.patch.multiple(criteria, create=True, **names):
        return criterion.rough(list(map(node.wholes, counts)), node.whole(aside))


SHAPES = [(2, 2), pytest.param((2, 3), marks=thorough), pytest.param((3, 2), marks=thorough)]


@pytest.mark.clause("SWEEP-3", "MISS-2")
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("name", ["gini", "entropy", pytest.param("error", marks=thorough)])
def test_a_rough_gain_is_within_e(name, shape):
    """For all whole weights of two children and 2 classes (thorough: 3 of either), with weight set
    aside: `rough` is exactly the score, and in doubles it is within e."""
    counts, (aside,) = table(*shape), positive("aside", 1)
    for case in cases():
        gain = rough(CRITERIA[name], counts, aside, case)
        score = Criterion(name, impurity_named(name, case)).score(counts, aside)
        assert case.shows_zero(gain.exact - score)
        assert is_within_e(gain, max(shape))


@thorough
@pytest.mark.clause("SWEEP-3")
@pytest.mark.parametrize("name", ["gini", "entropy"])
def test_each_further_class_or_child_adds_few_roundings(name):
    """For c classes and k children with c + k up to 8, the longest chain of roundings runs through
    a child, with 8c + 3k + 10 of them, or through the parent, with 5c + 6k + 5; entropy takes one
    more. Both c and k are at most n, so this is within the 12n + 32 that e allows."""
    for c, k in [(2, 2), (3, 2), (5, 2), (3, 3), (5, 3), (2, 4), (2, 5), (3, 5), (2, 6)]:
        longest = max(8 * c + 3 * k + 10, 5 * c + 6 * k + 5) + (name == "entropy")
        assert rough(CRITERIA[name], table(k, c), 0, None).roundings == longest


@pytest.mark.clause("SWEEP-3", "GAIN-3", "MISS-2")
def test_a_ratio_is_a_quotient_of_two_numbers_within_e():
    """For all whole weights of two children and 2 classes, with weight set aside: `rough` and the
    sweep both divide the gain by exactly the split information, which in doubles is within e."""
    counts, (aside,) = table(2, 2), positive("aside", 1)
    left, right = map(sum, counts)
    node, information = Node(left + right + aside), entropy([left, right, aside])
    top, bottom = rough(GAIN_RATIO, counts, aside, None)
    assert is_zero(top.exact - Criterion("gain", entropy).score(counts, aside))
    assert is_within_e(top, 3)

    rows = Rows([0, 0, 0], node.wholes([left, right, aside]))  # the last has no value
    gains = {criteria.entropy: lambda *_: [top]}
    with mock.patch.multiple(statistics, log2=node.log2, GAINS=gains):
        ((same, swept),) = ClassWeights(rows, GAIN_RATIO, 0).scores([0, 1])
    assert same is top
    for divisor in (bottom, swept):
        assert is_zero(divisor.exact - information)
        assert is_within_e(divisor, 3)


@pytest.mark.clause("SWEEP-3")
def test_the_error_of_a_ratio():
    """A split information S is at least 2w/W, for the lightest row's w. Where w > 8eW, a ratio of
    at most 1 whose two parts are each within e is within 2e/(S − e), which is under half of 8eW/w.
    The package uses those very figures."""
    e, above, beyond, light = positive("e", 4)
    assert is_zero(mass(entropy, [light, light]) - 2 * light)  # and masses only grow
    share = 8 * e + above
    assert is_positive(4 * e / share - 2 * e / (2 * share + beyond - e))
    for heavy, is_proved in [(2**35, True), (2**36, False)]:
        root = Records.of(et.as_dataset([[0], [1]], [0, 1], [3, heavy * 3]))
        weight = 3 + heavy * 3
        error = weight * criteria.rough_error(2, weight)
        assert ClassWeights.of(root, criteria.ENTROPY).error == error
        statistic = ClassWeights.of(root, GAIN_RATIO)
        assert (statistic is not None) == (8 * error < 3) == is_proved
        assert not is_proved or statistic.error == 8 * error / 3 * weight


@pytest.mark.clause("SPLIT-14")
@pytest.mark.parametrize("name", ["gini", "entropy", "error"])
@pytest.mark.parametrize(
    "classes", [2, pytest.param(3, marks=thorough), pytest.param(4, marks=thorough)]
)
def test_a_mass_of_the_partitions(name, classes):
    """For all whole weights of 2 classes (thorough: up to 4): each mass is exactly the impurity
    times the share of the node, with at most c + 12 roundings on a size of 2B times that share.
    A gain or a bound adds up the parent and at most n disjoint parts, so it is within e."""
    counts, (others,) = positive("n", classes), positive("others", 1)
    assert sides.MASSES[CRITERIA[name].impurity]([0] * classes, 1) == 0
    for case in cases():
        node, share = Node(sum(counts) + others, case), sum(counts) / (sum(counts) + others)
        with mock.patch.object(sides, "log2", node.log2):
            found = sides.MASSES[CRITERIA[name].impurity](
                node.wholes(counts), node.whole(node.weight)
            )
        assert case.shows_zero(found.exact - share * impurity_named(name, case)(counts))
        assert found.roundings <= classes + 12
        assert is_nonnegative(2 * BITS * share - found.size)


PROOFS = {
    statistics.gini_gains: lambda: test_the_running_gini((0, 1, 0), 2),
    statistics.entropy_gains: lambda: test_the_running_entropy((0, 1, 0), 2),
    statistics.error_gains: lambda: test_the_running_error((0, 1)),
    sides.gini_mass: lambda: test_a_mass_of_the_partitions("gini", 2),
    sides.entropy_mass: lambda: test_a_mass_of_the_partitions("entropy", 2),
    sides.error_mass: lambda: test_a_mass_of_the_partitions("error", 2),
}


@thorough
@pytest.mark.parametrize("formula", PROOFS, ids=lambda formula: formula.__name__)
def test_each_change_to_a_running_score_or_a_mass_fails_its_proof(formula, monkeypatch):
    assert holds(PROOFS[formula])
    changed = list(mutants(formula))
    assert changed
    for source, code in changed:
        monkeypatch.setattr(formula, "__code__", code)
        assert not holds(PROOFS[formula]), f"no proof objects to\n{source}"


@pytest.fixture
def _remembered_scores(monkeypatch):
    monkeypatch.setattr(Criterion, "score", cache(Criterion.score))


@pytest.mark.clause("SWEEP-1", "SWEEP-2", "SWEEP-3")
@pytest.mark.usefixtures("_remembered_scores")
@pytest.mark.parametrize(
    ("rows", "weights"),
    [(4, (1,)), pytest.param(6, (1,), marks=thorough), pytest.param(4, (1, HUGE), marks=thorough)],
)
def test_the_sweep_on_every_column(rows, weights):
    """By enumeration of every column of up to 4 rows and 3 classes, with ties and missing values
    (thorough: 6 rows, and 4 that each weigh 1 or 2⁷⁰ + 1): the sweep keeps every optimal split of
    the definition, in its order, for each criterion, rule for missing values and `min_leaf` ≤ 2."""
    for X, y, w in data_sets(rows, [[*range(rows), None]], 3, weights):
        root = Records.of(et.as_dataset(X, y, w))
        for rules in every_terms(root):
            assert_equivalent(Sweep(root), *defined(root, rules))


@pytest.mark.clause("SWEEP-1")
@pytest.mark.usefixtures("_remembered_scores")
@pytest.mark.parametrize("rows", [3, pytest.param(5, marks=thorough)])
def test_the_order_that_a_child_inherits(rows):
    """By enumeration of two columns, with 2 and 3 values, and 2 classes in up to 3 rows (thorough:
    5): the same holds at the root, and in both children of the first column's cut."""
    test, rules = Hyperplane(Normal.along(0), 0), Dialect()
    for X, y, _ in data_sets(rows, [range(2), [*range(3), None]], 2):
        sweep = Sweep(root := Records.of(et.as_dataset(X, y)))
        assert_equivalent(sweep, *defined(root, rules))
        for child in sweep.descend([part for part in partition(root, test, ToChild(0)) if part]):
            assert_equivalent(child, *defined(child.records, rules))
