"""What the finders that work in floats have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from exactree.data import Records
from exactree.directions.cloud import Cloud, clouds
from exactree.directions.linear import Vector
from exactree.errors import OptionError
from exactree.splits import Terms
from exactree.tree import Normal


@dataclass(frozen=True, kw_only=True)
class Estimated(ABC):
    """A finder that works on standardised points. Its normals are rounded before stage two."""

    digits: int = 3  # significant ones, in each weight
    least: float = 0.001  # a standardised weight up to this share of the largest is dropped
    max_terms: int = 64

    def __post_init__(self) -> None:
        if not (1 <= self.digits <= 15 and 0 <= self.least < 1 and self.max_terms >= 1):
            raise OptionError("a finder needs 1 ≤ digits ≤ 15, 0 ≤ least < 1 and max_terms ≥ 1")

    @abstractmethod
    def directions(self, cloud: Cloud, terms: Terms) -> Iterable[Vector]:
        """Directions of any length, with a weight for each of the cloud's columns."""

    def __call__(self, records: Records, terms: Terms) -> Sequence[Normal]:
        normals = (
            cloud.normal(direction, self.digits, self.least)
            for cloud in clouds(records, self.max_terms)
            for direction in self.directions(cloud, terms)
        )
        return [normal for normal in normals if normal is not None]
