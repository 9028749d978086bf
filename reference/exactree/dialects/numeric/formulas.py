"""Leaf values and scores, from a node's sums. A split gains its children's scores less its own.

The formulas use plain operators, so the proofs call these very functions on SymPy symbols.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from exactree.exact import Rational


@dataclass(frozen=True, slots=True)
class Penalty:
    """What holds a booster's step w back: λw²/2 + α|w|, and a cap on |w|."""

    l2: Any = 0
    l1: Any = 0
    cap: Any = None


def newton_step(G: Any, H: Any, penalty: Penalty) -> Any:
    """w = −T(G)/(H + λ) within the cap, where T moves G towards 0 by α.  [LOSS-4]"""
    if abs(G) <= penalty.l1 or H + penalty.l2 <= 0:
        return 0 * G
    size = (abs(G) - penalty.l1) / (H + penalty.l2)
    if penalty.cap is not None and size > penalty.cap:
        size = penalty.cap
    return -size if G > 0 else size


def newton_score(G: Any, H: Any, penalty: Penalty) -> Any:
    """−(2Gw + (H + λ)w² + 2α|w|) at the step w.  [LOSS-4]"""
    w = newton_step(G, H, penalty)
    return -(2 * G * w + (H + penalty.l2) * w * w + 2 * penalty.l1 * abs(w))


def squared_score(S: Any, W: Any) -> Any:
    """Σw(y − S/W)² is Σwy² less this, for S = Σwy and W = Σw.  [LOSS-1]"""
    return S * S / W


def poisson_score(S: Any, W: Any, ln: Callable[[Any], Any]) -> Any:
    """Half the deviance about S/W is Σwy·ln y less this.  [LOSS-2]"""
    return S * ln(S / W) if S else 0


def absolute_error(values: Sequence[Any], weights: Sequence[Any], centre: Any) -> Any:
    """Σw|y − m|.  [LOSS-3]"""
    return sum([w * abs(y - centre) for y, w in zip(values, weights, strict=True)])


def medians(values: Sequence[int], weights: Sequence[int], slack: Rational = 0) -> tuple[int, int]:
    """The least and greatest m that minimise Σw|y − m|, for ascending values.  [LOSS-3]

    With `slack`, the weight on one side of m may pass half of the whole by half that much.
    """
    running = list(zip(values, accumulate(weights), strict=True))
    whole = running[-1][1]
    least = next(y for y, below in running if 2 * below >= whole - slack)
    return least, next((y for y, below in running if 2 * below > whole + slack), values[-1])
