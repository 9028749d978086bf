"""The report that gathers an audit's findings."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from exactree.oracle.findings import SHOWN_FINDINGS, Finding, Verdict


def _listed(findings: tuple[Finding, ...], what: str) -> Iterator[str]:
    yield from map(str, findings[:SHOWN_FINDINGS])
    if len(findings) > SHOWN_FINDINGS:
        yield f"... and {len(findings) - SHOWN_FINDINGS:,} more {what}"


@dataclass(frozen=True, repr=False)
class Report:
    """The outcome of an audit.

    `departures` are legal choices that differ from a peer's own convention, such as where in its
    gap a threshold lies. `unchecked` says what the audit could not judge.
    """

    dialect: str
    node_count: int
    findings: tuple[Finding, ...] = ()
    departures: tuple[Finding, ...] = ()
    unchecked: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    strict: bool = False

    @property
    def verdict(self) -> Verdict:
        """The worst verdict of any finding.  [AUD-2]"""
        verdicts = {finding.verdict for finding in self.findings}
        return max(verdicts, key=list(Verdict).index, default=Verdict.CONFORMS)

    @property
    def ok(self) -> bool:
        """Nothing worse than rounding; or, if strict, nothing to report at all.  [AUD-2]"""
        if self.strict:
            return not (self.findings or self.departures or self.unchecked)
        return self.verdict in {Verdict.CONFORMS, Verdict.ROUNDING}

    @property
    def exit_status(self) -> int:
        """0 if ok, 3 if what stands in the way is undecided or unchecked, and otherwise 1."""
        is_open = self.verdict is Verdict.UNDECIDED or not (self.findings or self.departures)
        return 0 if self.ok else 3 if is_open else 1

    @property
    def summary(self) -> str:
        counts = {"finding": len(self.findings), "departure": len(self.departures)}
        parts = [f"{self.node_count:,} node{'s' * (self.node_count != 1)} under {self.dialect}"]
        parts += [f"{n:,} {what}{'s' * (n != 1)}" for what, n in counts.items() if n]
        parts += ["not everything was checked"] * bool(self.unchecked)
        return f"{self.verdict}: {', '.join(parts)}"

    def __str__(self) -> str:
        worst_first = sorted(self.findings, key=lambda f: -list(Verdict).index(f.verdict))
        blocks = [
            self.summary,
            *_listed(tuple(worst_first), "findings"),
            *_listed(self.departures, "departures"),
            *(f"unchecked: {reason}" for reason in self.unchecked),
            *(f"note: {note}" for note in self.notes),
        ]
        return "\n\n".join(blocks)

    def __repr__(self) -> str:
        return f"<Report {self.summary}>"

    def _repr_html_(self) -> str:
        from exactree.oracle.notebook import report_html

        remarks = [f"Unchecked: {reason}" for reason in self.unchecked]
        remarks += [f"Note: {note}" for note in self.notes]
        return report_html(self.summary, self.findings, self.departures, remarks)

    def to_fields(self) -> dict[str, Any]:
        return {
            "format": "exactree-report",
            "version": 1,
            "verdict": self.verdict.value,
            "ok": self.ok,
            "dialect": self.dialect,
            "nodes": self.node_count,
            "findings": [finding.to_fields() for finding in self.findings],
            "departures": [departure.to_fields() for departure in self.departures],
            "unchecked": list(self.unchecked),
            "notes": list(self.notes),
        }

    def to_json(self) -> str:
        return json.dumps(self.to_fields(), ensure_ascii=False, indent=1) + "\n"
