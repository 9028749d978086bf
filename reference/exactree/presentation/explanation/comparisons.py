"""Pruning from the bottom up: each subtree against what could replace it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from exactree.dialect import Pruner
from exactree.dialects.c45.collapse import Collapse
from exactree.exact import spell
from exactree.markup import (
    Markup,
    formulas,
    heading,
    paragraph,
    say,
)
from exactree.presentation.explanation import arithmetic as figure
from exactree.presentation.explanation.growth import class_name, title
from exactree.presentation.explanation.trimming import Step, Trimming
from exactree.pruning import Comparison, ErrorBased, Pessimistic, ReducedError
from exactree.pruning.estimates import RESOLUTION
from exactree.tree.text import shown_count, shown_counts


def _method(pruner: Pruner) -> str:
    if isinstance(pruner, Pessimistic):
        return f"A leaf costs its training errors and a penalty of {spell(pruner.penalty)}"
    if isinstance(pruner, ErrorBased):
        return (
            "A leaf costs its weight times an upper limit on its error rate, by the "
            f"{pruner.bound.__name__} bound at confidence {spell(pruner.confidence)}"
        )
    if isinstance(pruner, ReducedError):
        return "A leaf costs its errors on the records that were held out of growth"
    return "A leaf costs its training errors"


def _costs(event: Comparison, pruner: Pruner) -> Iterator[str]:
    weight, working = sum(event.counts), ""
    if isinstance(pruner, Pessimistic):
        errors = figure.amount(weight - event.counts[event.branch.label])
        working = f" = {errors} + {spell(pruner.penalty)}"
    elif isinstance(pruner, ErrorBased) and weight:
        working = f" = {figure.amount(weight)} * {figure.decimal(event.as_leaf / Fraction(weight))}"
    yield f"as a leaf{working} {figure.cost(event.as_leaf)}"
    staying = event.as_subtree - sum(event.child_costs)
    terms = list(map(figure.amount, [*event.child_costs, *[staying] * bool(staying)]))
    yield f"as a subtree = {figure.summed(terms)} {figure.cost(event.as_subtree)}"
    if event.as_raised is not None:
        yield f"with its largest branch raised {figure.cost(event.as_raised)}"


def _outcome(event: Comparison, trimming: Trimming) -> Markup:
    slack = event.slack - RESOLUTION * isinstance(trimming.event.pruner, ErrorBased)
    margin = f", give or take {figure.amount(slack)}" * bool(slack)
    if event.action == "keep":
        margin = f", by more than {figure.amount(slack)}" * bool(slack)
        return paragraph(f"The subtree costs least{margin}, so it is kept.")
    if event.action == "raise":
        raised = trimming.named([event.children[event.largest]])
        sentence = "Raising costs no more{}, so {} takes this node's place and all its records"
        return paragraph(say(sentence + " [PRUNE-5].", margin, raised))
    tie = "On a tie the smaller tree wins [PRUNE-1]." * (event.as_leaf == event.as_subtree)
    return paragraph(f"The leaf costs no more{margin}, so it replaces the subtree [PRUNE-4].", tie)


def _compared(event: Comparison, trimming: Trimming) -> Step:
    index, weight, label = trimming.numbers[event.origin], sum(event.counts), event.branch.label
    facts = say(
        "As a leaf it would predict {} for {}, and get {} of {} wrong.",
        class_name(trimming.grown, label),
        shown_counts(event.counts),
        shown_count(weight - event.counts[label]),
        shown_count(weight),
    )
    blocks = [
        title("Pruning node", trimming.grown, index),
        paragraph(facts),
        formulas(*_costs(event, trimming.event.pruner)),
        _outcome(event, trimming),
    ]
    if event.action == "raise":
        return Step(blocks, [index], raised=trimming.numbers[event.children[event.largest]])
    return Step(blocks, [index], {index: event.branch.as_leaf()} if event.action != "keep" else {})


def bottom_up(events: Sequence[Comparison], trimming: Trimming) -> Iterator[Step]:
    pruner = trimming.event.pruner
    method = f"{_method(pruner)} [{pruner.clause}]."
    if isinstance(pruner, Collapse):  # it keeps nearly everything, which is not worth a step each
        events = [event for event in events if event.action != "keep"]
        rule = "Growth ends by undoing each split that saves none"
        rule += "." if events else ", and there is no such split."
        yield Step([heading("Collapsing"), paragraph(method, rule)])
    else:
        order = "Each branch is judged after those below it [PRUNE-3]."
        yield Step([heading("Pruning"), paragraph(method, order)])
    yield from (_compared(event, trimming) for event in events if trimming.wants(event.origin))
