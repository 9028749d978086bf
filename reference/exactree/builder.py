"""A `Tree` from another program's nodes. An adapter says what one node is, and no more:

def describe(node):
    if node.is_leaf:
        return leaf(node.label, rows=node.size)
    return cut(node.feature, node.threshold, node.left, node.right)

tree = build_tree(model.root, X, y, describe=describe)
"""

from __future__ import annotations

import contextlib
import math
import numbers
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from exactree.checks import whole
from exactree.data import Counts, Label, Schema, as_dataset, majority
from exactree.data.cells import plain
from exactree.data.ingest import Column, column_index
from exactree.dialects.options import edges_from
from exactree.errors import ExactreeError, TreeError
from exactree.exact import Rational, rational
from exactree.tree import (
    Branch,
    Condition,
    Grouping,
    Hyperplane,
    Leaf,
    Node,
    Normal,
    Preprocessing,
    Route,
    Spread,
    Stated,
    Stay,
    ToChild,
    Tree,
    flatten,
)

# A child's position; "left", "right" or "spread"; a `Route`; or None, if the node has no rule.
Missing = int | str | Route | None
Weights = Iterable[Any] | Mapping[Any, Any]

FIGURES: tuple[str, ...] = (
    "name",
    "rows",
    "weight",
    "errors",
    "impurity",
    "counts",
    "shares",
    "resolution",
)
FIGURES += ("offered", "value", "gain")
_INDEX = int | str | numbers.Integral  # `int` is much the quicker test


@dataclass(frozen=True, slots=True)
class Sketch:
    """One node in its owner's terms. `test` gives the condition, and whether it swapped sides."""

    label: Label | None
    figures: Mapping[str, Any]
    test: Callable[[Schema], tuple[Condition, bool]] | None = None
    children: Sequence[Any] = field(default=(), repr=False)
    missing: Missing = None


def leaf(label: Label | None = None, **figures: Any) -> Sketch:
    """A leaf. Any node may state `FIGURES`, which the audit then checks.

    `counts` and `shares` are by class: a sequence in the classes' order, or a mapping. Where
    either is given, `label` defaults to the first majority. `offered` lists the columns that the
    node drew. A leaf with a `value` and no label is numeric.
    """
    return Sketch(label, figures)


def cut(
    feature: Column | Weights,
    threshold: Any,
    left: Any,
    right: Any,
    *,
    strict: bool = False,
    missing: Missing = None,
    label: Label | None = None,
    **figures: Any,
) -> Sketch:
    """A branch that sends a row left if w·x ≤ threshold, or w·x < threshold if `strict`.

    `feature` is a column's name or position, or the weights w: one per column, or {column: weight}.
    """

    def test(schema: Schema) -> tuple[Condition, bool]:
        weights = {_column(schema, c, numeric=True): w for c, w in _terms(feature)}
        if threshold == -math.inf:
            return Hyperplane.of(weights, None)[0], True
        if [*weights.values()] == [1] and threshold not in (None, math.inf):  # canonical already
            return Hyperplane(Normal.along(*weights), _number(threshold), strict), False
        return Hyperplane.of(weights, threshold, strict=strict)

    return Sketch(label, figures, test, (left, right), missing)


def by_value(
    feature: Column,
    children: Mapping[Any, Any] | Iterable[tuple[Any, Any]],
    *,
    missing: Missing = None,
    label: Label | None = None,
    **figures: Any,
) -> Sketch:
    """A branch on a nominal or ordinal column, from {value or tuple of values: child} or pairs.

    `...` stands for every value that no other child takes.
    """
    pairs = list(children.items() if isinstance(children, Mapping) else children)

    def test(schema: Schema) -> tuple[Condition, bool]:
        return _grouping(schema, feature, [values for values, _ in pairs]), False

    return Sketch(label, figures, test, [child for _, child in pairs], missing)


