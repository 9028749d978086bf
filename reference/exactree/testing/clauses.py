"""One search as many pytest tests: one for each clause."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from exactree.testing.checking import check_learner
from exactree.testing.results import Result

# The clauses that any learner can break. Those of peers and of other pruners count as "other".
CLAUSES = (
    *("HUNT-2", "HUNT-3", "HUNT-5", "HUNT-6"),
    *("SPLIT-1", "SPLIT-2", "SPLIT-4", "SPLIT-5", "SPLIT-9", "SPLIT-10", "GAIN-4", "TWO-2"),
    *("STOP-1", "STOP-2", "STOP-3", "STOP-4", "STOP-5", "STOP-6", "STOP-7"),
    *("MISS-1", "PRUNE-2", "PRUNE-6", "PRUNE-11", "AUD-3", "AUD-4"),
    *("BIN-1", "BIN-2", "DRAW-1", "DRAW-2", "DRAW-3", "LOSS-9"),
    *("KIT-4", "KIT-5", "KIT-6", "KIT-7", "KIT-8", "KIT-9", "KIT-10"),
)
OTHER = "other"


@dataclass(frozen=True)
class ClauseCheck:
    """Call it to fail on the faults under one clause, or to skip if no input reached it."""

    clause: str
    search: Callable[[], Result]

    def _concerns(self, clause: str) -> bool:
        return self.clause == (clause if clause in CLAUSES else OTHER)

    def __call__(self) -> None:
        import pytest

        result = self.search()
        if failures := [str(fault) for fault in result.failures if self._concerns(fault.clause)]:
            pytest.fail("\n\n".join(failures), pytrace=False)
        if self.clause == OTHER and result.shortfall:
            pytest.fail(str(result), pytrace=False)
        for name in result.stale:
            if self._concerns(name.split()[0]):
                warnings.warn(f"the expected failure {name} did not occur", stacklevel=2)
        if known := [fault for fault in result.expected if self._concerns(fault.clause)]:
            pytest.xfail("; ".join(f"{fault.name}: {fault.expected}" for fault in known))
        if self.clause not in (*result.reached, OTHER):
            pytest.skip(f"no input reached {self.clause}")


def parametrize_with_clauses(learner: Any, *args: Any, **arguments: Any) -> Any:
    """A pytest mark that gives a test the argument `check`, once for each clause.  [KIT-12]

    The arguments are `check_learner`'s. The search runs once, when the first test calls `check()`.
    """
    import pytest

    search = cache(partial(check_learner, learner, *args, **arguments, must_pass=False))
    names = [*CLAUSES, OTHER]
    return pytest.mark.parametrize("check", [ClauseCheck(n, search) for n in names], ids=names)
