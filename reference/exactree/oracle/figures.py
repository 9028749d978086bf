"""Checks on what a node says about its records: its label and its stored figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from exactree.candidate import Objection, Split
from exactree.criteria import Impurity
from exactree.data import Dataset, Records
from exactree.dialect import Dialect
from exactree.exact import Exact, Rational, distance, spell
from exactree.oracle.findings import Finding, Verdict, with_decimal
from exactree.oracle.noise import TOO_WIDE, Noise, is_large
from exactree.oracle.visit import Visit
from exactree.tree import Branch, Node, Stated, Tree
from exactree.tree.rounded import Rounded
from exactree.tree.text import shown, shown_counts

# What a figure is, the class that it is of, its stored value and its true value.
Figure = tuple[str, int | None, Rational, Exact]
_NOTHING_STATED = Stated()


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


def _by_class(what: str, stored: Sequence[Rational], true: Sequence[Rational]) -> Iterator[Figure]:
    for label, (claim, truth) in enumerate(zip(stored, true, strict=True)):
        if claim != truth:
            yield what, label, claim, truth


@lru_cache(4096)  # small nodes repeat their counts
def _impurity(impurity: Impurity, counts: tuple[int, ...]) -> tuple[Exact, float]:
    return (true := impurity(counts)), float(true)


def _is_near(stored: Rational, true: float, precision: Rational) -> bool:
    """A quick test in floats, which leaves room for its own rounding within any share's error."""
    (top, bottom), (least, whole) = stored.as_integer_ratio(), precision.as_integer_ratio()
    return abs(top) < 64 * bottom and abs(top / bottom - true) <= 2 * (least / whole) - 2**-52


def _figures(visit: Visit, stated: Stated, split: Split | None) -> Iterator[Figure]:
    records, node = visit.records, visit.node
    if node.counts:
        yield from _by_class("exact count", node.counts, records.counts)
    if stated.rows is not None:
        yield "number of rows", None, stated.rows, records.size
    if stated.weight is not None:
        yield "weight", None, stated.weight, records.weight
    if stated.errors is not None:
        yield "weight of errors", None, stated.errors, records.weight - records.counts[node.label]
    if stated.counts is not None:
        yield from _by_class("count", stated.counts, records.counts)
    if records.size:
        yield from _shares_and_impurity(visit, stated)
        if stated.gain is not None and isinstance(node, Branch):
            yield "gain", None, stated.gain, split.score(visit.rules.criterion) if split else 0


def _shares_and_impurity(visit: Visit, stated: Stated) -> Iterator[Figure]:
    """Those that floats do not show to be right."""
    scaled, criterion = visit.records.scaled_counts, visit.rules.criterion
    precision = visit.noise.precision
    if stated.shares is not None:
        whole = sum(scaled)
        for label, (claim, n) in enumerate(zip(stated.shares, scaled, strict=True)):
            if (n or claim) and not _is_near(claim, n / whole, precision):
                yield "share", label, claim, n and Fraction(n, whole)
    if stated.impurity is not None and not criterion.is_symmetric:
        yield "impurity", None, stated.impurity, criterion.impurity(scaled)
    elif stated.impurity is not None:
        true, rough = _impurity(criterion.impurity, tuple(sorted(filter(None, scaled))))
        if not _is_near(stated.impurity, rough, precision):
            yield "impurity", None, stated.impurity, true


def _float_error(visit: Visit, what: str, split: Split | None) -> tuple[Rational, Rational]:
    """How far a figure may be off, and what makes a mass of that.  [AUD-5] [AUD-11]"""
    records, noise, criterion = visit.records, visit.noise, visit.rules.criterion
    if what == "exact count":  # it was never written as a float
        return noise.weight, 1
    if what == "share":
        return noise.share(records), records.weight
    if what == "impurity":
        return noise.impurity(records, criterion), records.weight
    if what == "gain":
        return noise.score(records, criterion, split), records.weight
    return noise.total(records), 1


def _written(figure: Rational) -> str:
    if isinstance(figure, Rounded):
        return figure.digits
    is_typed_fraction = "/" in spell(figure) and figure.denominator < 10**6
    return str(figure) if is_typed_fraction else repr(float(figure)).removesuffix(".0")


def _verdict(visit: Visit, stated: Stated, figure: Figure, split: Split | None) -> Verdict:
    what, _, stored, true = figure
    if what == "number of rows":
        return Verdict.VIOLATES
    gap, (error, unit) = distance(true, stored), _float_error(visit, what, split)
    if isinstance(stored, Rounded) and gap <= stored.resolution:
        return Verdict.CONFORMS
    if gap > error + stated.resolution:
        return Verdict.VIOLATES
    is_wide = visit.noise.could_hide(what, (gap - stated.resolution) * unit, visit.records)
    return Verdict.UNDECIDED if is_wide else Verdict.CONFORMS


def figure_findings(visit: Visit, split: Split | None) -> Iterator[Finding]:
    """Each stored figure is true, to within float error. One finding covers a node.  [AUD-3]"""
    stated = visit.node.stated or _NOTHING_STATED
    for figure in _figures(visit, stated, split):
        what, label, stored, true = figure
        if (
            stored == true
            or (verdict := _verdict(visit, stated, figure, split)) is Verdict.CONFORMS
        ):
            continue
        what = what.removeprefix("exact ")
        what += "" if label is None else f" of {shown(visit.tree.schema.classes[label])}"
        message = f"the stored {what} is {_written(stored)}; the rows give {with_decimal(true)}"
        message += TOO_WIDE * (verdict is Verdict.UNDECIDED)
        yield visit.finding(verdict, Objection("AUD-3", message, gap=distance(true, stored)))
        return


def broken_findings(tree: Tree, data: Dataset, broken: Mapping[str, str]) -> Iterator[Finding]:
    """A stored NaN or infinity is a fault, or rounding where a row can be lost.  [AUD-3]

    `broken` says what is wrong, by the model's own name for the node.
    """
    if not broken:
        return
    root = Records.of(replace(data, classes=data.classes or (0,)))
    can_lose = Noise.below(root, Dialect().precision).weight >= min(map(data.weight, root.rows))
    verdict = Verdict.ROUNDING if can_lose else Verdict.VIOLATES
    for index, node in enumerate(tree.nodes):
        if node.stated and node.stated.name and node.stated.name in broken:
            yield Finding(verdict, "AUD-3", broken[node.stated.name], tree, index)
