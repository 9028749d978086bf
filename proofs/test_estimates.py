"""Pruning's comparisons, the bootstrap and the interval, on symbols."""

import math
from itertools import product
from types import SimpleNamespace
from unittest import mock

import pytest
import sympy

import exactree as et
from exactree.data import sampling
from exactree.evaluation import bootstrap_632, wilson_limits
from exactree.pruning import Pessimistic, bounds, pessimistic_error, pessimistic_estimate
from exactree.pruning.bottom_up import choose
from exactree.pruning.weakest_link import link_strength
from proofs.symbolic import is_positive, is_zero, positive

N, z, p, step = sympy.symbols("N z p step", positive=True)


@pytest.mark.clause("PRUNE-2")
def test_the_two_forms_of_the_pessimistic_estimate():
    """For one to four leaves of any weights and errors, and any Ω: the sum over the leaves is
    (e(T) + Ω(T))/N, and it is what the pruner charges those leaves, over N."""
    omega = sympy.Symbol("omega", positive=True)
    for k in range(1, 5):
        n, e = positive("n", k), positive("e", k)
        estimate = pessimistic_estimate(list(zip(n, e, strict=True)), omega)
        assert is_zero(estimate - (sum(e) + k * omega) / sum(n))
        assert is_zero(estimate - pessimistic_error(sum(e), k, sum(n), omega))
        assert is_zero(estimate - sum(map(Pessimistic(omega).rule().leaf_cost, n, e)) / sum(n))


@pytest.mark.clause("PRUNE-1", "PRUNE-2")
def test_the_pessimistic_rule():
    """For all sizes, penalties Ω and numbers k of branches: a split that removes d errors changes
    the estimate by (Ω(k − 1) − d)/N, and the pruner keeps it exactly when d > Ω(k − 1)."""
    errors, leaves, omega, k, d = sympy.symbols("errors leaves omega k d", positive=True)
    before = pessimistic_error(errors, leaves, N, omega)
    after = pessimistic_error(errors - d, leaves + k - 1, N, omega)
    assert is_zero(after - before - (omega * (k - 1) - d) / N)
    assert is_zero(pessimistic_error(errors, 0, N, omega) - errors / N)
    rule = Pessimistic(omega).rule()
    for surplus, action in ((step, "keep"), (0, "replace"), (-step, "replace")):
        # A leaf's cost is affine in its errors, so it does not matter how the k leaves share them.
        each = (errors - omega * (k - 1) - surplus) / k
        as_subtree = sympy.expand(k * rule.leaf_cost(N / k, each))
        assert choose(rule.leaf_cost(N, errors), as_subtree, None, rule.slack) == action


@pytest.mark.clause("PRUNE-12")
def test_the_weakest_links_alpha():
    """For all risks and numbers of leaves, a subtree and its leaf cost the same at α = g(t). The
    leaf is cheaper at every higher α, and the subtree at every lower one."""
    risk, saved, added = positive("r", 3)
    for offset in (0, step, -step):
        alpha = link_strength(saved, added) + offset
        as_leaf, as_subtree = risk + saved + alpha, risk + alpha * (1 + added)
        assert is_zero(as_subtree - as_leaf - offset * added)


@pytest.mark.clause("PRUNE-12")
def test_joining_two_links_gives_a_mean_of_their_strengths():
    """For all risks and numbers of leaves, a branch that absorbs a stronger link gets a strength
    between the two. So one pass from the leaves up can take the links strongest first."""
    weak, few, many = positive("g", 3)
    joined = link_strength(weak * few + (weak + step) * many, few + many)
    assert is_positive(joined - weak)
    assert is_positive(weak + step - joined)


