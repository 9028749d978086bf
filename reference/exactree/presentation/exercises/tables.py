"""Small made-up tables, and the test that one can be decided by hand."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import NamedTuple, TypeVar

from exactree.candidate import Split
from exactree.criteria import Criterion
from exactree.data import Dataset, Label, as_dataset

Item = TypeVar("Item")

CLASSES = ("no", "yes")
LEAD = Fraction(1, 200)  # a smaller one could be lost by working to three places


class Dice:
    """Draws made from random() alone, which gives the same numbers in every Python release."""

    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed).random

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self.random() * len(items))]

    def some(self, items: Iterable[Item], count: int) -> list[Item]:
        """Without replacement, in a random order."""
        return sorted(items, key=lambda _: self.random())[:count]

    def labels(self, count: int) -> list[str]:
        """Each class has a third of them or more."""
        rest = [self.pick(CLASSES) for _ in range(count - 2 * (count // 3))]
        return self.some([*CLASSES * (count // 3), *rest], count)


class Story(NamedTuple):
    target: str
    number: str  # a numeric attribute
    nominal: dict[str, str]  # each attribute's values; the first has three

    def combinations(self) -> list[tuple[str, ...]]:
        return list(product(*map(str.split, self.nominal.values())))

    def table(
        self, names: Iterable[str], rows: Sequence[Sequence[Label]], labels: Sequence[str]
    ) -> Dataset:
        data = as_dataset(rows, labels, names=list(names), classes=CLASSES)
        return replace(data, target=self.target)


STORIES = (
    Story("late", "minutes", {"ride": "bus bike car", "sky": "dry wet", "start": "dawn noon"}),
    Story("sprouts", "days", {"soil": "clay sand peat", "light": "sun shade", "seed": "new old"}),
    Story("renews", "visits", {"plan": "basic plus full", "pays": "card cash", "home": "near far"}),
    Story("passes", "hours", {"seat": "front mid back", "notes": "own lent", "study": "solo pair"}),
    Story("fails", "months", {"load": "light mixed heavy", "site": "dock mine", "oil": "new old"}),
)


def leaders(splits: Sequence[Split], criterion: Criterion) -> list[Split]:
    """The best splits; or none, if they gain nothing or another comes too near to them."""
    scores = [split.score(criterion) for split in splits]
    best = max(scores, default=0)
    if best == 0 or any(best - LEAD < score < best for score in scores):
        return []
    return [split for split, score in zip(splits, scores, strict=True) if score == best]
