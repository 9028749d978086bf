"""Verdicts, findings and the report that gathers them."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from exactree.data import Counts
from exactree.exact import Exact, Real, simplest, spell
from exactree.tree import Tree
from exactree.tree.text import shown_counts

SHOWN_FINDINGS = 10
SHOWN_STEPS = 12


class Verdict(StrEnum):
    """From best to worst.  [AUD-2]"""

    CONFORMS = "conforms"
    ROUNDING = "rounding"
    UNDECIDED = "undecided"
    VIOLATES = "violates"


def exact_text(value: Exact) -> str:
    return str(simplest(value))


def with_decimal(value: Exact) -> str:
    """An exact number, followed by its first digits where they help."""
    exact = simplest(value)
    is_whole = not isinstance(exact, Real) and exact.denominator == 1
    return str(exact) if is_whole else f"{exact} ({float(exact):.6g})"


@dataclass(frozen=True, slots=True)
class Evidence:
    """A split in words, its count table (a row for each child) and its exact score."""

    test: str
    table: tuple[Counts, ...]
    score: Exact

    def __str__(self) -> str:
        table = " | ".join(map(shown_counts, self.table))
        return f"{self.test}   {table}   score {with_decimal(self.score)}"

    def to_fields(self) -> dict[str, Any]:
        table = [list(map(spell, counts)) for counts in self.table]
        return {"test": self.test, "table": table, "score": exact_text(self.score)}


@dataclass(frozen=True, slots=True)
class Finding:
    """One thing that is wrong at one node.  [AUD-6]"""

    verdict: Verdict
    clause: str
    message: str
    tree: Tree = field(compare=False, repr=False)
    node: int
    found: Evidence | None = None
    better: Evidence | None = None
    gap: Exact | None = None
    member: int | None = None

    @property
    def path(self) -> list[str]:
        """The conditions that lead from the root to the node."""
        return self.tree.path(self.node)

    @property
    def place(self) -> str:
        """The node, by the model's own number for it, and the last conditions on its path."""
        stated, steps = self.tree.nodes[self.node].stated, self.path
        if len(steps) > SHOWN_STEPS:
            steps = [f"({len(steps) - SHOWN_STEPS} conditions)", *steps[-SHOWN_STEPS:]]
        name = stated.name if stated and stated.name else self.node
        member = "" if self.member is None else f"tree {self.member}, "
        return f"{member}node {name}: {' and '.join(steps) or 'the root'}"

    def __str__(self) -> str:
        gap = None if self.gap is None else with_decimal(self.gap)
        details = {"at": self.place, "found": self.found, "better": self.better, "gap": gap}
        lines = [f"  {name:<7}{detail}" for name, detail in details.items() if detail is not None]
        return "\n".join([f"{self.verdict} [{self.clause}]: {self.message}", *lines])

    def to_fields(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict.value,
            "clause": self.clause,
            "message": self.message,
            "member": self.member,
            "node": self.node,
            "path": self.path,
            "found": self.found and self.found.to_fields(),
            "better": self.better and self.better.to_fields(),
            "gap": None if self.gap is None else exact_text(self.gap),
        }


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
        from exactree.presentation import report_html

        return report_html(self)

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
