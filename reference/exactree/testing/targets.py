"""Inputs for a regressor: those of a classifier, with numbers in place of the classes.  [KIT-19]"""

from collections.abc import Callable, Collection
from dataclasses import replace
from random import Random

from exactree.dialect import Dialect
from exactree.testing.cases import Case
from exactree.testing.generation import random_case

LOSSES = ("squared_error", "absolute_error", "poisson")

Target = Callable[[int, Random], float]  # of a row, from its class

_POSITIVE: list[Target] = [
    lambda label, _: label,
    lambda label, _: label**2 + 1,
    lambda label, _: (label + 1) / 10,
    lambda label, random: 2 * label + random.randrange(4),
    lambda label, random: round(label + 2 * random.random(), 2),
]
_SIGNED: list[Target] = [
    lambda label, _: 2 * label - 1,  # sums that cancel
    lambda label, random: random.randrange(-3, 2) * (label + 1) / 4,
]
_EXTREME: list[Target] = [
    lambda label, _: 1e6 + label,  # a difference of squares loses digits
    lambda label, _: 1e4 * label,
    lambda label, _: 1e-5 * (label + 1),
]
# The squared error of targets 0 and 1 is half their Gini index, so these stay on their boundaries.
_HALVED = {"min_impurity", "min_gain", "min_weighted_gain", "alpha", "ccp_alpha"}


def regression_case(random: Random, supports: Collection[str], dialect: Dialect, size: int) -> Case:
    for_classes = Dialect(preprocessing=dialect.preprocessing, directions=dialect.directions)
    case = random_case(random, supports, for_classes, size)
    options = {name: v / 2 if name in _HALVED else v for name, v in case.options.items()}
    if options.keys() & {"alpha", "ccp_alpha"}:  # what was pruned must be able to grow again
        options = {n: v for n, v in options.items() if n not in {"max_leaves", "max_features"}}
    if "criterion" in options:
        options["criterion"] = random.choice(LOSSES)
    is_signed = "poisson" not in (options.get("criterion"), getattr(dialect, "loss", None))
    is_extreme = "extremes" in supports and random.random() < 0.3
    target = random.choice(_POSITIVE + _SIGNED * is_signed + _EXTREME * is_extreme)
    y = [target(label, random) for label in case.y]
    return replace(case, y=y, options=options, regression=True)
