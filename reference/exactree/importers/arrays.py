"""A binary tree as the parallel arrays in which most programs keep one."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from exactree.builder import Sketch, branch, build_tree, cut, leaf
from exactree.data import Attribute, Label, Schema
from exactree.data.schema import default_names
from exactree.errors import TreeError
from exactree.tree import (
    Grouping,
    Tree,
)


def numeric_schema(names: Iterable[object] | None, width: int) -> Schema:
    known = default_names(width) if names is None else list(map(str, names))
    return Schema(tuple(map(Attribute, known)), (), "value")


def _finite(figure: Any) -> Any:
    """A figure that is not finite is left out, and is a finding of its own."""
    total = sum(figure) if isinstance(figure, list) else figure
    return figure if total is not None and math.isfinite(total) else None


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
    labels: Sequence[Label] = ()  # none, where the leaves are numbers
    groupings: Mapping[int, Grouping] = field(default_factory=dict)  # in place of thresholds

    def name(self, index: int) -> str:
        return self.names[index] if self.names else str(index)

    def _describe(self, index: int) -> Sketch:
        figures = {what: _finite(values[index]) for what, values in self.figures.items()}
        figures["name"] = self.name(index)
        label = self.labels[index] if self.labels else None
        if self.left[index] < 0:
            return leaf(label, **figures)
        children = self.left[index], self.right[index]
        if not (min(children) >= 0 and max(children) < len(self.left)):
            raise TreeError("one of its children is absent")
        missing = int(not self.missing_left[index])
        if index in self.groupings:
            return branch(self.groupings[index], children, missing=missing, label=label, **figures)
        threshold = max(-math.inf, self.threshold[index])  # no value passes a NaN either
        figures |= {"strict": self.strict, "missing": missing, "label": label}
        return cut(self.feature[index], threshold, *children, **figures)

    def tree(self, schema: Schema) -> Tree:
        """The nodes that the root reaches. A program may leave pruned ones in its arrays."""
        columns = self.right, self.feature, self.threshold, self.missing_left
        if {len(self.left)} != set(map(len, [*columns, *self.figures.values()])) or not self.left:
            raise TreeError("its arrays are empty, or differ in length")
        return build_tree(0, schema, describe=self._describe)

    def not_finite(self) -> dict[str, str]:
        """By node, a stored NaN or infinity. A leaf's value is left to the walk."""
        return {
            self.name(index): f"the stored {what} is {value}"
            for what, values in self.figures.items()
            for index, value in enumerate(values)
            if value is not None and not math.isfinite(value)
            if what != "value" or self.left[index] >= 0
        }
