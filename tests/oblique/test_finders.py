"""Each finder against NumPy, a planted answer or brute force."""

import itertools
import random
from fractions import Fraction

import pytest
from hypothesis import given, settings

import exactree as et
from exactree.criteria import GINI
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.directions import ICA, LDA, PCA, Householder, MaxMargin, MeanDifferences
from exactree.directions.components import _fast_ica_step, reflected_axes
from exactree.directions.exhaustive import separating_normals
from exactree.directions.linear import dots, dots_around
from exactree.directions.names import FINDERS
from exactree.errors import CapacityError, DataError, OptionError
from tests import outside
from tests.strategies import numeric_rows, seeds, some_weights


@pytest.fixture(scope="module")
def np():
    return outside.module("numpy")


def found(finder, X, y, weights=None):
    """The finder's normals at the root, with a float for every column."""
    normals = finder(Records.of(et.as_dataset(X, y, weights)), Dialect())
    return [[float(dict(n.terms).get(j, 0)) for j in range(len(X[0]))] for n in normals]


def correlated(np, classes=3, rows=90, columns=5):
    source = np.random.default_rng(1)
    y = np.arange(rows) % classes
    X = source.normal(size=(rows, columns)) @ source.normal(size=(columns, columns))
    X += 2 * source.normal(size=(classes, columns))[y]
    return X * 10.0 ** source.integers(-3, 4, columns) + 7, y


def assert_along(np, normals, directions, X):
    """In standardised units, and up to sign, length and three digits."""
    for normal, direction in zip(np.array(normals) * X.std(0), directions, strict=True):
        lead = np.argmax(abs(direction))
        assert normal / normal[lead] == pytest.approx(direction / direction[lead], 0.006, 0.0011)


def standardised(X):
    return (X - X.mean(0)) / X.std(0)


@pytest.mark.clause("DIR-2", "DIR-4")
@pytest.mark.parametrize(("rows", "columns", "rank"), [(90, 5, 5), (200, 20, 20), (6, 12, 5)])
def test_pca_agrees_with_numpy(np, rows, columns, rank):
    X, y = correlated(np, rows=rows, columns=columns)
    vectors = np.linalg.eigh(np.corrcoef(X.T))[1].T[::-1]
    assert_along(np, found(PCA(), X, y), vectors[:rank], X)


@pytest.mark.clause("DIR-6", "DIR-7")
@pytest.mark.parametrize(("rows", "columns"), [(90, 5), (9, 20)])
def test_lda_and_means_agree_with_numpy(np, rows, columns):
    X, y = correlated(np, rows=rows, columns=columns)
    Z = standardised(X)
    means = np.array([Z[y == k].mean(0) for k in range(3)])
    shrunk = np.cov((Z - means[y]).T, bias=True) + (0.001 + columns / rows) * np.eye(columns)
    gaps = [a - b for a, b in itertools.combinations(means, 2)]
    assert_along(np, found(MeanDifferences(), X, y), gaps, X)
    assert_along(np, found(LDA(), X, y), [np.linalg.solve(shrunk, gap) for gap in gaps], X)


@pytest.mark.clause("DIR-6")
def test_the_heaviest_pairs_are_taken():
    X, y = [[0, 0], [1, 0], [0, 1], [1, 1]], list("abcd")
    assert found(MeanDifferences(pairs=1), X, y, [5, 1, 1, 5]) == [[1, 1]]
    assert found(MeanDifferences(pairs=1), X, y, [1, 5, 5, 1]) == [[1, -1]]


@pytest.mark.clause("DIR-5")
@pytest.mark.parametrize("seed", range(3))
def test_ica_recovers_planted_sources(np, seed):
    source = np.random.default_rng(seed)
    draws = [source.uniform(size=1000), source.laplace(size=1000), source.integers(0, 2, 1000)]
    X = np.array(draws).T @ source.normal(size=(3, 3))
    recovered = np.array(found(ICA(seed=seed), X, [0, 1] * 500)) @ X.T
    likeness = abs(np.corrcoef(draws, recovered)[:3, 3:])
    assert likeness.max(axis=1).min() > 0.99


