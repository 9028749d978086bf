"""What a numeric tree minimises, bound to the rows of one tree.

Each row's statistic is one integer, whose fields of bits are its coordinates. It adds up as a
weight does, so the documents' code counts a numeric split as it counts any other.  [LOSS-5]
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from functools import cached_property
from operator import mul

from exactree.data import Counts
from exactree.dialects.numeric import formulas
from exactree.dialects.numeric.formulas import Penalty
from exactree.errors import DataError, UndecidedError
from exactree.exact import Exact, Rational, log2

Number = float | Rational

# Poisson scores are exact in bits. This turns them to nats, and so changes no order.
LN_2 = Fraction(Context(prec=60).ln(2))
_SWAMPED = "float error can exceed the weight here, so the learner's figures could be anything"


@dataclass(frozen=True, slots=True)
class Drift:
    """How far a learner's sums at one node may be from the true ones.  [DRIFT-1]"""

    first: float = 0  # of Σg, or of Σwy
    weight: float = 0  # of Σh, or of Σw
    own: float = 0  # of the sum of the rows' own terms, such as Σwy²
    precision: float = 0  # the relative error of a score or a value, once the sums are known


def over_one_denominator(numbers: Iterable[Number]) -> tuple[list[int], int]:
    """Exact numerators and their denominator. A float stands for its binary value here."""
    flat = [part for number in numbers for part in number.as_integer_ratio()]
    tops, bottoms = flat[::2], flat[1::2]
    common = math.lcm(*set(bottoms))
    factors = {bottom: common // bottom for bottom in set(bottoms)}
    return list(map(mul, tops, map(factors.__getitem__, bottoms))), common


class Loss(ABC):
    """A loss over some rows. `total` is always a sum of their `statistics`."""

    name: str
    statistics: Sequence[int] | Mapping[int, int]
    keys: Sequence[object]  # no split of rows with equal keys gains anything
    sizes: tuple[Sequence[float], ...]  # each row's |term| in each of the three sums of a `Drift`
    errors: tuple[Sequence[float], ...] = ()  # how far the learner's own terms may be from ours
    scale: int
    bits: int  # of the scale, and of the largest scaled sum
    is_mean = True  # a split's score is its gain for each unit of the node's weight

    def __init__(self) -> None:
        self._scores: dict[int, Exact] = {}

    def score(self, total: int) -> Exact:
        """The least loss of the rows, negated, up to a term that adds up over them."""
        if total not in self._scores:
            self._scores[total] = self._score(total) if total else 0
        return self._scores[total]

    @abstractmethod
    def _score(self, total: int) -> Exact: ...

    @abstractmethod
    def rows(self, total: int) -> int: ...

    @abstractmethod
    def scaled_weight(self, total: int) -> int: ...

    @abstractmethod
    def sums(self, total: int) -> Counts:
        """The first sum and the weight, as a report shows them."""

    @abstractmethod
    def mass(self, total: int) -> Exact:
        """The least loss itself."""

    @abstractmethod
    def values(self, total: int, drift: Drift) -> tuple[Rational, Rational, float]:
        """The least and the greatest best prediction, and how far beyond a learner's may lie."""

    @abstractmethod
    def score_error(self, total: int, drift: Drift) -> float:
        """How far a learner's score of these rows may be from the true one.  [DRIFT-3]"""


class Summed(Loss):
    """A loss that two sums decide. From the top, the fields are: first, weight, own term, rows."""

    def _pack(self, firsts: list[int], weights: list[int], owns: Sequence[int] = ()) -> None:
        self.own_shift = len(firsts).bit_length()
        self.weight_shift = low = self.own_shift + sum(owns).bit_length()
        self.first_shift = high = low + sum(weights).bit_length()
        self.weight_mask = (1 << high - low) - 1
        self.bits = max(sum(map(abs, firsts)), sum(weights), self.scale).bit_length()
        packed = [(g << high) + (h << low) + 1 for g, h in zip(firsts, weights, strict=True)]
        if owns:
            packed = [row + (own << self.own_shift) for row, own in zip(packed, owns, strict=True)]
        self.statistics = packed

    def rows(self, total: int) -> int:
        return total & (1 << self.own_shift) - 1

    def scaled_weight(self, total: int) -> int:
        return total >> self.weight_shift & self.weight_mask

    def scaled_first(self, total: int) -> int:
        return total >> self.first_shift

    def scaled_own(self, total: int) -> int:
        return (total & (1 << self.weight_shift) - 1) >> self.own_shift

    def sums(self, total: int) -> Counts:
        first, weight = self.scaled_first(total), self.scaled_weight(total)
        return Fraction(first, self.scale), Fraction(weight, self.scale)

    @cached_property
    def lone_scores(self) -> list[float]:
        """Each row's g²/h. No parts of some rows score more together than these do.  [LOSS-7]"""
        g, h, _ = self.sizes
        return [a * a / b if b else a and math.inf for a, b in zip(g, h, strict=True)]

    def _floats(self, total: int) -> tuple[float, float]:
        return self.scaled_first(total) / self.scale, self.scaled_weight(total) / self.scale


class Newton(Summed):
    """A booster's second-order loss, from each row's gradient and hessian.  [LOSS-4]"""

    name, is_mean = "newton", False

    def __init__(self, g: Sequence[Number], h: Sequence[Number], penalty: Penalty) -> None:
        super().__init__()
        scaled, self.scale = over_one_denominator([*g, *h, penalty.l2, penalty.l1])
        self.scaled_l2, self.scaled_l1 = scaled[-2:]
        self._pack(scaled[: len(g)], scaled[len(g) : -2])
        assert isinstance(self.statistics, list)
        self.penalty, self.keys = penalty, self.statistics
        self.sizes = list(map(math.fabs, g)), list(map(float, h)), ()
        cap = None if penalty.cap is None else float(penalty.cap)
        self.rough = Penalty(float(penalty.l2), float(penalty.l1), cap)

    def _score(self, total: int) -> Exact:
        G, H = self.sums(total)
        return Fraction(formulas.newton_score(G, H, self.penalty))

    def mass(self, total: int) -> Exact:
        return -self.score(total)

    def _corners(self, total: int, drift: Drift) -> list[tuple[float, float]]:
        """|G| and H at their least and at their most favourable.  [DRIFT-3]"""
        G, H = self._floats(total)
        if drift.weight and H + self.rough.l2 <= 2 * drift.weight:
            raise UndecidedError(_SWAMPED)
        error = drift.first + drift.precision * abs(G)
        return [(max(abs(G) - error, 0), H + drift.weight), (abs(G) + error, H - drift.weight)]

    def values(self, total: int, drift: Drift) -> tuple[Rational, Rational, float]:
        G, H = self.sums(total)
        value = formulas.newton_step(G, H, self.penalty)
        low, high = (-formulas.newton_step(*at, self.rough) for at in self._corners(total, drift))
        reach = high - low if math.fabs(G) > drift.first else 2 * high
        return value, value, float(reach + drift.precision * high)

    def score_error(self, total: int, drift: Drift) -> float:
        low, high = (formulas.newton_score(*at, self.rough) for at in self._corners(total, drift))
        return float(high - low + drift.precision * high)


@dataclass(frozen=True, slots=True)
class Targets:
    """Each row's target and weight, as integers over a denominator each."""

    y: list[int]
    y_scale: int
    w: Sequence[int]
    w_scale: int

    def sizes(self) -> tuple[list[float], list[float], list[float]]:
        """Each row's |y|, w and w|y|, in floats."""
        sizes, weights = [abs(y) / self.y_scale for y in self.y], [w / self.w_scale for w in self.w]
        return sizes, weights, list(map(mul, sizes, weights))


class Mean(Summed):
    """A loss whose best prediction is the weighted mean, S/W."""

    def __init__(self, targets: Targets, owns: Sequence[int], own_scale: int) -> None:
        super().__init__()
        self.keys, self.scale = targets.y, targets.y_scale * targets.w_scale
        self.own_scale = own_scale * targets.w_scale
        owns = list(map(mul, owns, targets.w))
        weights = [w * targets.y_scale for w in targets.w]
        self._pack(list(map(mul, targets.y, targets.w)), weights, owns)
        _, w, wy = targets.sizes()
        self.sizes = wy, w, [own / self.own_scale for own in owns]

    def _means(self, total: int, drift: Drift) -> tuple[float, float, float]:
        """|S|, W, and the error of their quotient.  [DRIFT-3]"""
        S, W = self._floats(total)
        if 2 * drift.weight >= W:
            raise UndecidedError(_SWAMPED)
        error = (drift.first + abs(S) / W * drift.weight) / (W - drift.weight)
        return abs(S), W, error + drift.precision * abs(S) / W

    def values(self, total: int, drift: Drift) -> tuple[Rational, Rational, float]:
        mean = Fraction(self.scaled_first(total), self.scaled_weight(total))
        return mean, mean, self._means(total, drift)[2]


class Squared(Mean):
    """Squared error. A row's own term is wy².  [LOSS-1]"""

    name = "squared_error"

    def __init__(self, targets: Targets) -> None:
        super().__init__(targets, [y * y for y in targets.y], targets.y_scale**2)

    def _score(self, total: int) -> Exact:
        return Fraction(formulas.squared_score(*self.sums(total)))

    def mass(self, total: int) -> Exact:
        return Fraction(self.scaled_own(total), self.own_scale) - self.score(total)

    def score_error(self, total: int, drift: Drift) -> float:
        S, W, error = self._means(total, drift)
        own = self.scaled_own(total) / self.own_scale
        of_own = drift.own + own * (drift.precision + 2 * drift.weight / W)
        return S * error + drift.first * (S / W + error) + of_own


def _ln(value: Rational) -> Exact:
    return log2(value) * LN_2


class Poisson(Mean):
    """Half the Poisson deviance. A row's own term, w(y·ln y + 1), is kept in doubles.  [LOSS-2]"""

    name = "poisson"

    def __init__(self, targets: Targets) -> None:
        if min(targets.y) < 0:
            row = targets.y.index(min(targets.y))
            raise DataError(f"row {row + 1}: the target is negative, which poisson does not allow")
        floats = [y / targets.y_scale for y in targets.y]
        super().__init__(targets, *over_one_denominator(y * math.log(y or 1) + 1 for y in floats))

    def _score(self, total: int) -> Exact:
        S, W = self.sums(total)
        score: Exact = formulas.poisson_score(S, W, _ln)
        return score

    def mass(self, total: int) -> Exact:
        own = Fraction(self.scaled_own(total), self.own_scale) - self.sums(total)[1]
        return own - self.score(total)

    def score_error(self, total: int, drift: Drift) -> float:
        S, W, _ = self._means(total, drift)
        slope = abs(math.log(max(S, drift.first) / W or 1)) + 3
        own = self.scaled_own(total) / self.own_scale
        of_sums = 3 * slope * (drift.first + S * drift.weight / W)
        return of_sums + drift.own + drift.precision * (own + slope * S)


class _Bits(Mapping[int, int]):
    """A bit for each row, made when it is asked for."""

    def __init__(self, places: dict[int, int]) -> None:
        self.places = places

    def __getitem__(self, row: int) -> int:
        return 1 << self.places[row]

    def __iter__(self) -> Iterator[int]:
        return iter(self.places)

    def __len__(self) -> int:
        return len(self.places)


class Absolute(Loss):
    """Absolute error. No few sums decide it, so each row has a bit, in the order of y.  [LOSS-3]"""

    name = "absolute_error"

    def __init__(self, targets: Targets) -> None:
        super().__init__()
        self.targets, self.keys, self.scale = targets, targets.y, targets.y_scale * targets.w_scale
        self.order = sorted(range(len(targets.y)), key=targets.y.__getitem__)
        self.statistics = _Bits({row: place for place, row in enumerate(self.order)})
        _, w, wy = targets.sizes()
        self.sizes = wy, w, ()
        self.bits = max(
            sum(targets.w) * max(map(abs, targets.y)), sum(targets.w) * targets.y_scale, self.scale
        ).bit_length()

    def rows(self, total: int) -> int:
        return total.bit_count()

    def _members(self, total: int) -> tuple[list[int], list[int]]:
        """The ascending targets of these rows, and their weights."""
        bits, rows, place = f"{total:b}"[::-1], [], -1
        while (place := bits.find("1", place + 1)) >= 0:
            rows.append(self.order[place])
        return [self.targets.y[row] for row in rows], [self.targets.w[row] for row in rows]

    def _score(self, total: int) -> Exact:
        y, w = self._members(total)
        return -Fraction(formulas.absolute_error(y, w, formulas.medians(y, w)[0]), self.scale)

    def scaled_weight(self, total: int) -> int:
        return sum(self._members(total)[1]) * self.targets.y_scale

    def sums(self, total: int) -> Counts:
        y, w = self._members(total)
        return Fraction(sum(map(mul, y, w)), self.scale), Fraction(sum(w), self.targets.w_scale)

    def mass(self, total: int) -> Exact:
        return -self.score(total)

    def values(self, total: int, drift: Drift) -> tuple[Rational, Rational, float]:
        slack = 4 * Fraction(drift.weight) * self.targets.w_scale
        ends = formulas.medians(*self._members(total), slack)
        low, high = (Fraction(end, self.targets.y_scale) for end in ends)
        return low, high, drift.precision * float(max(abs(low), abs(high)))

    def score_error(self, total: int, drift: Drift) -> float:
        y, w = self._members(total)
        largest, weight = max(-y[0], y[-1]) / self.targets.y_scale, sum(w) / self.targets.w_scale
        return 4 * (drift.first + largest * (2 * drift.weight + drift.precision * weight))


REGRESSION_LOSSES: dict[str, type[Squared | Poisson | Absolute]] = {
    loss.name: loss for loss in (Squared, Poisson, Absolute)
}
