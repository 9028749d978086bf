"""The five real programs raise no false alarm, and a brute force agrees with each verdict."""

import random
from dataclasses import replace

import pytest

import exactree as et
from exactree.importers import subjects_of
from exactree.oracle import audit_subjects
from tests import outside
from tests.numeric import brute
from tests.numeric.programs import PROGRAMS, fitted

np = outside.module("numpy")
each_program = pytest.mark.parametrize("program", PROGRAMS)
DECISIONS = {"GAIN-4", "HUNT-6", "STOP-1", "STOP-2", "STOP-3", "STOP-4", "STOP-5", "HUNT-2"}


def seeds(few, many):
    ranges = [range(few), pytest.param(range(few, many), marks=pytest.mark.thorough)]
    return pytest.mark.parametrize("seeds", ranges, ids=["few", "many"])


@each_program
@seeds(3, 300)
@pytest.mark.clause("SKN-1", "SKN-2", "SKN-4", "XGB-1", "XGB-2", "LGBM-1", "LOSS-8", "DRIFT-2")
def test_random_inputs_and_settings_conform(program, seeds):
    reports = {seed: et.audit(*fitted(program, seed)) for seed in seeds}
    failed = {seed: report for seed, report in reports.items() if not report.ok}
    # A booster that has run away to margins of 50 has hessians below their own float error.
    for seed, report in failed.items():
        assert {f.clause for f in report.findings if f.verdict != "rounding"} == {"DRIFT-3"}, seed
    assert len(failed) <= len(seeds) // 200
    assert not any(report.waived for report in reports.values())


def default_model(program, is_classifier):
    package, stem = {
        "regression_tree": ("sklearn.tree", "DecisionTree"),
        "gradient_boosting": ("sklearn.ensemble", "GradientBoosting"),
        "hist_gradient_boosting": ("sklearn.ensemble", "HistGradientBoosting"),
        "xgboost": ("xgboost", "XGB"),
        "lightgbm": ("lightgbm", "LGBM"),
    }[program]
    kind = "Classifier" if is_classifier and program != "regression_tree" else "Regressor"
    return getattr(outside.module(package), stem + kind)(random_state=0)


@pytest.mark.thorough
@each_program
@pytest.mark.parametrize("name", ["diabetes", "breast_cancer", "wine"])
def test_the_defaults_conform_on_real_tables(program, name):
    X, y = getattr(outside.module("sklearn.datasets"), f"load_{name}")(return_X_y=True)
    report = et.audit(default_model(program, name != "diabetes").fit(X, y), X, y)
    assert report.ok, str(report)


def wrong_nodes(model, X, y, w):
    """Where the audit finds a wrong decision, and where LightGBM's shortcuts may excuse one."""
    found, excused = set(), set()
    for tree, subject in enumerate(subjects_of(model, X, y, w, None, {})):
        unlimited = subject.dialect.changed(max_leaves=None)  # a budget names one leaf at most
        report = audit_subjects([replace(subject, dialect=unlimited)])
        violating = [f for f in report.findings if f.verdict == "violates"]
        found |= {(tree, f.node) for f in violating if f.clause in DECISIONS | {"LGBM-4"}}
        if any(f.clause.startswith("LGBM") and f.gap for f in (*report.departures, *violating)):
            excused |= {(tree, node) for node in range(subject.tree.node_count)}
        if subject.dialect.name == "lightgbm":  # rounding above a node may have dropped a column
            doubts = {(tree, f.node) for f in report.findings if f.verdict == "rounding"}
            excused |= doubts - found
    return found, excused


def with_two_swapped(y, w, rng):
    """Other targets with the same mean, so that some of a model's decisions are wrong for them."""
    y = y.copy()
    pairs = [(a, b) for a in range(len(y)) for b in range(a) if w is None or w[a] == w[b]]
    a, b = rng.choice([(a, b) for a, b in pairs if y[a] != y[b]] or [(0, 0)])
    y[a], y[b] = y[b], y[a]
    return y


@each_program
@seeds(1, 60)
@pytest.mark.clause("LOSS-1", "LOSS-2", "LOSS-3", "LOSS-4", "BOOST-2", "BOOST-3")
def test_a_brute_force_finds_the_same_nodes_wrong(program, seeds):
    counts = {True: 0, False: 0}
    for seed in seeds:
        model, X, y, w = fitted(program, seed, rows=14, **brute.SETTINGS[program])
        if getattr(model, "loss", "") in {"poisson", "gamma"} or getattr(model, "class_weight", 0):
            continue
        for targets in (y, with_two_swapped(y, w, random.Random(seed))):
            found, excused = wrong_nodes(model, X, targets, w)
            for place, is_wrong in brute.judged(program, model, X, targets, w).items():
                if place not in excused:
                    assert (place in found) == is_wrong, (seed, place)
                    counts[is_wrong] += 1
    assert len(seeds) == 1 or min(counts.values()) > 30


@each_program
@seeds(1, 25)
@pytest.mark.clause("LOSS-7")
def test_the_definition_gives_the_same_report(program, seeds):
    for seed in seeds:
        model, X, y, w = fitted(program, seed, rows=12)
        y = y if getattr(model, "class_weight", None) else with_two_swapped(y, w, random.Random(0))
        reports = [et.audit(model, X, y, w, definition=exact) for exact in (False, True)]
        swept, defined = (
            [(f.member, f.node, f.clause, f.gap) for f in r.findings] for r in reports
        )
        assert swept == defined, seed
