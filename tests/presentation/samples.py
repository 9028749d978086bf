"""Tables, and readers of the output, that the presentation tests share."""

import math
import random
import re

import pytest

import exactree as et
from exactree import datasets

LOAN, WEATHER, IRIS = map(datasets.load, ["loan", "weather", "iris"])

AWKWARD = ["<b>", 'a"b', "$x$", "=1+1", "a|b`c", "x\\n&amp;", "</script>", "_{}*y*", "年收入"]


def noisy(rows=600):
    """The side of x + y = 1, with 15% of the labels changed."""
    source = random.Random(1)
    X = [[round(source.random(), 2), round(source.random(), 2)] for _ in range(rows)]
    y = ["above" if (a + b > 1) != (source.random() < 0.15) else "below" for a, b in X]
    return et.as_dataset(X, y, names=["x", "y"])


def mixed(seed, *, missing=0.0, rows=40):
    """Two numeric columns, a nominal and an ordinal one, and three classes at random."""
    source = random.Random(seed)
    draws = [range(6), [0.5, 1.5, 2.25, 7], "pqrs", ["low", "mid", "high"]]
    X = [
        [None if source.random() < missing else source.choice(d) for d in draws]
        for _ in range(rows)
    ]
    y = [source.choice("ABC") for _ in X]
    return et.as_dataset(X, y, names=list("abcd"), ordinal={"d": draws[3]})


def named(name):
    """A table whose tree shows one name as a column, a value, a class and the target."""
    X = [[1, 1, name], [2, 3, name], [3, 1, name], [4, 4, name], [1, 2, "other"], [2, 2, "other"]]
    data = et.as_dataset(X, [name, name, "no", "no", "no", "no"], names=[name, "z", "kind"])
    return et.Dataset(data.table, data.classes, data.labels, name)


def chain(depth):
    """Alternating labels, which give a tree of this depth."""
    return et.as_dataset([[x] for x in range(depth + 1)], ["AB"[x % 2] for x in range(depth + 1)])


def cells(document, start):
    """The cells of the first table row whose test begins with `start`, without its mark."""
    line = next(line for line in str(document).splitlines() if line[3:].startswith(start))
    return re.split(r"\s{2,}", line[3:])


def marks(document):
    """The marked tests of a document's tables."""
    return {test: mark for mark, test in re.findall(r"^([*=])  (.+?)  ", str(document), re.M)}


def flowing(document):
    return " ".join(str(document).split())


def assert_true_arithmetic(text):
    """Work out each side of each formula. A tree's listing, which has counts, is none."""
    blocks = [b for b in text.replace("\n        ", " ").split("\n\n") if "[" not in b]
    lines = re.findall(r"^    [A-Za-z][a-z\d ]* [=~] [^,\n]*$", "\n".join(blocks), re.M)
    assert lines
    for line in lines:
        _, *sides = re.split(" [=~] ", line)
        values = [eval(side.replace("^", "**"), vars(math).copy()) for side in sides]
        assert values == pytest.approx([values[-1]] * len(values), rel=2e-3, abs=3e-5), line
