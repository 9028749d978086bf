"""What a search offers, and the exact choice among its contenders."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from exactree.criteria import Criterion
from exactree.data import Records
from exactree.splits.split import Feature, Split
from exactree.splits.terms import Terms
from exactree.tree import Normal


class Search(Protocol):
    """A way to find the splits of one node's records."""

    @property
    def records(self) -> Records: ...

    def contenders(
        self,
        features: Sequence[Feature],
        terms: Terms,
        *,
        rival: Split | None = None,
        slack: float = 0,
        floor: float | None = None,
        ties: bool = True,
    ) -> list[Split]:
        """Candidates in canonical order, including each within `slack` of the best score.  [FAST-1]

        One that scores below `rival` may be left out, and so may one whose gain is more than
        `slack` below `floor`. With `ties` false, so may one that merely equals the rival or an
        earlier candidate.
        """

    def known(self, normal: Normal) -> tuple[int, int]:
        """The rows that have a value along a normal, and their scaled weight."""

    def cut_count(self, normal: Normal, terms: Terms) -> int:
        """How many candidates a normal has when the missing rows are set aside."""

    def descend(self, parts: Sequence[Records]) -> Sequence[Search]:
        """The searches of the node's children."""


def signature(split: Split) -> object:
    """The table up to the order of its children and classes, on which no score depends."""
    classes = [column for column in zip(*sorted(split.table), strict=True) if any(column)]
    return split.aside, *sorted(classes)


def optimal(splits: Sequence[Split], criterion: Criterion) -> list[Split]:
    """Every split whose exact score is the highest, in the order given.  [GAIN-4]"""
    if len(splits) < 2:
        return list(splits)
    signatures = list(map(signature, splits))
    distinct = dict(zip(signatures, splits, strict=True))
    if len(distinct) == 1:
        return list(splits)
    scores = {key: split.score(criterion) for key, split in distinct.items()}
    highest = max(scores.values())
    best = {key for key, score in scores.items() if score == highest}
    return [split for split, key in zip(splits, signatures, strict=True) if key in best]