@pytest.mark.clause("DIR-5")
def test_a_step_of_fast_ica_by_hand():
    # At u = ±3/4, g = ±3/5 and g′ = (4/5)³. So E[z·g] = (9/20, 0), less 64/125 of w.
    points, shares = [(0.75, 1), (-0.75, 1)], [0.5, 0.5]
    weighted = [[0.375, -0.375], [0.5, 0.5]]
    assert _fast_ica_step([1, 0], points, weighted, shares) == pytest.approx([0.45 - 0.512, 0])


@pytest.mark.clause("DIR-8")
def test_the_first_reflected_axis_is_the_vector_itself():
    assert list(reflected_axes([-0.6, 0.8])) == [
        pytest.approx([-0.6, 0.8]),
        pytest.approx([0.8, 0.6]),
    ]


@pytest.mark.clause("DIR-8")
def test_householder_lists_each_class_a_basis_that_starts_with_its_own_axis(np):
    X, y = correlated(np, classes=2)
    bases = np.array(found(Householder(), X, y)).reshape(2, 5, 5)
    for k, basis in enumerate(bases):
        leading = np.linalg.eigh(np.cov(standardised(X)[y == k].T))[1][:, -1]
        assert_along(np, basis[:1], [leading], X)
        units = basis * X.std(0) / np.linalg.norm(basis * X.std(0), axis=1, keepdims=True)
        assert units @ units.T == pytest.approx(np.eye(5), abs=0.01)


@pytest.mark.clause("DIR-14")
def test_margin_agrees_with_a_general_minimiser(np):
    X, y = correlated(np, classes=2)
    Z, sides = standardised(X), 2 * y - 1

    def cost(plane):
        hinges = np.maximum(0, 1 - sides * (Z @ plane[:-1] + plane[-1]))
        return hinges @ hinges + 0.15 * 5 * plane[:-1] @ plane[:-1]

    best = outside.module("scipy.optimize").minimize(cost, np.zeros(6)).x
    assert_along(np, found(MaxMargin(), X, y), [best[:-1]], X)


@pytest.mark.clause("DIR-9")
def test_hill_climbing_finds_a_slanted_boundary():
    X = [[a, b] for a in range(8) for b in range(8) if abs(a + 2 * b - 10) > 1]
    y = [a + 2 * b > 10 for a, b in X]
    assert et.fit(X, y, directions="oc1").leaf_count == 2 < et.fit(X, y).leaf_count


@pytest.mark.clause("DIR-3")
def test_weights_are_rounded_in_the_original_units():
    # The class means differ by 2 deviations in both columns, and the deviations are 1 and 300.
    tree = et.fit([[0, 0], [2, 600]], ["a", "b"], directions="means")
    assert "x0 + 0.00333*x1 <= 1.999: a" in str(tree)


@pytest.mark.clause("DIR-2")
@pytest.mark.parametrize("finder", [PCA(), LDA(), MeanDifferences(), ICA()], ids=repr)
def test_a_weight_counts_like_repeated_rows(np, finder):
    X, y = correlated(np, rows=12, columns=3)
    weights = np.arange(12) % 3 + 1
    if isinstance(finder, LDA):  # its shrinkage goes by the number of rows, which doubles
        finder, repeated = LDA(shrinkage=0.5), finder
    else:
        repeated = finder
    assert found(finder, X, y, weights) == found(repeated, X.repeat(weights, 0), y.repeat(weights))


@pytest.mark.clause("DIR-2")
def test_a_gappy_column_is_tried_both_in_and_out():
    X = [[0, 0, 0], [1, 0, None], [2, 3, 5], [3, 2, 6]]
    with_it, without = found(MeanDifferences(), X, [0, 0, 1, 1])
    assert all(with_it)
    assert [weight != 0 for weight in without] == [True, True, False]


@pytest.mark.clause("DIR-2")
def test_a_wide_table_is_narrowed_to_the_columns_that_tell():
    source, y = random.Random(0), [0, 1] * 10
    X = [[*(source.random() for _ in range(300)), label + source.random()] for label in y]
    (normal,) = found(LDA(), X, y)
    assert normal[-1] != 0
    assert sum(weight != 0 for weight in normal) <= 64


