"""The first step of C4.5's selection: the one split that each feature offers."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from operator import attrgetter

from exactree.candidate import Feature, Split, signature
from exactree.criteria import ENTROPY, Criterion, split_information
from exactree.dialect import Dialect, Search
from exactree.exact import Rational, log2
from exactree.exact.lazy import Lazy
from exactree.splits import candidates
from exactree.tree import Normal

LARGEST_LEAST_SIDE = Fraction(25)
# Past this weight, only exact figures are used.
MAX_WEIGHT = 2**300


@dataclass(slots=True)
class Offer:
    """A split with the figures by which it is chosen. `gain` is net of the penalty."""

    split: Split
    cuts: int  # T; a nominal split is charged as one cut, which is free
    gain: Lazy
    information: Lazy
    score: Lazy


GAIN, SCORE = attrgetter("gain"), attrgetter("score")


def mdl_penalty(cuts: int, weight: Lazy) -> Lazy:
    """log₂(T)/W, the bits a case that it takes to name one of T cuts.  [C45-4]"""
    return Lazy(near := math.log2(cuts), 2.0**-48 * near, lambda: log2(cuts)) / weight


def least_side(known: Rational, classes: int, min_cases: Rational) -> Rational:
    """A tenth of the known weight per class, but at least m, and else at most 25.  [C45-3]"""
    tenth = Fraction(known, 10 * classes)
    return min_cases if tenth <= min_cases else min(tenth, LARGEST_LEAST_SIDE)


def information_in(counts: Sequence[int]) -> float:
    """The bits that it takes to name the class of every case, in floats.  [C45-10]"""
    weight = sum(counts)
    return math.fsum([count * math.log2(weight / count) for count in counts if count])


def gain_and_information(split: Split) -> tuple[Lazy, Lazy]:
    """A split's gain and its split information, with the missing weight set aside.  [MISS-2]"""
    table, sizes = split.table, [*map(sum, split.table), split.aside]
    gain, information, error = 0.0, 0.0, math.inf
    if (weight := sum(sizes)) <= MAX_WEIGHT:
        known = information_in(list(map(sum, zip(*table, strict=True))))
        gain = (known - math.fsum(map(information_in, table))) / weight
        information, error = information_in(sizes) / weight, 2.0**-45 * weight.bit_length()
    return (
        Lazy(gain, error, lambda: split.score(ENTROPY)),
        Lazy(information, error, lambda: split_information([[size] for size in sizes])),
    )


def scanned(offers: Sequence[Offer], by: Callable[[Offer], Lazy], tolerance: Lazy) -> list[Offer]:
    """The pick of a scan, and then the others that nothing beats by the tolerance.  [J48-2]

    The scan replaces its pick only by an offer that beats it.
    """
    if len(offers) < 2:
        return list(offers)
    pick = offers[0]
    for offer in offers[1:]:
        if by(offer).exceeds(by(pick), tolerance):
            pick = offer
    close = [o for o in offers if o is not pick and not by(pick).exceeds(by(o), tolerance)]
    if tolerance.near:  # then one of these may be a little better than the pick
        close = [o for o in close if not any(by(c).exceeds(by(o), tolerance) for c in close)]
    return [pick, *close]


@dataclass
class Pricing:
    """The offers at one node. `rules` are the dialect's."""

    search: Search
    rules: Dialect
    min_cases: Rational
    tolerance: Rational
    counts_rows: bool
    # Equal tables share their figures, and so tie without any arithmetic.
    _figures: dict[object, tuple[Lazy, Lazy, Lazy]] = field(default_factory=dict)
    _rules: dict[tuple[int, int] | None, Dialect | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.margin, self.weight = Lazy.of(self.tolerance), Lazy.of(self.search.records.weight)

    @property
    def is_too_light(self) -> bool:
        """Whether no split at all can leave two branches large enough."""
        least = min(self.min_cases, LARGEST_LEAST_SIDE) - self.tolerance + self.rules.leeway
        return self.search.records.weight < 2 * least

    def _sized(self, least: Rational, criterion: Criterion) -> Dialect:
        rules = self.rules
        least = max(least - self.tolerance + rules.leeway, rules.min_leaf_weight)
        return replace(rules, criterion=criterion, min_leaf_weight=least, two_children_suffice=True)

    def _for_cuts(self, rows: int, known: int) -> Dialect | None:
        records = self.search.records
        classes = len(records.data.classes)
        least = least_side(Fraction(known, records.scale), classes, self.min_cases)
        is_few = self.counts_rows and 2 * least - rows > self.tolerance
        return None if is_few else self._sized(least, ENTROPY)

    def rules_for(self, feature: Feature) -> Dialect | None:
        """Which of a feature's splits are candidates; None if none is.  [C45-2] [C45-3] [J48-3]"""
        known = None if isinstance(feature, int) else self.search.known(feature)
        if known not in self._rules:
            self._rules[known] = (
                self._for_cuts(*known)
                if known
                else self._sized(self.min_cases, self.rules.criterion)
            )
        return self._rules[known]

    def priced(self, split: Split, cuts: int = 1) -> Offer:
        key = None if self.tolerance else (signature(split, ENTROPY), cuts)
        if key is None or (figures := self._figures.get(key)) is None:
            gain, information = gain_and_information(split)
            if cuts > 1:
                gain -= mdl_penalty(cuts, self.weight)
            score = gain / information if self.rules.criterion.is_ratio else gain
            figures = self._figures[key] = gain, information, score
        return Offer(split, cuts, *figures)

    def _is_constant(self, feature: Feature) -> bool:
        j = feature if isinstance(feature, int) else feature.axis
        if j is None:
            return False
        records = self.search.records
        values = map(records.data.table.columns[j].__getitem__, records.rows)
        return all(map(next(values).__eq__, values))

    def _near_best(self, normal: Normal, rules: Dialect, cuts: int) -> list[Offer]:
        """The candidates that a scan could pick, and each on which its pick could depend.

        A scan forgets whatever lies more than its tolerance below all of these.
        """
        tolerance, penalty = self.margin.near, mdl_penalty(cuts, self.weight)
        slack, floor = 4 * tolerance, penalty.near - penalty.error if penalty.error < 1 else None
        while True:
            found = self.search.contenders([normal], rules, slack=slack, floor=floor)
            offers = [self.priced(split, cuts) for split in found]
            if len(offers) < 2 or not 0 < slack < 16:
                return offers
            moat = max(offer.gain.near for offer in offers) - slack + tolerance
            if all(abs(o.gain.near - moat) > tolerance + 2 * o.gain.error for o in offers):
                return offers
            slack *= 4

    def best_of(self, feature: Feature) -> list[Offer]:
        """A feature's offer, and then those that tie with it.  [C45-2] [C45-3] [J48-7]

        A cut is chosen by its gain, and a grouping by the dialect's criterion.
        """
        if self._is_constant(feature) or (rules := self.rules_for(feature)) is None:
            return []
        if isinstance(feature, int):
            splits = candidates(self.search.records, feature, rules)
            return scanned(list(map(self.priced, splits)), SCORE, self.margin)
        cuts = self.search.cut_count(feature, rules)
        return scanned(self._near_best(feature, rules, cuts), GAIN, self.margin) if cuts else []
