"""A tree in exactree's own text format, as it is printed or as a person types it."""

import re
from dataclasses import replace
from typing import Any

from exactree.builder import Sketch, build_tree, leaf
from exactree.capacity import MAX_TREE_BYTES, require_at_most
from exactree.data import Dataset, as_dataset
from exactree.dialect import Dialect
from exactree.dialects import resolve
from exactree.errors import TreeError
from exactree.importers.text.conditions import Columns
from exactree.importers.text.figures import implied_order, stated
from exactree.importers.text.lines import Line, Reader, at_line, numbered
from exactree.importers.text.names import Names
from exactree.importers.text.unstated import completed
from exactree.tree import CUSTOM, Preprocessing, Tree
from exactree.tree.composites import Composite
from exactree.tree.formulas import composites_from

_WHERE = re.compile(r" *where +([^=<>!:]+)=(?!=)(.*)")


def _preprocessing(
    lines: list[tuple[int, str]], data: Dataset, rules: Dialect
) -> tuple[Preprocessing, list[tuple[int, str]]]:
    """The rules' own, with the composites that the last lines define; and the other lines."""
    end, columns = len(lines), Names(attribute.name for attribute in data.table.attributes)
    formulas: list[Composite] = []
    while end and (where := _WHERE.fullmatch(lines[end - 1][1])):
        if columns.find(f"where {where[1]}") is not None:
            break
        end -= 1
        with at_line(lines[end][0]):
            formulas += composites_from({where[1]: where[2]})
    composites = tuple(reversed(formulas)) or rules.preprocessing.composites
    return replace(rules.preprocessing, composites=composites), lines[:end]


def _in_preorder(root: Line) -> list[Line]:
    lines, pending = [], [root]
    while pending:
        lines.append(pending.pop())
        pending += reversed(lines[-1].below)
    return lines


def _sketch(line: Line, reader: Reader, order: list[int], rules: Dialect) -> Sketch:
    with at_line(line.number):
        figures = stated(line.figures, reader.classes, order, rules.criterion)
        if line.label is not None:
            if "gain" in figures:
                raise TreeError("a leaf has no gain; a test's gain goes on the line above the test")
            return leaf(reader.classes.labels[line.label], **figures)
    with at_line(line.below[0].number):
        claims = [child.claim for child in line.below if child.claim]
        return reader.columns.test(claims, line.below, **figures)


def read_text(
    text: str, X: Any, y: Any = None, *, dialect: str | Dialect | None = None, **options: Any
) -> Tree:
    """The tree that a text shows, for its training data. docs/marking.md gives the format.

    The text does not say how the tree was grown, so `dialect` and `options` do, as in `fit`.
    """
    require_at_most(len(text), MAX_TREE_BYTES, "bytes of text")
    rules, data = resolve(dialect or "cart", **options), as_dataset(X, y)
    data.schema.require_classes("a tree in text")
    preprocessing, lines = _preprocessing(numbered(text, data), data, rules)
    table = replace(preprocessing, float32=False).apply(data.table)
    reader = Reader(Columns(table), Names(data.classes), data.target)
    root, order = reader.tree(lines)
    nodes = _in_preorder(root)
    leaves = ((line.label, line.figures) for line in nodes if line.label is not None)
    order = order or implied_order(leaves, len(data.classes))
    sketches = {id(line): _sketch(line, reader, order, rules) for line in nodes}
    schema = replace(data.schema, attributes=table.attributes)
    tree = build_tree(root, schema, describe=lambda line: sketches[id(line)])
    is_named = dialect is not None or any(value is not None for value in options.values())
    recipe = (rules.recipe or CUSTOM) if is_named else None
    tree = Tree(data.schema, tree.nodes, recipe, preprocessing, rules.voting)
    return completed(tree, data, rules)
