"""A tree from JSON: data only, and checked throughout."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from exactree.capacity import MAX_TREE_BYTES, require_at_most
from exactree.data import Attribute, Counts, Schema
from exactree.errors import DataError, OptionError, TreeError
from exactree.tree.conditions import Condition, Grouping, Hyperplane
from exactree.tree.fields import Fields
from exactree.tree.missing import Route, Spread, Stay, Surrogate, Surrogates, ToChild
from exactree.tree.nodes import Branch, Leaf, Node, Stated, flatten
from exactree.tree.normal import Normal
from exactree.tree.preprocessing import Preprocessing
from exactree.tree.structure import Edges, Recipe, Structure, Voting
from exactree.tree.writing import FORMAT, VERSION


@dataclass(frozen=True)
class _NodeReader:
    attributes: Sequence[Attribute]
    class_count: int
    node_count: int

    def attribute(self, fields: Fields, *, numeric: bool) -> int:
        index = fields.index(len(self.attributes))
        if (attribute := self.attributes[index]).is_numeric != numeric:
            raise fields.error(f"this test cannot read the {attribute.kind} {attribute.name!r}")
        return index

    def normal(self, fields: Fields) -> Normal:
        weights = {}
        for term in fields.each():
            if (
                len(pair := term.each()) != 2
                or (j := self.attribute(pair[0], numeric=True)) in weights
            ):
                raise term.error("expected [attribute, weight], once for each attribute")
            weights[j] = pair[1].number()
        try:
            normal = Normal.of(weights)
        except OptionError as error:
            raise fields.error(str(error)) from None
        if any(weights[j] != weight for j, weight in normal.terms):
            raise fields.error("the first weight must be positive, and a lone weight must be 1")
        return normal

    def condition(self, fields: Fields) -> Condition:
        if "groups" in fields:
            fields.allow("attribute", "groups")
            j = self.attribute(fields["attribute"], numeric=False)
            count = len(self.attributes[j].values)
            groups = tuple(tuple(v.index(count) for v in g.each()) for g in fields["groups"].each())
            if len(groups) < 2 or sum(map(len, groups)) != len(set().union(*groups)):
                raise fields.error("expected two or more groups with no value in common")
            return Grouping(j, groups)
        fields.allow("normal", "threshold", "strict", "margin")
        return Hyperplane(
            self.normal(fields["normal"]),
            None if fields["threshold"].value == "inf" else fields["threshold"].number(),
            fields.get("strict", bool, False),
            fields["margin"].number() if "margin" in fields else 0,
        )

    def children(self, fields: Fields, test: Condition, count: int) -> tuple[int, ...]:
        children = tuple(child.index(count) for child in fields["children"].each())
        if len(children) != test.arity:
            raise fields.error(f"the test has {test.arity} outcomes but {len(children)} children")
        return children

    def surrogate(self, fields: Fields, arity: int) -> Surrogate:
        fields.allow("test", "children")
        test = self.condition(fields["test"])
        return Surrogate(test, self.children(fields, test, arity))

    def plain_route(self, fields: Fields, arity: int) -> ToChild | Stay:
        if fields.value == "stay":
            return Stay()
        fields.allow("child", "learnt")
        return ToChild(fields["child"].index(arity), fields.get("learnt", bool, False))

    def route(self, fields: Fields, arity: int) -> Route:
        if fields.value == "spread":
            return Spread()
        if fields.value == "stay" or "surrogates" not in fields:
            return self.plain_route(fields, arity)
        fields.allow("surrogates", "fallback", "in_prediction")
        tests = tuple(self.surrogate(item, arity) for item in fields["surrogates"].each())
        later = None
        if "in_prediction" in fields:
            later = self.plain_route(fields["in_prediction"], arity)
        return Surrogates(tests, self.plain_route(fields["fallback"], arity), later)

    def counts(self, fields: Fields, *, stated: bool = False) -> Counts:
        counts = tuple(count.figure() if stated else count.number() for count in fields.each())
        if len(counts) != self.class_count:
            raise fields.error(f"expected a number for each of the {self.class_count} classes")
        return counts

    def stated(self, fields: Fields) -> Stated:
        numbers, tables = (
            ("weight", "errors", "impurity", "resolution", "value", "gain"),
            ("counts", "shares"),
        )
        fields.allow("name", "rows", "offered", *numbers, *tables)
        found: dict[str, Any] = {key: fields[key].figure() for key in numbers if key in fields}
        found |= {key: self.counts(fields[key], stated=True) for key in tables if key in fields}
        found |= {k: fields[k].expect(t) for k, t in (("name", str), ("rows", int)) if k in fields}
        if "offered" in fields:
            found["offered"] = tuple(
                j.index(len(self.attributes)) for j in fields["offered"].each()
            )
        return Stated(**found)

    def node(self, fields: Fields) -> Node:
        counts = self.counts(fields["counts"]) if "counts" in fields else ()
        if counts and min(counts) < 0:
            raise fields["counts"].error("a count is negative")
        stated = self.stated(fields["stated"]) if "stated" in fields else None
        label = fields["label"].index(self.class_count or 1)
        if "test" not in fields:
            fields.allow("label", "counts", "stated")
            return Leaf(label, counts, stated)
        fields.allow("label", "counts", "stated", "test", "missing", "children", "normals")
        test = self.condition(fields["test"])
        route = self.route(fields["missing"], test.arity) if "missing" in fields else Stay()
        normals = tuple(map(self.normal, fields["normals"].each())) if "normals" in fields else ()
        children = self.children(fields, test, self.node_count)
        return Branch(test, route, label, counts, children, normals, stated)


def in_preorder(nodes: Sequence[Node], root: int = 0) -> tuple[Node, ...]:
    """Renumber nodes that are linked in any order, if they form one tree.  [TREE-1]"""
    unvisited = set(range(len(nodes)))

    def expand(index: int) -> tuple[Node, tuple[int, ...]]:
        if index not in range(len(nodes)):
            raise TreeError(f"there is no node {index}")
        if index not in unvisited:
            raise TreeError(f"node {index} is reached twice: the tree has a cycle or a shared node")
        unvisited.remove(index)
        node = nodes[index]
        return node, node.children if isinstance(node, Branch) else ()

    ordered = flatten(root, expand)
    if unvisited:
        raise TreeError(f"node {min(unvisited)} cannot be reached from the root")
    return ordered


def _attribute(fields: Fields) -> Attribute:
    fields.allow("name", "kind", "values")
    kind: Any = fields.get("kind", str, "numeric")
    values = tuple(fields["values"].expect(list)) if kind in {"nominal", "ordinal"} else ()
    return Attribute(fields["name"].expect(str), kind, values)


def _schema(fields: Fields) -> Schema:
    try:
        attributes = tuple(map(_attribute, fields["attributes"].each()))
        classes = tuple(fields["classes"].expect(list))
        return Schema(attributes, classes, fields.get("target", str, "class"))
    except DataError as error:
        raise fields.error(str(error)) from None


def _voting(fields: Fields) -> Voting:
    fields.allow("empty_leaf_inherits", "tolerance")
    return Voting(fields["empty_leaf_inherits"].expect(bool), fields["tolerance"].number())


def _edges(fields: Fields, width: int) -> Edges:
    if len(columns := fields.each()) != width:
        raise fields.error(f"expected a list or null for each of the {width} attributes")
    return tuple(
        None if own.value is None else tuple(edge.number() for edge in own.each())
        for own in columns
    )


def _numbers(fields: Fields, count: int) -> tuple[int, ...]:
    numbers = tuple(number.expect(int) for number in fields.each())
    if not len(numbers) == len(set(numbers)) == count:
        raise fields.error(f"expected a different number for each of the {count} nodes")
    return numbers


def tree_from_fields(fields: Fields) -> Structure:
    """A tree from parsed JSON.  [TREE-4]"""
    if fields.get("format", str, "") != FORMAT:
        raise fields.error(f'this is not a tree: "format" is not "{FORMAT}"')
    if (version := fields["version"].expect(int)) not in range(1, VERSION + 1):
        raise fields.error(f"format version {version} is not one that this release reads")
    fields.allow(
        *("format", "version", "attributes", "target", "classes"),
        *("dialect", "options", "preprocessing", "voting", "edges", "numbers", "nodes"),
    )
    schema = _schema(fields)
    preprocessing = Preprocessing()
    if "preprocessing" in fields:
        preprocessing = Preprocessing.from_fields(fields["preprocessing"])
    items = fields["nodes"].each()
    try:
        attributes = preprocessing.attributes(schema.attributes)
    except OptionError as error:
        raise fields["preprocessing"].error(str(error)) from None
    reader = _NodeReader(attributes, len(schema.classes), len(items))
    recipe = None
    if "dialect" in fields:
        recipe = Recipe(fields["dialect"].expect(str), fields.get("options", dict, {}))
    voting = _voting(fields["voting"]) if "voting" in fields else Voting()
    nodes = in_preorder(list(map(reader.node, items)))
    edges = _edges(fields["edges"], len(attributes)) if "edges" in fields else None
    numbers = _numbers(fields["numbers"], len(nodes)) if "numbers" in fields else ()
    return Structure(schema, nodes, recipe, preprocessing, voting, edges, numbers)


def parse_json(document: str | bytes, what: str = "tree") -> Fields:
    """JSON text of a bounded size, ready for typed access."""
    require_at_most(len(document), MAX_TREE_BYTES, f"bytes of {what}")
    try:
        return Fields(json.loads(document), what)
    except (ValueError, RecursionError) as error:
        raise TreeError(f"the {what} is not valid JSON: {error}") from None


def loads(document: str | bytes) -> Structure:
    return tree_from_fields(parse_json(document))
