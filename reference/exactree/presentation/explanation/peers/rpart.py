"""rpart: the splits that it tries, and its pruning by cp."""

from collections.abc import Iterator
from dataclasses import replace

from exactree.dialects.rpart.pruning import Complexities, ComplexityParameter
from exactree.dialects.rpart.selection import BestOfPrefixes
from exactree.markup import Markup, Part, paragraph, table
from exactree.presentation.explanation import arithmetic
from exactree.presentation.explanation.candidates import Candidates
from exactree.presentation.explanation.choice import by_score, choice
from exactree.presentation.explanation.clauses import MEANINGS
from exactree.presentation.explanation.pruning import steps_of
from exactree.presentation.explanation.steps import PruningPass, Step, cut_by
from exactree.tree import Branch

MEANINGS.update(
    {
        "RPART-3": "With two classes, rpart sorts a factor's values and tries only the cuts.",
        "RPART-7": "rpart keeps a branch that saves enough errors for each of its splits.",
    }
)


@choice.register
def _choice(selection: BestOfPrefixes, node: Candidates) -> Iterator[Markup]:
    return by_score(node, " of the splits that rpart tries [RPART-3]")


@steps_of.register
def _steps(pruner: ComplexityParameter, told: PruningPass) -> Iterator[Step]:
    for event in (event for event in told.events if isinstance(event, Complexities)):
        cut, nodes = cut_by(told.event), told.event.before.nodes
        met = told.wanted & set(told.event.after.numbers)
        least = arithmetic.amount(event.alpha)
        rows: list[list[Part]] = [
            [
                str(number),
                arithmetic.amount(event.of[index]) if index in event.of else f"at most {least}",
                "cut" if index in cut else "kept",
            ]
            for index, number in enumerate(told.numbers)
            if isinstance(nodes[index], Branch) and number in met
        ]
        method = paragraph(
            "A branch's complexity is the errors that it saves for each split. It is kept if that "
            f"is above cp times the root's errors, {least} [RPART-7]."
        )
        fates = [table([["node", "complexity", "fate"], *rows], right={0, 1})] * bool(rows)
        step = told.cutting(cut, "Pruning", method, *fates)
        yield replace(step, nodes=()) if rows else step
