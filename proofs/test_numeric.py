"""The values, scores and derivatives of numeric trees, and the bounds on their float error."""

from itertools import product

import pytest
import sympy

from exactree.dialects.numeric import formulas, objectives
from exactree.dialects.numeric.formulas import Penalty, newton_score, newton_step
from proofs.symbolic import is_nonnegative, is_positive, is_zero, positive, real

clause = pytest.mark.clause
H, l2, l1, cap, excess, more = positive("p", 6)


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


@clause("LOSS-1")
def test_squared_error_is_least_at_the_mean():
    """For any m, Σw(y − m)² is Σwy² less the score, plus W(m − S/W)²."""
    y, w, (m,) = real("y", 4), positive("w", 4), real("m", 1)
    S, W = dot(w, y), sum(w)
    least = dot(w, [t * t for t in y]) - formulas.squared_score(S, W)
    assert is_zero(dot(w, [(t - m) ** 2 for t in y]) - least - W * (m - S / W) ** 2)


@clause("LOSS-2")
def test_the_poisson_deviance_is_least_at_the_mean():
    """Half the deviance is convex, level at S/W, and there Σwy·ln y less the score."""
    y, w, (m,) = positive("y", 3), positive("w", 3), positive("m", 1)
    S, W = dot(w, y), sum(w)
    loss = dot(w, [t * (sympy.log(t) - sympy.log(m)) - t + m for t in y])
    assert is_positive(loss.diff(m, 2))
    assert is_zero(loss.diff(m).subs(m, S / W))
    least = dot(w, [t * sympy.log(t) for t in y]) - formulas.poisson_score(S, W, sympy.log)
    assert is_zero(loss.subs(m, S / W) - least)


@clause("LOSS-3")
def test_absolute_error_falls_until_half_the_weight_is_passed():
    """Between two targets, the slope in m is the weight below less the weight above."""
    w, gaps, (start,), (a, b) = positive("w", 4), positive("d", 3), real("y", 1), positive("t", 2)
    for k in range(3):
        steps = [*gaps[:k], a + b, *gaps[k + 1 :]]
        y = [start + sum(steps[:i]) for i in range(4)]
        rise = formulas.absolute_error(y, w, y[k] + a) - formulas.absolute_error(y, w, y[k])
        assert is_zero(rise - a * (sum(w[: k + 1]) - sum(w[k + 1 :])))


@clause("LOSS-3")
def test_the_medians_are_all_the_minimisers():
    """On every list of up to four weights from 1 to 3, they bound the m of least error."""
    for w in (w for n in range(1, 5) for w in product((1, 2, 3), repeat=n)):
        y = [0, 2, 3, 7][: len(w)]
        errors = {m: formulas.absolute_error(y, w, m) for m in range(-1, 9)}
        best = [m for m, error in errors.items() if error == min(errors.values())]
        assert formulas.medians(y, w) == (best[0], best[-1])


def _regimes():
    """For each piece of the formula: |G|, the penalty, and the size of the step that is claimed.

    The symbols are such that each comparison in the code has a plain sign.
    """
    curve = sympy.Symbol("c", positive=True)  # H + λ
    yield l1, Penalty(curve - H, l1 + excess, None), 0
    yield l1 + excess * curve, Penalty(curve - H, l1, None), excess
    yield l1 + excess * curve, Penalty(curve - H, l1, excess + more), excess
    yield l1 + (cap + excess) * curve, Penalty(curve - H, l1, cap), cap


@clause("LOSS-4")
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("regime", range(4), ids=["within alpha", "no cap", "below it", "capped"])
def test_the_newton_step_is_best_and_its_score_is_its_loss(regime, sign):
    """No step of either sign within the cap has a lower 2Gw + (H + λ)w² + 2α|w|."""
    size, penalty, claimed = list(_regimes())[regime]
    G, curve, (t,) = sign * size, H + penalty.l2, positive("t", 1)

    def loss(w):
        return 2 * G * w + curve * w * w + 2 * penalty.l1 * abs(w)

    best = newton_step(G, H, penalty)
    assert is_zero(best + sign * claimed)
    assert is_zero(newton_score(G, H, penalty) + loss(best))
    rivals = [sign * t, best / (1 + t)] + ([] if regime == 3 else [best - sign * t])
    assert all(is_nonnegative(loss(sympy.factor(w)) - loss(best)) for w in rivals)


