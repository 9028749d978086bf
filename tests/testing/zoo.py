"""Broken learners. Each differs from a correct one by one mistake that real learners make."""

import math
from array import array
from dataclasses import dataclass
from itertools import pairwise

from tests.testing.learners import (
    BY_RATIO,
    DIAGONALS,
    NOMINAL,
    Cart,
    ExactCostComplexity,
    ExactLimited,
    GainRatio,
    Id3,
    Limited,
    Oblique,
    Pessimistic,
    Subsets,
    hidden,
)


@dataclass(frozen=True)
class Specimen:
    learner: object
    kind: str
    clause: str
    verdict: str
    told: dict


ZOO = {}


def broken(kind, clause, verdict="violates", wrap=lambda learner: learner, **told):
    def register(cls):
        ZOO[cls.__name__] = Specimen(wrap(cls()), kind, clause, verdict, told)
        return cls

    return register


def single(value):
    return array("f", [value])[0]


@broken("threshold_precision", "HUNT-6")
class GapBelowTolerance(Cart):
    def thresholds(self, feature, values):
        return [self.threshold(a, b) for a, b in pairwise(values) if b - a > 1e-7]


@broken("threshold_precision", "HUNT-6")
class MidpointOverflows(Cart):
    def threshold(self, low, high):
        return (low + high) / 2 if math.isinf(low + high) else super().threshold(low, high)


@broken("threshold_precision", "HUNT-6")
class MidpointOverflowsSingle(Cart):
    def threshold(self, low, high):
        overflows = math.isinf(single(low + high)) and math.isfinite(single(high))
        return math.inf if overflows else super().threshold(low, high)


@broken("threshold_precision", "HUNT-6")
class MidpointRoundsDown(Cart):
    strict = True

    def threshold(self, low, high):
        return low / 2 + high / 2


@broken("threshold_precision", "KIT-4")
class MidpointRoundsUpAndDividesByZero(Cart):
    def threshold(self, low, high):
        return low / 2 + high / 2

    def allows(self, parts):
        return self.min_leaf == 1 or super().allows(parts)


@broken("threshold_precision", "SPLIT-10")
class ThresholdSavedWithSixDecimals(Cart):
    def prune(self, node):
        if node.children:
            node.threshold = round(node.threshold, 6)
        node.children = list(map(self.prune, node.children))
        return node


@broken("stopping_boundary", "STOP-3")
class MinLeafIgnored(Cart):
    def allows(self, parts):
        return True


@broken("stopping_boundary", "STOP-3")
class MinLeafOnTheLeftOnly(Cart):
    def allows(self, parts):
        return len(parts[0]) >= self.min_leaf


@broken("stopping_boundary", "HUNT-6")
class MinLeafCheckedAfterTheSearch(MinLeafIgnored):
    def is_worthwhile(self, node, best):
        return Cart.allows(self, best.parts)


@broken("stopping_boundary", "HUNT-6")
class MinSplitMetExactlyStops(Cart):
    def must_stop(self, node, depth):
        return super().must_stop(node, depth) or 2 < len(node.rows) == self.min_split


@broken("stopping_boundary", "STOP-2")
class MinSplitOneShort(Cart):
    def must_stop(self, node, depth):
        return self.is_pure(node) or depth >= self.max_depth or len(node.rows) < self.min_split - 1


@broken("stopping_boundary", "STOP-1")
class OneLevelTooDeep(Cart):
    def must_stop(self, node, depth):
        return super().must_stop(node, depth - 1)


@broken("stopping_boundary", "HUNT-6", "rounding")
class GainMetExactlyStops(ExactLimited):
    def is_worthwhile(self, node, best):
        return not self.least_gain or self.decrease(node, best) > self.least_gain


@broken("stopping_boundary", "STOP-5", "rounding")
class GainLimitHasSlack(ExactLimited):
    def is_worthwhile(self, node, best):
        return self.decrease(node, best) + self.number(2**-52) >= self.least_gain


@broken("stopping_boundary", "STOP-5")
class GainLimitNotWeighted(Limited):
    def decrease(self, node, best):
        return best.gain


@broken("stopping_boundary", "HUNT-6", "rounding")
class HalfWeightLeafRefused(ExactLimited):
    def allows(self, parts):
        return all(sum(self.counts(part)) > self.least_share * self.total for part in parts)


@broken("degenerate_nodes", "HUNT-6")
class StopsAtZeroGain(Cart):
    def is_worthwhile(self, node, best):
        return best.gain > 0


@broken("degenerate_nodes", "KIT-4")
class CrashesOnIdenticalRows(Cart):
    def best_split(self, node):
        return super().best_split(node) or self.choose([])


