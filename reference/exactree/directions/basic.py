"""The two finders that need no computation."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from exactree.data import Records
from exactree.errors import OptionError
from exactree.splits import Terms
from exactree.tree import Normal


@cache
def _axes(width: int, categorical: tuple[int, ...]) -> tuple[Normal, ...]:
    return tuple(map(Normal.along, sorted(set(range(width)).difference(categorical))))


@dataclass(frozen=True, slots=True)
class Axes:
    """A one-hot normal for each numeric attribute: the univariate tree.  [GEO-7]"""

    def __call__(self, records: Records, terms: Terms) -> Sequence[Normal]:
        table = records.data.table
        return _axes(len(table.attributes), table.categorical)


@dataclass(frozen=True, slots=True)
class Fixed:
    """A normal that the user gives, with a weight for every column; never rounded.  [TWO-2]"""

    normal: Normal
    width: int

    def __call__(self, records: Records, terms: Terms) -> Sequence[Normal]:
        attributes = records.data.table.attributes
        if self.width != len(attributes):
            raise OptionError(f"a normal has {self.width} weights, for {len(attributes)} columns")
        for j, _ in self.normal.terms:
            if not attributes[j].is_numeric:
                raise OptionError(
                    f"a normal weighs the {attributes[j].kind} {attributes[j].name!r}"
                )
        return [self.normal]
