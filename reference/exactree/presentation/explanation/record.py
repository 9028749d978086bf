"""One record's way down a tree."""

from collections.abc import Iterator
from typing import Any

from exactree.data import UNSEEN, Table
from exactree.exact import Rational, spell
from exactree.markup import Document, Markup, Part, heading, paragraph, quoted, say, some, table
from exactree.presentation.explanation import arithmetic
from exactree.presentation.explanation.growth import by_class, class_name
from exactree.presentation.explanation.rows import cell, projected
from exactree.tree import Branch, Grouping, Hyperplane, Spread, Stay, Surrogates, Tree
from exactree.tree.conditions import Condition
from exactree.tree.prediction import arrivals, class_shares, labels
from exactree.tree.text import equation, outcomes, shown

MAX_STEPS = 24


def _value(row: Table, column: int) -> str:
    if row.cells(column)[0] is None:
        is_unseen = not row.attributes[column].is_numeric and row.columns[column][0] == UNSEEN
        return "is a new value" if is_unseen else "is missing"
    return f"= {cell(row, column)}"


def _reading(test: Condition, row: Table) -> str:
    """What a test finds in the record."""
    column = test.attribute if isinstance(test, Grouping) else test.normal.axis
    if column is not None:
        return f"{shown(row.attributes[column].name)} {_value(row, column)}"
    assert isinstance(test, Hyperplane)
    value, subject = projected(test.normal, row, 0), equation(test.normal, row.attributes)
    return f"{subject} is missing" if value is None else f"{subject} = {spell(value)}"


def _side(test: Condition, row: Table) -> int | None:
    """The child that a test gives the record, if it can place it."""
    side = test.dealer(row)([0]).index([0])
    return side if side < test.arity else None


def _turn(tree: Tree, branch: Branch, row: Table, taken: list[int]) -> Markup:
    """Why the record took these children of a branch."""
    if not taken:
        return say("it stays here, and the node answers [TREE-3]")
    route, onward = branch.missing, f"it goes to node {tree.name_of(branch.children[taken[0]])}"
    if _side(branch.test, row) is not None:
        condition = outcomes(branch.test, Stay(), row.attributes)[taken[0]]
        is_said = condition == _reading(branch.test, row)
        return say(onward) if is_said else say("{} and {}", quoted(condition), onward)
    if isinstance(route, Spread):
        return say("it goes every way, in parts [MISS-3]")
    for surrogate in route.tests if isinstance(route, Surrogates) else ():
        if (side := _side(surrogate.test, row)) is not None:
            words = quoted(outcomes(surrogate.test, Stay(), row.attributes)[side])
            return say("the surrogate {} decides, and {} [MISS-4]", words, onward)
    return say("{}, as all such records do [TREE-2]", onward)


def visited(tree: Tree, row: Table) -> set[int]:
    """The nodes that a prepared row passes or ends at."""
    nodes: set[int] = set()
    for index, _, _ in arrivals(tree, row):
        while index not in nodes:
            nodes.add(index)
            index = tree.parents.get(index, 0)
    return nodes


def _turns(tree: Tree, row: Table, full: bool) -> Iterator[Markup]:
    path = visited(tree, row)
    branches = [(i, node) for i in sorted(path) if isinstance(node := tree.nodes[i], Branch)]
    skipped = 0 if full else max(len(branches) - MAX_STEPS, 0)
    del branches[MAX_STEPS // 2 : MAX_STEPS // 2 + skipped]
    for position, (index, branch) in enumerate(branches):
        if skipped and position == MAX_STEPS // 2:
            yield paragraph(f"({arithmetic.counted(skipped, 'more test')})")
        taken = [j for j, child in enumerate(branch.children) if child in path]
        reading = quoted(_reading(branch.test, row))
        turn = _turn(tree, branch, row, taken)
        yield paragraph(say("At node {}, {}, so {}.", tree.name_of(index), reading, turn))


def _votes(tree: Tree, ends: dict[int, Rational], full: bool) -> Iterator[Markup]:
    rows: list[list[Part]] = [
        [
            tree.name_of(index),
            arithmetic.brief(part),
            by_class(tree, tree.nodes[index].counts, full),
        ]
        for index, part in sorted(ends.items(), key=lambda end: -end[1])
    ]
    yield paragraph(f"Parts of it end at {len(rows):,} nodes, which vote by their class shares.")
    yield table(
        [["node", "part", "training records"], *rows[: None if full else MAX_STEPS]], {0, 1}
    )
    if not full and len(rows) > MAX_STEPS:
        yield paragraph(f"These are the {MAX_STEPS} largest parts.")


def record_blocks(tree: Tree, record: Any, full: bool) -> Iterator[Markup]:
    tree.schema.require_classes("explain_record")
    row = tree.prepare([record])
    ends = {index: part for index, _, part in arrivals(tree, row)}
    yield heading("One record")
    yield from _turns(tree, row, full)
    if len(ends) > 1:
        yield from _votes(tree, ends, full)
    elif any(counts := tree.nodes[end := min(ends)].counts):
        yield paragraph(
            say("It ends at node {}, with {}.", tree.name_of(end), by_class(tree, counts, full))
        )
    shares = [
        say("{} for {}", arithmetic.brief(share), class_name(tree, label))
        for label, share in enumerate(class_shares(tree, row)[0])
        if share
    ]
    answer = class_name(tree, labels(tree, row)[0])
    doubt = say(", with shares of {}", some(shares, full)) if len(shares) > 1 else ""
    yield paragraph(say("The prediction is {}{}.", answer, doubt))


def explain_record(tree: Tree, record: Any, *, full: bool = False) -> Document:
    """The path of one record, given as a row or a dict, through any tree."""
    return Document(list(record_blocks(tree, record, full)))