@broken("degenerate_nodes", "HUNT-5")
class ImpureLeafTakesItsFirstRow(Cart):
    def grow(self, rows, depth):
        node = super().grow(rows, depth)
        node.label = node.label if node.children else self.y[rows[0]]
        return node


@broken("degenerate_nodes", "HUNT-2")
class SplitsPureNodes(Cart):
    def is_pure(self, node):
        return False


@broken("split_search", "HUNT-6", **BY_RATIO)
class LastColumnUnused(GainRatio):
    def features(self, rows):
        return range(len(self.X[0]) - 1) or []


@broken("split_search", "GAIN-4", **BY_RATIO)
class SplitInformationNotReset(GainRatio):
    def best_split(self, node):
        self.information = 0
        return super().best_split(node)

    def split_information(self, parts):
        self.information += super().split_information(parts)
        return self.information


@broken("split_search", "GAIN-4")
class ThresholdsOnAnEvenGrid(Cart):
    def thresholds(self, feature, values):
        steps = [values[0] * (1 - i / 4) + values[-1] * (i / 4) for i in (1, 2, 3) if values]
        return steps or []


@broken("split_search", "GAIN-4")
class ThresholdsKeptFromTheRoot(Cart):
    def best_split(self, node):
        if len(node.rows) == len(self.usable_rows()):
            self.kept = {}
        return super().best_split(node)

    def choose(self, candidates):
        for candidate in sorted(candidates, key=lambda c: -c.gain):
            self.kept.setdefault(candidate.feature, candidate.threshold)
        usable = [c for c in candidates if c.threshold == self.kept[c.feature]]
        return super().choose(usable or candidates)


@broken("split_search", "GAIN-4")
class LastCutSkipped(Cart):
    def thresholds(self, feature, values):
        cuts = super().thresholds(feature, values)
        return cuts[:-1] or cuts


@broken("split_search", "GAIN-4")
class ChildrenNotWeightedBySize(Cart):
    def gain(self, node, parts):
        return -sum(self.impurity(self.counts(part)) for part in parts)


@broken("split_search", "GAIN-4")
class EntropyInPlaceOfGini(Cart):
    def gain(self, node, parts):
        return -sum(sum(c) * Id3.impurity(self, c) for c in map(self.counts, parts))


