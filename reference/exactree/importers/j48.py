"""A Weka J48 model, from the text that Weka prints and the data that it was trained on."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from operator import itemgetter

from exactree.builder import Sketch, branch, build_tree, by_value, leaf
from exactree.data import Attribute, Dataset, Schema, conformed
from exactree.data.spellings import Spellings
from exactree.dialects import resolve
from exactree.dialects.c45 import J48, WEKA_TOLERANCE
from exactree.dialects.c45.placement import Snapped, SnappedExactly, SnappedWithTolerance
from exactree.errors import ExactreeError, TreeError
from exactree.exact import parse
from exactree.importers.j48_text import RESOLUTION, Line, printout_of
from exactree.importers.training import other_rows, require_weighty
from exactree.pruning import recounted
from exactree.tree import Hyperplane, Leaf, Normal, Tree

_SIGN = re.compile(r"(?= (<=|>|!=|=) )")
_PRINTED_TO = 5.0001e-7  # six decimals
_PRINTED = RESOLUTION + WEKA_TOLERANCE  # two decimals, for a weight
_MAX_LINE = 10_000


@dataclass(slots=True)
class _Edge:
    """A line's condition, with the leaf or the further edges that it leads to."""

    line: Line
    attribute: int = 0
    sign: str = ""
    value: str = ""
    leaf: Sketch | None = None
    below: list["_Edge"] = field(default_factory=list)


class _Reader:
    """Weka quotes nothing, so a line is divided where the data's own names fit."""

    def __init__(self, data: Dataset) -> None:
        self.columns = {a.name: j for j, a in enumerate(data.table.attributes)}
        self.names, self.classes = Spellings(self.columns), Spellings(data.classes)

    def leaf(self, line: Line) -> tuple[str, Sketch]:
        """The line's condition, and its leaf."""
        if line.figures is None:
            raise line.error(f"expected a leaf such as ': yes (3.0/1.0)' to end {line.words!r:.80}")
        for colon in re.finditer(": ", line.words):
            if (label := self.classes.find(line.words[colon.end() :])) is not None:
                return line.words[: colon.start()], leaf(label, **line.figures)
        raise line.error(f"the data has no class {line.words.rpartition(': ')[2]!r:.60}")

    def edge(self, line: Line, *, is_leaf: bool) -> _Edge:
        if len(line.words) > _MAX_LINE:
            raise line.error(f"it is longer than {_MAX_LINE:,} characters")
        words, end = self.leaf(line) if is_leaf else (line.words, None)
        if not words and end is not None:
            return _Edge(line, leaf=end)
        signs = list(_SIGN.finditer(words))
        for sign in reversed(signs):
            if (name := self.names.find(words[: sign.start()])) is not None:
                value = words[sign.end(1) + 1 :]
                return _Edge(line, self.columns[str(name)], sign[1], value, end)
        if signs:
            raise line.error(f"the data has no column {words[: signs[0].start()]!r:.60}")
        raise line.error(f"expected a condition such as 'x <= 3', found {words!r:.60}")

    def edges(self, lines: list[Line]) -> list[_Edge]:
        """Every edge in preorder, after one that stands for the root."""
        edges = [_Edge(lines[0])]
        path = edges.copy()
        for line, following in zip(lines, [*lines[1:], None], strict=True):
            if line.depth >= len(path):
                raise line.error("it is indented further than its parent allows")
            edge = self.edge(line, is_leaf=following is None or following.depth <= line.depth)
            path[line.depth].below.append(edge)
            path[line.depth + 1 :] = [edge]
            edges.append(edge)
        return edges


def _schema(edges: list[_Edge], data: Dataset) -> Schema:
    """The data's schema, with any values that only Weka's branches list."""
    attributes = list(data.table.attributes)
    listed = {e.below[0].attribute: e.below for e in edges if _is_multiway(e.below)}
    for j, below in listed.items():
        name, own = attributes[j].name, attributes[j].values
        if attributes[j].is_numeric:
            own = tuple(value for value, _ in data.table.ascending(j))
        values = Spellings(own).adopt([edge.value for edge in below])
        attributes[j] = Attribute(name, "nominal", tuple(dict.fromkeys([*own, *values])))
    return replace(data.schema, attributes=tuple(attributes))


def _is_multiway(below: list[_Edge]) -> bool:
    return len(below) > 1 and all(
        e.sign == "=" and e.attribute == below[0].attribute for e in below
    )


