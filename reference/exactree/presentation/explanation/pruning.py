"""Each pass of pruning, told by the function that is registered for its pruner."""

from collections.abc import Iterator, Set
from functools import singledispatch
from itertools import count

from exactree.dialect import Pruner
from exactree.markup import paragraph, say
from exactree.presentation.explanation.steps import (
    PruningPass,
    Remaining,
    Step,
    counterparts,
    cut_by,
)
from exactree.presentation.run import Run


@singledispatch
def steps_of(pruner: Pruner, told: PruningPass) -> Iterator[Step]:
    """A pass's steps, which must leave `told.remaining` as the pass left the tree.

    Of a user's own pruner, only the outcome is known.
    """
    before, after = told.event.before, told.event.after
    if after.nodes == before.nodes:
        return
    old, rule = counterparts(before, after), f"The rule [{pruner.clause}] {{}}."
    if len(old) == after.node_count and (cut := cut_by(told.event)):
        yield told.cutting(cut, "Pruning", paragraph(say(rule, say("cuts {}", told.named(cut)))))
        return
    fresh = count(max(told.remaining.nodes) + 1)
    numbers = [told.numbers[old[i]] if i in old else next(fresh) for i in range(after.node_count)]
    removed = told.remaining.become(after, numbers)
    body = [paragraph(say(rule, "changes the tree")), *told.removal(removed)]
    yield Step("Pruning", body, removed=removed, is_final=True)


def pruning(run: Run, full: bool, wanted: Set[int]) -> tuple[list[Step], list[int]]:
    """The steps that bear on the wanted nodes, and the number of each node of the final tree."""
    remaining, steps = Remaining(run), list[Step]()
    for event, events in run.passes:
        numbers = remaining.subtree(remaining.root)
        told = PruningPass(run.grown, event, events, remaining, numbers, wanted, full)
        steps += [
            step
            for step in steps_of(event.pruner, told)
            if not step.nodes or told.wants(*step.nodes, *step.removed)
        ]
    return steps, remaining.subtree(remaining.root)
