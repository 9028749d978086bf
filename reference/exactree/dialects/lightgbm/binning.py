"""LightGBM's bins. A model does not store them, but they follow from the rows."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from exactree.dialects.numeric.objectives import single

ZERO = single(1e-35)  # a value this near to zero is zero
Tally = Sequence[tuple[float, int]]  # each distinct value, ascending, with its number of rows


def _above(value: float) -> float:
    return math.nextafter(value, math.inf)


def tally_of(values: Sequence[float]) -> Tally:
    """A double and the next one count as one value, the greater."""
    tally: list[tuple[float, int]] = []
    for value, rows in sorted(Counter(values).items()):
        is_next = bool(tally) and value <= _above(tally[-1][0])
        tally.append((value, rows + (tally.pop()[1] if is_next else 0)))
    return tally


def _ends_when_few(counts: Sequence[int], least: int) -> list[int]:
    """The values fit the bins, so a bin ends as soon as it has `least` rows."""
    ends, held = [], 0
    for place, rows in enumerate(counts[:-1]):
        held += rows
        if held >= least:
            ends.append(place)
            held = 0
    return ends


def _ends_when_many(counts: Sequence[int], bins: int) -> list[int]:
    """A heavy value has a bin's worth of rows. The light ones share the other bins evenly."""
    even_share = sum(counts) / bins
    is_heavy = [rows >= even_share for rows in counts]
    light_bins = bins - sum(is_heavy)
    light_rows = sum(rows for rows, heavy in zip(counts, is_heavy, strict=True) if not heavy)
    target = light_rows / light_bins if light_bins else math.inf
    ends, held = [], 0
    for place, rows in enumerate(counts[:-1]):
        held += rows
        light_rows -= 0 if is_heavy[place] else rows
        if is_heavy[place] or held >= (max(1, target / 2) if is_heavy[place + 1] else target):
            ends.append(place)
            if len(ends) >= bins - 1:
                break
            held = 0
            if not is_heavy[place]:
                light_bins -= 1
                target = light_rows / light_bins if light_bins else math.inf
    return ends


def _edges_of_one_sign(tally: Tally, bins: int, least: int) -> list[float]:
    counts = [rows for _, rows in tally]
    if len(tally) <= bins:
        ends = _ends_when_few(counts, least)
    else:
        ends = _ends_when_many(counts, max(1, min(bins, sum(counts) // least)))
    edges: list[float] = []
    for place in ends:
        edge = _above((tally[place][0] + tally[place + 1][0]) / 2)
        if not edges or edge > _above(edges[-1]):
            edges.append(edge)
    return edges


def edges_of(column: Sequence[float], max_bin: int, min_data_in_bin: int) -> list[float]:
    """The upper bound of each bin but the last. Zero has a bin of its own.  [LGBM-2]"""
    budget = max_bin - any(map(math.isnan, column))
    negative = tally_of([x for x in column if x < -ZERO])
    positive = tally_of([x for x in column if x > ZERO])
    edges: list[float] = []
    if negative and budget > 1:
        below, above = (sum(rows for _, rows in tally) for tally in (negative, positive))
        bins = max(1, int(below / (below + above) * (budget - 1)))
        edges += [*_edges_of_one_sign(negative, bins, min_data_in_bin), -ZERO]
    if positive and (bins := budget - 1 - len(edges)) > 0:
        edges += [ZERO, *_edges_of_one_sign(positive, bins, min_data_in_bin)]
    return edges


def base_bin(counts: Sequence[int], zero_bin: int) -> int:
    """The bin that is not stored: zero's, unless another has 70% of the rows.  [LGBM-3]"""
    return counts.index(max(counts)) if max(counts) / sum(counts) >= 0.7 else zero_bin


def is_filtered(counts: Sequence[int], min_data_in_leaf: int) -> bool:
    """Whether no cut leaves enough rows on each side, with NaN on the right.  [LGBM-5]"""
    rows = sum(counts)
    return all(min(left, rows - left) < min_data_in_leaf for left in accumulate(counts[:-1]))