@pytest.mark.clause("DIR-2", "DIR-4", "DIR-5")
@pytest.mark.parametrize("finder", [PCA(), ICA()], ids=["pca", "ica"])
@pytest.mark.parametrize("columns", [3, 70])
def test_pca_and_ica_never_read_the_classes(finder, columns):
    source = random.Random(0)
    X = [[round(source.random(), 2) for _ in range(columns)] for _ in range(9)]
    X[4][1] = None
    normals = found(finder, X, [0] * 9)
    assert all(map(any, zip(*normals, strict=True)))  # every column has a weight somewhere
    for y in ([0, 1, 2] * 3, [1] * 4 + [0] * 5):
        assert found(finder, X, y) == normals


@pytest.mark.clause("DIR-2")
@pytest.mark.parametrize("finder", [PCA, ICA])
def test_pca_and_ica_refuse_too_many_columns(finder):
    X = [[0] * 258, [1] * 257 + [0]]
    words = rf"^257 varying numeric columns .* of 256.* {finder.__name__}\(max_terms"
    with pytest.raises(CapacityError, match=words):
        et.fit(X, [0, 1], directions=finder())
    assert found(finder(max_terms=257), X, [0, 1]) == [[1] * 257 + [0]]


@pytest.mark.clause("DIR-1")
@pytest.mark.parametrize("name", FINDERS)
@pytest.mark.parametrize(
    "row",
    [
        pytest.param(lambda x: [7, x, 0], id="constant"),
        pytest.param(lambda x: [x, x, x], id="duplicate"),
        pytest.param(lambda x: [x, 3 - 2 * x, x / 4], id="collinear"),
        pytest.param(lambda x: [x * j + j for j in range(12)], id="wide"),
        pytest.param(lambda x: [x * 1e300, x * 1e-300, 1e15 + x], id="extreme"),
    ],
)
def test_degenerate_columns(name, row):
    X, y = list(map(row, [0, 1, 2, 5, 6, 8])), list("aaabbb")
    tree = et.fit(X, y, directions=name)
    assert (tree.leaf_count, tree.predict(X)) == (2, y)
    assert et.Tree.from_json(tree.to_json()) == tree
    assert et.fit([row(1)] * 6, y, directions=name).leaf_count == 1


@pytest.mark.clause("DIR-1")
@pytest.mark.parametrize("name", ["ica", "oc1"])
def test_the_seed_decides(np, name):
    X, y = correlated(np, rows=30)
    first, again, other = (et.fit(X, y, directions=name, seed=s).nodes for s in (1, 1, 2))
    assert first == again != other


@pytest.mark.clause("DIR-1", "TWO-2")
def test_a_function_is_a_finder():
    def diagonal(records, rules):
        return [et.tree.Normal.of([1, -1])]

    X = [[0, 1], [5, 6], [1, 0], [6, 5]]
    assert "x0 - x1 <= 0: a" in str(et.fit(X, list("aabb"), directions=["axes", diagonal]))


def divisions(normals, X):
    """Each set of rows below a cut, and its complement."""
    sets = set()
    for normal in normals:
        values = [sum(Fraction(w) * row[j] for j, w in normal) for row in X]
        for cut in sorted(set(values))[:-1]:
            below = frozenset(i for i, value in enumerate(values) if value <= cut)
            sets |= {below, frozenset(range(len(X))) - below}
    return sets


@pytest.mark.clause("DIR-10")
@pytest.mark.parametrize(("width", "functions"), [(1, 4), (2, 14), (3, 104), (4, 1882)])
def test_exhaustive_finds_every_threshold_function_of_a_cube(width, functions):
    X = list(itertools.product([0, 1], repeat=width))
    normals = separating_normals(Records.of(et.as_dataset(X, [0] * len(X))))
    assert len(divisions([n.terms for n in normals], X)) == functions - 2  # less the constant two


@pytest.mark.clause("DIR-10")
@settings(max_examples=20)
@given(seeds)
def test_exhaustive_agrees_with_trying_every_small_normal(source):
    X = [[source.randrange(4), source.randrange(4)] for _ in range(source.randint(2, 9))]
    # Between two directions of this grid lies their sum, whose weights are at most 6.
    small = [list(enumerate(w)) for w in itertools.product(range(7), range(-6, 7))]
    normals = separating_normals(Records.of(et.as_dataset(X, [0] * len(X))))
    assert divisions([n.terms for n in normals], X) == divisions(small, X)


def root_score(X, y, directions, **options):
    tree = et.fit(X, y, directions=directions, max_depth=1, **options)
    table = [leaf.counts for leaf in tree.nodes[1:]]
    return et.resolve(criterion=options.get("criterion")).criterion.score(table) if table else -1