def _cut(edge: _Edge, data: Dataset, placement: Snapped) -> Hyperplane:
    """The threshold was a training value that rounds to the printed one.  [J48-9]"""
    try:
        printed = float(parse(edge.value))
    except (ExactreeError, OverflowError):
        raise edge.line.error(f"the threshold {edge.value!r:.60} is not a number") from None
    column, reach = data.table.ascending(edge.attribute), _PRINTED_TO + abs(printed) * 2**-51
    start = bisect_left(column, printed - reach, key=itemgetter(0))
    near = column[start : bisect_right(column, printed + reach, key=itemgetter(0))]
    first = min(near, key=itemgetter(1), default=(printed, 0))
    value, _ = near[-1] if near and isinstance(placement, SnappedExactly) else first
    return placement.test_at(Normal.along(edge.attribute), value)


def _describe(edge: _Edge, data: Dataset, placement: Snapped) -> Sketch:
    if edge.leaf is not None:
        return edge.leaf
    first, signs = (below := edge.below)[0], [each.sign for each in edge.below]
    attribute = data.table.attributes[first.attribute]
    is_pair = len({(each.attribute, each.value) for each in below}) == 1
    if is_pair and signs == ["<=", ">"] and attribute.is_numeric:
        return branch(_cut(first, data, placement), below, missing="spread")
    values, spellings = attribute.values, Spellings(attribute.values)
    if is_pair and signs == ["=", "!="] and (value := spellings.find(first.value)) is not None:
        return by_value(first.attribute, {value: first, ...: below[1]}, missing="spread")
    if _is_multiway(below):
        listed = spellings.adopt([each.value for each in below])
        for value in sorted(set(values) - set(listed), key=values.index):
            raise first.line.error(f"no branch takes the value {value!r:.60} of {attribute.name!r}")
        if len(listed) == len(values):
            return by_value(first.attribute, zip(listed, below, strict=True), missing="spread")
    raise first.line.error(
        f"this branch and its siblings are not one whole test of the {attribute.kind} "
        f"column {attribute.name!r}"
    )


def _with_counts(tree: Tree, data: Dataset) -> Tree:
    """Weka prints no class counts, and prediction needs them. Each leaf keeps its printed label."""
    pairs = zip(tree.nodes, recounted(tree, data).nodes, strict=True)
    nodes = (
        replace(old, counts=new.counts) if isinstance(old, Leaf) else new for old, new in pairs
    )
    return replace(tree, nodes=tuple(nodes))


def _is_as_printed(tree: Tree) -> bool:
    leaves = ((sum(node.counts), node.stated) for node in tree.nodes)
    return all(
        abs(Fraction(own) - s.weight) <= _PRINTED for own, s in leaves if s and s.weight is not None
    )


def _tree(root: _Edge, data: Dataset) -> Tree:
    """Weka does not print its release. Where they route a row differently, the weights tell."""
    root = root.below[0] if len(root.below) == 1 and not root.below[0].sign else root
    trees = []
    for placement in (SnappedWithTolerance(WEKA_TOLERANCE), SnappedExactly()):
        describe = partial(_describe, data=data, placement=placement)
        trees.append(_with_counts(build_tree(root, data.schema, describe=describe), data))
        if _is_as_printed(trees[-1]):
            return trees[-1]
    return trees[0]


def read_j48(text: str, data: Dataset) -> Tree:
    """The tree in J48's output, with the settings that the output shows.  [J48-9]"""
    printout = printout_of(text)
    require_weighty(data, "Weka")
    edges = _Reader(data).edges(printout.lines)
    data = conformed(_schema(edges, data), data)
    options = printout.options
    if any(edge.sign == "!=" for edge in edges):
        options = options | {"nominal_split": "one_vs_rest"}
    tree = replace(_tree(edges[0], data), recipe=resolve(J48, **options).recipe, voting=J48.voting)
    sizes = {"Number of Leaves": tree.leaf_count, "Size of the tree": tree.node_count}
    for what, stated in printout.totals.items():
        if stated != sizes[what]:
            raise TreeError(f"the J48 text gives {what} as {stated:,}, but lists {sizes[what]:,}")
    weight = sum(line.figures["weight"] for line in printout.lines if line.figures)
    is_other = abs(Fraction(weight) - data.total_weight) > _PRINTED * tree.leaf_count
    if is_other and "unknown_settings" not in options:
        raise other_rows("J48 tree", weight, data.total_weight, "pass the file that Weka read")
    return tree
