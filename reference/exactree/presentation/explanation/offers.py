"""C4.5's choice, where the best score need not win: penalties, and the average gain."""

from collections.abc import Iterator, Sequence

from exactree.candidate import optimal
from exactree.criteria import ENTROPY
from exactree.dialects.c45.offers import Offer
from exactree.dialects.c45.selection import ALLOWANCE, AboveAverageGain, Offers, counts_in_average
from exactree.exact import spell
from exactree.markup import Markup, formulas, maths, paragraph, quoted, say, some
from exactree.presentation.explanation import arithmetic as figure
from exactree.presentation.explanation.contest import Contest
from exactree.splits import candidates
from exactree.tree import Normal


def offers_at(contest: Contest, selection: AboveAverageGain) -> list[Offer]:
    """Each feature's offer, even one that the search dropped early as its penalty ate its gain."""
    search, offers = contest.search, []
    pricing = selection.pricing(search, contest.rules)
    for feature in contest.features:
        if tied := pricing.best_of(feature):
            offers += [tied[0], *(offer for offer in tied[1:] if contest.mark(offer.split))]
        elif isinstance(feature, Normal) and (rules := pricing.rules_for(feature)):
            best = optimal(search.contenders([feature], rules, ties=False), rules.criterion)[:1]
            offers += [pricing.priced(split, search.cut_count(feature, rules)) for split in best]
    return offers


def _every_cut(contest: Contest, selection: AboveAverageGain) -> Iterator[Markup]:
    pricing = selection.pricing(contest.search, contest.rules)
    allowed = ((normal, pricing.rules_for(normal)) for normal in contest.decision.normals)
    if cuts := [s for normal, t in allowed if t for s in candidates(contest.records, normal, t)]:
        yield paragraph("These cuts leave enough cases on each side [C45-3]:")
        yield from contest.scores(cuts, ENTROPY)


def _rules(contest: Contest, selection: AboveAverageGain, offers: Sequence[Offer]) -> Markup:
    offered = {offer.split.feature for offer in offers}
    silent = [quoted(contest.subject(f)) for f in contest.features if f not in offered]
    least = (
        f"Each attribute offers one split, of which two branches hold {spell(selection.min_cases)} "
        "cases or more [C45-2]."
    )
    numeric = say(
        "A numeric one offers its cut of highest gain [C45-3], less a penalty of {} for choosing "
        "among T cuts at a node of weight W [C45-4].",
        maths("log2(T) / W"),
    )
    return paragraph(
        least,
        numeric if any(isinstance(feature, Normal) for feature in offered) else "",
        say("There is no offer from {}.", some(silent, contest.full)) if silent else "",
    )


def _objections(offers: Sequence[Offer], working: Offers) -> Iterator[str]:
    """What keeps each offer from winning, whatever its score."""
    valid, eligible = (
        {tied[0].split.feature for tied in offered}
        for offered in (working.offers, working.eligible)
    )
    for offer in offers:
        if offer.split.feature in eligible:
            yield ""
        elif offer.split.feature not in valid:
            yield "no net gain"
        elif working.average is None:
            yield "no average"
        elif working.average.exceeds(offer.gain, ALLOWANCE):
            yield "below average"
        else:
            yield "too little to gain"


def _table(contest: Contest, offers: Sequence[Offer], working: Offers) -> Iterator[Markup]:
    splits, columns = [offer.split for offer in offers], {}
    figures = {"gain": [offer.gain for offer in offers]}
    if any(offer.cuts > 1 for offer in offers):
        columns["gain"] = [figure.decimal(split.score(ENTROPY)) for split in splits]
        columns["T"] = [f"{o.cuts:,}" * isinstance(o.split.feature, Normal) for o in offers]
        figures = {"net gain": figures["gain"]}
    if contest.rules.criterion.is_ratio:
        figures["split info"] = [offer.information for offer in offers]
        figures["gain ratio"] = [offer.score for offer in offers]
    for name, values in figures.items():
        columns[name] = [figure.decimal(value.compute()) for value in values]
    if any(objections := list(_objections(offers, working))):
        columns["barred"] = objections
    yield contest.table(splits, columns)
    yield contest.exact_table(list(figures)[-1], [(o.split, o.score.compute()) for o in offers])
    yield from contest.key()


def _average(contest: Contest, working: Offers) -> Markup:
    if working.average is None:
        return paragraph("No offer counts towards an average gain, so none may win [C45-5].")
    features = (tied[0].split.feature for tied in working.offers)
    left_out = [
        quoted(contest.subject(f)) for f in features if not counts_in_average(f, contest.records)
    ]
    return paragraph(
        say(
            "The average gain of the valid offers is {}, and an offer more than {} below it may "
            "not win [C45-5].",
            figure.decimal(working.average.compute()),
            figure.amount(ALLOWANCE.compute()),
        ),
        say("The average leaves out {}, for having too many values.", some(left_out, contest.full))
        if left_out and contest.rules.criterion.is_ratio
        else "",
    )


def _working(contest: Contest, offer: Offer) -> Markup:
    records, criterion, gain = contest.records, contest.rules.criterion, offer.gain.compute()
    lines = figure.score_lines(offer.split, records, criterion)
    if offer.cuts > 1:
        penalty = f"log2({offer.cuts}) / {figure.amount(records.weight)}"
        gross = figure.decimal(offer.split.score(ENTROPY))
        lines.insert(2, f"net gain = {gross} - {penalty} {figure.result(gain)}")
    if criterion.is_ratio:
        lines.append(figure.ratio_line(gain, offer.information.compute(), offer.score.compute()))
    return formulas(*lines)


def by_average_gain(contest: Contest, selection: AboveAverageGain) -> Iterator[Markup]:
    offers = offers_at(contest, selection)
    working = selection.contest(contest.search, contest.features, contest.rules)
    yield _rules(contest, selection, offers)
    if contest.full:
        yield from _every_cut(contest, selection)
    if contest.cut(offers)[1]:
        offers.sort(key=lambda offer: (contest.mark(offer.split) or "~", -offer.score.near))
    listed, omitted = contest.cut(offers)
    if listed:
        yield from [paragraph(omitted)] * bool(omitted)
        yield from _table(contest, listed, working)
    if working.offers:
        yield _average(contest, working)
    if split := contest.decision.split:
        score = figure.score_name(contest.rules.criterion)
        yield contest.verdict(split, f"has the highest {score} of those that may win [C45-6]:")
        yield _working(contest, next(offer for offer in offers if contest.mark(offer.split) == "*"))
