from fractions import Fraction as F

import pytest

import exactree as et
from exactree import datasets
from exactree.hunt import Decision
from exactree.stopping import Stop
from exactree.tree import Grouping, Leaf, Normal, ToChild

XOR = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
LINE = [[0], [1], [2], [3]], [0, 1, 1, 1]  # Gini 3/8, all of it gained by one cut


def stops(*data, **options):
    events = []
    tree = et.fit(*data, observer=events.append, **options)
    decisions = [event for event in events if isinstance(event, Decision)]
    assert [d.node.counts for d in decisions] == [node.counts for node in tree.nodes]
    return [decision.stop for decision in decisions]


@pytest.mark.clause("HUNT-1", "HUNT-2", "DIAL-2", "TWO-1")
def test_quinlans_weather_tree():
    tree = et.fit(datasets.load("weather"), dialect="id3")
    tests = [tree.attributes[n.test.attribute].name for n in tree.nodes if isinstance(n, et.Branch)]
    assert (tests, tree.leaf_count, tree.depth) == (["outlook", "humidity", "windy"], 5, 2)


@pytest.mark.clause("HUNT-3", "SPLIT-10", "SPLIT-9")
def test_an_empty_child_takes_its_parents_majority():
    data = et.as_dataset([["a"], ["b"], ["b"]], ["+", "-", "-"], ordinal={0: "abc"})
    assert stops(data, dialect="hunt") == [None, Stop.PURE, Stop.PURE, Stop.EMPTY]
    tree = et.fit(data, dialect="hunt")
    assert (tree.predict([["c"]]), tree.leaf_count) == (["-"], 3)
    assert tree.class_shares([["c"]]) == [(F(1, 3), F(2, 3))]


@pytest.mark.clause("HUNT-4")
def test_an_exhausted_node_takes_its_own_majority():
    X, y = [["a"]] * 3 + [["b"]] * 2, ["+", "+", "-", "-", "-"]
    assert stops(X, y) == [None, Stop.NO_SPLIT, Stop.PURE]
    assert et.fit(X, y).predict([["a"]]) == ["+"]


@pytest.mark.clause("HUNT-5", "TIE-1")
def test_a_tied_majority_goes_to_the_first_class():
    assert et.fit([[0], [0]], ["b", "a"]).predict([[0]]) == ["a"]
    assert et.fit(et.as_dataset([[0], [0]], ["b", "a"], classes="ba")).predict([[0]]) == ["b"]


@pytest.mark.clause("HUNT-6", "STOP-6")
def test_xor_is_learnt_unless_zero_gain_is_refused():
    assert et.fit(*XOR).predict(XOR[0]) == XOR[1]
    assert stops(*XOR, zero_gain=False) == [Stop.ZERO_GAIN]


@pytest.mark.clause("STOP-1", "STOP-2", "STOP-3", "STOP-4", "STOP-5")
@pytest.mark.parametrize(
    ("option", "allows", "forbids", "stop"),
    [
        ("max_depth", 1, 0, Stop.DEPTH),
        ("min_split", 4, 5, Stop.SIZE),
        ("min_split_weight", 4, 4.01, Stop.SIZE),
        ("min_leaf", 2, 3, Stop.NO_SPLIT),
        ("min_leaf_weight", 2, 2.01, Stop.NO_SPLIT),
        ("min_leaf_share", 0.5, 0.51, Stop.NO_SPLIT),
        ("min_impurity", 0.375, 0.376, Stop.IMPURITY),
        ("min_gain", 0.375, 0.376, Stop.GAIN),
        ("min_weighted_gain", 0.375, 0.376, Stop.GAIN),
        ("max_leaves", 2, 1, Stop.LEAF_BUDGET),
    ],
)
def test_a_limit_that_is_met_exactly_allows_the_split(option, allows, forbids, stop):
    assert stops(*LINE, **{option: allows})[0] is None
    assert stops(*LINE, **{option: forbids}) == [stop]


@pytest.mark.clause("STOP-5")
def test_weighted_gain_counts_the_nodes_share():
    # The root gains 1/3 by cutting off four rows; the other two gain 1/2, on a third of the weight.
    X, y = [[x] for x in range(6)], [0, 0, 0, 0, 1, 2]
    assert et.fit(X, y, min_gain=F(1, 3)).leaf_count == 3
    assert et.fit(X, y, min_weighted_gain=F(1, 6)).leaf_count == 3
    assert et.fit(X, y, min_weighted_gain=F(1, 5)).leaf_count == 2


@pytest.mark.clause("STOP-7")
def test_the_budget_goes_to_the_split_that_gains_the_tree_most():
    # Below the root, the left pair gains 1/2 on two rows and the right gains 1/2 on six.
    X, y = [[0, 0], [0, 1]] + [[1, 2]] * 3 + [[1, 3]] * 3, [0, 1, 2, 2, 2, 3, 3, 3]
    assert stops(X, y, max_leaves=3, criterion="entropy").count(Stop.LEAF_BUDGET) == 1
    assert et.fit(X, y, max_leaves=3).predict(X)[2:] == y[2:]
    assert et.fit([["a"], ["b"], ["c"]], [0, 1, 2], dialect="hunt", max_leaves=2).leaf_count == 1


