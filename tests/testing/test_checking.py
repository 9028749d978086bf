"""`check_learner` as its users call it."""

import contextlib
import json
import signal
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial

import pytest

import exactree as et
from exactree.errors import OptionError
from exactree.oracle import Finding, Verdict
from exactree.testing import (
    Case,
    Forest,
    LearnerError,
    build_tree,
    check_learner,
    cut,
    examiner,
    leaf,
)
from tests import outside
from tests.testing import zoo
from tests.testing.learners import Capricious, Cart, LastTieAtLow, MeansApart, hidden

quick = partial(check_learner, examples=40)
outcome = partial(quick, must_pass=False)


def names(faults):
    return [fault.name for fault in faults]


def test_the_error_shows_each_fault_with_its_input_and_the_replay_reproduces_it():
    learner = zoo.MinLeafIgnored()
    with pytest.raises(AssertionError) as caught:
        quick(learner, without=["weights"])
    (fault,) = caught.value.result.findings
    assert (fault.name, len(fault.case)) == ("STOP-3 with min_leaf", 2)
    assert "{'min_leaf': 2}" in str(caught.value)
    assert fault.replay in str(caught.value)
    with pytest.raises(LearnerError, match="STOP-3"):
        eval(fault.replay, {"check_learner": check_learner, "learner": learner, "Case": Case})


@pytest.mark.clause("KIT-11")
def test_two_mistakes_are_two_findings_even_under_one_clause():
    class Twice(zoo.MinSplitMetExactlyStops, zoo.NoMissingAgainstKnown):
        pass

    stops = [f for f in outcome(Twice(), examples=150).failures if f.clause == "HUNT-6"]
    assert sorted(names(stops)) == ["HUNT-6 with min_split", "HUNT-6 with missing"]


@pytest.mark.clause("KIT-2")
def test_a_seed_gives_the_same_search_and_another_seed_another():
    def inputs(seed):
        seen = []
        quick(lambda X, y: seen.append(X) or et.fit(X, y), examples=10, seed=seed)
        return repr(seen)

    assert inputs(1) == inputs(1) != inputs(2)


@pytest.mark.clause("KIT-3")
def test_the_signature_and_the_first_tree_say_what_a_learner_supports():
    def fit(X, y, sample_weight=None, max_depth=2, min_samples_leaf=1):
        return Cart()(X, y, sample_weight, max_depth, min_leaf=min_samples_leaf)

    features = ("numeric", "missing", "weights", "zero_weights", "extremes")
    assert quick(fit).supports == (*features, "max_depth", "min_leaf")
    assert quick(partial(fit, max_depth=1), min_leaf=2).supports == features
    assert quick(fit, without=["weights", "missing", "extremes", "min_samples_leaf"]).supports == (
        "numeric",
        "max_depth",
    )


@pytest.mark.clause("KIT-3")
def test_a_feature_that_is_refused_is_left_out_unless_it_was_claimed():
    def fit(X, y, weights):
        if not all(weights):
            raise ValueError("weights must be positive")
        return Cart()(X, y, weights)

    assert "weights must be positive" in quick(fit).unchecked[0]
    assert names(outcome(fit, supports=["zero_weights"]).failures) == [
        "KIT-4 with weights, zero_weights"
    ]


@pytest.mark.clause("KIT-3")
def test_only_the_user_waives_the_choice_of_normals():
    result = quick(MeansApart(), supports=["oblique"], without=["missing"])
    assert result.waived[0] == "missing"
    assert "normals" in result.waived[1]
    without = ["missing", "extremes", "wide"]
    assert "TWO-2" in names(outcome(MeansApart(), "cart", without=without, examples=20).failures)
    assert not outcome(MeansApart(), without=without, examples=20).ok


def test_a_named_dialect_overrules_what_the_tree_records():
    def stump(X, y):
        return et.fit(X, y, max_depth=1)

    assert quick(stump).ok
    assert names(outcome(stump, "cart").failures) == ["HUNT-6"]


def test_a_class_with_fit_and_predict_is_an_estimator():
    class Wrapped:
        def fit(self, X, y):
            self.predict = LastTieAtLow()([list(row) for row in X], list(y))[1]

    assert "only predictions" in quick(Wrapped).notes[0]


@pytest.mark.clause("KIT-4")
def test_a_crash_names_its_exception_and_only_a_value_error_is_a_refusal():
    def failing(error):
        def fit(X, y):
            if max(abs(x) for row in X for x in row if x == x) > 1e39:
                raise error("too large")
            return Cart()(X, y)

        return fit

    huge = [Case([[0], [1e308]], [0, 1]), Case([[0], [1]], [0, 1])]
    assert check_learner(failing(ValueError), cases=huge).examples == 1
    with pytest.raises(LearnerError, match=r"KIT-4.*OverflowError at test_checking\.py.*too large"):
        check_learner(failing(OverflowError), cases=huge)


