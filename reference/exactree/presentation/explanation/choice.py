"""Why the winner won, in the rules of the dialect's own selection rule."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from exactree.candidate import Feature, Split
from exactree.criteria import Criterion, split_information
from exactree.dialect import Dialect
from exactree.dialects.c45.selection import AboveAverageGain
from exactree.dialects.rpart.selection import BestOfPrefixes
from exactree.exact import Exact
from exactree.markup import Markup, formulas, paragraph
from exactree.presentation.explanation import arithmetic as figure
from exactree.presentation.explanation.contest import Contest
from exactree.presentation.explanation.offers import by_average_gain, offers_at
from exactree.two_stage import best_thresholds


def _field(contest: Contest) -> Iterator[Markup]:
    """Every candidate if they are few, and otherwise the best on each feature."""
    splits: Sequence[Split] | None = contest.every_candidate()
    if splits is None:
        splits, omitted = contest.cut(contest.ranked(contest.best_of_each()))
        cut = "The candidates [SPLIT-8] are many, so here is the best on each attribute or normal."
        yield paragraph(cut if splits else "There is no candidate [SPLIT-8].", omitted)
    elif splits:
        verb = "is" if len(splits) == 1 else "are"
        yield paragraph(f"There {verb} {figure.counted(len(splits), 'candidate')} [SPLIT-8].")
    if splits:
        yield from contest.scores(splits, contest.rules.criterion)
        yield from contest.key()


def _thresholds_first(contest: Contest, first: Criterion) -> Iterator[Markup]:
    second = contest.rules.criterion
    tied = best_thresholds(contest.search, contest.features, contest.rules)
    splits, omitted = contest.cut(contest.ranked([split for each in tied for split in each]))
    if not splits:
        return
    if contest.full and (every := contest.every_candidate()):
        yield paragraph(f"Every candidate, by {first.name}:")
        yield from contest.scores(every, first)
    yield paragraph(
        f"Each attribute or normal offers its best split by {first.name} [TWO-3], and these "
        f"compete by {second.name} [TWO-4].",
        omitted,
    )
    yield from contest.scores(splits, second)
    yield from contest.key()


def _reason(contest: Contest) -> str:
    """Why a winner that ties with nothing won."""
    selection = contest.selection
    highest = f"has the highest {figure.score_name(contest.rules.criterion)}"
    if selection is None:
        is_twofold = contest.rules.threshold_criterion is not None
        return f"{highest} of these [TWO-4]:" if is_twofold else f"{highest} [GAIN-4]:"
    if isinstance(selection, BestOfPrefixes):
        return f"{highest} of the splits that rpart tries [RPART-3]:"
    return "is the choice of the dialect's own selection rule:"


def choice(contest: Contest) -> Iterator[Markup]:
    selection, criterion = contest.selection, contest.rules.criterion
    if isinstance(selection, AboveAverageGain):
        yield from by_average_gain(contest, selection)
        return
    first = contest.rules.threshold_criterion
    yield from _field(contest) if first is None else _thresholds_first(contest, first)
    if split := contest.decision.split:
        lines = figure.score_lines(split, contest.records, criterion)
        if criterion.is_ratio:
            gain = figure.plain_gain(split, criterion)
            information = split_information(figure.branches(split, contest.records))
            lines.append(figure.ratio_line(gain, information, split.score(criterion)))
        yield contest.verdict(split, _reason(contest))
        yield formulas(*lines)


def standings(contest: Contest) -> list[tuple[Split, Exact]]:
    """Each feature's split, with the score by which it competes with the others."""
    if isinstance(selection := contest.selection, AboveAverageGain):
        return [(offer.split, offer.score.compute()) for offer in offers_at(contest, selection)]
    return [(split, split.score(contest.rules.criterion)) for split in contest.best_of_each()]


def threshold_rules(contest: Contest, feature: Feature) -> Dialect:
    """Which cuts along a normal are candidates, and what chooses among them."""
    selection, rules = contest.selection, contest.rules
    if isinstance(selection, AboveAverageGain):
        return selection.pricing(contest.search, rules).rules_for(feature) or rules
    return replace(rules, criterion=rules.threshold_criterion or rules.criterion)
