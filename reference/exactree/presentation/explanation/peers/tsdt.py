"""Our tuned recipe: its tie-break, and the refinement that follows its pruning."""

from collections.abc import Iterator

from exactree.dialects.tsdt.refinement import Refined
from exactree.dialects.tsdt.widest_gap import widest_gap
from exactree.markup import Part, paragraph, quoted, table
from exactree.presentation.explanation.candidates import TIE_BREAKS
from exactree.presentation.explanation.clauses import MEANINGS
from exactree.presentation.explanation.pruning import steps_of
from exactree.presentation.explanation.steps import PruningPass, Step
from exactree.presentation.explanation.weakest_links import weakest_links
from exactree.tree import Branch, Node, Stay
from exactree.tree.text import outcomes

TIE_BREAKS[widest_gap] = "the one with the widest gap for its spread [TSDT-2]"
MEANINGS.update(
    {
        "TSDT-2": "Of tied splits, tsdt takes the one whose gap is widest for the records' spread.",
        "TSDT-4": "After pruning, tsdt moves each hyperplane until none can save a training error.",
    }
)


@steps_of.register
def _steps(pruner: Refined, told: PruningPass) -> Iterator[Step]:
    yield from weakest_links(pruner, told)
    remaining, after = told.remaining, told.event.after
    old = remaining.nodes
    removed = sorted(set(remaining.subtree(remaining.root)).difference(after.numbers))

    def test(node: Node) -> Part:
        if not isinstance(node, Branch):
            return "a leaf"
        return quoted(outcomes(node.test, Stay(), after.attributes)[0])

    rows: list[list[Part]] = [
        [str(number), test(old[number]), test(node)]
        for number, node in zip(after.numbers, after.nodes, strict=True)
        if told.wants(number) and test(old[number]) != test(node)
    ]
    method = "Each hyperplane that is left is now fitted again, to the subtrees below it [TSDT-4]."
    changes = [table([["node", "as grown", "as refined"], *rows], right={0})] * bool(rows)
    body = [paragraph(method), *changes, *told.removal(removed)]
    yield Step("Refining", body, removed=removed, is_final=True)
