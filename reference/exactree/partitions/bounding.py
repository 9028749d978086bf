"""Branch and bound, for any number of classes."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from operator import add

from exactree.partitions.sides import Column, Shortlist, Side

SMALLEST_BLOCK = 6


def branch_and_bound(values: Sequence[Side], shortlist: Shortlist) -> None:
    """Search the partitions, unless ever larger blocks of values show that all lose.  [SPLIT-12]

    The values that would gain most on their own come first.
    """
    values = sorted(values, key=lambda value: shortlist.loss(value.counts))
    column, count = shortlist.column, len(values) // SMALLEST_BLOCK
    while count > 1:
        ends = [i * len(values) // count for i in range(count + 1)]
        solved = [_least_losses(values[start:end], column) for start, end in pairwise(ends)]
        if sum([floors[0] for floors, _ in solved]) > shortlist.cutoff(0):
            return
        count = count * 2 // 3
    _descend(values, *_least_losses(values[1:], column), shortlist)


def _least_losses(values: Sequence[Side], column: Column) -> tuple[list[float], Side]:
    """The least loss of the values from each place on, and a best side of them all.  [SPLIT-12]"""
    last_two = [column.mass(value.counts, column.weight) for value in values[-2:]]
    floors, tail, best = [sum(last_two), last_two[1], 0.0], values[-2].plus(values[-1]), values[-1]
    for start in reversed(range(len(values) - 2)):
        tail = tail.plus(values[start])
        _descend(values[start:], floors, best, easier := Shortlist(column, tail))
        loss, best = min(easier.kept)
        floors.insert(0, loss)
    return floors, best


def _descend(
    values: Sequence[Side], floors: Sequence[float], guess: Side, shortlist: Shortlist
) -> None:
    """Place one value after another. What follows `values[i]` loses at least `floors[i]`.

    `guess` is a best side of all but the first value, and sets the score to beat.
    """
    shortlist.offer(guess)
    shortlist.offer(guess.plus(values[0]))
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
