"""The counterexample to each erratum of spec/errata.md, and the package on its right side."""

import math
from fractions import Fraction
from statistics import NormalDist, correlation

import pytest
import sympy

import exactree as et
from exactree import datasets
from exactree.criteria import (
    classification_error,
    entropy,
    gain,
    gain_ratio,
    gini,
    parent_of,
    split_information,
)
from exactree.data.sampling import bootstrap
from exactree.evaluation import accuracy_interval, bootstrap_632, confusion
from exactree.exact import log2
from exactree.geometry import AugmentedPlane, Plane, component, dot, length, projection
from exactree.hunt import Decision
from exactree.splits import binary_partitions
from exactree.two_stage import Pass
from proofs.examples import HALF, XOR, along_a_line, errors, points, root_test, to_places
from proofs.small import data_sets

clause = pytest.mark.clause


@clause("GEO-1")
def test_e1_the_threshold_changes_sign():
    """With w = (1) and threshold 1, equation (1) as printed gives x = −1, and (2) gives x = 1."""
    printed, plane = AugmentedPlane((1, 1)), Plane.of([1], 1)
    assert printed.residual([-1]) == plane.residual([1]) == 0
    assert printed.residual([1]) != 0
    assert plane.augmented().weights == (1, -1)


@clause("GEO-2")
def test_e2_two_vectors_are_called_unit():
    """The weights (3/5, 4/5) have length 1, but their normal has length 3/5."""
    printed = AugmentedPlane((Fraction(3, 5), Fraction(4, 5)))
    assert length(printed.weights) == 1
    assert length(printed.plane().normal) == Fraction(3, 5)
    assert printed.plane().normalised().normal == (1,)


@clause("GEO-3")
def test_e3_one_weight_is_not_oblique():
    """w = (1, 0) has a weight that is not zero, and is perpendicular to an axis."""
    assert not Plane.of([1, 0], 1).is_oblique
    assert Plane.of([1, 1], 1).is_oblique


@clause("GEO-6")
def test_e4_proposition_1_needs_a_unit_normal():
    """The plane 2x = 2 meets its normal axis at 1, not at its threshold 2."""
    plane = Plane.of([2], 2)
    assert plane.crossing() == (1,)
    assert plane.normalised().threshold == 1 != plane.threshold


@clause("GEO-5", "GEO-6")
def test_e5_the_proof_needs_a_point_on_the_plane():
    """For the plane x = 1, the point 0 projects to 0, not to the crossing. With a′ = (w·a)w, the
    sides of equation (3) differ by (w·a)(‖w‖² − 1), for all a and w in two dimensions."""
    plane = Plane.of([1], 1)
    assert projection([0], plane.normal) == (0,) != plane.crossing()
    a, w = sympy.symbols("a:2"), sympy.symbols("w:2")
    printed = [component(a, w) * weight for weight in w]
    assert sympy.expand(component(printed, w) - component(a, w) - dot(w, a) * (dot(w, w) - 1)) == 0


@clause("TWO-7", "PRUNE-1")
def test_e6_training_error_never_favours_the_leaf():
    """On no column of up to 5 rows and 2 classes has the root, as a leaf, fewer training errors
    than its tree. A useless split only ties, and is pruned because ties prune."""
    for X, y, _ in data_sets(5, [range(3)], 2):
        data = et.as_dataset(X, y)
        assert errors(et.fit(data, max_depth=0), data) >= errors(et.fit(data), data)
    useless = et.as_dataset([[0], [0], [1], [1]], list("ABAB"))
    assert et.fit(useless).leaf_count == 2
    assert et.fit(useless, prune="pessimistic", penalty=0).leaf_count == 1


@clause("TWO-2")
def test_e7_the_terms_as_we_read_them():
    """Read as *normal*, the "standard" vector is perpendicular to the plane. Read as ICA, the
    second method supplies normals, and here they separate two slanted rows of points at once."""
    plane = Plane.of([1, 2], 2)
    assert plane.residual([2, 0]) == plane.residual([0, 1]) == dot(plane.normal, [2, -1]) == 0
    rows = points({(x, x + side): "AB"[side] for x in range(8) for side in (0, 1)})
    assert et.fit(rows, directions=["ica"]).leaf_count == 2 < et.fit(rows).leaf_count


