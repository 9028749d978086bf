"""Many inputs, and from all that they show, each distinct fault once."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from random import Random

from exactree.dialect import Dialect
from exactree.oracle import Verdict
from exactree.testing.cases import Case
from exactree.testing.examiner import TOO_SLOW, Examiner
from exactree.testing.generation import SMALL_ROWS, fixed_width, random_case
from exactree.testing.laws import LAWS, Law, law_faults
from exactree.testing.results import Fault
from exactree.testing.shrinking import FEW_ROWS, shrink, size
from exactree.testing.watching import HANG

LISTED_ROWS = 8  # the most rows for a learner that has only `predict`
FURTHER_STARTS = 8  # shrinking can get stuck, so a violation is shrunk from more inputs than one
SHRINK_SECONDS = 20  # for each of them, however slow the learner
MAX_HANGS = 4  # while shrinking, as each costs a whole timeout

Input = tuple[Case, Sequence[Law]]


@dataclass
class Search:
    examiner: Examiner
    dialect: Dialect
    hits: dict[object, list[Fault]] = field(default_factory=lambda: defaultdict(list))
    unchecked: Counter[str] = field(default_factory=Counter)
    judged: int = 0
    hangs: int = 0

    def inputs(self, count: int, seed: int, max_rows: int, *, listed: bool) -> Iterator[Input]:
        """Until `count` are judged. Each follows from the seed and its number alone.  [KIT-2]"""
        supports, *others, on_zeros = self.examiner.supports, *LAWS
        for index in takewhile(lambda _: self.judged < count, range(2 * count)):
            rows = min(3 + index // 8 + index**2 // 500, LISTED_ROWS if listed else max_rows)
            rows = min(rows, SMALL_ROWS) if TOO_SLOW in self.unchecked else rows
            random = Random(f"{seed} {index}")
            case = random_case(random, supports, self.dialect, min(rows, max_rows), exact=listed)
            yield case, [on_zeros if "zero_weights" in case.needs else others[index % len(others)]]

    def _faults(self, case: Case, laws: Sequence[Law], *, counts: bool = False) -> list[Fault]:
        found = self.examiner.examine(case)
        faults = list(found.faults)
        if counts:
            self.judged += found.is_judged or bool(faults)
            self.unchecked.update(found.unchecked)
        for index, law in enumerate(laws if found.model and not faults else ()):
            # A model lasts only until the next fit, and the law before has fitted its twin.
            current = self.examiner.examine(case) if index else found
            faults += law_faults(self.examiner, current, law)
        self.hangs += any(fault.clause == HANG for fault in faults)
        return faults

    def run(self, inputs: Iterable[Input]) -> None:
        """Keep each input's first fault of each identity. A hang ends the search.  [KIT-5]"""
        for case, laws in inputs:
            faults = self._faults(case, laws, counts=True)
            for identity, fault in {f.identity: f for f in reversed(faults)}.items():
                self.hits[identity].append(fault)
            if self.hangs:
                return

    def _recur(self, fault: Fault, case: Case) -> Fault | None:
        faults = self._faults(case, [law for law in LAWS if law.change == fault.kind])
        return next((f for f in faults if f.identity == fault.identity and f.case is case), None)

    def _shrunk(self, fault: Fault) -> Fault:
        deadline, hangs = time.monotonic() + SHRINK_SECONDS, self.hangs + MAX_HANGS
        return shrink(
            fault,
            lambda case: self._recur(fault, case),
            lambda: self.hangs >= hangs or time.monotonic() > deadline,
            numeric="numeric" in self.examiner.supports,
            keep_width=fixed_width(self.dialect) is not None,
        )

    def _distinct(self, hits: Sequence[Fault]) -> list[Fault]:
        """Of one identity's faults, the smallest for each least set of needs.  [KIT-11]"""
        if hits[0].verdict is not Verdict.VIOLATES or hits[0].clause == HANG:
            start = min(hits, key=lambda hit: len(hit.case) + FEW_ROWS * len(hit.case.needs))
            return [self._shrunk(start)]
        best: list[Fault] = []
        spare = FURTHER_STARTS
        for hit in sorted(hits, key=lambda hit: size(hit.case)):
            known = [len(fault.case) for fault in best if fault.case.needs <= hit.case.needs]
            if known and (not spare or min(known) <= 3):
                continue
            spare -= bool(known)
            rivals, best = sorted([*best, self._shrunk(hit)], key=lambda f: size(f.case)), []
            for fault in rivals:
                if not any(other.case.needs <= fault.case.needs for other in best):
                    best.append(fault)
        return best

    def _confirmed(self, fault: Fault) -> Fault:
        self.examiner.learner.close()
        recurs = fault.clause == HANG or self._recur(fault, fault.case) is not None
        return replace(fault, recurs=recurs)

    def faults(self, *, shrunk: bool) -> list[Fault]:
        if not shrunk:
            return [min(hits, key=lambda hit: size(hit.case)) for hits in self.hits.values()]
        return [self._confirmed(f) for hits in self.hits.values() for f in self._distinct(hits)]
