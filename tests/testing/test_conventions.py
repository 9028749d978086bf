"""A learner that follows another convention fails, and is told which."""

import math
import statistics

import pytest

from exactree.testing import check_learner
from tests.testing import zoo
from tests.testing.learners import Cart

pytestmark = pytest.mark.clause("KIT-18")


class TwoClasses(Cart):
    def counts(self, rows):
        return [sum(self.w[r] for r in rows if self.y[r] == label) for label in (0, 1)]

    def figures(self, node):
        return {}

    def impurity(self, counts):
        return super().impurity(counts) if any(counts) else 0


class EntropyWithGain(zoo.EntropyInPlaceOfGini):
    def is_worthwhile(self, node, best):
        return Cart.gain(self, node, best.parts) > 1e-12

    def figures(self, node):
        return {}


class ImputesTheMedian(Cart):
    def value(self, row, feature):
        known = [other[feature] for other in self.X if not math.isnan(other[feature])]
        return statistics.median(known) if math.isnan(row[feature]) else row[feature]

    def prune(self, node):
        if node.children:
            node.missing = int(self.value([math.nan] * 70, node.feature) > node.threshold)
        node.children = list(map(self.prune, node.children))
        return node


class CountsIdleRows(Cart):
    def number(self, weight):
        return weight or 1e-40

    def figures(self, node):
        return {}


PLAIN = ["extremes", "weights", "missing"]
CONVENTIONAL = [
    (zoo.StopsAtZeroGain(), PLAIN, {"zero_gain": False}),
    (TwoClasses(), PLAIN, {"without": ["multiclass"]}),
    (EntropyWithGain(), PLAIN, {"zero_gain": False, "criterion": "entropy"}),
    (zoo.GapBelowTolerance(), ["weights"], {"min_gap": 1e-7}),
    (ImputesTheMedian(), ["extremes", "weights"], {"impute": "median"}),
    (CountsIdleRows(), ["extremes", "missing"], {"zero_weights_count": True}),
]


@pytest.mark.parametrize(
    ("learner", "without", "conventions"),
    [CONVENTIONAL[0], *(pytest.param(*c, marks=pytest.mark.thorough) for c in CONVENTIONAL[1:])],
)
def test_the_convention_is_named_and_fails_until_it_is_stated(learner, without, conventions):
    examples = 20 if learner is CONVENTIONAL[0][0] else 300
    result = check_learner(learner, without=without, examples=examples, must_pass=False)
    assert (result.ok, result.conventions) == (False, conventions)
    assert f"conforms with {next(iter(result.conventions))}=" in str(result)
    stated = conventions | {"without": without + conventions.get("without", [])}
    assert check_learner(learner, examples=examples, **stated).ok


def test_no_convention_is_named_for_a_mistake():
    result = check_learner(zoo.LastCutSkipped(), examples=30, must_pass=False)
    assert (result.ok, result.conventions) == (False, {})
