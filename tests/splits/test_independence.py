"""What a reviewer reads is what runs, and the judge never enters the fast search."""

import cProfile
import random
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings

import exactree as et
from exactree import criteria, fast, geometry
from exactree.criteria import Criterion
from exactree.dialects.numeric import NumericDialect
from exactree.dialects.registry import DIALECTS
from exactree.pruning import PRUNERS
from tests import outside, plain
from tests.strategies import mixed_data, seeds, some_options

CLASSIFIERS = [name for name, rules in DIALECTS.items() if not isinstance(rules, NumericDialect)]
SETTINGS = {"rpart": {"min_split": 4, "min_leaf": 2}}  # or so few rows would give one leaf


def profiled(run):
    """The result of a call, and the functions of fast/ that it entered."""
    profile = cProfile.Profile(builtins=False, subcalls=False)
    result = profile.runcall(run)
    folder = Path(fast.__file__).parent
    codes = [entry.code for entry in profile.getstats() if not isinstance(entry.code, str)]
    return result, {code.co_name for code in codes if folder in Path(code.co_filename).parents}


def some_table(dialect, seed, size):
    """Two numeric columns and a nominal one, with a few gaps, and classes that follow them."""
    source = random.Random(seed)
    X = [[source.randrange(9), source.randrange(4), source.randrange(4)] for _ in range(size)]
    y = [(a + b > 5) + (c == 0) if source.random() < 0.85 else 0 for a, b, c in X]
    X[0][0] = X[1][2] = None
    return et.as_dataset(X, y, nominal=[2] if DIALECTS[dialect].nominal_split else [])


def every_set_up():
    """Each dialect with each pruner. The quick run takes it unpruned and as it comes."""
    for name in CLASSIFIERS:
        usual = None if DIALECTS[name].pruning else "ccp"
        for prune in dict.fromkeys(["none", usual, *PRUNERS, *DIALECTS[name].pruners]):
            marks = [pytest.mark.thorough] * (prune not in ("none", usual))
            yield pytest.param(name, prune, marks=marks)


@pytest.mark.clause("SWEEP-1", "SPLIT-8", "FAST-1")
@pytest.mark.parametrize(("dialect", "prune"), list(every_set_up()))
def test_only_a_default_fit_enters_the_fast_search(dialect, prune):
    data = some_table(dialect, seed=1, size=18)
    options = {"dialect": dialect, "prune": prune, **SETTINGS.get(dialect, {})}
    options |= {"cv_folds": 2} if prune == "ccp" else {}
    tree, entered = profiled(lambda: et.fit(data, **options))
    assert entered
    assert tree.node_count > 1 or prune != "none"
    assert profiled(lambda: et.fit(data, definition=True, **options)) == (tree, set())
    for definition in (False, True):
        report, entered = profiled(lambda d=definition: et.audit(tree, data, definition=d))
        assert not report.findings
        assert not entered


ENSEMBLE = {"n_estimators": 2, "max_depth": 3, "random_state": 0}


@pytest.mark.thorough
@pytest.mark.clause("SWEEP-1")
@pytest.mark.parametrize(
    ("module", "name", "settings"),
    [
        ("sklearn.tree", "DecisionTreeClassifier", {"ccp_alpha": 0.02, "random_state": 0}),
        ("sklearn.tree", "DecisionTreeRegressor", {"ccp_alpha": 0.02, "random_state": 0}),
        ("sklearn.ensemble", "RandomForestClassifier", ENSEMBLE),
        ("sklearn.ensemble", "ExtraTreesClassifier", ENSEMBLE),
        ("sklearn.ensemble", "GradientBoostingRegressor", ENSEMBLE),
        ("sklearn.ensemble", "HistGradientBoostingRegressor", {"max_iter": 2}),
        ("xgboost", "XGBRegressor", ENSEMBLE | {"gamma": 0.1}),
        ("lightgbm", "LGBMRegressor", ENSEMBLE | {"verbose": -1}),
    ],
)
def test_no_audit_of_a_peer_enters_the_fast_search(module, name, settings):
    source = random.Random(0)
    X = [[source.randrange(9), source.randrange(4), source.randrange(30)] for _ in range(90)]
    y = [(a + b > 5) + (source.random() < 0.3) for a, b, _ in X]
    model = getattr(outside.module(module), name)(**settings).fit(X, y)
    report, entered = profiled(lambda: et.audit(model, X, y))
    assert report.ok
    assert not entered


