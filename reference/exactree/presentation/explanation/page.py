"""The page that steps through a run. Python works out every step; the script only shows one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import pairwise
from string import Template

from exactree.markup import Markup, asset
from exactree.presentation.explanation.trimming import Step
from exactree.presentation.run import Run
from exactree.tree import Tree
from exactree.tree.drawing.cards import card_for
from exactree.tree.drawing.diagram import Diagram, card_shapes, lay_out, margin_shapes
from exactree.tree.drawing.svg import elements, framed, to_svg


def _asset(name: str) -> str:
    return asset(f"assets/{name}", "exactree.presentation")


def _cut_at(tree: Tree, diagram: Diagram, steps: Sequence[Step]) -> dict[int, int]:
    """The step that removes each node; for one that stays, a step past the end."""
    sizes = tree.fold(lambda _: 1, lambda _, below: 1 + sum(below))

    def subtree(top: int) -> set[int]:
        return {index for index in diagram.places if top <= index < top + sizes[top]}

    cut: dict[int, int] = {}
    for number, step in enumerate(steps):
        removed = [subtree(index) - {index} for index in step.leaves]
        if step.raised is not None:
            removed.append(subtree(step.nodes[0]) - subtree(step.raised))
        cut = dict.fromkeys(set().union(*removed), number) | cut
    return dict.fromkeys(diagram.places, len(steps)) | cut


def _nodes(tree: Tree, diagram: Diagram, steps: Sequence[Step]) -> Iterator[str]:
    """Each node, with a face for each state that it passes through, and the step of each."""
    reached = {index: number for number, index in enumerate(diagram.places)}
    cut = _cut_at(tree, diagram, steps)
    unused = cut.copy()  # an edge stays while it leads to any node, such as a raised one
    for index in reversed(list(diagram.places)[1:]):
        unused[tree.parents[index]] = max(unused[tree.parents[index]], unused[index])
    for index, place in diagram.places.items():
        waiting = replace(place.card, title=["?"], label=None)
        faces = {-1: waiting, reached[index]: place.card}
        for number, step in enumerate(steps):
            if index in step.leaves:
                faces[number] = card_for(tree, step.leaves[index])
        drawn = "".join(
            f'<g data-from="{start}" data-until="{end}">'
            f"{elements(card_shapes(place, faces[start]))}</g>"
            for start, end in pairwise([*faces, len(steps)])
        )
        seen = reached[tree.parents[index]] if index else 0
        yield (
            f'<g data-from="{seen}"><g data-cut="{unused[index]}">{elements(place.edge)}</g>'
            f'<g class="node" data-node="{index}" data-cut="{cut[index]}">'
            f"{elements(margin_shapes(place, index))}{drawn}</g></g>"
        )


def _section(step: Step, phase: str) -> str:
    nodes = " ".join(map(str, step.nodes))
    body = "".join(block.html for block in step.blocks)
    if step.raised is not None:
        body += "<p>The picture goes on showing the counts from growth.</p>"
    return f'<section data-phase="{phase}" data-nodes="{nodes}">{body}</section>\n'


def page(
    run: Run, subject: Markup, grown: Sequence[Step], pruned: Sequence[Step], closing: Step
) -> str:
    """`grown` has a step for each node of the grown tree's diagram, in preorder."""
    diagram = lay_out(run.grown)
    nodes = "\n".join(_nodes(run.grown, diagram, [*grown, *pruned]))
    phases = {"Growth": grown, "Pruning": pruned, "Result": [closing]}
    return Template(_asset("page.html")).substitute(
        title=escape(subject.text.partition(" with the criterion")[0]),
        style=asset("document.css") + _asset("page.css"),
        subject=subject.html,
        grown=framed(diagram, elements(diagram.key) + nodes),
        final=to_svg(run.tree),
        steps="".join(_section(step, name) for name, steps in phases.items() for step in steps),
        script=_asset("page.js"),
    )
