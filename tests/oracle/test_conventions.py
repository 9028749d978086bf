"""The ways in which correct learners differ, each as an option."""

import pytest

import exactree as et
from exactree.builder import build_tree, by_value, cut, leaf


def verdicts(sketch, X, y, weights=None, **options):
    """Without the last option, and with it."""
    tree = build_tree(sketch, X, y)
    *common, _ = options.items()
    return [et.audit(tree, X, y, weights, **given).verdict for given in (dict(common), options)]


@pytest.mark.clause("CONV-1")
def test_single_precision_sums():
    # In single precision 1 + 2^-30 is 1, so the two classes tie.
    found = verdicts(leaf(0), [[0], [0]], [0, 1], [1, 1 + 2**-30], single_precision=True)
    assert found == ["violates", "rounding"]
    assert verdicts(leaf(0), [[2**24], [2**24 + 1]], [0, 1], float32=True)[1] == "conforms"


@pytest.mark.clause("CONV-2")
def test_a_least_gap():
    X, y = [[2], [2.000000238]], [0, 1]
    assert verdicts(leaf(0), X, y, min_gap=2.4e-7) == ["violates", "conforms"]
    assert verdicts(cut(0, 2, leaf(0), leaf(1)), X, y, min_gap=2.4e-7) == ["conforms", "violates"]


@pytest.mark.clause("CONV-3")
@pytest.mark.parametrize(("impute", "side"), [("mean", 1), ("median", 0), ("zero", 0)])
def test_imputed_values(impute, side):
    # The mean is 4 and the median 1. The missing row is of the class that lies around its stand-in.
    X, y = [[1], [1], [1], [3], [14], [None]], [0, 0, 0, 1, 1, side]
    for missing, expected in [(side, "conforms"), (1 - side, "violates")]:
        stump = cut(0, 2, leaf(0), leaf(1), missing=missing)
        assert verdicts(stump, X, y, impute=impute)[1] == expected


@pytest.mark.clause("CONV-3")
def test_an_imputed_row_cannot_be_told_from_those_with_its_value():
    X, y = [["a"], ["a"], ["b"], [None]], [0, 0, 1, 1]
    stump = by_value(0, {"a": leaf(0), "b": leaf(1)}, missing=0)
    assert verdicts(stump, X, y, impute="mean") == ["violates", "conforms"]


@pytest.mark.clause("CONV-3")
def test_a_mean_that_floats_could_put_on_either_side_of_a_value_proves_nothing():
    X, y = [[0.1], [0.2], [0.3], [None]], [0, 0, 1, 1]  # in doubles the mean is just above 0.2
    stump = cut(0, 0.2, leaf(0), leaf(1), missing=1)
    assert verdicts(stump, X, y, impute="mean")[1] == "undecided"


@pytest.mark.clause("CONV-4")
def test_rows_of_weight_zero_that_count():
    X, y, weights = [[0], [1], [2], [3]], [0, 0, 1, 1], [1, 0, 0, 1]
    options = {"min_leaf": 2, "zero_weights_count": True}
    stump = cut(0, 1.5, leaf(0, rows=2, weight=1), leaf(1))
    assert verdicts(stump, X, y, weights, **options) == ["violates", "conforms"]
    assert verdicts(leaf(0), X, y, weights, **options) == ["conforms", "violates"]
