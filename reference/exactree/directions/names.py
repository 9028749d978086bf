"""The option `directions`: finders by name, by their weights, or as objects."""

from collections.abc import Iterable
from typing import Any

from exactree.dialect import Finder
from exactree.directions.climbing import HillClimbing
from exactree.directions.components import ICA, PCA, Householder
from exactree.directions.discriminant import LDA, MaxMargin, MeanDifferences
from exactree.directions.exhaustive import Exhaustive
from exactree.directions.fixed import Fixed
from exactree.errors import OptionError
from exactree.geometry import Axes
from exactree.tree import Normal

FINDERS: dict[str, Finder] = {
    "axes": Axes(),
    "pca": PCA(),
    "ica": ICA(),
    "means": MeanDifferences(),
    "lda": LDA(),
    "margin": MaxMargin(),
    "householder": Householder(),
    "oc1": HillClimbing(),
    "exhaustive": Exhaustive(),
}


def _finder_from(entry: Any) -> Finder:
    if isinstance(entry, str) and entry in FINDERS:
        return FINDERS[entry]
    if callable(entry):
        return entry  # type: ignore[no-any-return]
    if isinstance(entry, str) or not isinstance(entry, Iterable):
        raise OptionError(
            f"unknown direction {entry!r}; give a list of weights or one of {', '.join(FINDERS)}"
        )
    weights = list(entry)
    return Fixed(Normal.of(weights), len(weights))


def finders_from(entries: Any) -> tuple[Finder, ...]:
    is_single = isinstance(entries, str) or not isinstance(entries, Iterable)
    finders = tuple(map(_finder_from, [entries] if is_single else entries))
    if not finders:
        raise OptionError("directions is empty")
    return finders
