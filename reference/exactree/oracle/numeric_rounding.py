"""Whether float error explains what was decided at a node of a numeric tree."""

from collections.abc import Callable
from dataclasses import replace

from exactree.candidate import Objection, Split
from exactree.dialect import Dialect
from exactree.dialects.numeric import NumericDialect
from exactree.dialects.numeric.records import numeric
from exactree.oracle.findings import Verdict
from exactree.oracle.noise import TOO_WIDE
from exactree.oracle.visit import Visit
from exactree.stopping import Stop


def _with_gain_lost(objection: Objection, own: Split | None, rules: Dialect) -> Objection:
    if objection.better is None:
        return objection
    gain = 0 if own is None else own.score(rules.criterion)
    return replace(objection, gap=objection.better.score(rules.criterion) - gain, criterion=None)


def weigh_numeric(
    visit: Visit,
    judge: Callable[[Dialect, Dialect], Objection | None],
    objection: Objection,
    own: Split | None,
) -> tuple[Verdict, Objection]:
    """An objection stands if it lasts with all float error on the learner's side.  [DRIFT-4]"""
    rules, records = visit.rules, numeric(visit.records)
    assert isinstance(rules, NumericDialect)
    lasting = judge(rules.leaning(records, 1), rules.leaning(records, -1, own))
    if lasting is not None and lasting.clause == Stop.PURE.clause:
        drift = records.drift  # a regression tree with exact sums sees that a node is pure
        is_seen = records.loss.is_mean and not (drift.first or drift.weight or drift.own)
        lasting = lasting if is_seen else None
    found = _with_gain_lost(lasting or objection, own, rules)
    if found.clause == Stop.PURE.clause:
        found = replace(found, message="the node is split although its rows are all alike")
    if lasting is not None:
        return Verdict.VIOLATES, found
    excused = min(found.gap or 0, visit.noise.score(records, rules.criterion, found.better))
    if excused > 0 and excused * rules.share(records) > visit.noise.large_gain(
        records
    ):  # [DRIFT-5]
        return Verdict.UNDECIDED, replace(found, message=found.message + TOO_WIDE)
    return Verdict.ROUNDING, found