@pytest.mark.clause("TIE-3", "TIE-4", "NUM-1")
def test_the_canonical_split():
    test = et.fit([[1.9, 0], [3.0, 1], [4, 2]], [0, 1, 0]).nodes[0].test
    assert (test.normal.axis, test.threshold, test.strict) == (0, F(245, 100), False)
    assert isinstance(et.fit([["a", 0], ["b", 1]], [0, 1]).nodes[0].test, Grouping)
    assert et.fit([[0, "a"], [1, "b"]], [0, 1]).nodes[0].test.normal.axis == 0


@pytest.mark.clause("SPLIT-9", "SPLIT-5")
@pytest.mark.parametrize(
    ("kind", "rule", "groups"),
    [
        ("ordinal", "binary", ((0, 1, 2), (3, 4, 5))),
        ("nominal", "binary", ((1,), (4,))),
        ("nominal", "one_vs_rest", ((1,), (0, 2, 3, 4, 5))),
        ("nominal", "multiway", ((0,), (1,), (2,), (3,), (4,), (5,))),
    ],
)
def test_where_absent_values_go(kind, rule, groups):
    kinds = {"nominal": [0]} if kind == "nominal" else {"ordinal": {0: range(6)}}
    data = et.as_dataset([[v] for v in range(6)], [0, 0, 0, 0, 1, 1], [0, 1, 0, 0, 2, 0], **kinds)
    root = et.fit(data, **{f"{kind}_split": rule}).nodes[0]
    assert root.test.groups == groups
    assert root.missing == ToChild(next(j for j, group in enumerate(groups) if 4 in group))


@pytest.mark.clause("MISS-1")
@pytest.mark.parametrize("known", [[3, 5], ["a", "b"]])
def test_known_against_missing(known):
    X = [[None], *([value] for value in known)]
    assert str(et.fit(X, [1, 0, 0])).splitlines()[1:] == [
        "x0 is known: 0 [2, 0]",
        "x0 is missing: 1 [0, 1]",
    ]


@pytest.mark.clause("TWO-3", "TWO-4")
def test_one_criterion_for_the_threshold_and_another_for_the_choice():
    X, y = [[x] for x in range(1, 6)], list("BBABA")  # gap G4

    def root(**options):
        return et.fit(X, y, criterion="gain_ratio", **options).nodes[0].test.threshold

    assert (root(), root(threshold_criterion="entropy")) == (4.5, 2.5)


@pytest.mark.clause("NUM-1", "TWO-2")
def test_a_given_normal_reads_decimals_as_written():
    X = [[0.1, 0.2], [0.3, 0]]
    assert et.fit(X, [0, 1], directions=[[1, 1]]).leaf_count == 1
    assert et.fit(X, [0, 1], directions=[[1, 1], [1, -1]]).leaf_count == 2


@pytest.mark.clause("TWO-1", "STOP-1", "HUNT-3")
@pytest.mark.parametrize("budget", [None, 9])
def test_each_decision_tells_its_whole_story(budget):
    # "a" holds XOR, of which one level gains nothing; "b" is pure; "c" is empty.
    X = [["a", *row] for row in XOR[0]] + [["b", 0, 0]] * 3
    data, events = et.as_dataset(X, XOR[1] + [1] * 3, ordinal={0: "abc"}), []
    settings = {"dialect": "hunt", "prune": "none", "max_leaves": budget, "observer": events.append}
    tree = et.fit(data, max_depth=2, **settings)
    axes = [Normal.along(1), Normal.along(2)]
    assert [(e.depth, len(e.records), e.stop, list(e.normals)) for e in events] == [
        (0, 7, None, axes),
        (1, 4, None, axes),
        (2, 2, Stop.DEPTH, []),
        (2, 2, Stop.DEPTH, []),
        (1, 3, Stop.PURE, []),
        (1, 0, Stop.EMPTY, []),
    ]
    assert {event.records.data.total_weight for event in events} == {7}
    assert tree.nodes[-1] == Leaf(1, (0, 0))
    events.clear()
    et.fit(data, min_gain=1, **settings)
    (root,) = events
    assert (root.depth, len(root.records), root.records.data.total_weight) == (0, 7, 7)
    assert (list(root.normals), root.split.table) == (axes, ((2, 2), (0, 3)))


@pytest.mark.clause("STOP-7")
def test_a_split_beyond_the_budget_is_announced_as_a_leaf():
    events = []
    et.fit(*LINE, max_leaves=1, observer=events.append)
    assert [event.node for event in events] == [Leaf(1, (1, 3))]


@pytest.mark.clause("DIR-11")
def test_candidates_are_recorded_where_one_is_oblique():
    def recorded(directions):
        return et.fit(*XOR, directions=directions).nodes[0].normals

    assert recorded([[1, 0], [0, 1]]) == ()
    assert recorded([[1, 0], [1, 1]]) == (Normal.along(0), Normal.of({0: 1, 1: 1}))


@pytest.mark.clause("J48-1")
def test_a_tree_votes_as_its_dialect_does():
    assert et.fit(*LINE, dialect="j48").voting.tolerance == F(1, 10**6)
