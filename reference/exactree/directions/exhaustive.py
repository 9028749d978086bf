"""The best of all hyperplanes, in integers: a yardstick for the other finders on tiny inputs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise
from math import comb, gcd

from exactree.candidate import optimal
from exactree.capacity import require_at_most
from exactree.data import Records
from exactree.dialect import Dialect
from exactree.errors import DataError
from exactree.splits import Definition
from exactree.tree import Normal

MAX_EXHAUSTIVE_WORK = 3_000_000

# An affine function: its value at each point, and then its weight on each column.
Form = tuple[int, ...]


def _combined(p: int, f: Form, q: int, g: Form) -> Form:
    """p·f + q·g, in its lowest terms."""
    form = [p * x + q * y for x, y in zip(f, g, strict=True)]
    common = gcd(*form) or 1
    return tuple([x // common for x in form])


def dichotomies(basis: Sequence[Form], count: int) -> list[Form]:
    """A form for each pattern of signs that the basis's span takes on the first `count` points.

    Points are added one at a time. A pattern extends both ways exactly if one of its forms is zero
    at the new point; those forms span one dimension fewer, and a slight tilt gives either sign.
    """
    if len(basis) == 1:
        return [basis[0], tuple(-x for x in basis[0])]
    forms = [(0,) * len(basis[0])]
    for i in range(count):
        if (tilt := next((f for f in basis if f[i]), None)) is None:
            continue
        forms = [f for f in forms if f[i]]
        for f in dichotomies(
            [_combined(tilt[i], g, -g[i], tilt) for g in basis if g is not tilt], i
        ):
            steep = 1 + max((abs(tilt[j]) // abs(f[j]) for j in range(i) if f[j]), default=0)
            forms += _combined(steep, f, 1, tilt), _combined(steep, f, -1, tilt)
    return list({tuple([x > 0 for x in f[:count]]): f for f in reversed(forms)}.values())


def _grids(records: Records) -> Iterator[tuple[int, list[int], Fraction]]:
    """Each column that varies, as the least whole numbers in its proportions, with their unit."""
    table = records.data.table
    for j in (j for j, attribute in enumerate(table.attributes) if attribute.is_numeric):
        if j in table.incomplete:
            name = table.attributes[j].name
            raise DataError(f"column {name!r} has missing values; the exhaustive finder needs all")
        scaled = table.scaled(j)
        values = [int(scaled.numerators[row]) for row in records.rows]
        low = min(values)
        if step := gcd(*(x - low for x in values)):
            yield j, [(x - low) // step for x in values], Fraction(step, scaled.denominator)


def _require_tiny(points: int, columns: int) -> None:
    cuts = sum(comb(points - 1, k) for k in range(min(columns, points, 32) + 1))  # Cover's count
    advice = f"The exhaustive finder is for tiny inputs; this has {points:,} different rows."
    require_at_most(cuts * (points + columns), MAX_EXHAUSTIVE_WORK, "steps of search", advice)


def separating_normals(records: Records) -> list[Normal]:
    """A normal for each way in which a hyperplane divides the records, the simplest first."""
    if not (varying := list(_grids(records))):
        return []
    columns, grids, units = zip(*varying, strict=True)
    points = sorted(set(zip(*grids, strict=True)))
    _require_tiny(len(points), len(columns))
    basis = [(1,) * len(points) + (0,) * len(columns)]
    for j, values in enumerate(zip(*points, strict=True)):
        basis.append((*values, *(int(i == j) for i in range(len(columns)))))
    # A form and its negative divide alike, so one side of the first point is enough.
    found = [form[len(points) :] for form in dichotomies(basis, len(points)) if form[0] > 0]
    return [
        Normal.of({j: w / unit for j, w, unit in zip(columns, ws, units, strict=True)})
        for ws in sorted(filter(any, set(found)), key=lambda ws: (sum(map(abs, ws)), ws))
    ]


def _with_new_tables(normals: Sequence[Normal], records: Records) -> Iterator[Normal]:
    """Leave out each normal whose every cut has the counts of a cut along an earlier one."""
    base = sum(records.scaled_counts) + 1
    # A sum of these spells the number of rows and each class's weight, as digits.
    digits = {
        row: 1 + records.weigh([row]) * base ** (place + 1)
        for place, rows in enumerate(records.by_class.values())
        for row in rows
    }
    seen: set[int] = set()
    for normal in normals:
        if normal.axis is not None:  # a dialect may forbid some of its cuts, so they do not count
            yield normal
            continue
        values = normal.project(records.data.table, records.rows).values
        order = sorted(digits, key=values.__getitem__)
        cuts = zip(accumulate(map(digits.__getitem__, order)), pairwise(order), strict=False)
        if new := {left for left, (a, b) in cuts if values[a] < values[b]} - seen:
            seen |= new
            yield normal


@dataclass(frozen=True, slots=True)
class Exhaustive:
    """The normal of a hyperplane that no other beats; never rounded.  [DIR-10]"""

    def __call__(self, records: Records, rules: Dialect) -> Sequence[Normal]:
        normals = list(_with_new_tables(separating_normals(records), records))
        contenders = Definition(records).contenders(normals, rules)
        best = optimal(contenders, rules.criterion)[:1]
        return [split.feature for split in best if isinstance(split.feature, Normal)]
