"""How much a learner that works in floats can be off, through no fault in its logic."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from exactree.candidate import Split
from exactree.criteria import Criterion, entropy
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.dialects.numeric.records import NumericRecords, numeric
from exactree.dialects.numeric.rules import Gain
from exactree.exact import Rational
from exactree.exact.logs import Exact

# Near zero, p·log₂p changes up to this many times faster than p, at any precision in use.
_ENTROPY_SLOPE = 64

# Rounding excuses no loss above this share of the whole weight.
LARGE = Fraction(1, 1000)
TOO_WIDE = "; float error could explain so large a loss, and only sums of higher precision can tell"


def is_large(mass: Exact, records: Records) -> bool:
    """Whether a loss, or a float error, is too much to be called rounding.  [AUD-11]"""
    return mass > LARGE * records.data.total_weight


@dataclass(frozen=True, slots=True)
class Noise:
    """The float error at a node. A learner may get its sums by subtraction from the parent's."""

    precision: Rational
    weight: Rational  # the error of a sum of weights

    @classmethod
    def below(cls, parent: Records, precision: Rational) -> Noise:
        """Sums of small integers, or of halves and quarters, have no error at all.  [AUD-5]"""
        if isinstance(parent, NumericRecords):
            return _NumericNoise(precision, 0)
        is_dyadic = parent.scale.bit_count() == 1
        if is_dyadic and sum(parent.scaled_counts) * precision.numerator <= precision.denominator:
            return cls(precision, 0)
        return cls(precision, 2 * len(parent) * precision * parent.weight)

    def at(self, child: Records) -> Noise:
        """Whole rows at the parent may reach a child in fractions.  [AUD-5] [MISS-3]"""
        return self if self.weight else self.below(child, self.precision)

    def total(self, records: Records) -> Rational:
        """The error of a stored weight.  [AUD-5]"""
        return self.weight + 2 * self.precision * records.weight

    def large_gain(self, records: Records) -> Rational:
        """Rounding excuses no more than this of what the whole tree gains.  [AUD-11]"""
        return LARGE

    def could_hide(self, what: str, mass: Exact, records: Records) -> bool:
        """Whether inexact sums would be the excuse for a large loss.  [AUD-11]"""
        return bool(self.weight) and is_large(mass, records)

    def share(self, records: Records) -> Rational:
        """The error of a class's share of the node.  [AUD-5]"""
        return 2 * (self.precision + Fraction(self.weight, records.weight))

    def impurity(self, records: Records, criterion: Criterion) -> Rational:
        """The error of an impurity, or of a gain.  [AUD-5]"""
        slope = _ENTROPY_SLOPE if criterion.impurity is entropy and self.weight else 4
        return slope * (len(records.by_class) + 1) * self.share(records)

    def score(self, records: Records, criterion: Criterion, split: Split | None = None) -> Rational:
        """A ratio divides by split information, at least the lightest record's share.  [AUD-5]"""
        error = self.impurity(records, criterion)
        if not criterion.is_ratio:
            return error
        lightest = min(records.weigh([row]) for row in records.rows)
        return error * Fraction(sum(records.scaled_counts), lightest)

    def _can_lose(self, records: Records, criterion: Criterion) -> bool:
        """Whether a gain of 0 can come out below −2⁻⁵².  [SK-9]

        While sums and squares are exact, equal shares give equal floats, and an impurity of at
        most 1 cancels to within that.
        """
        is_above_one = criterion.impurity is entropy and len(records.by_class) > 2
        return bool(self.weight) or is_above_one or sum(records.scaled_counts) > 2**26

    def nudged(self, rules: Dialect, records: Records, direction: int) -> Dialect:
        """The rules with each real limit raised (1) or lowered (−1) by its error.  [AUD-5]"""
        criterion = rules.criterion
        score = direction * self.score(records, criterion)

        def moved_weight(limit: Rational) -> Rational:
            error = self.weight + 2 * len(records.data) * self.precision * limit
            return max(limit + direction * error, 0)

        can_stop = rules.stops_below_zero and direction > 0 and self._can_lose(records, criterion)
        is_limited = rules.min_gain or not rules.zero_gain or can_stop
        changes: dict[str, Any] = {
            "min_impurity": rules.min_impurity + direction * self.impurity(records, criterion),
            "min_gain": rules.min_gain + score if is_limited else 0,
            "min_weighted_gain": rules.min_weighted_gain and rules.min_weighted_gain + score,
            "min_split_weight": moved_weight(rules.min_split_weight),
            "zero_gain": True,
        }
        changes["min_leaf_weight"] = moved_weight(rules.min_leaf_weight)
        return replace(rules, leeway=direction * self.weight, **changes)


class _NumericNoise(Noise):
    """The errors of a numeric tree follow from each node's own drift.  [DRIFT-3]"""

    def total(self, records: Records) -> Rational:
        drift = numeric(records).drift
        return Fraction(drift.weight + drift.precision * records.weight)

    def large_gain(self, records: Records) -> Rational:
        """[DRIFT-5]"""
        summing = numeric(records).summing
        whole = records.data.total_weight if summing.loss.is_mean else 1
        return LARGE * (summing.most_gain or Fraction(summing.first_size)) / whole

    def could_hide(self, what: str, mass: Exact, records: Records) -> bool:
        """[DRIFT-5]"""
        if not (own := numeric(records)).summing.is_coarse:
            return False
        if what == "weight":
            return is_large(mass, records)
        return float(mass) > LARGE * own.summing.loss_size * (1 if own.loss.is_mean else own.weight)

    def impurity(self, records: Records, criterion: Criterion) -> Rational:
        own = numeric(records)
        error = Fraction(own.loss.score_error(own.total, own.drift))
        return error / own.weight if own.loss.is_mean else error

    def score(self, records: Records, criterion: Criterion, split: Split | None = None) -> Rational:
        """With no split, it gives only the scale of the error."""
        if split is not None and isinstance(criterion, Gain):
            return criterion.error(split.table, numeric(records).drift)
        return 8 * self.impurity(records, criterion)


def has_exact_sums(root: Records, dialect: Dialect) -> bool:
    """Whether floats add up these rows' weights without error at every node.  [AUD-5]"""
    has_fractions = dialect.missing.spreads and root.data.table.incomplete
    return not has_fractions and not Noise.below(root, dialect.precision).weight


def pruning_error(root: Records, dialect: Dialect) -> Rational:
    """The error of a pruner's threshold, as a share of the root's weight.  [AUD-5]"""
    return dialect.precision * (64 if has_exact_sums(root, dialect) else 64 + 2 * len(root))
