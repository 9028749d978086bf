"""The criteria's formulas with the numbers put in. Every result is the criterion's own."""

from collections.abc import Sequence
from dataclasses import replace

from exactree.candidate import Split
from exactree.criteria import (
    CountTable,
    Criterion,
    Weights,
    child_impurity,
    classification_error,
    entropy,
    gini,
    parent_of,
    split_information,
)
from exactree.data import Attribute, Records
from exactree.exact import Exact, Rational, Real, decimal_value, simplest, spell
from exactree.tree import Normal
from exactree.tree.text import shown_count

MAX_TERMS = 12
MAX_EXACT = 160  # characters; an exact form longer than this tells a reader nothing
_SHORT = 10**7


def decimal(value: Exact | float) -> str:
    """Five places, or five digits of a number that those would hide."""
    number = float(value)
    return f"{number:.4e}" if 0 < abs(number) < 1e-4 else f"{number:.5f}"


def is_short(value: Exact) -> bool:
    """Whether a number in its simplest form is a fraction that can be read at a glance."""
    return not isinstance(value, Real) and value.denominator < _SHORT


def brief(value: Exact) -> str:
    """A term of a formula: a fraction, or else a decimal."""
    value = simplest(value)
    return str(value) if is_short(value) else decimal(value)


def _in_digits(value: Exact) -> str | None:
    """The number as a short decimal, if that is exact."""
    value = simplest(value)
    if isinstance(value, Real) or not is_short(value) or "/" in (digits := spell(value)):
        return None
    return digits


def amount(value: Exact) -> str:
    """A weight or a cost, which reads best as a decimal."""
    return _in_digits(value) or decimal(value)


def exactly(value: Exact) -> str:
    value = simplest(value)
    if not isinstance(value, Real) and value.denominator >= 10**MAX_EXACT:
        return "..."
    return words if len(words := str(value)) <= MAX_EXACT else "..."


def result(value: Exact) -> str:
    """The end of a formula: = 21/50 = 0.42, or = 5/18 ~ 0.27778, or ~ 0.94029."""
    value = simplest(value)
    is_fraction = is_short(value) and "/" in str(value)
    return f"= {value} {cost(value)}" if is_fraction else cost(value)


def cost(value: Exact) -> str:
    """The end of a formula for an `amount`."""
    return f"{'=' if _in_digits(value) else '~'} {amount(value)}"


def both(value: Exact) -> str:
    """A table's cell: the fraction if it is short, and the decimal."""
    value = simplest(value)
    return f"{value}  {decimal(value)}" if is_short(value) else decimal(value)


def position(normal: Normal, value: Rational | float, attributes: Sequence[Attribute]) -> str:
    """A threshold or a value along a normal. A float is only for a picture, and is rounded."""
    if normal.axis is not None and (attribute := attributes[normal.axis]).time_kind:
        return attribute.spell(
            decimal_value(round(value, 6)) if isinstance(value, float) else value
        )
    return f"{value:.5g}" if isinstance(value, float) else spell(value)


def summed(terms: Sequence[str], sign: str = "+") -> str:
    kept = terms if len(terms) <= MAX_TERMS else [*terms[: MAX_TERMS - 2], "...", terms[-1]]
    return f" {sign} ".join(kept)


def _share(part: Rational, total: Rational) -> str:
    """A share as it was counted, not in lowest terms."""
    if part.denominator == total.denominator == 1:
        return f"{part}/{total}"
    return brief(part / total)  # type: ignore[arg-type]


def _shares(counts: Weights) -> list[str]:
    return [_share(count, sum(counts)) for count in counts if count]


def _entropy_terms(counts: Weights) -> str:
    return "-" + summed([f"{p} * log2({p})" for p in _shares(counts)], "-")


def impurity_name(criterion: Criterion) -> str:
    names = {gini: "Gini", entropy: "entropy", classification_error: "error"}
    return names.get(criterion.impurity, "impurity")


def score_name(criterion: Criterion) -> str:
    return "gain ratio" if criterion.is_ratio else "gain"


def impurity_line(counts: Weights, criterion: Criterion, whose: str = "") -> str:
    name, shares = impurity_name(criterion), _shares(counts)
    working = {
        "Gini": "= 1 - " + summed([f"({p})^2" for p in shares], "-"),
        "entropy": "= " + _entropy_terms(counts),
        "error": f"= 1 - {_share(max(counts), sum(counts))}",
    }
    terms = None if whose and len(shares) == 1 else working.get(name)
    return " ".join(filter(None, [name, whose, terms, result(criterion.impurity(counts))]))


def plain_gain(split: Split, criterion: Criterion) -> Exact:
    """The gain, even where the score is a ratio."""
    return split.score(replace(criterion, is_ratio=False))


def branches(split: Split, records: Records) -> CountTable:
    """The children's true weights, and last the weight that was set aside, if any."""
    return [records.unscaled(row) for row in (*split.table, [split.aside]) if any(row)]


def score_lines(table: CountTable, aside: Rational, criterion: Criterion) -> list[str]:
    """From each child's impurity to the gain, and a ratio's split information."""
    name, impurity = impurity_name(criterion), criterion.impurity
    children = [row for row in table if any(row)]
    known, after = sum(map(sum, children)), child_impurity(children, impurity)
    lines = [
        impurity_line(child, criterion, f"of child {j}")
        for j, child in enumerate(children if len(children) <= MAX_TERMS else (), 1)
    ]
    terms = [f"{_share(sum(child), known)} * {brief(impurity(child))}" for child in children]
    drop = f"{brief(impurity(parent_of(children)))} - {brief(after)}"
    if aside:
        drop = f"{_share(known, known + aside)} * ({drop})"
    gain = replace(criterion, is_ratio=False).score(children, aside)
    lines += [f"{name} after = {summed(terms)} {result(after)}", f"gain = {drop} {result(gain)}"]
    if criterion.is_ratio:
        sizes = [*map(sum, children), aside]
        lines.append(f"split info = {_entropy_terms(sizes)} {result(entropy(sizes))}")
    return lines


def working(table: CountTable, aside: Rational, criterion: Criterion) -> list[str]:
    """All the lines of a split's score. `aside` is the weight that lacks the value."""
    lines = score_lines(table, aside, criterion)
    if criterion.is_ratio:
        gain = replace(criterion, is_ratio=False).score(table, aside)
        information = split_information([*table, [aside]])
        lines.append(ratio_line(gain, information, criterion.score(table, aside)))
    return lines


def ratio_line(gain: Exact, information: Exact, ratio: Exact) -> str:
    return f"gain ratio = {decimal(gain)} / {decimal(information)} {result(ratio)}"


def counted(number: Rational, noun: str, plural: str = "") -> str:
    figure = f"{number:,}" if isinstance(number, int) else shown_count(number)
    return f"{figure} {noun if number == 1 else plural or noun + 's'}"
