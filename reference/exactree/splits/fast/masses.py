"""The criteria rearranged for speed: mass = weight × impurity, in floats.  [FAST-2]

Counts are exact integers, so the only errors are the roundings inside these few expressions.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import fsum, hypot, log2

from exactree import criteria

Mass = Callable[[Sequence[int]], float]
# The children's mass less the parent's, as a function of the two classes' weights on the left.
PairChange = Callable[[int, int], float]


def gini_mass(counts: Sequence[int]) -> float:
    weight = sum(counts)
    return weight - hypot(*counts) ** 2 / (weight or 1)


def entropy_mass(counts: Sequence[int]) -> float:
    weight = sum(counts)
    return fsum([count * log2(weight / count) for count in counts if count])


def error_mass(counts: Sequence[int]) -> float:
    return sum(counts) - max(counts)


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
    pair: Callable[[int, int], PairChange]
    # How much the mass would rise if `extra` more weight joined each class in turn.
    rises: Callable[[Sequence[int], int], list[float]]
    strictly_concave: bool


MASSES: dict[criteria.Impurity, Masses] = {
    criteria.gini: Masses(gini_mass, gini_pair, gini_rises, True),
    criteria.entropy: Masses(entropy_mass, entropy_pair, entropy_rises, True),
    criteria.classification_error: Masses(error_mass, error_pair, error_rises, False),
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
