"""How LightGBM counts a child's rows: it estimates them from the hessians."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate

from exactree.dialects.numeric.losses import Summed
from exactree.dialects.numeric.records import NumericRecords


def _estimates(histogram: Sequence[int], records: NumericRecords, lean: int) -> list[int]:
    """Each bin counts as its share of the node's hessians, in rows, rounded half up."""
    loss, rows = records.loss, len(records)
    assert isinstance(loss, Summed)
    whole = loss.scaled_weight(records.total) or 1
    top, bottom = (2 * lean * Fraction(records.drift.weight) * loss.scale).as_integer_ratio()
    low, mask, whole = loss.weight_shift, loss.weight_mask, whole * bottom
    hessians = [total and (total >> low & mask) * bottom + top for total in histogram]
    return [(2 * rows * h + whole) // (2 * whole) if h > 0 else 0 for h in hessians]


def _within(lows: Sequence[int], highs: Sequence[int], least: int, most: int) -> range:
    """The places where a monotone count is within its limits."""
    pairs = enumerate(zip(lows, highs, strict=True))
    places = [place for place, (low, high) in pairs if low >= least and high <= most]
    return range(places[0], places[-1] + 1) if places else range(0)


def estimated_cuts(
    histogram: Sequence[int],
    records: NumericRecords,
    least: int,
    lean: int,
    *,
    has_missing: bool,
    stores_first: bool,
) -> tuple[range, range]:
    """How many bins may lie on the left, with the missing rows on the left and on the right.

    One side is the sum of its bins' estimates, and the other is the rest of the rows.  [LGBM-3]
    """
    rows, most = len(records), len(records) - least
    # A count must reach its lower limit by `lows`, and keep to its upper limit by `highs`.
    lows = _estimates(histogram, records, lean)
    highs = _estimates(histogram, records, -lean) if lean else lows
    if has_missing and len(histogram) == 2:  # one bin of values: the missing rows are summed
        return range(0), range(1, 1 + (lows[1] >= least and highs[1] <= most))
    low_rights, high_rights = ([*accumulate(each[-2:0:-1])][::-1] for each in (lows, highs))
    left = _within(low_rights, high_rights, least, most)
    left = range(left.start + 1, left.stop + 1)
    if not has_missing:
        return left, range(0)
    if not stores_first:
        lows, highs = [rows - sum(highs[1:]), *lows[1:]], [rows - sum(lows[1:]), *highs[1:]]
    right = _within([*accumulate(lows[:-1])], [*accumulate(highs[:-1])], least, most)
    return left, range(right.start + 1, right.stop + 1)
