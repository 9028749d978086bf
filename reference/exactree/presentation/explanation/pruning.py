"""Each pass of pruning, told in the terms of the events that it gave."""

from collections.abc import Iterator, Sequence, Set

from exactree.dialects.rpart.pruning import Complexities
from exactree.dialects.tsdt.refinement import Refined
from exactree.markup import (
    Part,
    heading,
    paragraph,
    say,
    table,
)
from exactree.presentation.explanation import arithmetic as figure
from exactree.presentation.explanation.comparisons import bottom_up
from exactree.presentation.explanation.links import weakest_links
from exactree.presentation.explanation.trimming import Step, Trimming, counterparts, cut_by
from exactree.presentation.run import Run
from exactree.pruning import AlphaChoice, Comparison
from exactree.tree import Branch, Leaf

_REFINING = (
    "Each hyperplane that is left is now fitted again, to the subtrees below it [TSDT-4]. The "
    "final tree's tests may therefore differ from those that were grown."
)


def _by_complexity(event: Complexities, trimming: Trimming) -> Step:
    cut, nodes = cut_by(trimming.event), trimming.event.before.nodes
    met = counterparts(trimming.event.before, trimming.event.after).values()
    rows: list[list[Part]] = [
        [
            str(trimming.numbers[index]),
            figure.amount(event.of[index])
            if index in event.of
            else f"at most {figure.amount(event.alpha)}",
            "cut" if index in cut else "kept",
        ]
        for index in sorted(met)
        if isinstance(nodes[index], Branch) and trimming.wants(index)
    ]
    method = paragraph(
        "A branch's complexity is the errors that it saves for each split. It is kept if that is "
        f"above cp times the root's errors, {figure.amount(event.alpha)} [RPART-7]."
    )
    fates = table([["node", "complexity", "fate"], *rows], right={0, 1})
    gone = paragraph("This node goes with a branch above it.")
    return trimming.cutting(cut, heading("Pruning"), method, fates if rows else gone)


def _steps(trimming: Trimming, given: Sequence[object]) -> Iterator[Step]:
    pruner, last = trimming.event.pruner, given[-1] if given else None
    if isinstance(last, Comparison):
        yield from bottom_up([event for event in given if isinstance(event, Comparison)], trimming)
    elif isinstance(last, AlphaChoice):
        yield from weakest_links(last, trimming)
        if isinstance(pruner, Refined):
            yield Step([heading("Refining"), paragraph(_REFINING)])
    elif isinstance(last, Complexities):
        yield _by_complexity(last, trimming)
    elif trimming.event.after.nodes != trimming.event.before.nodes:
        cut = [] if pruner.moves_splits else cut_by(trimming.event)
        what = say("cuts {}", trimming.named(cut)) if cut else "changes the tree"
        yield trimming.cutting(
            cut, heading("Pruning"), paragraph(say("The rule [{}] {}.", pruner.clause, what))
        )


def pruning(run: Run, full: bool, wanted: Set[int]) -> Iterator[Step]:
    """The steps of every pass that bear on the wanted nodes, in the order of the run."""
    if all(isinstance(run.grown.nodes[index], Leaf) for index in wanted):
        return
    for event, given in run.passes:
        numbers = counterparts(run.grown, event.before)
        yield from _steps(Trimming(run.grown, event, numbers, wanted, full), given)