def branch(
    test: Condition,
    children: Sequence[Any],
    *,
    missing: Missing = None,
    label: Label | None = None,
    **figures: Any,
) -> Sketch:
    """A branch whose test is made already, as for a peer that adds a tolerance to it."""
    return Sketch(label, figures, lambda _: (test, False), children, missing)


def _terms(feature: Column | Weights) -> Iterable[tuple[Any, Any]]:
    if isinstance(feature, str) or not isinstance(feature, Iterable):
        return [(feature, 1)]
    pairs = feature.items() if isinstance(feature, Mapping) else enumerate(feature)
    return [(column, weight) for column, weight in pairs if weight]


def _number(value: Any) -> Rational:
    return _double(value) if type(value) is float else rational(value)


@lru_cache(1024)  # small nodes repeat their figures
def _double(value: float) -> Rational:
    """Most stored figures are whole, and integers compare quickly."""
    return int(value) if value.is_integer() and abs(value) < 2**53 else rational(value)


def _rows(value: Any) -> int:
    return value if type(value) is int and value >= 0 else whole(0)("rows", value)


def _index(schema: Schema, column: Column) -> int:
    """A negative position is refused, since many programs mark a leaf by one."""
    if type(column := plain(column)) not in (int, float):
        return column_index(column, [attribute.name for attribute in schema.attributes])
    if column not in range(len(schema.attributes)):
        raise TreeError(f"there is no column {column}, among {len(schema.attributes):,}")
    return int(column)


def _column(schema: Schema, column: Column, *, numeric: bool) -> int:
    if (attribute := schema.attributes[index := _index(schema, column)]).is_numeric != numeric:
        raise TreeError(f"this test cannot read the {attribute.kind} column {attribute.name!r}")
    return index


def _position(value: Any, known: Sequence[Label], what: str) -> int:
    if (value := plain(value)) not in known:
        raise TreeError(f"{value!r:.60} is not among {what}, {list(known[:8])}")
    return known.index(value)


def _grouping(schema: Schema, feature: Column, keys: Sequence[Any]) -> Grouping:
    index = _column(schema, feature, numeric=False)
    declared = schema.attributes[index].values

    def codes(key: Any) -> list[int]:
        values = key if isinstance(key, Iterable) and not isinstance(key, str) else [key]
        return sorted(_position(value, declared, "the column's values") for value in values)

    named = {j: codes(key) for j, key in enumerate(keys) if key is not ...}
    others = sorted(set(range(len(declared))).difference(*named.values()))
    groups = tuple(tuple(named.get(j, others)) for j in range(len(keys)))
    if len(groups) < 2 or sum(map(len, groups)) != len(set().union(*groups)):
        raise TreeError("expected two or more children, with no value in common")
    return Grouping(index, groups)


def _by_class(figure: Weights, classes: Sequence[Label]) -> Counts:
    if isinstance(figure, Mapping):
        given = {_position(label, classes, "the classes"): n for label, n in figure.items()}
        figure = [given.get(j, 0) for j in range(len(classes))]
    counts = tuple(map(_number, figure))
    if len(counts) != len(classes):
        raise TreeError(f"{len(counts)} figures are given for {len(classes)} classes")
    return counts


def _stated(figures: Mapping[str, Any], schema: Schema) -> Stated | None:
    stated: dict[str, Any] = {}
    for name, figure in figures.items():
        if name not in FIGURES:
            raise TreeError(f"unknown figure {name!r}; choose from {', '.join(FIGURES)}")
        if figure is None:
            continue
        if name == "offered":
            stated[name] = tuple(_index(schema, column) for column in figure)
        elif name in {"name", "rows"}:
            stated[name] = str(figure) if name == "name" else _rows(figure)
        else:
            is_table = name in {"counts", "shares"}
            stated[name] = _by_class(figure, schema.classes) if is_table else _number(figure)
    return Stated(**stated) if stated else None


def _is_numeric(sketch: Sketch) -> bool:
    return sketch.label is None and sketch.figures.get("value") is not None


