"""How a vector writes numbers, rows and trees. docs/vectors.md describes it."""

from collections.abc import Iterable, Iterator
from typing import Any

from exactree.builder import Sketch, build_tree, by_value, cut, leaf
from exactree.candidate import Gap
from exactree.data import Attribute, Dataset, Records, Schema, conformed
from exactree.data.schema import default_names
from exactree.dialect import Dialect
from exactree.exact import Exact, Real, parse, simplest, spell
from exactree.exact.roots import Root
from exactree.oracle.observed import observe
from exactree.tree import Branch, Grouping, Normal, ToChild, Tree
from exactree.tree.descent import records_at_nodes

Fields = dict[str, Any]


def rounded(value: float) -> str:
    return f"~{value:.12g}"


def number(value: Exact | Root) -> str:
    """A rational exactly, and any other number rounded."""
    plain = value if isinstance(value, Root) else simplest(value)
    return rounded(float(plain)) if isinstance(plain, Real | Root) else spell(plain)


def numbers(values: Iterable[Exact | Root]) -> list[str]:
    return list(map(number, values))


def rows_in(rows: list[list[str | None]], attributes: tuple[Attribute, ...]) -> list[list[Any]]:
    def cell(text: str | None, attribute: Attribute) -> object:
        return float(text) if text is not None and attribute.is_numeric else text

    return [list(map(cell, row, attributes)) for row in rows]


def data_in(given: Fields) -> Dataset:
    columns = given.get("columns") or [{"kind": "numeric"}] * len(given["rows"][0])
    attributes = tuple(
        Attribute(name, column["kind"], tuple(column.get("values", ())))
        for name, column in zip(default_names(len(columns)), columns, strict=True)
    )
    schema = Schema(attributes, tuple(range(max(1, *given["labels"]) + 1)))
    rows = rows_in(given["rows"], attributes)
    return conformed(schema, rows, given["labels"], given.get("weights"))


def tree_in(nodes: list[Fields], schema: Schema) -> Tree:
    def describe(index: int) -> Sketch:
        node = nodes[index]
        if "children" not in node:
            return leaf(node.get("label", 0))
        children = node["children"]
        extras: Fields = {key: node.get(key) for key in ("missing", "label")}
        if "groups" in node:
            return by_value(node["attribute"], zip(node["groups"], children, strict=True), **extras)
        feature = list(map(parse, node["normal"])) if "normal" in node else node["attribute"]
        threshold = None if node["threshold"] == "inf" else node["threshold"]
        return cut(feature, threshold, *children, **extras)

    return build_tree(0, schema, describe=describe)


def weights_of(normal: Normal, width: int) -> list[str]:
    return numbers(dict(normal.terms).get(j, 0) for j in range(width))


def condition_fields(branch: Branch, records: Records, rules: Dialect | None) -> Fields:
    """A test. With the rules that it was chosen on, also how much of it the records decide."""
    test, route, attributes = branch.test, branch.missing, records.data.table.attributes
    split = rules and observe(test, route, records, rules).split
    shape = split.shape if split else None
    fields: Fields
    if isinstance(test, Grouping):
        groups = shape if isinstance(shape, tuple) and len(shape) == test.arity else test.groups
        values = attributes[test.attribute].values
        fields = {"attribute": test.attribute, "groups": [[values[v] for v in g] for g in groups]}
    else:
        axis, width = test.normal.axis, len(attributes)
        fields = {"normal": weights_of(test.normal, width)} if axis is None else {"attribute": axis}
        fields["threshold"] = "inf" if test.threshold is None else spell(test.threshold)
        if isinstance(shape, Gap) and shape.above is not None:
            fields["between"] = numbers(shape.ends)
    return fields | (
        {"missing": route.child} if isinstance(route, ToChild) and route.learnt else {}
    )


def reaching(tree: Tree, data: Dataset) -> Iterator[Records]:
    """The records at each node, in preorder."""
    return (records for _, records, _ in records_at_nodes(tree.nested(), Records.of(data)))


def node_fields(tree: Tree, data: Dataset, rules: Dialect | None = None) -> list[Fields]:
    return [
        condition_fields(node, records, rules) | {"children": list(node.children)}
        if isinstance(node, Branch)
        else {"label": node.label, "counts": numbers(records.counts)}
        for node, records in zip(tree.nodes, reaching(tree, data), strict=True)
    ]
