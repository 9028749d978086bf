"""The float filter: it keeps every candidate that could still be the best."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from exactree.candidate import Split
from exactree.criteria import Criterion
from exactree.data import Records
from exactree.fast.masses import MASSES, Masses, entropy_mass, mass_error, pair_ratio

# Past this weight a product of three counts could overflow a double.
MAX_WEIGHT = 2**300


@dataclass(slots=True)
class Sieve:
    """Compares candidates by a float loss, which falls as the exact score rises.  [FAST-3]

    The loss is the children's mass less the parent's, and for a ratio, that over the split's mass.
    """

    masses: Masses
    is_ratio: bool
    margin: float  # covers the error of two losses, and the slack asked for
    best: float = math.inf
    cutoff: float = math.inf
    frontier: float | None = None  # when set, no cut with more rows on its left is wanted
    is_perfect: bool = False  # a candidate with two pure children is held: none can beat it
    kept: list[tuple[float, int, Callable[[], Split]]] = field(default_factory=list)

    @classmethod
    def at(
        cls, records: Records, criterion: Criterion, slack: float, extra_error: int = 0
    ) -> Sieve | None:
        """The sieve for a node, or None where no error bound is proved."""
        masses, weight = MASSES.get(criterion.impurity), sum(records.scaled_counts)
        if masses is None or weight > MAX_WEIGHT:
            return None
        error = mass_error(weight) + extra_error
        if not criterion.is_ratio:
            return cls(masses, False, 2 * error + slack * weight)
        # A split's mass is at least the weight of its lighter side.
        weights = records.weights
        lightest = 1 if weights is None else min(map(weights.__getitem__, records.rows))
        return cls(masses, True, 8 * error / lightest + slack) if lightest > 4 * error else None

    def loss(self, table: Sequence[Sequence[int]], aside: int = 0) -> float:
        mass = self.masses.of
        total = sum if self.masses.is_integral else math.fsum
        change = total(map(mass, table)) - mass(list(map(sum, zip(*table, strict=True))))
        return change / entropy_mass([*map(sum, table), aside]) if self.is_ratio else change

    def cut_loss(self, totals: Sequence[int], aside: int = 0) -> Callable[[Sequence[int]], float]:
        """`loss` for two children, as a function of the left one's class weights."""
        weight = sum(totals)
        if len(totals) == 2:
            pair = self.masses.pair(*totals)
            pair = pair_ratio(pair, weight, aside) if self.is_ratio else pair
            return lambda left: pair(*left)
        change = self.masses.change(totals)

        def ratio(left: Sequence[int]) -> float:
            split = entropy_mass((sum(left), weight - sum(left), aside))
            return change(left) / split if split else 0.0

        return ratio if self.is_ratio else change

    def tighten(self, loss: float) -> None:
        """Note that some admissible candidate has this loss."""
        self.best = min(self.best, loss)
        self.cutoff = self.best + self.margin

    def set_margin(self, margin: float) -> None:
        self.margin, self.cutoff = margin, self.best + margin

    def keep(self, loss: float, position: int, build: Callable[[], Split]) -> None:
        """Hold an admissible candidate of the feature at `position`, without building it yet."""
        self.kept.append((loss, position, build))
        self.tighten(loss)

    def offer(self, position: int, split: Split) -> None:
        if (loss := self.loss(split.table, split.aside)) <= self.cutoff:
            self.keep(loss, position, lambda: split)

    def survivors(self) -> list[Split]:
        """What the final cutoff leaves, in canonical order."""
        built = [(position, build()) for loss, position, build in self.kept if loss <= self.cutoff]
        self.kept.clear()  # it refers back to the sieve, and would pin the runs until a collection
        if len(built) > 1:
            built.sort(key=lambda entry: (entry[0], entry[1].rank))
        return [split for _, split in built]
