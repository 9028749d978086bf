"""From a split to the test that a branch stores."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from exactree.data import Attribute, Table
from exactree.splits import Gap, Groups, Terms
from exactree.tree import Grouping, Hyperplane, Normal


class Placement(Protocol):
    """Where in its gap a threshold goes."""

    def __call__(self, normal: Normal, gap: Gap, table: Table) -> Hyperplane: ...

    def objection(self, test: Hyperplane, gap: Gap, table: Table) -> str | None:
        """The clause that a test in the right gap breaks, for a peer that has a rule of its own."""


@dataclass(frozen=True, slots=True)
class Midpoint:
    """The exact midpoint, with equality on the left. Any other place is legal too.  [TIE-4]"""

    def __call__(self, normal: Normal, gap: Gap, table: Table) -> Hyperplane:
        return Hyperplane(normal, gap.middle)

    def objection(self, test: Hyperplane, gap: Gap, table: Table) -> str | None:
        return None


def grouping_for(feature: int, groups: Groups, attribute: Attribute, terms: Terms) -> Grouping:
    """Extend groups of the values present at a node to the declared values.  [SPLIT-9]"""
    declared = tuple(range(len(attribute.values)))
    rule = terms.nominal if attribute.kind == "nominal" else terms.ordinal
    if not groups[-1]:
        return Grouping(feature, (declared, ()))
    if rule == "multiway":
        return Grouping(feature, tuple((value,) for value in declared))
    if rule == "one_vs_rest":
        return Grouping(feature, (groups[0], tuple(v for v in declared if v not in groups[0])))
    if attribute.kind == "nominal":
        return Grouping(feature, groups)
    cuts = [(lower[-1] + upper[0]) // 2 + 1 for lower, upper in pairwise(groups)]
    return Grouping(feature, tuple(declared[a:b] for a, b in pairwise([0, *cuts, len(declared)])))