@pytest.mark.clause("SPLIT-8", "FAST-1")
@pytest.mark.parametrize("examples", [12, pytest.param(400, marks=pytest.mark.thorough)])
def test_the_definition_grows_the_same_tree(examples):
    @settings(max_examples=examples)
    @given(seeds)
    def check(source):
        data, options = mixed_data(source), some_options(source)
        options["dialect"] = source.choice([d for d in CLASSIFIERS if DIALECTS[d].nominal_split])
        if DIALECTS[options["dialect"]].selection:  # a peer's own choice has its own criterion
            options = {name: options[name] for name in ("dialect", "max_depth", "min_split")}
        if options["dialect"] == "paper":  # the binomial bound has a limit on weight
            options["bound"] = "wilson"
        assert et.fit(data, definition=True, **options) == et.fit(data, **options)

    check()


def _broken(*arguments, **keywords):
    raise NotImplementedError("this formula ran")


@pytest.mark.clause("IMP-1", "IMP-2", "IMP-3", "GAIN-1", "GAIN-3", "GEO-4")
@pytest.mark.parametrize(
    ("formula", "options"),
    [
        (criteria.gini, {}),
        (criteria.entropy, {"dialect": "id3"}),
        (criteria.classification_error, {"criterion": "error"}),
        (criteria.gain, {}),
        (criteria.gain, {"dialect": "paper"}),
        (criteria.gain_ratio, {"criterion": "gain_ratio"}),
        (geometry.component, {}),
        (geometry.component, {"dialect": "paper"}),
    ],
)
def test_breaking_a_formula_breaks_a_fit_by_definition(formula, options, monkeypatch):
    data = some_table("cart", seed=1, size=18)
    assert et.fit(data, definition=True, prune="none", **options).node_count > 1
    monkeypatch.setattr(formula, "__code__", _broken.__code__)
    with pytest.raises(NotImplementedError, match="this formula ran"):
        et.fit(data, definition=True, prune="none", **options)


@pytest.mark.clause("GAIN-1", "GEO-4")
@pytest.mark.parametrize(("module", "name"), [(criteria, "gain"), (geometry, "component")])
def test_the_value_of_a_formula_decides_the_tree(module, name, monkeypatch):
    data, formula = some_table("sklearn", seed=1, size=18), getattr(module, name)
    tree = et.fit(data, definition=True, max_depth=1)
    monkeypatch.setattr(module, name, lambda *arguments: -formula(*arguments))
    assert et.fit(data, definition=True, max_depth=1).nodes != tree.nodes


@pytest.mark.clause("DIAL-4", "GEO-7")
@settings(max_examples=30)
@given(seeds)
def test_the_paper_on_the_axes_is_cart(source):
    data = mixed_data(source)
    options = some_options(source) if source.random() < 0.3 else {}
    paper = et.fit(data, dialect="paper", directions=["axes"], prune="none", **options)
    assert paper.nodes == et.fit(data, dialect="cart", **options).nodes


def costly_first_class(counts):
    """The least cost of a guess, where missing the first class costs three times as much."""
    costs = [3 * counts[0], *counts[1:]]
    return Fraction(sum(costs) - max(costs), sum(counts))


@pytest.mark.clause("GAIN-4")
@pytest.mark.parametrize("nominal", [[], [0, 1]])
def test_a_criterion_may_treat_the_classes_unequally(nominal):
    def cost(children):
        tables = [[sum(y == c for _, y, _ in child) for c in range(3)] for child in children]
        return sum(sum(counts) * costly_first_class(counts) for counts in tables)

    # Each column sets one class apart, so the two tables differ only in the order of the classes.
    X, y = [[0, 1], [1, 0], [1, 1]], [1, 0, 2]
    criterion, source = Criterion("costly", costly_first_class), random.Random(0)
    flags = list(product(range(2), repeat=2))
    tables = [(source.choices(flags, k=6), source.sample([0, 1, 2] * 2, 6)) for _ in range(25)]
    for rows, labels in [(X, y), ([row[::-1] for row in X], y), *tables]:
        data, records = et.as_dataset(rows, labels, nominal=nominal), plain.records_of(rows, labels)
        costs = {test[0]: cost(children) for test, children in plain.splits(records)}
        rules = {"criterion": criterion, "max_depth": 1}
        for definition in (False, True):
            below = et.fit(data, definition=definition, **rules).nodes[1:]
            found = sum(sum(leaf.counts) * costly_first_class(leaf.counts) for leaf in below)
            assert found == min(costs.values())
        for column in () if nominal else costs:
            stump = et.fit(data, max_depth=1, directions=[[1 - column, column]])
            report = et.audit(stump, data, dialect=et.resolve("cart", **rules))
            assert report.ok == (costs[column] == min(costs.values()))
