"""Independent tasks on the caller's executor, with results in the order of a serial run."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from exactree.data import Dataset, Records
from exactree.data.records import Detached
from exactree.errors import WorkerError

if TYPE_CHECKING:
    from concurrent.futures import Executor

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")
Place = TypeVar("Place")

# Is handed each event of a run as it happens.
Observer = Callable[[object], None]

# A smaller tree is done sooner than it is sent.
LEAST_ROWS = 1_000
# No subtree that is sent out holds more than this many times an even share of the rows.
UNEVENNESS = 1.2


@dataclass(frozen=True, slots=True)
class Settled:
    """The event for rows whose part of a tree is finished, where there is no finer event."""

    rows: int


def worker_count(executor: Any) -> int:
    """How many tasks can run at once, as far as the executor says."""
    if hasattr(executor, "nthreads"):  # a Dask client
        return max(1, sum(executor.nthreads().values()))
    return getattr(executor, "_max_workers", None) or os.cpu_count() or 1


def _run_batch(
    task: Callable[[Shared, Item], Result], shared: Sequence[Shared], items: Sequence[Item]
) -> list[Result]:
    return [task(shared[0], item) for item in items]


class _Parcel(list[Any]):
    """A list that Dask sends as it is, without looking inside."""


def _batches(
    executor: Any, shared: object, items: Sequence[Item]
) -> tuple[Any, list[Sequence[Item]]]:
    """The shared data as tasks will name it, and the items in batches.

    The data reaches each worker once: a Dask client holds it there, and any other executor gets
    one batch for each of its workers.
    """
    size = 1
    parcel: Any = _Parcel([shared])
    if shared is not None and hasattr(executor, "scatter"):
        (parcel,) = executor.scatter([parcel], broadcast=True, hash=False)
    elif shared is not None:
        size = -(-len(items) // worker_count(executor))
    return parcel, [_Parcel(items[start : start + size]) for start in range(0, len(items), size)]


def run_each(
    executor: Executor | None,
    task: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Sequence[Item],
) -> Iterator[Result]:
    """`task(shared, item)` for each item. If any worker is lost, there is no result at all."""
    if executor is None or len(items) < 2:
        yield from (task(shared, item) for item in items)
        return
    from concurrent.futures import BrokenExecutor, CancelledError  # slow to import

    futures = []
    try:
        parcel, batches = _batches(executor, shared, items)
        futures += [executor.submit(_run_batch, task, parcel, batch) for batch in batches]
        for future in futures:
            yield from future.result()
    except Exception as error:
        is_dask_loss = type(error).__name__ == "KilledWorker"
        if is_dask_loss or isinstance(error, BrokenExecutor | CancelledError):
            raise WorkerError(f"a worker was lost, so the work is incomplete: {error}") from error
        raise
    finally:
        for future in futures:
            future.cancel()


class _HasRecords(Protocol):
    @property
    def records(self) -> Records: ...


Search = TypeVar("Search", bound=_HasRecords)


def _finish_load(
    shared: tuple[Dataset, Callable[[Records], Search], Callable[[Search, Place], Result]],
    load: list[tuple[Detached, Place]],
) -> list[Result]:
    data, start, finish = shared
    return [finish(start(Records(data, *part)), place) for part, place in load]


def over_subtrees(
    root: Records,
    place: Place,
    start: Callable[[Records], Search],
    expand: Callable[[Search, Place], list[tuple[Search, Place]]],
    finish: Callable[[Search, Place], Result],
    executor: Executor | None,
    observer: Observer | None,
) -> Iterator[tuple[Place, Result]]:
    """`expand` the top nodes of a tree here, until its subtrees can be dealt into even loads.

    The workers then `finish` each subtree. `start` gives the search for a node's records.
    """

    def size(node: tuple[Search, Place]) -> int:
        return len(node[0].records)

    nodes, workers = [(start(root), place)], worker_count(executor)
    while nodes and size(largest := max(nodes, key=size)) * workers > len(root) * UNEVENNESS:
        children = expand(*largest)
        if observer is not None and not children:
            observer(Settled(size(largest)))
        nodes = [node for node in nodes if node is not largest] + children
    loads: list[list[tuple[Search, Place]]] = [[] for _ in range(min(workers, len(nodes)))]
    for node in sorted(nodes, key=size, reverse=True):
        min(loads, key=lambda load: sum(map(size, load))).append(node)
    tasks = [[(search.records.detached(), place) for search, place in load] for load in loads]
    done = run_each(executor, _finish_load, (root.data, start, finish), tasks)
    for load, results in zip(loads, done, strict=True):
        yield from zip((place for _, place in load), results, strict=True)
        if observer is not None:
            observer(Settled(sum(map(size, load))))


def is_worth_sharing(executor: Executor | None, rows: int) -> bool:
    return executor is not None and rows >= LEAST_ROWS and worker_count(executor) > 1
