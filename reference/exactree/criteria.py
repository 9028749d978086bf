"""The notes' §3: impurity, gain and gain ratio, each as they write it.

The formulas use plain operators, so the proofs call these very functions on SymPy symbols.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from exactree import exact
from exactree.errors import DataError, OptionError
from exactree.exact import Exact, Rational

Weights = Sequence[Rational]
CountTable = Sequence[Weights]  # a row for each child, a column for each class
Impurity = Callable[[Weights], Exact]
Log = Callable[[Fraction], Exact]


def shares(counts: Weights) -> list[Fraction]:
    """p(i|t) for each class that is present; leaving out the others makes 0·log 0 = 0."""
    total = Fraction(0) + sum(counts)
    return [count / total for count in counts if count]


def entropy(counts: Weights, log2: Log = exact.log2) -> Exact:
    """Entropy(t) = −Σ p(i|t) log₂ p(i|t).  [IMP-1]"""
    return -sum(p * log2(p) for p in shares(counts))


def gini(counts: Weights) -> Rational:
    """Gini(t) = 1 − Σ p(i|t)².  [IMP-2]"""
    return 1 - sum(p**2 for p in shares(counts))


def classification_error(
    counts: Weights, maximum: Callable[[Iterable[Fraction]], Fraction] = max
) -> Rational:
    """Error(t) = 1 − max p(i|t).  [IMP-3]"""
    return 1 - maximum(shares(counts))


def parent_of(table: CountTable) -> list[Rational]:
    return [sum(column) for column in zip(*table, strict=True)]


def child_impurity(table: CountTable, impurity: Impurity) -> Exact:
    """Σ N(vⱼ)/N · I(vⱼ). An empty child has no impurity and no weight.  [GAIN-1]"""
    children = [child for child in table if any(child)]
    sizes = shares([sum(child) for child in children])
    return sum(size * impurity(child) for size, child in zip(sizes, children, strict=True))


def gain(table: CountTable, impurity: Impurity) -> Exact:
    """Δ = I(parent) − Σ N(vⱼ)/N · I(vⱼ).  [GAIN-1]"""
    return impurity(parent_of(table)) - child_impurity(table, impurity)


def split_information(table: CountTable, log2: Log = exact.log2) -> Exact:
    """SplitInfo = −Σ P(vⱼ) log₂ P(vⱼ), over the branches (erratum E14).  [GAIN-2]"""
    return entropy([sum(child) for child in table], log2)


def gain_ratio(table: CountTable, log2: Log = exact.log2) -> Exact:
    """GainRatio = Δinfo / SplitInfo.  [GAIN-3]"""
    return gain(table, lambda counts: entropy(counts, log2)) / split_information(table, log2)  # type: ignore[return-value]


# The notes' formulas end here. A `Criterion` names one of them for a dialect.


@dataclass(frozen=True, slots=True)
class Criterion:
    """A way to score a split, where higher is better.  [GAIN-4]"""

    name: str
    impurity: Impurity
    is_ratio: bool = False

    @property
    def is_symmetric(self) -> bool:
        """Whether the order of the classes is known not to matter, as with the notes' three."""
        return self.impurity in (gini, entropy, classification_error)

    def score(self, table: CountTable, aside: Rational = 0) -> Exact:
        """The gain, or the gain ratio, of the children in `table`.

        Weight that is set `aside` for a missing value gains nothing, and is one more branch in the
        split information.  [MISS-2]
        """
        if not aside:
            return gain_ratio(table) if self.is_ratio else gain(table, self.impurity)
        known_share, _ = shares([sum(map(sum, table)), aside])
        known_gain = known_share * gain(table, self.impurity)
        return known_gain / split_information([*table, [aside]]) if self.is_ratio else known_gain

    def rough(self, table: CountTable, aside: int = 0) -> float:
        """`score` by the same formulas in floats, which may only ever shortlist.  [SWEEP-3]"""
        if not self.is_symmetric or (weight := sum(map(sum, table)) + aside) > 2**1000:
            return float(self.score(table, aside))
        floats: Any = [[float(count) for count in child] for child in table]
        impurity = _rough_entropy if self.impurity is entropy else self.impurity
        known_gain = float(gain(floats, impurity)) * ((weight - aside) / weight)
        if not self.is_ratio:
            return known_gain
        return known_gain / (_rough_entropy([*map(sum, floats), float(aside)]) or math.inf)


def _rough_entropy(counts: Any) -> Any:
    return entropy(counts, math.log2)  # type: ignore[arg-type]


def rough_error(rows: int, weight: int) -> float:
    """A bound on the error of a gain in floats, at a node of this scaled weight.  [SWEEP-3]"""
    return 2.0**-47 * (rows + 8) * (weight.bit_length() + 8)


GINI = Criterion("gini", gini)
ENTROPY = Criterion("entropy", entropy)
ERROR = Criterion("error", classification_error)
GAIN_RATIO = Criterion("gain_ratio", entropy, is_ratio=True)
CRITERIA = {criterion.name: criterion for criterion in (GINI, ENTROPY, ERROR, GAIN_RATIO)}


def criterion_named(name: object) -> Criterion:
    if isinstance(name, Criterion):
        return name
    if not isinstance(name, str) or name not in CRITERIA:
        raise OptionError(f"unknown criterion {name!r}; choose from {', '.join(CRITERIA)}")
    return CRITERIA[name]


def _checked(table: Iterable[Iterable[object]], criterion: Criterion, which: str) -> CountTable:
    is_nested = isinstance(table, Iterable) and all(isinstance(row, Iterable) for row in table)
    counts = [list(map(exact.rational, child)) for child in table] if is_nested else []
    if len(set(map(len, counts))) != 1:
        raise DataError(f"the {which} table needs a row for each child, all of one length")
    if any(count < 0 for child in counts for count in child):
        raise DataError(f"the {which} table has a negative count")
    if not any(map(any, counts)):
        raise DataError(f"the {which} table has no records")
    if criterion.is_ratio and sum(map(any, counts)) < 2:
        raise DataError(f"the {which} table has one non-empty child, so its gain ratio is 0/0")
    return counts


def compare_splits(
    a: Iterable[Iterable[object]],
    b: Iterable[Iterable[object]],
    criterion: str | Criterion = "gini",
) -> int:
    """1 if the first count table scores higher, −1 if lower, 0 on an exact tie.  [GAIN-4]"""
    rule = criterion_named(criterion)
    first, second = _checked(a, rule, "first"), _checked(b, rule, "second")
    return exact.sign(rule.score(first) - rule.score(second))
