import os
import random
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest

import exactree as et
from exactree.directions import Axes
from exactree.errors import WorkerError
from exactree.parallel import Settled, run_each
from tests.outside import module


def noisy(size=1200):
    source = random.Random(0)
    X = [
        [source.random(), source.random(), source.choice(["a", "b", "c", None])]
        for _ in range(size)
    ]
    return et.as_dataset(X, [(a > b) != (source.random() < 0.05) for a, b, _ in X])


DATA = noisy()


@pytest.fixture(scope="module", params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "threads":
        manager = ThreadPoolExecutor(3)
    elif request.param == "processes":
        manager = ProcessPoolExecutor(2, get_context("spawn"))
    else:
        manager = local_client()
    with manager as pool:
        yield pool


def local_client():
    distributed = module("distributed")
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    return distributed.Client(host="127.0.0.1", **settings)


@pytest.mark.parametrize("options", [{}, {"dialect": "hunt", "cv_folds": 3}])
def test_growth_is_that_of_a_serial_run(executor, options):
    events = []
    assert et.fit(DATA, executor=executor, observer=events.append, **options) == et.fit(
        DATA, **options
    )
    assert sum(event.rows for event in events if isinstance(event, Settled)) == len(DATA)


def test_an_audit_is_that_of_a_serial_run(executor):
    tree = et.fit(DATA, criterion="entropy")
    serial = et.audit(tree, DATA, criterion="gini")
    assert len(serial.findings) > 5
    assert et.audit(tree, DATA, criterion="gini", executor=executor).to_json() == serial.to_json()


@pytest.mark.parametrize("method", ["cv", "bootstrap"])
def test_an_evaluation_is_that_of_a_serial_run(executor, method):
    settings = {"method": method, "folds": 3, "samples": 3, "max_depth": 3}
    assert et.evaluate(DATA, executor=executor, **settings) == et.evaluate(DATA, **settings)


def test_a_forest_is_that_of_a_serial_run(executor):
    X, y = [row[:2] for row in DATA.table.rows()[:200]], DATA.y[:200]
    forest = module("sklearn.ensemble").RandomForestClassifier(3, random_state=0).fit(X, y)
    assert et.audit(forest, X, y, executor=executor) == et.audit(forest, X, y)


def test_shared_data_is_sent_once_to_each_worker():
    sent = []

    class Counting(ThreadPoolExecutor):
        def submit(self, *arguments):
            sent.append(arguments)
            return super().submit(*arguments)

    with Counting(2) as pool:
        assert list(run_each(pool, pow, 2, range(9))) == [2**k for k in range(9)]
    assert len(sent) == 2


def dying_finder():
    """Stage one as usual in this process, and sudden death in any other."""
    home = os.getpid()
    return lambda records, terms: Axes()(records, terms) if os.getpid() == home else os._exit(1)


def test_a_lost_process_gives_an_error_and_no_result():
    with (
        ProcessPoolExecutor(2, get_context("spawn")) as pool,
        pytest.raises(WorkerError, match="lost"),
    ):
        list(run_each(pool, eval, "__import__('os')._exit(1)", [{}, {}]))


@pytest.mark.thorough
def test_a_lost_dask_worker_gives_an_error_and_no_result():
    with local_client() as client, pytest.raises(WorkerError, match="lost"):
        et.fit(DATA, directions=[dying_finder()], executor=client)
