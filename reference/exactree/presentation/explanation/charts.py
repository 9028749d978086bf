"""The page's small pictures of a numeric node: its rows along the normal, and its directions."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from exactree.errors import DataError
from exactree.geometry import component
from exactree.markup import Markup, paragraph
from exactree.presentation.explanation.arithmetic import position, score_name
from exactree.presentation.explanation.candidates import Candidates
from exactree.presentation.explanation.choice import score_curve
from exactree.presentation.view import View, spans_alike, view_of
from exactree.tree import Branch, Hyperplane
from exactree.tree.drawing.palette import INK, MUTED, RULE, VERMILION, colour
from exactree.tree.drawing.shapes import Point, Shape, Stroke, Words, width_of
from exactree.tree.drawing.svg import elements, framed
from exactree.tree.text import shown

WIDTH, FONT, LANE = 350, 13, 17  # as narrow as a phone, so that the text never shrinks
MAX_POINTS, MAX_CUTS, MAX_LANES, MAX_ARROWS = 200, 100, 8, 6


def _words(text: str, x: float, y: float, side: int, ink: str = MUTED) -> Words:
    """Words that start at x (side 1), end there (−1) or stand around it (0), kept in the frame."""
    half = width_of([text], FONT) / 2
    return Words(min(max(x + side * half, half), WIDTH - half), y, text, FONT, ink)


def _short(name: str, length: int) -> str:
    return name if len(name) <= length else name[: length - 1] + "…"


def _scale(values: Sequence[float], start: float, end: float) -> Callable[[float], float]:
    low, span = min(values), max(values) - min(values)
    return lambda x: start + (end - start) * ((x - low) / span if span else 0.5)


def _dots(points: Sequence[Point], labels: Sequence[int]) -> Iterator[str]:
    """Each class as one path of dots. Neighbours in the order differ in shape too."""
    for label in sorted(set(labels)):
        own = {(round(x), round(y)) for (x, y), c in zip(points, labels, strict=True) if c == label}
        path, cap = "".join(f"M{x} {y}h.1" for x, y in sorted(own)), ("round", "square")[label % 2]
        style = f'stroke="{colour(label)}" stroke-width="{7 - label % 2}" stroke-linecap="{cap}"'
        yield f'<path class="dots" d="{path}" {style} opacity=".75"/>'


def _figure(height: float, content: Sequence[str], label: str) -> Markup:
    svg = framed(WIDTH, height, "".join(content), label)
    return Markup("", "", f'<div class="figure chart">{svg}</div>')


def _along(node: Candidates, test: Hyperplane, view: View) -> Iterator[Markup]:
    """The score of each threshold, above a lane of records for each class."""
    winner, data, normal = node.decision.split, node.records.data, test.normal
    assert winner is not None
    assert test.threshold is not None
    criterion, curve = score_curve(node, winner, MAX_CUTS)
    length = math.hypot(*(weight for _, weight in normal.terms))
    values = [component(point, view.plane.normal) * length for point in view.points]
    lanes = sorted(set(view.labels))[:MAX_LANES]
    names = [_short(shown(data.classes[label]), 11) for label in lanes]
    best = max(score for _, score in curve)
    left, floor = width_of([*names, f"{best:.3g}"], FONT) + 12, 120
    span, bottom = [*values, curve[0][0], curve[-1][0]], floor + LANE * len(lanes) + 8
    x, y = _scale(span, left + 5, WIDTH - 8), _scale([0, best or 1], floor, 26)
    at = x(float(test.threshold))
    threshold = position(normal, test.threshold, data.table.attributes)
    shapes: list[Shape] = [
        Stroke([(left, 20), (left, floor), (WIDTH, floor)]),
        Stroke([(left, bottom), (WIDTH, bottom)]),
        Stroke([(x(value), y(score)) for value, score in curve], INK, 1.5),
        Stroke([(at, 20), (at, bottom + 4)], VERMILION, 1.8),
        _words(score_name(criterion), 0, 13, 1),
        _words(f"{best:.3g}", left - 4, y(best) + 4, -1),
        _words(threshold, at, bottom + 17, 0, VERMILION),
        _words(_short(node.symbol(normal), 36), (left + WIDTH) / 2, bottom + 34, 0, INK),
    ]
    for end, side in (min(span), 1), (max(span), -1):  # where the threshold leaves them room
        words = _words(position(normal, end, data.table.attributes), x(end), bottom + 17, side)
        room = (width_of([words.text], FONT) + width_of([threshold], FONT)) / 2 + 6
        shapes += [words] * (abs(words.x - _words(threshold, at, 0, 0).x) > room)
    heights = {label: floor + LANE * (k + 0.75) for k, label in enumerate(lanes)}
    shapes += [_words(n, left - 4, heights[c] + 4, -1) for n, c in zip(names, lanes, strict=True)]
    drawn = [(value, c) for value, c in zip(values, view.labels, strict=True) if c in heights]
    dots = _dots([(x(value), heights[c]) for value, c in drawn], [c for _, c in drawn])
    sample = f" Of the records, {len(drawn):,} are drawn." * (len(drawn) < len(node.records))
    yield paragraph(f"The {score_name(criterion)} at each threshold, above the records.{sample}")
    yield _figure(bottom + 42, [elements(shapes), *dots], "The score at each threshold")


def _arrow(start: Point, way: Point, length: float, name: str, ink: str) -> Iterator[Shape]:
    (x, y), (u, v) = start, (way[0] / math.hypot(*way), way[1] / math.hypot(*way))
    tip = x + u * length, y + v * length
    barbs = [(tip[0] - 8 * u + 4 * side * v, tip[1] - 8 * v - 4 * side * u) for side in (1, -1)]
    yield Stroke([start, tip], ink, 1.8)
    yield Stroke([barbs[0], tip, barbs[1]], ink, 1.8)
    yield _words(name, tip[0] + 14 * u, tip[1] + 12 * v + 4, 0, ink)


def _directions(node: Candidates, test: Hyperplane, view: View) -> Iterator[Markup]:
    """The records, an arrow for each oblique normal, and the hyperplane."""
    xs, ys = zip(*view.points, strict=True)
    spans, height = [(max(values) - min(values)) or 1 for values in (xs, ys)], 290
    kx, ky = (WIDTH - 40) / spans[0], (height - 70) / spans[1]
    if all(view.plane.normal) or spans_alike(xs, ys):
        kx = ky = min(kx, ky)
    middle, centre = ((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2), (WIDTH / 2, height / 2)

    def placed(x: float, y: float) -> Point:
        return centre[0] + (x - middle[0]) * kx, centre[1] - (y - middle[1]) * ky

    (u, v), off = view.plane.normal, view.plane.residual(middle)
    foot, reach = (middle[0] - off * u, middle[1] - off * v), 2 * max(spans)
    ends = [placed(foot[0] - side * reach * v, foot[1] + side * reach * u) for side in (1, -1)]
    shapes: list[Shape] = [Stroke(ends, VERMILION, 1.8)]
    arrows = list(dict.fromkeys([test.normal, *node.oblique]))[:MAX_ARROWS]
    for k, normal in reversed(list(enumerate(arrows))):
        a, b = (sum(float(w) * axis.get(j, 0) for j, w in normal.terms) for axis in view.basis)
        name = f"w{node.oblique.index(normal) + 1}" if normal in node.oblique else "w"
        if a or b:
            way, ink = (a * kx, -b * ky), MUTED if k else INK
            shapes += _arrow(placed(*foot), way, 112 - 30 * (k % 3), name, ink)
    across, up = (_short(shown(axis.name), 36) for axis in view.axes)
    shapes += [
        Stroke([(1, 20), (1, height - 20), (WIDTH, height - 20)], RULE),
        _words(f"↑ {up}", 0, 13, 1),
        _words(f"{across} →", WIDTH, height - 4, -1),
    ]
    yield paragraph(
        "The dark arrow is the winning normal, and the hyperplane crosses it at a right angle.",
        "The other normals are seen as they fall on this plane." * (len(arrows) > 1),
    )
    dots = _dots([placed(*point) for point in view.points], view.labels)
    yield _figure(height, [*dots, elements(shapes)], "The normals and the hyperplane")


def charts(node: Candidates) -> list[Markup]:
    """None for a nominal test, or for numbers too large to draw."""
    test = node.decision.node.test if isinstance(node.decision.node, Branch) else None
    if isinstance(test, Hyperplane) and test.threshold is not None:
        with suppress(DataError, OverflowError):
            view = view_of(node.records, test, MAX_POINTS)
            plane = _directions(node, test, view) if node.oblique and view.basis[1] else ()
            return [*plane, *_along(node, test, view)]
    return []
