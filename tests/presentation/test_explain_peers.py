"""Under the peers' dialects the best score need not win, and the explanation says why."""

import pytest

import exactree as et
from exactree import datasets
from exactree.presentation import explain
from tests.presentation.samples import IRIS, WEATHER, cells, flowing, marks


@pytest.mark.clause("C45-5")
@pytest.mark.parametrize("dialect", ["c45", "j48"])
def test_the_best_ratio_loses_if_its_gain_is_below_average(dialect):
    # a has (3,0)|(7,10): gain 0.169, ratio 0.277. b has four (4,1) children: 0.278 and 0.139.
    X = list(zip("x" * 3 + "y" * 17, "ppppqqqqrs" + "pqrrrrssss", strict=True))
    root = explain(
        et.as_dataset(X, list("A" * 10 + "B" * 10), names=["a", "b"]), dialect=dialect
    ).node(0)
    assert cells(root, "a = x")[-2:] == ["0.27744", "below average"]
    assert cells(root, "b:")[-1] == "0.13904"
    assert marks(root) == {"b: p / q / r / s": "*"}
    assert "average gain of the valid offers is 0.22363" in flowing(root)


@pytest.mark.clause("C45-4")
def test_a_cut_pays_for_being_chosen():
    # Seven cuts of humidity leave two days on each side: 0.15184 − log₂7 / 14 = −0.04869.
    root = explain(datasets.load("weather-numeric"), dialect="c45").node(0)
    _, _, gain, cuts, net, *_, barred = cells(root, "humidity")
    assert (gain, cuts, net, barred) == ("0.15184", "7", "-0.04869", "no net gain")


@pytest.mark.clause("MISS-3")
def test_a_missing_value_is_shared_among_the_leaves():
    text = flowing(explain(WEATHER, dialect="c45").record([None, "hot", "high", "false"]))
    assert "2 5/14 3 no" in text
    assert "shares of 9/14 for yes, 5/14 for no" in text


@pytest.mark.clause("MISS-4")
def test_a_surrogate_stands_in():
    text = flowing(explain(IRIS, dialect="rpart").record([5.0, 3.4, None, 0.2]))
    assert "the surrogate petal_width < 0.8 decides, and it goes to node 1" in text


@pytest.mark.clause("RPART-7")
def test_complexities_are_rparts():
    # printcp shows 0.50 and 0.44 of the root's 100 errors.
    text = flowing(explain(IRIS, dialect="rpart").pruning())
    assert "0 50 kept 2 44 kept 3 0 cut" in text


@pytest.mark.clause("C45-8")
def test_nodes_keep_their_numbers_after_a_collapse():
    # Under p, b leaves a majority of A on both sides. Under q it is perfect.
    rows = ["pxA"] * 9 + ["pyA"] * 6 + ["pyB"] * 2 + ["qxB"] * 12 + ["qyA"] * 3
    explanation = explain([list(row[:2]) for row in rows], [row[2] for row in rows], dialect="c45")
    text = flowing(explanation.pruning())
    assert "Pruning node 1: x0 = p == As a leaf it would predict A for [15, 2]" in text
    assert "Pruning node 4: x0 = q == As a leaf it would predict B for [3, 12]" in text
