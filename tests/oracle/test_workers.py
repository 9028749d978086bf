"""Sharing out growth and audits changes nothing. Real workers are in tests/test_parallel.py."""

import pickle
from concurrent.futures import Executor, Future
from fractions import Fraction as F

import pytest

import exactree as et
from exactree import parallel
from exactree.oracle import Subject, audit_subjects
from exactree.parallel import Settled

pytestmark = pytest.mark.clause("HUNT-1", "AUD-1")
# The value "d" has no row, so each multiway split has an empty child. Thirds make sums inexact.
DATA = et.as_dataset(
    [["abc"[i % 3], i % 7, i % 5] for i in range(40)],
    [i * i % 11 % 3 or 2 * (i % 2) for i in range(40)],
    [F(1, 3)] * 40,
    ordinal={0: "abcd"},
)


class OnTheSpot(Executor):
    """Runs each task at once, counts it, and returns a copy of its result as a process would."""

    def __init__(self, workers):
        self._max_workers, self.tasks = workers, 0

    def submit(self, task, *arguments):
        self.tasks += 1
        future = Future()
        future.set_result(pickle.loads(pickle.dumps(task(*arguments))))
        return future


@pytest.fixture(params=[2, 5])
def executor(request, monkeypatch):
    monkeypatch.setattr(parallel, "LEAST_ROWS", 2)
    return OnTheSpot(request.param)


def settled(events):
    return sum(event.rows for event in events if isinstance(event, Settled))


@pytest.mark.parametrize("depth", [2, 4])
def test_growth(executor, depth):
    settings = {"dialect": "hunt", "prune": "none", "max_depth": depth}
    assert et.fit(DATA, executor=executor, **settings) == et.fit(DATA, **settings)


def test_the_tasks_are_sent_and_reported(executor):
    events = []
    et.fit(DATA, executor=executor, observer=events.append)
    assert (executor.tasks, settled(events)) == (executor._max_workers, 40)
    executor.tasks = 0
    et.fit(DATA, executor=executor, max_leaves=4, cv_folds=2)  # only the folds can be shared
    assert executor.tasks == 2


@pytest.mark.parametrize("rules", [{"max_depth": 2}, {"criterion": "gini"}, {"max_leaves": 3}])
def test_an_audit(executor, rules):
    tree = et.fit(DATA, dialect="hunt", prune="none", criterion="error", max_depth=4)
    events, shared_events = [], []
    serial = et.audit(tree, DATA, observer=events.append, **rules)
    shared = et.audit(tree, DATA, observer=shared_events.append, executor=executor, **rules)
    assert {id(finding.tree) for finding in shared.findings} == {id(tree)}
    assert shared.to_json() == serial.to_json()
    assert settled(events) == settled(shared_events) == 40
    assert et.audit(tree, DATA, executor=executor, **rules) == shared
    assert executor.tasks == 2 * executor._max_workers * ("max_leaves" not in rules)


def test_leaves_that_are_met_while_sharing_out_count_as_progress(monkeypatch):
    monkeypatch.setattr(parallel, "LEAST_ROWS", 2)
    events, tree = [], et.fit(DATA, max_depth=3)
    et.audit(tree, DATA, observer=events.append, executor=OnTheSpot(50))
    et.fit(DATA, max_depth=3, observer=events.append, executor=OnTheSpot(50))
    assert settled(events) == 2 * 40


def test_an_ensemble_is_shared_out_by_its_trees(executor):
    trees = [et.fit(DATA, max_depth=depth) for depth in (1, 2)]
    subjects = [Subject(tree, DATA, et.resolve("cart"), member=i) for i, tree in enumerate(trees)]
    events = []
    report = audit_subjects(subjects, observer=events.append)
    assert audit_subjects(subjects, executor=executor) == report
    assert (report.node_count, executor.tasks, settled(events)) == (3 + 7, 2, 2 * 40)
    assert {finding.member for finding in report.findings} == {0, 1}
