"""The nodes of all legal unpruned trees, searched on demand and remembered by their rows."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from exactree.candidate import Feature, Gap, Split
from exactree.data import Records
from exactree.dialect import Dialect, Search
from exactree.errors import CapacityError
from exactree.exact import Exact
from exactree.oracle.observed import observe
from exactree.recursion import Call
from exactree.splits import branch_for
from exactree.stopping import weighted_gain
from exactree.tree import Branch, Grouping, Hyperplane, partition

# A step at a node costs its rows and `PER_STEP` more. A search may spend this much.  [TIED-1]
PER_STEP, BASE_BUDGET, BUDGET_PER_ROW = 20, 150_000, 200


def budget_for(root: Records) -> int:
    return BASE_BUDGET + BUDGET_PER_ROW * len(root)


def by_placement(rules: Dialect) -> list[Dialect]:
    """The rules of each release of a peer, where they place a threshold differently.  [J48-5]"""
    others = getattr(rules.placement, "others", ())
    return [rules, *(replace(rules, placement=other) for other in others)]


class Choice(NamedTuple):
    """One legal way to split a node."""

    split: Split
    branch: Branch
    children: tuple[Place, ...]


@dataclass
class Ties:
    """What is common to the nodes of one search."""

    rules: Dialect
    budget: int
    legal: Callable[[Place], Sequence[Split | None]]  # a node's splits, with None if it may stop
    own: Sequence[Branch] = ()  # tests to try first, wherever they make a legal split
    places: dict[object, Place] = field(default_factory=dict)

    @cached_property
    def placements(self) -> list[Dialect]:
        return by_placement(self.rules)

    def place(self, search: Search, held: Records, depth: int, parent: Records) -> Place:
        records = search.records
        counts = (records or parent).scaled_counts
        labels = tuple(label for label, count in enumerate(counts) if count == max(counts))
        level = depth if self.rules.max_depth is not None else None
        key = _identity(records), held is records or _identity(held), level, labels
        if key not in self.places:
            self.places[key] = Place(self, key, search, held, depth, labels, parent)
        return self.places[key]


def feature_of(branch: Branch) -> Feature:
    return branch.test.attribute if isinstance(branch.test, Grouping) else branch.test.normal


def _identity(records: Records) -> object:
    """The rows, and the fractions of them that have come this far."""
    rows, weights = tuple(records.rows), records.weights
    is_whole = weights is None or weights is records.data.weights
    return rows, records.scale, None if is_whole else tuple(map(records.weigh, zip(rows)))


def _is_apart(one: Branch, other: Branch, records: Records) -> bool:
    """Whether some training value lies between two thresholds on one column."""
    first, second = one.test, other.test
    if not (isinstance(first, Hyperplane) and isinstance(second, Hyperplane)):
        return False
    if first.normal.axis is None:
        return False
    column = records.data.counted.ascending(first.normal.axis)
    return len({bisect(column, (t.last_passing(None), math.inf)) for t in (first, second)}) > 1


def _misses(branch: Branch, split: Split) -> bool:
    """Whether it is plain, without a count, that a branch does not make a split."""
    test, gap = branch.test, split.shape
    if feature_of(branch) != split.feature:
        return True
    if not isinstance(test, Hyperplane) or not isinstance(gap, Gap) or test.normal.axis is None:
        return False
    return gap.above is not None and not gap.below <= test.last_passing(None) < gap.above


@dataclass(eq=False)
class Place:
    """The records at a node of some legal unpruned tree.  [TIED-1]"""

    ties: Ties
    key: object
    search: Search
    held: Records  # the rows that the pruner counts, which are the same unless some are held out
    depth: int
    labels: tuple[int, ...]  # those that a leaf here may have
    parent: Records
    offered: tuple[int, ...] | None = None  # the columns that were drawn, if that is known
    _choices: dict[Split, list[Choice]] = field(default_factory=dict, init=False)

    @property
    def records(self) -> Records:
        return self.search.records

    def spend(self, rows: int | None = None) -> None:
        """Pay for a step that handles all the node's rows, or so many things."""
        self.ties.budget -= PER_STEP + (len(self.records) if rows is None else rows)
        if self.ties.budget < 0:
            raise CapacityError("the search of the ties has spent its budget")

    @cached_property
    def legal(self) -> Sequence[Split | None]:
        return self.ties.legal(self)

    @property
    def may_stop(self) -> bool:
        return None in self.legal

    def gain(self, split: Split) -> Exact:
        return weighted_gain(split, self.records, self.ties.rules.criterion)

    def below(self, branch: Branch) -> tuple[Place, ...]:
        records, held = self.records, self.held
        parts = partition(records, branch.test, branch.missing)
        held_parts = parts if held is records else partition(held, branch.test, branch.missing)
        pairs = zip(self.search.descend(parts), held_parts, strict=True)
        return tuple(self.ties.place(*pair, self.depth + 1, records) for pair in pairs)

    def _makes(self, branch: Branch, choice: Choice) -> bool:
        """Whether another branch makes the same split, in an allowed form."""
        if _misses(branch, choice.split):
            return False
        seen = observe(branch.test, branch.missing, self.records, self.ties.rules)
        if seen.flaw or not seen.split or sorted(seen.split.table) != sorted(choice.split.table):
            return False
        ours, theirs = (
            {_identity(child.records) for child in children if child.records}
            for children in (self.below(branch), choice.children)
        )
        return ours == theirs

    def _ways(self, split: Split) -> list[Choice]:
        """The split by each test of the tree's own that makes it, and last by the dialect's."""
        if split not in self._choices:
            self.spend()
            made = [branch_for(split, self.search, rules) for rules in self.ties.placements]
            made = made[:1] + [b for b in made[1:] if _is_apart(b, made[0], self.records)]
            usual = [Choice(split, branch, self.below(branch)) for branch in made]
            alike = {(b.test, b.missing): b for b in self.ties.own if self._makes(b, usual[0])}
            own = [Choice(split, b, self.below(b)) for b in alike.values()]
            new = [c for c in usual if (c.branch.test, c.branch.missing) not in alike]
            self._choices[split] = own + new
        return self._choices[split]

    def allows(self, branch: Branch) -> bool:
        """Whether a branch makes one of the legal splits."""
        splits = (split for split in self.legal if split and not _misses(branch, split))
        return any(self._makes(branch, self._ways(split)[-1]) for split in splits)

    def choices(self) -> Iterator[Choice]:
        """Every legal split, those that the tree's own tests make first."""
        every = (choice for split in self.legal if split for choice in self._ways(split))
        own = set(map(id, self.ties.own))
        return iter(sorted(every, key=lambda c: id(c.branch) not in own)) if own else every


def most_leaves(place: Place, least_gain: Exact, known: dict[Place, int]) -> Call[int]:
    """In any legal subtree, if only the splits that gain the tree more than this are made."""
    if place not in known:
        known[place] = 1
        for choice in place.choices():
            leaves = 0
            for child in choice.children if place.gain(choice.split) > least_gain else ():
                leaves += yield most_leaves(child, least_gain, known)
            known[place] = max(known[place], leaves)
    return known[place]
