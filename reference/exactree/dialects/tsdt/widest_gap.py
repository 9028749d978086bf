"""A tie-break for oblique trees, where many normals can divide a small node equally well."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from operator import mul
from typing import Any

from exactree.candidate import Gap, Split
from exactree.data import Records
from exactree.tree import Normal


def _variance(records: Records, normal: Normal) -> Fraction:
    """Of the known values along a normal."""
    table, rows = records.data.table, records.rows
    column: Any
    if normal.axis is None:
        projection = normal.project(table, rows)
        column, denominator = projection.values, projection.denominator or 1
    else:
        scaled = table.scaled(normal.axis)
        column, denominator = scaled.numerators, scaled.denominator
    known = [row for row in rows if column[row] == column[row]]
    values = weighted = [column[row] for row in known]
    if records.weights is not None:
        weighted = [records.weights[row] * column[row] for row in known]
    n, squares = records.weigh(known), sum(map(mul, weighted, values))
    return Fraction(n * squares - sum(weighted) ** 2, (n * denominator) ** 2)


def _squared_width(variance: Callable[[Normal], Fraction], split: Split) -> Fraction:
    normal, gap = split.feature, split.shape
    if isinstance(normal, Normal) and isinstance(gap, Gap) and gap.above is not None:
        below, above = gap.ends
        return (above - below) ** 2 / variance(normal)
    # The first child's indicator stands in for a projection: its gap is 1.
    share = Fraction(sum(split.table[0]), sum(map(sum, split.table)))
    return 1 / (share * (1 - share))


def widest_gap(winners: Sequence[Split], records: Records) -> Split:
    """The tied split with the widest gap, in standard deviations; the first of those.  [TSDT-2]"""
    if len(winners) == 1:
        return winners[0]
    return max(winners, key=partial(_squared_width, cache(partial(_variance, records))))
