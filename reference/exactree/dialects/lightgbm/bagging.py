"""The rows that LightGBM draws for each round."""

from collections.abc import Sequence

BLOCK = 1024
_FACTOR, _STEP, _STATES = 214013, 2531011, 2**32


def _after(state: int, draws: int) -> int:
    """The state of the generator so many draws later."""
    power = pow(_FACTOR, draws, _STATES * (_FACTOR - 1))
    return (power * state + _STEP * ((power - 1) // (_FACTOR - 1))) % _STATES


def bag(rows: int, fraction: float, seed: int, number: int) -> Sequence[int]:
    """The rows of a bag, counted from 0. Each block of rows has its own generator.  [LGBM-6]"""
    kept = []
    for block, start in enumerate(range(0, rows, BLOCK)):
        size = min(BLOCK, rows - start)
        state = _after(seed + block, number * size)
        for row in range(start, start + size):
            state = (_FACTOR * state + _STEP) % _STATES
            if (state >> 16 & 0x7FFF) / 32768 < fraction:
                kept.append(row)
    return kept
