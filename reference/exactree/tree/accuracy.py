"""How predictions compare with the true labels, and the report of an evaluation."""

from __future__ import annotations

import json
from dataclasses import dataclass
from fractions import Fraction
from operator import add
from typing import Any

from exactree.data import Counts, Label, conformed
from exactree.exact import Rational, spell
from exactree.markup import Document, Part, quoted, table
from exactree.tree.model import Tree
from exactree.tree.prediction import labels
from exactree.tree.text import shown, shown_count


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


@dataclass(frozen=True)
class Evaluation:
    method: str  # in words, with its settings
    accuracy: Fraction  # the method's estimate for new records
    accuracies: tuple[Fraction, ...]  # of each fold or sample
    confusion: Confusion  # summed over the tested rows
    training: Confusion  # of the tree that is grown on all rows
    leaves: int  # of that tree
    level: Rational
    interval: tuple[float, float] | None  # None where no count of test records applies

    def _document(self) -> Document:
        figures = {
            "training error": self.training.error,
            "estimated generalisation error": 1 - self.accuracy,
            "estimated accuracy": self.accuracy,
        }
        facts = [["method", self.method], ["leaves, on all rows", str(self.leaves)]]
        for name, value in figures.items():
            facts.append([name, f"{float(value):.4f}" + f" = {value}" * (len(str(value)) < 20)])
        if self.interval is not None:
            low, high = self.interval
            words = f"{low:.4f} to {high:.4f}"
            if len(self.accuracies) > 1:  # the formula takes the tests to be independent
                words += " (only a guide: the folds share training rows)"
            facts.append([f"{spell(100 * self.level)}% interval", words])
        names = [quoted(shown(name)) for name in self.confusion.classes]
        rows: list[list[Part]] = [
            [name, *map(shown_count, row)]
            for name, row in zip(names, self.confusion.matrix, strict=True)
        ]
        matrix = table([["true \\ predicted", *names], *rows], right=range(1, len(names) + 1))
        return Document([table(facts), matrix])

    def __str__(self) -> str:
        return self._document().to_text()

    def _repr_html_(self) -> str:
        return self._document()._repr_html_()

    def to_json(self) -> str:
        fields = {
            "method": self.method,
            "accuracy": str(self.accuracy),
            "accuracies": list(map(str, self.accuracies)),
            "training_error": str(self.training.error),
            "leaves": self.leaves,
            "level": spell(self.level),
            "interval": self.interval,
            "classes": self.confusion.classes,
            "confusion": [list(map(spell, row)) for row in self.confusion.matrix],
        }
        return json.dumps(fields, ensure_ascii=False, indent=1) + "\n"