def _schema(X: Any, y: Any) -> Schema:
    """With the classes of y; or with none, if y can only be a measurement."""
    try:
        return X if isinstance(X, Schema) else as_dataset(X, y).schema
    except ExactreeError:
        with contextlib.suppress(ExactreeError):
            return as_dataset(X, y, classes=()).schema
        raise


def _label(sketch: Sketch, stated: Stated | None, classes: Sequence[Label]) -> int:
    if _is_numeric(sketch) or (sketch.label is None and not classes):
        return 0
    if not classes:
        raise TreeError("the target is a measurement, so a leaf has a value and no label")
    if sketch.label is not None:
        return _position(sketch.label, classes, "the classes")
    if stated is not None and (counts := stated.counts or stated.shares):
        return majority(counts)
    if sketch.test is None or (stated is not None and stated.errors is not None):
        raise TreeError("the label is missing")
    return 0  # the audit reads no label from a branch that states no counts


def _route(missing: Missing, arity: int, swapped: bool) -> Route:
    if isinstance(missing, Route):
        return missing
    if missing is None or missing == "spread":
        return Stay() if missing is None else Spread()
    child = plain({"left": 0, "right": 1}.get(str(missing), missing))
    if isinstance(child, bool) or child not in range(arity):
        raise TreeError(f"missing is {missing!r:.60}, not a child, 'left', 'right' or 'spread'")
    return ToChild(1 - int(child) if swapped else int(child))


def _node(sketch: Sketch, schema: Schema) -> tuple[Node, Sequence[Any]]:
    if not isinstance(sketch, Sketch):
        raise TreeError(f"expected leaf(...), cut(...) or by_value(...), not {sketch!r:.60}")
    stated = _stated(sketch.figures, schema)
    label = _label(sketch, stated, schema.classes)
    if sketch.test is None:
        return Leaf(label, (), stated), ()
    test, swapped = sketch.test(schema)
    branch = Branch(test, _route(sketch.missing, test.arity, swapped), label, stated=stated)
    return branch, sketch.children[::-1] if swapped else sketch.children


def build_tree(
    root: Any,
    X: Any,
    y: Any = None,
    *,
    describe: Callable[[Any], Sketch] | None = None,
    float32: bool = False,
    edges: Any = None,
) -> Tree:
    """The tree below `root`, of any depth, for the training data X and y or for a `Schema`.

    `describe` turns one of the owner's nodes into a `leaf`, a `cut` or a `by_value`; without it,
    the nodes are these already. `float32` says that values are rounded before any test.
    `edges` are the bins: for each column its allowed thresholds, or None for any.  [KIT-1]
    """
    schema, leaf_kinds = _schema(X, y), set[bool]()
    branches: dict[object, object] = {}  # holding each item keeps its id from being used again
    count = 0

    def expand(item: Any) -> tuple[Node, Sequence[Any]]:
        nonlocal count
        key = ("index", item) if isinstance(item, _INDEX) else id(item)
        try:
            if key in branches:
                raise TreeError("it is reached twice: the tree has a cycle or a shared branch")
            sketch = item if describe is None or isinstance(item, Sketch) else describe(item)
            node, children = _node(sketch, schema)
            leaf_kinds.update([] if children or not schema.classes else [_is_numeric(sketch)])
            if len(leaf_kinds) > 1:
                raise TreeError("some leaves have a label, and others a value")
        except ExactreeError as error:
            raise TreeError(f"node {count} in preorder: {error}") from None
        if children:
            branches[key] = item
        count += 1
        return node, children

    bins = None if edges is None else edges_from("edges", edges)
    if isinstance(bins, str) or (bins is not None and len(bins) != len(schema.attributes)):
        raise TreeError(f"edges needs an entry for each of the {len(schema.attributes)} columns")
    nodes = flatten(root, expand)
    schema = replace(schema, classes=()) if True in leaf_kinds else schema
    return Tree(schema, nodes, None, Preprocessing(float32=float32), edges=bins)
