"""C4.5's selection: the best gain ratio among the offers of at least average gain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from exactree.candidate import Feature, Objection, Split
from exactree.criteria import ENTROPY, entropy
from exactree.data import Records
from exactree.dialect import Dialect, Search
from exactree.dialects.c45.offers import GAIN, SCORE, Offer, Pricing, scanned
from exactree.errors import OptionError
from exactree.exact import Rational
from exactree.exact.lazy import ZERO, Lazy
from exactree.tree import Normal

# How far below the average a gain may lie.
ALLOWANCE = Lazy.of(Fraction(1, 1000))


def counts_in_average(feature: Feature, records: Records) -> bool:
    """A column with 0.3·N values or more is left out, unless every column is like it.  [C45-5]"""
    if isinstance(feature, Normal):
        return True
    attributes, many = records.data.table.attributes, 3 * len(records.data.counted)
    return 10 * len(attributes[feature].values) < many or all(
        10 * len(attribute.values) >= many for attribute in attributes
    )


@dataclass(frozen=True, slots=True)
class Offers:
    """The working at one node.  [C45-5] [C45-6]"""

    offers: list[list[Offer]]  # for each valid feature, its offer and then those that tie with it
    average: Lazy | None  # None if no valid feature counts
    eligible: list[list[Offer]]  # those of `offers` that may win


@dataclass(frozen=True, slots=True)
class AboveAverageGain:
    """Each feature offers one split, and the average gain filters the offers.  [C45-6] [J48-4]"""

    min_cases: Rational = 2
    tolerance: Rational = 0  # by how much one figure must beat another
    least_information: Rational = 0
    takes_zero_gain: bool = True  # on a nominal column
    counts_rows: bool = False  # a numeric column also needs twice its least side in known rows

    def pricing(self, search: Search, rules: Dialect) -> Pricing:
        if rules.criterion.impurity is not entropy:
            raise OptionError(
                "this dialect charges for a threshold in bits, so its criterion must be "
                f"gain_ratio or entropy, not {rules.criterion.name}"
            )
        return Pricing(search, rules, self.min_cases, self.tolerance, self.counts_rows)

    def _is_valid(self, offer: Offer, pricing: Pricing) -> bool:
        """A cut must gain more than its penalty.  [C45-4]"""
        return isinstance(offer.split.feature, int) or offer.gain.exceeds(ZERO, pricing.margin)

    def _offers(self, pricing: Pricing, features: Sequence[Feature]) -> list[list[Offer]]:
        offers = map(pricing.best_of, () if pricing.is_too_light else features)
        return [tied for tied in offers if tied and self._is_valid(tied[0], pricing)]

    def _filtered(self, offers: list[list[Offer]], pricing: Pricing) -> Offers:
        """Keep the offers whose gain is at least the average, less the allowance.  [C45-5]"""
        records, is_ratio = pricing.search.records, pricing.rules.criterion.is_ratio
        gains = [
            tied[0].gain
            for tied in offers
            if not is_ratio or counts_in_average(tied[0].split.feature, records)
        ]
        if not gains:
            return Offers(offers, None, [])
        average, least = Lazy.mean(gains), Lazy.of(self.least_information if is_ratio else 0)

        def may_win(offer: Offer) -> bool:
            return (
                not average.exceeds(offer.gain, ALLOWANCE)
                and offer.information.exceeds(least, ZERO)
                and (self.takes_zero_gain or offer.score.exceeds(ZERO, pricing.margin))
            )

        eligible = [list(filter(may_win, tied)) for tied in offers if may_win(tied[0])]
        return Offers(offers, average, eligible)

    def contest(self, search: Search, features: Sequence[Feature], rules: Dialect) -> Offers:
        pricing = self.pricing(search, rules)
        return self._filtered(self._offers(pricing, features), pricing)

    def winners(
        self, search: Search, features: Sequence[Feature], rules: Dialect, *, ties: bool = True
    ) -> list[Split]:
        """The eligible offers with the best score.  [C45-6]"""
        eligible, margin = self.contest(search, features, rules).eligible, Lazy.of(self.tolerance)
        best = scanned([tied[0] for tied in eligible], SCORE, margin)[:1]
        if ties and best:
            hurdle, others = _hurdle(eligible).score, (o for tied in eligible for o in tied)
            best += [o for o in others if o is not best[0] and not hurdle.exceeds(o.score, margin)]
        return [offer.split for offer in best]

    def objection(
        self, split: Split, search: Search, features: Sequence[Feature], rules: Dialect
    ) -> Objection | None:
        # A leeway is there to excuse the split, so it never counts against its own size.
        lenient = self.pricing(search, replace(rules, leeway=min(rules.leeway, -rules.leeway)))
        sizes, feature = lenient.rules_for(split.feature), split.feature
        if sizes is None or not sizes.admits(split.rows, split.table, search.records.scale):
            clause = "C45-3" if isinstance(feature, Normal) else "C45-2"
            reason = "fewer than two branches have the least number of cases"
            return Objection(clause, reason, None, None, rules.criterion)
        pricing = self.pricing(search, rules)
        tied = pricing.best_of(feature)
        cuts = search.cut_count(feature, sizes) if isinstance(feature, Normal) and not tied else 1
        own = pricing.priced(split, tied[0].cuts if tied else cuts)
        others = [other for other in features if other != feature]
        return self._within_feature(own, tied, pricing) or self._among_features(
            own, self._filtered([[own], *self._offers(pricing, others)], pricing), pricing
        )

    def _within_feature(self, own: Offer, tied: list[Offer], pricing: Pricing) -> Objection | None:
        """The split is its feature's offer, and the feature is valid.  [C45-3] [C45-4]"""
        is_cut = isinstance(own.split.feature, Normal)
        by = GAIN if is_cut else SCORE
        for rival in tied:
            if by(rival).exceeds(by(own), pricing.margin):
                gap = (by(rival) - by(own)).compute() - self.tolerance
                criterion = ENTROPY if is_cut else pricing.rules.criterion
                reason = "the same column has a better split"
                return Objection(
                    "C45-3" if is_cut else "J48-7", reason, rival.split, gap, criterion
                )
        if self._is_valid(own, pricing):
            return None
        reason = f"the cut gains no more than the penalty for choosing among {own.cuts:,} cuts"
        return Objection("C45-4", reason, None, self.tolerance - own.gain.compute(), ENTROPY)

    def _among_features(self, own: Offer, contest: Offers, pricing: Pricing) -> Objection | None:
        """The split is eligible, and no eligible offer beats it.  [C45-5] [C45-6]"""
        criterion = pricing.rules.criterion
        if contest.average is None:
            return Objection("C45-5", "no column counts in the average gain", None, None, criterion)
        hurdle = _hurdle(contest.eligible) if contest.eligible else None
        better = hurdle.split if hurdle else None
        if contest.average.exceeds(own.gain, ALLOWANCE):
            gap = (contest.average - own.gain - ALLOWANCE).compute()
            return Objection("C45-5", "the split's gain is below the average", better, gap, ENTROPY)
        if hurdle is not None and hurdle.score.exceeds(own.score, pricing.margin):
            gap = (hurdle.score - own.score).compute() - self.tolerance
            reason = "another column's split scores higher, after any penalty for its threshold"
            return Objection("C45-6", reason, better, gap, criterion)
        if not contest.eligible or contest.eligible[0][0] is not own:
            reason = "the split gains nothing, or has too little split information"
            clause = "C45-6" if self.takes_zero_gain else "J48-4"
            return Objection(clause, reason, None, None, criterion)
        return None


def _hurdle(eligible: list[list[Offer]]) -> Offer:
    """What a winner must match: the best feature when each makes its worst tied offer."""
    worst = [scanned(tied, lambda offer: ZERO - offer.score, ZERO)[0] for tied in eligible]
    return scanned(worst, SCORE, ZERO)[0]
