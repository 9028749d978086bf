"""A booster as subjects for the audit: each tree, on gradients rebuilt from the trees before it."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from operator import add, sub
from typing import Any, overload

from exactree.data import Attribute, Dataset, Label, Schema, Table, as_dataset, conformed
from exactree.data.cells import encode_numbers
from exactree.data.schema import in_sorted_order
from exactree.dialect import Dialect
from exactree.dialects import resolve
from exactree.dialects.numeric import NumericDialect
from exactree.dialects.numeric.bins import Bins, Cuts
from exactree.dialects.numeric.losses import Newton
from exactree.dialects.numeric.objectives import DOUBLE, SINGLE, Column, Gradients, Objective
from exactree.dialects.numeric.rules import Fitting
from exactree.errors import DataError, OptionError, TreeError, UndecidedError
from exactree.importers.arrays import Arrays
from exactree.importers.training import Request
from exactree.oracle import Finding, Scope, Subject, Verdict
from exactree.oracle.figures import broken_findings
from exactree.oracle.walk import node_findings
from exactree.tree import Leaf, Tree
from exactree.tree.prediction import values


def as_measured(data: Dataset, table: Table | None = None, y: Column | None = None) -> Dataset:
    """The rows with a number for a target: a class stands as its index."""
    measured = y or data.measured or list(map(float, data.labels))
    labels, table = [0] * len(data), table or data.table
    return replace(data, table=table, classes=(), labels=labels, measured=measured, target="value")


def training_rows(schema: Schema, class_count: int, *given: Any, **settings: bool) -> Dataset:
    """The rows of a model that numbers its classes, and does not name them.

    Labels that are no such numbers stand for them in sorted order, as in scikit-learn.
    """
    try:
        data = conformed(schema, *given, **settings)
        labels: Sequence[Any] = sorted(set(data.measured))
        if len(labels) != class_count or 0 <= labels[0] <= labels[-1] <= class_count - 1:
            return data
        labels = [int(label) if label.is_integer() else label for label in labels]
    except DataError:
        if not class_count or len(labels := as_dataset(*given).classes) != class_count:
            raise
    return conformed(replace(schema, classes=in_sorted_order(set(labels))), *given, **settings)


def row_weights(data: Dataset) -> list[float]:
    return [weight / data.scale for weight in data.weights or [1] * len(data)]


def with_bins(rules: NumericDialect, table: Table, cuts: Cuts) -> NumericDialect:
    for attribute, own in zip(table.attributes, cuts, strict=True):
        if any(map(math.isnan, own)):
            raise TreeError(f"the model's bins for column {attribute.name!r} have an edge of NaN")
    return replace(rules, cuts=cuts, bins=Bins(table, cuts))


def overridden(rules: NumericDialect, request: Request) -> NumericDialect:
    """A booster's own rules, with any limits that the user names in their place."""
    if request.dialect not in (None, rules.name):
        raise OptionError(f"this model is judged by the {rules.name} dialect, and by no other")
    result = resolve(rules, **request.options)
    if not isinstance(result, NumericDialect) or result.loss != rules.loss:
        raise OptionError("a booster's criterion follows from its objective")
    return result


def require_fitted(model: Any) -> None:
    if hasattr(model, "__sklearn_is_fitted__") and not model.__sklearn_is_fitted__():
        raise TreeError(f"cannot audit this {type(model).__name__}: fit it first")


def not_modelled(name: str, what: Iterable[str]) -> list[Subject]:
    """A model of which no tree can be judged, so that its rows are not even read.  [BOOST-7]"""
    reasons = tuple(f"every tree, as exactree does not model {each}" for each in what)
    data = Dataset(Table((Attribute("x"),), (array("d"),), 0), (), [])
    tree = Tree(data.schema, (Leaf(0),))
    return [Subject(tree, data, NumericDialect(name), Scope.NOTHING, reasons)]


