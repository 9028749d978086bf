"""The record of rules for a numeric tree."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

from exactree.candidate import Feature, Objection, Split
from exactree.criteria import CountTable, Criterion
from exactree.data import Dataset, Records
from exactree.dialect import Dialect, Search
from exactree.dialects.numeric.bins import Bins
from exactree.dialects.numeric.formulas import Penalty
from exactree.dialects.numeric.losses import (
    REGRESSION_LOSSES,
    Drift,
    Loss,
    Newton,
    Poisson,
    Targets,
    over_one_denominator,
)
from exactree.dialects.numeric.records import Arithmetic, NumericRecords, Summing
from exactree.errors import DataError, OptionError
from exactree.exact import Exact, Rational, decimal_value

LOSSES = (*REGRESSION_LOSSES, Newton.name)
LARGEST = 1e100  # of a target or a weight, so that its square is well inside a double's range


def exceeding(limit: float) -> Fraction:
    """The least double above a limit, for a figure that must exceed it."""
    return Fraction(math.nextafter(limit, math.inf))


POSITIVE = exceeding(0)


@dataclass(frozen=True, eq=False)
class Gain(Criterion):
    """A loss as a criterion: the children's scores less their parent's.  [LOSS-6]

    With a `lean` of 1 or −1, it is the most or the least that a learner could have computed.
    """

    loss: Loss = field(kw_only=True)
    unscored: int | None = None  # the total of a node whose own score is taken as 0
    lean: int = 0
    drift: Drift = field(default_factory=Drift)
    favoured: CountTable = ()  # the split that leans the other way

    __eq__, __hash__ = object.__eq__, object.__hash__

    def _unit(self, total: int) -> Rational:
        return Fraction(1, self.loss.sums(total)[1]) if self.loss.is_mean else 1

    def error(self, table: CountTable, drift: Drift) -> Rational:
        """How far a learner's figure for this split may be from the true one.  [DRIFT-3]"""
        totals = [int(total) for (total,) in table]
        errors = [self.loss.score_error(total, drift) for total in (*totals, sum(totals))]
        return Fraction(sum(errors)) * self._unit(sum(totals))

    def score(self, table: CountTable, aside: Rational = 0) -> Exact:
        totals = [int(total) for (total,) in table]
        gain: Exact = sum(map(self.loss.score, totals))
        if (parent := sum(totals)) != self.unscored:
            gain -= self.loss.score(parent)
        gain = gain * self._unit(parent) if self.loss.is_mean else gain
        if not self.lean:
            return gain
        is_favoured = sorted(map(tuple, table)) == sorted(map(tuple, self.favoured))
        return gain + (-self.lean if is_favoured else self.lean) * self.error(table, self.drift)


@dataclass(frozen=True, slots=True)
class _Impurity:
    loss: Loss

    def __call__(self, counts: Sequence[Rational]) -> Exact:
        """The least loss for each unit of weight."""
        total = int(sum(counts))
        return self.loss.mass(total) * Fraction(1, self.loss.sums(total)[1] or 1)


@dataclass(frozen=True, slots=True)
class Fitting:
    """What one tree was fitted to."""

    loss: Loss
    rows: Sequence[int]
    leaf_loss: Loss | None = None  # where another loss sets the leaves' values


