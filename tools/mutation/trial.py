"""A pytest plugin that runs, for each mutant, the tests that reach it, likeliest killer first."""

import gc
import inspect
import os
import pickle
import resource
import shelve
import signal
import time
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import coverage
import pytest
from _pytest.runner import runtestprotocol
from hypothesis import Phase, given, settings, strategies

from tools.mutation.mutants import SOURCE, Mutant, digest, mutants_of, statements

STORE = SOURCE.parents[1] / "mutants"
MEMORY = 2**31
GOAL = 0.95


@dataclass(frozen=True)
class Reach:
    """What a test costs, in CPU seconds, and the (file, statement) pairs that it runs."""

    seconds: float
    statements: frozenset[tuple[str, str]]


def forked(work: Callable[[], Iterator[object]]) -> tuple[list, int]:
    """What `work` yields in a child process before it ends or dies, and the child's status."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        status = 2
        try:
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
            with open(writing, "wb") as pipe:
                for item in work():
                    pickle.dump(item, pipe)
                    pipe.flush()
            status = 0
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(status)
    os.close(writing)
    items = []
    with open(reading, "rb") as pipe:
        while pipe.peek():
            items.append(pickle.load(pipe))
    return items, os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def name_of(test: pytest.Function) -> str:
    return f"{test.nodeid} {digest(inspect.getsource(test.function))}"


class Trial:
    def __init__(self, files: list[str], watched: list[str], effort: float) -> None:
        self.files, self.watched, self.effort = files, sorted({*files, *watched}), effort
        self.tests: dict[str, pytest.Function] = {}
        self.reach: dict[str, Reach] = {}
        self.kills: Counter[tuple[str, ...]] = Counter()
        STORE.mkdir(exist_ok=True)

    def pytest_collection(self) -> None:
        settings.register_profile(
            "mutation", settings.default, phases=[Phase.explicit, Phase.generate]
        )
        settings.load_profile("mutation")

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo) -> None:
        if call.excinfo is not None and not call.excinfo.errisinstance(pytest.skip.Exception):
            os._exit(1)

    def _measured(self, tests: list[str]) -> Iterator[tuple[str, Reach | None]]:
        names = {file: statements((SOURCE / file).read_text()) for file in self.watched}
        tracer = coverage.Coverage(None, config_file=False, include=f"{SOURCE}/*")
        for test in tests:
            yield test, None
            tracer.start()
            start = time.process_time()
            runtestprotocol(self.tests[test], log=False)
            seconds = time.process_time() - start
            tracer.stop()
            data = tracer.get_data()
            lines = [(file, n) for file in names for n in data.lines(str(SOURCE / file)) or ()]
            run = {(file, names[file][n]) for file, n in lines if n in names[file]}
            entered = {(file, name.partition(": ")[0] + ": ") for file, name in run}
            tracer.erase()
            yield test, Reach(seconds, frozenset(run | entered))

    def _measure(self) -> None:
        """Run each new test on the code as it is."""
        version = digest("".join((SOURCE / file).read_text() for file in self.watched))
        with shelve.open(STORE / f"tests-{version}") as known:
            measured, status = forked(
                lambda: self._measured([t for t in self.tests if t not in known])
            )
            known.update({test: reach for test, reach in measured if reach})
            if status:
                pytest.exit(f"{measured[-1][0]} fails without any mutant", 2)
            self.reach = {test: known[test] for test in self.tests}

    def _chosen(self, mutant: Mutant, tests: list[str]) -> list[str]:
        """The tests that fit the effort, by their kills nearby for each second that they cost."""
        home = f"tests/{Path(mutant.file).parts[0]}"

        def promise(test: str) -> float:
            nearby = (
                10 * self.kills[test, mutant.file, mutant.function] + self.kills[test, mutant.file]
            )
            return (nearby + 1 + 4 * test.startswith(home)) / (self.reach[test].seconds + 0.005)

        chosen, left = [], self.effort
        for test in sorted(tests, key=promise, reverse=True):
            if self.reach[test].seconds <= left:
                chosen.append(test)
                left -= self.reach[test].seconds
        return chosen

    def _run(self, mutant: Mutant, tests: list[str]) -> Iterator[str]:
        mutant.switch_on()
        for test in tests:
            yield test
            signal.setitimer(signal.ITIMER_PROF, 0.5 + 5 * self.reach[test].seconds)
            runtestprotocol(self.tests[test], log=False)

    def _tried(self, mutant: Mutant, tests: list[str]) -> tuple[str, str | None, list[str]]:
        """The mutant's fate, the test that killed it, and those that passed."""
        started, status = forked(lambda: self._run(mutant, tests))
        if not status:
            return "survived", None, started
        if not started:
            pytest.exit(f"could not apply {mutant}", 2)
        *passed, killer = started
        if not self.kills[killer, mutant.file, mutant.function]:
            control = replace(mutant, source=mutant.original)
            if forked(lambda: self._run(control, [killer]))[1]:
                pytest.exit(f"{killer} fails on the unchanged {mutant.function} too", 2)
        return "timed out" if status == -signal.SIGPROF else "killed", killer, passed

    def _fates(self, file: str) -> Iterator[tuple[Mutant, str]]:
        """Each mutant as killed, timed out or survived. No test meets the same mutant twice."""
        reaching = defaultdict(list)
        for test, reach in self.reach.items():
            for place in reach.statements:
                reaching[place].append(test)
        with shelve.open(STORE / file.replace("/", ".")) as known:
            if (version := digest((SOURCE / file).read_text())) not in known:
                known[version] = forked(lambda: mutants_of(file))[0]
            for mutant in known[version]:
                fate, killer, passed = known.get(mutant.key, ("survived", None, set()))
                if killer not in self.tests:
                    entering = reaching[file, f"{mutant.function}: "]
                    tests = reaching[file, mutant.statement] or entering
                    chosen = self._chosen(mutant, [test for test in tests if test not in passed])
                    fate, killer, more = self._tried(mutant, chosen)
                    known[mutant.key] = fate, killer, passed | set(more)
                self.kills.update([(killer, file), (killer, file, mutant.function)])
                yield mutant, fate

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.testsfailed:
            pytest.exit("the tests could not be collected", 2)
        self.tests = {name_of(test): test for test in session.items}
        given(strategies.integers())(lambda _: None)()  # Hypothesis starts up once, not per mutant
        self._measure()
        gc.freeze()
        totals: dict[str, Counter[str]] = defaultdict(Counter)
        for file in self.files:
            for mutant, fate in self._fates(file):
                for part in (os.path.dirname(file) or file, "all"):
                    totals[part][fate] += 1
                if fate == "survived":
                    print(mutant, flush=True)
        totals["all"] = totals.pop("all")
        for part, fates in totals.items():
            rate = 1 - fates["survived"] / fates.total()
            print(f"{part:<12}{fates.total():>6} mutants  {rate:7.1%} killed  {dict(fates)}")
        pytest.exit(f"the goal is {GOAL:.0%}", int(rate < GOAL))
