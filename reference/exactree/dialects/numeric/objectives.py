"""A booster's objectives: each row's gradient and hessian, and the best constant to start from."""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from operator import mul, sub
from typing import Any

from exactree.errors import DataError

Column = Sequence[float]
# From a row's margins M, its target y and a class k: g, h, and the term that comes from `exp`.
Derivatives = Callable[..., tuple[Any, Any, Any]]

SINGLE, DOUBLE = 2.0**-24, 2.0**-53  # the relative error of one rounding


def _exp(x: float) -> float:
    return math.exp(x) if x < 709 else 1e308


def squared(M: Any, y: Any, k: int, exp: Any = _exp) -> tuple[Any, Any, Any]:
    """The loss is (M − y)²/2.  [BOOST-2]"""
    return M[0] - y, 1, 0


def logistic(M: Any, y: Any, k: int, exp: Any = _exp) -> tuple[Any, Any, Any]:
    """The loss is ln(1 + eᴹ) − yM.  [BOOST-2]"""
    p = 1 / (1 + exp(-M[0]))
    return p - y, p * (1 - p), p


def softmax(M: Any, y: Any, k: int, exp: Any = _exp, shift: Any = max) -> tuple[Any, Any, Any]:
    """The loss is ln Σeᴹ, less the margin of the row's class y.  [BOOST-2]"""
    top = shift(M)
    p = exp(M[k] - top) / sum([exp(margin - top) for margin in M])
    return p - int(y == k), p * (1 - p), p


def poisson(M: Any, y: Any, k: int, exp: Any = _exp) -> tuple[Any, Any, Any]:
    """The loss is eᴹ − yM.  [BOOST-2]"""
    mean = exp(M[0])
    return mean - y, mean, mean


def gamma(M: Any, y: Any, k: int, exp: Any = _exp) -> tuple[Any, Any, Any]:
    """The loss is M + y/eᴹ.  [BOOST-2]"""
    ratio = y * exp(-M[0])
    return 1 - ratio, ratio, ratio


def singles(values: Column) -> list[float]:
    """The values, rounded to single precision."""
    return array("f", values).tolist()


def single(value: float) -> float:
    return singles([value])[0]


def logit(share: float) -> float:
    return math.log(share / (1 - share))


@dataclass(frozen=True, slots=True)
class Gradients:
    """What one tree is fitted to, and how far the learner's own figures may be from these."""

    g: Column
    h: Column
    g_errors: Column = ()
    h_errors: Column = ()


@dataclass(frozen=True, slots=True)
class Objective:
    """An objective as one program computes it."""

    derivatives: Derivatives
    outputs: int = 1  # the trees in a round
    factor: float = 1  # of each hessian
    floor: float = 0  # under each hessian: with one output before its weight, and else after
    computed_in: float = DOUBLE
    stored_in: float = SINGLE

    @property
    def class_count(self) -> int:
        return 2 if self.derivatives is logistic else self.outputs * (self.outputs > 1)

    def gradients(
        self, margins: Sequence[Column], y: Column, w: Column, k: int, spread: Column = ()
    ) -> Gradients:
        """For class k. The learner's margins may be `spread` away from these.  [DRIFT-2]"""
        flat = [
            *chain.from_iterable(map(self.derivatives, zip(*margins, strict=True), y, repeat(k)))
        ]
        slopes, curves, terms = flat[::3], flat[1::3], flat[2::3]
        g = list(map(mul, slopes, w))
        if self.floor and self.outputs == 1:
            curves = [max(each, self.floor) for each in curves]
        h = [self.factor * each for each in map(mul, curves, w)]
        h = [max(each, self.floor) for each in h] if self.floor and self.outputs > 1 else h
        if self.stored_in == SINGLE:
            g, h = singles(g), singles(h)
        is_linear, u = self.derivatives is squared, self.computed_in
        p_errors = [p and u * p * (8 + abs(math.log(p))) for p in terms]
        if not is_linear:
            p_errors = [error + 8 * DOUBLE for error in p_errors]
        if spread:
            p_errors = [d + 2 * c * s for d, c, s in zip(p_errors, curves, spread, strict=True)]
        p_errors, storing = list(map(mul, p_errors, w)), 4 * self.stored_in
        g_errors = [d + storing * abs(x) for d, x in zip(p_errors, g, strict=True)]
        if is_linear:
            return Gradients(g, h, g_errors)
        h_errors = [self.factor * d + storing * x for d, x in zip(p_errors, h, strict=True)]
        return Gradients(g, h, g_errors, h_errors)

    def require_targets(self, y: Column) -> None:
        for row, target in enumerate(y):
            if self.outputs > 1 and target not in range(self.outputs):
                expected = f"a class's number, from 0 to {self.outputs - 1}"
            elif self.derivatives is logistic and not 0 <= target <= 1:
                expected = "from 0 to 1"
            elif math.isinf(target):
                expected = "within single precision"
            else:
                continue
            raise DataError(f"row {row + 1}: the target is {target:g}, but must be {expected}")

    def means(self, y: Column, w: Column) -> list[float]:
        """The weighted mean of the target, or the share of each class."""
        targets = [y] if self.outputs == 1 else [[t == k for t in y] for k in range(self.outputs)]
        return [math.fsum(map(mul, target, w)) / math.fsum(w) for target in targets]

    def start(self, means: Column, clip: float, *, centred: bool = True) -> list[float]:
        """The margins of the best constant. No share is nearer than `clip` to 0 or 1.  [BOOST-1]"""
        if self.derivatives is squared:
            return list(means)
        if self.derivatives is logistic:
            return [logit(min(max(means[0], clip), 1 - clip))]
        logs = [math.log(max(mean, clip)) for mean in means]
        centre = math.fsum(logs) / len(logs) if centred and self.outputs > 1 else 0
        return list(map(sub, logs, [centre] * len(logs)))
