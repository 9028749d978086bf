"""Learners that draw columns or thresholds, against a plain learner and a brute force."""

import itertools
import math
import random
from dataclasses import replace
from fractions import Fraction as F

import pytest

import exactree as et
from exactree.builder import build_tree, cut, leaf
from exactree.oracle import Subject, audit_subjects
from exactree.oracle.fairness import chance_of_missing


def mass(labels):
    return len(labels) - F(sum(labels.count(c) ** 2 for c in set(labels)), len(labels))


def cuts(rows, column, least=1):
    """The children's Gini mass at each threshold; None where a child is too small."""
    for threshold in sorted({x[column] for x, _ in rows})[:-1]:
        sides = [[c for x, c in rows if (x[column] <= threshold) == low] for low in (True, False)]
        yield (sum(map(mass, sides)) if min(map(len, sides)) >= least else None), threshold


def majority(rows):
    labels = [c for _, c in rows]
    return max(labels, key=labels.count)


def grown(rows, draw, says=False, depth=99):
    """A Gini tree whose nodes search the columns that `draw` gives."""
    if len({c for _, c in rows}) == 1 or not depth:
        return leaf(majority(rows))
    columns = draw()
    offered = columns if says else None
    found = [(left, j, t) for j in columns for left, t in cuts(rows, j)]
    if not found:
        return leaf(majority(rows), offered=offered)
    _, j, t = min(found)
    sides = [[(x, c) for x, c in rows if (x[j] <= t) == low] for low in (True, False)]
    return cut(j, t, *(grown(side, draw, says, depth - 1) for side in sides), offered=offered)


def table(source, size, width, values):
    return [
        ([source.randrange(values) for _ in range(width)], i % 2 if i < 2 else source.randrange(2))
        for i in range(size)
    ]


def audited(sketch, rows, **options):
    X, y = map(list, zip(*rows, strict=True))
    return et.audit(build_tree(sketch, X, y), X, y, **options)


def clauses(report):
    return [(finding.verdict, finding.clause) for finding in report.findings]


def stumps(rows, width):
    """Each stump with the mass that it leaves, and the lone leaf with an infinite one."""
    yield leaf(majority(rows)), None, math.inf
    for j in range(width):
        for left, t in cuts(rows, j):
            sides = [[(x, c) for x, c in rows if (x[j] <= t) == low] for low in (True, False)]
            yield cut(j, t, *(leaf(majority(side)) for side in sides)), (j, t), left


@pytest.mark.clause("DRAW-2", "DRAW-4")
@pytest.mark.parametrize("is_random", [False, True])
@pytest.mark.parametrize(
    "seed", [*range(12), *(pytest.param(s, marks=pytest.mark.thorough) for s in range(12, 200))]
)
def test_a_stump_is_legal_just_if_some_draw_gives_it(seed, is_random):
    source = random.Random(seed)
    rows, size, least = table(source, 7, 4, 3), source.randint(1, 4), source.choice([1, 1, 2, 3])
    offers = []  # for each column, each thing that it can offer once it is drawn
    for j in range(4):
        every = [(math.inf if m is None else m, (j, t)) for m, t in cuts(rows, j, least)]
        best = [offer for offer in every if offer[0] == min(every)[0]]
        offers.append((every if is_random else best) or [(math.inf, None)])
    legal = {
        test if left < math.inf else None
        for draw in itertools.combinations(offers, size)
        for made in itertools.product(*draw)
        for left, test in made
        if left == min(left for left, _ in made)
    }
    options = {"max_features": size, "min_leaf": least, "random_thresholds": is_random}
    for sketch, test, _ in stumps(rows, 4):
        verdict = audited(sketch, rows, max_depth=1, **options).verdict
        assert verdict == ("conforms" if test in legal else "violates"), test


