"""The protocol of stage one."""

import heapq
import math
from collections.abc import Sequence
from typing import Protocol

from exactree.data import Records
from exactree.splits import Feature, Terms
from exactree.tree import Normal


class Finder(Protocol):
    """The paper's search function: candidate normals for a node's records.  [TWO-2] [DIR-1]"""

    def __call__(self, records: Records, terms: Terms) -> Sequence[Normal]: ...


def _column_of(feature: Feature) -> float:
    if isinstance(feature, int):
        return feature
    return math.inf if feature.axis is None else feature.axis


def candidate_features(normals: Sequence[Normal], records: Records) -> Sequence[Feature]:
    """The normals in their order, with each nominal or ordinal column in its place.  [TIE-3]"""
    categorical = records.data.table.categorical
    kinds: list[Sequence[Feature]] = [normals, categorical]
    return list(heapq.merge(*kinds, key=_column_of)) if categorical else normals
