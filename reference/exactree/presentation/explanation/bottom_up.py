"""Pruning from the bottom up: each subtree against what could replace it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from exactree.dialect import Pruner
from exactree.exact import Exact, Rational, spell
from exactree.markup import Markup, Part, formulas, paragraph, say
from exactree.presentation.explanation import arithmetic
from exactree.presentation.explanation.bounds import ACCOUNTS, Limit
from exactree.presentation.explanation.candidates import MAX_CHILDREN
from exactree.presentation.explanation.growth import class_name, title
from exactree.presentation.explanation.pruning import steps_of
from exactree.presentation.explanation.steps import PruningPass, Step
from exactree.pruning import Comparison, ErrorBased, Pessimistic, ReducedError
from exactree.pruning.estimates import RESOLUTION, ByEstimate
from exactree.tree import Leaf
from exactree.tree.text import shown_count, shown_counts


def _method(pruner: Pruner) -> str:
    clause = f"[{pruner.clause}]"
    if isinstance(pruner, Pessimistic):
        penalty = "its own" if callable(pruner.penalty) else spell(pruner.penalty)
        return f"A leaf costs its training errors and a penalty of {penalty} {clause}."
    if isinstance(pruner, ErrorBased):
        account = ACCOUNTS.get(pruner.bound)
        return (
            "A leaf costs its weight times an upper limit U on its error rate, at confidence "
            f"{spell(pruner.confidence)} {clause}. {account.words if account else ''}"
        ).strip()
    if isinstance(pruner, ReducedError):
        return f"A leaf costs its errors on the records that were held out of growth {clause}."
    return f"A leaf costs what the rule charges it {clause}."


def _leaf_cost(pruner: Pruner, weight: Rational, errors: Rational, cost: Exact) -> str:
    if isinstance(pruner, Pessimistic):
        terms = f"= {arithmetic.amount(errors)} + {arithmetic.amount(cost - errors)} "
    elif isinstance(pruner, ErrorBased) and weight:
        terms = f"= {arithmetic.amount(weight)} * {arithmetic.decimal(cost / Fraction(weight))} "
    else:
        terms = ""
    return terms + arithmetic.cost(cost)


def _costs(event: Comparison, errors: Rational, told: PruningPass) -> Iterator[str]:
    pruner = told.event.pruner
    yield f"as a leaf {_leaf_cost(pruner, sum(event.counts), errors, event.as_leaf)}"
    if isinstance(pruner, ErrorBased) and len(event.children) <= MAX_CHILDREN:
        for child, cost in zip(event.children, event.child_costs, strict=True):
            node = told.remaining.nodes[number := told.numbers[child]]
            if isinstance(node, Leaf) and any(node.counts):
                yield f"node {number} {_leaf_cost(pruner, sum(node.counts), 0, cost)}"
    staying = event.as_subtree - sum(event.child_costs)
    terms = list(map(arithmetic.amount, [*event.child_costs, *[staying] * bool(staying)]))
    yield f"as a subtree = {arithmetic.summed(terms)} {arithmetic.cost(event.as_subtree)}"
    if event.as_raised is not None:
        yield f"with its largest branch raised {arithmetic.cost(event.as_raised)}"


def _outcome(event: Comparison, told: PruningPass) -> Markup:
    slack = event.slack - RESOLUTION * isinstance(told.event.pruner, ErrorBased)
    margin = f", give or take {arithmetic.amount(slack)}" * bool(slack)
    if event.action == "keep":
        margin = f", by more than {arithmetic.amount(slack)}" * bool(slack)
        return paragraph(f"The subtree costs least{margin}, so it is kept.")
    if event.action == "raise":
        raised = told.named([event.children[event.largest]])
        sentence = "Raising costs no more{}, so {} takes this node's place and all its records"
        return paragraph(say(sentence + " [PRUNE-5].", margin, raised))
    tie = "On a tie the smaller tree wins [PRUNE-1]." * (event.as_leaf == event.as_subtree)
    return paragraph(f"The leaf costs no more{margin}, so it replaces the subtree [PRUNE-4].", tie)


def _working(event: Comparison, told: PruningPass) -> Iterator[Markup]:
    pruner, weight, label = told.event.pruner, sum(event.counts), event.branch.label
    errors = weight - event.counts[label]
    counts = "the held-out " * isinstance(pruner, ReducedError) + shown_counts(event.counts)
    facts = class_name(told.grown, label), counts, shown_count(errors), shown_count(weight)
    yield paragraph(say("As a leaf it would predict {} for {}, and get {} of {} wrong.", *facts))
    if isinstance(pruner, ErrorBased) and weight and (account := ACCOUNTS.get(pruner.bound)):
        assert isinstance(event.as_leaf, Rational)
        rate = Fraction(event.as_leaf, weight)
        yield from account.working(Limit(weight, errors, pruner.confidence, rate))
    yield formulas(*_costs(event, errors, told))
    yield _outcome(event, told)


def compared(events: Sequence[Comparison], told: PruningPass, keeps_ties: bool) -> Iterator[Step]:
    """Carry out each comparison, and tell those that bear on a wanted node."""
    remaining = told.remaining
    for event in events:
        number, removed, changed = told.numbers[event.origin], [], []
        name: Part = f"Pruning node {number} again, after a raising"
        was_moved = number in remaining.moved
        affected = [number] if event.action == "keep" else remaining.subtree(number)
        body = list(_working(event, told)) if told.wants(*affected) else []
        if event.action == "replace":
            removed, changed = remaining.cut(number), [number]
        elif event.action == "raise":
            removed = remaining.promote(
                child := told.numbers[event.children[event.largest]], keeps_ties
            )
            changed = remaining.subtree(child)
        if body:
            name = name if was_moved else title("Pruning node", told.grown, number)
            nodes = {each: remaining.nodes[each] for each in changed}
            yield Step(name, [*body, *told.removal(removed)], [number], nodes, removed)


@steps_of.register
def _by_estimate(pruner: ByEstimate, told: PruningPass) -> Iterator[Step]:
    if events := [event for event in told.events if isinstance(event, Comparison)]:
        order = "Each branch is judged after those below it [PRUNE-3]."
        yield Step("Pruning", [paragraph(_method(pruner), order)])
        yield from compared(events, told, keeps_ties=pruner.rule().labelling == "sticky")
