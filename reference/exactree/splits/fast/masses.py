"""The criteria rearranged for speed: mass = weight × impurity, in floats.  [FAST-2]

Counts are exact integers, so the only errors are the roundings inside these few expressions.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import fsum, hypot, log2

from exactree import criteria

Mass = Callable[[Sequence[int]], float]
# Given the totals A and B of two classes: the children's mass as a function of the left counts.
PairMass = Callable[[int, int], Callable[[int, int], float]]


def gini_mass(counts: Sequence[int]) -> float:
    weight = sum(counts)
    return weight - hypot(*counts) ** 2 / (weight or 1)


def entropy_mass(counts: Sequence[int]) -> float:
    weight = sum(counts)
    return weight * log2(weight or 1) - fsum([count * log2(count) for count in counts if count])


def error_mass(counts: Sequence[int]) -> float:
    return sum(counts) - max(counts)


def gini_pair(A: int, B: int) -> Callable[[int, int], float]:
    def mass(a: int, b: int) -> float:
        c, d = A - a, B - b
        return 2.0 * a * b / (a + b or 1) + 2.0 * c * d / (c + d or 1)

    return mass


def entropy_pair(A: int, B: int) -> Callable[[int, int], float]:
    def mass(a: int, b: int) -> float:
        c, d = A - a, B - b
        left = a * log2((a + b) / a) + b * log2((a + b) / b) if a and b else 0.0
        return left + c * log2((c + d) / c) + d * log2((c + d) / d) if c and d else left

    return mass


def error_pair(A: int, B: int) -> Callable[[int, int], float]:
    def mass(a: int, b: int) -> float:
        return min(a, b) + min(A - a, B - b)

    return mass


@dataclass(frozen=True, slots=True)
class Masses:
    of: Mass
    pair: PairMass
    strictly_concave: bool


MASSES: dict[criteria.Impurity, Masses] = {
    criteria.gini: Masses(gini_mass, gini_pair, strictly_concave=True),
    criteria.entropy: Masses(entropy_mass, entropy_pair, strictly_concave=True),
    criteria.classification_error: Masses(error_mass, error_pair, strictly_concave=False),
}


def mass_error(weight: int) -> float:
    """A bound on the float error of any sum of masses at a node of this weight.  [FAST-3]"""
    return 2.0**-46 * weight * weight.bit_length()
