"""`explain`, and the explanation of a whole run."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

from exactree.dialect import Dialect
from exactree.markup import (
    Document,
    Markup,
    heading,
    listing,
    paragraph,
    quoted,
    say,
    some,
)
from exactree.presentation.explanation.arithmetic import counted
from exactree.presentation.explanation.growth import class_name, growth
from exactree.presentation.explanation.page import page
from exactree.presentation.explanation.pruning import pruning
from exactree.presentation.explanation.record import explain_record
from exactree.presentation.explanation.trimming import Step
from exactree.presentation.run import Run
from exactree.tree import Tree
from exactree.tree.drawing.cards import top_of
from exactree.tree.drawing.diagram import MAX_DEPTH, MAX_NODES
from exactree.tree.text import shown

MAX_PRINTED_NODES = 31
MAX_PRINTED_LINES = 60


@dataclass(frozen=True, repr=False)
class Explanation:
    """A run, step by step. Nodes are numbered in preorder, in the tree as it was grown."""

    run: Run
    full: bool = False

    @property
    def tree(self) -> Tree:
        """What `fit` returns for the same arguments."""
        return self.run.tree

    def node(self, index: int) -> Document:
        """How one node was grown, and what pruning decided about it."""
        index = self.run.checked(index)
        steps = pruning(self.run, self.full, {index})
        pruned = [block for step in steps for block in step.blocks]
        return Document([*growth(self.run, index, self.full), *pruned])

    def pruning(self) -> Document:
        """The decisions of pruning."""
        top = self._top(MAX_PRINTED_NODES)
        blocks = [block for step in pruning(self.run, self.full, set(top)) for block in step.blocks]
        nothing = paragraph("Nothing was pruned.")
        return Document([*(blocks or [nothing]), *self._omitted(top), *self._result()])

    def record(self, record: Any) -> Document:
        """The path of a record, given as a row or a dict, through the final tree."""
        return explain_record(self.tree, record, full=self.full)

    def to_text(self) -> str:
        return self._document().to_text()

    def to_markdown(self) -> str:
        return self._document().to_markdown()

    def to_html(self) -> str:
        """One page that steps through the run, and needs nothing but a browser."""
        top = top_of(self.run.grown, MAX_NODES, MAX_DEPTH)
        grown = [Step(list(growth(self.run, index, self.full)), [index]) for index in top]
        pruned = list(pruning(self.run, self.full, set(top)))
        closing = Step([*self._result(), *self._omitted(top)])
        return page(self.run, self._subject(), grown, pruned, closing)

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 640px; border: 1px solid #d5dbe3; border-radius: 8px"
        source = escape(self.to_html())
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{source}"></iframe>'

    def __repr__(self) -> str:
        return self.to_text()

    def _top(self, max_nodes: int) -> list[int]:
        grown = self.run.grown
        return list(range(grown.node_count)) if self.full else top_of(grown, max_nodes, MAX_DEPTH)

    def _subject(self) -> Markup:
        tree, dialect = self.tree, self.run.dialect
        given, used = len(self.run.data), len(self.run.decisions[0].records)
        classes = [class_name(tree, label) for label in range(len(tree.schema.classes))]
        return say(
            "A tree for {} from {}, under {} with the criterion {}. Counts are in the order {}.",
            quoted(shown(tree.schema.target)),
            counted(given, "record") + f" ({used:,} of them for growth)" * (used != given),
            quoted(shown(dialect.name)),
            quoted(shown(dialect.criterion.name)),
            some(classes, self.full),
        )

    def _omitted(self, top: list[int]) -> Iterator[Markup]:
        if (total := self.run.grown.node_count) > len(top):
            yield paragraph(
                f"Of the {total:,} nodes that were grown, only the {len(top):,} nearest to the "
                "root are explained here. Ask for any other by its number."
            )

    def _result(self) -> Iterator[Markup]:
        tree, grown = self.tree, self.run.grown
        size = f"It has {counted(tree.leaf_count, 'leaf', 'leaves')} and depth {tree.depth:,}"
        was = f", where the grown tree had {grown.leaf_count:,} and {grown.depth:,}"
        yield heading("The tree")
        yield paragraph(size + was * (grown.leaf_count != tree.leaf_count) + ".")
        if self.full or tree.node_count <= MAX_PRINTED_LINES:
            yield listing(str(tree))

    def _document(self) -> Document:
        top = self._top(MAX_PRINTED_NODES)
        grown = [block for index in top for block in growth(self.run, index, self.full)]
        pruned = [block for step in pruning(self.run, self.full, set(top)) for block in step.blocks]
        opening = paragraph(self._subject())
        return Document([opening, *grown, *pruned, *self._result(), *self._omitted(top)])


def explain(
    X: Any,
    y: Any = None,
    *,
    weights: Any = None,
    dialect: str | Dialect = "cart",
    full: bool = False,
    **options: Any,
) -> Explanation:
    """Run `fit` with these arguments, and explain it. With `full`, no table or list is cut."""
    return Explanation(Run.of(X, y, weights=weights, dialect=dialect, **options), full)
