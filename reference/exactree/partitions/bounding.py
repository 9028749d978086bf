"""Branch and bound, for any number of classes."""

from collections.abc import Sequence
from itertools import accumulate
from operator import add

from exactree.partitions.sides import Shortlist, Side


def branch_and_bound(values: Sequence[Side], shortlist: Shortlist) -> None:
    """Solve the last three values, then the last four and so on, each as a bound for the next.

    The values that would gain most on their own come first.  [SPLIT-12]
    """
    column = shortlist.column
    values = sorted(values, key=lambda value: shortlist.loss(value.counts))
    last_two = [column.mass(value.counts, column.weight) for value in values[-2:]]
    floors, tail = [sum(last_two), last_two[1], 0.0], values[-2].plus(values[-1])
    for start in reversed(range(1, len(values) - 2)):
        tail = tail.plus(values[start])
        easier = Shortlist(column, tail)
        _descend(values[start:], floors, easier)
        floors.insert(0, min(loss for loss, _ in easier.kept))
    _descend(values, floors, shortlist)


def _descend(values: Sequence[Side], floors: Sequence[float], shortlist: Shortlist) -> None:
    """Place one value after another. What follows `values[i]` loses at least `floors[i]`."""
    column, (mask, rows, left) = shortlist.column, values[0]
    mass, weight, cutoff = column.mass, column.weight, shortlist.cutoff(0)
    size_matters = shortlist.is_ratio or shortlist.min_rows > 1 or shortlist.min_weight > 1
    rows_up_to = list(accumulate(value.rows for value in values))
    # The bound, the last value placed, the left side's mask and rows, and both sides with masses.
    pending = [(0.0, 0, mask, rows, left, mass(left, weight), (0,) * len(left), 0.0)]
    while pending:
        bound, i, mask, rows, left, on_left, right, on_right = pending.pop()
        if bound > cutoff:
            continue
        if size_matters and not (
            shortlist.has_room(rows, sum(left))
            and shortlist.has_room(rows_up_to[i] - rows, sum(right))
            and bound <= shortlist.cutoff(min(sum(left), sum(right)))
        ):
            continue
        column.spend()
        if (i := i + 1) == len(values):
            shortlist.offer(Side(mask, rows, left))
            cutoff = shortlist.cutoff(0)
            continue
        bit, more, counts = values[i]
        new_left, new_right = tuple(map(add, left, counts)), tuple(map(add, right, counts))
        a, b = mass(new_left, weight), mass(new_right, weight)
        one = a + on_right + floors[i], i, mask | bit, rows + more, new_left, a, right, on_right
        other = on_left + b + floors[i], i, mask, rows, left, on_left, new_right, b
        pending += (one, other) if one > other else (other, one)  # the lower bound is taken first
