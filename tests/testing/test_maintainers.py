"""The kit in a maintainer's CI: past failures, native crashes, signals and replay lines."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial

import pytest

import exactree as et
from exactree.cli import main
from exactree.dialects import resolve
from exactree.testing import Case, Command, check_learner
from tests import outside
from tests.testing import zoo
from tests.testing.learners import Cart
from tests.testing.test_command import SCRIPT, python

outcome = partial(check_learner, must_pass=False)
TWO_ROWS = Case([[0], [1]], [0, 1])


@pytest.mark.clause("KIT-16")
def test_a_past_failure_is_run_first_and_stays_until_it_is_mended(tmp_path):
    folder = tmp_path / "failures"
    found = outcome(zoo.LastCutSkipped(), examples=30, failures=folder).failures
    files = sorted(folder.iterdir())
    assert [Case(**json.loads(file.read_text())) for file in files] == [f.case for f in found]
    assert outcome(zoo.LastCutSkipped(), cases=[TWO_ROWS]).ok
    assert not outcome(zoo.LastCutSkipped(), cases=[TWO_ROWS], failures=folder).ok
    assert check_learner(Cart(), cases=[TWO_ROWS], failures=folder).examples == 1 + len(files)
    assert sorted(folder.iterdir()) == files


@pytest.mark.clause("KIT-16")
def test_a_past_failure_that_the_learner_cannot_take_is_listed(tmp_path):
    (tmp_path / "old.json").write_text('{"X": [["a"], ["b"]], "y": [0, 1]}')
    result = check_learner(Cart(), cases=[TWO_ROWS], failures=tmp_path)
    assert "past failures" in result.unchecked[0]


def test_a_damaged_past_failure_is_named(tmp_path):
    (tmp_path / "old.json").write_text('{"X": [[0]')
    with pytest.raises(et.ExactreeError, match=r"old\.json"):
        check_learner(Cart(), failures=tmp_path)


@pytest.mark.clause("KIT-15")
def test_a_crash_in_native_code_is_a_finding_and_the_check_goes_on():
    outside.module("cloudpickle")

    def fit(X, y):
        print("what a learner prints is no answer")
        if len(y) == 3:
            os.kill(os.getpid(), signal.SIGKILL)
        return et.fit(X, y, max_depth=1)

    fatal, wrong = Case([[0]] * 3, [0, 1, 1]), Case([[0], [1], [2], [3]], [0, 1, 1, 0])
    result = outcome(fit, "cart", cases=[fatal, wrong], isolate=True, timeout=60)
    assert {f.clause: f.case for f in result.failures} == {"KIT-4": fatal, "HUNT-6": wrong}
    assert "isolate=True" in result.failures[0].replay


@pytest.mark.thorough
@pytest.mark.clause("KIT-15", "KIT-5")
def test_a_hang_in_native_code_is_shrunk_and_the_search_goes_on():
    outside.module("cloudpickle")

    def fit(X, y):
        if len(y) == 3 and len(set(y)) == 3:
            sum(range(10**15))  # no signal handler runs inside this call
        return et.fit(X, y, max_depth=1)

    result = outcome(fit, "cart", examples=60, isolate=True, timeout=2)
    assert {f.clause: len(f.case) for f in result.failures} == {"KIT-5": 3, "HUNT-6": 3}


@pytest.mark.thorough
@pytest.mark.clause("KIT-15")
def test_an_isolated_estimator_is_judged_as_fully_as_any():
    tree = outside.module("sklearn.tree").DecisionTreeClassifier()
    report = str(check_learner(tree, examples=30, isolate=True))
    assert report.replace("isolate=True, ", "") == str(check_learner(tree, examples=30))


@pytest.mark.clause("KIT-17")
def test_sigterm_ends_the_learner_and_prints_the_report_so_far(tmp_path):
    mark = tmp_path / "pid"
    stall = f"open({str(mark)!r}, 'w').write(str(os.getpid())); time.sleep(600)"
    cases = ['{"X": [[0], [1]], "y": [0, 1]}', '{"X": [[0], [0], [0]], "y": [0, 1, 1]}']
    flags = ["--timeout", "600", *(f"--case={case}" for case in cases)]
    command = [sys.executable, "-m", "exactree", "check", *flags, "--", *python(SCRIPT, stall)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as check:
        while check.poll() is None and not (mark.exists() and mark.read_text()):
            time.sleep(0.05)
        check.terminate()
        report = check.communicate()[0]
    assert check.returncode == 128 + signal.SIGTERM
    assert "violates [HUNT-6]" in report
    assert "interrupted" in report
    with pytest.raises(ProcessLookupError):
        os.kill(int(mark.read_text()), 0)


DERIVED = [
    resolve("cart", min_leaf=2, criterion="entropy"),
    replace(resolve("cart"), name="mine", min_leaf=2, zero_gain=False),
    replace(resolve("cart"), min_leaf=2, separates=lambda below, above: True),
]


@pytest.mark.clause("KIT-11")
@pytest.mark.parametrize("dialect", DERIVED)
def test_the_replay_line_of_a_derived_dialect_runs(dialect):
    (fault,) = outcome(lambda X, y: et.fit(X, y), dialect, cases=[TWO_ROWS]).failures
    names = {"check_learner": outcome, "Case": Case, "dialect": dialect}
    again = eval(fault.replay, names | {"learner": lambda X, y: et.fit(X, y)})
    assert [f.clause for f in again.failures] == [fault.clause] == ["STOP-3"]


@pytest.mark.clause("KIT-11")
@pytest.mark.parametrize(
    "arguments",
    [
        {"dialect": replace(resolve("cart"), name="mine", zero_gain=False), "strict": True},
        {"directions": [[1, -1], [0, 1]], "without": ["wide", "long"], "seed": 3, "min_gap": 1e-7},
    ],
)
def test_the_replay_line_of_a_command_runs(arguments, capsys):
    case = Case([[0, 0], [1, 2]], [0, 1])
    (fault,) = outcome(Command(python(SCRIPT, "")), cases=[case], **arguments).failures
    assert main(shlex.split(fault.replay)[1:]) == 1
    assert fault.message in capsys.readouterr().out
