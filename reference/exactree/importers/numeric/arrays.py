"""A numeric tree as the parallel arrays in which every program keeps one."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from exactree.data import Attribute, Schema
from exactree.data.schema import default_names
from exactree.errors import TreeError
from exactree.exact import Rational, rational
from exactree.tree import Branch, Hyperplane, Leaf, Node, Normal, Stated, ToChild, Tree, flatten


def numeric_schema(names: Iterable[object] | None, width: int) -> Schema:
    known = default_names(width) if names is None else list(map(str, names))
    return Schema(tuple(map(Attribute, known)), (), "value")


def _number(value: float | None) -> Rational | None:
    return rational(float(value)) if value is not None and math.isfinite(value) else None


@dataclass(frozen=True, slots=True)
class Arrays:
    """Node 0 is the root, and a leaf's `left` is negative. A figure of None is not stored."""

    left: Sequence[int]
    right: Sequence[int]
    feature: Sequence[int]
    threshold: Sequence[float]
    missing_left: Sequence[Any]
    figures: Mapping[str, Sequence[Any]]  # by their names in `Stated`
    strict: bool = False
    names: Sequence[str] = ()  # the program's own for its nodes, if not their numbers

    def name(self, index: int) -> str:
        return self.names[index] if self.names else str(index)

    def _node(self, index: int, width: int) -> tuple[Node, Sequence[int]]:
        figures: dict[str, Any] = {
            what: values[index] if what == "rows" else _number(values[index])
            for what, values in self.figures.items()
        }
        stated = Stated(self.name(index), **figures)
        if self.left[index] < 0:
            return Leaf(0, (), stated), ()
        if not 0 <= self.feature[index] < width:
            raise TreeError(f"node {index}: there is no feature {self.feature[index]}")
        children, missing = (self.left[index], self.right[index]), int(not self.missing_left[index])
        if not self.threshold[index] > -math.inf:  # no value passes: +∞ with the sides swapped
            children, missing = children[::-1], 1 - missing
        threshold = _number(self.threshold[index])
        is_strict = self.strict and threshold is not None
        test = Hyperplane(Normal.along(self.feature[index]), threshold, is_strict)
        return Branch(test, ToChild(missing), 0, stated=stated), children

    def tree(self, schema: Schema) -> Tree:
        """The nodes that the root reaches. A program may leave pruned ones in its arrays."""
        columns = self.right, self.feature, self.threshold, self.missing_left
        if {len(self.left)} != set(map(len, [*columns, *self.figures.values()])):
            raise TreeError("its arrays differ in length")
        unvisited = set(range(len(self.left)))

        def expand(index: int) -> tuple[Node, Sequence[int]]:
            if index not in unvisited:
                raise TreeError(f"node {index} is absent, or is reached twice")
            unvisited.remove(index)
            return self._node(index, len(schema.attributes))

        return Tree(schema, flatten(0, expand))

    def not_finite(self) -> dict[str, str]:
        """By node, a stored NaN or infinity. A leaf's value is left to the walk."""
        return {
            self.name(index): f"the stored {what} is {value}"
            for what, values in self.figures.items()
            for index, value in enumerate(values)
            if value is not None and not math.isfinite(value)
            if what != "value" or self.left[index] >= 0
        }