@pytest.mark.clause("PRUNE-7")
def test_the_binomial_bound_inverts_the_binomial_distribution():
    """For all n and p, and 0 to 4 errors, the function whose root is the bound is the binomial
    P(X ≤ e), and the slope that Newton's method is given is its derivative, negated."""
    as_decimal = {"ln": lambda x: sympy.log(x), "exp": lambda x: sympy.exp(x).simplify()}
    q = sympy.Symbol("q", positive=True)
    for e in range(5):
        with mock.patch.multiple(sympy.Expr, create=True, **as_decimal):
            chance, slope = bounds._chance_of_at_most(e, N, 1 - q)
        ways = [sympy.expand_func(sympy.binomial(N, i)) for i in range(e + 1)]
        expected = sum(ways[i] * (1 - q) ** i * q ** (N - i) for i in range(e + 1))
        for difference in (chance - expected, slope - expected.diff(q)):
            assert sympy.expand(difference / q**N) == 0


@pytest.mark.clause("EVAL-5")
def test_a_bootstrap_sample_holds_the_stated_share():
    """By enumeration of all Nᴺ draws for N = 2 to 5: the samples hold 1 − (1 − 1/N)ᴺ of the rows
    on average, and exactly the N! that leave no row out are drawn again."""
    for n in range(2, 6):
        draws = ((row + 0.5) / n for draw in product(range(n), repeat=n) for row in draw)
        source = SimpleNamespace(Random=lambda _, d=draws: SimpleNamespace(random=d.__next__))
        data = et.as_dataset([[row] for row in range(n)], [0] * n)
        with mock.patch.object(sampling, "random", source):
            samples = list(sampling.bootstrap(data, n**n - math.factorial(n), seed=0))
        assert next(draws, None) is None
        left_out = sympy.Rational(sum(len(rows) for _, rows in samples), n * n**n)
        assert left_out == (1 - sympy.Rational(1, n)) ** n


@pytest.mark.clause("EVAL-5")
def test_the_bootstraps_weight_is_the_limit_of_that_share():
    """1 − (1 − 1/N)ᴺ tends to 1 − 1/e. For all accuracies of 1 to 4 samples, the estimate weighs
    their mean by that limit, to three places, and the training accuracy by the rest."""
    limit = sympy.limit(1 - (1 - 1 / N) ** N, N, sympy.oo)
    assert limit == 1 - sympy.exp(-1)
    weight = sympy.floor(1000 * limit + sympy.S.Half) / 1000
    for b in range(1, 5):
        training, *samples = positive("acc", b + 1)
        expected = weight * sum(samples) / b + (1 - weight) * training
        assert is_zero(bootstrap_632(samples, training) - expected)


def binomial_moments():
    """From the generating function of N independent trials, each right with chance p."""
    t = sympy.Symbol("t", real=True)
    generating = (1 - p + p * sympy.exp(t)) ** N
    mean, square = (generating.diff(t, order).subs(t, 0) for order in (1, 2))
    return mean, square - mean**2


@pytest.mark.clause("EVAL-6")
def test_the_binomials_moments():
    """For all N and p, the count of right answers has mean Np and variance Np(1 − p)."""
    mean, variance = binomial_moments()
    assert is_zero(mean - N * p)
    assert is_zero(variance - N * p * (1 - p))


@pytest.mark.clause("EVAL-6", "PRUNE-8")
def test_the_interval_is_the_roots_of_its_quadratic():
    """For all N, z and 0 < acc < 1, and at acc = 0 and 1: (acc − p)² − z²·Var(acc) is a positive
    multiple of (p − low)(p − high), and low ≤ high. So the interval holds exactly the p that are
    within z standard deviations."""
    right, wrong = positive("n", 2)
    for acc in (0, 1, right / (right + wrong)):
        low, high = wilson_limits(acc, N, z, sympy.sqrt)
        quadratic = (acc - p) ** 2 - z**2 * binomial_moments()[1] / N**2
        assert is_zero(quadratic - (1 + z**2 / N) * (p - low) * (p - high))
        low, high = wilson_limits(acc, N, z, sqrt=lambda _: step)  # a root is positive
        assert is_positive(high - low)
