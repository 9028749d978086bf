"""Checks on what a node says about its records: its label and its stored figures."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from exactree.candidate import Objection
from exactree.exact import Exact, Rational, distance, spell
from exactree.oracle.findings import Finding, Verdict, with_decimal
from exactree.oracle.noise import TOO_WIDE, is_large
from exactree.oracle.observed import observe
from exactree.oracle.visit import Visit
from exactree.tree import Branch, Node, Stated
from exactree.tree.rounded import Rounded
from exactree.tree.text import shown, shown_counts

# What a figure is, its stored value, its true value, and the float error that it may have.
Figure = tuple[str, Rational, Exact, Rational]


def _states_label(node: Node) -> bool:
    """Some formats give a branch no label, and then no counts either."""
    if not isinstance(node, Branch) or node.counts:
        return True
    stated = node.stated
    return stated is not None and (stated.counts, stated.shares, stated.errors) != (None,) * 3


def label_findings(visit: Visit) -> Iterator[Finding]:
    """A label is any heaviest class of the node, or of its parent if it is empty.  [HUNT-5]"""
    records, label = visit.records, visit.node.label
    counts = records.scaled_counts if records else visit.parent_counts
    if counts[label] == max(counts) or not _states_label(visit.node):
        return
    if not records and (pruner := visit.rules.pruning) and pruner.moves_empty_leaves:
        return  # [C45-9]
    gap = Fraction(max(counts) - counts[label], records.scale)
    if gap <= visit.rules.voting.tolerance:
        return
    name, whose = shown(visit.tree.schema.classes[label]), "its" if records else "its parent's"
    message = (
        f"{name} is not a majority of {whose} records, {shown_counts(records.unscaled(counts))}"
    )
    verdict = Verdict.ROUNDING if gap <= 2 * visit.noise.weight else Verdict.VIOLATES
    if verdict is Verdict.ROUNDING and is_large(gap, records):
        verdict, message = Verdict.UNDECIDED, message + TOO_WIDE
    yield visit.finding(verdict, Objection("HUNT-5" if records else "HUNT-3", message, gap=gap))


def _by_class(
    visit: Visit, what: str, stored: Sequence[Rational], true: Sequence[Rational], error: Rational
) -> Iterator[Figure]:
    for name, claim, truth in zip(visit.tree.schema.classes, stored, true, strict=True):
        if claim != truth:
            yield f"{what} of {shown(name)}", claim, truth, error


def _stated_figures(visit: Visit, stated: Stated) -> Iterator[Figure]:
    records, noise, criterion = visit.records, visit.noise, visit.rules.criterion
    weight, counts = records.weight, records.counts
    sum_error = noise.weight + 2 * noise.precision * weight + stated.resolution
    if stated.rows is not None:
        yield "number of rows", stated.rows, len(records), 0
    if stated.weight is not None:
        yield "weight", stated.weight, weight, sum_error
    if stated.errors is not None:
        yield "weight of errors", stated.errors, weight - counts[visit.node.label], sum_error
    if stated.counts is not None:
        yield from _by_class(visit, "count", stated.counts, counts, sum_error)
    if stated.shares is not None and records:
        shares = [count and Fraction(count, weight) for count in counts]
        error = noise.share(records) + stated.resolution
        yield from _by_class(visit, "share", stated.shares, shares, error)
    if stated.impurity is not None and records:
        error = noise.impurity(records, criterion) + stated.resolution
        yield "impurity", stated.impurity, criterion.impurity(records.scaled_counts), error
    if stated.gain is not None and isinstance(node := visit.node, Branch) and records:
        split = observe(node.test, node.missing, records, visit.rules).split
        error = noise.score(records, criterion) + stated.resolution
        yield "gain", stated.gain, split.score(criterion) if split else 0, error


def _figures(visit: Visit) -> Iterator[Figure]:
    node = visit.node
    if node.counts and node.counts != visit.records.counts:
        yield from _by_class(visit, "count", node.counts, visit.records.counts, visit.noise.weight)
    if node.stated is not None:
        yield from _stated_figures(visit, node.stated)


def _written(figure: Rational) -> str:
    if isinstance(figure, Rounded):
        return figure.digits
    is_typed_fraction = "/" in spell(figure) and figure.denominator < 10**6
    return str(figure) if is_typed_fraction else repr(float(figure)).removesuffix(".0")


def figure_findings(visit: Visit) -> Iterator[Finding]:
    """Each stored figure is true, to within float error. One finding covers a node.  [AUD-3]"""
    for what, stored, true, error in _figures(visit):
        if stored == true:
            continue
        gap, verdict = distance(true, stored), Verdict.VIOLATES
        if isinstance(stored, Rounded) and gap <= stored.resolution:
            continue
        if gap <= error:
            resolution = visit.node.stated.resolution if visit.node.stated else 0
            unit = visit.records.weight if what.startswith(("share", "impurity", "gain")) else 1
            if not visit.noise.weight or not is_large((gap - resolution) * unit, visit.records):
                continue
            verdict = Verdict.UNDECIDED
        message = f"the stored {what} is {_written(stored)}; the rows give {with_decimal(true)}"
        message += TOO_WIDE * (verdict is Verdict.UNDECIDED)
        yield visit.finding(verdict, Objection("AUD-3", message, gap=gap))
        return
