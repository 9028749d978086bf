import json
from collections import Counter
from fractions import Fraction as F

import pytest

import exactree as et
from exactree import datasets
from exactree.data.sampling import bootstrap, holdout, k_fold
from exactree.errors import OptionError
from exactree.evaluation import accuracy_interval, bootstrap_632, confusion

IRIS = datasets.load("iris")


@pytest.mark.clause("EVAL-1", "EVAL-2")
def test_the_confusion_matrix_is_by_weight():
    tree = et.fit([[0], [1]], ["a", "b"])
    result = confusion(tree, [[0], [0], [1], [1]], list("abbb"), [1, 0.5, 1, 2.5])
    assert (result.matrix, result.error) == (((1, 0), (0.5, 3.5)), F(1, 10))


@pytest.mark.clause("EVAL-3")
def test_a_holdout_is_stratified():
    training, testing = holdout(IRIS, F(1, 5), seed=1)
    assert sorted(training + testing) == list(range(150))
    assert Counter(IRIS.take(testing).labels) == {0: 10, 1: 10, 2: 10}
    assert holdout(IRIS, F(1, 5), seed=2) != (training, testing)


@pytest.mark.clause("EVAL-4")
def test_folds_partition_the_rows_and_each_class():
    divisions = list(k_fold(IRIS, 7, seed=0, repeats=2))
    for repeat in (divisions[:7], divisions[7:]):
        assert sorted(row for _, testing in repeat for row in testing) == list(range(150))
    for training, testing in divisions:
        assert sorted(training + testing) == list(range(150))
        assert len(testing) in {21, 22}
        assert set(Counter(IRIS.take(testing).labels).values()) <= {7, 8}
    assert divisions[0] != divisions[7]


@pytest.mark.clause("EVAL-4", "EVAL-1")
def test_leaving_one_out_of_balanced_classes_misleads_a_majority_vote():
    result = et.evaluate([[0]] * 6, [0, 1] * 3, folds=6)
    assert (result.accuracy, result.training.error) == (0, F(1, 2))
    assert result.interval == accuracy_interval(0, 6)
    assert "estimated generalisation error  1.0000 = 1" in str(result)
    assert json.loads(result.to_json())["confusion"] == [["0", "3"], ["3", "0"]]


@pytest.mark.clause("EVAL-5")
def test_the_bootstrap():
    assert bootstrap_632([F(1), F(1)], F(1)) == 1
    assert bootstrap_632([F(1, 4), F(3, 4)], F(1)) == F(684, 1000)
    shares = [len(set(drawn)) / 150 for drawn, _ in bootstrap(IRIS, 200, seed=0)]
    assert sum(shares) / 200 == pytest.approx(1 - (1 - 1 / 150) ** 150, abs=0.005)
    # Of two rows, a sample that leaves one out has only the other class, and is always wrong.
    assert et.evaluate([[0], [1]], [0, 1], method="bootstrap", samples=20).accuracy == F(368, 1000)


@pytest.mark.clause("EVAL-6")
@pytest.mark.parametrize(
    ("n", "limits"),
    [
        (20, [0.58398, 0.91934]),
        (50, [0.66963, 0.88756]),
        (100, [0.71117, 0.86663]),
        (500, [0.76271, 0.83271]),
        (1000, [0.77408, 0.82362]),
        (5000, [0.78868, 0.81086]),
    ],
)
def test_the_interval_at_accuracy_four_fifths(n, limits):
    assert [round(limit, 5) for limit in accuracy_interval(0.8, n)] == limits


@pytest.mark.clause("EVAL-7")
@pytest.mark.parametrize("method", ["cv", "holdout", "bootstrap"])
def test_the_seed_decides_and_the_row_order_does_not(method):
    def run(data, seed):
        return et.evaluate(data, method=method, samples=5, seed=seed, max_depth=2)

    assert run(IRIS, 3) == run(IRIS.take(range(149, -1, -1)), 3)
    assert len({run(IRIS, seed).accuracies for seed in range(4)}) > 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"folds": 151}, "151 folds need as many rows"),
        ({"folds": 1}, "at least 2"),
        ({"level": 1}, "level must be"),
        ({"method": "jackknife"}, "one of cv, holdout, bootstrap"),
        ({"method": "holdout", "test_share": 0.001}, "leaves one part empty"),
        ({"method": "bootstrap", "weights": [1] + [0] * 149}, "two rows or more"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(OptionError, match=message):
        et.evaluate(IRIS, **settings)
