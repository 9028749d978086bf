"""A candidate split, and the exact choice among several."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from exactree.criteria import Criterion
from exactree.exact import Exact, decimal_value, midpoint
from exactree.tree import Normal

# What a split reads: a normal, or the index of a nominal or ordinal attribute.
Feature = Normal | int

# The values present at the node, by child. An empty last group is for the missing rows alone.
Groups = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, slots=True)
class Gap:
    """Two neighbouring values along a normal. Any threshold between them cuts alike.  [SPLIT-4]

    The values are a `Projection`'s. With nothing `above`, the cut sets known against missing.
    """

    below: float
    above: float | None
    denominator: int | None = None

    def exact(self, value: float) -> Fraction:
        if self.denominator is None:
            return decimal_value(value)
        return Fraction(int(value), self.denominator)

    @property
    def middle(self) -> Fraction:
        assert self.above is not None
        if self.denominator is None:
            return midpoint(self.below, self.above)
        return Fraction(int(self.below + self.above), 2 * self.denominator)

    @property
    def ends(self) -> tuple[Fraction, Fraction]:
        """The exact values on either side."""
        assert self.above is not None
        return self.exact(self.below), self.exact(self.above)


@dataclass(frozen=True, slots=True)
class Split:
    """A division of the records, with its count table in the node's scaled weights."""

    feature: Feature
    shape: Gap | Groups
    table: tuple[tuple[int, ...], ...]
    rows: tuple[int, ...]
    missing: int | None = None  # the child that the rows with no value join
    aside: int = 0  # their weight, if they join none
    any_partition: bool = False  # it stands for tied partitions that are not listed  [SPLIT-6]

    def score(self, criterion: Criterion) -> Exact:
        return criterion.score(self.table, self.aside)

    @property
    def isolates_missing(self) -> bool:
        return self.shape.above is None if isinstance(self.shape, Gap) else not self.shape[-1]

    @property
    def is_perfect(self) -> bool:
        """Whether each class has a child of its own. No named criterion scores any split higher."""
        homes = [[c for c, count in enumerate(child) if count] for child in self.table]
        return (
            not self.aside
            and max(map(len, homes)) == 1
            and len(set(map(tuple, homes))) == len(homes)
        )

    @property
    def rank(self) -> tuple[bool, float | Groups, int]:
        """The canonical order among one feature's splits: the lowest cut first.  [TIE-3]"""
        position = self.shape.below if isinstance(self.shape, Gap) else self.shape
        return self.isolates_missing, position, self.missing or 0


def signature(split: Split, criterion: Criterion) -> object:
    """The table up to an order on which its score does not depend."""
    children = sorted(split.table)
    if not criterion.is_symmetric:
        return split.aside, *children
    return split.aside, *sorted([column for column in zip(*children, strict=True) if any(column)])


def optimal(splits: Sequence[Split], criterion: Criterion) -> list[Split]:
    """Every split whose exact score is the highest, in the order given.  [GAIN-4]"""
    if len(splits) < 2:
        return list(splits)
    signatures = [signature(split, criterion) for split in splits]
    distinct = dict(zip(signatures, splits, strict=True))
    if len(distinct) == 1:
        return list(splits)
    scores = {key: split.score(criterion) for key, split in distinct.items()}
    highest = max(scores.values())
    best = {key for key, score in scores.items() if score == highest}
    return [split for split, key in zip(splits, signatures, strict=True) if key in best]


@dataclass(frozen=True, slots=True)
class Objection:
    """A clause that a node breaks; and where a split is at issue, a better one and its lead."""

    clause: str
    message: str
    better: Split | None = None
    gap: Exact | None = None
    criterion: Criterion | None = None  # of the gap; None: the dialect's


def beaten_by(
    rivals: Sequence[Split], split: Split, criterion: Criterion, clause: str
) -> Objection | None:
    """The best of the rivals, if it scores strictly higher than `split`.  [GAIN-4]"""
    best = optimal([split, *rivals], criterion)[0]
    if best is split:
        return None
    gap = best.score(criterion) - split.score(criterion)
    return Objection(clause, "a better split exists", best, gap, criterion)
