"""When a learner fails: the known options under which it would not.  [KIT-18]"""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from exactree.dialects.options import CONVENTIONS
from exactree.errors import OptionError
from exactree.testing.laws import LAWS
from exactree.testing.misbehaviour import CRASH, GARBAGE, HANG
from exactree.testing.results import Fault
from exactree.testing.search import SHRINK_SECONDS, Input, InputSearch
from exactree.testing.support import is_allowed

_TWO_CLASSES = {"without": ["multiclass"]}
_FURTHER_WITNESSES = 5


def _input(fault: Fault) -> Input:
    return fault.case, [law for law in LAWS if law.change == fault.kind]


def explaining_conventions(
    search: InputSearch, failures: Sequence[Fault], is_failure: Callable[[Fault], bool]
) -> dict[str, Any]:
    """Options that leave no failure, on the inputs that failed or on those that passed.

    They are added one at a time, each for explaining the most of a few inputs. A set that explains
    all of those is tried on the rest.
    """
    unanswered = [fault for fault in failures if fault.clause in {CRASH, HANG, GARBAGE}]
    if not failures or any(
        f.clause == HANG or "multiclass" not in f.case.needs for f in unanswered
    ):
        return {}
    examiner, deadline = search.examiner, time.monotonic() + SHRINK_SECONDS
    known = [c for c in CONVENTIONS if not c.keys() & examiner.options.keys()]
    candidates = [*(c for c in known if is_allowed(search.dialect, c)), _TWO_CLASSES]

    def fails(conventions: dict[str, Any], given: Input) -> bool:
        if "without" in conventions and "multiclass" in given[0].needs:
            return False
        options = {name: value for name, value in conventions.items() if name != "without"}
        lenient = replace(examiner, conventions={**examiner.conventions, **options})
        if time.monotonic() > deadline:
            return True
        try:
            faults = replace(search, examiner=lenient).examined(*given).faults
        except OptionError:  # the convention has no meaning for this kind of model
            return True
        return any(map(is_failure, faults))

    def failing(conventions: dict[str, Any]) -> int:
        return sum(fails(conventions, given) for given in witnesses)

    hits = {id(hit.case): hit for hits in search.hits.values() for hit in hits if is_failure(hit)}
    others: list[Input] = [*map(_input, hits.values()), *((case, []) for case in search.passes)]
    witnesses, chosen = list(map(_input, failures)), dict[str, Any]()
    left = len(witnesses)
    while left:
        counts = [failing(chosen | candidate) for candidate in candidates]
        if min(counts) >= left:
            return {}
        chosen |= candidates[counts.index(left := min(counts))]
        if not left:
            more = list(islice((g for g in others if fails(chosen, g)), _FURTHER_WITNESSES))
            witnesses, left = witnesses + more, len(more)
    return chosen
