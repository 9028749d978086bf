"""Verdicts and findings."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from exactree.criteria import Criterion
from exactree.data import Counts, Label
from exactree.exact import Exact, Rational, Real, simplest, spell
from exactree.tree import Tree
from exactree.tree.text import shown, shown_counts

SHOWN_FINDINGS = 10
SHOWN_STEPS = 12
SHOWN_DIGITS = 40  # a longer fraction is shown rounded; the JSON has it whole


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
    terms = str(exact).split() if isinstance(exact, Real) else [str(exact)]
    if max(map(len, terms)) > SHOWN_DIGITS:
        return f"~{float(exact):.9g}"
    is_whole = not isinstance(exact, Real) and exact.denominator == 1
    return str(exact) if is_whole else f"{exact} ({float(exact):.6g})"


@dataclass(frozen=True, slots=True)
class Evidence:
    """A split in words, its count table (a row for each child) and its exact score."""

    test: str
    table: tuple[Counts, ...]
    score: Exact
    aside: Rational = 0  # the weight that lacks the value, and is in no child
    criterion: Criterion | None = field(default=None, compare=False, repr=False)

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
    round: tuple[int, Label | None] | None = None  # with its class, where each has a tree

    def unproved(self, caveat: str) -> Finding:
        """A violation that rests on something open is undecided."""
        if self.verdict is not Verdict.VIOLATES:
            return self
        return replace(self, verdict=Verdict.UNDECIDED, message=self.message + caveat)

    @property
    def path(self) -> list[str]:
        """The conditions that lead from the root to the node."""
        return self.tree.path(self.node)

    @property
    def place(self) -> str:
        """The node, by the model's own number for it, and the last conditions on its path."""
        name, steps = self.tree.name_of(self.node), self.path
        if len(steps) > SHOWN_STEPS:
            steps = [f"({len(steps) - SHOWN_STEPS} conditions)", *steps[-SHOWN_STEPS:]]
        member = "" if self.member is None else f"tree {self.member}, "
        if self.round is not None:
            number, label = self.round
            member = f"round {number}, " + ("" if label is None else f"class {shown(label)}, ")
        name = name if " " in name else f"node {name}"  # LightGBM numbers its leaves apart
        return f"{member}{name}: {' and '.join(steps) or 'the root'}"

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
            **({} if self.round is None else {"round": self.round[0], "class": self.round[1]}),
            "node": self.node,
            "path": self.path,
            "found": self.found and self.found.to_fields(),
            "better": self.better and self.better.to_fields(),
            "gap": None if self.gap is None else exact_text(self.gap),
        }


def worst(findings: Iterable[Finding]) -> Verdict:
    verdicts = {finding.verdict for finding in findings}
    return max(verdicts, key=list(Verdict).index, default=Verdict.CONFORMS)
