"""Why the winner won, in the terms of the dialect's own selection rule."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from exactree.criteria import split_information
from exactree.exact import Exact
from exactree.presentation.explanation import arithmetic as figure
from exactree.presentation.explanation.contest import Contest
from exactree.presentation.explanation.offers import by_average_gain, offers_at
from exactree.presentation.markup import Markup, formulas, paragraph
from exactree.rules.average_gain import AboveAverageGain
from exactree.rules.prefixes import BestOfPrefixes
from exactree.rules.selection import BestScore, ThresholdsFirst
from exactree.splits import Feature, Split, Terms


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
        yield from contest.scores(splits, contest.terms.criterion)
        yield from contest.key()


def _thresholds_first(contest: Contest, selection: ThresholdsFirst) -> Iterator[Markup]:
    first, second = selection.threshold_criterion, contest.terms.criterion
    tied = selection.thresholds(contest.search, contest.features, contest.terms)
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
    highest = f"has the highest {figure.score_name(contest.terms.criterion)}"
    if isinstance(selection, BestScore):
        return f"{highest} [GAIN-4]:"
    if isinstance(selection, ThresholdsFirst):
        return f"{highest} of these [TWO-4]:"
    if isinstance(selection, BestOfPrefixes):
        return f"{highest} of the splits that rpart tries [RPART-3]:"
    return "is the choice of the dialect's own selection rule:"


def choice(contest: Contest) -> Iterator[Markup]:
    selection, criterion = contest.selection, contest.terms.criterion
    if isinstance(selection, AboveAverageGain):
        yield from by_average_gain(contest, selection)
        return
    yield from (
        _thresholds_first(contest, selection)
        if isinstance(selection, ThresholdsFirst)
        else _field(contest)
    )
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
    return [(split, split.score(contest.terms.criterion)) for split in contest.best_of_each()]


def threshold_terms(contest: Contest, feature: Feature) -> Terms:
    """Which cuts along a normal are candidates, and what chooses among them."""
    selection, terms = contest.selection, contest.terms
    if isinstance(selection, AboveAverageGain):
        return selection.bidding(contest.search, terms).terms_for(feature) or terms
    if isinstance(selection, ThresholdsFirst):
        return replace(terms, criterion=selection.threshold_criterion)
    return terms
