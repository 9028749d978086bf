"""Progress bars, shown only on a terminal and only once the work has taken a while."""

import sys
from typing import Any, Self

from exactree.evaluation import Confusion
from exactree.hunt import Decision
from exactree.parallel import Observer, Settled
from exactree.tree import Leaf

DELAY = 0.7  # seconds


class Progress:
    """A bar on standard error, which is wiped when the work ends."""

    def __init__(self, title: str, unit: str, total: int | None = None, *, quiet: bool = False):
        self._bar: Any = None
        if not quiet and sys.stderr.isatty():
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # its thread would be forked into the workers of --jobs
            self._bar = tqdm(
                desc=title, unit=f" {unit}", total=total, delay=DELAY, leave=False, miniters=1
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def reach(self, done: int, total: int) -> None:
        if self._bar is not None:
            self._bar.total = total
            self._bar.update(min(done, total) - self._bar.n)

    @property
    def observer(self) -> Observer | None:
        """Counts the rows that have come to rest in a leaf, or the folds that are tested."""
        return None if self._bar is None else self._observe

    def _observe(self, event: object) -> None:
        done = 0
        if isinstance(event, Settled):
            done = event.rows
        elif isinstance(event, Decision) and isinstance(event.node, Leaf):
            done = len(event.records)
        elif isinstance(event, Confusion):
            done = 1
        self.reach(self._bar.n + done, self._bar.total)
