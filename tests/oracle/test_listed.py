"""The search of ties against pruning every legal tree, on rows with weights and missing values."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

import exactree as et
from exactree.data import Records
from exactree.errors import CapacityError
from exactree.oracle.pruned.trial import differences
from exactree.testing import legal_trees
from exactree.tree import Branch

pytestmark = pytest.mark.clause("AUD-9", "TIED-2", "TIED-3", "TIED-5")

SMALL = {"min_split": 2, "min_leaf": 1}
# A dialect with its pruning, and the changes that prune it less.
SETTINGS = [
    ("cart", {"alpha": 0.043}, {"alpha": 0.011}),
    ("cart", {"penalty": 0.45}, {"penalty": 0.1}),
    ("id3", {"alpha": 0.07, "risk": "impurity"}, {"alpha": 0.02}),
    ("id3", {"bound": "wilson", "raising": False}, {"confidence": 0.45}),
    ("sklearn", {"alpha": 0.037}, {"alpha": 0.011}),
    ("c45", {}, {"confidence": 0.45}),
    ("j48", {}, {"confidence": 0.45}),
    ("j48", {"raising": False}, {"confidence": 0.45}),
    ("rpart", SMALL | {"cp": 0.09}, {"cp": 0.01}),
]


def table(source, size):
    gaps, weights = source.choice([(0.15, [1]), (0, [1, 2, 0.5]), (0.15, [1, 2, 0.5])])
    X = [[source.randrange(4) for _ in range(2)] for _ in range(size)]
    y = [source.randrange(3) if source.random() < 0.3 else (a > 1) + (b > 0) for a, b in X]
    X = [[None if source.random() < gaps and (x or row[0]) else x for x in row] for row in X]
    return et.as_dataset(X, y, source.choices(weights, k=size))


def judged(seed):
    """For legal trees, trees that were pruned less, and cuts of both: the truth and the verdict."""
    source = random.Random(seed)
    name, options, milder = SETTINGS[seed % len(SETTINGS)]
    data = table(
        source, source.randint(18, 26) if name in ("c45", "j48") else source.randint(9, 13)
    )
    legal = legal_trees(data, dialect=name, **options)
    starts = [
        source.choice(legal),
        source.choice(legal_trees(data, dialect=name, **options | milder)),
    ]
    cuts = [
        tree.cut_at({index})
        for tree in starts
        for index, node in enumerate(tree.nodes)
        if isinstance(node, Branch)
    ]
    root = Records.of(legal[0].preprocessing.prepare(data))
    for tree in starts + source.sample(cuts, min(len(cuts), 4)):
        is_legal = any(not differences(tree.nested(), each.nested(), root) for each in legal)
        yield is_legal, et.audit(replace(tree, recipe=legal[0].recipe), data).verdict.value


@pytest.mark.parametrize("seeds", [9, pytest.param(450, marks=pytest.mark.thorough)])
def test_the_audit_passes_just_the_listed_trees(seeds):
    """Under c45, a child whose fractions of rows weigh exactly the limit may go either way."""
    outcomes = Counter()
    for seed in range(seeds):
        with suppress(CapacityError):
            found = list(judged(seed))
            is_c45 = SETTINGS[seed % len(SETTINGS)][0] == "c45"
            allowed = {(True, "conforms"), (False, "violates"), *[(False, "rounding")] * is_c45}
            assert set(found) <= allowed, seed
            outcomes.update(found)
    assert min(outcomes[True, "conforms"], outcomes[False, "violates"]) >= seeds
    assert outcomes[False, "rounding"] <= outcomes[False, "violates"] / 100
