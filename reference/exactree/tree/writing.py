"""A tree as JSON. spec/schemas/tree.schema.json describes the format."""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import Any

from exactree.data import Attribute
from exactree.exact import Rational, spell
from exactree.tree.conditions import Condition, Grouping
from exactree.tree.missing import Route, Spread, Stay, ToChild
from exactree.tree.nodes import Branch, Node, Stated
from exactree.tree.normal import Normal
from exactree.tree.rounded import Rounded
from exactree.tree.structure import Structure

FORMAT = "exactree-tree"
VERSION = 2


def attribute_fields(attribute: Attribute) -> dict[str, Any]:
    values = {} if attribute.is_numeric else {"values": list(attribute.values)}
    return {"name": attribute.name, "kind": attribute.kind, **values}


def _normal(normal: Normal) -> list[list[Any]]:
    return [[attribute, spell(weight)] for attribute, weight in normal.terms]


def condition_fields(test: Condition) -> dict[str, Any]:
    if isinstance(test, Grouping):
        return {"attribute": test.attribute, "groups": [list(group) for group in test.groups]}
    return {
        "normal": _normal(test.normal),
        "threshold": "inf" if test.threshold is None else spell(test.threshold),
        **({"strict": True} if test.strict else {}),
        **({"margin": spell(test.margin)} if test.margin else {}),
    }


def _route(route: Route) -> Any:
    if isinstance(route, Stay | Spread):
        return "stay" if isinstance(route, Stay) else "spread"
    if isinstance(route, ToChild):
        return {"child": route.child, **({"learnt": True} if route.learnt else {})}
    tests = [{"test": condition_fields(s.test), "children": list(s.children)} for s in route.tests]
    later = {} if route.in_prediction is None else {"in_prediction": _route(route.in_prediction)}
    return {"surrogates": tests, "fallback": _route(route.fallback), **later}


def _figure(number: Rational) -> str:
    return f"~{number.digits}" if isinstance(number, Rounded) else spell(number)


def _stated(stated: Stated) -> dict[str, Any]:
    def figure(name: str, value: Any) -> Any:
        if name in {"name", "rows", "offered"}:
            return list(value) if name == "offered" else value
        return list(map(_figure, value)) if isinstance(value, tuple) else _figure(value)

    return {
        name: figure(name, value) for name, value in asdict(stated).items() if value is not None
    }


def _node(node: Node) -> dict[str, Any]:
    fields: dict[str, Any] = {"label": node.label}
    if node.counts:
        fields["counts"] = list(map(spell, node.counts))
    if isinstance(node, Branch):
        fields["test"] = condition_fields(node.test)
        fields["missing"] = _route(node.missing)
        fields["children"] = list(node.children)
        if node.normals:
            fields["normals"] = list(map(_normal, node.normals))
    if node.stated is not None:
        fields["stated"] = _stated(node.stated)
    return fields


def tree_fields(tree: Structure) -> dict[str, Any]:
    """The tree as JSON data: a flat list of nodes, with every computed number a string."""
    fields: dict[str, Any] = {
        "format": FORMAT,
        "version": VERSION,
        "attributes": list(map(attribute_fields, tree.schema.attributes)),
        "target": tree.schema.target,
        "classes": list(tree.schema.classes),
    }
    if tree.recipe is not None:
        fields |= {"dialect": tree.recipe.dialect, "options": tree.recipe.options}
    if preprocessing := tree.preprocessing.to_fields():
        fields["preprocessing"] = preprocessing
    if tree.voting.tolerance or not tree.voting.empty_leaf_inherits:
        fields["voting"] = asdict(tree.voting) | {"tolerance": spell(tree.voting.tolerance)}
    if tree.edges is not None:
        fields["edges"] = [None if own is None else list(map(spell, own)) for own in tree.edges]
    if (numbers := list(tree.numbers)) != list(range(tree.node_count)):
        fields["numbers"] = numbers
    return fields | {"nodes": list(map(_node, tree.nodes))}


def dumps(tree: Structure) -> str:
    """The saved form, with one attribute or node to a line.  [TREE-4]"""
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode

    def entry(key: str, value: Any) -> str:
        if key not in {"attributes", "nodes"}:
            return f" {encode(key)}: {encode(value)}"
        return f" {encode(key)}: [\n  " + ",\n  ".join(map(encode, value)) + "\n ]"

    return "{\n" + ",\n".join(entry(*item) for item in tree_fields(tree).items()) + "\n}\n"
