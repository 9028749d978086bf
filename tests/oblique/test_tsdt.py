"""The two stages together, and the tsdt dialect."""

import itertools
import random
import re
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings

import exactree as et
from exactree.builder import build_tree, cut, leaf
from exactree.datasets import load
from exactree.directions.names import FINDERS
from exactree.pruning import AlphaChoice
from exactree.tree import Grouping, Normal
from exactree.tree.normal import projections
from tests.strategies import mixed_data, numeric_rows, seeds, some_options

FLOAT_FINDERS = [name for name in FINDERS if name != "exhaustive"]


def branches(tree):
    return [node for node in tree.nodes if isinstance(node, et.Branch)]


def outline(tree):
    return [node.counts for node in tree.nodes]


def blobs(source, rows=60, classes=3):
    centres = [[source.gauss(0, 1) for _ in range(3)] for _ in range(classes)]
    y = [i % classes for i in range(rows)]
    return [[round(source.gauss(c, 1), 2) for c in centres[label]] for label in y], y


def errors(tree, data):
    return sum(data.weight(i) for i, p in enumerate(tree.predict(data)) if p != data.y[i])


@pytest.mark.clause("GEO-7", "TWO-1")
@settings(max_examples=30)
@given(seeds)
def test_the_axes_alone_give_the_univariate_tree(source):
    X, y = numeric_rows(source)
    width = len(X[0])
    one_hot = [[source.choice([1, 3, -0.5]) * (i == j) for i in range(width)] for j in range(width)]
    assert et.fit(X, y, directions=one_hot).nodes == et.fit(X, y).nodes
    events = []
    two_stage = et.fit(X, y, dialect="tsdt", directions=["axes"], observer=events.append)
    assert all(node.test.normal.axis is not None for node in branches(two_stage))
    # cart's own folds may choose another α, so the audit is told the one that was used.
    alpha = next(event.alpha for event in events if isinstance(event, AlphaChoice))
    report = et.audit(two_stage, X, y, dialect="cart", min_leaf=2, zero_gain=False, alpha=alpha)
    assert not report.findings


@pytest.mark.clause("GEO-2")
@settings(max_examples=30)
@given(seeds)
def test_scaling_a_hyperplane_changes_nothing(source):
    X, y = numeric_rows(source)
    w = [source.choice([1, -2, Fraction(3, 10)]) for _ in X[0]]
    theta, factor = source.randint(-1, 2), source.choice([7, Fraction(1, 3), Fraction(1, 10**30)])
    scaled = [factor * weight for weight in w]
    assert outline(et.fit(X, y, directions=[w])) == outline(et.fit(X, y, directions=[scaled]))
    plain, stretched = (
        build_tree(cut(*test, leaf(0), leaf(1), missing="left"), X[:2], [0, 1])
        for test in [(w, theta), (scaled, factor * theta)]
    )
    assert plain.predict(X) == stretched.predict(X)


@pytest.mark.clause("TWO-3", "CON-1")
@settings(max_examples=30)
@given(seeds)
def test_a_fixed_direction_equals_the_constructed_attribute(source):
    X, y = numeric_rows(source)
    w = [2, *(source.choice([1, -3, 0.7]) for _ in X[0][1:])]
    formula = " + ".join(f"{weight} * x{j}" for j, weight in enumerate(w))
    fixed = et.fit(X, y, directions=[w])
    constructed = et.fit(X, y, composites={"z": formula}, directions=[[0] * len(w) + [1]])
    assert outline(fixed) == outline(constructed)
    assert fixed.predict(X) == constructed.predict(X)


@pytest.mark.clause("DIR-10", "TWO-3", "GEO-3")
@pytest.mark.parametrize("directions", ["exhaustive", [[1, 1]]])
def test_x_plus_y_below_1_takes_one_test(directions):
    tenths = list(itertools.product([0, 1, 3, 6, 7, 9], repeat=2))
    X, y = [[a / 10, b / 10] for a, b in tenths], [a + b < 10 for a, b in tenths]
    tree = et.fit(X, y, directions=directions)
    assert (tree.leaf_count, tree.predict(X)) == (2, y)
    assert et.fit(X, y).leaf_count > 5


