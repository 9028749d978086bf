"""rpart's pass over all the legal unpruned trees at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from exactree.data import Records
from exactree.dialects.rpart.accounts import Account, account_for, bound_on_right, require_binary
from exactree.dialects.rpart.surrogates import known_left
from exactree.exact import Rational
from exactree.recursion import Call
from exactree.tree import Branch, Subtree

# What a node can report, each with the fewest nodes of the audited tree that are then wrong.
Reports = dict[Account, frozenset[int]]


class Place(Protocol):
    """The records at a node of some legal unpruned tree."""

    @property
    def records(self) -> Records: ...

    @property
    def may_stop(self) -> bool: ...

    def choices(self) -> Iterator[tuple[Any, Branch, Sequence[Place]]]: ...

    def below(self, branch: Branch) -> Sequence[Place]: ...

    def spend(self, rows: int) -> None: ...


def _risk(place: Place) -> Rational:
    return place.records.weight - max(place.records.counts)


@dataclass(frozen=True)
class TiedPass:
    """Few accounts are possible at a node, however many subtrees are.  [TIED-5]"""

    alpha: Rational
    last_alpha: Rational  # that of a later `prune`
    _known: dict[object, Reports] = field(default_factory=dict)

    def _weighed(
        self,
        tree: Subtree | None,
        place: Place,
        bound: Rational,
        branch: Branch,
        below: Sequence[Place],
    ) -> Call[list[tuple[Account, frozenset[int]]]]:
        require_binary(branch)
        own, alpha, found = _risk(place), self.alpha, []
        sides = list(zip((tree and tree.children) or (None, None), below, strict=True))
        left, right = sides[::-1] if known_left(branch.test, place.records) else sides
        left_risk, right_risk = _risk(left[1]), _risk(right[1])
        for first, wrong in (yield self.reports(*left, min(own, bound) - alpha)).items():
            limit = bound_on_right(own, bound, first, left_risk) - alpha
            place.spend(len(seconds := (yield self.reports(*right, limit))))
            for second, more in seconds.items():
                account = account_for(own, [(second, right_risk), (first, left_risk)])
                is_cut = account.complexity <= alpha  # by how much, no ancestor can tell
                found.append((Account(alpha, own, 0) if is_cut else account, wrong | more))
        return found

    def reports(self, tree: Subtree | None, place: Place, bound: Rational) -> Call[Reports]:
        """`tree` is what the audited tree has here, and None below its leaves."""
        if (key := (tree and tree.place, place, bound)) in self._known:
            return self._known[key]
        as_leaf = Account(self.alpha, own := _risk(place), 0)
        found: list[tuple[Account, frozenset[int]]] = []
        if min(own, bound) <= self.alpha:
            found = [(as_leaf, frozenset())]
        elif tree and isinstance(branch := tree.node, Branch):
            found = yield self._weighed(tree, place, bound, branch, place.below(branch))
        else:
            found = [(as_leaf, frozenset())] * place.may_stop
            for _, branch, below in place.choices():
                if tree and self.last_alpha == self.alpha and as_leaf in dict(found):
                    break  # the leaf is justified
                found += yield self._weighed(None, place, bound, branch, below)
        if tree:
            is_kept, here = bool(tree.children), frozenset([tree.place])
            found = [
                (
                    account,
                    wrong if (account.complexity > self.last_alpha) == is_kept else wrong | here,
                )
                for account, wrong in found
            ]
        found.sort(key=lambda report: -len(report[1]))
        # An account that needs a fault cannot clear the tree, so one of those is enough.
        self._known[key] = {a: wrong for a, wrong in found if not wrong} or dict(found[-1:])
        return self._known[key]
