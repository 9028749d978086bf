"""The float filter: it keeps every candidate that could still be the best."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import sub

from exactree.candidate import Split
from exactree.criteria import Criterion
from exactree.data import Records
from exactree.fast import masses

# Past this weight a product of three counts could overflow a double.
MAX_WEIGHT = 2**300


@dataclass(slots=True)
class Shortlist:
    """Compares candidates by a float loss, which falls as the exact score rises.  [FAST-3]

    The loss is the children's mass less the parent's, and for a ratio, that over the split's mass.
    """

    mass: masses.Mass
    is_ratio: bool
    error: float
    margin: float  # covers the error of two losses, and the slack asked for
    ties: bool = True  # else a candidate that only equals an earlier one is not wanted
    best: float = math.inf
    cutoff: float = math.inf
    entries: list[tuple[float, int, Callable[[], Split]]] = field(default_factory=list)

    @staticmethod
    def at(records: Records, by: Criterion, slack: float) -> "Shortlist | None":
        """The list for a node; or None where no bound is proved."""
        mass, weight = masses.MASSES.get(by.impurity), sum(records.scaled_counts)
        if mass is None or weight > MAX_WEIGHT:
            return None
        error, weights = masses.mass_error(weight), records.weights
        if not by.is_ratio:
            return Shortlist(mass, False, error, 2 * error + slack * weight)
        # A split's mass is at least the weight of its lighter side.
        lightest = 1 if weights is None else min(map(weights.__getitem__, records.rows))
        is_proved = mass is masses.entropy_mass and lightest > 4 * error
        return Shortlist(mass, True, error, 8 * error / lightest + slack) if is_proved else None

    def loss(self, table: Sequence[Sequence[int]], aside: int = 0) -> float:
        mass, total = self.mass, sum if self.mass is masses.error_mass else math.fsum
        change = total(map(mass, table)) - mass(list(map(sum, zip(*table, strict=True))))
        return change / mass([*map(sum, table), aside]) if self.is_ratio else change

    def pair_loss(self, totals: Sequence[int], aside: int) -> masses.Pair:
        """`loss` for two children and two classes, as a function of the left one's weights."""
        change = masses.PAIRS[self.mass](*totals)
        return masses.pair_ratio(change, sum(totals), aside) if self.is_ratio else change

    def cut_loss(self, totals: Sequence[int], aside: int = 0) -> masses.Change:
        """The same for any number of classes."""
        if len(totals) == 2:
            pair = self.pair_loss(totals, aside)
            return lambda left: pair(*left)
        change, weight = masses.change_for(self.mass, totals), sum(totals)

        def ratio(left: Sequence[int]) -> float:
            split = self.mass((sum(left), weight - sum(left), aside))
            return change(left) / split if split else 0.0

        return ratio if self.is_ratio else change

    def tighten(self, loss: float) -> None:
        """Note that some admissible candidate has this loss."""
        if loss < self.best:
            self.best, self.cutoff = loss, loss + self.margin

    def add(self, loss: float, position: int, build: Callable[[], Split]) -> None:
        """Hold an admissible candidate of the feature at `position`, without building it yet."""
        self.entries.append((loss, position, build))
        self.tighten(loss)

    def offer(self, position: int, split: Split) -> None:
        self.add(self.loss(split.table, split.aside), position, lambda: split)

    def survivors(self) -> list[Split]:
        """What the final cutoff leaves, in canonical order."""
        built = [(at, build()) for loss, at, build in self.entries if loss <= self.cutoff]
        self.entries.clear()  # they refer back to this, and would pin the runs until a collection
        return in_order(built)


def in_order(placed: list[tuple[int, Split]]) -> list[Split]:
    """Each split once, by its feature's position and its rank."""
    ranked = {(position, split.rank): split for position, split in placed}
    return [ranked[key] for key in sorted(ranked)]


def table_of(records: Records, part: Iterable[int]) -> tuple[tuple[int, ...], ...]:
    """The count table of a cut with these weights of the classes present on its left."""
    left = [0] * len(records.scaled_counts)
    for c, weight in zip(records.by_class, part, strict=True):
        left[c] = weight
    return tuple(left), tuple(map(sub, records.scaled_counts, left))
