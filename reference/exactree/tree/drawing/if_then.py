"""A tree as if-then rules: one for each leaf, with the tests on one subject merged."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from exactree.data import Attribute
from exactree.exact import Rational
from exactree.tree.conditions import Grouping, Hyperplane
from exactree.tree.drawing.cards import prediction
from exactree.tree.missing import Stay, ToChild
from exactree.tree.nodes import Branch, Leaf
from exactree.tree.normal import Normal
from exactree.tree.structure import Structure
from exactree.tree.text import outcomes, shown, shown_count


def _position(test: Hyperplane) -> tuple[Rational | float, bool]:
    """Orders the tests along one normal by how much they let pass."""
    return math.inf if test.threshold is None else test.threshold + test.margin, not test.strict


@dataclass(frozen=True, slots=True)
class _Demand:
    """What a path asks of one normal, or of one nominal or ordinal attribute."""

    failed: Hyperplane | None = None  # the tightest test of each kind
    passed: Hyperplane | None = None
    values: Grouping | None = None  # its one group holds the values that are left
    admits_missing: bool = True
    is_learnt: bool = False

    def narrowed(self, branch: Branch, child: int) -> _Demand:
        test, route = branch.test, branch.missing
        takes_missing = isinstance(route, ToChild) and route.child == child
        demand = replace(
            self,
            admits_missing=self.admits_missing and takes_missing,
            is_learnt=self.is_learnt or route == ToChild(child, learnt=True),
        )
        if isinstance(test, Grouping):
            left = set(test.groups[child]).intersection(*self.values.groups if self.values else ())
            return replace(demand, values=Grouping(test.attribute, (tuple(sorted(left)),)))
        if child == 0:
            return replace(demand, passed=min(self.passed or test, test, key=_position))
        return replace(demand, failed=max(self.failed or test, test, key=_position))

    @property
    def is_impossible(self) -> bool:
        return self.values is not None and not self.values.groups[0] and not self.admits_missing

    def words(self, attributes: Sequence[Attribute]) -> str:
        sides = [(self.failed, 1), (self.passed, 0), (self.values, 0)]
        claims = [outcomes(test, Stay(), attributes)[side] for test, side in sides if test]
        if (self.failed and self.failed.threshold is None) or (
            self.values and not self.values.groups[0]
        ):
            return claims[0]  # "is missing" says it all
        known = " and ".join(claims)
        return f"({known}, or missing)" if self.admits_missing and self.is_learnt else known


def _conclusion(tree: Structure, leaf: Leaf) -> str:
    answer = f"{shown(tree.schema.target)} = {prediction(tree, leaf)}"
    if not leaf.counts:
        return answer
    return f"{answer}  ({shown_count(leaf.counts[leaf.label])} of {shown_count(sum(leaf.counts))})"


def _rules(tree: Structure) -> Iterator[str]:
    paths: dict[int, dict[Normal | int, _Demand]] = {0: {}}
    for index, node in enumerate(tree.nodes):
        path = paths.pop(index)
        if isinstance(node, Branch):
            test = node.test
            subject = test.attribute if isinstance(test, Grouping) else test.normal
            for j, child in enumerate(node.children):
                paths[child] = path | {subject: path.get(subject, _Demand()).narrowed(node, j)}
        elif not any(demand.is_impossible for demand in path.values()):
            premise = " and ".join(demand.words(tree.attributes) for demand in path.values())
            yield f"{f'if {premise} then' if path else 'always'} {_conclusion(tree, node)}"


def to_rules(tree: Structure) -> str:
    """A line for each rule, ending with how many of its training records it gets right."""
    definitions = (f"where {shown(str(composite))}" for composite in tree.preprocessing.composites)
    return "".join(f"{line}\n" for line in [*_rules(tree), *definitions])
