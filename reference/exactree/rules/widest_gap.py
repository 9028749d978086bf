"""A tie-break for oblique trees, where many normals can divide a small node equally well."""

from collections.abc import Sequence
from fractions import Fraction
from operator import mul
from typing import Any

from exactree.data import Records
from exactree.splits import Gap, Split
from exactree.tree import Normal


def squared_width(split: Split, records: Records) -> Fraction:
    """gap² over the variance of the known values along the normal: it has no unit.  [TSDT-2]"""
    normal, gap = split.feature, split.shape
    if not isinstance(normal, Normal) or not isinstance(gap, Gap) or gap.above is None:
        # The first child's indicator stands in for a projection: its gap is 1.
        first, total = sum(split.table[0]), sum(map(sum, split.table))
        return Fraction(total * total, first * (total - first))
    table, rows = records.data.table, records.rows
    if normal.axis is None:
        column: Any = normal.project(table, rows).values
        width = gap.above - gap.below
    else:
        scaled, doubles = table.scaled(normal.axis), table.columns[normal.axis]
        column = scaled.numerators
        by_double = {doubles[row]: column[row] for row in rows}
        width = by_double[gap.above] - by_double[gap.below]
    known = [row for row in rows if column[row] == column[row]]
    values = weighted = [column[row] for row in known]
    if records.weights is not None:
        weighted = [records.weights[row] * column[row] for row in known]
    n = records.weigh(known)
    return Fraction((n * int(width)) ** 2, n * sum(map(mul, weighted, values)) - sum(weighted) ** 2)


def widest_gap(winners: Sequence[Split], records: Records) -> Split:
    """The tied split with the widest gap, and the first of those.  [TSDT-2]"""
    return max(winners, key=lambda split: squared_width(split, records))
