"""C4.5 and J48: a choice that the best score need not win, the collapse, and their bounds."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from exactree.candidate import Feature, Split, optimal
from exactree.criteria import ENTROPY
from exactree.dialect import Dialect
from exactree.dialects.c45 import bounds
from exactree.dialects.c45.collapse import Collapse
from exactree.dialects.c45.offers import Offer, gain_and_information
from exactree.dialects.c45.selection import ALLOWANCE, AboveAverageGain, Offers, counts_in_average
from exactree.exact import Exact, spell
from exactree.exact.lazy import Lazy
from exactree.markup import Markup, formulas, maths, paragraph, quoted, say, some
from exactree.presentation.explanation import arithmetic
from exactree.presentation.explanation.bottom_up import compared
from exactree.presentation.explanation.bounds import (
    ACCOUNTS,
    Account,
    Limit,
    by_normal_approximation,
    without_errors,
)
from exactree.presentation.explanation.candidates import Candidates
from exactree.presentation.explanation.choice import choice, scores_by_feature, threshold_rules
from exactree.presentation.explanation.clauses import MEANINGS
from exactree.presentation.explanation.pruning import steps_of
from exactree.presentation.explanation.steps import PruningPass, Step
from exactree.pruning import Comparison
from exactree.splits import candidates
from exactree.tree import Normal

MEANINGS.update(
    {
        "C45-2": "C4.5 splits only where two branches or more hold enough cases.",
        "C45-3": "A numeric attribute offers its cut of highest gain, with enough cases each side.",
        "C45-4": "A cut's gain is reduced by the cost, in bits, of saying which cut it is.",
        "C45-5": "A split whose gain is below the average may not win, whatever its ratio.",
        "C45-6": "Of the splits that may win, C4.5 takes the one of highest gain ratio.",
        "C45-8": "After growth, a subtree that saves no training errors becomes a leaf.",
        "J48-6": "From the top down, a subtree that saves no training errors becomes a leaf.",
        "PRUNE-9": "C4.5's limit on an error rate, with z read from a short table.",
        "PRUNE-10": "J48's limit on an error rate, with the true normal quantile for z.",
    }
)


def _offers_at(node: Candidates, selection: AboveAverageGain) -> list[Offer]:
    """Each feature's offer, even one that the search dropped early as its penalty ate its gain."""
    search, offers = node.search, []
    pricing = selection.pricing(search, node.rules)
    for feature in node.features:
        if tied := pricing.best_of(feature):
            offers += [tied[0], *(offer for offer in tied[1:] if node.mark(offer.split))]
        elif isinstance(feature, Normal) and (rules := pricing.rules_for(feature)):
            best = optimal(search.contenders([feature], rules, ties=False), rules.criterion)[:1]
            offers += [pricing.priced(split, search.cut_count(feature, rules)) for split in best]
    return offers


def _every_cut(node: Candidates, selection: AboveAverageGain) -> Iterator[Markup]:
    pricing = selection.pricing(node.search, node.rules)
    allowed = ((normal, pricing.rules_for(normal)) for normal in node.decision.normals)
    if cuts := [s for normal, t in allowed if t for s in candidates(node.records, normal, t)]:
        yield paragraph("These cuts leave enough cases on each side [C45-3]:")
        yield from node.scores(cuts, ENTROPY)


def _rules(node: Candidates, selection: AboveAverageGain, offers: Sequence[Offer]) -> Markup:
    offered = {offer.split.feature for offer in offers}
    silent = [quoted(node.subject(f)) for f in node.features if f not in offered]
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
        say("There is no offer from {}.", some(silent, node.full)) if silent else "",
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


def _decimal(value: Lazy) -> str:
    """The exact value is computed only if its bounds print differently."""
    low, high = (arithmetic.decimal(value.near + side * value.error) for side in (-1, 1))
    return low if low == high else arithmetic.decimal(value.compute())


def _table(node: Candidates, offers: Sequence[Offer], working: Offers) -> Iterator[Markup]:
    splits, columns = [offer.split for offer in offers], {}
    figures = {"gain": [offer.gain for offer in offers]}
    if any(offer.cuts > 1 for offer in offers):
        columns["gain"] = [_decimal(gain_and_information(split)[0]) for split in splits]
        columns["T"] = [f"{o.cuts:,}" * isinstance(o.split.feature, Normal) for o in offers]
        figures = {"net gain": figures["gain"]}
    if node.rules.criterion.is_ratio:
        figures["split info"] = [offer.information for offer in offers]
        figures["gain ratio"] = [offer.score for offer in offers]
    for name, values in figures.items():
        columns[name] = list(map(_decimal, values))
    if any(objections := list(_objections(offers, working))):
        columns["barred"] = objections
    yield node.table(splits, columns)
    yield from node.exact_table(list(figures)[-1], splits, lambda k: offers[k].score.compute())


