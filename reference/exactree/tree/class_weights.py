"""The option `class_weight`, which a tree records with its preprocessing."""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import Any, Literal

from exactree.checks import amount
from exactree.data import Dataset
from exactree.data.spellings import Spellings, first_few
from exactree.errors import OptionError
from exactree.exact import Rational, spell
from exactree.tree.fields import Fields

# Classes go by their text, which is all that JSON's keys and the command line can hold.
ClassWeight = Literal["balanced"] | tuple[tuple[str, Rational], ...]


def class_weight_from(setting: Any) -> ClassWeight | None:
    """From "balanced", {class: weight}, or "class=weight,…"."""
    if isinstance(setting, str):
        if setting == "balanced":
            return "balanced"
        pairs = [entry.strip().rpartition("=") for entry in setting.split(",")]
        if all(sign for _, sign, _ in pairs):
            setting = {label: weight for label, _, weight in pairs}
    if not isinstance(setting, Mapping):
        raise OptionError(
            f"class_weight must be 'balanced' or by class, as in 'yes=5', not {setting!r:.60}"
        )
    weights = ((str(key), amount(f"the weight of {key!r}", x)) for key, x in setting.items())
    return tuple(sorted(weights)) or None


def _factors(data: Dataset, setting: ClassWeight) -> dict[int, Rational]:
    if setting == "balanced":
        sizes = Counter(label for row, label in enumerate(data.labels) if data.weight(row))
        return {c: Fraction(sizes.total(), len(sizes) * size) for c, size in sizes.items()}
    classes = Spellings(data.classes)
    named = {classes.find(name): (name, weight) for name, weight in setting}
    # As in scikit-learn, a fold may lack a class, provided that no class lacks its weight.
    if None in named and len(named) <= len(data.classes):
        known = first_few(map(repr, data.classes))
        raise OptionError(f"class_weight names {named[None][0]!r:.60}, but the classes are {known}")
    return {c: named[label][1] for c, label in enumerate(data.classes) if label in named}


def weighted_by_class(data: Dataset, setting: ClassWeight) -> Dataset:
    """Each row's weight times its class's.  [DATA-3]"""
    factors = _factors(data, setting)
    rows = list(zip(data.labels, data.weights or [1] * len(data), strict=True))
    products = {(c, w): Fraction(w, data.scale) * factors.get(c, 1) for c, w in set(rows)}
    return data.weighted(list(map(products.__getitem__, rows)))


def class_weight_fields(setting: ClassWeight) -> str | dict[str, str]:
    return setting if setting == "balanced" else {name: spell(x) for name, x in setting}


def read_class_weight(fields: Fields) -> ClassWeight | None:
    try:
        return class_weight_from(fields.value)
    except OptionError as error:
        raise fields.error(str(error)) from None
