"""The notes' §6: estimating how well a learner generalises."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from operator import add
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

from exactree.checks import choice, inside, share, whole
from exactree.data import Counts, Dataset, Label, Records, conformed
from exactree.data.sampling import Division, bootstrap, holdout, k_fold
from exactree.dialect import Dialect, Engine
from exactree.errors import OptionError
from exactree.exact import Rational, spell
from exactree.parallel import run_each
from exactree.tree import Tree
from exactree.tree.prediction import labels
from exactree.tree.text import shown, shown_count
from exactree.two_stage import induce

if TYPE_CHECKING:
    from exactree.markup import Document, Part

METHODS = ("cv", "holdout", "bootstrap")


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


def to_decimal(value: Rational) -> Decimal:
    """A rational, rounded to the current decimal precision."""
    return Decimal(value.numerator) / value.denominator


def upper_quantile(tail: Rational) -> Decimal:
    """The z that a standard normal exceeds with this chance: a double, read as a decimal."""
    if not 0 < float(tail) < 1:
        raise OptionError("the confidence is too close to 0 or 1 to give a normal quantile")
    return Decimal(repr(0 - NormalDist().inv_cdf(float(tail))))


def wilson_limits(
    acc: Decimal, n: Decimal, z: Decimal, sqrt: Callable[[Decimal], Decimal] = Decimal.sqrt
) -> tuple[Decimal, Decimal]:
    """(2N·acc + z² ± z√(z² + 4N·acc − 4N·acc²)) / 2(N + z²).  [EVAL-6]"""
    centre = 2 * n * acc + z**2
    spread = z * sqrt(z**2 + 4 * n * acc * (1 - acc))
    return (centre - spread) / (2 * (n + z**2)), (centre + spread) / (2 * (n + z**2))


def accuracy_interval(
    accuracy: float | Rational, records: int, level: float | Rational = Fraction(95, 100)
) -> tuple[float, float]:
    """The true accuracies under which the observed one is unsurprising (erratum E21).  [EVAL-6]"""
    z = upper_quantile(Fraction(1 - inside(0, 1)("level", level), 2))
    with localcontext(Context(prec=60)):
        observed, n = share("accuracy", accuracy), whole(1)("records", records)
        low, high = wilson_limits(to_decimal(observed), to_decimal(n), z)
    return float(low), float(high)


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
        from exactree.markup import Document, quoted, table  # here, to keep `import exactree` quick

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


def tested(shared: tuple[Dataset, Dialect, Engine], division: Division) -> Confusion:
    """Train on one part of the rows, pruning and all, and test on the other.  [EVAL-1]"""
    (data, rules, engine), (training, testing) = shared, division
    return confusion(induce(data.take(training), rules, engine), data.take(testing))


def estimate(
    data: Dataset,
    rules: Dialect,
    engine: Engine,
    *,
    method: str,
    folds: int,
    repeats: int,
    stratified: bool,
    test_share: float | Rational,
    samples: int,
    level: float | Rational,
) -> Evaluation:
    """The accuracy on new records, by holdout, cross-validation or the bootstrap.  [EVAL-1]"""
    certainty, kind = inside(0, 1)("level", level), "stratified " * stratified
    rows: int | None = len(Records.of(data))
    if choice(METHODS)("method", method) == "cv":
        folds, repeats = whole(2)("folds", folds), whole(1)("repeats", repeats)
        divisions = list(k_fold(data, folds, rules.seed, repeats=repeats, stratified=stratified))
        words = f"{kind}{folds}-fold cross-validation" + f", {repeats} times" * (repeats > 1)
    elif method == "holdout":
        part = inside(0, 1)("test_share", test_share)
        divisions = [holdout(data, part, rules.seed, stratified=stratified)]
        rows = len(divisions[0][1])
        words = f"{kind}holdout of {rows:,} rows"
    else:
        divisions = list(bootstrap(data, whole(1)("samples", samples), rules.seed))
        rows, words = None, f".632 bootstrap, {samples} samples"
    results = []
    for result in run_each(engine.executor, tested, (data, rules, engine.alone()), divisions):
        results.append(result)
        engine.announce(result)
    tree = induce(data, rules, replace(engine, observer=None))
    training, pooled = confusion(tree, data), sum(results[1:], results[0])
    accuracies = tuple(result.accuracy for result in results)
    accuracy = pooled.accuracy if rows else bootstrap_632(accuracies, training.accuracy)
    interval = accuracy_interval(accuracy, rows, certainty) if rows else None
    return Evaluation(
        f"{words}, seed {rules.seed}",
        *(accuracy, accuracies, pooled, training, tree.leaf_count, certainty, interval),
    )
