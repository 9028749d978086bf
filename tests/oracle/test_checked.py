"""Wrong trees that an audit must not pass, and what only the user may leave out."""

import copy
import random
from dataclasses import replace
from fractions import Fraction

import pytest

import exactree as et
from exactree import datasets
from exactree.builder import build_tree, cut, leaf
from exactree.data import Records
from exactree.errors import DataError, TreeError
from exactree.importers import subjects_of
from exactree.oracle import Scope, Subject, audit_subjects
from exactree.oracle.noise import Noise
from exactree.tree import Hyperplane, Normal, Recipe, Spread, partition
from tests import outside
from tests.oracle.test_draws import clauses

IRIS = datasets.load("iris")
SLANTED = [[0, 0], [2, 1], [1, 2], [3, 3]], [0, 1, 0, 1]


@pytest.fixture(scope="module")
def wine():
    return outside.module("sklearn.datasets").load_wine(return_X_y=True)


@pytest.fixture(scope="module")
def forests():
    return outside.module("sklearn.ensemble")


@pytest.fixture(scope="module")
def trees():
    return outside.module("sklearn.tree")


@pytest.mark.clause("DIR-12", "TWO-2")
@pytest.mark.parametrize("dialect", ["cart", "id3", "j48", "sklearn", "rpart"])
def test_an_oblique_test_violates_a_dialect_that_has_none(dialect):
    stump = cut({1: 1, 0: 1e-30}, 3.35, leaf("versicolor"), leaf("setosa"))
    assert et.audit(build_tree(stump, IRIS), IRIS, dialect=dialect).verdict == "violates"


@pytest.mark.clause("DIR-12", "AUD-7")
def test_unknown_normals_are_undecided_until_they_are_waived():
    def report(sketch, **options):
        return et.audit(build_tree(sketch, *SLANTED), *SLANTED, **options)

    right = cut([2, -1], 1.5, leaf(0), leaf(1))
    for dialect in (None, "paper", "tsdt"):
        assert report(right, dialect=dialect).exit_status == 3
    waived = report(right, directions="any")
    assert (waived.verdict, len(waived.waived), waived.unchecked) == ("conforms", 1, ())
    assert clauses(report(leaf(0), directions="any")) == [("violates", "HUNT-6")]
    poor = cut([1, 2], 2, leaf(0), leaf(1))
    assert clauses(report(poor, directions="any")) == [("violates", "HUNT-6")]
    off = cut([3, -1], 0.5, leaf(0), leaf(1))
    assert clauses(report(off, directions="any", max_depth=1)) == [("violates", "GAIN-4")]


@pytest.mark.clause("AUD-7")
def test_a_scope_is_a_waiver():
    tree = build_tree(leaf("setosa"), IRIS)
    report = audit_subjects([Subject(tree, IRIS, et.resolve("cart"), Scope.SPLITS)])
    assert (report.ok, report.waived) == (True, ("the leaves and the pruning",))
    assert "some checks were waived" in report.summary


@pytest.mark.clause("AUD-10")
def test_a_report_names_its_rules_and_those_from_the_trees_file():
    X, y = [[2**24], [2**24 + 1]], [0, 1]
    report = et.audit(build_tree(leaf(0), X, y, float32=True), X, y, max_depth=2)
    assert str(report).endswith(
        "rules: cart, max_depth=2, values in single precision, as the tree says"
    )


