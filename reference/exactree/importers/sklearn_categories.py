"""The categorical columns and splits of scikit-learn 1.10."""

from collections.abc import Sequence
from typing import Any

from exactree.data import Attribute
from exactree.data.cells import plain
from exactree.errors import TreeError
from exactree.tree import Grouping

_BIT_SET, _HASH = 1, 2


def attributes_of(model: Any, names: list[str]) -> tuple[Attribute, ...]:
    """A categorical column is nominal over its encoder's categories, in their order.  [SK-8]"""
    if (mask := getattr(model, "is_categorical_", None)) is None:
        return tuple(map(Attribute, names))
    categories = iter(model._categorical_encoder.categories_)
    return tuple(
        Attribute(name, "nominal", _known(next(categories))) if is_nominal else Attribute(name)
        for name, is_nominal in zip(names, mask, strict=True)
    )


def _known(categories: Any) -> tuple[Any, ...]:
    if any(value is None for value in categories):
        raise TreeError("the model took None for a category; fit it with NaN for a missing value")
    return tuple(plain(value) for value in categories if value == value)


def _mixed(x: int) -> int:
    """Wellons's 32-bit hash lowbias32."""
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B), (16, 1)):
        x = (x ^ x >> shift) * factor % 2**32
    return x


def _grouping(feature: int, attribute: Attribute, kind: int, words: list[int]) -> Grouping:
    """The values that go left are the bits of a set, or those whose seeded hash is odd.  [SK-8]"""
    values = range(len(attribute.values))
    if kind == _BIT_SET:
        left = {value for value in values if words[value // 32] >> value % 32 & 1}
    elif kind == _HASH:
        left = {value for value in values if _mixed(words[0] ^ value) & 1}
    else:
        raise TreeError(f"the categorical column {attribute.name!r} has a split of an unknown kind")
    return Grouping(feature, (tuple(sorted(left)), tuple(sorted(set(values) - left))))


def groupings_of(structure: Any, attributes: Sequence[Attribute]) -> dict[int, Grouping]:
    """The test of each branch on a categorical column."""
    nominal = {j: attribute for j, attribute in enumerate(attributes) if not attribute.is_numeric}
    if not nominal:
        return {}
    kinds, words = structure.split_kind.tolist(), structure._left_cat_bitset.tolist()
    return {
        node: _grouping(j, nominal[j], kinds[node], words[node])
        for node, j in enumerate(structure.feature.tolist())
        if j in nominal
    }
