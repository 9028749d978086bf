"""The rows that LightGBM draws for each round, and the columns for each tree."""

import math
from collections.abc import Iterator, Sequence

BLOCK = 1024
_FACTOR, _STEP, _STATES = 214013, 2531011, 2**32


def _after(state: int, draws: int) -> int:
    """The state of the generator so many draws later."""
    power = pow(_FACTOR, draws, _STATES * (_FACTOR - 1))
    return (power * state + _STEP * ((power - 1) // (_FACTOR - 1))) % _STATES


def _states(seed: int, count: int, number: int) -> Iterator[int]:
    """The states of a sample that takes so many draws, after `number` such samples."""
    state = _after(seed, number * count)
    for _ in range(count):
        yield (state := (_FACTOR * state + _STEP) % _STATES)


def _uniform(state: int) -> float:
    return (state >> 16 & 0x7FFF) / 32768


def bag(rows: int, fraction: float, seed: int, number: int) -> Sequence[int]:
    """The rows of a bag, counted from 0. Each block of rows has its own generator.  [LGBM-6]"""
    return [
        row
        for block, start in enumerate(range(0, rows, BLOCK))
        for row, state in enumerate(_states(seed + block, min(BLOCK, rows - start), number), start)
        if _uniform(state) < fraction
    ]


def columns_of_tree(usable: Sequence[int], fraction: float, seed: int, tree: int) -> list[int]:
    """By selection sampling if many are drawn, and else by Floyd's method.  [LGBM-9]"""
    n, kept = len(usable), set[int]()
    k = max(int(n * fraction + 0.5), min(n, 1))
    if k > 1 and k > n / math.log2(k):
        for place, state in enumerate(_states(seed, n, tree + 1)):
            kept |= {place} if _uniform(state) < (k - len(kept)) / (n - place) else set()
    else:
        for last, state in enumerate(_states(seed, k, tree + 1), n - k):
            place = state % 2**31 % (last + 1)
            kept.add(last if place in kept else place)
    return [usable[place] for place in sorted(kept)]
