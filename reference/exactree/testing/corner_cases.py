"""Inputs on which real learners have failed. Every search has them among its first.  [KIT-2]"""

import math

from exactree.testing.cases import Case


def _alternating(*values: float | None, weights: list[float] | None = None) -> Case:
    return Case([[value] for value in values], [row % 2 for row in range(len(values))], weights)


CORNER_CASES = (
    Case([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]),  # no split gains
    _alternating(1, 1 + math.ulp(1), 1 + 2 * math.ulp(1)),  # a midpoint rounds down, then up
    _alternating(1.1e308, 1.4e308),  # or overflows
    Case([[0], [2], [10]], [0, 1, 1], [1, 0, 1]),  # a row of weight 0 lies in the gap
    _alternating(0, 1, weights=[1, 1e16]),  # a sum absorbs a row
    _alternating(0, None),  # only known against missing divides the rows
    _alternating(0, 5e-8),  # closer than the usual tolerances
    _alternating(3e38, 3.3e38),  # a midpoint overflows single precision
    _alternating(2, 2 + 2**-22, 2 + 2**-21),  # adjacent in single precision
    _alternating(*[0] * 7),  # nothing divides the rows
)
