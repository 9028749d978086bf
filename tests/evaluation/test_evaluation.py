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


ALIKE = [[0]] * 8, [0, 1] * 4  # every tree is one leaf


@pytest.mark.clause("EVAL-3", "EVAL-4")
@pytest.mark.parametrize("settings", [{"folds": 2}, {"method": "holdout", "test_share": 0.5}])
def test_only_stratified_halves_are_sure_to_be_balanced(settings):
    def accuracies(**more):
        return {et.evaluate(*ALIKE, seed=seed, **settings, **more).accuracy for seed in range(8)}

    assert accuracies() == {F(1, 2)}
    assert min(accuracies(stratified=False)) < F(1, 2)


@pytest.mark.clause("EVAL-4", "EVAL-6")
def test_repeats_add_tests_but_no_records_and_each_test_is_announced():
    events = []
    result = et.evaluate(*ALIKE, folds=2, repeats=3, level=0.5, observer=events.append)
    assert [event.accuracy for event in events] == list(result.accuracies) == [F(1, 2)] * 6
    # At acc = 1/2 the limits are 1/2 ± z/(2√(N + z²)), and z = 0.67449 leaves a quarter above it.
    assert result.interval == pytest.approx((0.5 - 0.11598, 0.5 + 0.11598), abs=1e-5)


@pytest.mark.clause("EVAL-5")
def test_the_bootstrap_weighs_the_accuracy_on_all_rows():
    assert bootstrap_632([F(1, 4)], F(1, 2)) == F(158 + 184, 1000)


@pytest.mark.clause("EVAL-6")
def test_one_record_has_an_interval():
    assert accuracy_interval(1, 1) == pytest.approx((1 / (1 + 1.959964**2), 1))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"folds": 2}, "stratified 2-fold cross-validation"),
        ({"folds": 2, "repeats": 2, "stratified": False}, "2-fold cross-validation, 2 times"),
        ({"method": "holdout", "test_share": 0.25}, "stratified holdout of 2 rows"),
        ({"method": "bootstrap", "samples": 1}, ".632 bootstrap, 1 sample"),
        ({"method": "bootstrap", "samples": 2}, ".632 bootstrap, 2 samples"),
    ],
)
def test_an_evaluation_names_its_method(settings, words):
    assert et.evaluate(*ALIKE, seed=3, **settings).method == f"{words}, seed 3"


@pytest.mark.parametrize(
    ("name", "value", "method"),
    [
        ("method", "jackknife", None),
        ("folds", 1, "cv"),
        ("repeats", 0, "cv"),
        ("level", 1.5, "bootstrap"),
        ("test_share", 1.5, "holdout"),
        ("samples", 0, "bootstrap"),
    ],
)
def test_a_refusal_names_the_setting(name, value, method):
    with pytest.raises(OptionError, match=f"^{name} must be"):
        et.evaluate(*ALIKE, **{"method": method, name: value})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((1.5, 10), "accuracy must be"),
        ((0.5, 0), "records must be"),
        ((0.5, 10, 1.5), "level must be"),
        ((0.5, 10, 1 - F(1, 10**400)), "the confidence is too close to 0 or 1"),
    ],
)
def test_an_interval_refuses_what_has_none(arguments, message):
    with pytest.raises(OptionError, match=f"^{message}"):
        accuracy_interval(*arguments)
