"""A tree in Graphviz's DOT language."""

from collections.abc import Iterable, Iterator

from exactree.tree.drawing.cards import UNMARKED, Marks, answers, card_for
from exactree.tree.drawing.palette import INK, MUTED, PAPER, RULE, colour, tint
from exactree.tree.nodes import Branch
from exactree.tree.structure import Structure
from exactree.tree.text import shown

_FONT = f'fontname="Helvetica", fontcolor="{INK}"'


def _quoted(lines: Iterable[str]) -> str:
    """Graphviz acts on backslashes and on HTML entities, even between quotes."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines if line) + '"'


def _statements(tree: Structure, marks: Marks) -> Iterator[str]:
    key = f"{shown(tree.schema.target)} [{', '.join(map(shown, tree.schema.classes))}]"
    yield f"graph [label={_quoted([key])}, labelloc=t, ordering=out, fontsize=12, {_FONT}]"
    yield f'node [shape=box, style="rounded,filled", fontsize=12, {_FONT}]'
    yield f'edge [color="{RULE}", arrowsize=0.6, fontsize=11, {_FONT}]'
    for index, node in enumerate(tree.nodes):
        card = card_for(tree, node, marks)
        line, fill = (
            (MUTED, PAPER) if card.label is None else (colour(card.label), tint(card.label))
        )
        label = _quoted([*card.title, *card.figures])
        name, pen = tree.numbers[index], ", penwidth=3" * (index in marks.path)
        yield f'{name} [label={label}, color="{line}", fillcolor="{fill}"{pen}]'
        if isinstance(node, Branch):
            for child, answer in zip(node.children, answers(tree, index), strict=True):
                label = _quoted(f" {line} " for line in answer)
                pen = ", penwidth=3" * (child in marks.path)
                yield f"{name} -> {tree.numbers[child]} [label={label}{pen}]"


def to_dot(tree: Structure, marks: Marks = UNMARKED) -> str:
    """Every node of the tree, named by its number."""
    lines = (f"  {line};\n" for line in _statements(tree, marks))
    return "".join(["digraph tree {\n", *lines, "}\n"])
