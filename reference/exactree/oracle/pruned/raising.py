"""Whether some legal unpruned tree leads to a given one, where subtrees may be raised."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice, product
from typing import Any, NamedTuple

from exactree.candidate import Gap
from exactree.conventions import Midpoint
from exactree.data import Records
from exactree.errors import CapacityError
from exactree.exact import Exact
from exactree.oracle.pruned.costs import Costs
from exactree.oracle.pruned.ties import Choice, Place, most_leaves
from exactree.oracle.pruned.trial import Differences, differences
from exactree.pruning.bottom_up import Rule, prune_subtree
from exactree.recursion import Call, run
from exactree.splits import tally
from exactree.tree import (
    Branch,
    Grouping,
    Leaf,
    Normal,
    Subtree,
    Surrogates,
    ToChild,
    partition,
)
from exactree.tree.descent import records_at_nodes

# How many ways to fill in a node's subtree are tried, in one round after another.  [TIED-4]
WIDTHS = 1, 8, 64


def is_determined(choice: Choice, place: Place, records: Records) -> bool:
    """Whether every legal form of a split's test routes these other records alike.  [TIED-4]"""
    split = choice.split
    if not isinstance(place.ties.rules.placement, Midpoint):  # a peer has rules for all of this
        return True
    if isinstance(split.feature, Normal) and split.feature.axis is None:
        return False
    counted, shape = tally(records, split.feature), split.shape
    if counted.missing and split.missing is None:
        return False
    if isinstance(shape, Gap):
        above = math.inf if shape.above is None else shape.above
        return not any(shape.below < value < above for value in counted.bins)
    return counted.bins.keys() <= set(chain(*shape))


def _rivals(branch: Branch, parts: Sequence[Records]) -> list[int]:
    weights = [part.weight for part in parts]
    tied = [j for j, weight in enumerate(weights) if weight == max(weights)]
    return tied if isinstance(branch.test, Grouping) else tied[-1:]


def heaviest(choice: Choice) -> list[int]:
    """The children that raising could promote: a nominal test may list them in any order."""
    return _rivals(choice.branch, [child.records for child in choice.children])


def _open_rivals(tree: Subtree, parts: Sequence[Records]) -> list[int]:
    """Those children, if it matters which of them is promoted."""
    rivals = _rivals(tree.node, parts) if isinstance(tree.node, Branch) else []
    return rivals if rivals[1:] and any(tree.children[j].children for j in rivals) else []


def _listed_last(tree: Subtree, last: int) -> Subtree:
    """The same nominal branch, with one child moved to the end."""
    branch, order = tree.node, sorted(range(len(tree.children)), key=last.__eq__)
    assert isinstance(branch, Branch)
    assert isinstance(branch.test, Grouping)
    test = replace(branch.test, groups=tuple(branch.test.groups[j] for j in order))
    route = branch.missing
    if isinstance(route, ToChild):
        route = replace(route, child=order.index(route.child))
    return Subtree(replace(branch, test=test, missing=route), [tree.children[j] for j in order])


def _outline(tree: Subtree) -> tuple[object, ...]:
    return tuple((n.test, n.missing) if isinstance(n, Branch) else None for n in tree.nodes())


class Pruned(NamedTuple):
    tree: Subtree
    # The errors that it saved before pruning; None if no collapse can cut an ancestor of it.
    saved: Exact | None


@dataclass
class _Listing:
    """What the legal subtrees below one node prune to, each result once.  [TIED-4]"""

    top: Place
    rule: Rule
    collapse: Costs | None
    width: int
    is_complete: bool = True
    _known: dict[Place, list[Pruned]] = field(default_factory=dict)

    def _saved(self, place: Place, choice: Choice, below: Sequence[Pruned]) -> Exact | None:
        savings = [child.saved for child in below if child.saved is not None]
        if not (collapse := self.collapse) or len(savings) < len(below):
            return None
        saved = collapse.saving.own(place, choice) + sum(savings)
        return None if saved > collapse.slack else saved if collapse.is_top_down else 0

    def _pruned(self, place: Place, tree: Subtree) -> Subtree:
        """The real pass, at a node whose children are pruned."""
        events: list[Any] = []
        records = place.records
        pruned, _ = run(prune_subtree(tree, records, place.labels[0], self.rule, events.append))
        if self.is_complete and any(e.action == "raise" for e in events):
            raised = tree.children[next(e.largest for e in events if e.action == "raise")]
            nodes = records_at_nodes(raised, records)
            self.is_complete = not any(_open_rivals(below, parts) for below, _, parts in nodes)
        return pruned

    def _joined(self, place: Place, choice: Choice, below: Sequence[Pruned]) -> Iterator[Pruned]:
        """The collapse and then that pass, with each child that could be promoted."""
        if (saved := self._saved(place, choice, below)) is not None:
            yield Pruned(Subtree(Leaf(place.labels[0])), saved)
            return
        tree = Subtree(choice.branch, [child.tree for child in below])
        rivals = _open_rivals(tree, [child.records for child in choice.children])
        if rivals and isinstance(choice.branch.missing, Surrogates):
            self.is_complete, rivals = False, []
        for ordered in [tree, *(_listed_last(tree, j) for j in rivals[:-1])]:
            place.spend()
            pruned = self._pruned(place, ordered)
            if pruned.children and place is not self.top and self.is_complete:
                self.is_complete = is_determined(choice, place, self.top.records)
            yield Pruned(pruned, None)

    def results(self, place: Place) -> Call[list[Pruned]]:
        if place not in self._known:
            found, left = [Pruned(Subtree(Leaf(place.labels[0])), 0)] * place.may_stop, self.width
            for choice in place.choices():
                below = []
                for child in choice.children if left else ():
                    below.append((yield self.results(child)))
                self.is_complete &= math.prod(map(len, below)) <= left
                for children in islice(product(*below), left):
                    found += self._joined(place, choice, children)
                    left -= 1
            self._known[place] = list({(_outline(r.tree), r.saved): r for r in found}.values())
        return self._known[place]


