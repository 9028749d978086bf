"""The JSON that a learner in another language is sent, and answers. See docs/protocol.md."""

import math
from typing import Any

from exactree.builder import FIGURES, Sketch, build_tree, by_value, cut, leaf
from exactree.dialects import resolve
from exactree.errors import OptionError
from exactree.testing.cases import Case
from exactree.testing.examiner import as_options
from exactree.testing.learner import Forest
from exactree.testing.support import known_names
from exactree.tree import Tree
from exactree.tree.fields import Fields

VERSION = 1
HELLO = {"op": "hello", "version": VERSION}


def names_in(words: Fields, *others: str) -> frozenset[str]:
    """The features and options in a list of the answer to `hello`."""
    names = frozenset(name.expect(str) for name in words.each())
    try:
        return names.intersection(others) | known_names(names.difference(others))
    except OptionError as error:
        raise words.error(str(error)) from None


def conventions_in(reply: Fields) -> dict[str, Any]:
    """The options that the answer to `hello` says the learner always follows.  [KIT-13]"""
    conventions: dict[str, Any] = reply.get("conventions", dict, {})
    try:
        resolve("cart", **as_options(conventions))
    except OptionError as error:
        raise reply["conventions"].error(str(error)) from None
    return conventions


def fit_request(case: Case) -> dict[str, Any]:
    request = {"op": "fit", "classes": case.classes, "nominal": case.nominal}
    weights = case.weights or [1] * len(case)
    return request | {"X": case.X, "y": case.y, "weights": weights, "options": dict(case.options)}


def _figure(name: str, fields: Fields) -> Any:
    if name in {"counts", "shares"}:
        return [item.number() for item in fields.each()]
    if name == "offered":
        return [column.expect(int) for column in fields.each()]
    return fields.value if name == "name" else fields.number()


def _threshold(fields: Fields) -> Any:
    is_infinite = fields.value in ("inf", "-inf", math.inf, -math.inf)
    return float(fields.value) if is_infinite else fields.number()


def _sketch(node: Fields, count: int) -> Sketch:
    said = {name: _figure(name, node[name]) for name in FIGURES if name in node}
    said |= {"label": node["label"].expect(int)} if "label" in node else {}
    if "children" not in node:
        node.allow("label", *FIGURES)
        return leaf(**said)
    children = [child.index(count) for child in node["children"].each()]
    said |= {"missing": node["missing"].value} if "missing" in node else {}
    shared = ("label", *FIGURES, "children", "missing", "feature")
    if "groups" in node:
        node.allow(*shared, "groups")
        groups = [[value.expect(str) for value in group.each()] for group in node["groups"].each()]
        if len(groups) != len(children):
            raise node.error(f"there are {len(groups)} groups but {len(children)} children")
        return by_value(node["feature"].expect(int), zip(groups, children, strict=True), **said)
    node.allow(*shared, "normal", "threshold", "strict")
    if len(children) != 2:
        raise node.error(f"a threshold has two children, not {len(children)}")
    is_oblique = "normal" in node
    feature = (
        [w.number() for w in node["normal"].each()] if is_oblique else node["feature"].expect(int)
    )
    strict = node.get("strict", bool, False)
    return cut(feature, _threshold(node["threshold"]), *children, strict=strict, **said)


def _edges(column: Fields) -> list[Any] | None:
    return None if column.value is None else [edge.number() for edge in column.each()]


def tree_in(reply: Fields, case: Case, *others: str) -> Tree:
    """The tree in the answer to `fit`. Nodes that the root does not reach are ignored.  [KIT-13]"""
    reply.allow("nodes", "float32", "edges", *others)
    if not (nodes := reply["nodes"].each()):
        raise reply["nodes"].error("there is no root")
    float32 = reply.get("float32", bool, False)
    edges = list(map(_edges, reply["edges"].each())) if "edges" in reply else None

    def describe(index: int) -> Sketch:
        return _sketch(nodes[index], len(nodes))

    return build_tree(0, case.X, case.y, describe=describe, float32=float32, edges=edges)


def model_in(reply: Fields, case: Case) -> Tree | Forest:
    """The tree or the forest in the answer to `fit`.  [KIT-13] [KIT-14]"""
    if "trees" not in reply:
        return tree_in(reply, case)
    reply.allow("trees", "vote", "max_features")
    members = reply["trees"].each()
    samples = [
        [row.index(len(case)) for row in tree["sample"].each()]
        if "sample" in tree
        else range(len(case))
        for tree in members
    ]
    vote: Any = reply.get("vote", str, "labels")
    trees = [tree_in(tree, case, "sample") for tree in members]
    drawn = reply.get("max_features", int, 0) or None
    return Forest(trees, samples if any("sample" in t for t in members) else None, vote, drawn)


def predictions_in(reply: Fields) -> tuple[list[Any], list[Any]]:
    """The labels or values in the answer to `predict`, and the class shares if it has any."""
    if "values" in reply:
        return [float(value.number()) for value in reply["values"].each()], []
    labels = [label.expect(int) for label in reply["labels"].each()]
    rows = reply["shares"].each() if "shares" in reply else []
    return labels, [[share.number() for share in row.each()] for row in rows]
