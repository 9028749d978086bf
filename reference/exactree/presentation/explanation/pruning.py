"""Each pass of pruning, told by the function that is registered for its pruner."""

from collections.abc import Iterator, Set
from functools import singledispatch

from exactree.dialect import Pruner
from exactree.markup import paragraph, say
from exactree.presentation.explanation.steps import PruningPass, Remaining, Step, cut_by
from exactree.presentation.run import Run


@singledispatch
def steps_of(pruner: Pruner, told: PruningPass) -> Iterator[Step]:
    """A pass's steps, which keep `told.remaining` up to date for those that follow.

    Of a user's own pruner, only the outcome is known.
    """
    before, after = told.event.before, told.event.after
    if after.nodes == before.nodes:
        return
    rule = f"The rule [{pruner.clause}] {{}}."
    if before.cut_at(set(cut := cut_by(told.event))).nodes == after.nodes:
        yield told.cutting(cut, "Pruning", paragraph(say(rule, say("cuts {}", told.named(cut)))))
    else:
        yield Step("Pruning", [paragraph(say(rule, "changes the tree"))], is_final=True)


def pruning(run: Run, full: bool, wanted: Set[int]) -> list[Step]:
    """The steps that bear on the wanted nodes."""
    remaining = Remaining(run)
    passes = (PruningPass(run.grown, *each, remaining, wanted, full) for each in run.passes)
    steps = (step for told in passes for step in steps_of(told.event.pruner, told))
    return [s for s in steps if not s.nodes or not wanted.isdisjoint([*s.nodes, *s.removed])]
