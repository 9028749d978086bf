"""Faults that the learner's author knows of, and has given a reason for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from exactree.errors import OptionError
from exactree.oracle import Verdict
from exactree.testing.results import Fault, Result
from exactree.testing.shrinking import size
from exactree.testing.support import known_names

_NAME = re.compile(r"([A-Z][A-Z0-9]*-\d+)(?: with (.+))?")


@dataclass(frozen=True)
class Expectation:
    """A name such as "GAIN-4 with missing" covers that clause on inputs with those needs."""

    name: str
    reason: str
    clause: str
    needs: set[str]

    def covers(self, fault: Fault) -> bool:
        return fault.clause == self.clause and self.needs <= fault.case.needs


def _expectation(name: str, reason: str) -> Expectation:
    if (match := _NAME.fullmatch(str(name))) is None:
        raise OptionError(f"{name!r} is not a fault's name, such as 'GAIN-4 with missing'")
    if not reason:
        raise OptionError(f"the expected failure {name} needs a reason")
    needs = known_names(map(str.strip, match[2].split(","))) if match[2] else set()
    return Expectation(name, reason, match[1], needs)


def expectations(listed: Mapping[str, str] | None) -> list[Expectation]:
    if not isinstance(listed, Mapping | None):
        raise OptionError("expected_failures maps each fault's name to the reason for it")
    return [_expectation(*entry) for entry in (listed or {}).items()]


def filed(result: Result, faults: Iterable[Fault], listed: list[Expectation]) -> Result:
    """The result with each fault as a finding, a departure or an expected failure.  [KIT-12]"""
    ordered = sorted(faults, key=lambda f: (-list(Verdict).index(f.verdict), size(f.case), f.name))
    groups: dict[str, Any] = defaultdict(tuple)
    for fault in ordered:
        reason = next((entry.reason for entry in listed if entry.covers(fault)), None)
        group = "departures" if fault.verdict is Verdict.CONFORMS else "findings"
        groups["expected" if reason else group] += (replace(fault, expected=reason),)
    unmet = [entry.name for entry in listed if not any(map(entry.covers, ordered))]
    notes = tuple(f"the expected failure {name} did not occur" for name in unmet)
    return replace(result, notes=result.notes + notes, stale=tuple(unmet), **groups)