@clause("LOSS-4", "DRIFT-3")
def test_the_newton_score_rises_with_the_gradient_and_falls_with_the_hessian():
    """Below the cap it is T²/(H + λ). Its slopes are 2w and −w², as they are at the cap."""
    size = l1 + excess
    score = newton_score(size, H, Penalty(l2, l1))
    w = -newton_step(size, H, Penalty(l2, l1))
    assert is_zero(score - excess**2 / (H + l2))
    assert is_zero(score.diff(excess) - 2 * w)
    assert is_zero(score.diff(H) + w * w)
    size, penalty, _ = list(_regimes())[3]
    at_the_cap = 2 * cap * (size - l1) - (H + penalty.l2) * cap**2
    assert is_zero(newton_score(size, H, penalty) - at_the_cap)


@clause("LOSS-7")
def test_no_parts_score_more_than_their_rows_alone():
    """Joining two sets loses a square, and λ only lowers a score; so Σg²/h bounds any parts."""
    (a, b), (v, w) = real("g", 2), positive("h", 2)
    score = formulas.squared_score
    loss = score(a, v) + score(b, w) - score(a + b, v + w)
    assert is_zero(loss - (a * w - b * v) ** 2 / (v * w * (v + w)))
    assert is_nonnegative(score(l1 + excess, H) - newton_score(l1 + excess, H, Penalty(l2, l1)))


@clause("DRIFT-3")
def test_the_error_of_a_mean_and_of_its_score():
    """The two identities that DRIFT-3 bounds term by term, and the Poisson score's slopes."""
    (S, W), (dS, dW) = positive("s", 2), real("d", 2)
    mean, score = (S + dS) / (W + dW), formulas.squared_score
    assert is_zero(mean - S / W - (dS - dW * S / W) / (W + dW))
    assert is_zero(score(S + dS, W + dW) - score(S, W) - S * (mean - S / W) - dS * mean)
    poisson = formulas.poisson_score(S, W, sympy.log)
    assert is_zero(poisson.diff(S) - sympy.log(S / W) - 1)
    assert is_zero(poisson.diff(W) + S / W)


M, (y,) = real("M", 3), real("y", 1)
LOSSES = {
    "squared": (M[0] - y) ** 2 / 2,
    "logistic": sympy.log(1 + sympy.exp(M[0])) - y * M[0],
    "poisson": sympy.exp(M[0]) - y * M[0],
    "gamma": M[0] + y / sympy.exp(M[0]),
}


@clause("BOOST-2")
@pytest.mark.parametrize("name", LOSSES)
def test_each_objective_gives_the_derivatives_of_its_loss(name):
    """g and h are the first and second derivatives in the margin."""
    g, h, _ = getattr(objectives, name)(M, y, 0, exp=sympy.exp)
    assert sympy.cancel(LOSSES[name].diff(M[0]) - g) == 0
    assert sympy.cancel(LOSSES[name].diff(M[0], 2) - h) == 0


@clause("BOOST-2")
def test_softmax_gives_the_derivatives_of_its_loss_whatever_the_shift():
    """For a row's own class and for another, g and h are the derivatives in that class's margin."""
    loss = sympy.log(sum(map(sympy.exp, M))) - M[1]

    def exp(x):
        return sympy.expand(sympy.exp(x))

    for k in (0, 1):
        g, h, _ = objectives.softmax(M, 1, k, exp=exp, shift=lambda _: y)
        assert sympy.cancel(loss.diff(M[k]) - g) == 0
        assert sympy.cancel(loss.diff(M[k], 2) - h) == 0