@pytest.mark.clause("DRAW-1")
def test_a_node_that_says_what_it_drew_is_judged_on_just_that():
    # Column 0 is perfect, column 1 leaves a mass of 4/3, and column 2 of 2.
    rows = [([0, 0, 0], 0), ([0, 0, 1], 0), ([1, 0, 0], 1), ([1, 1, 1], 1)]

    def found(offered, size=2):
        stump = cut(1, 0.5, leaf(0), leaf(1), offered=offered)
        return clauses(audited(stump, rows, max_depth=1, max_features=size))

    assert found([1, 2]) == found(["x2", "x1"]) == found(None) == []
    assert found([0, 1]) == found([0, 1, 2], size=7) == [("violates", "GAIN-4")]
    for wrong in ([1], [1, 1], [0, 2], [0, 1, 2]):
        assert found(wrong) == [("violates", "DRAW-1")]
    assert found([1, 2], size=None) == [("violates", "DRAW-1")]  # only the user narrows an audit
    assert clauses(audited(leaf(0, offered=[2]), rows, max_features=1)) == [("violates", "HUNT-6")]


@pytest.mark.clause("DRAW-2")
def test_a_draw_of_constant_columns_stops_a_node_unless_the_learner_draws_on():
    rows = [([0, 5, 5], 0), ([1, 5, 5], 1)]
    assert audited(leaf(0), rows, max_features=2).verdict == "conforms"
    assert audited(leaf(0), rows, max_features=3).verdict == "violates"
    assert audited(leaf(0), rows, max_features=2, dialect="sklearn").verdict == "violates"


@pytest.mark.clause("DRAW-2")
def test_a_rule_that_does_not_rank_columns_leaves_an_unknown_draw_undecided():
    rows = [([0, 0], 0), ([1, 0], 1)]
    stump = cut(0, 0.5, leaf(0), leaf(1))
    report = audited(stump, rows, max_features=1, threshold_criterion="entropy")
    assert clauses(report) == [("undecided", "DRAW-2")]


@pytest.mark.clause("DRAW-3")
def test_the_chance_of_missing_is_the_mean_over_all_draws():
    assert chance_of_missing([0, 0, 0] + [1] * 7, 4) == pytest.approx(35 / 210)  # C(7,4)/C(10,4)
    chances = [0.1, 0.5, 0.9, 1, 0.3]
    products = list(map(math.prod, itertools.combinations(chances, 3)))
    assert chance_of_missing(chances, 3) == pytest.approx(sum(products) / 10)


@pytest.mark.clause("DRAW-3")
def test_draws_that_each_could_be_fair_are_refuted_together():
    source = random.Random(0)
    rows, rules = table(source, 160, 6, 30), et.resolve("cart", max_features=2)
    fair = grown(rows, lambda: source.sample(range(6), 2))
    assert audited(fair, rows, max_features=2).verdict == "conforms"

    def poor(rows):
        """The second worst column, which one draw in fifteen would choose."""
        found = sorted((*min(cuts(rows, j)), j) for j in range(6) if list(cuts(rows, j)))
        if len({c for _, c in rows}) == 1:
            return leaf(majority(rows))
        _, t, j = found[-2:][0]
        return cut(
            j, t, *(poor([r for r in rows if (r[0][j] <= t) == low]) for low in (True, False))
        )

    X, y = map(list, zip(*rows, strict=True))
    forest = [Subject(build_tree(poor(rows), X, y), et.as_dataset(X, y), rules)] * 3
    assert clauses(audit_subjects(forest)) == [("violates", "DRAW-3")]


@pytest.mark.clause("DRAW-3")
def test_a_column_that_is_never_drawn_is_refuted():
    source = random.Random(1)
    rows = table(source, 200, 4, 1000)
    for width, expected in [(4, []), (3, [("violates", "DRAW-3")])]:
        tree = grown(rows, lambda width=width: source.sample(range(width), 2), says=True)
        assert clauses(audited(tree, rows, max_features=2)) == expected


def test_fit_refuses_rules_that_only_describe_another_learner():
    for options in ({"max_features": 1}, {"directions": "any"}, {"edges": "used"}):
        with pytest.raises(et.ExactreeError, match="describes a learner under audit"):
            et.fit([[0], [1]], [0, 1], **options)
    with pytest.raises(et.ExactreeError, match="impute describes"):
        et.fit([[0], [1]], [0, 1], dialect=replace(et.resolve("cart"), impute="mean"))
