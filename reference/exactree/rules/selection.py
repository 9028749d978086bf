"""Stage two: a threshold for each normal, and then the best of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from exactree.criteria import Criterion
from exactree.data import Records
from exactree.exact import Exact
from exactree.splits import Feature, Search, Split, Terms, optimal

# Picks the canonical split among the legal ones, which come in canonical order.
TieBreak = Callable[[Sequence[Split], Records], Split]


@dataclass(frozen=True, slots=True)
class Shortfall:
    """Why a split is not legal: a better one, and by how much under which criterion."""

    clause: str
    reason: str
    better: Split | None
    gap: Exact | None
    criterion: Criterion


class Selection(Protocol):
    """Which candidates may win at a node."""

    def winners(
        self, search: Search, features: Sequence[Feature], terms: Terms, *, ties: bool = True
    ) -> list[Split]:
        """The legal splits, the canonical one first. With `ties` false, the first is enough."""

    def shortfall(
        self, split: Split, search: Search, features: Sequence[Feature], terms: Terms
    ) -> Shortfall | None:
        """None if a candidate is legal."""


def beaten_by(
    rivals: Sequence[Split], split: Split, criterion: Criterion, clause: str
) -> Shortfall | None:
    """The best of the rivals, if it scores strictly higher than `split`."""
    best = optimal([split, *rivals], criterion)[0]
    if best is split:
        return None
    gap = best.score(criterion) - split.score(criterion)
    return Shortfall(clause, "a better split exists", best, gap, criterion)


def _beaten(
    split: Split, search: Search, features: Sequence[Feature], terms: Terms, clause: str
) -> Shortfall | None:
    rivals = search.contenders(features, terms, rival=split, ties=False)
    return beaten_by(rivals, split, terms.criterion, clause)


@dataclass(frozen=True, slots=True)
class BestScore:
    """One criterion for both steps, so the best of the best thresholds is simply the best.

    [TWO-3] [TWO-4]
    """

    def winners(
        self, search: Search, features: Sequence[Feature], terms: Terms, *, ties: bool = True
    ) -> list[Split]:
        return optimal(search.contenders(features, terms, ties=ties), terms.criterion)

    def shortfall(
        self, split: Split, search: Search, features: Sequence[Feature], terms: Terms
    ) -> Shortfall | None:
        return _beaten(split, search, features, terms, "GAIN-4")


@dataclass(frozen=True, slots=True)
class ThresholdsFirst:
    """One criterion finds each feature's threshold, and another chooses among the features."""

    threshold_criterion: Criterion

    def thresholds(
        self, search: Search, features: Sequence[Feature], terms: Terms
    ) -> list[list[Split]]:
        """Step 3a: the optimal splits of each feature that has any.  [TWO-3]"""
        terms = replace(terms, criterion=self.threshold_criterion)
        return [tied for f in features if (tied := BestScore().winners(search, [f], terms))]

    def _hurdle(self, thresholds: list[list[Split]], criterion: Criterion) -> Split:
        """What a winner must match: the best feature when each offers its worst tied threshold."""
        worst = [min(tied, key=lambda split: split.score(criterion)) for tied in thresholds]
        return optimal(worst, criterion)[0]

    def winners(
        self, search: Search, features: Sequence[Feature], terms: Terms, *, ties: bool = True
    ) -> list[Split]:
        """Step 3b: the best of the features' splits.  [TWO-4]"""
        thresholds = self.thresholds(search, features, terms)
        canonical = optimal([tied[0] for tied in thresholds], terms.criterion)
        if not ties or not canonical:
            return canonical
        hurdle = self._hurdle(thresholds, terms.criterion).score(terms.criterion)
        others = [split for tied in thresholds for split in tied if split not in canonical]
        return canonical + [split for split in others if split.score(terms.criterion) >= hurdle]

    def shortfall(
        self, split: Split, search: Search, features: Sequence[Feature], terms: Terms
    ) -> Shortfall | None:
        first_step = replace(terms, criterion=self.threshold_criterion)
        if beaten := _beaten(split, search, [split.feature], first_step, "TWO-3"):
            return beaten
        hurdle = self._hurdle([[split], *self.thresholds(search, features, terms)], terms.criterion)
        gap = hurdle.score(terms.criterion) - split.score(terms.criterion)
        reason = "another feature's threshold scores higher"
        return Shortfall("TWO-4", reason, hurdle, gap, terms.criterion) if gap > 0 else None