def given_margins(margins: Any, rows: int, outputs: int) -> list[Column]:
    """The user's `base_margin`: for each row a number, or one for each class."""
    listed = margins.tolist() if hasattr(margins, "tolist") else list(margins)
    table = [row if isinstance(row, list | tuple) else [row] for row in listed]
    if len(table) != rows or set(map(len, table)) != {outputs}:
        raise DataError(f"base_margin needs {rows:,} rows of {outputs}")
    margin = Attribute("base_margin")
    columns = [encode_numbers(column, margin, False) for column in zip(*table, strict=True)]
    if any(math.isnan(sum(column)) for column in columns):
        raise DataError("base_margin has a missing value")
    return list(columns)


def start_fault(stored: Column, expected: Column, errors: Column) -> str | None:
    """A booster starts from the best constant.  [BOOST-1]"""
    if all(abs(a - b) <= e for a, b, e in zip(stored, expected, errors, strict=True)):
        return None
    return f"the model starts from {list(stored)}; the rows give {list(expected)}"


@dataclass(frozen=True, slots=True)
class Margins:
    """The raw predictions before a round. The learner's lie between `low` and `high`."""

    round: int
    low: Sequence[Column]  # by class, and then by row
    high: Sequence[Column]


@dataclass(eq=False, kw_only=True)
class Rounds(Sequence[Subject]):
    """The trees, by round and then by class. Only one round's margins are kept.  [BOOST-3]"""

    data: Dataset  # as the program saw it
    weights: Column
    rules: NumericDialect
    objective: Objective
    trees: Sequence[Arrays] = field(repr=False)
    starts: Sequence[Column] = field(repr=False)  # by class, and then by row
    start_error: float = 0
    wrong_start: str | None = None
    classes: Sequence[Label] = ()
    answers: Sequence[Sequence[float]] | None = field(default=None, repr=False)  # raw, by row
    typecode: str = "d"  # of the program's margins
    shrinkage: float = 1  # what the stored values have yet to be multiplied by
    scope: Scope = Scope.ALL
    unchecked: tuple[str, ...] = ()
    waived: tuple[str, ...] = ()
    caveat: str = ""

    def __post_init__(self) -> None:
        if not self.trees or len(self.trees) % self.objective.outputs:
            raise TreeError(f"the model has {len(self.trees):,} trees, which make no whole rounds")
        self._margins = self._first_margins()
        if self.wrong_start:
            self._require_its_rows()

    def _require_its_rows(self) -> None:
        """A wrong start leaves the first tree right for it. The wrong rows spoil both."""
        first = self[0]
        found = node_findings(first.tree, first.data, first.dialect, Scope.COUNTS)
        if any(finding.verdict is Verdict.VIOLATES for finding in found):
            raise DataError(
                f"these are not the model's training rows and weights: {self.wrong_start}; and its "
                "first tree does not fit them either"
            )

    def _first_margins(self) -> Margins:
        def moved(by: float) -> list[Column]:
            return [array(self.typecode, [m + by for m in start]) for start in self.starts]

        low = moved(-self.start_error)
        return Margins(0, low, moved(self.start_error) if self.start_error else low)

    def _tree(self, index: int) -> Tree:
        try:
            return self.trees[index].tree(self.data.schema)
        except TreeError as error:
            raise TreeError(f"tree {index} of the model: {error}") from None

    def _steps(self, number: int) -> list[Column]:
        """What a round adds to each row's margins."""
        outputs, table = self.objective.outputs, self.data.table
        trees = map(self._tree, range(number * outputs, (number + 1) * outputs))
        return [[self.shrinkage * value for value in values(tree, table)] for tree in trees]

    def _advanced(self, margins: Margins) -> Margins:
        steps = self._steps(margins.round)

        def added(columns: Sequence[Column]) -> list[Column]:
            pairs = zip(columns, steps, strict=True)
            return [array(self.typecode, map(add, column, step)) for column, step in pairs]

        low = added(margins.low)
        high = low if margins.high is margins.low else added(margins.high)
        return Margins(margins.round + 1, low, high)

    def _before(self, number: int) -> Margins:
        margins = self._margins
        if margins.round > number:
            margins = self._first_margins()
        while margins.round < number:
            margins = self._advanced(margins)
        self._margins = margins
        return margins

    def _gradients(self, index: int, weights: Column) -> Gradients:
        number, k = divmod(index, self.objective.outputs)
        margins, spread = self._before(number), []
        if margins.high is not margins.low:
            widths = (map(sub, *pair) for pair in zip(margins.high, margins.low, strict=True))
            spread = list(map(max, zip(*widths, strict=True)))
        found = self.objective.gradients(margins.low, self.data.measured, weights, k, spread)
        if not sum(map(abs, found.g)) + sum(found.h) < 1e100:
            raise UndecidedError("the earlier trees leave no finite gradients to judge this one by")
        return found

    def _rows(self, number: int) -> Sequence[int]:
        """The rows that a round is grown on."""
        return range(len(self.data))

    def _data(self, number: int) -> Dataset:
        """The rows with their weights in a round."""
        return self.data

    def fitting(self, index: int) -> Fitting:
        gradients = self._gradients(index, self.weights)
        loss = Newton(gradients.g, gradients.h, self.rules.penalty)
        loss.errors = gradients.g_errors, gradients.h_errors
        return Fitting(loss, self._rows(index // self.objective.outputs))

    def _rules(self, index: int) -> Dialect:
        return self.rules.changed(fitting=partial(self.fitting, index))

    @cached_property
    def _wrong_answer(self) -> str | None:
        """The model's raw predictions are its start plus its trees' values.  [BOOST-4]"""
        if self.answers is None:
            return None
        rounds = len(self.trees) // self.objective.outputs
        final = self._before(rounds)
        largest = sum(max(abs(v or 0) for v in tree.figures["value"]) for tree in self.trees)
        largest = largest * self.shrinkage + max(max(map(abs, start)) for start in self.starts)
        error = 2 * (rounds + 1) * (SINGLE if self.typecode == "f" else DOUBLE) * largest
        lows, highs = zip(*final.low, strict=True), zip(*final.high, strict=True)
        wrong = [
            row
            for row, each in enumerate(zip(lows, self.answers, highs, strict=True))
            if not all(a - error <= m <= b + error for a, m, b in zip(*each, strict=True))
        ]
        if not wrong or not math.isfinite(error):
            return None
        row = wrong[0]
        return (
            f"the model's raw prediction for row {row + 1} is {list(self.answers[row])}, but its "
            f"trees give {[column[row] for column in final.low]}; they differ on {len(wrong):,} "
            f"of {len(self.data):,} rows"
        )

    def _faults(self, index: int, tree: Tree) -> Iterator[Finding]:
        yield from broken_findings(tree, self.data, self.trees[index].not_finite())
        if index == 0 and self.wrong_start:
            yield Finding(Verdict.VIOLATES, "BOOST-1", self.wrong_start, tree, 0)
        if index == len(self) - 1 and self._wrong_answer:
            yield Finding(Verdict.VIOLATES, "BOOST-4", self._wrong_answer, tree, 0)

    def __len__(self) -> int:
        return len(self.trees)

    @overload
    def __getitem__(self, index: int) -> Subject: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Subject]: ...
    def __getitem__(self, index: int | slice) -> Subject | Sequence[Subject]:
        if isinstance(index, slice):
            members = range(len(self))[index]
            subjects = [self[each] for each in members]
            self._before(members.start // self.objective.outputs)  # a worker goes on from here
            return subjects
        index = range(len(self))[index]
        tree, (number, k) = self._tree(index), divmod(index, self.objective.outputs)
        label = (self.classes[k] if self.classes else k) if self.objective.outputs > 1 else None
        return Subject(
            tree,
            self._data(number),
            self._rules(index),
            self.scope,
            self.unchecked,
            waived=self.waived,
            member=index,
            faults=tuple(self._faults(index, tree)),
            round=(number, label),
            caveat=self.caveat,
        )
