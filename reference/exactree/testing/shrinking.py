"""From an input that shows a fault to a small one that shows it too."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from exactree.testing.cases import Case, Cell, Row
from exactree.testing.results import Fault

# Up to this many rows, pairs are dropped and single cells are changed too.
FEW_ROWS = 12
MAX_RUNS = 48
_AT_LEAST_TWO = {"min_split", "max_leaves", "max_bins"}


def _clutter(cells: Sequence[Any]) -> tuple[int, float]:
    numbers = [cell for cell in cells if isinstance(cell, float | int)]
    spelling = sum(len(repr(n).removesuffix(".0")) for n in numbers) + 4 * cells.count(None)
    letters = sum(ord(cell[:1] or " ") for cell in cells if isinstance(cell, str))
    return spelling, letters + sum(min(abs(number), 1e6) for number in numbers)


def _in_order(case: Case) -> list[int]:
    keys = [[(cell is None, 0 if cell is None else cell) for cell in row] for row in case.X]
    return sorted(range(len(case)), key=keys.__getitem__)


def size(case: Case) -> tuple[Any, ...]:
    """What shrinking lowers: the needs, then the rows, the columns and the digits.  [KIT-11]"""
    cells = [cell for row in case.X for cell in row]
    rest = [*case.y, *(case.weights or ()), *case.options.values()]
    return len(case.needs), len(case), len(case.columns), *_clutter(cells + rest), _in_order(case)


def _ranked(column: Row) -> Row:
    values = sorted({cell for cell in column if cell is not None})
    names: list[Cell] = [
        chr(ord("a") + rank) if isinstance(value, str) else float(rank)
        for rank, value in enumerate(values)
    ]
    return list(map(dict(zip(values, names, strict=True)).get, column))  # type: ignore[arg-type]


def _fewer_needs(case: Case, numeric: bool) -> Iterator[Case]:
    for name in case.options:
        yield replace(case, options={n: v for n, v in case.options.items() if n != name})
    if case.weights:
        yield replace(case, weights=None)
        yield replace(case, weights=[weight or 1 for weight in case.weights])
    ranks = Case(case.X, case.y).y
    yield replace(case, y=[min(rank, 1) for rank in ranks])
    yield replace(case, y=[rank % 2 for rank in ranks])
    yield replace(case, y=ranks)
    columns = list(map(_ranked, case.columns))
    yield case.with_columns(columns)
    if numeric:
        yield case.with_columns(
            [ord(c[0]) if isinstance(c, str) else c for c in x] for x in columns
        )
    known = [next((cell for cell in column if cell is not None), 0.0) for column in columns]
    yield replace(
        case, X=[[k if c is None else c for c, k in zip(r, known, strict=True)] for r in case.X]
    )


def _without_a_run(items: Sequence[Any]) -> Iterator[list[Any]]:
    """Less a half, a quarter and so on. Of many short runs, only some are tried."""
    length = len(items) // 2
    while length:
        starts = range(0, len(items), length)
        for start in starts[:: 1 + len(starts) // MAX_RUNS]:
            yield [*items[:start], *items[start + length :]]
        length //= 2


def _fewer_rows(case: Case) -> Iterator[Case]:
    rows = range(len(case))
    yield from map(case.take, _without_a_run(rows))
    if len(case) <= FEW_ROWS:
        yield from map(case.take, combinations(rows, max(len(case) - 2, 1)))


def _fewer_columns(case: Case) -> Iterator[Case]:
    """Drop columns; or, as a fault may need them to be there, blank them."""
    columns = case.columns
    yield from map(case.with_columns, _without_a_run(columns))
    if "wide" in case.needs:
        blanks = [["a" if j in case.nominal else 0.0] * len(case) for j in range(len(columns))]
        varying = [j for j, column in enumerate(columns) if list(column) != blanks[j]]
        for kept in _without_a_run(varying):
            yield case.with_columns(c if j in kept else blanks[j] for j, c in enumerate(columns))


def _each_changed(cells: Sequence[Any], values: Sequence[Any]) -> Iterator[list[Any]]:
    return ([*cells[:r], value, *cells[r + 1 :]] for r in range(len(cells)) for value in values)


def _plainer(case: Case) -> Iterator[Case]:
    for name, value in case.options.items():
        if isinstance(value, float) and (rounded := round(value, 2)):
            yield replace(case, options={**case.options, name: rounded})
        elif isinstance(value, int) and value > (2 if name in _AT_LEAST_TWO else 1):
            yield replace(case, options={**case.options, name: value - 1})
    few = len(case) <= FEW_ROWS
    for j, column in enumerate(case.columns):
        plain: list[Cell] = ["a", "b"] if j in case.nominal else [0.0, 1.0, 2.0]
        cells = _each_changed(column, plain * (few and set(column) != {plain[0]}))
        for changed in [_ranked(column), *cells]:
            yield case.with_columns([*case.columns[:j], changed, *case.columns[j + 1 :]])
    yield case.take(_in_order(case))
    yield replace(case, y=[max(case.y) - label for label in case.y])
    yield from (replace(case, y=y) for y in _each_changed(case.y, [0, 1] * few))
    yield from (replace(case, weights=w) for w in _each_changed(case.weights or (), [1, 2] * few))


def is_valid(smaller: Case, case: Case) -> bool:
    has_weight = smaller.weights is None or any(smaller.weights)
    has_kinds = all(set(column) != {None} for column in smaller.columns)
    return has_weight and has_kinds and smaller.needs <= case.needs


def shrink(
    fault: Fault,
    recur: Callable[[Case], Fault | None],
    is_over: Callable[[], bool],
    *,
    numeric: bool,
    keep_width: bool,
) -> Fault:
    """Take any smaller input on which the fault recurs, until there is none.  [KIT-11]"""
    moves = [lambda case: _fewer_needs(case, numeric), _fewer_rows]
    moves += [_plainer] if keep_width else [_fewer_columns, _plainer]
    tried: set[str] = set()

    def improved(move: Callable[[Case], Iterator[Case]], case: Case) -> Fault | None:
        bound = size(case)
        for smaller in move(case):
            if is_over():
                break
            if is_valid(smaller, case) and size(smaller) < bound and repr(smaller) not in tried:
                tried.add(repr(smaller))
                if found := recur(smaller):
                    return found
        return None

    while True:
        start = fault
        for move in moves:
            while better := improved(move, fault.case):
                fault = better
        if fault is start:
            return fault
