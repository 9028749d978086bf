"""An audit report as HTML, for notebooks."""

from collections.abc import Iterator, Sequence

from exactree.oracle import Finding, Report, Verdict
from exactree.oracle.report import SHOWN_FINDINGS, with_decimal
from exactree.presentation.markup import (
    Document,
    Markup,
    Part,
    heading,
    paragraph,
    quoted,
    say,
    table,
)
from exactree.tree.text import shown_counts


def _badge(verdict: Verdict) -> Markup:
    return Markup(verdict, verdict, f'<span class="verdict {verdict}">{verdict}</span>')


def _finding(finding: Finding) -> Iterator[Markup]:
    yield paragraph(_badge(finding.verdict), f"[{finding.clause}]", finding.message)
    yield paragraph(say("At {}", quoted(finding.place)))
    rows: list[list[Part]] = [
        [role, quoted(e.test), " ".join(map(shown_counts, e.table)), with_decimal(e.score)]
        for role, e in {"found": finding.found, "better": finding.better}.items()
        if e is not None
    ]
    if finding.gap is not None:
        rows.append(["gap", "", "", with_decimal(finding.gap)])
    if rows:
        yield table([["", "test", "children", "score"], *rows])


def _listed(findings: Sequence[Finding], what: str) -> Iterator[Markup]:
    for finding in findings[:SHOWN_FINDINGS]:
        yield from _finding(finding)
    if len(findings) > SHOWN_FINDINGS:
        yield paragraph(f"And {len(findings) - SHOWN_FINDINGS:,} more {what}.")


def report_html(report: Report) -> str:
    """What `print(report)` says, with a table for each finding. It is only ever shown as HTML."""
    worst_first = sorted(report.findings, key=lambda f: -list(Verdict).index(f.verdict))
    blocks = [
        heading(say("{} {}", _badge(report.verdict), report.summary.partition(": ")[2])),
        *_listed(worst_first, "findings"),
        *_listed(report.departures, "departures"),
        *(paragraph("Unchecked:", reason) for reason in report.unchecked),
        *(paragraph("Note:", note) for note in report.notes),
    ]
    return Document(blocks)._repr_html_()
