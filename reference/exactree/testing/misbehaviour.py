"""The ways in which a learner can fail to answer, and how they are caught in Python."""

import signal
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from exactree.errors import TreeError

CRASH, HANG, GARBAGE = "KIT-4", "KIT-5", "KIT-6"


class Misbehaviour(Exception):
    """The learner gave no usable answer. `kind` tells one crash from another."""

    is_deliberate = False  # it came from a `raise` statement, and not from a failed operation

    def __init__(self, clause: str, message: str, kind: str = "", *, refusal: bool = False) -> None:
        super().__init__(message)
        self.clause, self.kind, self.refusal = clause, kind, refusal

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.clause, str(self)), vars(self)


class _Timeout(BaseException):
    """Not an Exception, so that a learner's own handlers let it through."""


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Interrupt after this long. Only the main thread of a POSIX process can."""
    if not hasattr(signal, "SIGALRM") or threading.current_thread() != threading.main_thread():
        yield
        return

    def interrupt(*_: object) -> None:
        raise _Timeout

    handler, start = signal.signal(signal.SIGALRM, interrupt), time.monotonic()
    # It repeats, as Python swallows what is raised in a finaliser or a collector's callback.
    due, interval = signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        yield
    finally:  # the caller may have a timer of its own, as pytest-timeout does
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        if due:
            signal.setitimer(
                signal.ITIMER_REAL, max(due + start - time.monotonic(), 1e-6), interval
            )


@contextmanager
def interruptible() -> Iterator[None]:
    """Let SIGTERM act as Ctrl-C does, unless the program has a handler of its own.  [KIT-17]"""
    is_main = threading.current_thread() == threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return

    def interrupt(number: int, _: object) -> None:
        raise KeyboardInterrupt(number)

    signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


@contextmanager
def watched(step: str, timeout: float) -> Iterator[None]:
    """Turn whatever goes wrong in a learner's code into Misbehaviour.  [KIT-4] [KIT-5]"""
    try:
        with _time_limit(timeout):
            yield
    except _Timeout:
        raise Misbehaviour(HANG, f"{step} was still running after {timeout:g} s") from None
    except TreeError as error:
        raise Misbehaviour(GARBAGE, f"{step} gave no usable tree: {error}") from None
    except (Exception, SystemExit) as error:
        kind, frame = type(error).__name__, traceback.extract_tb(error.__traceback__, -1)[0]
        place = f"{Path(frame.filename).name}, line {frame.lineno}"
        message = f"{step} raised {kind} at {place}: {error!s:.300}"
        failure = Misbehaviour(CRASH, message, kind, refusal=isinstance(error, ValueError))
        failure.is_deliberate = "raise" in (frame.line or "").split()
        raise failure from None