@clause("TWO-1", "TWO-5", "HUNT-1")
def test_e8_the_reconstructed_steps():
    """The figures are missing, so nothing contradicts them. A run shows our order: the normals and
    then the split at each node, from the root down, and pruning after all growth."""
    events = []
    et.fit(along_a_line("AABB"), prune="pessimistic", observer=events.append)
    steps = [event for event in events if isinstance(event, Decision | Pass)]
    assert [type(step) for step in steps] == [Decision, Decision, Decision, Pass]
    assert [step.depth for step in steps[:3]] == [0, 1, 1]
    assert steps[0].split.feature in steps[0].normals


@clause("GEO-4")
def test_e9_the_damaged_sign_is_at_most():
    """Only 1 ≤ i ≤ n gives the first and the last coordinate their part in a component."""
    assert [component((3, 4, 5), axis) for axis in ((1, 0, 0), (0, 0, 1))] == [3, 5]


@clause("HUNT-3", "HUNT-4")
def test_e10_two_stopping_rules_are_merged():
    """The parent's majority would give child a two errors, and its own gives one. The parent's is
    right for the empty child c."""
    data = et.as_dataset([["a"], ["a"], ["a"], ["b"], ["b"]], list("++---"))
    tree = et.fit(data, dialect="hunt")
    assert et.fit(data, max_depth=0).predict([["a"]]) == ["-"]
    assert (tree.predict([["a"]]), errors(tree, data)) == (["+"], 1)
    declared = et.as_dataset([["a"], ["a"], ["b"]], list("--+"), ordinal={0: "abc"})
    tree = et.fit(declared, dialect="hunt")
    assert (tree.nodes[3].counts, tree.predict([["c"]])) == ((0, 0), ["-"])


@clause("HUNT-4", "HUNT-5")
def test_e11_identical_records():
    """(0, A) and (0, B) cannot be split, and their classes tie. Records that agree on only one
    attribute can be."""
    tree = et.fit([[0], [0]], ["B", "A"])
    assert (tree.leaf_count, tree.predict([[0]])) == (1, ["A"])
    assert et.fit([[0, 0], [0, 1]], ["B", "A"]).leaf_count == 2


@clause("SPLIT-2")
def test_e12_k_counts_values():
    """One attribute of three values has 3 binary splits, not 2⁰ − 1 = 0."""
    assert len(list(binary_partitions((0, 1, 2)))) == 3


@clause("IMP-1", "IMP-2", "IMP-3")
def test_e13_the_ranges_assume_two_classes():
    """The counts (1,1,1) have entropy log₂ 3 > 1, and Gini and error 2/3 > 1/2."""
    assert entropy((1, 1, 1)) == log2(3) > 1
    assert gini((1, 1, 1)) == classification_error((1, 1, 1)) == Fraction(2, 3)
    assert gain([(1, 0), (0, 1), (0, 0)], gini) == gain([(1, 0), (0, 1)], gini)


@clause("GAIN-2", "GAIN-3")
def test_e14_split_information_sums_over_branches():
    """(1,0)|(1,0)|(0,1) has the gain ratio 0.579. Summed over classes, as printed, it has 1."""
    table = [(1, 0), (1, 0), (0, 1)]
    assert to_places(gain_ratio(table)) == 0.579
    assert gain(table, entropy) / entropy(parent_of(table)) == 1
    with pytest.raises(ValueError, match="0/0"):
        et.compare_splits([(1, 1), (0, 0)], table, criterion="gain_ratio")


@clause("GAIN-2", "REM-1")
def test_e15_more_branches_can_have_less_split_information():
    """Sizes 7, 1, 1 give 0.986, and 5, 4 give 0.991. On the weather data, an identifier has the
    ratio 0.247 and still beats outlook's 0.156."""
    assert to_places(split_information([[7], [1], [1]])) == 0.986
    assert to_places(split_information([[5], [4]])) == 0.991
    weather = datasets.load("weather")
    by_identifier = [(label, 1 - label) for label in weather.labels]
    by_outlook = et.fit(weather, dialect="id3", max_depth=1).nodes[1:]
    assert to_places(gain_ratio(by_identifier)) == 0.247
    assert to_places(gain_ratio([leaf.counts for leaf in by_outlook])) == 0.156


