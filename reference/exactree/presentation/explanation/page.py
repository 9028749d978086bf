"""The page that steps through a run. Python works out every step; the script only shows one.

A part of the tree has `data-from` and `data-until`, the steps at which it comes and goes, or
`data-cut`, the step that prunes it.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import pairwise
from string import Template

from exactree.markup import Markup, asset, linked, paragraph, say
from exactree.presentation.explanation.clauses import MEANINGS
from exactree.presentation.explanation.steps import Step
from exactree.presentation.run import Run
from exactree.tree import Leaf, Tree
from exactree.tree.drawing.cards import Card, card_for
from exactree.tree.drawing.diagram import (
    MAX_DEPTH,
    Diagram,
    Place,
    card_shapes,
    lay_out,
    margin_shapes,
)
from exactree.tree.drawing.palette import tint
from exactree.tree.drawing.svg import elements, framed

MAX_INDENT = 16

Face = tuple[Card, str]  # a card, and the note beneath it


def _asset(name: str) -> str:
    return asset(f"assets/{name}", "exactree.presentation")


@dataclass(frozen=True)
class _History:
    """What becomes of a node, by the number of the step."""

    seen: int
    faces: dict[int, Face]
    cut: int | None = None

    def spans(self) -> Iterator[tuple[str, Face]]:
        for start, end in pairwise([*self.faces, None]):
            assert start is not None
            until = "" if end is None else f' data-until="{end}"'
            yield f' data-from="{start}"{until}', self.faces[start]


def _cut(step: int | None) -> str:
    return "" if step is None else f' data-cut="{step}"'


def _histories(
    tree: Tree, diagram: Diagram, steps: Sequence[Step], grown: int
) -> dict[int, _History]:
    reached = {index: number for number, index in enumerate(diagram.places)}
    cut = {index: number for number, step in enumerate(steps) for index in step.removed}
    histories = {}
    for index, place in diagram.places.items():
        waiting = replace(place.card, title=["?"], label=None)
        faces = {-1: (waiting, ""), reached[index]: (place.card, place.note)}
        if place.note:  # pruning changes the leaves below it in steps that are not shown
            faces[grown] = place.card, "+ more"
        histories[index] = _History(reached[tree.parents.get(index, 0)], faces, cut.get(index))
    for number, step in enumerate(steps):
        for index in step.changed.keys() & histories.keys():
            node = step.changed[index]
            is_open = diagram.places[index].note and not isinstance(node, Leaf)
            histories[index].faces[number] = card_for(tree, node), "+ more" * bool(is_open)
    return histories


def _picture(tree: Tree, diagram: Diagram, histories: Mapping[int, _History]) -> str:
    # An edge stays while it leads to any node, such as a raised one.
    unused = {index: history.cut for index, history in histories.items()}
    for index in reversed(list(diagram.places)[1:]):
        own, parent = unused[index], unused[tree.parents[index]]
        unused[tree.parents[index]] = None if own is None or parent is None else max(own, parent)
    edges, nodes = [], []
    for index, place in diagram.places.items():
        history = histories[index]
        faces = "".join(
            f"<g{span}>{elements(card_shapes(place, *face))}</g>" for span, face in history.spans()
        )
        seen = f' data-from="{history.seen}"'
        edges.append(f"<g{seen}{_cut(unused[index])}>{elements(place.edge)}</g>")
        nodes.append(
            f'<g class="node" data-node="{place.number}"{seen}{_cut(history.cut)}>'
            f"{elements(margin_shapes(place))}{faces}</g>\n"
        )
    content = "".join([elements(diagram.key), *edges, *nodes])
    return f'<div class="picture">{framed(diagram.width, diagram.height, content)}</div>'


def _line(place: Place, subject: str, depth: int, history: _History) -> str:
    faces = []
    for span, (card, note) in history.spans():
        words = escape(" ".join(card.title))
        answer = (
            "" if card.label is None else f'<b style="background:{tint(card.label)}">{words}</b> '
        )
        faces.append(f"<span{span}>{answer}<small>{card.tally} {note}</small></span>")
    condition = escape(f"{subject} {' '.join(place.answer)}") if subject else "the root"
    return (
        f'<li class="node" data-node="{place.number}" data-from="{history.seen}"'
        f'{_cut(history.cut)} style="--depth:{min(depth, MAX_INDENT)}"><i>{place.number}</i> '
        f"<span>{condition} {''.join(faces)}</span></li>\n"
    )


def _outline(tree: Tree, diagram: Diagram, histories: Mapping[int, _History]) -> str:
    """A line for each node, which suits a tree that is too wide to be seen as a picture."""
    depths, lines = {0: 0}, [_line(diagram.places[0], "", 0, histories[0])]
    for index, place in list(diagram.places.items())[1:]:
        depths[index] = depths[parent := tree.parents[index]] + 1
        is_cut = place.answer[0].startswith(("≤ ", "≥ ", "< ", "> "))
        subject = " ".join(diagram.places[parent].card.title) + ":" * (not is_cut)
        lines.append(_line(place, subject, depths[index], histories[index]))
    return f'<ol class="outline">{"".join(lines)}</ol>'


def _views(tree: Tree, diagram: Diagram, histories: Mapping[int, _History]) -> str:
    return _picture(tree, diagram, histories) + _outline(tree, diagram, histories)


def _sections(
    steps: Sequence[Step], addresses: Sequence[str], phases: Sequence[str]
) -> Iterator[str]:
    """A step about a node that is pruned later leads on to the step that does it."""
    ends: dict[int, int] = {}
    for number, step in enumerate(steps):
        cut = (index for index in step.nodes if isinstance(step.changed.get(index), Leaf))
        ends.update(dict.fromkeys([*cut, *step.removed], number))
    for number, step in enumerate(steps):
        blocks = step.blocks
        if len(step.nodes) == 1 and (end := ends.get(step.nodes[0], 0)) > number:
            fate = "removed" if step.nodes[0] in steps[end].removed else "made a leaf"
            link = linked(f"step {end + 1}", addresses[end])
            blocks.append(paragraph(say("This node is {} later, at {}.", fate, link)))
        body = "".join(block.html for block in blocks)
        yield (
            f'<section data-address="{addresses[number]}" data-phase="{phases[number]}" '
            f'data-nodes="{" ".join(map(str, step.nodes))}"{" data-final" * step.is_final}>'
            f"{body}</section>\n"
        )


def page(
    run: Run,
    subject: Markup,
    grown: Sequence[Step],
    pruned: Sequence[Step],
    result: Step,
    clauses: bool,
) -> str:
    """`grown` has a step for each node of the top of the grown tree, in preorder."""
    steps, later = [*grown, *pruned, result], dict[int, list[Card]]()
    for index, node in (change for step in pruned for change in step.changed.items()):
        later.setdefault(index, []).append(card_for(run.grown, node))
    depth = MAX_DEPTH if len(grown) < run.grown.node_count else len(grown)
    diagram = lay_out(run.grown, len(grown), max_depth=depth, later=later)
    final = lay_out(run.tree, len(grown), max_depth=depth)
    settled = {i: _History(0, {0: (p.card, p.note)}) for i, p in final.places.items()}
    addresses = [f"node-{step.nodes[0]}" for step in grown]
    addresses += ["pruning" + f"-{k}" * bool(k) for k in range(len(pruned))] + ["result"]
    phases = ["Growth"] * len(grown) + ["Pruning"] * len(pruned) + ["Result"]
    return Template(_asset("page.html")).substitute(
        title=escape(subject.text.partition(" with the criterion")[0]),
        style=asset("document.css") + _asset("page.css"),
        subject=subject.html,
        clauses="checked" * clauses,
        grown=_views(run.grown, diagram, _histories(run.grown, diagram, steps, len(grown))),
        final=_views(run.tree, final, settled),
        steps="".join(_sections(steps, addresses, phases)),
        meanings=json.dumps(MEANINGS),
        script=_asset("page.js"),
    )