@broken("split_search", "GAIN-4")
class AtMostThirtyTwoCuts(Cart):
    def thresholds(self, feature, values):
        cuts = super().thresholds(feature, values)
        return cuts[:: 1 + len(cuts) // 33]


@broken("split_search", "GAIN-4", **NOMINAL)
class OneValueAgainstTheRest(Subsets):
    def groupings(self, values):
        return [groups for groups in super().groupings(values) if len(groups[0]) == 1]


@broken("split_search", "SPLIT-2", **NOMINAL)
class MultiwayInPlaceOfBinary(Subsets):
    groupings = Id3.groupings


@broken("weights", "GAIN-4")
class SearchIgnoresWeights(Cart):
    def gain(self, node, parts):
        return -sum(len(part) * self.impurity(self.counts(part)) for part in parts)


@broken("weights", "HUNT-6")
class NearlyPureIsPure(Cart):
    def is_pure(self, node):
        return node.impurity < 1e-7


@broken("weights", "HUNT-6", "rounding")
class LightRowAbsorbed(Cart):
    def is_pure(self, node):
        return max(node.counts) == sum(node.counts)


@broken("weights", "HUNT-2", "rounding")
class PureNodeSplitByRounding(Cart):
    def is_pure(self, node):
        outside = self.counts([r for r in self.usable_rows() if r not in node.rows])
        own = self.counts(self.usable_rows())[node.label] - outside[node.label]
        return super().is_pure(node) and own >= self.total - sum(outside)


@broken("weights", "KIT-10")
class ZeroWeightRowsMoveThresholds(Cart):
    def thresholds(self, feature, values):
        idle = [row[feature] for row, w in zip(self.X, self.w, strict=True) if not w]
        inner = [value for value in idle if values and values[0] < value < values[-1]]
        return super().thresholds(feature, sorted({*values, *inner}))


@broken("weights", "STOP-3")
class MinLeafCountsWeight(Cart):
    def allows(self, parts):
        return self.min_leaf == 1 or all(sum(self.counts(p)) >= self.min_leaf for p in parts)


@broken("missing_values", "GAIN-4")
class MissingAlwaysGoesRight(Cart):
    def missing_sides(self):
        return (1,)


@broken("missing_values", "HUNT-6")
class NoMissingAgainstKnown(Cart):
    def candidates(self, rows, feature):
        return [c for c in super().candidates(rows, feature) if c.threshold != math.inf]


@broken("missing_values", "GAIN-4")
class MissingRowsLeakIntoTheOtherChild(Cart):
    def gain(self, node, parts):
        rows = [r for r in self.usable_rows() if r not in node.rows]
        strays = [r for r in rows if any(map(math.isnan, self.X[r]))]
        return super().gain(node, [parts[0], parts[1] + strays])


@broken("missing_values", "AUD-3")
class StoredRowsLeaveOutTheMissing(Cart):
    def figures(self, node):
        return {"rows": sum(not any(map(math.isnan, self.X[r])) for r in node.rows)}


@broken("missing_values", "AUD-4")
class PredictForgetsTheMissingSide(Cart):
    def child_for(self, node, row):
        return 0 if row[node.feature] <= node.threshold else 1


@broken("stored_statistics", "AUD-3")
class SingleRowLeafKeepsAnImpurity(Cart):
    def figures(self, node):
        return {"impurity": 1.0 if len(node.rows) == 1 else node.impurity}


@broken("stored_statistics", "AUD-3")
class RowsCountedInAByte(Cart):
    def figures(self, node):
        return {"rows": len(node.rows) % 256}


@broken("pruning", "PRUNE-11", "rounding")
class AlphaMetExactlyIsKept(ExactCostComplexity):
    def is_weak(self, strength):
        return strength < self.alpha


@broken("pruning", "PRUNE-11")
class StrengthDividedByAllLeaves(ExactCostComplexity):
    def strength(self, node):
        leaves = sum(not n.children for n in self.below(node))
        return super().strength(node) * (leaves - 1) / leaves


@broken("pruning", "PRUNE-11")
class OnlyTheFirstWeakLinkIsCut(ExactCostComplexity):
    def prune(self, root):
        self.has_cut = False
        return super().prune(root)

    def is_weak(self, strength):
        was_first, self.has_cut = not self.has_cut, True
        return was_first and super().is_weak(strength)


@broken("pruning", "PRUNE-11")
class RiskNotWeightedByNodeSize(ExactCostComplexity):
    def risk(self, node):
        return 1 - max(node.counts) / sum(node.counts)


@broken("pruning", "PRUNE-2")
class PrunesFromTheTopDown(Pessimistic):
    def prune(self, node):
        if self.as_leaf(node) <= self.cost(node):
            node.children = []
        node.children = [self.prune(child) for child in node.children]
        return node


@broken("pruning", "PRUNE-2")
class PenaltyChargedOncePerSubtree(Pessimistic):
    def cost(self, node):
        costs = [self.cost(child) - self.penalty for child in node.children]
        return sum(costs) + self.penalty if costs else self.as_leaf(node)


@broken("oblique", "GAIN-4", **DIAGONALS)
class LastNormalForgotten(Oblique):
    def features(self, rows):
        return self.NORMALS[:-1]


@broken("oblique", "TWO-2", **DIAGONALS)
class UsesANormalThatIsNotListed(Oblique):
    def features(self, rows):
        return [*self.NORMALS, (1, -3)]


@broken("oblique", "SPLIT-10", **DIAGONALS)
class NormalScaledButNotItsThreshold(Oblique):
    def prune(self, node):
        if node.children:
            node.feature = [weight / 2 for weight in node.feature]
        node.children = list(map(self.prune, node.children))
        return node


@broken("oblique", "GAIN-4", **DIAGONALS)
class ObliqueCutAtTheMedian(Oblique):
    def thresholds(self, feature, values):
        cuts = super().thresholds(feature, values)
        return cuts[len(cuts) // 2 :][:1] if all(feature) else cuts


@broken("prediction", "KIT-7")
class PredictSendsEqualityRight(Cart):
    def child_for(self, node, row):
        is_equal = row[node.feature] == node.threshold
        is_trained = any(known[node.feature] == node.threshold for known in self.X)
        return 1 if is_equal and not is_trained else super().child_for(node, row)


@broken("prediction", "KIT-6")
class PredictCountsClassesFromOne(Cart):
    def predict(self, node, row):
        return super().predict(node, row) + 1


@broken("predict_only", "KIT-8", wrap=hidden)
class HiddenLastCutSkipped(LastCutSkipped):
    pass


@broken("predict_only", "KIT-8", wrap=hidden)
class HiddenChildrenNotWeighted(ChildrenNotWeightedBySize):
    pass


@broken("predict_only", "KIT-8", wrap=hidden, prune="pessimistic")
class HiddenPenaltyChargedOnce(PenaltyChargedOncePerSubtree):
    pass
