"""Why the winner won. A peer with a selection rule of its own registers its account of each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import singledispatch

from exactree.candidate import Feature, Gap, Split
from exactree.criteria import Criterion
from exactree.dialect import Dialect
from exactree.exact import Exact
from exactree.markup import Markup, formulas, paragraph
from exactree.presentation.explanation import arithmetic
from exactree.presentation.explanation.candidates import Candidates
from exactree.presentation.view import thinned
from exactree.splits import candidates
from exactree.two_stage import best_thresholds


def _listed(node: Candidates) -> Iterator[Markup]:
    """Every candidate if they are few, and otherwise the best on each feature."""
    splits: Sequence[Split] | None = node.every_candidate()
    if splits is None:
        splits, omitted = node.cut(node.ranked(node.best_of_each()))
        cut = "The candidates [SPLIT-8] are many, so here is the best on each attribute or normal."
        yield paragraph(cut if splits else "There is no candidate [SPLIT-8].", omitted)
    elif splits:
        verb = "is" if len(splits) == 1 else "are"
        yield paragraph(f"There {verb} {arithmetic.counted(len(splits), 'candidate')} [SPLIT-8].")
    if splits:
        yield from node.scores(splits, node.rules.criterion)


def _thresholds_first(node: Candidates, first: Criterion) -> Iterator[Markup]:
    second = node.rules.criterion
    tied = best_thresholds(node.search, node.features, node.rules)
    splits, omitted = node.cut(node.ranked([split for each in tied for split in each]))
    if not splits:
        return
    if node.full and (every := node.every_candidate()):
        yield paragraph(f"Every candidate, by {first.name}:")
        yield from node.scores(every, first)
    yield paragraph(
        f"Each attribute or normal offers its best split by {first.name} [TWO-3], and these "
        f"compete by {second.name} [TWO-4].",
        omitted,
    )
    yield from node.scores(splits, second)


def by_score(node: Candidates, among: str) -> Iterator[Markup]:
    """The table and the winner's working. `among` says of which splits it scores highest."""
    first, criterion = node.rules.threshold_criterion, node.rules.criterion
    yield from _listed(node) if first is None else _thresholds_first(node, first)
    if split := node.decision.split:
        yield node.winner_named(split, among)
        yield formulas(*arithmetic.working(*node.weights(split), criterion))


@singledispatch
def choice(selection: object, node: Candidates) -> Iterator[Markup]:
    if selection is not None:
        return by_score(node, " of those that the dialect's own rule allows")
    return by_score(node, " of these [TWO-4]" if node.rules.threshold_criterion else " [GAIN-4]")


@singledispatch
def scores_by_feature(selection: object, node: Candidates) -> list[tuple[Split, Exact]]:
    """Each feature's split, with the score by which it competes with the others."""
    return [(split, split.score(node.rules.criterion)) for split in node.best_of_each()]


@singledispatch
def threshold_rules(selection: object, node: Candidates, feature: Feature) -> Dialect:
    """Which cuts along a normal are candidates, and what chooses among them."""
    return replace(node.rules, criterion=node.rules.threshold_criterion or node.rules.criterion)


def score_curve(
    node: Candidates, winner: Split, max_cuts: int
) -> tuple[Criterion, list[tuple[float, float]]]:
    """The score against the threshold along the winner's normal: a level stretch for each gap."""
    rules = threshold_rules(node.selection, node, winner.feature)
    listed = candidates(node.records, winner.feature, rules)
    cuts = [s for s in listed if s.missing == winner.missing and not s.isolates_missing]
    return rules.criterion, [
        (float(end), rules.criterion.rough(split.table, split.aside))
        for split in sorted({*thinned(cuts, max_cuts), winner}, key=lambda split: split.rank)
        if isinstance(split.shape, Gap)
        for end in split.shape.ends
    ]
