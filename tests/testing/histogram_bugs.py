"""The histogram learner of docs/examples/, with mistakes that fast learners make."""

import runpy
from array import array
from bisect import bisect_right

from tests import outside

EXAMPLE = runpy.run_path(str(outside.ROOT / "docs/examples/histogram.py"))
HistogramTree, check = EXAMPLE["HistogramTree"], EXAMPLE["check"]

BUGS = {}


def caught_under(*clauses):
    def register(cls):
        BUGS[cls.__name__] = cls, set(clauses)
        return cls

    return register


WORSE_SPLIT = caught_under("GAIN-4", "HUNT-6")


# Edges and sides


@WORSE_SPLIT
class LastEdgeNeverTried(HistogramTree):
    def cuts(self, cells):
        cuts = list(super().cuts(cells))
        return cuts[:-1] if len(cuts) > 2 else cuts


@caught_under("AUD-3", "SPLIT-10", "HUNT-6")
class ValueOnAnEdgeIsBinnedAbove(HistogramTree):
    def bin(self, value, edges):
        return bisect_right(edges, value)


@caught_under("AUD-3", "SPLIT-10")
class ThresholdOfTheNextBin(HistogramTree):
    def threshold(self, column, index):
        return self.edges[column][min(index + 1, len(self.edges[column]) - 1)]


@caught_under("BIN-2")
class OneBinTooMany(HistogramTree):
    def edges_of(self, column, max_bins):
        return super().edges_of(column, max_bins + 1)


@caught_under("BIN-2")
class TwoValuedColumnGetsNoEdge(HistogramTree):
    def edges_of(self, column, max_bins):
        return super().edges_of(column, max_bins) if len(set(column)) > 2 else []


@caught_under("AUD-3", "SPLIT-10", "HUNT-6")
class BinsInSinglePrecisionButPredictsInDouble(HistogramTree):
    def bin(self, value, edges):
        return super().bin(array("f", [value])[0], array("f", edges))


@caught_under("AUD-4", "KIT-7")
class PredictSendsTheEdgeRight(HistogramTree):
    def predict(self, node, row):
        while "test" in node:
            column, threshold, left, right = node["test"]
            node = left if row[column] < threshold else right
        return node["label"]


# Stale histograms


@WORSE_SPLIT
class SiblingStaleWhereNotDrawn(HistogramTree):
    def sibling(self, parent, child, offered):
        fresh = super().sibling(parent, child, offered)
        return [own if j in offered else parent[j] for j, own in enumerate(fresh)]


@WORSE_SPLIT
class LastBinNotSubtracted(HistogramTree):
    def sibling(self, parent, child, offered):
        fresh = super().sibling(parent, child, offered)
        return [[*own[:-1], whole[-1]] for own, whole in zip(fresh, parent, strict=True)]


@caught_under("STOP-3", "HUNT-6")
class RowCountsNotSubtracted(HistogramTree):
    def sibling(self, parent, child, offered):
        fresh = super().sibling(parent, child, offered)
        for cells, wholes in zip(fresh, parent, strict=True):
            for cell, whole in zip(cells, wholes, strict=True):
                cell[-1] = whole[-1]
        return fresh


# Narrow counters


class Wrapping(HistogramTree):
    def histogram(self, rows, column):
        cells = super().histogram(rows, column)
        is_counted = set(self.weights) == {1}
        return [array("f", [n % self.limit for n in c]) for c in cells] if is_counted else cells


@caught_under("GAIN-4", "HUNT-6")
class CountsInEightBits(Wrapping):
    limit = 2**8


@caught_under("GAIN-4", "HUNT-6")
class CountsInTenBits(Wrapping):
    limit = 2**10


@caught_under("AUD-3", "SPLIT-10", "GAIN-4", "HUNT-6")
class BinNumbersInFourBits(HistogramTree):
    def bin(self, value, edges):
        return super().bin(value, edges) % 16


@WORSE_SPLIT
class LastPartialBlockOfRowsDropped(HistogramTree):
    def histogram(self, rows, column):
        return super().histogram(rows[: len(rows) // 256 * 256] or rows, column)


# Skipped and repeated columns


@WORSE_SPLIT
class LastDrawnColumnSkipped(HistogramTree):
    def searched(self, offered):
        return offered[:-1] if 1 < len(offered) < len(self.bins) else offered


@caught_under("DRAW-1")
class DrawsWithReplacement(HistogramTree):
    def draw(self):
        drawn = super().draw()
        columns = range(len(self.bins))
        return self.random.choices(columns, k=len(drawn)) if len(drawn) < len(columns) else drawn


@caught_under("DRAW-1")
class DrawsOneTooMany(HistogramTree):
    def draw(self):
        columns = range(len(self.bins))
        return self.random.sample(columns, min(self.max_features + 1, len(columns)))


@caught_under("DRAW-3")
class AlwaysDrawsTheFirstColumns(HistogramTree):
    def draw(self):
        return list(range(min(self.max_features, len(self.bins))))


# Wide inputs


@WORSE_SPLIT
class ColumnMaskOfThirtyTwoBits(HistogramTree):
    def searched(self, offered):
        return [column for column in offered if column < 32]


@WORSE_SPLIT
class ColumnMaskOfSixtyFourBits(HistogramTree):
    def searched(self, offered):
        return [column for column in offered if column < 64]


@WORSE_SPLIT
class LastPartialVectorOfColumnsDropped(HistogramTree):
    def searched(self, offered):
        whole = len(self.bins) // 8 * 8 or len(self.bins)
        return [column for column in offered if column < whole]