@dataclass(frozen=True)
class NumericDialect(Dialect):
    """The rules of a numeric tree. Under the newton loss, a row's weight is its hessian."""

    loss: str = "squared_error"
    l2: Rational = 0
    l1: Rational = 0
    max_step: Rational | None = None
    learning_rate: Rational = 1
    min_leaf_sum: Rational = POSITIVE  # poisson: the least Σwy of a child
    min_kept_gain: Rational = 0  # a branch that gains less is pruned, unless one below it stays

    # What only an importer sets
    fitting: Callable[[], Fitting] | None = None  # None: the data's own targets
    offset: Rational = 0  # what is added to each leaf
    offset_error: float = 0
    arithmetic: Arithmetic | None = None  # None: as `precision` says
    bins: Bins | None = None
    scores_root: bool = True  # else the root's own score is taken as 0
    min_root_weight: float = 0  # a tree with no split takes no step if it weighs less

    # What `on` and `leaning` set
    summing: Summing | None = None
    leaf_summing: Summing | None = None
    exact: NumericDialect | None = None

    @property
    def penalty(self) -> Penalty:
        return Penalty(self.l2, self.l1, self.max_step)

    @property
    def gain(self) -> Gain:
        assert isinstance(self.criterion, Gain)
        return self.criterion

    def on(self, data: Dataset) -> Self:
        """The rules with their loss bound to the rows."""
        if not data.schema.is_numeric:
            raise OptionError(
                f"the criterion {self.loss} is for auditing a tree whose leaves are numbers, "
                "but these are classes"
            )
        if not self.missing.joins or self.threshold_criterion or self.collapse:
            raise OptionError(f"these {self.name} rules are for classes; use the cart dialect")
        fitting = self.fitting() if self.fitting else self._fitting(data)
        loss, precision = fitting.loss, float(self.precision)
        arithmetic = self.arithmetic or Arithmetic(precision, precision)
        summing, leaves = (
            Summing(each or loss, arithmetic, fitting.rows) for each in (loss, fitting.leaf_loss)
        )
        unscored = None if self.scores_root else NumericRecords.root(data, summing).total
        gain = Gain(loss.name, _Impurity(loss), loss=loss, unscored=unscored)
        changes: dict[str, Any] = {"criterion": gain, "summing": summing}
        changes["leaf_summing"] = leaves if fitting.leaf_loss else None
        if not loss.is_mean and not self.min_gain:  # with a penalty, a split can lose
            changes["min_gain"] = POSITIVE * (-1 if self.zero_gain else 1)
        return replace(super().on(data), **changes)

    def _fitting(self, data: Dataset) -> Fitting:
        """Under the newton loss, the targets are gradients and the weights hessians.  [BOOST-5]"""
        weights = data.weights or [1] * len(data)
        if max(map(abs, data.measured)) > LARGEST or max(weights) > int(LARGEST) * data.scale:
            raise DataError(f"a target or a weight is past {LARGEST:g}; rescale them")
        y, rows = list(map(decimal_value, data.measured)), range(len(data))
        if self.loss == Newton.name:
            return Fitting(Newton(y, list(map(data.weight, rows)), self.penalty), rows)
        targets = Targets(*over_one_denominator(y), weights, data.scale)
        return Fitting(REGRESSION_LOSSES[self.loss](targets), [row for row in rows if weights[row]])

    def root(self, data: Dataset) -> NumericRecords:
        assert self.summing is not None
        return NumericRecords.root(data, self.summing)

    def share(self, records: Records) -> Rational:
        return super().share(records) if self.gain.loss.is_mean else 1

    @property
    def limits_size(self) -> bool:
        return True

    @cached_property
    def _least_sums(self) -> tuple[int, int]:
        """Of a child, on the loss's scale: Σwy under poisson, and the weight."""
        scale = self.gain.loss.scale
        return math.ceil(self.min_leaf_sum * scale), math.ceil(self.min_leaf_weight * scale)

    def is_large_enough(self, total: int) -> bool:
        """Whether a child with this sum of statistics may be made.  [STOP-3] [LOSS-2]"""
        loss, (first, weight) = self.gain.loss, self._least_sums
        if loss.rows(total) < self.min_leaf:
            return False
        if self.loss == Poisson.name and loss.sums(total)[0] * loss.scale < first:
            return False
        return not weight or loss.scaled_weight(total) >= weight

    def admits(self, rows: Sequence[int], table: Sequence[Sequence[int]], scale: int) -> bool:
        return all(self.is_large_enough(total) for (total,) in table)

    def leaning(self, records: NumericRecords, lean: int, own: Split | None = None) -> Self:
        """The rules with float error for a split (1), or against every split but `own` (−1).

        [DRIFT-4]
        """
        rules, drift, loss = self.exact or self, records.drift, records.loss
        gain = replace(rules.gain, lean=lean, drift=drift, favoured=own.table if own else ())
        changes: dict[str, Any] = {"criterion": gain, "exact": rules}
        changes["min_leaf_sum"] = rules.min_leaf_sum - lean * Fraction(drift.first)
        for name in ("min_leaf_weight", "min_split_weight"):
            limit = getattr(rules, name)
            # A regression tree's limit may be a share of a sum over all the rows.
            of_limit = 2 * len(records.data) * rules.precision * limit * loss.is_mean
            changes[name] = limit and max(limit - lean * (Fraction(drift.weight) + of_limit), 0)
        if loss.is_mean:
            error = Fraction(loss.score_error(records.total, drift)) / records.weight
            changes["min_impurity"] = rules.min_impurity - lean * error
        if not rules.zero_gain:
            changes["min_gain"] = rules.min_gain or POSITIVE
        return replace(rules, **changes)  # type: ignore[return-value]

    def counted_cuts(
        self, column: int, histogram: Sequence[int], records: NumericRecords
    ) -> tuple[range, range] | None:
        """For a peer that counts rows its own way: how many of a column's bins may lie on the
        left, with the missing rows on the left and on the right."""
        return None

    def shortcuts(
        self, search: Search, features: Sequence[Feature], split: Split | None
    ) -> Iterable[Objection]:
        """Where a peer's shortcut shows at a node, with the gain that it cost.  [BOOST-6]"""
        return ()


def with_loss(dialect: Dialect, loss: str) -> NumericDialect:
    """The same rules, for a tree whose leaves are numbers."""
    if isinstance(dialect, NumericDialect):
        return replace(dialect, loss=loss)
    if dialect.selection is not None:
        raise OptionError(f"the {dialect.name} dialect is for classes; use the cart dialect")
    rules = {each.name: getattr(dialect, each.name) for each in fields(dialect) if each.init}
    rules["zero_gain"] = dialect.zero_gain and loss != Newton.name
    return NumericDialect(**rules, loss=loss)
