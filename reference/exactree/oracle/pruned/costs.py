"""The pruners whose cost for a tree is a sum over its leaves."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

from exactree.criteria import Impurity, classification_error
from exactree.data import Counts, Records
from exactree.dialect import Dialect, Pruner
from exactree.exact import Exact, Rational
from exactree.oracle.pruned.savings import LeastSaving
from exactree.oracle.pruned.ties import Choice, Place
from exactree.pruning import CostComplexity
from exactree.pruning.bottom_up import errors_staying
from exactree.pruning.estimates import ByEstimate
from exactree.recursion import run
from exactree.tree import Spread


@dataclass
class Costs:
    """A subtree is cut if its node, as a leaf, costs at most `slack` more.  [TIED-2]"""

    leaf: Callable[[Place, int], Exact]  # with this label
    staying: Callable[[Place, Choice], Exact]  # of the records that reach no child
    earlier: Costs | None  # of a pass that comes first
    slack: Rational = 0
    least: Exact = 0  # no subtree costs less
    is_top_down: bool = False
    least_gain: Exact | None = None  # a budget of leaves may forgo a split that gains no more
    _as_leaf: dict[Place, Exact] = field(default_factory=dict)

    def __post_init__(self) -> None:
        earlier = self.earlier.saving if self.earlier else None
        self.saving: LeastSaving = LeastSaving(
            self._own_saving, self._is_idle, self.slack, self.is_top_down, earlier
        )

    def as_leaf(self, place: Place) -> Exact:
        """With the dearest of the labels that tie; only held-out rows tell them apart."""
        if place not in self._as_leaf:
            self._as_leaf[place] = max(self.leaf(place, label) for label in place.labels)
        return self._as_leaf[place]

    def _own_saving(self, place: Place, choice: Choice) -> Exact:
        below = sum(map(self.as_leaf, choice.children)) + self.staying(place, choice)
        return self.as_leaf(place) - below

    def may_be_forgone(self, place: Place) -> bool:
        least = self.least_gain
        return least is not None and any(place.gain(s) <= least for s in place.legal if s)

    def _is_idle(self, place: Place) -> bool:
        slack = min(self.slack, 0) if self.is_top_down else self.slack
        return self.as_leaf(place) <= self.least + slack or self.may_be_forgone(place)

    def may_cut(self, place: Place, label: int) -> bool:
        """Whether the node may be a leaf with this label."""
        return run(self.saving.may_cut(place, self.as_leaf(place) - self.leaf(place, label)))

    def may_reach(self, place: Place, cost: Exact) -> bool:
        """Whether some legal subtree costs so much, once it is pruned."""
        most = self.as_leaf(place) - cost
        return run(self.saving.of(place, most)) <= most


def impurity_of(pruner: CostComplexity, rules: Dialect) -> Impurity:
    return classification_error if pruner.risk == "errors" else rules.criterion.impurity


def _by_estimate(pruner: ByEstimate, root: Records, earlier: Costs | None) -> Costs:
    rule = pruner.rule()

    def counted(place: Place) -> Records:
        return place.held if rule.labelling == "fixed" else place.records

    def estimate(place: Place, label: int) -> Exact:
        records = counted(place)
        return rule.leaf_cost(records.weight, records.weight - records.counts[label])

    def errors(place: Place, choice: Choice) -> Exact:
        return errors_staying(choice.branch, counted(place), [*map(counted, choice.children)])

    slack = rule.slack + pruner.bias * root.weight
    return Costs(estimate, errors, earlier, slack, is_top_down=getattr(pruner, "top_down", False))


def _by_price(alpha: Exact, impurity: Impurity, root: Records, earlier: Costs | None) -> Costs:
    def risk(counts: Counts) -> Exact:
        return impurity(counts) * Fraction(sum(counts), root.weight) if any(counts) else 0

    def staying(place: Place, choice: Choice) -> Exact:
        if isinstance(choice.branch.missing, Spread):
            return 0
        tables = (each.records.counts for each in (place, *choice.children))
        return risk(tuple(whole - sum(parts) for whole, *parts in zip(*tables, strict=True)))

    return Costs(lambda at, _: risk(at.records.counts) + alpha, staying, earlier, least=2 * alpha)


def costs_of(passes: list[Pruner], root: Records, rules: Dialect) -> Costs | None:
    """The last pass's. None if any of them is not known to be additive."""
    costs = None
    for pruner in passes:
        if isinstance(pruner, ByEstimate):
            costs = _by_estimate(pruner, root, costs)
        elif type(pruner) is CostComplexity and pruner.alpha is not None:
            costs = _by_price(pruner.alpha, impurity_of(pruner, rules), root, costs)
        else:
            return None
    return costs
