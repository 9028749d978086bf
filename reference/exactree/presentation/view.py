"""A node's records in a plane that holds its normal, for the page and for Matplotlib."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from exactree.data import Attribute, Records
from exactree.errors import DataError
from exactree.geometry import Plane, component
from exactree.tree import Hyperplane
from exactree.tree.drawing.shapes import Point

MAX_VALUE = 1e150
MAX_ASPECT = 5  # past this ratio of their ranges, two attributes cannot share one scale

Item = TypeVar("Item")
Direction = dict[int, float]  # a unit vector, by column


def require_drawable(values: Iterable[float], name: str) -> None:
    """Drawing needs room to spare in a double."""
    if any(abs(value) > MAX_VALUE for value in values):
        raise DataError(f"column {name!r} has values past {MAX_VALUE:g}, too large to draw")


def thinned(items: Sequence[Item], limit: int) -> Sequence[Item]:
    """At most `limit` items, evenly spread."""
    return items[:: -(-len(items) // limit) or 1]


def spans_alike(*columns: Sequence[float]) -> bool:
    least, most = sorted(max(column) - min(column) for column in columns)
    return most < MAX_ASPECT * least


@dataclass(frozen=True)
class View:
    """Components are seen at their true length."""

    points: list[Point]
    labels: list[int]
    plane: Plane  # in the view's coordinates, with a unit normal
    axes: Sequence[Attribute]  # one, if the classes are set in lanes
    basis: tuple[Direction, Direction]


def view_of(records: Records, test: Hyperplane, max_points: int) -> View:
    """Two attributes, if one scale suits both and the normal lies in their plane.

    Otherwise the normal itself is the horizontal axis, where no scale can bend its right angle.
    """
    table, used = records.data.table, [j for j, _ in test.normal.terms]
    exact = Plane.of_test(test, len(table.attributes))
    plane = Plane(tuple(map(float, exact.normal)), float(exact.threshold)).normalised(math.sqrt)
    known = [r for r in records.rows if not any(math.isnan(table.columns[j][r]) for j in used)]
    rows, attributes = thinned(known, max_points), table.attributes
    numeric = [j for j, attribute in enumerate(table.attributes) if attribute.is_numeric]
    values = {j: [table.columns[j][r] for r in rows] for j in numeric}
    spare = [j for j in numeric if j not in used and not math.isnan(sum(values[j]))]
    labels = [records.data.labels[row] for row in rows]
    for j in used + spare[:1]:
        require_drawable(values[j], attributes[j].name)
    pair = sorted((used + spare)[: max(len(used), 2)])
    if len(pair) == 2 and (len(used) == 1 or spans_alike(*map(values.__getitem__, pair))):
        x, y = pair
        flat = Plane((plane.normal[x], plane.normal[y]), plane.threshold)
        points = list(zip(values[x], values[y], strict=True))
        return View(points, labels, flat, [attributes[x], attributes[y]], ({x: 1}, {y: 1}))

    def along(direction: Direction) -> list[float]:
        vector, columns = list(direction.values()), map(values.__getitem__, direction)
        return [component(point, vector) for point in zip(*columns, strict=True)]

    w, edge_on = {j: plane.normal[j] for j in used}, Plane((1.0, 0.0), plane.threshold)
    if len(used) == 1:
        points = [(x, label + 1.0) for x, label in zip(along(w), labels, strict=True)]
        return View(points, labels, edge_on, [attributes[used[0]]], (w, {}))
    rests = [{k: (k == j) - w[j] * w[k] for k in used} for j in used]  # an axis, less its part on w
    widest = max(rests, key=lambda rest: statistics.pvariance(along(rest)))
    across = {j: weight / (math.hypot(*widest.values()) or 1) for j, weight in widest.items()}
    points = list(zip(along(w), along(across), strict=True))
    axes = [Attribute(f"component {way} w") for way in ("along", "across")]
    return View(points, labels, edge_on, axes, (w, across))
