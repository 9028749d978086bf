"""What the finders that work in floats have in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

from exactree.data import Records
from exactree.dialect import Dialect
from exactree.directions.cloud import Cloud, clouds
from exactree.directions.linear import Vector
from exactree.errors import OptionError
from exactree.tree import Normal

_AT_LEAST_ONE = {"digits", "max_terms", "components", "pairs", "steps"}


@dataclass(frozen=True, kw_only=True)
class Estimated(ABC):
    """A finder that works on standardised points. Its normals are rounded before stage two."""

    digits: int = 3  # significant ones, in each weight
    least: float = 0.001  # a standardised weight up to this share of the largest is dropped
    max_terms: int = 64  # the most columns that it works on

    def __post_init__(self) -> None:
        for setting in fields(self):
            value, lowest = getattr(self, setting.name), int(setting.name in _AT_LEAST_ONE)
            if setting.type in (int, float, int | None) and not (
                isinstance(value, int | setting.type)
                and (value is None or lowest <= value < math.inf)
            ):
                raise OptionError(f"a finder's {setting.name} cannot be {value!r}")

    @abstractmethod
    def directions(self, cloud: Cloud, rules: Dialect) -> Iterable[Vector]:
        """Directions of any length, with a weight for each of the cloud's columns."""

    def within_limit(self, cloud: Cloud) -> Cloud:
        """Of too many columns, a finder that reads the classes keeps those that tell them apart."""
        return cloud.narrowed(self.max_terms)

    def __call__(self, records: Records, rules: Dialect) -> Sequence[Normal]:
        if len(records) < 2 * rules.min_leaf:  # no normal could give a split  [STOP-3]
            return []
        normals = (
            cloud.normal(direction, self.digits, self.least)
            for cloud in map(self.within_limit, clouds(records))
            for direction in self.directions(cloud, rules)
        )
        return [normal for normal in normals if normal is not None]
