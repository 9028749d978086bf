"""For each gap of spec/errata.md, an input on which the possible readings differ."""

from fractions import Fraction

import pytest

import exactree as et
from exactree.builder import build_tree, cut, leaf
from exactree.criteria import classification_error, entropy, gain, gain_ratio, gini
from exactree.dialects.options import BOUNDS
from exactree.pruning import pruning_path, recounted
from exactree.pruning.bottom_up import Comparison
from exactree.pruning.bounds import estimated_errors
from exactree.tree import Normal
from proofs.examples import HALF, XOR, along_a_line, errors, points, root_test, to_places

clause = pytest.mark.clause


def stump(data, threshold, labels):
    return build_tree(cut(0, threshold, *map(leaf, labels)), data)


@clause("TIE-4", "SPLIT-4")
def test_g1_where_the_threshold_lies():
    """Between 0 and 2, cuts at 0 and at 1 differ on 0.5. Both are legal, and 1 is canonical."""
    data = points({(0,): "A", (2,): "B"})
    low, middle = stump(data, 0, "AB"), et.fit(data)
    assert root_test(middle) == (0, 1)
    assert (low.predict([[0.5]]), middle.predict([[0.5], [1]])) == (["B"], ["A", "A"])
    assert et.audit(low, data).ok


@clause("TIE-2", "TIE-3", "GAIN-4")
def test_g2_ties():
    """A, B, A ties the cuts 0.5 and 1.5. Both are legal, and the lower is canonical. That would
    depend on the normal's sign, so the sign is fixed."""
    data = along_a_line("ABA")
    assert all(et.audit(stump(data, at, "AA"), data, max_depth=1).ok for at in (0.5, 1.5))
    assert root_test(et.fit(data)) == (0, HALF)
    assert root_test(et.fit([[0], [-1], [-2]], data.y)) == (0, -1.5)
    assert Normal.of([-1]) == Normal.of([1])


@clause("TWO-2")
def test_g3_which_normals():
    """For (±2, 0) → A and (±2, 1) → B, the leading principal component gains nothing, and the
    other axis separates the classes."""
    data = points({(x, y): "AB"[y] for x in (-2, 2) for y in (0, 1)})
    events = []
    tree = et.fit(data, directions=["pca"], observer=events.append)
    leading = events[0].normals[0]
    assert leading == Normal.along(0)
    assert (
        gain([child.counts for child in recounted(stump(data, 0, "AA"), data).nodes[1:]], gini) == 0
    )
    assert (root_test(tree), tree.leaf_count) == ((1, HALF), 2)


@clause("TWO-3", "TWO-4")
def test_g4_one_criterion_or_two():
    """On B, B, A, B, A at 1 to 5, the gain picks 2.5 (0.420), and the gain ratio 4.5 (0.446)."""
    data = along_a_line("BBABA", start=1)
    assert to_places(gain([(0, 2), (2, 1)], entropy)) == 0.420
    assert to_places(gain_ratio([(1, 3), (1, 0)])) == 0.446
    assert root_test(et.fit(data, criterion="gain_ratio")) == (0, 4.5)
    assert root_test(et.fit(data, criterion="gain_ratio", threshold_criterion="entropy")) == (
        0,
        2.5,
    )


@clause("PRUNE-6", "PRUNE-7", "PRUNE-8", "PRUNE-9", "PRUNE-10")
def test_g5_which_bound():
    """One error in 16 has four different upper limits at 25%. Against leaves of 6, 9 and 1 clean
    records, Wilson's limit prunes if read two-sided, and keeps if read one-sided."""
    rates = {
        bound: to_places(estimated_errors(16, 1, Fraction(1, 4), BOUNDS[bound]) / 16, 4)
        for bound in ("binomial", "wilson", "c45", "j48")
    }
    assert rates == {"binomial": 0.1596, "wilson": 0.1707, "c45": 0.1567, "j48": 0.1547}
    X, y = [["a"]] * 6 + [["b"]] * 9 + [["c"]], ["A"] * 15 + ["B"]
    for confidence, leaves in ((0.25, 1), (0.5, 3)):
        assert (
            et.fit(X, y, dialect="hunt", bound="wilson", confidence=confidence).leaf_count == leaves
        )


@clause("PRUNE-11", "PRUNE-12")
def test_g6_which_risk():
    """(1,1)|(1,0) is pruned from α = 0 if the risk is the error, and from 1/9 if it is Gini."""
    tree = et.fit([[0], [0], [1]], list("ABA"))
    assert pruning_path(tree, classification_error).alphas == {0: 0}
    assert pruning_path(tree, gini).alphas == {0: Fraction(1, 9)}


@clause("HUNT-6", "STOP-6", "MISS-1", "TREE-3")
def test_g7_zero_gain_and_values_never_met():
    """XOR is learnt only if a split that gains nothing is made. An unseen value gets the node's
    majority, and a missing one goes to the heaviest child."""
    assert (errors(et.fit(XOR), XOR), errors(et.fit(XOR, zero_gain=False), XOR)) == (0, 2)
    tree = et.fit([[value] for value in "aaabbcc"], list("AAABBBB"), dialect="hunt")
    assert tree.predict([["d"], [None]]) == ["B", "A"]


@clause("GAIN-4")
def test_g8_which_impurity():
    """Gini prefers (1,1)|(1,4), and entropy (0,1)|(2,4). The error sees no gain in (0,1)|(1,1)."""
    first, second = [(1, 1), (1, 4)], [(0, 1), (2, 4)]
    assert [et.compare_splits(first, second, name) for name in ("gini", "entropy")] == [1, -1]
    assert gain([(0, 1), (1, 1)], classification_error) == 0 < gain([(0, 1), (1, 1)], gini)


@clause("STOP-2", "STOP-3", "STOP-4", "STOP-5")
def test_g9_what_stopping_early_tests():
    """A limit of 0.1 stops XOR's root if it is on the gain, but not on the impurity. A limit of 2
    stops A, A, B if it is on the children's size, but not on the node's."""
    assert (et.fit(XOR, min_gain=0.1).leaf_count, et.fit(XOR, min_impurity=0.1).leaf_count) == (
        1,
        4,
    )
    data = along_a_line("AAB")
    assert (et.fit(data, min_leaf=2).leaf_count, et.fit(data, min_split=2).leaf_count) == (1, 2)


@clause("PRUNE-5")
def test_g10_raising_reroutes_the_displaced_records():
    """For (0,0) → A, (0,1) → B, (1,1) → A, the larger branch has no errors on its own records, and
    one when all three are sent through it."""
    data, events = points({(0, 0): "A", (0, 1): "B", (1, 1): "A"}), []
    et.fit(data, prune="pessimistic", penalty=0, raising=True, observer=events.append)
    (root,) = (event for event in events if isinstance(event, Comparison) and event.origin == 0)
    assert (root.child_costs[root.largest], root.as_raised, root.action) == (0, 1, "keep")
