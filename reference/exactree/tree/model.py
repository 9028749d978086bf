"""The `Tree` itself."""

from __future__ import annotations

from typing import Any

from exactree.data import Counts, Label, Table, as_table
from exactree.tree.loading import loads
from exactree.tree.prediction import class_shares, labels, values
from exactree.tree.structure import Structure
from exactree.tree.text import path_to, render
from exactree.tree.writing import dumps


class Tree(Structure):
    """A decision tree, with all that can be asked of it."""

    def path(self, index: int) -> list[str]:
        """The conditions that lead from the root to a node, in words."""
        return path_to(self, index)

    def prepare(self, X: Any) -> Table:
        """Rows as the tests read them: matched to the schema, then preprocessed."""
        table = as_table(X, self.schema.attributes, single_precision=self.preprocessing.float32)
        return self.preprocessing.apply(table)

    def predict(self, X: Any) -> list[Label]:
        """The class of each row, as the classes were given; or a numeric tree's value."""
        if self.schema.is_numeric:
            return list(values(self, self.prepare(X)))
        return [self.schema.classes[label] for label in labels(self, self.prepare(X))]

    def class_shares(self, X: Any) -> list[Counts]:
        """Each row's exact share of each class, in the order of `schema.classes`."""
        self.schema.require_classes("class_shares")
        return class_shares(self, self.prepare(X))

    def to_json(self) -> str:
        return dumps(self)

    @staticmethod
    def from_json(document: str | bytes) -> Tree:
        return Tree(**vars(loads(document)))

    def to_dot(self) -> str:
        """The tree in Graphviz's language."""
        from exactree.tree.drawing.dot import to_dot

        return to_dot(self)

    def to_rules(self) -> str:
        """An if-then rule for each leaf."""
        from exactree.tree.drawing.if_then import to_rules

        return to_rules(self)

    def _repr_svg_(self) -> str:
        from exactree.tree.drawing.svg import to_svg

        return to_svg(self)

    def __str__(self) -> str:
        return render(self)

    def __repr__(self) -> str:
        return f"<Tree: {self.leaf_count} leaves, depth {self.depth}>"
