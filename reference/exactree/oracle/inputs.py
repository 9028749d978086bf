"""The rows as a learner with these conventions saw them."""

import statistics
from array import array
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from exactree.data import Dataset, Table
from exactree.dialect import Dialect
from exactree.oracle.findings import Finding, Verdict
from exactree.tree import Branch, ToChild, Tree

# A row of weight 0 that counts weighs this share of the lightest row: too little for any float.
VANISHING = Fraction(1, 2**80)


def fill_values(table: Table, rules: Dialect) -> list[float]:
    """What stands in for a missing value: of a nominal column, its commonest value.  [CONV-3]"""
    average = {"mean": statistics.mean, "median": statistics.median, "zero": lambda _: 0.0}
    fills = []
    for attribute, column in zip(table.attributes, table.columns, strict=True):
        known = sorted([x for x in column if x == x]) or [0.0]
        rule = average[rules.impute or "mean"] if attribute.is_numeric else statistics.mode
        fills.append(float(rule(known)))
    return array("f", fills).tolist() if rules.preprocessing.float32 else fills


def as_seen(data: Dataset, rules: Dialect) -> Dataset:
    """The rows with missing values imputed, and weightless rows kept.  [CONV-3] [CONV-4]"""
    if rules.impute and data.table.incomplete:
        pairs = zip(data.table.columns, fill_values(data.table, rules), strict=True)
        columns = tuple(array("d", [x if x == x else fill for x in own]) for own, fill in pairs)
        data = replace(data, table=replace(data.table, columns=columns))
    if rules.zero_weights_count and data.weights is not None and not all(data.weights):
        weights = list(map(data.weight, range(len(data))))
        vanishing = VANISHING * min(filter(None, weights))
        data = data.weighted([weight or vanishing for weight in weights])
    return data


def is_fill_open(table: Table, rules: Dialect) -> bool:
    """Whether float error could put an imputed mean on either side of a value.  [CONV-3]"""
    if rules.impute != "mean" or not table.incomplete:
        return False
    fills = fill_values(table, rules)
    for j in table.incomplete.difference(table.categorical):
        known = [x for x in table.columns[j] if x == x]
        error = 2 * float(rules.precision) * sum(map(abs, known))
        is_exact = error < 1 / len(table) and all(x.is_integer() for x in known)
        if not is_exact and any(abs(x - fills[j]) <= error for x in known):
            return True
    return False


def route_findings(tree: Tree, table: Table, rules: Dialect) -> Iterator[Finding]:
    """A branch sends a missing value where it sends the value that stands in for it.  [CONV-3]"""
    if not rules.impute or not table.incomplete:
        return
    filled = Table(table.attributes, tuple(array("d", [x]) for x in fill_values(table, rules)), 1)
    for index, node in enumerate(tree.nodes):
        if isinstance(node, Branch) and isinstance(node.missing, ToChild):
            *children, unplaced = node.test.dealer(filled)([0])
            if not unplaced and not children[node.missing.child]:
                message = "a missing value does not go where the imputed value does"
                yield Finding(Verdict.VIOLATES, "CONV-3", message, tree, index)
