"""Errors, accuracies and what they say about new records."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, localcontext
from fractions import Fraction
from operator import add
from typing import Any

from exactree.data import Counts, Label, conformed
from exactree.exact import Rational
from exactree.intervals import to_decimal, upper_quantile, wilson_limits
from exactree.rules.checks import inside, share, whole
from exactree.tree import Tree
from exactree.tree.prediction import labels


@dataclass(frozen=True, slots=True)
class Confusion:
    """`matrix[i][j]` is the weight of class i that was predicted as class j.  [EVAL-2]"""

    classes: tuple[Label, ...]
    matrix: tuple[Counts, ...]

    @property
    def accuracy(self) -> Fraction:
        right = sum(row[i] for i, row in enumerate(self.matrix))
        return Fraction(right, sum(map(sum, self.matrix)))

    @property
    def error(self) -> Fraction:
        """The training error on training rows; on others, the generalisation error.  [EVAL-1]"""
        return 1 - self.accuracy

    def __add__(self, other: Confusion) -> Confusion:
        rows = zip(self.matrix, other.matrix, strict=True)
        return Confusion(self.classes, tuple(tuple(map(add, a, b)) for a, b in rows))


def confusion(tree: Tree, X: Any, y: Any = None, weights: Any = None) -> Confusion:
    """Compare a tree's predictions with the true labels.  [EVAL-2]"""
    data = conformed(tree.schema, X, y, weights, allow_unseen=True)
    predicted = labels(tree, tree.preprocessing.apply(data.table))
    cells = [[0] * len(data.classes) for _ in data.classes]
    for true, answer, weight in zip(
        data.labels, predicted, data.weights or [1] * len(data), strict=True
    ):
        cells[true][answer] += weight
    matrix = tuple(
        tuple(cell if data.scale == 1 else Fraction(cell, data.scale) for cell in row)
        for row in cells
    )
    return Confusion(data.classes, matrix)


def bootstrap_632(out_of_bag: Sequence[Fraction], on_all_rows: Fraction) -> Fraction:
    """(1/b) Σ (0.632·εᵢ + 0.368·acc_s), where εᵢ is an accuracy (erratum E19).  [EVAL-5]"""
    terms = [Fraction(632, 1000) * each + Fraction(368, 1000) * on_all_rows for each in out_of_bag]
    return sum(terms, Fraction(0)) / len(terms)


def accuracy_interval(
    accuracy: float | Rational, records: int, level: float | Rational = Fraction(95, 100)
) -> tuple[float, float]:
    """The true accuracies under which the observed one is unsurprising (erratum E21).  [EVAL-6]"""
    z = upper_quantile(Fraction(1 - inside(0, 1)("level", level), 2))
    with localcontext(Context(prec=60)):
        observed, n = share("accuracy", accuracy), whole(1)("records", records)
        low, high = wilson_limits(to_decimal(observed), to_decimal(n), z)
    return float(low), float(high)