@dataclass
class Raising:
    rule: Rule
    costs: Costs
    _origins: dict[tuple[int, Place], bool] = field(default_factory=dict)
    _leaves: dict[Place, int] = field(default_factory=dict)

    def _may_come_from(self, tree: Subtree, place: Place) -> Call[bool]:
        """Pruning only removes and raises, so each split was legal here or below.  [TIED-3]"""
        if not isinstance(branch := tree.node, Branch):
            return True
        if (key := (tree.place, place)) not in self._origins:
            place.spend(0)
            found = False
            if sum(map(bool, partition(place.records, branch.test, branch.missing))) > 1:
                if found := place.allows(branch):
                    for child, below in zip(tree.children, place.below(branch), strict=True):
                        found = found and (yield self._may_come_from(child, below))
                for below in (child for choice in place.choices() for child in choice.children):
                    found = found or (yield self._may_come_from(tree, below))
            self._origins[key] = found
        return self._origins[key]

    def _costs_too_much(self, tree: Subtree, place: Place) -> bool:
        """Each step of the pass removes a branch, and adds at most the slack.  [TIED-3]"""
        records, rules, slack = place.records, place.ties.rules, max(self.rule.slack, 0)
        table = records.data.table
        is_spread = rules.missing.spreads and bool(table.incomplete)
        if (table.incomplete and not rules.missing.joins and not is_spread) or any(
            a.kind == "nominal" and a.values[2:] and rules.split_rule(a) == "binary"
            for a in table.attributes
        ):
            return False  # a row may stay at a branch, whose label can change as it is raised
        _, cost = run(prune_subtree(tree, records, 0, replace(self.rule, prunes=False), None))
        if self.costs.may_reach(place, cost):
            return False
        is_negligible = slack * len(records) < 1e-6 and not is_spread
        leaves = len(records) if is_negligible else run(most_leaves(place, -1, self._leaves))
        return not self.costs.may_reach(place, cost - slack * (leaves - 1))

    def _is_result(self, tree: Subtree, place: Place) -> bool | None:
        """Whether some legal subtree prunes to this one. None: the search could not tell."""
        with suppress(CapacityError):
            for width in WIDTHS:
                listing = _Listing(place, self.rule, self.costs.earlier, width)
                for result in run(listing.results(place)):
                    if not differences(tree, result.tree, place.records):
                        return True
                if listing.is_complete or self._costs_too_much(tree, place):
                    return False
        return None

    def faults(self, tree: Subtree, place: Place) -> Call[Differences]:
        """Of a subtree that pruning would not change, and that was grown on these records.

        If its test was made here, its children answer for themselves.  [TIED-3]
        """
        found: Differences = {tree.place: "cut"}
        if isinstance(branch := tree.node, Branch):
            collapse, is_raised = self.costs.earlier, False
            found = {tree.place: "other"}
            if is_legal := place.allows(branch):
                found = {}
                for child, below in zip(tree.children, place.below(branch), strict=True):
                    found |= yield self.faults(child, below)
            if not found and collapse and collapse.may_cut(place, place.labels[0]):
                found = {tree.place: "kept"}
            elif not found:
                return found
            else:
                for below in (c.children[j] for c in place.choices() for j in heaviest(c)):
                    is_raised = is_raised or (yield self._may_come_from(tree, below))
                if not is_raised:
                    return found if is_legal else {tree.place: "illegal"}
        is_result = self._is_result(tree, place)
        return {} if is_result else {tree.place: "open"} if is_result is None else found
