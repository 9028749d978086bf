"""The check on the value that a node of a numeric tree stores."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from exactree.candidate import Objection
from exactree.dialects.numeric import NumericDialect
from exactree.dialects.numeric.records import numeric
from exactree.exact import Rational
from exactree.oracle.findings import Finding, Verdict
from exactree.oracle.noise import LARGE, TOO_WIDE
from exactree.oracle.visit import Visit
from exactree.tree import Branch


def _best_value(visit: Visit, rules: NumericDialect, stored: Rational) -> tuple[Rational, float]:
    """The legal value that is nearest to the stored one, and the float error that it may have."""
    records, is_leaf = numeric(visit.records), not isinstance(visit.node, Branch)
    doubt = records.drift.weight * (1 if stored == rules.offset else -1)
    if is_leaf and not visit.index and records.weight < rules.min_root_weight + doubt:
        return rules.offset, rules.offset_error + math.ulp(float(stored))
    if is_leaf and (summing := rules.leaf_summing) is not None:
        records = replace(records, weights=summing.loss.statistics, summing=summing)
    low, high, error = records.loss.values(records.total, records.drift)
    low, high = (rules.learning_rate * end + rules.offset for end in (low, high))
    error = error * float(rules.learning_rate) + records.drift.precision * abs(float(high))
    return min(max(stored, low), high), error + rules.offset_error


def value_findings(visit: Visit) -> Iterator[Finding]:
    """A value is a best prediction for the node's rows, times the learning rate.  [LOSS-9]"""
    records, rules, stated = numeric(visit.records), visit.rules, visit.node.stated
    assert isinstance(rules, NumericDialect)
    if stated is None or (stored := stated.value) is None:
        if not isinstance(visit.node, Branch):
            objection = Objection("LOSS-9", "the leaf has no finite value")
            yield visit.finding(Verdict.VIOLATES, objection)
        return
    if not records:
        return
    best, error = _best_value(visit, rules, stored)
    distance = abs(Fraction(best) - stored)
    gap = distance - stated.resolution
    message = f"the stored value is {float(stored)}; the rows give {float(best)}"
    objection = Objection("LOSS-9", message, gap=distance)
    if gap > error:
        yield visit.finding(Verdict.VIOLATES, objection)
    elif records.summing.is_coarse:  # [DRIFT-5]
        size = rules.learning_rate * records.summing.first_size
        if gap * records.weight > LARGE * size:
            yield visit.finding(Verdict.UNDECIDED, replace(objection, message=message + TOO_WIDE))
