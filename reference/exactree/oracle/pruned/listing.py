"""The last resort for any pruner: list the legal unpruned trees, and prune each."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from exactree.errors import CapacityError
from exactree.oracle.findings import Finding, Verdict, worst
from exactree.oracle.pruned.legal import Leniency
from exactree.oracle.pruned.raising import heaviest, is_determined
from exactree.oracle.pruned.ties import Choice, Place
from exactree.oracle.pruned.trial import Trial
from exactree.tree import Leaf, Node, Tree, flatten


def every_growth(top: Place, *, by_rows: bool) -> Iterator[dict[Place, Choice]]:
    """The splits of each legal unpruned tree; `by_rows`, of one for each division.  [TIED-6]"""
    ties, most = top.ties, top.ties.rules.max_leaves
    own = set(map(id, ties.own))
    pending, seen = [(dict[Place, Choice](), [top], 1)], set[object]()
    while pending:
        made, frontier, leaves = pending.pop()
        top.spend(len(frontier))
        frontier = [place for place in frontier if any(place.legal)]
        options = [(p, c) for p in (frontier if most else frontier[:1]) for c in p.choices()]
        if by_rows:  # each of the tree's own tests stays, for it is compared by its feature too
            firsts: dict[object, tuple[Place, Choice]] = {}
            for p, c in options:
                feature = c.split.feature if id(c.branch) in own else None
                firsts.setdefault((p, frozenset(c.children), feature), (p, c))
            options = list(firsts.values())
        if most:  # no leaf that must be split gains more  [STOP-7]
            least = (min(map(p.gain, filter(None, p.legal))) for p in frontier if not p.may_stop)
            bar = max(least, default=0)
            options = [(p, c) for p, c in options if p.gain(c.split) >= bar]
        steps = [
            (made | {p: c}, [*c.children, *(other for other in frontier if other is not p)], grown)
            for p, c in sorted(options, key=lambda option: id(option[1].branch) not in own)
            if (grown := leaves + len(c.children) - 1) <= (most or grown)
        ]
        if len(steps) < len(options) or all(place.may_stop for place in frontier):
            yield made
        if not most and frontier and frontier[0].may_stop:
            steps.append((made, frontier[1:], leaves))
        for step in reversed(steps):
            if (key := (frozenset(map(id, step[0].values())), len(step[1]))) not in seen:
                seen.add(key)
                pending.append(step)


def _every_tree(trial: Trial, leniency: Leniency) -> Iterator[tuple[Tree, bool]]:
    """Each legal unpruned tree, and whether it stands for all that make the same splits."""
    top = trial.top(legal := trial.legal(leniency), prefers_own=True)
    made: dict[Place, Choice] = {}

    def expand(place: Place) -> tuple[Node, tuple[Place, ...]]:
        place.spend()
        choice = made.get(place)
        return (choice.branch, choice.children) if choice else (Leaf(place.labels[0]), ())

    for made in every_growth(top, by_rows=not trial.sends_other_rows):
        is_alone = all(
            (not trial.moves_splits or is_determined(choice, place, top.records))
            and (not trial.moves_splits or len(heaviest(choice)) == 1)
            and (not trial.dialect.collapse or all(len(c.labels) == 1 for c in choice.children))
            for place, choice in made.items()
        )
        yield (
            replace(trial.counted, nodes=flatten(top, expand)),
            is_alone and not legal.met_large_error,
        )


def against_every_tree(trial: Trial) -> list[Finding] | None:
    """Prune each legal unpruned tree. None: the budget ran out first.  [TIED-6]"""
    nearest: list[Finding] = []
    leniencies: list[Leniency] = ["none", "small"]
    is_complete = True
    with suppress(CapacityError):
        for leniency in leniencies:
            for tree, is_alone in _every_tree(trial, leniency):
                if worst(found := trial.against(tree)) is not Verdict.VIOLATES:
                    excused = found if leniency == "none" else nearest
                    return [replace(finding, verdict=Verdict.ROUNDING) for finding in excused]
                nearest, is_complete = (
                    min(nearest or found, found, key=len),
                    is_complete and is_alone,
                )
        return nearest if is_complete else None
    return None
