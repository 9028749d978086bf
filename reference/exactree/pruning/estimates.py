"""Estimates of generalisation error to prune by: the notes' pessimistic one, the paper's EBP."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any, Self

from exactree.checks import amount
from exactree.data import Dataset
from exactree.data.sampling import holdout
from exactree.dialect import Dialect, Engine, Pruner
from exactree.exact import Rational
from exactree.pruning.bottom_up import Labelling, Rule, prune_bottom_up
from exactree.pruning.bounds import Bound, binomial, estimated_errors
from exactree.tree import Tree

# Two sums of rounded bounds that are closer than this cannot be told apart, and tie.  [PRUNE-6]
RESOLUTION = Fraction(1, 10**22)

# Ω: one number for every leaf, or a function that gives Ω(t) from n(t) and e(t).
Penalty = Rational | Callable[[Rational, Rational], object]


def penalised_errors(n: Rational, e: Rational, penalty: Penalty) -> Rational:
    """e(t) + Ω(t), for a leaf t of weight n with e errors.  [PRUNE-2]"""
    omega = amount("a leaf's penalty", penalty(n, e)) if callable(penalty) else penalty
    return e + omega


def pessimistic_estimate(leaves: Sequence[tuple[Rational, Rational]], penalty: Penalty) -> Fraction:
    """e_g(T) = Σ [e(tᵢ) + Ω(tᵢ)] / Σ n(tᵢ), for the leaves (n(tᵢ), e(tᵢ)) of T.  [PRUNE-2]"""
    charged = sum(penalised_errors(n, e, penalty) for n, e in leaves)
    weight: Rational = sum(n for n, _ in leaves)
    return (Fraction(0) + charged) / weight


def pessimistic_error(
    errors: Rational, leaves: int, records: Rational, penalty: Rational
) -> Fraction:
    """The same from a tree's totals, (e(T) + Ω(T)) / N, if its leaves share one Ω.  [PRUNE-2]"""
    return (Fraction(0) + errors + penalty * leaves) / records


@dataclass(frozen=True, kw_only=True)
class ByEstimate(Pruner):
    """A pruner that is one `Rule`. `bias` is a share of the whole weight, added to the slack."""

    bias: Rational = 0

    @abstractmethod
    def rule(self) -> Rule: ...

    def __call__(self, tree: Tree, data: Dataset, rules: Dialect, engine: Engine) -> Tree:
        rule = self.rule()
        rule = replace(rule, slack=rule.slack + self.bias * sum(tree.nodes[0].counts))
        return prune_bottom_up(tree, data, rule, engine.observer)

    def nudged(self, error: Rational) -> Self:
        return replace(self, bias=self.bias + error)

    @property
    def clause(self) -> str:
        return self.rule().clause

    @property
    def moves_splits(self) -> bool:
        return self.rule().raising

    @property
    def moves_empty_leaves(self) -> bool:
        return self.rule().raising and self.rule().labelling == "sticky"


@dataclass(frozen=True)
class Pessimistic(ByEstimate):
    """Charge each leaf its errors and a penalty. The common factor 1/N is left out.  [PRUNE-2]"""

    penalty: Any = Fraction(1, 2)
    raising: bool = False

    def rule(self) -> Rule:
        cost = partial(penalised_errors, penalty=self.penalty)
        return Rule("PRUNE-2", cost, raising=self.raising)


@dataclass(frozen=True)
class ErrorBased(ByEstimate):
    """Charge each leaf an upper confidence limit on its errors.  [PRUNE-6]"""

    confidence: Rational = Fraction(1, 4)
    bound: Bound = binomial
    raising: bool = True
    slack: Rational = 0
    labelling: Labelling = "majority"

    def rule(self) -> Rule:
        def cost(weight: Rational, errors: Rational) -> Rational:
            return estimated_errors(weight, errors, self.confidence, self.bound)

        return Rule("PRUNE-6", cost, self.slack + RESOLUTION, self.raising, self.labelling)


@dataclass(frozen=True)
class ReducedError(ByEstimate):
    """Charge each leaf its errors on rows that were held out of growth.  [PRUNE-14]"""

    held_out: Rational = Fraction(1, 3)

    def rule(self) -> Rule:
        return Rule("PRUNE-14", lambda weight, errors: errors, labelling="fixed")

    def divide(self, data: Dataset, seed: int) -> tuple[Dataset, Dataset]:
        for_growing, for_pruning = holdout(data, self.held_out, seed)
        return data.take(for_growing), data.take(for_pruning)

    @property
    def draws_rows(self) -> bool:
        return True
