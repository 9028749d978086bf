"""How many cuts a line has, without listing them."""

from bisect import bisect_left, bisect_right
from itertools import repeat
from operator import getitem

from exactree.dialect import Dialect
from exactree.fast.lines import Line


def count_cuts(line: Line, rules: Dialect, scale: int) -> int:
    """The admissible cuts among the known values. They lie between two of those values."""
    values = sorted(set().union(*line.runs))
    end = list(map(len, line.runs))
    rows, weight = sum(end), sum(map(getitem, line.sums, end))
    least = rules.least_weight(scale)

    def left_of(value: float) -> tuple[int, int]:
        cut = list(map(bisect_right, line.runs, repeat(value)))
        return sum(cut), sum(map(getitem, line.sums, cut))

    def fills_left(value: float) -> bool:
        left_rows, left_weight = left_of(value)
        return left_rows >= rules.min_leaf and left_weight >= least

    def starves_right(value: float) -> bool:
        left_rows, left_weight = left_of(value)
        return rows - left_rows < rules.min_leaf or weight - left_weight < least

    first, last = (bisect_left(values, True, key=key) for key in (fills_left, starves_right))
    if rules.separates is None or line.normal.axis is None:
        return max(last - first, 0)
    return sum(map(rules.separates, values[first:last], values[first + 1 : last + 1]))
