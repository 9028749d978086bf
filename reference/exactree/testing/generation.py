"""Random inputs, aimed where learners break. Each function draws from a `random.Random`."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from exactree.criteria import Impurity, classification_error
from exactree.data import Dataset
from exactree.dialect import Dialect
from exactree.hunt import Decision
from exactree.oracle.sweep import SWEEP
from exactree.pruning import pruning_path
from exactree.stopping import weighted_gain
from exactree.testing.cases import FEATURES, Case, Cell, Row
from exactree.two_stage import grow

MAX_ROWS = 300
SMALL_ROWS = 40  # larger inputs are rare, narrow, and never grow very deep trees

Ladder = Callable[[int], float]  # the value of each rank, in ascending order

# Their sums and small multiples are exact in floats, so an oblique learner sees the true ties.
DYADIC: list[Ladder] = [
    float,
    float,
    lambda rank: rank - 2.75,
    lambda rank: -8 / (rank + 1) // 0.125 * 0.125 + rank,  # wide gaps, and then narrow ones
    lambda rank: min(rank, 4) ** 4 + rank / 4,  # narrow gaps, and then wide ones
]
ORDINARY: list[Ladder] = [*DYADIC, lambda rank: rank / 10]
EXTREME: list[Ladder] = [
    lambda rank: 1 + rank * math.ulp(1),  # adjacent doubles
    lambda rank: -3 + rank * math.ulp(3),
    lambda rank: 2 + rank * 2**-22,  # adjacent in single precision
    lambda rank: 2.0**24 + rank,  # integers that single precision merges
    lambda rank: rank * 5e-8,  # closer than the usual tolerances
    lambda rank: rank * 1e-13,
    lambda rank: (rank - 1) * math.ulp(0),
    lambda rank: 3.4e38 - 4e37 / (rank + 1),  # a sum of two overflows single precision
    lambda rank: 1.7e308 - 6e307 / (rank + 1),  # or double precision
    lambda rank: 1.7e308 - 6e307 / rank if rank else -1.7e308,  # and so does a difference
]
WHOLE_WEIGHTS = [(1, 2, 3, 4), (1, 1, 5), (0.25, 0.5, 1, 1.5)]
FRACTIONAL_WEIGHTS = [(0.1,), (0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 1.1)]
EXTREME_WEIGHTS = [
    (1, 1, 1e9),
    (1, 1, 1e16),
    (1e-12, 2e-12, 3e-12),
    (1, 2**24, 2**24 + 1),
    (3e9, 5e9),
]


_SIZES = {(2, 5): 30, (4, 10): 58, (11, SMALL_ROWS): 11, (41, 130): 0.6, (257, MAX_ROWS): 0.4}


def _size(random: Random, max_rows: int) -> int:
    """Mostly a handful of rows, and now and then enough to overflow a byte or a buffer."""
    low, high = random.choices(list(_SIZES), list(_SIZES.values()))[0]
    return min(random.randint(low, high), max_rows)


def _ranks(random: Random, size: int, earlier: Sequence[list[int]]) -> list[int]:
    """Runs of equal values, distinct values, a constant, or a tie with an earlier column."""
    shape = random.choices(["runs", "distinct", "constant", "copy"], [11, 6, 1, 2])[0]
    if shape == "constant":
        return [1] * size
    if shape == "copy" and earlier:
        ranks = random.choice(earlier)
        return random.choice([ranks, [max(ranks) - rank for rank in ranks]])
    if shape == "distinct":
        return random.sample(range(size), size)
    levels = random.choice([2, 3, 4, size])
    return [random.randrange(levels) for _ in range(size)]


def _labels(random: Random, ranks: Sequence[list[int]]) -> list[int]:
    """Noise; or XOR, which alternates along one column; or a noisy step."""
    classes = random.choice([2, 2, 2, 2, 3, 3, 4, 6])
    shape = random.choices(["noise", "xor", "step"], [6, 1, 2])[0]
    if shape == "xor" and len(ranks[0]) <= SMALL_ROWS:
        return [sum(row[:2]) % 2 for row in zip(*ranks, strict=True)]
    noise = [random.randrange(classes) for _ in ranks[0]]
    if shape == "noise":
        return noise
    step = random.choice(column := random.choice(ranks))
    pairs = zip(column, noise, strict=True)
    return [label if random.random() > 0.7 else int(rank > step) for rank, label in pairs]


def _column(random: Random, ranks: list[int], features: Collection[str]) -> Row:
    cells: list[Cell]
    if "numeric" not in features or ("nominal" in features and random.random() > 0.4):
        cells = ["abcde"[rank % 5] for rank in ranks]
    else:
        is_extreme = "extremes" in features and random.random() > 0.3
        plain = DYADIC if "oblique" in features else ORDINARY
        ladder = random.choice(EXTREME if is_extreme else plain)
        cells = [ladder(rank) or random.choice([0.0, 0.0, 0.0, -0.0]) for rank in ranks]
    if "missing" in features:
        share = random.choice([0, 0.2, 0.2, 0.5])
        kept = random.randrange(len(cells))  # a column with no value at all has no kind
        cells = [None if r != kept and random.random() < share else c for r, c in enumerate(cells)]
    return cells


def _weights(random: Random, size: int, features: Collection[str], exact: bool) -> list[float]:
    pools: list[Sequence[float]] = [*WHOLE_WEIGHTS, *FRACTIONAL_WEIGHTS]
    if "extremes" in features and not exact:
        pools += EXTREME_WEIGHTS * 3
    pool = random.choice(pools)
    weights = [random.choice(pool) for _ in range(size)]
    if "zero_weights" in features:
        for row in random.sample(range(size), random.randint(1, (size + 2) // 3)):
            weights[row] = 0
    return weights


def _decisions(data: Dataset, dialect: Dialect) -> list[Decision]:
    """What happens at each node that the canonical tree splits."""
    events: list[object] = []
    grow(data, dialect, replace(SWEEP, observer=events.append))
    return [event for event in events if isinstance(event, Decision) and event.stop is None]


def _boundaries(name: str, case: Case, dialect: Dialect) -> list[Any]:
    """The values at which some node of the canonical tree meets a limit exactly."""
    data, criterion = dialect.preprocessing.prepare(case.dataset()), dialect.criterion
    if name in {"alpha", "ccp_alpha"}:
        risk: Impurity = classification_error if name == "alpha" else criterion.impurity
        return list(pruning_path(grow(data, dialect, SWEEP), risk).alphas.values())
    values: list[Any] = []
    for node in _decisions(data, dialect):
        assert node.split is not None
        records, total = node.records, data.total_weight
        lightest = min(records.unscaled(map(sum, node.split.table)))
        figures = {
            "min_split_weight": records.weight,
            "min_leaf_weight": lightest,
            "min_leaf_share": lightest / total,
            "min_impurity": criterion.impurity(records.scaled_counts),
            "min_gain": node.split.score(criterion),
            "min_weighted_gain": weighted_gain(node.split, records, criterion),
        }
        values.append(figures[name])
    return values


CHOICES: dict[str, Sequence[Any]] = {
    "criterion": ["gini", "entropy"],
    "max_depth": [1, 1, 2, 3],
    "min_split": [3, 4, 5, 6],
    "min_leaf": [2, 2, 3],
    "max_leaves": [2, 3, 3, 4, 5],
    "penalty": [0.5, 1.0, 0.75],
    "confidence": [0.25, 0.1, 0.4],
}
BOUNDED = (
    *("min_split_weight", "min_leaf_weight", "min_leaf_share", "min_impurity"),
    *("min_gain", "min_weighted_gain", "alpha", "ccp_alpha"),
)
VARIABLE = (*CHOICES, *BOUNDED)
_PRUNING = {"penalty", "confidence", "alpha", "ccp_alpha"}


def _option(random: Random, name: str, case: Case, dialect: Dialect) -> Any:
    """A small whole limit; or a real one on a boundary, next to it, or well to one side."""
    if name in CHOICES:
        return random.choice(CHOICES[name])
    try:
        value = float(random.choice(_boundaries(name, case, dialect) or [0])) or 0.125
    except ValueError:  # the dialect cannot hold these values
        value = 0.125
    nearby = [value, value, math.nextafter(value, math.inf), value * 0.875, value * 1.25]
    return min(random.choice(nearby), 0.5 if name == "min_leaf_share" else math.inf)


# How often a feature that the learner supports is used, so that most inputs use few.
_RATES = {"nominal": 0.6, "missing": 0.4, "weights": 0.4, "zero_weights": 0.3, "extremes": 0.25}


def random_case(
    random: Random,
    supports: Collection[str],
    dialect: Dialect,
    max_rows: int = MAX_ROWS,
    *,
    exact: bool = False,
) -> Case:
    """An input within what a learner `supports`. `exact` keeps weights of one size.  [KIT-2]"""
    features = {f for f in FEATURES if f in supports and random.random() >= 1 - _RATES.get(f, 1)}
    size = _size(random, max_rows)
    widths = [1, 1, 2, 2, 2, 3, 3, 4] if size <= SMALL_ROWS else [1, 2]
    ranks: list[list[int]] = []
    for _ in range(fixed_width(dialect) or random.choice(widths)):
        ranks.append(_ranks(random, size, ranks))
    columns = [_column(random, column, features) for column in ranks]
    weights = _weights(random, size, features, exact) if "weights" in features else None
    case = Case(list(zip(*columns, strict=True)), _labels(random, ranks), weights)
    variable = [name for name in VARIABLE if name in supports]
    count = min(random.choice([0, 1, 1, 2]), len(variable))
    names = sorted(random.sample(variable, count), key=variable.index)
    names = names[:1] if set(names) <= _PRUNING else names  # a tree has one pruner
    return replace(case, options={name: _option(random, name, case, dialect) for name in names})


def fixed_width(dialect: Dialect) -> int | None:
    """The number of columns, if the dialect's own normals settle it."""
    return next((f.width for f in dialect.directions if hasattr(f, "width")), None)
