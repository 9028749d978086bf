"""Checks on what a node of a numeric tree stores: its value, and its other figures."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from operator import add
from typing import Any

from exactree.candidate import Objection, Split
from exactree.data import Table
from exactree.dialects.numeric import NumericDialect
from exactree.dialects.numeric.records import NumericRecords, numeric
from exactree.exact import Exact, Rational, distance
from exactree.oracle.findings import Finding, Verdict
from exactree.oracle.visit import Visit
from exactree.tree import Branch, Stated, Tree
from exactree.tree.prediction import values

# A figure's clause and name, its stored value, its true value, and the float error it may have.
Figure = tuple[str, str, Rational, Exact, float | Rational]


def _value(visit: Visit, rules: NumericDialect, stored: Rational) -> Figure:
    """The best prediction for the node's rows, times the learning rate.  [LOSS-9]"""
    records, is_leaf = numeric(visit.records), not isinstance(visit.node, Branch)
    doubt = records.drift.weight * (1 if stored == rules.offset else -1)
    if is_leaf and not visit.index and records.weight < rules.min_root_weight + doubt:
        return "LOSS-9", "value", stored, rules.offset, rules.offset_error + math.ulp(float(stored))
    if is_leaf and (summing := rules.leaf_summing) is not None:
        records = replace(records, weights=summing.loss.statistics, summing=summing)
    low, high, error = records.loss.values(records.total, records.drift)
    low, high = (rules.learning_rate * end + rules.offset for end in (low, high))
    error = error * float(rules.learning_rate) + records.drift.precision * abs(float(high))
    return "LOSS-9", "value", stored, min(max(stored, low), high), error + rules.offset_error


def _sums(records: NumericRecords, rules: NumericDialect, stated: Stated) -> Iterator[Figure]:
    drift, weight = records.drift, records.weight
    if stated.weight is not None:
        what = "weight" if records.loss.is_mean else "sum of hessians"
        yield "AUD-3", what, stated.weight, weight, drift.weight + drift.precision * float(weight)
    if stated.impurity is not None and records and records.loss.is_mean:
        error = records.loss.score_error(records.total, drift) / float(weight)
        impurity = rules.criterion.impurity(records.scaled_counts)
        yield "AUD-3", "impurity", stated.impurity, impurity, error


def _figures(visit: Visit, stated: Stated, split: Split | None) -> Iterator[Figure]:
    records, rules = numeric(visit.records), visit.rules
    assert isinstance(rules, NumericDialect)
    if stated.rows is not None:
        yield "AUD-3", "number of rows", stated.rows, len(records), 0
    yield from _sums(records, rules, stated)
    if stated.value is not None and records:
        yield _value(visit, rules, stated.value)
    if stated.gain is not None and split is not None:
        error = rules.gain.error(split.table, records.drift)
        yield "AUD-3", "gain", stated.gain, split.score(rules.gain), error


def numeric_findings(visit: Visit, split: Split | None) -> Iterator[Finding]:
    """Each stored figure is true, to within float error. One finding covers a node.  [AUD-3]"""
    stated = visit.node.stated or Stated()
    if stated.value is None and not isinstance(visit.node, Branch):
        yield visit.finding(Verdict.VIOLATES, Objection("LOSS-9", "the leaf has no finite value"))
        return
    for clause, what, stored, true, error in _figures(visit, stated, split):
        if (gap := distance(true, stored)) > Fraction(error) + stated.resolution:
            message = f"the stored {what} is {float(stored):.17g}; the rows give {float(true):.17g}"
            yield visit.finding(Verdict.VIOLATES, Objection(clause, message, gap=gap))
            return


def value_findings(
    trees: Sequence[Tree],
    table: Table,
    answers: Sequence[Any] | None,
    _: object,
    precision: Rational,
) -> Iterator[Finding]:
    """`predict` gives the tree's value, or the mean of a forest's.  [AUD-4]"""
    totals, sizes = [0.0] * len(table), [0.0] * len(table)
    for tree in trees:
        own = values(tree, table)
        totals, sizes = list(map(add, totals, own)), list(map(add, sizes, map(abs, own)))
    means, unit = [total / len(trees) for total in totals], 2 * float(precision)
    wrong = [
        row
        for row, answer in enumerate(answers or ())
        if not abs(answer - means[row]) <= unit * sizes[row] and not math.isnan(means[row])
    ]
    if answers and wrong:
        row, source = wrong[0], "its trees give" if trees[1:] else "its tree gives"
        message = (
            f"the model predicts {answers[row]!r} for row {row + 1}, but {source} {means[row]!r}; "
            f"they differ on {len(wrong):,} of {len(table):,} rows"
        )
        yield Finding(Verdict.VIOLATES, "AUD-4", message, trees[0], 0)
