import random

import pytest

import exactree as et


@pytest.mark.clause("C45-9")
def test_an_empty_leaf_that_was_raised_keeps_its_label_and_passes():
    outvoted = 0
    for rng in map(random.Random, range(65, 90)):
        X = [[rng.choice("aabbbbcd"[: rng.randint(2, 8)]) for _ in range(4)] for _ in range(60)]
        y = [(row[0] == row[1]) + (rng.random() < 0.25) for row in X]
        tree = et.fit(X, y, dialect="c45")
        assert et.audit(tree, X, y).ok
        for child, parent in tree.parents.items():
            leaf, counts = tree.nodes[child], tree.nodes[parent].counts
            outvoted += not any(leaf.counts) and counts[leaf.label] < max(counts)
    assert outvoted
