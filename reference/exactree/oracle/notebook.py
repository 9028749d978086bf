"""An audit report as HTML, for notebooks."""

from collections.abc import Iterator, Sequence

from exactree.markup import (
    Document,
    Markup,
    Part,
    heading,
    paragraph,
    quoted,
    say,
    table,
)
from exactree.oracle.findings import SHOWN_FINDINGS, Finding, Verdict, with_decimal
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


def report_html(
    summary: str, findings: Sequence[Finding], departures: Sequence[Finding], remarks: Sequence[str]
) -> str:
    """What `print(report)` says, with a table for each finding. It is only ever shown as HTML."""
    worst_first = sorted(findings, key=lambda f: -list(Verdict).index(f.verdict))
    verdict, _, rest = summary.partition(": ")
    blocks = [
        heading(say("{} {}", _badge(Verdict(verdict)), rest)),
        *_listed(worst_first, "findings"),
        *_listed(departures, "departures"),
        *map(paragraph, remarks),
    ]
    return Document(blocks)._repr_html_()
