"""Decision regions: a rectangle, cut by each hyperplane in turn."""

import math
import statistics
from array import array
from collections.abc import Iterator, Sequence
from typing import Any

from matplotlib.collections import LineCollection, PolyCollection

from exactree.data import Dataset, Table, conformed
from exactree.data.ingest import Column, column_index
from exactree.errors import OptionError
from exactree.geometry import Plane
from exactree.presentation.pictures import style
from exactree.presentation.pictures.style import Picture, styled
from exactree.presentation.view import require_drawable, thinned
from exactree.tree import Branch, Grouping, Hyperplane, Tree
from exactree.tree.drawing.palette import INK, tint
from exactree.tree.drawing.shapes import Point
from exactree.tree.routing import router

Polygon = list[Point]


def _columns(branch: Branch) -> list[int]:
    test = branch.test
    return [test.attribute] if isinstance(test, Grouping) else [j for j, _ in test.normal.terms]


def _tested(tree: Tree) -> list[int]:
    """The columns that the tree reads, those nearest to the root first."""
    level, columns = [0], []
    while branches := [node for i in level if isinstance(node := tree.nodes[i], Branch)]:
        columns += [column for branch in branches for column in _columns(branch)]
        level = [child for branch in branches for child in branch.children]
    return list(dict.fromkeys(columns))


def _two_columns(tree: Tree, table: Table, wanted: Sequence[Column] | None) -> tuple[int, int]:
    attributes = table.attributes
    usable = [j for j, a in enumerate(attributes) if a.is_numeric and _known(table.columns[j])]
    if wanted is None:
        columns = sorted([j for j in dict.fromkeys(_tested(tree) + usable) if j in usable][:2])
    else:
        columns = [column_index(column, [a.name for a in attributes]) for column in wanted]
    if len(columns) != 2 or len(set(columns).intersection(usable)) != 2:
        names = ", ".join(repr(attributes[j].name) for j in usable[:20]) or "none"
        raise OptionError(f"regions need two numeric attributes; the data has {names}")
    return columns[0], columns[1]


def _known(column: Sequence[float]) -> list[float]:
    return [value for value in column if not math.isnan(value)]


def _typical(table: Table) -> Table:
    """One record with each numeric column's median and each other column's commonest value."""
    columns = []
    for attribute, column in zip(table.attributes, table.columns, strict=True):
        middle = statistics.median_low if attribute.is_numeric else statistics.mode
        columns.append(array("d", [middle(_known(column) or [math.nan])]))
    return Table(table.attributes, tuple(columns), 1)


def _halves(polygon: Polygon, plane: Plane) -> tuple[Polygon, Polygon, Polygon]:
    """The parts of a convex polygon on the two sides of a line, and the line's points in it."""
    below: Polygon = []
    above: Polygon = []
    for p, q in zip(polygon, polygon[1:] + polygon[:1], strict=True):
        here, there = plane.residual(p), plane.residual(q)
        below += [p] * (here <= 0)
        above += [p] * (here >= 0)
        if min(here, there) < 0 < max(here, there):
            t = here / (here - there)
            below.append((p[0] + t * (q[0] - p[0]), p[1] + t * (q[1] - p[1])))
            above.append(below[-1])
    return below, above, [point for point in below if point in above]


def _trace(branch: Branch, columns: tuple[int, int], held: Table) -> Plane | None:
    """The line that a test draws in the picture, if it draws one."""
    test = branch.test
    if not isinstance(test, Hyperplane) or test.threshold is None:
        return None
    weights = dict(test.normal.terms)
    normal = tuple(float(weights.pop(column, 0)) for column in columns)
    rest = sum(float(weight) * held.columns[j][0] for j, weight in weights.items())
    is_line = any(normal) and not math.isnan(rest)
    return Plane(normal, float(test.threshold) - rest) if is_line else None


def regions(
    tree: Tree, frame: Polygon, columns: tuple[int, int], held: Table
) -> Iterator[tuple[Polygon, int | None]]:
    """Each region with its class, and each hyperplane's segment with None."""
    pending = [(0, frame)]
    while pending:
        index, polygon = pending.pop()
        if not isinstance(node := tree.nodes[index], Branch):
            yield polygon, node.label
        elif line := _trace(node, columns, held):
            *halves, segment = _halves(polygon, line)
            pending += [(c, half) for c, half in zip(node.children, halves, strict=True) if half]
            yield segment, None
        elif [0] in (sent := router(node.test, node.missing, held)([0])[0]):
            pending.append((node.children[sent.index([0])], polygon))
        else:
            yield polygon, node.label


def _extent(table: Table, column: int) -> tuple[float, float]:
    low, high = min(known := _known(table.columns[column])), max(known)
    require_drawable((low, high), table.attributes[column].name)
    margin = (high - low) / 16 or abs(high) / 16 or 1
    return low - margin, high + margin


def _slice_in_words(tree: Tree, columns: tuple[int, int], held: Table) -> str:
    others = sorted(set(_tested(tree)).difference(columns))
    if len(others) > 3:
        return f"A slice, with the {len(others)} other tested attributes at typical values"
    values = [f"{held.attributes[j].name} = {held.cells(j)[0]}" for j in others]
    return f"The slice at {', '.join(values)}" if values else ""


def _points(data: Dataset, columns: tuple[int, int]) -> tuple[list[Point], list[int]]:
    xs, ys = (data.table.columns[column] for column in columns)
    rows = [row for row in range(len(data)) if not math.isnan(xs[row] + ys[row])]
    drawn = thinned(rows, style.MAX_POINTS)
    return [(xs[row], ys[row]) for row in drawn], [data.labels[row] for row in drawn]


@styled
def draw_regions(
    tree: Tree, X: Any, y: Any = None, *, attributes: Sequence[Column] | None = None
) -> Picture:
    """The regions over two numeric attributes, by default the two that are tested first.

    Any other attribute is held at its median or its commonest value.
    """
    data = conformed(tree.schema, X, y, allow_unseen=True)
    if max(_tested(tree), default=0) >= len(data.table.attributes):
        raise OptionError("regions cannot be drawn for a tree that tests a composite attribute")
    columns, held = _two_columns(tree, data.table, attributes), _typical(data.table)
    (left, right), (bottom, top) = (_extent(data.table, column) for column in columns)
    frame = [(left, bottom), (right, bottom), (right, top), (left, top)]
    parts = list(regions(tree, frame, columns, tree.preprocessing.apply(held)))
    figure = style.sheet(6.6, 4.4)
    axes = figure.add_subplot(xlim=(left, right), ylim=(bottom, top))
    areas, fills = zip(*((area, tint(c)) for area, c in parts if c is not None), strict=True)
    axes.add_collection(PolyCollection(areas, facecolors=list(fills), lw=0))
    segments = [ends for ends, label in parts if label is None and len(ends) > 1]
    axes.add_collection(LineCollection(segments, colors=INK, lw=1.2 if len(segments) < 20 else 0.6))
    points, labels = _points(data, columns)
    style.scatter(axes, points, labels, style.marker_size(len(points)))
    axes.set_title(style.caption(_slice_in_words(tree, columns, held), 50))
    for axis, column in zip((axes.xaxis, axes.yaxis), columns, strict=True):
        style.show_attribute(axis, data.table.attributes[column])
    style.class_key(figure, tree.schema)
    return figure
