"""A tree as SVG or DOT, with its impurities or one record's path."""

from typing import Any

from exactree.criteria import Criterion, criterion_named
from exactree.data import Counts
from exactree.errors import OptionError
from exactree.presentation.explanation.arithmetic import impurity_name
from exactree.presentation.explanation.record import visited
from exactree.tree import Tree
from exactree.tree.drawing import dot
from exactree.tree.drawing.cards import Marks, card_for
from exactree.tree.drawing.diagram import MAX_NODES, lay_out
from exactree.tree.drawing.svg import svg_of


def marks_for(tree: Tree, impurity: str | Criterion | None, record: Any) -> Marks:
    path = () if record is None else visited(tree, tree.prepare([record]))
    if impurity is None:
        return Marks(path=path)
    if not any(card_for(tree, node).counts for node in tree.nodes):
        raise OptionError("the tree has no class counts, so its impurities cannot be shown")
    criterion = criterion_named(impurity)

    def detail(counts: Counts) -> str:
        return f"{impurity_name(criterion)} {float(criterion.impurity(counts)):.3f}"

    return Marks(detail, path)


def to_svg(
    tree: Tree,
    max_nodes: int = MAX_NODES,
    *,
    impurity: str | Criterion | None = None,
    record: Any = None,
) -> str:
    """`impurity` names the measure to show at each node, and `record` is a row to follow."""
    return svg_of(lay_out(tree, max_nodes, marks_for(tree, impurity, record)))


def to_dot(tree: Tree, *, impurity: str | Criterion | None = None, record: Any = None) -> str:
    """Every node, in Graphviz's language. The options are those of `to_svg`."""
    return dot.to_dot(tree, marks_for(tree, impurity, record))
