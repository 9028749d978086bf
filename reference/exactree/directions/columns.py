"""A node's numeric columns as small integers, whose sums are exact and quick."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import itemgetter, mul
from statistics import median_low
from struct import Struct
from typing import Any

from exactree.data import Records

# Stage one reads a column's range at the node to eight decimal places, which fit in 32 bits.
GRID = 10**8


@dataclass(slots=True)
class Column:
    """One attribute at a node. A value v stands for the node's least plus v/steps · 10^decade."""

    attribute: int
    values: list[int]
    steps: int
    decade: int
    is_complete: bool


def _column(
    attribute: int, values: Sequence[Any], known: Sequence[Any], denominator: int
) -> Column | None:
    if not known or not (span := max(known) - (low := min(known))):
        return None
    if not (is_complete := len(known) == len(values)):
        median = median_low(known)
        values = [x if x == x else median for x in values]
    decade = len(str(span)) - len(str(denominator))
    top, bottom = denominator * 10 ** max(decade, 0), 10 ** max(-decade, 0)
    if span * bottom >= top:
        decade, top = decade + 1, top * 10
    if top % bottom == 0 and GRID % (steps := top // bottom) == 0:  # the same grid, but coarser
        return Column(attribute, [x - low for x in values], steps, decade, is_complete)
    step, rest = divmod(top, factor := GRID * bottom)
    if rest:
        values = [(x - low) * factor // top for x in values]
    else:  # the same, without a long product
        values = [(x - low) // step for x in values]
    return Column(attribute, values, GRID, decade, is_complete)


def varying_columns(records: Records) -> Iterator[Column]:
    """The numeric attributes that vary. A missing value counts as its column's median."""
    if len(records) < 2:
        return
    table, gather = records.data.table, itemgetter(*records.rows)
    for j in (j for j, attribute in enumerate(table.attributes) if attribute.is_numeric):
        scaled = table.scaled(j)
        values = gather(scaled.numerators)
        known = [x for x in values if x == x] if j in table.incomplete else values
        if column := _column(j, values, known, scaled.denominator):
            yield column


class Products:
    """Sums of products of columns, none above `most`.

    Each row is packed into one long integer, so that one product does the work of a whole row.
    """

    def __init__(self, columns: Sequence[Sequence[int]], most: int) -> None:
        size = max(4, most.bit_length() // 8 + 1)
        pack = Struct("<" + f"I{size - 4}x" * len(columns)).pack
        self.rows = [int.from_bytes(row, "little") for row in map(pack, *columns)]
        self._shifts, self._mask = range(0, 8 * size * len(columns), 8 * size), 256**size - 1

    def sums(self, factors: Sequence[int], rows: Sequence[int], width: int) -> list[int]:
        """Σ factor·value over some packed rows, for each of the first `width` columns."""
        total, mask = sum(map(mul, factors, rows)), self._mask
        return [total >> shift & mask for shift in self._shifts[:width]]
