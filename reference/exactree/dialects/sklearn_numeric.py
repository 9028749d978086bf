"""The rules of scikit-learn's regression trees, and of its histogram booster."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from exactree.candidate import Feature, Objection, Split
from exactree.dialect import Dialect, Search
from exactree.dialects.numeric import NumericDialect
from exactree.dialects.numeric.bins import AtTheLowerEnd
from exactree.dialects.numeric.records import Arithmetic, numeric
from exactree.dialects.numeric.rules import exceeding
from exactree.errors import OptionError

_EPSILON = 2.0**-52


def as_regressor(rules: Dialect) -> NumericDialect:
    """The classifier's rules, and the absolute limits that a numeric target meets.  [SKN-1]"""
    if not isinstance(rules, NumericDialect):
        raise OptionError(f"a regression tree cannot be judged by {rules.criterion.name}")
    return rules.changed(
        min_impurity=max(rules.min_impurity, exceeding(_EPSILON)),
        min_leaf_sum=exceeding(_EPSILON),
        min_weighted_gain=rules.min_weighted_gain - Fraction(_EPSILON),
        arithmetic=Arithmetic(subtracts=False),
    )


@dataclass(frozen=True)
class HistGradientBoosting(NumericDialect):
    def shortcuts(
        self, search: Search, features: Sequence[Feature], split: Split | None
    ) -> Iterator[Objection]:
        """The root's own score is taken as 0. That costs only if the split loses.  [SKN-5]"""
        records = numeric(search.records)
        if records.depth or split is None:
            return
        own = records.loss.score(records.total)
        if own > self.gain.error(split.table, records.drift):
            message = "the root's stored gain includes the root's own score"
            yield Objection("SKN-5", message, gap=max(own - split.score(self.gain), 0))


# [SKN-4]
HIST_GRADIENT_BOOSTING = HistGradientBoosting(
    "sklearn-hist",
    loss="newton",
    placement=AtTheLowerEnd(),
    arithmetic=Arithmetic(padding=2e-15),
    min_leaf_weight=Fraction(1e-3),
    zero_gain=False,
    scores_root=False,
    min_root_weight=math.inf,
)
