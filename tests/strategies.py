"""Small tables for property tests. They come from a drawn seed, which is quick and varied."""

import random

from hypothesis import strategies as st

import exactree as et

CRITERIA = ["gini", "entropy", "error", "gain_ratio"]
seeds = st.integers(0, 2**32).map(random.Random)


def numeric_rows(source, *, missing=True, most_rows=24):
    size, width = source.randint(2, most_rows), source.randint(1, 4)
    values = source.choice([[0, 1], [0, 1, 2], [-1.5, 0.1, 0.2, 0.3, 7], range(40)])
    gaps = source.choice([0, 0, 0.25]) if missing else 0
    X = [
        [None if source.random() < gaps else source.choice(values) for _ in range(width)]
        for _ in range(size)
    ]
    classes = source.choice([2, 2, 3, 5])
    return X, [source.randrange(classes) for _ in X]


def some_weights(source, size, kinds=("none", "whole", "decimal", "long", "wide")):
    draw = {
        "none": None,
        "whole": lambda: source.randint(0, 3),
        "decimal": lambda: source.choice([0.1, 0.7, 1.1]),
        "long": lambda: source.random() * 10 ** source.randint(-3, 3),
        "wide": lambda: source.choice([1e-30, 1, 1e16]),
    }[source.choice(kinds)]
    return draw and [1, *(draw() for _ in range(size - 1))]


def mixed_data(source):
    """Numeric, nominal and ordinal columns, with weights and missing values."""
    X, y = numeric_rows(source)
    gaps, letters = source.choice([0, 0.2]), "abcdef"[: source.randint(2, 6)]
    for row in X:
        row[:0] = [None if source.random() < gaps else source.choice(letters) for _ in range(2)]
    weights = some_weights(source, len(y))
    return et.as_dataset(X, y, weights, nominal=[0], ordinal={1: letters[::-1]})


def some_options(source):
    choices = {
        "criterion": CRITERIA,
        "threshold_criterion": [None, None, None, "gini", "entropy"],
        "nominal_split": ["binary", "binary", "multiway", "one_vs_rest"],
        "ordinal_split": ["binary", "multiway", "intervals"],
        "max_depth": [None, None, 1, 3],
        "min_split": [None, None, 5],
        "min_leaf": [None, 2, 3],
        "min_leaf_share": [None, None, 0.2],
        "min_gain": [None, None, 0.05],
        "zero_gain": [True, False],
        "max_leaves": [None, None, 3, 6],
    }
    return {name: source.choice(values) for name, values in choices.items()}
