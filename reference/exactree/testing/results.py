"""What a search found."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from textwrap import indent, shorten
from typing import Any

from exactree.oracle import Finding, Verdict
from exactree.testing.cases import Case
from exactree.testing.misbehaviour import HANG
from exactree.tree import Tree

SHOWN_TREE_NODES = 15
SHOWN_CHARACTERS = 600


@dataclass(frozen=True)
class Fault:
    """A broken clause, with the smallest input that was found to show it."""

    verdict: Verdict
    clause: str
    message: str
    case: Case
    kind: str = ""  # what tells it from others under the clause, such as an exception's type
    finding: Finding | None = field(default=None, repr=False)  # the audit's, if it found this
    tree: Tree | None = field(default=None, repr=False)
    replay: str = ""
    recurs: bool = True  # whether it showed again when its input was run once more
    expected: str | None = None  # the user's reason, for a listed failure

    @property
    def identity(self) -> tuple[Verdict, str, str]:
        return self.verdict, self.clause, self.kind

    @property
    def name(self) -> str:
        """The clause and what the input needs, as a list of expected failures spells it."""
        needs = ", ".join(sorted(self.case.needs))
        return f"{self.clause} with {needs}" if needs else self.clause

    @property
    def is_sudden_hang(self) -> bool:
        """A hang on a large input, which was narrowed down and confirmed as it was found."""
        return self.clause == HANG and self.case.is_large

    def fails(self, strict: bool) -> bool:
        return strict or self.verdict in {Verdict.UNDECIDED, Verdict.VIOLATES}

    def _details(self) -> Iterator[tuple[str, object]]:
        for name, value in self.case.to_fields().items():
            if name != "regression":
                yield name, shorten(str(value), SHOWN_CHARACTERS, placeholder=" ... (see replay)")
        if (tree := self.finding.tree if self.finding else self.tree) is not None:
            is_small = tree.node_count <= SHOWN_TREE_NODES
            yield "tree", str(tree).partition("\n")[2] if is_small else repr(tree)
        for line in str(self.finding).splitlines()[1:]:
            name, _, detail = line.strip().partition(" ")
            yield name, detail.strip()
        better = self.finding and self.finding.better
        if self.clause == "HUNT-6" and better and not better.score:
            yield "note", "the option zero_gain=False allows a leaf where no split gains"
        if not self.recurs:
            yield "note", "it did not recur: the learner is random, or keeps state between fits"
        if self.expected is not None:
            yield "listed", self.expected
        yield "replay", self.replay

    def __str__(self) -> str:
        word = "departs" if self.verdict is Verdict.CONFORMS else self.verdict
        lines = [f"{word} [{self.name}]: {self.message}"]
        for name, detail in self._details():
            lines.append(f"  {name:<8}{indent(str(detail), ' ' * 10).lstrip()}")
        return "\n".join(lines)

    def to_fields(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict.value,
            "clause": self.clause,
            "name": self.name,
            "message": self.message,
            "case": self.case.to_fields(),
            "finding": self.finding and self.finding.to_fields(),
            "replay": self.replay,
            "recurs": self.recurs,
            "expected": self.expected,
        }


@dataclass(frozen=True, repr=False)
class Result:
    """The outcome of a search. `expected` holds the faults that the user listed, and `unchecked`
    the inputs that the learner refused or was slow on. The rest mean what a `Report`'s do."""

    dialect: str
    examples: int  # the inputs that were judged
    supports: tuple[str, ...]
    findings: tuple[Fault, ...] = ()
    departures: tuple[Fault, ...] = ()
    expected: tuple[Fault, ...] = ()
    unchecked: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    strict: bool = False
    waived: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()  # besides the dialect's own, and the options that the kit varied
    shortfall: str = ""  # why too little was judged to mean anything, if so
    conventions: Mapping[str, Any] = field(default_factory=dict)  # would explain every failure
    stale: tuple[str, ...] = ()  # the expected failures that did not occur
    reached: tuple[str, ...] = ()  # the clauses that some input put to the test
    binning_loss: float | None = None  # the mean over the inputs that set no option

    @property
    def verdict(self) -> Verdict:
        """The worst of any finding; undecided at best, if too little was judged.  [KIT-12]"""
        floor = Verdict.UNDECIDED if self.shortfall else Verdict.CONFORMS
        return max([floor, *(fault.verdict for fault in self.findings)], key=list(Verdict).index)

    @property
    def failures(self) -> tuple[Fault, ...]:
        """The faults that keep the result from being ok."""
        return tuple(fault for fault in self.findings + self.departures if fault.fails(self.strict))

    @property
    def ok(self) -> bool:
        return not self.shortfall and not self.failures

    @property
    def exit_status(self) -> int:
        return 0 if self.ok else 3 if self.verdict is Verdict.UNDECIDED else 1

    @property
    def summary(self) -> str:
        groups = {"finding": self.findings, "departure": self.departures}
        counts = {what: len(faults) for what, faults in groups.items()}
        counts["expected failure"] = len(self.expected)
        parts = [f"{self.examples:,} example{'s' * (self.examples != 1)} under {self.dialect}"]
        parts += [f"{n} {what}{'s' * (n != 1)}" for what, n in counts.items() if n]
        return f"{self.verdict}: {', '.join(parts)}"

    def __str__(self) -> str:
        loss = self.binning_loss
        remarks = [
            *([f"used: {', '.join(self.supports)}"] if self.supports else []),
            *([f"undecided: {self.shortfall}"] if self.shortfall else []),
            *(f"waived: {what}" for what in self.waived),
            *(f"unchecked: {reason}" for reason in self.unchecked),
            *([] if loss is None else [f"bins: they lost {loss:.2%} of the gain, on average"]),
            *([f"rules: {', '.join([self.dialect, *self.rules])}"] if self.rules else []),
            *(f"note: {note}" for note in self.notes),
        ]
        faults = map(str, self.findings + self.departures + self.expected)
        options = ", ".join(f"{name}={value!r}" for name, value in self.conventions.items())
        advice = f"\nconforms with {options}; if that is meant, say so to the check" * bool(options)
        return "\n\n".join([self.summary + advice, *faults, "\n".join(remarks)]).rstrip()

    def __repr__(self) -> str:
        return f"<Result {self.summary}>"

    def to_fields(self) -> dict[str, Any]:
        fields = {"format": "exactree-check", "version": 1, "verdict": self.verdict.value}
        fields |= {"ok": self.ok, **vars(self), "shortfall": self.shortfall or None}
        for name, value in vars(self).items():
            if isinstance(value, tuple):
                fields[name] = [v.to_fields() if isinstance(v, Fault) else v for v in value]
        return fields

    def to_json(self) -> str:
        return json.dumps(self.to_fields(), ensure_ascii=False, indent=1) + "\n"


class LearnerError(AssertionError):
    """A learner failed its check. The message is the whole report, and `result` holds its parts."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result


class Interrupted(KeyboardInterrupt):
    """A check was ended by a signal. The message is the report so far.  [KIT-17]"""

    def __init__(self, result: Result, signal: int) -> None:
        super().__init__(result)
        self.result, self.signal = result, signal
