"""Many inputs, and from all that they show, each distinct fault once."""

import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count as count_from
from itertools import takewhile
from random import Random

from exactree.dialect import Dialect
from exactree.errors import OptionError
from exactree.oracle import Verdict
from exactree.testing.cases import SMALL_ROWS, Case
from exactree.testing.corner_cases import CORNER_CASES
from exactree.testing.examiner import TOO_SLOW, Examination, Examiner, absorbs_weight, as_targets
from exactree.testing.generation import fixed_width, random_case, row_count
from exactree.testing.laws import LAWS, Law, law_faults
from exactree.testing.misbehaviour import HANG
from exactree.testing.results import Fault
from exactree.testing.shrinking import FEW_ROWS, is_valid, shrink, size
from exactree.testing.targets import regression_case

LISTED_ROWS = 8  # the most rows for a learner that has only `predict`
FURTHER_STARTS = 8  # shrinking can get stuck, so a violation is shrunk from more inputs than one
SHRINK_SECONDS = 20  # for each of them, however slow the learner
HUNG_TIMEOUTS = 12  # the search ends once its hangs have taken as long as so many timeouts
LEAST_TIMEOUT = 0.2
KEPT_PASSES = 100
SUDDEN = 25  # one more row or column does not make a slow learner so many times slower

Input = tuple[Case, Sequence[Law]]


def _stands_for(fault: Fault, other: Fault) -> bool:
    """It needs no more, and does not take many rows to show what the other shows on few."""
    is_longer = len(fault.case) > FEW_ROWS >= len(other.case)
    return fault.case.needs <= other.case.needs and not is_longer


