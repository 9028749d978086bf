"""Exact numbers: decimals as rationals, and expressions in logarithms."""

from exactree.exact.decimals import (
    Rational,
    decimal_value,
    largest_double,
    midpoint,
    parse,
    rational,
    spell,
)
from exactree.exact.logs import Exact, Real, distance, log2, sign, simplest

__all__ = [
    "Exact",
    "Rational",
    "Real",
    "decimal_value",
    "distance",
    "largest_double",
    "log2",
    "midpoint",
    "parse",
    "rational",
    "sign",
    "simplest",
    "spell",
]
