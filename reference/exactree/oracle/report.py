"""The report that gathers an audit's findings."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from exactree.oracle.findings import SHOWN_FINDINGS, Finding, Verdict, worst


def _listed(findings: tuple[Finding, ...], what: str) -> Iterator[str]:
    yield from map(str, findings[:SHOWN_FINDINGS])
    if len(findings) > SHOWN_FINDINGS:
        yield f"... and {len(findings) - SHOWN_FINDINGS:,} more {what}"


@dataclass(frozen=True, repr=False)
class Report:
    """The outcome of an audit.

    `departures` are legal choices that differ from a peer's own convention, such as where in its
    gap a threshold lies. `unchecked` says what the audit could not judge, and `waived` what the
    user told it not to. `rules` are those that it judged by, besides the dialect's own.
    """

    dialect: str
    node_count: int
    findings: tuple[Finding, ...] = ()
    departures: tuple[Finding, ...] = ()
    unchecked: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    strict: bool = False
    waived: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    binning_loss: float | None = None  # the share of the gain that bins lost

    @property
    def verdict(self) -> Verdict:
        """The worst verdict of any finding. What is unchecked is undecided.  [AUD-2]"""
        verdict = worst(self.findings)
        return Verdict.UNDECIDED if self.unchecked and verdict != Verdict.VIOLATES else verdict

    @property
    def ok(self) -> bool:
        """Nothing worse than rounding; or, if strict, nothing to report at all.  [AUD-2]"""
        if self.strict:
            return not (self.findings or self.departures or self.unchecked or self.waived)
        return self.verdict in {Verdict.CONFORMS, Verdict.ROUNDING}

    @property
    def exit_status(self) -> int:
        """0 if ok, 3 if what stands in the way is undecided or waived, and otherwise 1."""
        is_open = self.verdict is Verdict.UNDECIDED or not (self.findings or self.departures)
        return 0 if self.ok else 3 if is_open else 1

    @property
    def _remarks(self) -> list[tuple[str, str]]:
        loss = self.binning_loss
        groups = {
            "unchecked": self.unchecked,
            "waived": self.waived,
            "note": self.notes,
            "bins": [] if loss is None else [f"they lost {loss:.2%} of the gain"],
            "rules": [", ".join([self.dialect, *self.rules])] * bool(self.rules),
        }
        return [(kind, remark) for kind, remarks in groups.items() for remark in remarks]

    @property
    def summary(self) -> str:
        counts = {"finding": len(self.findings), "departure": len(self.departures)}
        parts = [f"{self.node_count:,} node{'s' * (self.node_count != 1)} under {self.dialect}"]
        parts += [f"{n:,} {what}{'s' * (n != 1)}" for what, n in counts.items() if n]
        parts += ["not everything was checked"] * bool(self.unchecked)
        parts += ["some checks were waived"] * bool(self.waived)
        return f"{self.verdict}: {', '.join(parts)}"

    def __str__(self) -> str:
        worst_first = sorted(self.findings, key=lambda f: -list(Verdict).index(f.verdict))
        blocks = [
            self.summary,
            *_listed(tuple(worst_first), "findings"),
            *_listed(self.departures, "departures"),
            *(f"{kind}: {remark}" for kind, remark in self._remarks),
        ]
        return "\n\n".join(blocks)

    def __repr__(self) -> str:
        return f"<Report {self.summary}>"

    def _repr_html_(self) -> str:
        from exactree.oracle.notebook import report_html

        remarks = [f"{kind.capitalize()}: {remark}" for kind, remark in self._remarks]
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
            "waived": list(self.waived),
            "notes": list(self.notes),
            "rules": list(self.rules),
            "binning_loss": self.binning_loss,
        }

    def to_json(self) -> str:
        return json.dumps(self.to_fields(), ensure_ascii=False, indent=1) + "\n"
