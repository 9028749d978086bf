"""`--jobs`: a pool of processes for independent work."""

from __future__ import annotations

import argparse
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from exactree.checks import whole

if TYPE_CHECKING:
    from concurrent.futures import Executor


def add_jobs_argument(parser: argparse.ArgumentParser) -> None:
    summary = "work in N processes, at most one a core; the result is the same"
    parser.add_argument("-j", "--jobs", type=int, default=1, metavar="N", help=summary)


@contextmanager
def pool(jobs: int) -> Iterator[Executor | None]:
    """An executor, or None for one job. Ctrl-C reaches this process alone, which ends the rest."""
    if (size := min(whole(1)("--jobs", jobs), os.cpu_count() or 1)) == 1:
        yield None
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import active_children

    others, deaf = set(active_children()), (signal.SIGINT, signal.SIG_IGN)
    with ProcessPoolExecutor(size, initializer=signal.signal, initargs=deaf) as executor:
        try:
            yield executor
        except BaseException:
            for worker in set(active_children()) - others:
                worker.terminate()
            raise
