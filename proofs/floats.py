"""Symbolic numbers on which the fast search's own code runs, and which count its roundings.

The model is IEEE 754's: each of + − × ÷, and each conversion of an integer, multiplies the exact
result by 1 + δ with |δ| ≤ u = 2⁻⁵³. Python rounds int / int and `fsum` once. The one assumption
about the C library is `LIBM_ULPS`. Nothing overflows or underflows below `shortlist.MAX_WEIGHT`.
"""

from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple
from unittest import mock

import sympy

from exactree.fast import masses, shortlist
from proofs import symbolic

U = sympy.Rational(1, 2**53)
# `log2`, `pow`, `hypot` and `dist` are assumed to be within this many units in the last place.
LIBM_ULPS = 2
_LIBM = 2 * LIBM_ULPS  # in roundings, since one such unit is at most 2u of the result
# L, the bits of the node's weight. A node that can be split weighs 2 or more, so L ≥ 2.
BITS = 2 + sympy.Symbol("more_bits", positive=True)


class Quotient(NamedTuple):
    """A division by a float, which is left for the proof about gain ratios."""

    top: Any
    bottom: Any


@dataclass(frozen=True, eq=False)
class Number:
    """A Python int or float. With k roundings it is within size·ku/(1 − ku) of `exact`.

    `size` is the same expression with every term taken as positive, so cancellation is allowed
    for. This is the γₖ calculus of rounding errors.
    """

    node: "Node"
    exact: sympy.Expr
    size: sympy.Expr
    roundings: int | None  # None for an int

    @property
    def as_float(self):
        """The roundings that it has after conversion to a float."""
        return 1 if self.roundings is None else self.roundings

    def error(self, further=0):
        k = (self.roundings or 0) + further
        return self.size * k * U / (1 - k * U)

    def __add__(self, other):
        that = self.node.number(other)
        if self.roundings is None and that.roundings is None:
            return self.node.whole(self.exact + that.exact)
        roundings = max(self.as_float, that.as_float) + 1
        return Number(self.node, self.exact + that.exact, self.size + that.size, roundings)

    def __mul__(self, other):
        that = self.node.number(other)
        if self.roundings is None and that.roundings is None:
            return self.node.whole(self.exact * that.exact)
        roundings = self.as_float + that.as_float + 1
        return Number(self.node, self.exact * that.exact, self.size * that.size, roundings)

    def __truediv__(self, other):
        that = self.node.number(other)
        if that.roundings is not None:
            return Quotient(self, that)
        assert that, "division by zero"
        roundings = 1 if self.roundings is None else self.roundings + 2
        return Number(self.node, self.exact / that.exact, self.size / that.size, roundings)

    def __pow__(self, power):
        roundings = power * self.as_float + _LIBM
        return Number(self.node, self.exact**power, self.size**power, roundings)

    def __neg__(self):
        return Number(self.node, -self.exact, self.size, self.roundings)

    def __sub__(self, other):
        return self + -other

    def __rsub__(self, other):
        return -self + other

    def __rtruediv__(self, other):
        return self.node.number(other) / self

    __radd__, __rmul__ = __add__, __mul__

    def __lshift__(self, bits):
        return self.node.whole(self.exact * 2**bits.exact)

    def bit_length(self):
        assert symbolic.is_zero(self.exact - self.node.weight)
        return self.node.whole(BITS)

    def __bool__(self):
        return self.exact != 0

    def __gt__(self, other):
        that = self.node.number(other)
        if self.roundings is None and that.roundings is None:
            return self.node.case.exceeds(self.exact, that.exact)
        self.node.compared.append((self, that))
        return self.node.case.either()

    def __lt__(self, other):
        return self.node.number(other) > self

    def __ge__(self, other):
        return not self < other


class Node:
    """The numbers of one node, and the `math` functions for them."""

    def __init__(self, weight, case):
        self.weight, self.case = weight, case
        self.compared = []  # (a, b) for each test a > b between floats

    def whole(self, expression):
        exact = sympy.expand(expression)
        return Number(self, exact, abs(exact), None)

    def wholes(self, expressions):
        return list(map(self.whole, expressions))

    def number(self, value):
        if isinstance(value, Number):
            return value
        exact = sympy.Rational(Fraction(value))
        return Number(self, exact, abs(exact), 0 if isinstance(value, float) else None)

    def fsum(self, values):
        terms = list(map(self.number, values))
        roundings = max((term.as_float for term in terms), default=0) + 1
        exact, size = (sympy.Add(*(getattr(t, part) for t in terms)) for part in ("exact", "size"))
        return Number(self, exact, size, roundings)

    def hypot(self, *values):
        assert all(value.roundings is None for value in values)
        length = sympy.sqrt(sum(value.exact**2 for value in values))
        return Number(self, length, length, 1 + _LIBM)

    def dist(self, p, q):
        """It converts before it subtracts, which is exact only up to 2⁵³."""
        assert not self.case.exceeds(self.weight, 2**53)
        return self.hypot(*(x - y for x, y in zip(p, q, strict=True)))

    def log2(self, value):
        """For 1 ≤ x ≤ W the result is below L, and one rounding of x moves it by less than 2u."""
        x = self.number(value)
        top, bottom = sympy.together(x.exact).as_numer_denom()
        assert x
        assert x.as_float == 1
        assert bottom == 1 or symbolic.is_nonnegative(top - bottom)
        assert top == 1 or symbolic.is_nonnegative(self.weight - top)
        return Number(self, symbolic.log2(x.exact), BITS, 2 + _LIBM)

    @property
    def allowed_error(self):
        """E, from the package."""
        return masses.mass_error(self.whole(self.weight)).exact


@contextmanager
def node_of_weight(weight, case):
    """Let the fast search's formulas run on `Number`s."""
    node = Node(weight, case)
    functions = {name: getattr(node, name) for name in ("fsum", "hypot", "dist", "log2")}
    with mock.patch.multiple(masses, **functions), mock.patch.object(shortlist, "math", node):
        yield node