@pytest.mark.clause("DIR-1", "TSDT-1")
@settings(max_examples=20, deadline=None)
@given(seeds)
def test_row_order_and_decimal_points_change_no_prediction(source):
    X, y = blobs(source, rows=40) if source.random() < 0.5 else numeric_rows(source)
    if source.random() < 0.3:  # more digits than stage one reads
        X = [[x and round(x * source.uniform(1, 1.1), 12) for x in row] for row in X]
    options = source.choice([{}, {}, {"directions": [source.choice(FLOAT_FINDERS)], "alpha": 0}])
    new = [[round(source.uniform(-2, 3), 1) for _ in X[0]] for _ in range(60)]
    tree = et.fit(X, y, dialect="tsdt", **options)
    order = source.sample(range(len(y)), len(y))
    assert et.fit([X[i] for i in order], [y[i] for i in order], dialect="tsdt", **options) == tree
    places = [source.randint(-9, 9) for _ in X[0]]

    def moved(rows):
        return [
            [x and float(Decimal(repr(x)).scaleb(k)) for x, k in zip(row, places, strict=True)]
            for row in rows
        ]

    shifted = et.fit(moved(X), y, dialect="tsdt", **options)
    assert shifted.predict(moved(X + new)) == tree.predict(X + new)


@pytest.mark.clause("DIR-3", "TWO-6")
def test_the_printed_equation_is_the_test_that_runs():
    X, y = blobs(random.Random(0), classes=2)
    tree = et.fit(X, y, dialect="tsdt", max_depth=1, prune="none")
    left, theta, label = re.search(r"(.*) <= (\S+): (\d)", str(tree)).groups()
    terms = re.findall(r"(- )?(?:([\d.]+)\*)?x(\d)", left)
    assert len(terms) > 1

    def passes(row):
        products = (Fraction(w or 1) * Fraction(str(row[int(j)])) for _, w, j in terms)
        signed = (-p if minus else p for p, (minus, _, _) in zip(products, terms, strict=True))
        return sum(signed) <= Fraction(theta)

    assert [p == int(label) for p in tree.predict(X)] == list(map(passes, X))


@pytest.mark.clause("TWO-4")
def test_the_two_criteria_are_chosen_apart():
    X, y = [[x, x] for x in range(1, 6)], list("BBABA")
    options = {"directions": [[1, 1]], "criterion": "gain_ratio", "max_depth": 1}
    assert et.fit(X, y, **options).nodes[0].test.threshold == 9
    assert et.fit(X, y, threshold_criterion="entropy", **options).nodes[0].test.threshold == 5


@pytest.mark.clause("TWO-4", "TWO-3")
def test_nominal_tests_compete_and_missing_values_are_routed():
    cells = [[a, b, shade] for a in range(5) for b in range(5) for shade in ("dark", "pale")]
    X = [*cells, [None, 1, "pale"], [2, None, "pale"]]
    y = [
        "off" if s == "dark" else "high" if None in (a, b) or a + b > 4 else "low" for a, b, s in X
    ]
    tree = et.fit(X, y, dialect="tsdt", directions=["axes", [1, 1, 0]], prune="none")
    assert isinstance(tree.nodes[0].test, Grouping)
    assert "x0 + x1 > 4.5 or missing: high" in str(tree)
    assert (tree.leaf_count, tree.predict(X)) == (3, y)


