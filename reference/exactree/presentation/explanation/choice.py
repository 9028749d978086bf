"""Why the winner won, in the terms of the dialect's own selection rule."""

from collections.abc import Iterator, Sequence
from functools import singledispatch

from exactree.criteria import split_information
from exactree.presentation.explanation import arithmetic as figure
from exactree.presentation.explanation.contest import MAX_ROWS, Contest
from exactree.presentation.markup import Markup, formulas, paragraph, say
from exactree.rules.selection import BestScore, ThresholdsFirst
from exactree.rules.widest_gap import widest_gap
from exactree.splits import Split

_TIE_BREAKS: dict[object, str] = {
    None: "the first [TIE-3]",
    widest_gap: "the one with the widest gap for its spread [TSDT-2]",
}


def _cut(contest: Contest, splits: Sequence[Split]) -> tuple[Sequence[Split], str]:
    """The rows to show, and a sentence on those left out."""
    if contest.full or len(splits) <= MAX_ROWS:
        return splits, ""
    return splits[:MAX_ROWS], f"The first {MAX_ROWS} rows of {len(splits):,} are shown."


def _field(contest: Contest) -> Iterator[Markup]:
    """Every candidate if they are few, and otherwise the best on each feature."""
    criterion = contest.terms.criterion
    splits: Sequence[Split] | None = contest.every_candidate()
    if splits is None:
        splits, omitted = _cut(contest, contest.ranked(contest.best_of_each()))
        yield paragraph(
            "The candidates are too many to list, so here is the best on each attribute or normal "
            "[SPLIT-8].",
            omitted,
        )
    elif splits:
        verb = "is" if len(splits) == 1 else "are"
        yield paragraph(f"There {verb} {figure.counted(len(splits), 'candidate')} [SPLIT-8].")
    if splits:
        yield from contest.scores(splits, criterion)
        yield from contest.key()


def _working(contest: Contest, split: Split) -> Markup:
    criterion, records = contest.terms.criterion, contest.records
    lines = figure.score_lines(split, records, criterion)
    if criterion.is_ratio:
        information = split_information(figure.branches(split, records))
        lines.append(
            figure.ratio_line(
                figure.plain_gain(split, criterion), information, split.score(criterion)
            )
        )
    return formulas(*lines)


def _ties(contest: Contest, split: Split, alone: str) -> Markup:
    """The sentence that names the winner."""
    winners, words = contest.winners, contest.words(split)
    is_open = any(winner.any_partition for winner in winners)
    if len(winners) == 1 and not is_open:
        return say("{} (*) {}", words, alone)
    count = "Several" if is_open else f"{len(winners):,}"
    rule = _TIE_BREAKS.get(contest.decision.rules.dialect.tie_break, "its tie-break's choice")
    return say(
        f"{count} candidates tie (* and =), and each of them is legal. The canonical tree takes "
        f"{rule}, {{}}:",
        words,
    )


@singledispatch
def choice(selection: object, contest: Contest) -> Iterator[Markup]:
    """For a selection rule of the user's own, only its outcome can be told."""
    yield from _field(contest)
    if split := contest.decision.split:
        yield paragraph(_ties(contest, split, "is the choice of the dialect's selection rule:"))
        yield _working(contest, split)


@choice.register
def _(selection: BestScore, contest: Contest) -> Iterator[Markup]:
    yield from _field(contest)
    if split := contest.decision.split:
        score = figure.score_name(contest.terms.criterion)
        yield paragraph(_ties(contest, split, f"has the highest {score} [GAIN-4]:"))
        yield _working(contest, split)


@choice.register
def _(selection: ThresholdsFirst, contest: Contest) -> Iterator[Markup]:
    first, second = selection.threshold_criterion, contest.terms.criterion
    tied = selection.thresholds(contest.search, contest.features, contest.terms)
    splits, omitted = _cut(contest, contest.ranked([split for each in tied for split in each]))
    if (split := contest.decision.split) is None:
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
    yield paragraph(_ties(contest, split, "is the best of them:"))
    yield _working(contest, split)
