"""Tables of random shapes, for each kind of table that has a speed target."""

import math
import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from sklearn.datasets import make_classification


class Kind(NamedTuple):
    """A kind of table. Its targets are multiples of scikit-learn's time to fit."""

    title: str
    fit: float
    audit: float
    draw: Callable  # from a `random.Random` to X, y and a remark


def between(source, low, high):
    """A whole number whose logarithm is uniform."""
    return round(math.exp(source.uniform(math.log(low), math.log(high))))


def clusters(source, rows, columns, classes=2, noise=0.01):
    """Two Gaussian clusters a class, in single precision so that scikit-learn loses no digit."""
    least = math.ceil(math.log2(2 * classes))
    informative = source.randint(least, max(least, min(columns, 10)))
    X, y = make_classification(
        rows,
        columns,
        n_informative=informative,
        n_redundant=min(2, columns - informative),
        n_classes=classes,
        flip_y=noise,
        random_state=source.getrandbits(32),
    )
    return X.astype(np.float32).astype(float), y


def tall(source):
    return *clusters(source, between(source, 100_000, 200_000), between(source, 10, 30)), ""


def wide(source):
    return *clusters(source, between(source, 1_000, 30_000), between(source, 15, 80)), ""


def narrow_or_noisy(source):
    noise = source.choice([0.01, 0.3, 1])
    columns = source.randint(3, 8 if noise == 0.01 else 14)
    table = clusters(source, between(source, 1_000, 20_000), columns, noise=noise)
    return *table, f", {noise:.0%} of labels random"


def many_classes(source):
    rows, columns = between(source, 1_000, 20_000), between(source, 5, 40)
    return *clusters(source, rows, columns, source.randint(3, 10)), ""


def few_values(source):
    rows, columns = between(source, 1_000, 20_000), between(source, 8, 60)
    X, y = clusters(source, rows, columns, between(source, 2, 26))
    values = between(source, 2, 100)
    low, high = np.quantile(X, [0.01, 0.99], axis=0)
    X = np.floor((X - low) / (high - low) * values).clip(0, values - 1)
    return X, y, f", {values} values"


KINDS = {
    "tall": Kind("two classes, 100,000 rows or more", 1, 4, tall),
    "wide": Kind("two classes, 15 columns or more", 2, 4, wide),
    "narrow": Kind("two classes, narrow or noisy", 3, 8, narrow_or_noisy),
    "classes": Kind("3 to 10 classes", 5, 8, many_classes),
    "values": Kind("up to 100 values a column", 6, 15, few_values),
}


def tables(kind, seed, count):
    """Each table's description, X and y. A table depends only on the kind, seed and its number."""
    for number in range(count):
        X, y, remark = KINDS[kind].draw(random.Random(f"{kind} {seed} {number}"))
        yield f"{len(y):,} × {X.shape[1]}, {len(set(y))} classes{remark}", X, y
