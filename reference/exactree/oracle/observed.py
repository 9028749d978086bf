"""The split that a stored test really makes, and whether it has an allowed form."""

from dataclasses import dataclass

from exactree.candidate import Gap, Groups, Objection, Split
from exactree.data import Records
from exactree.data.schema import Attribute
from exactree.dialect import Dialect
from exactree.splits import Bin
from exactree.tree import Condition, Grouping, Hyperplane, Route, Stay, ToChild, partition


@dataclass(frozen=True, slots=True)
class Observed:
    """The split, if the test divides the records at all; and the clause it breaks, if any."""

    split: Split | None
    flaw: Objection | None = None


def _shape(test: Condition, records: Records, known: list[Records]) -> Gap | Groups:
    """The neighbours of the cut, or the groups of the values present."""
    table = records.data.table
    if isinstance(test, Grouping):
        column = table.columns[test.attribute]
        groups = tuple(tuple(sorted({int(column[row]) for row in part.rows})) for part in known)
        return groups if len(groups) > 1 else (*groups, ())
    projection = test.normal.project(table, records.rows)
    value = projection.values.__getitem__
    above = min(map(value, known[1].rows)) if known[1:] else None
    return Gap(max(map(value, known[0].rows)), above, projection.denominator)


def is_allowed(groups: Groups, attribute: Attribute, rules: Dialect) -> bool:
    """Whether `groupings` lists these groups, in any order, without listing them all."""
    rule = rules.split_rule(attribute)
    sizes = [len(group) for group in groups]
    in_order = [value for group in sorted(groups) for value in group]
    if attribute.kind == "ordinal" and in_order != sorted(in_order):
        return False
    if rule == "multiway":
        return max(sizes) == 1
    return rule == "intervals" or (len(groups) == 2 and (rule == "binary" or min(sizes) == 1))


def _form_flaw(test: Condition, split: Split, records: Records, rules: Dialect) -> Objection | None:
    """Whether the definition would list this split.  [SPLIT-8] [SPLIT-10]"""
    shape = split.shape
    if isinstance(shape, Gap):
        assert isinstance(test, Hyperplane)
        if shape.above is not None and not rules.has_cut(test.normal, shape.below, shape.above):
            if rules.cuts is not None and rules.cuts[test.normal.axis or 0] is not None:
                return Objection("BIN-1", "no edge of the column's bins makes this cut")
            return Objection("SPLIT-4", "the dialect has no cut between two values so close")
        return None
    assert isinstance(test, Grouping)
    attribute = records.data.table.attributes[test.attribute]
    rule = rules.split_rule(attribute)
    if not split.isolates_missing and not is_allowed(shape, attribute, rules):
        clause = {"multiway": "SPLIT-1", "binary": "SPLIT-2", "one_vs_rest": "SPLIT-5"}.get(rule)
        return Objection(
            clause if clause and attribute.kind == "nominal" else "SPLIT-3",
            f"the groups of {attribute.name!r} break the rule {attribute.kind}_split={rule!r}",
        )
    if len(shape) < test.arity and rule != "multiway":
        return Objection("SPLIT-10", "a child gets no record, and the split is not multiway")
    return None


def _unplaced(records: Records, parts: list[Records]) -> Bin | None:
    """The records that a test does not place, if there are any."""
    if not (rows := records.size - sum([part.size for part in parts])):
        return None
    counts = zip(records.scaled_counts, *(part.scaled_counts for part in parts), strict=True)
    return Bin(rows, tuple(count - sum(placed) for count, *placed in counts))


def observe(
    test: Condition,
    route: Route,
    records: Records,
    rules: Dialect,
    parts: list[Records] | None = None,
) -> Observed:
    """Count what a test does to the records, trusting nothing stored.  [AUD-1]

    `parts` may pass in the children's records, which serve if no value is missing.
    """
    if parts is None or records.data.table.incomplete or isinstance(test, Grouping):
        parts = partition(records, test, Stay())
    if (rest := _unplaced(records, parts)) and isinstance(test, Grouping):
        column = records.data.table.columns[test.attribute]
        if sum(column[row] != column[row] for row in records.rows) < rest.rows:
            return Observed(
                None, Objection("SPLIT-9", "a value that is present at the node has no branch")
            )
    children = {j: Bin(part.size, part.scaled_counts) for j, part in enumerate(parts) if part.size}
    known = [parts[j] for j in children]
    missing = None
    if rest and rules.missing.joins:
        if not isinstance(route, ToChild) or (route.child not in children and len(children) > 1):
            return Observed(
                None, Objection("MISS-1", "the missing rows do not join one non-empty child")
            )
        children[route.child] = children[route.child] + rest if route.child in children else rest
        missing = list(children).index(route.child)
    if len(children) < 2:
        return Observed(None, Objection("SPLIT-10", "the test does not divide the records"))
    split = Split(
        test.attribute if isinstance(test, Grouping) else test.normal,
        _shape(test, records, known),
        tuple(child.counts for child in children.values()),
        tuple(child.rows for child in children.values()),
        missing,
        sum(rest.counts) if rest and missing is None else 0,
    )
    return Observed(split, _form_flaw(test, split, records, rules))