@pytest.mark.clause("KIT-5")
def test_a_hang_is_a_finding_and_the_callers_timer_survives_it():
    def fit(X, y):
        time.sleep(60 * (len(y) == 2))
        return Cart()(X, y)

    signal.setitimer(signal.ITIMER_REAL, 1000)
    (fault,) = outcome(fit, timeout=1, cases=[Case([[0], [1]], [0, 1])]).findings
    assert (fault.clause, len(fault.case)) == ("KIT-5", 2)
    assert signal.setitimer(signal.ITIMER_REAL, 0)[0] > 900


@pytest.mark.clause("KIT-5")
def test_a_hang_is_found_though_the_first_interruption_is_swallowed():
    def fit(X, y):
        with contextlib.suppress(BaseException):
            time.sleep(5 * (len(y) == 2))
        time.sleep(5 * (len(y) == 2))
        return Cart()(X, y)

    (fault,) = outcome(fit, timeout=0.3, cases=[Case([[0], [1]], [0, 1])]).findings
    assert fault.clause == "KIT-5"


@pytest.mark.clause("KIT-5")
def test_slowness_on_many_rows_is_no_hang():
    def fit(X, y):
        time.sleep((len(y) / 40) ** 3)
        return Cart()(X, y)

    cases = [Case([[0]] * rows, [0, 1] * (rows // 2)) for rows in (2, 50)]
    assert "more than 40 rows" in check_learner(fit, timeout=1, cases=cases).unchecked[0]


@pytest.mark.clause("KIT-5")
@pytest.mark.parametrize(
    ("given", "least"),
    [((60, 1), (51, 1)), pytest.param((4, 9), (4, 9), marks=pytest.mark.thorough)],
)
def test_a_hang_that_one_more_row_or_column_brings_on_is_no_slowness(given, least):
    def fit(X, y):
        time.sleep(60 * (len(X) > 50 or len(X[0]) > 8))
        return leaf(max(y, key=y.count)) if X[0] == X[-1] else et.fit(X, y)

    rows, width = given
    (fault,) = outcome(
        fit, timeout=0.5, cases=[Case([[0] * width] * rows, [0, 1] * (rows // 2))]
    ).failures
    assert (fault.clause, (len(fault.case), len(fault.case.columns))) == ("KIT-5", least)


@pytest.mark.clause("KIT-3")
def test_a_trial_that_fails_by_accident_is_undecided_until_the_feature_is_waived():
    def fit(X, y, weights=None, max_depth=None):
        if weights:
            (_,) = weights
        return et.fit(X, y, max_depth=max_depth and len(max_depth))

    result = outcome(fit, examples=8)
    assert result.exit_status == 3
    assert "without=['max_depth', 'weights', 'zero_weights']" in result.shortfall
    assert outcome(fit, examples=8, without=["max_depth", "weights"]).ok


@pytest.mark.clause("KIT-12")
def test_rules_that_a_model_states_on_any_input_are_reported():
    def fit(X, y):
        return et.fit(X, y, max_depth=1 if len(y) < 8 else None, min_leaf=1 + (len(y) == 3))

    rules = quick(fit, examples=10).rules
    assert sorted(rules) == ["max_depth=1", "min_leaf as it is for each input"]


@pytest.mark.clause("KIT-12", "BIN-4")
def test_the_report_gives_what_the_bins_lost():
    def fit(X, y):
        low = y[X.index([0])]
        return build_tree(cut(0, 0, leaf(low), leaf(1 - low)), X, y, edges=[[0]])

    # Cut at 0, the Gini index falls from 1/2 to 1/3; cut at 1, to 0.
    result = check_learner(fit, max_depth=1, cases=[Case([[0], [1], [2], [3]], [0, 0, 1, 1])])
    assert json.loads(result.to_json())["binning_loss"] == pytest.approx(2 / 3)
    assert "they lost 66.67% of the gain" in str(result)


@pytest.mark.clause("KIT-8")
def test_a_learner_cannot_escape_by_holding_back_its_tree():
    def fit(X, y):
        return et.fit(X, y) if len(y) == 8 else lambda rows: [0] * len(rows)

    result = outcome(fit, max_leaves=2, cases=[Case([[0], [1]], [0, 1])])
    assert [(fault.verdict, fault.clause) for fault in result.failures] == [("undecided", "KIT-8")]


@pytest.mark.clause("KIT-11")
@pytest.mark.parametrize("verdict", [Verdict.UNDECIDED, Verdict.VIOLATES])
def test_only_a_figure_that_is_surely_wrong_hides_the_findings_at_its_node(verdict):
    tree = et.fit([[0], [1]], [0, 1])
    figure = Finding(verdict, "AUD-3", "a count", tree, 1)
    label = Finding(Verdict.VIOLATES, "HUNT-5", "a label", tree, 1)
    assert (label in examiner._causes([figure, label])) == (verdict is Verdict.UNDECIDED)


@pytest.mark.clause("KIT-4")
@pytest.mark.parametrize(("weight", "may"), [(1e-12, True), (1e-5, False), (1e9, True)])
def test_only_extreme_weights_may_be_refused(weight, may):
    assert examiner.may_refuse(Case([[0], [1]], [0, 1], [1e-12, weight])) == may


def test_cases_are_checked_before_any_fit():
    assert check_learner(Cart(), cases=Case([[0], [1]], [0, 1])).examples == 1
    with pytest.raises(OptionError, match="a list of Case"):
        check_learner(Cart(), cases=[([[0]], [0])])


@pytest.mark.clause("KIT-6")
@pytest.mark.parametrize(
    ("fit", "message"),
    [
        (lambda X, y: None, "None is not a tree"),
        (lambda X, y: (leaf(0),), "is not a tree"),
        (lambda X, y: ([et.fit(X, y)], et.fit(X, y).predict), "is not a Tree or a Forest"),
        (lambda X, y: (et.fit(X, y), y), "and then functions"),
        (lambda X, y: Forest([et.fit(X, y)], [3]), "a list of rows for each tree"),
        (lambda X, y: Forest([et.fit(X, y)], [[True] * len(y)]), "True, which is not a row"),
        (lambda X, y: Forest([et.fit(X, y), build_tree(leaf(value=1), X, y)]), "others values"),
        (lambda X, y: leaf(7), "7 is not among the classes"),
        (lambda X, y: et.fit([[0, 0]], [0]), "does not fit its input"),
        (lambda X, y: lambda rows: [], "0 answers"),
        (lambda X, y: lambda rows: ["0"] * len(rows), "'0', which is not a class"),
    ],
)
def test_garbage_is_a_finding(fit, message):
    with pytest.raises(LearnerError, match=f"KIT-6.*{message}"):
        quick(fit)


@pytest.mark.clause("KIT-9")
def test_a_legal_threshold_that_depends_on_row_order_is_a_departure():
    class ByFirstRow(LastTieAtLow):
        def threshold(self, low, high):
            return low if self.y[0] else Cart.threshold(self, low, high)

    cases = [Case([[0], [1]], [0, 1])]
    departures = check_learner(ByFirstRow(), cases=cases).departures
    assert "the rows are reversed" in [fault.kind for fault in departures]
    assert not outcome(ByFirstRow(), cases=cases, strict=True).ok


@pytest.mark.clause("KIT-9", "KIT-10")
def test_no_law_binds_a_learner_that_chooses_at_random():
    case = Case([[0], [2], [10]], [0, 1, 1], [1, 0, 1])
    assert check_learner(Capricious(), cases=[case] * 20, strict=True).ok
    assert names(outcome(zoo.ZeroWeightRowsMoveThresholds(), cases=[case]).failures) == [
        "KIT-10 with weights, zero_weights"
    ]


@pytest.mark.clause("KIT-11")
def test_a_fault_that_does_not_recur_says_so():
    fits = iter(range(10**6))
    result = outcome(lambda X, y: Cart()(X, y) if next(fits) != 9 else 1 / 0, examples=10)
    assert "it did not recur" in str(result)


@pytest.mark.clause("KIT-12")
def test_an_expected_failure_covers_its_own_fault_and_no_other():
    learner, reason = zoo.NoMissingAgainstKnown(), "not written yet"
    listed = {"HUNT-6 with missing": reason, "GAIN-4 with missing": reason, "AUD-3": "fixed"}
    result = quick(learner, examples=150, expected_failures=listed)
    assert {fault.expected for fault in result.expected} == {reason}
    assert result.notes == ("the expected failure AUD-3 did not occur",)
    assert not outcome(zoo.LastCutSkipped(), expected_failures=listed).ok


@pytest.mark.clause("KIT-12")
def test_a_learner_that_cannot_be_judged_does_not_pass():
    result = outcome(hidden(Cart()), examples=3, max_leaves=3)
    assert (result.verdict, result.ok, result.exit_status) == ("undecided", False, 3)


def test_the_json_report_holds_a_case_that_can_be_run_again():
    report = json.loads(outcome(zoo.SplitsPureNodes(), examples=10).to_json())
    finding = report["findings"][0]
    assert (report["ok"], finding["clause"], finding["finding"]["node"]) == (False, "HUNT-2", 0)
    assert not outcome(zoo.SplitsPureNodes(), cases=[Case(**finding["case"])]).ok


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"dialect": "kart"}, "did you mean 'cart'"),
        ({"max_dept": 2}, "did you mean 'max_depth'"),
        ({"supports": ["nan"]}, "unknown feature 'nan'"),
        ({"supports": ["max_leaves"]}, "no parameter for max_leaves"),
        ({"examples": 0}, "examples must be"),
        ({"timeout": 0}, "timeout must be"),
        ({"expected_failures": ["GAIN-4"]}, "maps each"),
        ({"expected_failures": {"gain": "why"}}, "not a fault's name"),
        ({"expected_failures": {"GAIN-4": ""}}, "needs a reason"),
    ],
)
def test_bad_arguments_are_errors_and_not_findings(arguments, message):
    with pytest.raises(OptionError, match=message):
        quick(Cart(), **arguments)


@pytest.mark.clause("KIT-12")
def test_the_parametriser_gives_a_test_for_each_clause(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "from exactree.testing import parametrize_with_clauses\n"
        "from tests.testing.zoo import NoMissingAgainstKnown\n"
        "known = {'GAIN-4 with missing': 'to do', 'AUD-3': 'mended'}\n"
        "@parametrize_with_clauses(NoMissingAgainstKnown(), examples=60, expected_failures=known)\n"
        "def test_clause(check):\n"
        "    check()\n"
    )
    command = [sys.executable, "-m", "pytest", "-rfxs", "-q", str(tmp_path)]
    run = subprocess.run(command, cwd=outside.ROOT, capture_output=True, text=True, check=False)
    assert "1 failed, 18 passed, 19 skipped, 1 xfailed" in run.stdout
    assert "no input reached SPLIT-9" in run.stdout
    assert "the expected failure AUD-3 did not occur" in run.stdout
    assert "test_clause[HUNT-6]" in run.stdout
    assert "GAIN-4 with missing: to do" in run.stdout


@pytest.mark.clause("KIT-2")
def test_an_input_never_sets_two_pruners():
    def fit(X, y, alpha=None, penalty=None):
        return et.fit(X, y, alpha=alpha, penalty=penalty)

    assert {"alpha", "penalty"} <= set(quick(fit).supports)


def test_a_malformed_case_is_not_blamed_on_the_learner():
    with pytest.raises(et.ExactreeError, match="2 labels for 1 rows"):
        check_learner(Cart(), cases=[Case([[0]], [0, 1])])


def never_splits(X, y):
    return leaf(max(y, key=y.count))


@pytest.mark.clause("KIT-12")
@pytest.mark.parametrize("rules", [{"dialect": "tsdt"}, {"prune": "ccp"}])
def test_a_learner_that_never_splits_does_not_pass(rules):
    assert not outcome(never_splits, examples=20, **rules).ok


@pytest.mark.clause("KIT-3")
def test_a_learner_that_prunes_is_given_its_alpha():
    alphas = set()

    def fit(X, y, alpha=None):
        alphas.add(alpha)
        return never_splits(X, y)

    assert outcome(fit, prune="ccp", examples=10).verdict == "violates"
    assert None not in alphas


@pytest.mark.clause("KIT-12")
@pytest.mark.parametrize("works_on", [0, 8])
def test_a_check_that_expected_failures_leave_empty_is_undecided(works_on):
    def fit(X, y):
        return Cart()(X, y) if len(y) == works_on else [][0]

    result = outcome(fit, examples=10, expected_failures={"KIT-4": "two classes only"})
    assert (result.verdict, result.exit_status) == ("undecided", 3)


@pytest.mark.clause("KIT-9")
def test_no_law_binds_where_rows_tie_in_single_precision():
    def fit(X, y):
        rounded = [[zoo.single(x) for x in row] for row in X]
        model = Cart()
        model.majority = lambda counts: (
            y[0] if counts[0] == counts[-1] else counts.index(max(counts))
        )
        tree, _ = model(rounded, y)
        return replace(tree, preprocessing=replace(tree.preprocessing, float32=True))

    assert check_learner(fit, cases=[Case([[2**24], [2**24 + 1]], [0, 1])], strict=True).ok