def _average(node: Candidates, working: Offers) -> Markup:
    if working.average is None:
        return paragraph("No offer counts towards an average gain, so none may win [C45-5].")
    features = (tied[0].split.feature for tied in working.offers)
    left_out = [quoted(node.subject(f)) for f in features if not counts_in_average(f, node.records)]
    return paragraph(
        say(
            "The average gain of the valid offers is {}, and an offer more than {} below it may "
            "not win [C45-5].",
            _decimal(working.average),
            arithmetic.amount(ALLOWANCE.compute()),
        ),
        say("The average leaves out {}, for having too many values.", some(left_out, node.full))
        if left_out and node.rules.criterion.is_ratio
        else "",
    )


def _working(node: Candidates, offer: Offer) -> Markup:
    records, criterion, gain = node.records, node.rules.criterion, offer.gain.compute()
    lines = arithmetic.score_lines(*node.weights(offer.split), criterion)
    if offer.cuts > 1:
        penalty = f"log2({offer.cuts}) / {arithmetic.amount(records.weight)}"
        gross = arithmetic.decimal(offer.split.score(ENTROPY))
        lines.insert(
            len(lines) - criterion.is_ratio,
            f"net gain = {gross} - {penalty} {arithmetic.result(gain)}",
        )
    if criterion.is_ratio:
        lines.append(
            arithmetic.ratio_line(gain, offer.information.compute(), offer.score.compute())
        )
    return formulas(*lines)


@choice.register
def _choice(selection: AboveAverageGain, node: Candidates) -> Iterator[Markup]:
    offers = _offers_at(node, selection)
    working = selection.contest(node.search, node.features, node.rules)
    yield _rules(node, selection, offers)
    if node.full:
        yield from _every_cut(node, selection)
    if node.cut(offers)[1]:
        offers.sort(key=lambda offer: (node.mark(offer.split) or "~", -offer.score.near))
    listed, omitted = node.cut(offers)
    if listed:
        yield from [paragraph(omitted)] * bool(omitted)
        yield from _table(node, listed, working)
    if working.offers:
        yield _average(node, working)
    if split := node.decision.split:
        yield node.winner_named(split, " of those that may win [C45-6]")
        yield _working(node, next(offer for offer in offers if node.mark(offer.split) == "*"))


@scores_by_feature.register
def _scores(selection: AboveAverageGain, node: Candidates) -> list[tuple[Split, Exact]]:
    return [(offer.split, offer.score.compute()) for offer in _offers_at(node, selection)]


@threshold_rules.register
def _threshold_rules(selection: AboveAverageGain, node: Candidates, feature: Feature) -> Dialect:
    return selection.pricing(node.search, node.rules).rules_for(feature) or node.rules


@steps_of.register
def _steps(pruner: Collapse, told: PruningPass) -> Iterator[Step]:
    """It keeps nearly everything, which is not worth a step each."""
    if events := [event for event in told.events if isinstance(event, Comparison)]:
        cuts = [event for event in events if event.action != "keep"]
        rule = f"Growth ends by undoing each split that saves no training errors [{pruner.clause}]"
        yield Step("Collapsing", [paragraph(rule + ("." if cuts else ", and there is none."))])
        yield from compared(cuts, told, keeps_ties=False)


def _limit(limit: Limit) -> Iterator[Markup]:
    if not limit.errors and limit.rate:
        yield without_errors(limit)
    elif 1 <= limit.errors < limit.weight - Fraction(1, 2):
        yield from by_normal_approximation(limit, added=Fraction(1, 2))


_LIMIT = (
    "With no errors, U is the rate at which none would be seen with just that chance. From one "
    "error up it is the one-sided normal limit on the rate f, with half an error added [{}]."
)
ACCOUNTS[bounds.c45] = Account(_LIMIT.format("PRUNE-9"), _limit)
ACCOUNTS[bounds.j48] = Account(_LIMIT.format("PRUNE-10"), _limit)
