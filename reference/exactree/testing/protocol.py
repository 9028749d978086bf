"""The JSON that a learner in another language is sent, and answers. See docs/protocol.md."""

import math
from typing import Any

from exactree.builder import FIGURES, Sketch, build_tree, by_value, cut, leaf
from exactree.errors import OptionError
from exactree.testing.cases import Case
from exactree.testing.trial import known_names
from exactree.tree import Tree
from exactree.tree.fields import Fields

VERSION = 1
HELLO = {"op": "hello", "version": VERSION}


def supports_in(reply: Fields) -> set[str]:
    """The features and options that the answer to `hello` lists, and "predict" if it does."""
    names = {name.expect(str) for name in reply["supports"].each()}
    try:
        return known_names(names - {"predict"}) | (names & {"predict"})
    except OptionError as error:
        raise reply["supports"].error(str(error)) from None


def fit_request(case: Case) -> dict[str, Any]:
    request = {"op": "fit", "classes": max(case.y) + 1, "nominal": case.nominal}
    weights = case.weights or [1] * len(case)
    return request | {"X": case.X, "y": case.y, "weights": weights, "options": dict(case.options)}


def _figure(name: str, fields: Fields) -> Any:
    if name in {"counts", "shares"}:
        return [item.number() for item in fields.each()]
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


def tree_in(reply: Fields, case: Case) -> Tree:
    """The tree in the answer to `fit`. Nodes that the root does not reach are ignored.  [KIT-13]"""
    reply.allow("nodes", "float32")
    if not (nodes := reply["nodes"].each()):
        raise reply["nodes"].error("there is no root")
    float32 = reply.get("float32", bool, False)
    return build_tree(
        0, case.X, case.y, describe=lambda index: _sketch(nodes[index], len(nodes)), float32=float32
    )
