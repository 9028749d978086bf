"""The rules of LightGBM."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from exactree.candidate import Feature, Objection, Split, optimal
from exactree.dialect import Search
from exactree.dialects.lightgbm.counting import estimated_cuts
from exactree.dialects.lightgbm.selection import AmongKeptColumns, binned, is_kept
from exactree.dialects.numeric import NumericDialect
from exactree.dialects.numeric.bins import AtTheLowerEnd
from exactree.dialects.numeric.records import Arithmetic, NumericRecords, numeric
from exactree.dialects.numeric.rules import exceeding
from exactree.stopping import limit_on_gain
from exactree.tree import Normal

_FEW = "a child has fewer rows than min_data_in_leaf, as rows are estimated from hessians"
_ESTIMATED = "a better split was refused, as rows are estimated from hessians"
_DROPPED = "a column with a better split was dropped, as it had no split to offer higher up"
_FILTERED = "a column with a better split was removed before training, by feature_pre_filter"


@dataclass(frozen=True)
class LightGBM(NumericDialect):
    """Best first on histograms, with rows estimated and columns dropped.  [LGBM-1]"""

    min_estimated_rows: int | None = None  # None: the true rows count, by `min_leaf`
    filtered: frozenset[int] = frozenset()
    unstored_first_bins: frozenset[int] = frozenset()

    def counted_cuts(
        self, column: int, histogram: Sequence[int], records: NumericRecords
    ) -> tuple[range, range] | None:
        if self.min_estimated_rows is None:
            return None
        return estimated_cuts(
            histogram,
            records,
            self.min_estimated_rows,
            self.gain.lean,
            has_missing=column in records.data.table.incomplete,
            stores_first=column not in self.unstored_first_bins,
        )

    def shortcuts(
        self, search: Search, features: Sequence[Feature], split: Split | None
    ) -> Iterator[Objection]:
        """Against true counts and every column.  [LGBM-3] [LGBM-4] [LGBM-5]"""
        records, least = numeric(search.records), self.min_estimated_rows or 1
        if split is not None and min(split.rows) < least:
            yield Objection("LGBM-3", _FEW, gap=0)
        plain = replace(self, min_leaf=least, min_estimated_rows=None)
        found = optimal(search.contenders(features, plain, rival=split, ties=False), self.gain)
        gap = found[0].score(self.gain) - (split.score(self.gain) if split else 0) if found else 0
        if gap <= 0:
            return
        best, surely = found[0], plain.leaning(records, -1, split)
        if limit_on_gain(best, records, surely) or (
            split and best.score(surely.gain) <= split.score(surely.gain)
        ):
            return
        assert isinstance(best.feature, Normal)
        if best.feature.axis in self.filtered:
            yield Objection("LGBM-5", _FILTERED, best, gap)
        elif not is_kept(binned(search), best.feature, self):
            yield Objection("LGBM-4", _DROPPED, best, gap)
        elif not binned(search).allows(best, self):
            yield Objection("LGBM-3", _ESTIMATED, best, gap)


def lightgbm_rules(settings: Mapping[str, Any]) -> LightGBM:
    """The rules under a model's settings, but for its bins.  [LGBM-1]"""
    return LightGBM(
        "lightgbm",
        loss="newton",
        min_root_weight=math.inf,
        selection=AmongKeptColumns(),
        placement=AtTheLowerEnd(),
        arithmetic=Arithmetic(padding=1e-13),
        l2=Fraction(settings["lambda_l2"]),
        l1=Fraction(settings["lambda_l1"]),
        max_step=Fraction(settings["max_delta_step"]) if settings["max_delta_step"] > 0 else None,
        learning_rate=Fraction(settings["learning_rate"]),
        max_depth=int(settings["max_depth"]) if settings["max_depth"] > 0 else None,
        max_leaves=int(settings["num_leaves"]),
        min_estimated_rows=int(settings["min_data_in_leaf"]),
        min_leaf_weight=Fraction(settings["min_sum_hessian_in_leaf"]),
        min_gain=exceeding(settings["min_gain_to_split"]),
    )
