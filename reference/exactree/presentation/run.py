"""One run of `fit`, with its events kept for explanations and pictures."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exactree.api import fit
from exactree.checks import whole
from exactree.data import Dataset, as_dataset
from exactree.dialect import Dialect
from exactree.dialects import resolve
from exactree.errors import OptionError
from exactree.hunt import Decision
from exactree.parallel import Observer
from exactree.tree import Branch, Node, Tree, flatten
from exactree.two_stage import Pass


@dataclass(frozen=True, repr=False)
class Run:
    data: Dataset
    dialect: Dialect
    tree: Tree
    events: list[object]

    @classmethod
    def of(
        cls,
        X: Any,
        y: Any = None,
        *,
        weights: Any = None,
        dialect: str | Dialect,
        observer: Observer | None = None,
        **options: Any,
    ) -> Run:
        rules, data = resolve(dialect, **options), as_dataset(X, y, weights)
        events: list[object] = []

        def keep(event: object) -> None:
            events.append(event)
            if observer is not None:
                observer(event)

        return cls(data, rules, fit(data, dialect=rules, observer=keep), events)

    @cached_property
    def decisions(self) -> list[Decision]:
        return [event for event in self.events if isinstance(event, Decision)]

    @cached_property
    def grown(self) -> Tree:
        """The tree before anything was cut from it. Node i is the i-th decision's."""
        nodes = (decision.node for decision in self.decisions)

        def expand(_: int) -> tuple[Node, range]:
            node = next(nodes)
            return node, range(node.test.arity if isinstance(node, Branch) else 0)

        return Tree(self.decisions[0].records.data.schema, flatten(0, expand))

    @cached_property
    def passes(self) -> list[tuple[Pass, list[object]]]:
        """Each pass of pruning, with the events that it gave."""
        passes: list[tuple[Pass, list[object]]] = []
        given: list[object] = []
        for event in self.events:
            if isinstance(event, Pass):
                passes.append((event, given))
                given = []
            elif not isinstance(event, Decision):
                given.append(event)
        return passes

    def checked(self, node: object) -> int:
        """The number of a node of the grown tree."""
        if (index := whole(0)("node", node)) >= len(self.decisions):
            last = len(self.decisions) - 1
            raise OptionError(f"there is no node {index}; the grown tree has nodes 0 to {last}")
        return index