@pytest.mark.clause("TSDT-2")
def test_the_widest_gap_wins_whatever_the_units():
    # gap²/variance is 100²/12500 for x0, and 8²/20.5 for x1.
    X = [[0, 0], [100, 1], [200, 9], [300, 10]]
    options = {"directions": "axes", "prune": "none"}
    assert et.fit(X, list("aabb"), dialect="tsdt", **options).nodes[0].test.normal.axis == 1
    assert et.fit(X, list("aabb"), **options).nodes[0].test.normal.axis == 0


@pytest.mark.clause("TWO-5", "TWO-7", "TSDT-1")
@pytest.mark.parametrize("finder", ["pca", "ica"])
@pytest.mark.parametrize(("criterion", "prune"), [("gini", "ebp"), ("gain_ratio", "ccp")])
def test_the_recipe_takes_other_normals_and_pruners(finder, criterion, prune):
    iris = load("iris")
    options = {"directions": ["axes", finder], "criterion": criterion}
    tree = et.fit(iris, dialect="tsdt", prune=prune, **options)
    assert tree.leaf_count <= et.fit(iris, dialect="tsdt", prune="none", **options).leaf_count
    assert errors(tree, iris) <= 6
    assert et.audit(et.Tree.from_json(tree.to_json()), iris, strict=True).ok


@pytest.mark.clause("TSDT-3", "TSDT-4")
@settings(max_examples=25, deadline=None)
@given(seeds)
def test_refinement_adds_no_error_and_no_node_and_keeps_leaves_large(source):
    data = mixed_data(source) if source.random() < 0.5 else et.as_dataset(*blobs(source))
    options = {"dialect": "tsdt", "alpha": 0, "min_leaf": source.choice([1, 2, 6])}
    refined, greedy = et.fit(data, **options), et.fit(data, prune="ccp", **options)
    assert errors(refined, data) <= errors(greedy, data)
    assert refined.node_count <= greedy.node_count
    if data.weights is None and branches(refined):
        assert min(sum(node.counts) for node in refined.nodes) >= options["min_leaf"]
    assert et.audit(refined, data, strict=True).ok


@pytest.mark.clause("TSDT-3")
def test_refinement_saves_errors():
    data = et.as_dataset(*blobs(random.Random(3), rows=200, classes=5))
    refined, greedy = (et.fit(data, dialect="tsdt", alpha=0.01, prune=p) for p in (None, "ccp"))
    assert errors(refined, data) < errors(greedy, data)


@pytest.mark.clause("TWO-1", "DIR-11")
@settings(max_examples=40, deadline=None)
@given(seeds)
def test_any_two_stage_tree_passes_the_audit_by_definition(source):
    data, options = mixed_data(source), some_options(source)
    directions = source.sample(FLOAT_FINDERS, 2)
    tree = et.fit(data, dialect="tsdt", directions=directions, prune="none", **options)
    report = et.audit(et.Tree.from_json(tree.to_json()), data, definition=True, strict=True)
    assert report.ok, str(report)


@pytest.mark.clause("TWO-3")
@settings(max_examples=40)
@given(seeds)
def test_projections_are_the_exact_dot_products(source):
    sizes, gaps = [0, 1, -7, 0.1, -2.5e-12, 3e40], source.choice([0, 0, 0.2])
    X = [
        [None if source.random() < gaps else source.choice(sizes) for _ in range(3)]
        for _ in range(6)
    ]
    weights = [
        [1, source.choice(sizes[1:]), source.choice(sizes)] for _ in range(source.randint(1, 20))
    ]
    table, rows = et.as_dataset(X, [0] * 6).table, source.sample(range(6), source.randint(0, 6))
    found = projections(list(map(Normal.of, weights)), table, rows)
    for w, projection in zip(weights, found, strict=True):
        for row in rows:
            pairs, value = (
                [(a, x) for a, x in zip(w, X[row], strict=True) if a],
                projection.values[row],
            )
            if any(x is None for _, x in pairs):
                assert value != value
            else:
                exact = sum(Fraction(str(a)) * Fraction(str(x)) for a, x in pairs)
                assert Fraction(value, projection.denominator) == exact
