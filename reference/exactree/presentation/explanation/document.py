"""A whole run, as a document or as a page."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from exactree.dialect import Dialect
from exactree.markup import Document, Markup, listing, paragraph, quoted, say, some
from exactree.presentation.explanation.arithmetic import counted
from exactree.presentation.explanation.growth import class_name, growth
from exactree.presentation.explanation.page import page
from exactree.presentation.explanation.pruning import pruning
from exactree.presentation.explanation.record import record_blocks
from exactree.presentation.explanation.steps import Step
from exactree.presentation.run import Run
from exactree.tree import Tree
from exactree.tree.drawing.cards import top_of
from exactree.tree.drawing.diagram import MAX_DEPTH, lay_out
from exactree.tree.drawing.svg import svg_of
from exactree.tree.drawing.tikz import tikz_of
from exactree.tree.text import shown

MAX_PRINTED_NODES, MAX_PAGE_NODES = 31, 1_000
MAX_PRINTED_LINES = 60


def tree_figure(tree: Tree) -> Markup:
    """The top of a tree, in the formats that hold a picture."""
    diagram = lay_out(tree, MAX_PRINTED_NODES)
    html = f'<div class="figure">{svg_of(diagram)}</div>'
    return Markup("", "", html, f"\\fitted{{{tikz_of(diagram)}}}")


@dataclass(frozen=True, repr=False)
class Explanation:
    """A run, step by step. A node's number is its place in preorder in the grown tree."""

    run: Run
    full: bool = False
    clauses: bool = True

    @property
    def tree(self) -> Tree:
        """What `fit` returns for the same arguments."""
        return self.run.tree

    def node(self, index: int) -> Document:
        """How one node was grown, and what pruning decided about it."""
        index = self.run.checked(index)
        steps = pruning(self.run, self.full, {index})
        is_branch = self.run.decisions[index].stop is None
        if not is_branch and not any(index in step.removed for step in steps):
            steps = []
        return self._document([growth(self.run, index, self.full), *steps])

    def pruning(self) -> Document:
        """The decisions of pruning."""
        top = self._top(MAX_PRINTED_NODES)
        steps = pruning(self.run, self.full, set(top))
        opening = [] if steps else [paragraph("Nothing was pruned.")]
        return self._document([*steps, self._result(steps, top)], opening)

    def record(self, record: Any) -> Document:
        """The path of a record, given as a row or a dict, through the final tree."""
        return self._document([], record_blocks(self.tree, record, self.full))

    def document(self) -> Document:
        """Every step in turn."""
        top = self._top(MAX_PRINTED_NODES)
        grown = [growth(self.run, index, self.full) for index in top]
        pruned = pruning(self.run, self.full, set(top))
        opening = [paragraph(self._subject())]
        if self.tree.node_count != self.run.grown.node_count:
            opening.append(tree_figure(self.run.grown))
        return self._document([*grown, *pruned, self._result(pruned, top)], opening)

    def to_text(self) -> str:
        return self.document().to_text()

    def to_markdown(self) -> str:
        return self.document().to_markdown()

    def to_latex(self) -> str:
        return self.document().to_latex()

    def to_html(self) -> str:
        """One page that steps through the run, and needs nothing but a browser."""
        top = self._top(MAX_PAGE_NODES)
        grown = [growth(self.run, index, self.full, drawn=True) for index in top]
        pruned = pruning(self.run, self.full, set(top))
        result = self._result(pruned, top, drawn=False)
        return page(self.run, self._subject(), grown, pruned, result, self.clauses)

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

    def _outcome(self, pruned: Sequence[Step], top: list[int], drawn: bool) -> Iterator[Markup]:
        tree, grown = self.tree, self.run.grown
        size = f"It has {counted(tree.leaf_count, 'leaf', 'leaves')} and depth {tree.depth:,}"
        was = f", where the grown tree had {grown.leaf_count:,} and {grown.depth:,}"
        yield paragraph(size + was * (grown.leaf_count != tree.leaf_count) + ".")
        yield from (step.conclusion for step in pruned if step.conclusion)
        if drawn:
            yield tree_figure(tree)
            if self.full or tree.node_count <= MAX_PRINTED_LINES:
                yield listing(str(tree))
        if grown.node_count > len(top):
            yield paragraph(
                f"Of the {grown.node_count:,} nodes that were grown, only the {len(top):,} nearest "
                "to the root are explained here. Ask for any other by number, or for all in full."
            )

    def _result(self, pruned: Sequence[Step], top: list[int], drawn: bool = True) -> Step:
        return Step("The tree", list(self._outcome(pruned, top, drawn)), is_final=True)

    def _document(self, steps: Sequence[Step], opening: Iterable[Markup] = ()) -> Document:
        document = Document([*opening, *(block for step in steps for block in step.blocks)])
        return document if self.clauses else document.without_clauses()


def explain(
    X: Any,
    y: Any = None,
    *,
    weights: Any = None,
    dialect: str | Dialect = "cart",
    full: bool = False,
    clauses: bool = True,
    **options: Any,
) -> Explanation:
    """Run `fit` with these arguments, and explain it.

    With `full`, no table or list is cut. Without `clauses`, tags such as [HUNT-2] are left out.
    """
    return Explanation(Run.of(X, y, weights=weights, dialect=dialect, **options), full, clauses)
