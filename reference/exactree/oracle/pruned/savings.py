"""Whether some legal subtree prunes away, where what a subtree saves is a sum over its splits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from exactree.exact import Exact, Rational
from exactree.oracle.pruned.ties import Choice, Place
from exactree.recursion import Call


@dataclass
class LeastSaving:
    """The least that any legal subtree saves over a leaf, once it is pruned.  [TIED-2]"""

    own: Callable[[Place, Choice], Exact]  # what one split saves, with leaves as its children
    is_idle: Callable[[Place], bool]  # true if the node can be a leaf, whatever its splits save
    slack: Rational = 0  # a subtree that saves no more than this is cut
    is_top_down: bool = False  # a subtree is weighed as it was grown
    earlier: LeastSaving | None = None  # a pass that comes first
    _known: dict[Place, tuple[Exact, bool]] = field(default_factory=dict)  # and if it is exact

    def _at_least(self, place: Place) -> Exact:
        return self._known[place][0] if place in self._known else 0

    def _ends(self, place: Place) -> Call[bool]:
        if self.is_idle(place) or place.may_stop:
            return True
        return self.earlier is not None and (yield self.earlier.may_cut(place))

    def _as_branch(self, place: Place, ceiling: Exact, enough: Exact) -> Call[Exact]:
        """The least over the tied splits, or the first saving that is small enough."""
        least: list[Exact] = []
        for choice in place.choices():
            bar, bounds = min([ceiling, *least]), list(map(self._at_least, choice.children))
            total = self.own(place, choice) + sum(bounds)
            for child, bound in zip(choice.children, bounds, strict=True):
                if total <= bar:
                    others = total - bound
                    total = others + (yield self.of(child, bar - others))
            if total <= enough:
                return total
            least = [min([total, *least])]
        return least[0]

    def of(self, place: Place, ceiling: Exact) -> Call[Exact]:
        """That saving; or, if it is above `ceiling`, some lower bound on it that is too."""
        saving, is_exact = self._known.get(place, (0, False))
        if not is_exact and saving <= ceiling:
            enough, saving = 0 if self.is_top_down else self.slack, 0
            if not (yield self._ends(place)):
                saving = yield self._as_branch(place, max(ceiling, enough), enough)
                saving = 0 if saving <= enough else saving
            self._known[place] = saving, saving <= ceiling
        return saving

    def may_cut(self, place: Place, allowance: Exact = 0) -> Call[bool]:
        """Whether the node may be a leaf, if that costs `allowance` less than `own` takes it to."""
        if (yield self._ends(place)):
            return True
        enough = self.slack + allowance
        return bool((yield self._as_branch(place, enough, enough)) <= enough)
