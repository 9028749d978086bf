"""The exact search of a nominal column's partitions."""

import pytest

import exactree as et
from exactree import partitions
from exactree.candidate import optimal
from exactree.criteria import GINI, Criterion
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.fast import FastSearch
from exactree.splits import Definition


def root_of(X, y):
    return Records.of(et.as_dataset(X, y))


@pytest.fixture
def spy(monkeypatch):
    def watch(owner, name):
        calls, real = [], getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a: calls.append(a) or real(*a))
        return calls

    return watch


@pytest.fixture
def scored(spy):
    return spy(Criterion, "rough")


@pytest.mark.clause("SPLIT-6")
def test_two_classes_score_only_the_ordered_partitions(scored, spy):
    # Eight values with five different shares: four cuts, in place of 127 partitions.
    ones = [0, 1, 1, 2, 3, 3, 3, 5]
    X, y = (
        [[f"v{v}"] for v in range(8) for _ in range(5)],
        [int(i < k) for k in ones for i in range(5)],
    )
    root, built = root_of(X, y), spy(partitions, "admissible")
    found = FastSearch.of(root).contenders([0], Dialect())
    assert (len(scored), len(built)) == (4, 1)
    assert found == optimal(Definition(root).contenders([0], Dialect()), GINI)


@pytest.mark.clause("SPLIT-6")
@pytest.mark.parametrize("values", ["abc", "abcd"])
def test_more_classes_score_each_partition_once_and_build_the_best(values, scored, spy):
    root = root_of(
        [[v] for v in "aaaabbc" + values[3:]], [0, 0, 0, 0, 1, 1, 2, 2][: len(values) + 4]
    )
    built = spy(partitions, "admissible")
    FastSearch.of(root).contenders([0], Dialect())
    assert (len(scored), len(built)) == (2 ** (len(values) - 1) - 1, 1)