@pytest.mark.clause("DIR-10", "TWO-4")
@settings(max_examples=30)
@given(seeds)
def test_more_directions_never_hurt_and_none_beats_the_exhaustive(source):
    X, y = numeric_rows(source, missing=False, most_rows=10)
    options = {"criterion": source.choice(["gini", "gain_ratio"]), "min_leaf": source.randint(1, 2)}
    alone = {name: root_score(X, y, name, **options) for name in FINDERS}
    assert max(alone.values()) == alone["exhaustive"]
    chosen = source.sample(sorted(FINDERS.keys() - {"exhaustive"}), 3)
    assert root_score(X, y, chosen, **options) == max(alone[name] for name in chosen)


@pytest.mark.clause("DIR-10")
@settings(max_examples=20)
@given(seeds)
def test_exhaustive_gives_the_simplest_of_the_best_normals(source):
    X, y = numeric_rows(source, missing=False, most_rows=7)
    data = et.as_dataset(X, y, some_weights(source, len(y)))
    options = {"max_depth": 1, "min_leaf": source.randint(1, 2)}
    best = et.fit(data, directions="exhaustive", **options)
    every = et.fit(data, directions=lambda records, _: separating_normals(records), **options)
    assert str(best) == str(every)


@pytest.mark.clause("DIR-10")
def test_the_best_line_through_xor_cuts_off_a_corner():
    assert root_score([[0, 0], [1, 1], [0, 1], [1, 0]], list("aabb"), "exhaustive") == GINI.score(
        [[1, 0], [1, 2]]
    )


@pytest.mark.clause("DIR-10")
def test_exhaustive_refuses_what_it_cannot_do():
    with pytest.raises(CapacityError, match="tiny inputs; this has 200 different rows"):
        et.fit([[i, i * i, i**3] for i in range(200)], [0, 1] * 100, directions="exhaustive")
    with pytest.raises(DataError, match="'x1' has missing values"):
        et.fit([[0, None], [1, 2]], [0, 1], directions="exhaustive")


@pytest.mark.parametrize("setting", [{"digits": 0}, {"pairs": 1.5}, {"shrinkage": -1}])
def test_a_bad_setting_is_refused(setting):
    with pytest.raises(OptionError, match=next(iter(setting))):
        LDA(**setting)


@pytest.mark.parametrize("components", [0, 1.5, "all"])
def test_a_bad_number_of_components_is_refused(components):
    with pytest.raises(OptionError, match="components"):
        PCA(components)


@pytest.mark.clause("DIR-14")
@pytest.mark.parametrize("size", [1e-200, 1e-6, 1, 1e6, 1e170])
def test_the_quick_products_lie_on_the_side_of_a_level_that_the_sums_do(size):
    source = random.Random(0)
    rows = [tuple(size * source.randint(-3, 3) / 10 for _ in range(5)) for _ in range(60)]
    w = [source.randint(-9, 9) / 10 for _ in range(5)]
    sums, squares = dots(rows, w), [sum(x * x for x in row) for row in rows]
    for level in sums:
        for quick, slow in zip(dots_around(rows, squares, w, level), sums, strict=True):
            assert (quick < level, quick > level) == (slow < level, slow > level)


@pytest.mark.clause("DIR-2")
def test_a_node_too_small_for_two_children_gets_no_normals():
    X, y = [[0, 1], [1, 2], [1, 0], [2, 1]], list("aabb")
    records = Records.of(et.as_dataset(X, y))
    counts = [len(PCA()(records, et.resolve("cart", min_leaf=least))) for least in (2, 3)]
    assert counts == [2, 0]


@pytest.mark.clause("DIR-2")
@pytest.mark.parametrize("finder", ["pca", "lda", "margin"])
def test_rows_taken_from_a_finer_table_give_the_normals_that_they_give_alone(finder):
    X, y = [[0, 1.5], [1, 2], [1, 0.5], [2, 1], [3, 0.5], [1 / 3, 1e-7]], list("aabbba")
    whole = et.as_dataset(X, y)
    et.fit(whole, directions=[finder])
    trees = [
        et.fit(data, directions=[finder])
        for data in (whole.take(range(5)), et.as_dataset(X[:5], y[:5]))
    ]
    assert trees[0].nodes == trees[1].nodes
