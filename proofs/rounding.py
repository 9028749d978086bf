"""Symbolic numbers on which the sweep's and the partitions' own code runs, counting its roundings.

The model is IEEE 754's: each of + − × ÷, and each conversion of an integer, multiplies the exact
result by 1 + δ with |δ| ≤ u = 2⁻⁵³. Python rounds int / int once. `log2` and `**` are assumed to be
within two units in the last place. An underflow adds at most 2⁻¹⁰⁷⁴, which the room left in the
bound covers. The fast search's proofs use none of this.
"""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

import sympy

from proofs import symbolic

U = sympy.Rational(1, 2**53)
LIBM = 4  # in roundings, since a unit in the last place is at most 2u of the result
# B, the bits of the node's weight. A node that can be split weighs 2 or more, so B ≥ 2.
BITS = 2 + sympy.Symbol("more_bits", positive=True)


class Quotient(NamedTuple):
    """A division by a sum of logarithms, which is left for the proof about gain ratios."""

    top: "Number"
    bottom: "Number"


@dataclass(frozen=True, eq=False)
class Number:
    """A Python int or float. After k roundings it is within 1.25ku·size of `exact`, if ku ≤ ⅕.

    `size` is the same expression with every term taken as positive, which allows for cancellation.
    """

    node: "Node"
    exact: sympy.Expr
    size: sympy.Expr
    roundings: int | None = None  # None for an int

    def rounded(self):
        if self.roundings is not None:
            return self
        if not symbolic.is_nonnegative(self.exact):  # then it must be a square, times a constant
            constant, factors = sympy.factor_list(self.exact)
            assert constant > 0
            assert all(power == 2 for _, power in factors)
        return Number(self.node, self.exact, self.exact, 1)

    def __add__(self, other):
        that = self.node.number(other)
        if self.roundings is None and that.roundings is None:
            return self.node.whole(self.exact + that.exact)
        a, b = self.rounded(), that.rounded()
        if b.size == 0:  # adding a literal zero is exact
            return a
        roundings = max(a.roundings, b.roundings) + 1
        return Number(self.node, a.exact + b.exact, a.size + b.size, roundings)

    def __mul__(self, other):
        that = self.node.number(other)
        if self.roundings is None and that.roundings is None:
            return self.node.whole(self.exact * that.exact)
        a, b = self.rounded(), that.rounded()
        return Number(self.node, a.exact * b.exact, a.size * b.size, a.roundings + b.roundings + 1)

    def __truediv__(self, other):
        that = self.node.number(other)
        a, b = self.rounded(), that.rounded()
        if b.exact.has(sympy.log):
            return Quotient(a, b)
        assert symbolic.is_positive(b.exact)
        assert symbolic.is_zero(b.size - b.exact)
        are_whole = self.roundings is None and that.roundings is None
        roundings = 1 if are_whole else a.roundings + 2 * b.roundings + 1
        return Number(self.node, a.exact / b.exact, a.size / b.exact, roundings)

    def __rtruediv__(self, other):
        return self.node.number(other) / self

    def __pow__(self, power):
        if self.roundings is None:
            return self.node.whole(self.exact**power)
        roundings = power * self.roundings + LIBM
        return Number(self.node, self.exact**power, self.size**power, roundings)

    def __neg__(self):
        return Number(self.node, -self.exact, self.size, self.roundings)

    def __sub__(self, other):
        return self + -self.node.number(other)

    def __rsub__(self, other):
        return -self.rounded() + other

    __radd__, __rmul__ = __add__, __mul__

    def __bool__(self):
        return self.exact != 0

    def __gt__(self, other):
        """By exact value: a maximum of floats is off by no more than the worst of them."""
        if isinstance(other, int) and other:  # a limit on the weight, past which no float is used
            return False
        return self.node.case.exceeds(self.exact, self.node.number(other).exact)

    def __ge__(self, other):
        """Taken as true, and noted."""
        self.node.compared.append(self - other)
        return True

    def __lt__(self, other):
        return self.node.number(other) > self


@dataclass
class Node:
    """The numbers of a node of this weight, and the functions that they need."""

    weight: sympy.Expr
    case: symbolic.Case | None = None
    compared: list = field(default_factory=list)

    def whole(self, expression):
        exact = sympy.expand(expression)
        return Number(self, exact, exact)

    def wholes(self, expressions):
        return list(map(self.whole, expressions))

    def number(self, value):
        if isinstance(value, Number):
            return value
        exact = sympy.Rational(Fraction(value))
        return Number(self, exact, abs(exact), 0 if isinstance(value, float) else None)

    def double(self, expression):
        """A float that holds its value exactly."""
        return Number(self, expression, expression, 0)

    def float(self, value):
        return self.number(value).rounded()

    def log2(self, value):
        """Of a quotient of weights it is below B in size, and a rounding of x moves it by < Bu."""
        x = self.float(value)
        assert symbolic.is_zero(x.size - x.exact)
        for part in sympy.cancel(x.exact).as_numer_denom():
            assert part == 1 or symbolic.is_nonnegative(self.weight - part)
        # One more, since an int too long for a double has its exponent added afterwards.
        return Number(self, symbolic.log2(x.exact), BITS, x.roundings + LIBM + 1)


@dataclass(frozen=True)
class Sum:
    """A sum of floats x·log₂x, where the error of a term cancels if that very float is taken out.

    `slips` counts each rounding that is still in the sum. Its key ends in a bound on it, in units
    of uB. While the whole error is below WB, an addition rounds by at most u(WB + |exact|).
    """

    weight: sympy.Expr
    logs: dict  # the whole coefficient of each argument's logarithm
    slips: dict

    @property
    def exact(self):
        return sum(times * symbolic.log2(x) for x, times in self.logs.items())

    @property
    def error(self):
        return sum(abs(times) * bound for (_, bound), times in self.slips.items())

    def __rmul__(self, factor):
        ((x, times),) = self.logs.items()
        assert (times, self.slips) == (1, {})
        node = Node(self.weight)
        product = node.whole(factor) * node.log2(node.whole(x))
        bound = 2 * product.roundings * sympy.cancel(product.size / BITS)
        return Sum(self.weight, {x: sympy.expand(factor)}, {(object(), bound): 1})

    def _plus(self, other, sign):
        logs, slips = Counter(self.logs), Counter(self.slips)
        for own, added in ((logs, other.logs), (slips, other.slips)):
            for key, times in added.items():
                own[key] += sign * times
        sizes = [c if symbolic.is_nonnegative(c) else -c for c in logs.values()]
        assert all(map(symbolic.is_nonnegative, sizes))
        slips[object(), self.weight + sum(sizes)] = 1
        return Sum(self.weight, dict(logs), {key: times for key, times in slips.items() if times})

    def __add__(self, other):
        return self._plus(other, 1)

    def __sub__(self, other):
        return self._plus(other, -1)