@dataclass
class InputSearch:
    examiner: Examiner
    dialect: Dialect
    is_excused: Callable[[Fault], bool]
    timeout: float
    # Excused faults are kept apart, so that none can stand for one that is not.  [KIT-12]
    hits: dict[object, list[Fault]] = field(default_factory=lambda: defaultdict(list))
    passes: deque[Case] = field(default_factory=lambda: deque(maxlen=KEPT_PASSES))
    unchecked: Counter[str] = field(default_factory=Counter)
    waived: dict[str, None] = field(default_factory=dict)
    rules: dict[str, str] = field(default_factory=dict)  # by the option's name
    binning_losses: list[float] = field(default_factory=list)
    reached: set[str] = field(default_factory=set)
    judged: int = 0
    telling: int = 0  # of those, the inputs with something to learn and no excused fault
    regression: bool = False
    has_split: bool = False
    first_hang: Fault | None = None
    hung: float = 0
    slowest: float = 0
    shrink_seconds: float = 6 * SHRINK_SECONDS  # what is left for all faults together
    too_slow: list[Case] = field(default_factory=list)

    def _corner_cases(self, max_rows: int, listed: bool) -> Iterator[Case]:
        supports, width = self.examiner.supports, fixed_width(self.dialect)
        for case in CORNER_CASES if "numeric" in supports else ():
            fits = len(case) <= max_rows and width in (None, len(case.columns))
            if fits and case.needs <= supports and not (listed and absorbs_weight(case)):
                yield case

    def inputs(self, count: int, seed: int, max_rows: int, *, listed: bool) -> Iterator[Input]:
        """Until `count` are judged. Each follows from the seed and its number alone.  [KIT-2]"""
        *others, on_zeros = LAWS
        wanted, most = self.judged + count, min(LISTED_ROWS, max_rows) if listed else max_rows
        corners = dict(zip(count_from(1, 3), self._corner_cases(most, listed), strict=False))
        for index in takewhile(lambda _: self.judged < wanted, range(2 * count)):
            random, supports, rows = Random(f"{seed} {index}"), self.examiner.supports, most
            for slow in self.too_slow:
                rows = min(rows, max(len(slow) // 4, SMALL_ROWS))
                supports -= slow.needs & {"wide"}
            rows = min(row_count(random, index), rows)
            if index in corners:
                case = as_targets(corners[index]) if self.regression else corners[index]
            elif self.regression:
                case = regression_case(random, supports, self.dialect, rows)
            else:
                case = random_case(random, supports, self.dialect, rows, listed=listed)
            yield case, [on_zeros if "zero_weights" in case.needs else others[index % len(others)]]

    def examined(self, case: Case, laws: Sequence[Law]) -> Examination:
        found = self.examiner.examine(case)
        for index, law in enumerate(laws if found.model and not found.faults else ()):
            # A model lasts only until the next fit, and the law before has fitted its twin.
            current = self.examiner.examine(case) if index else found
            found.faults += law_faults(self.examiner, current, law)
        return found

    def _sudden_hang(self, slow: Case) -> list[Fault]:
        """A part of the input that times out, where one row or column less is quick.  [KIT-5]"""
        is_wide = "wide" in slow.needs and not fixed_width(self.dialect)
        learner, moment = self.examiner.learner, self.timeout / SUDDEN

        def last(count: int, timeout: float) -> Examination:
            rows, learner.timeout = range(len(slow))[-count:], timeout
            part = slow.with_columns(slow.columns[-count:]) if is_wide else slow.take(rows)
            return self.examiner.examine(part) if is_valid(part, slow) else Examination(part)

        usual, quick = learner.timeout, Examination(slow)
        low, high = 1, len(slow.columns if is_wide else slow)
        while high - low > 1:
            found = last(middle := (low + high) // 2, moment)
            low, high, quick = (low, middle, quick) if found.hang else (middle, high, found)
        # Rows of one class take no search, so their speed says nothing.
        is_telling = quick.model and (is_wide or len(set(quick.case.y)) > 1)
        found = last(high, self.timeout) if is_telling else quick
        learner.timeout = usual
        less = f"but with one {'column' if is_wide else 'row'} less it took under {moment:g} s"
        fault = Fault(Verdict.VIOLATES, HANG, f"{found.hang}, {less}", found.case)
        return [fault] if found.hang else []

    def note_rules(self, found: Examination) -> None:
        """A model can state other rules on each input, so all of them count.  [KIT-12]"""
        for rule in found.rules:
            name = rule.partition("=")[0]
            is_same = self.rules.get(name, rule) == rule
            self.rules[name] = rule if is_same else f"{name} as it is for each input"

    def record(self, found: Examination) -> None:
        """Count an input, and keep its first fault of each identity.  [KIT-12]"""
        if TOO_SLOW in found.unchecked:
            self.too_slow.append(found.case)
            found.faults += self._sudden_hang(found.case)
        if not found.case.options:
            self.note_rules(found)
            self.binning_losses += [] if found.binning_loss is None else [found.binning_loss]
        excused = list(map(self.is_excused, found.faults))
        is_judged = found.is_judged or not all(excused)
        self.judged += is_judged
        self.telling += is_judged and not any(excused) and len(set(found.case.y)) > 1
        self.has_split |= found.has_split
        self.unchecked.update(found.unchecked)
        self.waived |= dict.fromkeys(found.waived)
        self.reached |= found.reached
        for identity, fault in {f.identity: f for f in reversed(found.faults)}.items():
            self.hits[identity, self.is_excused(fault)].append(fault)
        if is_judged and not found.faults and len(found.case) <= SMALL_ROWS:
            self.passes.append(found.case)

    @property
    def has_given_up(self) -> bool:
        return self.hung > HUNG_TIMEOUTS * self.timeout

    def replay(self, cases: Iterable[Case]) -> None:
        for case in cases:
            if case.regression and not self.regression:
                raise OptionError("a case is for regression, but the learner's leaves are classes")
            self.record(self.examined(case.for_regression() if self.regression else case, LAWS))

    def run(self, inputs: Iterable[Input]) -> None:
        """After a hang, wait only a few times as long as any answer has taken.  [KIT-5]"""
        for case, laws in takewhile(lambda _: not self.has_given_up, inputs):
            start = time.monotonic()
            self.record(found := self.examined(case, laws))
            seconds = time.monotonic() - start
            if hangs := [fault for fault in found.faults if fault.clause == HANG]:
                self.first_hang, self.hung = self.first_hang or hangs[0], self.hung + seconds
                self.examiner.learner.timeout = self._short_timeout
            elif not case.is_large and self.first_hang is None:
                self.slowest = max(self.slowest, seconds)

    @property
    def _short_timeout(self) -> float:
        return min(max(5 * self.slowest, LEAST_TIMEOUT), self.timeout)

    def _recur(self, fault: Fault, case: Case) -> Fault | None:
        faults = self.examined(case, [law for law in LAWS if law.change == fault.kind]).faults
        return next((f for f in faults if f.identity == fault.identity and f.case is case), None)

    def _shrunk(self, fault: Fault) -> Fault:
        start = time.monotonic()
        deadline = start + min(SHRINK_SECONDS, self.shrink_seconds / 4)
        shrunk = shrink(
            fault,
            lambda case: self._recur(fault, case),
            lambda: time.monotonic() > deadline,
            numeric="numeric" in self.examiner.supports,
            keep_width=fixed_width(self.dialect) is not None,
        )
        self.shrink_seconds -= time.monotonic() - start
        return shrunk

    def _distinct(self, hits: Sequence[Fault]) -> list[Fault]:
        """Of one identity's faults, the smallest for each least set of needs.  [KIT-11]"""
        if hits[0].verdict is not Verdict.VIOLATES or hits[0].clause == HANG:
            start = min(hits, key=lambda hit: len(hit.case) + FEW_ROWS * len(hit.case.needs))
            return [start if start.is_sudden_hang else self._shrunk(start)]
        best: list[Fault] = []
        spare = FURTHER_STARTS
        for hit in sorted(hits, key=lambda hit: size(hit.case)):
            known = [len(fault.case) for fault in best if _stands_for(fault, hit)]
            if known and (not spare or min(known) <= 3 or hit.case.needs & {"long", "wide"}):
                continue
            spare -= bool(known)
            rivals, best = sorted([*best, self._shrunk(hit)], key=lambda f: size(f.case)), []
            for fault in rivals:
                if not any(_stands_for(other, fault) for other in best):
                    best.append(fault)
        return best

    def _confirmed(self, fault: Fault) -> Fault | None:
        """Run it once more, afresh. Only a hang that outlasts the whole timeout is one."""
        self.examiner.learner.close()
        again = self._recur(fault, fault.case)
        if fault.clause == HANG and again is None:
            first = self.first_hang or fault
            is_its_like = self.is_excused(first) == self.is_excused(fault)
            return replace(first, recurs=first != fault) if is_its_like else None
        return again or replace(fault, recurs=False)

    def faults_as_found(self) -> list[Fault]:
        return [
            hits[0] if hits[0].clause == HANG else min(hits, key=lambda hit: size(hit.case))
            for hits in self.hits.values()
        ]

    def shrunk_faults(self) -> list[Fault]:
        distinct = [fault for hits in self.hits.values() for fault in self._distinct(hits)]
        least: list[Fault] = []
        for fault in sorted(distinct, key=lambda fault: size(fault.case)):
            alike = [other for other in least if other.identity == fault.identity]
            if not any(_stands_for(other, fault) for other in alike):
                least.append(fault)
        self.examiner.learner.timeout = self.timeout
        return list(filter(None, (f if f.is_sudden_hang else self._confirmed(f) for f in least)))
