"""Our defaults where the documents are silent: the place of a threshold, and missing values."""

from dataclasses import dataclass
from itertools import pairwise

from exactree.candidate import Gap, Groups, Objection, Split
from exactree.data import Attribute, Table
from exactree.tree import Condition, Grouping, Hyperplane, Normal, Route, Stay, ToChild


@dataclass(frozen=True, slots=True)
class Midpoint:
    """The exact midpoint, with equality on the left. Any other place is legal too.  [TIE-4]"""

    def __call__(self, normal: Normal, gap: Gap, table: Table) -> Hyperplane:
        return Hyperplane(normal, gap.middle)

    def objection(self, test: Hyperplane, gap: Gap, table: Table) -> str | None:
        return None


def grouping_for(feature: int, groups: Groups, attribute: Attribute, rule: str) -> Grouping:
    """Extend groups of the values present at a node to the declared values.  [SPLIT-9]"""
    declared = tuple(range(len(attribute.values)))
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


def child_for(part: int, split: Split, test: Condition) -> int:
    """The test's child for one of the split's. They differ where the test has empty children."""
    if isinstance(split.shape, Gap) or not isinstance(test, Grouping) or not split.shape[part]:
        return part
    return next(j for j, group in enumerate(test.groups) if split.shape[part][0] in group)


@dataclass(frozen=True, slots=True)
class BestChild:
    """Missing rows go where they score best; where there were none, to the heaviest.  [MISS-1]"""

    joins, spreads = True, False

    def route(self, split: Split, test: Condition, search: object = None) -> Route:
        if split.missing is not None:
            return ToChild(child_for(split.missing, split, test), learnt=True)
        weights = list(map(sum, split.table))
        return ToChild(child_for(weights.index(max(weights)), split, test))

    def objection(self, *_: object) -> Objection | None:
        return None


@dataclass(frozen=True, slots=True)
class SetAside:
    """Missing rows take no part in a split's score, and stay at its branch.  [MISS-2]"""

    joins, spreads = False, False

    def route(self, *_: object) -> Route:
        return Stay()

    def objection(self, *_: object) -> Objection | None:
        return None
