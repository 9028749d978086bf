"""The criteria rearranged for speed: mass = weight × impurity, in floats.  [FAST-2]

Counts are exact integers, so the only errors are the roundings inside these few expressions.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import dist, fsum, hypot, log2
from operator import mul, sub

from exactree import criteria

Mass = Callable[[Sequence[int]], float]
# The children's mass less the parent's, as a function of the class weights on the left.
Change = Callable[[Sequence[int]], float]
PairChange = Callable[[int, int], float]


def gini_mass(counts: Sequence[int]) -> float:
    weight = sum(counts)
    return weight - hypot(*counts) ** 2 / (weight or 1)


def entropy_mass(counts: Sequence[int]) -> float:
    weight = sum(counts)
    return fsum([count * log2(weight / count) for count in counts if count])


def error_mass(counts: Sequence[int]) -> float:
    return sum(counts) - max(counts)


def change_by_masses(mass: Mass, totals: Sequence[int]) -> Change:
    parent = mass(totals)
    return lambda left: mass(left) + mass(list(map(sub, totals, left))) - parent


def gini_change(totals: Sequence[int]) -> Change:
    weight, parent = sum(totals), hypot(*totals) ** 2 / sum(totals)
    if weight > 2**53:  # `dist` rounds before it subtracts
        return change_by_masses(gini_mass, totals)

    def change(left: Sequence[int]) -> float:
        size = sum(left)
        return (
            parent
            - hypot(*left) ** 2 / (size or 1)
            - dist(left, totals) ** 2 / (weight - size or 1)
        )

    return change


def gini_pair(A: int, B: int) -> PairChange:
    weight = A + B
    factor = -2 / weight

    def change(a: int, b: int) -> float:
        left, cross = a + b, a * B - b * A
        return factor * cross * cross / (left * (weight - left)) if cross else 0.0

    return change


def entropy_pair(A: int, B: int) -> PairChange:
    parent = entropy_mass((A, B))

    def change(a: int, b: int) -> float:
        c, d = A - a, B - b
        left = a * log2((a + b) / a) + b * log2((a + b) / b) if a and b else 0.0
        right = c * log2((c + d) / c) + d * log2((c + d) / d) if c and d else 0.0
        return left + right - parent

    return change


def error_pair(A: int, B: int) -> PairChange:
    return lambda a, b: min(a, b) + min(A - a, B - b) - min(A, B)


def gini_rises(counts: Sequence[int], extra: int) -> list[float]:
    weight, squares = sum(counts), hypot(*counts) ** 2
    slope = 2 * extra / (weight + extra)
    rise = extra + squares / (weight or 1) - (squares + extra * extra) / (weight + extra)
    return [rise - slope * count for count in counts]


def entropy_rises(counts: Sequence[int], extra: int) -> list[float]:
    def growth(count: int) -> float:
        return (count + extra) * log2(count + extra) - count * log2(count or 1)

    rise = growth(sum(counts))
    return [rise - growth(count) for count in counts]


def error_rises(counts: Sequence[int], extra: int) -> list[float]:
    largest = max(counts)
    return [min(extra, largest - count) for count in counts]


@dataclass(frozen=True, slots=True)
class Masses:
    of: Mass
    change: Callable[[Sequence[int]], Change]
    pair: Callable[[int, int], PairChange]
    # How much the mass would rise if `extra` more weight joined each class in turn.
    rises: Callable[[Sequence[int], int], list[float]]
    is_integral: bool  # every mass is an exact integer; the others are strictly concave

    def least_rise(
        self, before: Sequence[int], block: Sequence[int], after: Sequence[int]
    ) -> float:
        """The least mass that a block's records add, however they are divided.  [FAST-6]"""
        weight = sum(block)
        terms = map(mul, block, map(min, self.rises(before, weight), self.rises(after, weight)))
        return sum(terms) // weight if self.is_integral else fsum(terms) / weight


MASSES: dict[criteria.Impurity, Masses] = {
    criteria.gini: Masses(gini_mass, gini_change, gini_pair, gini_rises, False),
    criteria.entropy: Masses(
        entropy_mass, partial(change_by_masses, entropy_mass), entropy_pair, entropy_rises, False
    ),
    criteria.classification_error: Masses(
        error_mass, partial(change_by_masses, error_mass), error_pair, error_rises, True
    ),
}


def pair_ratio(change: PairChange, weight: int, aside: int) -> PairChange:
    """`change` over the split's own mass, for two classes of this weight in all."""
    whole = weight + aside
    for_aside = aside * log2(whole / aside) if aside else 0.0

    def ratio(a: int, b: int) -> float:
        left, right = a + b, weight - a - b
        if not (left and right):
            return 0.0
        return change(a, b) / (left * log2(whole / left) + right * log2(whole / right) + for_aside)

    return ratio


def mass_error(weight: int) -> float:
    """A bound on the float error of any sum of masses at a node of this weight.  [FAST-3]"""
    return 2.0**-46 * weight * weight.bit_length()