@pytest.mark.clause("AUD-11")
def test_rounding_excuses_no_large_loss():
    # With u = 2^-11 and 200 rows, a sum may be off by a fifth of the root's weight.
    draw = random.Random(0)
    X = [[i % 2, i // 2 % 2] for i in range(200)]
    y, weights = [row[0] for row in X], [draw.randint(7, 13) / 10 for _ in X]
    coarse = et.resolve("cart", max_depth=1).changed(precision=Fraction(1, 2**11))

    def verdict(sketch, rules=coarse):
        return et.audit(build_tree(sketch, X, y), X, y, weights, dialect=rules).verdict

    assert verdict(cut(0, 0.5, leaf(0), leaf(1))) == "conforms"
    for wrong in (
        cut(1, 0.5, leaf(0), leaf(0)),
        leaf(0),
        cut(0, 0.5, leaf(0, weight=80), leaf(1)),
    ):
        assert verdict(wrong) == "undecided"
    heavier = int(sum(weights[1::2]) > sum(weights[::2]))
    assert verdict(leaf(heavier), coarse.changed(min_gain=Fraction(49, 100))) == "rounding"


@pytest.mark.clause("DRAW-2", "IMPORT-2")
def test_forests_that_no_draw_explains(wine, forests):
    (X, y), numpy = wine, outside.module("numpy")
    noise = numpy.random.default_rng(0).normal(size=(len(y), 1))
    only_noise = forests.RandomForestClassifier(1, random_state=0).fit(numpy.c_[0 * X, noise], y)
    assert ("violates", "DRAW-2") in clauses(et.audit(only_noise, numpy.c_[X, noise], y))
    for kind in (forests.RandomForestClassifier, forests.ExtraTreesClassifier):
        stumps = kind(2, random_state=0, max_depth=1).fit(X, y)
        assert et.audit(stumps, X, y).verdict == "conforms"
        stumps.max_depth = None
        assert ("violates", "HUNT-6") in clauses(et.audit(stumps, X, y))
        assert et.audit(stumps.set_params(warm_start=True), X, y).verdict == "conforms"
    stumps.set_params(warm_start=False, max_depth=1, n_estimators=3)
    assert clauses(et.audit(stumps, X, y)) == [("violates", "IMPORT-2")]


@pytest.mark.thorough
@pytest.mark.clause("DRAW-3", "DRAW-4")
@pytest.mark.parametrize("kind", ["RandomForestClassifier", "ExtraTreesClassifier"])
def test_a_forest_that_draws_fewer_columns_than_it_says(kind, wine, forests):
    model = getattr(forests, kind)(30, max_features=1, random_state=0).fit(*wine)
    assert et.audit(model, *wine).verdict == "conforms"
    assert et.audit(model.set_params(max_features=3), *wine).verdict == "violates"


@pytest.mark.thorough
@pytest.mark.clause("IMPORT-2")
@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits"])
def test_scikit_learn_at_its_defaults_conforms_with_nothing_unchecked(name, trees, forests):
    X, y = getattr(outside.module("sklearn.datasets"), f"load_{name}")(return_X_y=True)
    size = {"digits": 3, "breast_cancer": 20}.get(name, 100)
    models = [trees.DecisionTreeClassifier(), trees.ExtraTreeClassifier()]
    models += [forests.RandomForestClassifier(size), forests.ExtraTreesClassifier(size)]
    for model in models:
        report = et.audit(model.set_params(random_state=0).fit(X, y), X, y)
        assert (report.verdict, report.unchecked, report.waived) == ("conforms", (), ())


@pytest.mark.clause("AUD-4")
@pytest.mark.parametrize("method", ["predict", "predict_proba"])
def test_answers_that_are_not_the_trees(method, trees, forests):
    X, y = [[0]] * 4 + [[1]] * 4, [0, 0, 0, 1, 1, 1, 1, 0]
    forest = forests.RandomForestClassifier(2, bootstrap=False)
    for honest in (trees.DecisionTreeClassifier().fit(X, y), forest.fit(X, y)):
        assert et.audit(honest, X, y).ok
        wrong, right = copy.copy(honest), getattr(honest, method)
        wrong.predict = honest.predict
        setattr(wrong, method, lambda rows, right=right: right(rows)[::-1])
        assert clauses(et.audit(wrong, X, y)) == [("violates", "AUD-4")]


@pytest.mark.clause("SK-6")
def test_the_weight_of_a_label_of_digits_is_found_under_its_number(trees):
    if not outside.module("sklearn").__version__.startswith("1.9."):
        outside.absent("scikit-learn 1.9")  # the others refuse such a key
    X, y = [[0], [1]], ["0", "1"]
    assert et.audit(trees.DecisionTreeClassifier(class_weight={0: 5, 1: 1}).fit(X, y), X, y).ok


def test_other_rows_than_were_fitted_are_bad_input(wine, trees, forests):
    X, y = wine
    with pytest.raises(DataError, match=r"fitted on 89 rows .* the data has 178"):
        et.audit(trees.DecisionTreeClassifier().fit(X[::2], y[::2]), X, y)
    forest = forests.RandomForestClassifier(1, warm_start=True, max_samples=50).fit(X, y)
    forest.set_params(n_estimators=2, max_samples=100).fit(X, y)
    with pytest.raises(DataError, match="max_samples"):
        et.audit(forest, X, y)


def test_an_unusual_subclass_gets_a_clear_error(wine, trees):
    class Own(trees.DecisionTreeClassifier):
        def predict(self, X, mode):
            raise NotImplementedError

    lacking = trees.DecisionTreeClassifier().fit(*wine)
    del lacking.n_features_in_
    for model in (Own().fit(*wine), lacking):
        with pytest.raises(TreeError, match="cannot read this"):
            et.audit(model, *wine)


@pytest.mark.clause("IMPORT-2", "DRAW-3")
def test_a_forest_whose_samples_are_not_fair(forests):
    X, y = [[row] for row in range(30)], [0] * 15 + [1] * 15
    for settings in ({}, {"max_samples": 0.55}, {"max_samples": 12}):
        model = forests.RandomForestClassifier(40, random_state=0, **settings).fit(X, y)
        assert et.audit(model, X, y).verdict == "conforms"
    assert "drew 12 rows, and not 20" in str(et.audit(model.set_params(max_samples=20), X, y))
    model = forests.RandomForestClassifier(40, random_state=0).fit(X, y)
    model.estimators_ = model.estimators_[:1] * 40  # as if every tree had the same seed
    assert clauses(et.audit(model, X, y)) == [("violates", "IMPORT-2")]


@pytest.mark.clause("DRAW-3")
@pytest.mark.parametrize("splitter", ["best", "random"])
def test_a_leaf_that_looked_pure_is_no_sign_of_an_unfair_draw(splitter, trees):
    """In doubles 10¹⁶ + 1 is 10¹⁶, so the light row is lost."""
    X, y, weights = [[0, 0, 5, 5], [1, 1, 5, 5]], [0, 1], [1, 1e16]
    model = trees.DecisionTreeClassifier(splitter=splitter, max_features=3).fit(X, y, weights)
    (subject,) = subjects_of(model, X, y, weights, None, {})
    assert audit_subjects([subject] * 50).verdict == "rounding"


@pytest.mark.clause("AUD-5", "MISS-3")
def test_whole_rows_that_arrive_in_thirds_have_a_float_error():
    X, y = [[0], [1], [1], [None]], [0, 1, 1, 0]
    parent = Records.of(et.as_dataset(X, y))
    child, _ = partition(parent, Hyperplane(Normal.along(0), 0), Spread())
    noise = Noise.below(parent, Fraction(1, 2**52))
    assert (noise.weight, noise.at(child).weight) == (0, 2 * 2 * Fraction(4, 3) / 2**52)


@pytest.mark.clause("SK-9", "AUD-5")
def test_a_gain_of_zero_can_come_out_negative(trees):
    """Both sides have one row in seven of the first class, so the only split gains nothing."""
    X, y = [[0]] * 7 + [[1]] * 21, ([0] + [1] * 6) * 4
    stopped = trees.DecisionTreeClassifier().fit(X, y, [0.1] * 28)
    assert clauses(et.audit(stopped, X, y, [0.1] * 28)) == [("rounding", "HUNT-6")]
    lone = build_tree(leaf(1), X, y)
    assert et.audit(lone, X, y, dialect="sklearn").verdict == "violates"
    assert et.audit(lone, X, y, [0.1] * 28, dialect="cart").verdict == "violates"


@pytest.mark.clause("AUD-7")
@pytest.mark.parametrize("waiver", [{"edges": "used"}, {"directions": "any"}], ids=str)
def test_a_file_cannot_waive_for_its_user(waiver):
    X, y = [[0, 0], [1, 0], [2, 1], [3, 1]], [0, 0, 1, 1]
    tree = build_tree(cut(0, 1.5, leaf(0), leaf(1)), X, y)
    saved = replace(tree, recipe=Recipe("cart", waiver | {"max_depth": 1})).to_json()
    report = et.audit(loaded := et.Tree.from_json(saved), X, y)
    assert (report.verdict, len(report.unchecked)) == ("undecided", 1)
    assert et.audit(loaded, X, y, **waiver).verdict == "conforms"


@pytest.mark.clause("BIN-2", "AUD-10")
def test_what_else_a_file_claims_is_judged_or_named():
    X, y = SLANTED
    lone = replace(build_tree(leaf(0), X, y), recipe=Recipe("cart", {"edges": [[9], [9]]}))
    assert set(clauses(et.audit(lone, X, y))) == {("violates", "BIN-2")}
    rough = build_tree(leaf(value=1, resolution=0.5), X, y)
    assert "values to within the tree's own resolution" in et.audit(rough, X, y, max_depth=0).rules