@clause("REM-5")
def test_e16_a_redundant_attribute_changes_predictions():
    """With y = x², the tied cuts x ≤ 1 and y ≤ 2 disagree on (1.2, 1.44). An attribute with
    correlation 0.995 turns four leaves into two, and mends a wrong prediction at (7, 7)."""
    by_x, by_y = et.fit([[0, 0], [2, 4]], ["A", "B"]), et.fit([[0, 0], [4, 2]], ["A", "B"])
    assert (root_test(by_x), root_test(by_y)) == ((0, 1), (0, 2))
    assert (by_x.predict([[1.2, 1.44]]), by_y.predict([[1.44, 1.2]])) == (["B"], ["A"])
    x, y, classes = [0, 10, 11, 21], [0, 11, 10, 21], list("ABAB")
    alone, both = (
        et.fit([[value] for value in x], classes),
        et.fit(list(zip(x, y, strict=True)), classes),
    )
    assert classes == ["A" if value <= 10.5 else "B" for value in y]
    assert to_places(correlation(x, y)) == 0.995
    assert (alone.leaf_count, both.leaf_count) == (4, 2)
    assert (alone.predict([[7]]), both.predict([[7, 7]])) == (["B"], ["A"])


@clause("PRUNE-2")
def test_e17_the_penalty_claims_are_for_one_binary_split():
    """At Ω = 1/2, removing one error keeps a two-way split, but not a three- or four-way one; at
    Ω = 1 it keeps none. XOR's first split removes no error, yet its whole tree is kept."""

    def leaves(labels, penalty):
        X = [[f"v{i}"] for i in range(len(labels))]
        return et.fit(
            X, list(labels), dialect="hunt", prune="pessimistic", penalty=penalty
        ).leaf_count

    assert [leaves(labels, HALF) for labels in ("AB", "AAB", "AAAB")] == [2, 1, 1]
    assert leaves("AB", 1) == 1
    assert errors(et.fit(XOR, max_depth=1), XOR) == errors(et.fit(XOR, max_depth=0), XOR)
    assert et.fit(XOR, prune="pessimistic", penalty=HALF).leaf_count == 4


@clause("PRUNE-3")
def test_e18_post_pruning_can_do_worse():
    """Where A has chance 0.6 everywhere and the sample happens to be XOR, stopping at zero gain
    errs 40% of the time, and post-pruning 50%."""
    cells = [[a, b] for a in (0, 1) for b in (0, 1)]
    population = cells * 2, list("AAAABBBB"), [0.6] * 4 + [0.4] * 4
    assert confusion(et.fit(XOR, zero_gain=False), *population).error == Fraction(2, 5)
    assert confusion(et.fit(XOR, prune="pessimistic"), *population).error == HALF


@clause("EVAL-5")
def test_e19_epsilon_is_an_accuracy():
    """Read as an error rate, εᵢ scores a perfect classifier 0.368. A memoriser of random labels
    gets 0.684, where the truth is 1/2. Of two rows, every sample that is used leaves one out."""
    assert bootstrap_632([0], 1) == Fraction(368, 1000)
    assert bootstrap_632([1], 1) == 1
    assert bootstrap_632([HALF], 1) == Fraction(684, 1000)
    assert [len(out) for _, out in bootstrap(along_a_line("AB"), 20, seed=0)] == [1] * 20


@clause("EVAL-6")
def test_e20_accuracy_is_not_binomial():
    """On two records the accuracy can be 1/2, and a binomial variable is a whole number."""
    data = along_a_line("AB")
    assert confusion(et.fit(data, max_depth=0), data).accuracy == HALF


@clause("EVAL-6")
def test_e21_the_quantiles():
    """As printed, the two limits at α = 0.05 are equal under either convention. Corrected, the
    interval covers p = 0.8 with chance 0.9405 for N = 100 and 0.8 for N = 1, not 0.95."""
    lower_tail = NormalDist().inv_cdf
    for quantile, limit in ((lower_tail, 1.96), (lambda tail: lower_tail(1 - tail), -1.96)):
        assert to_places(-quantile(0.025)) == to_places(quantile(0.975)) == limit

    def coverage(n, p=Fraction(4, 5)):
        intervals = [accuracy_interval(Fraction(x, n), n) for x in range(n + 1)]
        covering = [x for x, (low, high) in enumerate(intervals) if low <= p <= high]
        return sum(math.comb(n, x) * p**x * (1 - p) ** (n - x) for x in covering)

    assert (to_places(coverage(100), 4), coverage(1)) == (0.9405, Fraction(4, 5))
