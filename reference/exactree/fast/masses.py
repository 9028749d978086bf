"""The criteria rearranged for speed: mass = weight × impurity, in floats.  [FAST-2]

Counts are exact integers, so the only errors are the roundings inside these few expressions.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import dist, fsum, hypot, inf, log2, sqrt
from operator import mul, sub

from exactree import criteria

Mass = Callable[[Sequence[int]], float]
# The children's mass less the parent's, as a function of the class weights on the left.
Change = Callable[[Sequence[int]], float]
Pair = Callable[[int, int], float]


def gini_mass(counts: Sequence[int]) -> float:
    weight = sum(counts)
    return weight - hypot(*counts) ** 2 / (weight or 1)


def entropy_mass(counts: Sequence[int]) -> float:
    weight = sum(counts)
    return fsum([count * log2(weight / count) for count in counts if count])


def error_mass(counts: Sequence[int]) -> float:
    return sum(counts) - max(counts)


def change_for(mass: Mass, totals: Sequence[int]) -> Change:
    weight = sum(totals)
    if mass is not gini_mass or weight > 2**53:  # `dist` rounds before it subtracts
        whole = mass(totals)
        return lambda left: mass(left) + mass(list(map(sub, totals, left))) - whole
    parent = hypot(*totals) ** 2 / weight

    def change(left: Sequence[int]) -> float:
        k = sum(left)
        return parent - hypot(*left) ** 2 / (k or 1) - dist(left, totals) ** 2 / (weight - k or 1)

    return change


def gini_pair(A: int, B: int) -> Pair:
    weight, factor = A + B, -2 / (A + B)

    def change(a: int, b: int) -> float:
        left, cross = a + b, a * B - b * A
        return factor * cross * cross / (left * (weight - left)) if cross else 0.0

    return change


def entropy_pair(A: int, B: int) -> Pair:
    parent = entropy_mass((A, B))

    def change(a: int, b: int) -> float:
        c, d = A - a, B - b
        left = a * log2((a + b) / a) + b * log2((a + b) / b) if a and b else 0.0
        right = c * log2((c + d) / c) + d * log2((c + d) / d) if c and d else 0.0
        return left + right - parent

    return change


def error_pair(A: int, B: int) -> Pair:
    parent = min(A, B)
    return lambda a, b: (a if a < b else b) + (A - a if A - a < B - b else B - b) - parent


def stays_below(
    bar: float, first: float, last: float, start: int, end: int, heaviest: int, weight: int
) -> bool:
    """Whether no cut gains `bar` in Gini's mass, between two that gain less.  [FAST-10]

    Those have the left weights `start` and `end`. No class weighs over `heaviest` between them.
    """
    if first >= bar or last >= bar:
        return False
    size, near, far = end - start, start * (weight - start), end * (weight - end)
    reach = min(size * heaviest, size * size - heaviest * heaviest) * weight
    if not (near and far):
        return (bar - first) * near + (bar - last) * far > reach
    root = sqrt(bar)
    return 4 * (root - sqrt(first)) * (root - sqrt(last)) * sqrt(near) * sqrt(far) > reach


def entropy_rise(before: Sequence[int], block: Sequence[int], after: Sequence[int]) -> float:
    """The least mass that a block's records add, however they are divided.  [FAST-6]"""

    def growth(count: int) -> float:
        return (count + extra) * log2(count + extra) - count * log2(count or 1)

    extra, sides = sum(block), zip(before, block, after, strict=True)
    left, right = growth(sum(before)), growth(sum(after))
    return fsum([b * min(left - growth(p), right - growth(q)) for p, b, q in sides if b]) / extra


def error_rise(before: Sequence[int], block: Sequence[int], after: Sequence[int]) -> float:
    extra, left, right = sum(block), max(before), max(after)
    sides = zip(before, block, after, strict=True)
    return sum([b * min(extra, left - p, right - q) for p, b, q in sides]) // extra


def gini_steps(
    totals: Sequence[int], records: Iterable[tuple[float, int, int]]
) -> Iterator[tuple[float, float, int, int]]:
    """Each cut's loss, its last value on the left, and its gain as two integers.  [FAST-8]"""
    n, whole, seen = sum(totals), sum(map(mul, totals, totals)), [0] * len(totals)
    k, own, shared, last = 0, 0, 0, inf  # the left side's weight, ΣL² and ΣLT
    for value, c, w in records:
        if last < value:
            top, bottom = n * (n * own - 2 * k * shared) + k * k * whole, n * k * (n - k)
            yield -top / bottom, last, top, bottom
        k, own, shared = k + w, own + w * (2 * seen[c] + w), shared + w * totals[c]
        seen[c], last = seen[c] + w, value


def pair_ratio(change: Pair, weight: int, aside: int) -> Pair:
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


MASSES: dict[criteria.Impurity, Mass] = {
    criteria.gini: gini_mass,
    criteria.entropy: entropy_mass,
    criteria.classification_error: error_mass,
}
PAIRS: dict[Mass, Callable[[int, int], Pair]]
PAIRS = {gini_mass: gini_pair, entropy_mass: entropy_pair, error_mass: error_pair}
LEAST_RISE: dict[Mass, Callable[..., float]] = {entropy_mass: entropy_rise, error_mass: error_rise}
