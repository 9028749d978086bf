"""A learner that runs as a process of its own, and answers a line of JSON with a line of JSON."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from exactree.errors import ExactreeError, OptionError
from exactree.testing import protocol
from exactree.testing.cases import Case, Row
from exactree.testing.learner import Learner, Model, has_values
from exactree.testing.misbehaviour import CRASH, GARBAGE, HANG, Misbehaviour
from exactree.testing.variation import VARIABLE
from exactree.tree.fields import Fields
from exactree.tree.loading import parse_json
from exactree.tree.text import shown

MAX_REPLY_BYTES = 16 * 2**20
SHOWN_ERROR_LINES = 3
START_TIMEOUTS = 4  # for `hello`, which waits for an interpreter and its libraries to load


class Process:
    """A running command. What it writes to standard error is kept only to explain a crash."""

    def __init__(self, words: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        self.popen: Any = subprocess.Popen(
            words, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self.errors: deque[bytes] = deque(maxlen=SHOWN_ERROR_LINES)
        self.is_late = False
        self.listener = threading.Thread(target=self._listen, daemon=True)
        self.listener.start()

    def _listen(self) -> None:
        with self.popen.stderr as stream:
            for line in iter(lambda: stream.readline(300), b""):
                self.errors.append(line)

    def _kill(self) -> None:
        """End the command and whatever it started, as those may hold its pipes open."""
        with suppress(OSError):
            os.killpg(self.popen.pid, signal.SIGKILL) if os.name == "posix" else self.popen.kill()

    def _expire(self) -> None:
        self.is_late = True
        self._kill()

    def _exchange(self, request: bytes, timeout: float) -> bytes:
        """The next line that it writes; or nothing, if it ends or is ended first."""
        timer = threading.Timer(timeout, self._expire)
        timer.start()
        try:
            with suppress(OSError):
                self.popen.stdin.write(request)
                self.popen.stdin.flush()
            if not (line := self.popen.stdout.readline(MAX_REPLY_BYTES)):
                self.popen.wait()
            return bytes(line)
        finally:
            timer.cancel()

    def _obituary(self) -> tuple[str, str]:
        """How the process ended, and its last words."""
        self.listener.join(1)
        status = self.popen.returncode
        end = f"was ended by {signal.strsignal(-status)}" if status < 0 else f"exited with {status}"
        words = b"".join(self.errors.copy()).decode(errors="replace").split()
        return end, f"; it last said: {shown(' '.join(words))}" if words else ""

    def ask(self, step: str, request: bytes, timeout: float) -> bytes:
        """The line that answers a request.  [KIT-4] [KIT-5]"""
        line = self._exchange(request, timeout)
        if self.is_late:
            hint = ": does the program flush its output after each line?" * (step == "hello")
            raise Misbehaviour(HANG, f"{step} had no answer after {timeout:g} s{hint}")
        if not line:
            self.close()
            end, words = self._obituary()
            raise Misbehaviour(CRASH, f"the process {end} during {step}{words}", end)
        return line

    def close(self) -> None:
        """End its input, and give it a moment to exit by itself."""
        with suppress(OSError):
            self.popen.stdin.close()
        self.popen.stdout.close()
        with suppress(subprocess.TimeoutExpired):
            self.popen.wait(0.2)
        self._kill()
        self.popen.wait()


class Command(Learner):
    """A program and its arguments, run without a shell, that follows docs/protocol.md.  [KIT-13]"""

    def __init__(self, words: Sequence[str | os.PathLike[str]]) -> None:
        if isinstance(words, str | os.PathLike) or not words:
            raise OptionError("a command is a list of words, such as ['./cart', '--quiet']")
        self.words = [os.fspath(word) for word in words]
        self._process: Process | None = None
        self._supports: frozenset[str] = frozenset()
        self._start_timeout = 0.0

    def close(self) -> None:
        if self._process is not None:
            self._process.close()
            self._process = None

    @contextmanager
    def _reply(self, request: Mapping[str, Any]) -> Iterator[Fields]:
        """The answer to a request. After a failure the process is not trusted again."""
        assert self._process is not None
        step, document = request["op"], json.dumps(request, default=str).encode() + b"\n"
        # A timeout that was shortened after a hang does not shorten the time for starting.
        self._start_timeout = max(self._start_timeout, START_TIMEOUTS * self.timeout)
        try:
            line = self._process.ask(
                step, document, self._start_timeout if step == "hello" else self.timeout
            )
        except Misbehaviour:
            self.close()
            raise
        try:
            if "error" in (reply := parse_json(line, "answer")):
                message = f"{step} was refused: {shown(reply['error'].value):.300}"
                raise Misbehaviour(CRASH, message, "refused", refusal=True)
            yield reply
        except ExactreeError as error:
            self.close()
            text = line[:120].decode(errors="replace").strip()
            raise Misbehaviour(GARBAGE, f"{step} was answered with {text!r}: {error}") from None

    def start(self) -> None:
        if self._process is None:
            self._process = Process(self.words)
            with self._reply(protocol.HELLO) as reply:
                self._supports = protocol.names_in(reply["supports"], "predict")
                self.lacks = (
                    protocol.names_in(reply["without"]) if "without" in reply else frozenset()
                )
                self.settings = protocol.conventions_in(reply)
            self.claims = self._supports - {"predict"}
            self.takes = self.claims.intersection(VARIABLE)

    def fit(self, case: Case) -> Model:
        self.start()

        @lru_cache(1)  # one reply holds both the labels and the shares
        def answer(rows: tuple[Row, ...]) -> tuple[list[Any], list[Any]]:
            with self._reply({"op": "predict", "X": rows}) as reply:
                return protocol.predictions_in(reply)

        with self._reply(protocol.fit_request(case)) as reply:
            predicts = "predict" in self._supports
            tree = protocol.model_in(reply, case) if reply.value or not predicts else None
        model = Model(tree, is_regressor=has_values(tree))
        if not predicts:
            return model
        return replace(
            model,
            predict=lambda rows: answer(tuple(map(tuple, rows)))[0],
            shares=lambda rows: answer(tuple(map(tuple, rows)))[1],
        )
