"""Random inputs, aimed where learners break. Each function draws from a `random.Random`."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from random import Random

from exactree.dialect import Dialect
from exactree.testing.cases import FEATURES, LONG_ROWS, SMALL_ROWS, Case, Cell, Row
from exactree.testing.variation import random_options

MAX_ROWS = 1200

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


_SIZES = {(2, 5): 30, (4, 10): 58, (11, SMALL_ROWS): 11, (41, 130): 0.6}
_WIDTHS = (5, 9, 12, 17, 33, 40, 65, 70)  # most are just past a mask's bits, or a vector's lanes
_FINE_ROWS = 400  # beyond these, a column has few values, so that a quadratic learner keeps up


def usual_rows(random: Random) -> int:
    """Mostly a handful."""
    return random.randint(*random.choices(list(_SIZES), list(_SIZES.values()))[0])


def row_count(random: Random, index: int) -> int:
    """Inputs grow with their number. Long ones come in turn, so that no seed lacks them."""
    if index >= 200 and index % 50 == 0:
        return random.randint(*((1100, MAX_ROWS) if index % 150 == 0 else (300, _FINE_ROWS)))
    return min(usual_rows(random), 3 + index // 8 + index**2 // 500)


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


def _table(random: Random, size: int, width: int) -> list[list[int]]:
    ranks: list[list[int]] = []
    for _ in range(width):
        ranks.append(_ranks(random, size, ranks))
    return ranks


def _sparse_table(random: Random, size: int, width: int) -> list[list[int]]:
    """Only the last column and two others vary, so that no early one can stand in for it."""
    varying = {width - 1, *random.sample(range(width), 2)}
    return [_ranks(random, size, []) if j in varying else [1] * size for j in range(width)]


def _long_table(random: Random, size: int) -> list[list[int]]:
    """One value that most rows share, a few values, and more values than a byte can number."""
    common = [random.choices(range(4), [1, 60, 1, 1], k=size), random.choices(range(6), k=size)]
    fine = [random.sample(range(size), size)] * (size <= _FINE_ROWS)
    return random.sample([*common, *fine], 2)


def _labels(random: Random, ranks: Sequence[list[int]], classes: int) -> list[int]:
    """Noise; or XOR, which alternates along one column; or a noisy step."""
    shape = random.choices(["noise", "xor", "step"], [6, 1, 2])[0]
    if shape == "xor" and len(ranks[0]) <= SMALL_ROWS:
        return [sum(row[:2]) % 2 for row in zip(*ranks, strict=True)]
    noise = [random.randrange(classes) for _ in ranks[0]]
    if shape == "noise":
        return noise
    step = random.choice(column := random.choice(ranks))
    pairs = zip(column, noise, strict=True)
    return [label if random.random() > 0.7 else int(rank > step) for rank, label in pairs]


def _lopsided_labels(random: Random, size: int, classes: int) -> list[int]:
    """All but a few rows are of one class. The last is not: it is the first to be forgotten."""
    labels = [common := random.randrange(classes)] * size
    for row in [size - 1, *random.sample(range(size), min(random.randint(4, 20), size))]:
        labels[row] = (common + random.randrange(1, classes)) % classes
    return labels


def _ranks_and_labels(
    random: Random, size: int, features: Collection[str], width: int | None, listed: bool
) -> tuple[list[list[int]], list[int]]:
    classes = random.choice([2, 2, 2, 2, 3, 3, 4, 6]) if "multiclass" in features else 2
    if size > LONG_ROWS:
        ranks = _table(random, size, width) if width else _long_table(random, size)
        return ranks, _lopsided_labels(random, size, classes)
    if "wide" in features and "oblique" not in features and not width and size <= SMALL_ROWS:
        is_sparse = listed or random.random() < 0.7
        ranks = (_sparse_table if is_sparse else _table)(random, size, random.choice(_WIDTHS))
    else:
        widths = [1, 1, 2, 2, 2, 3, 3, 4] if size <= SMALL_ROWS else [1, 2]
        ranks = _table(random, size, width or random.choice(widths))
    return ranks, _labels(random, ranks, classes)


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


# How often a feature that the learner supports is used, so that most inputs use few.
_RATES = {"nominal": 0.6, "missing": 0.4, "weights": 0.4, "zero_weights": 0.3, "extremes": 0.25}
_RATES["wide"] = 0.04


def random_case(
    random: Random, supports: Collection[str], dialect: Dialect, size: int, *, listed: bool = False
) -> Case:
    """An input within what a learner `supports`. If `listed`, one with few legal trees.  [KIT-2]"""
    features = {f for f in FEATURES if f in supports and random.random() >= 1 - _RATES.get(f, 1)}
    if size > LONG_ROWS and random.random() < 0.7:  # so few that no limit or weight may hide them
        supports = features = features & {"numeric", "multiclass", "oblique"}
    ranks, labels = _ranks_and_labels(random, size, features, fixed_width(dialect), listed)
    columns = [_column(random, column, features) for column in ranks]
    weights = _weights(random, size, features, listed) if "weights" in features else None
    case = Case(list(zip(*columns, strict=True)), labels, weights)
    return replace(case, options=random_options(random, supports, case, dialect))


def fixed_width(dialect: Dialect) -> int | None:
    """The number of columns, if the dialect's own normals settle it."""
    return next((f.width for f in dialect.directions if hasattr(f, "width")), None)
