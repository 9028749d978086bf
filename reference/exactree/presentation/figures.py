"""A tree, or the tree of a run under that run's numbers, as SVG or DOT."""

from typing import Any

from exactree.criteria import Criterion, criterion_named
from exactree.data import Counts
from exactree.errors import OptionError
from exactree.presentation.explanation import Explanation
from exactree.presentation.explanation.arithmetic import impurity_name
from exactree.presentation.explanation.record import visited
from exactree.tree import Tree
from exactree.tree.drawing import dot
from exactree.tree.drawing.cards import Marks, card_for
from exactree.tree.drawing.diagram import MAX_NODES, lay_out
from exactree.tree.drawing.svg import svg_of


def marked(
    subject: Tree | Explanation, impurity: str | Criterion | None, record: Any
) -> tuple[Tree, Marks]:
    """The tree to draw, with each node's impurity and one record's path if they are asked for."""
    tree, numbers = (subject, []) if isinstance(subject, Tree) else (subject.tree, subject.numbers)
    path = () if record is None else visited(tree, tree.prepare([record]))
    if impurity is None:
        return tree, Marks(numbers, path=path)
    if not any(card_for(tree, node).counts for node in tree.nodes):
        raise OptionError("the tree has no class counts, so its impurities cannot be shown")
    criterion = criterion_named(impurity)

    def detail(counts: Counts) -> str:
        return f"{impurity_name(criterion)} {float(criterion.impurity(counts)):.3f}"

    return tree, Marks(numbers, detail, path)


def to_svg(
    tree: Tree | Explanation,
    max_nodes: int = MAX_NODES,
    *,
    impurity: str | Criterion | None = None,
    record: Any = None,
) -> str:
    """`impurity` names the measure to show at each node, and `record` is a row to follow."""
    drawn, marks = marked(tree, impurity, record)
    return svg_of(lay_out(drawn, max_nodes, marks))


def to_dot(
    tree: Tree | Explanation, *, impurity: str | Criterion | None = None, record: Any = None
) -> str:
    """Every node, in Graphviz's language. The options are those of `to_svg`."""
    return dot.to_dot(*marked(tree, impurity, record))
