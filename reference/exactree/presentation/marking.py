"""Marking: the audit of a tree that was typed as text, with the working for each better split."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from exactree.api import audit
from exactree.criteria import parent_of
from exactree.data import as_dataset
from exactree.dialect import Dialect
from exactree.importers.text import read_text
from exactree.markup import Document, formulas, listing
from exactree.oracle import Finding, Report
from exactree.oracle.findings import SHOWN_FINDINGS, Evidence
from exactree.presentation.explanation.arithmetic import impurity_line, working

_NO_RULES = (
    "the text does not say how the tree was grown, so it was judged as cart: binary splits, by "
    "Gini. Name another dialect, such as id3 or hunt, or a criterion, if it was grown otherwise"
)


def _worked(title: str, split: Evidence | None) -> Iterator[str]:
    if split is not None and split.criterion is not None:
        yield f"  {title}, {split.test}:"
        yield formulas(*working(split.table, split.aside, split.criterion)).text


def _working(finding: Finding) -> str:
    if (better := finding.better) is None or better.criterion is None:
        return ""
    rows = "the rows that have the value" if better.aside else "the node"
    impurity = formulas(impurity_line(parent_of(better.table), better.criterion)).text
    splits = [*_worked("found", finding.found), *_worked("better", better)]
    return "\n".join([f"working, at {finding.place}", f"  {rows}:", impurity, *splits])


@dataclass(frozen=True, repr=False)
class Marking(Report):
    """A report whose text works out the score of each better split, and of the one found."""

    def _workings(self) -> list[str]:
        return list(filter(None, map(_working, self.findings[:SHOWN_FINDINGS])))

    def __str__(self) -> str:
        return "\n\n".join([super().__str__(), *self._workings()])

    def _repr_html_(self) -> str:
        return super()._repr_html_() + Document(list(map(listing, self._workings())))._repr_html_()


def marked(report: Report) -> Marking:
    """The report on a tree that was read from text."""
    is_default = report.dialect == "cart" and not report.rules
    notes = (*report.notes, *[_NO_RULES] * (is_default and not report.ok))
    return Marking(**vars(replace(report, notes=notes)))


def mark(
    text: str, X: Any, y: Any = None, *, dialect: str | Dialect | None = None, **options: Any
) -> Marking:
    """Audit a tree's text against its data. `dialect` and `options` are the rules, as in `fit`."""
    data = as_dataset(X, y)
    tree = read_text(text, data, dialect=dialect, **options)
    return marked(audit(tree, data, dialect=dialect, **options))
