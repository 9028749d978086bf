"""The two stages at one node, which is also Proposition 1 as a picture."""

import math

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from exactree.candidate import Feature, Split
from exactree.data import Attribute
from exactree.errors import OptionError
from exactree.geometry import component, projection
from exactree.presentation.explanation import Explanation
from exactree.presentation.explanation.arithmetic import position, score_name
from exactree.presentation.explanation.candidates import Candidates
from exactree.presentation.explanation.choice import score_curve, scores_by_feature
from exactree.presentation.pictures import style
from exactree.presentation.pictures.style import Picture, styled
from exactree.presentation.view import View, thinned, view_of
from exactree.tree import Branch, Hyperplane
from exactree.tree.drawing.palette import INK, PAPER, RULE, VERMILION, colour
from exactree.tree.drawing.shapes import Point

MAX_BARS, MAX_CUTS, MAX_DROPS = 7, 400, 150


def _offset(view: View) -> Point:
    """How far to move the normal's axis from the origin, if the records lie far from it."""
    u, v = view.plane.normal
    sideways = [component(point, (-v, u)) for point in view.points]
    low, high = min(sideways), max(sideways)
    width = high - low or 1
    shift = 0 if low - width <= 0 <= high + width else low - width / 4
    return -v * shift, u * shift


def _tag(axes: Axes, words: str, at: Point, towards: Point, colour: str) -> None:
    ground = {"boxstyle": "round,pad=0.15", "fc": PAPER, "lw": 0, "alpha": 0.85}
    offset = (15 * towards[0], 15 * towards[1])
    axes.annotate(
        words,
        at,
        offset,
        textcoords="offset points",
        ha="center",
        va="center",
        color=colour,
        bbox=ground,
        zorder=6,
        **style.BOLD,
    )


def _geometry(axes: Axes, view: View) -> None:
    """The records, their feet on the normal's axis, and the hyperplane that crosses it at t."""
    (dx, dy), (u, v) = _offset(view), view.plane.normal
    feet = [(x + dx, y + dy) for x, y in (projection(point, (u, v)) for point in view.points)]
    first, *_, last = sorted(feet, key=lambda foot: component(foot, (u, v)))
    if not (dx or dy) and math.hypot(*first) < math.dist(first, last):  # the origin is near
        first, _, last = sorted([first, (0, 0), last], key=lambda foot: component(foot, (u, v)))
        axes.plot(0, 0, "o", color=INK, ms=4, zorder=5)
        _tag(axes, "0", (0, 0), (v, -u), INK)
    reach = math.dist(first, last) / 8
    tail, tip = (
        (first[0] - reach * u, first[1] - reach * v),
        (last[0] + reach * u, last[1] + reach * v),
    )
    t = view.plane.crossing()[0] + dx, view.plane.crossing()[1] + dy
    drops = thinned(list(zip(view.points, feet, view.labels, strict=True)), MAX_DROPS)
    shades = [colour(label) for *_, label in drops]
    axes.add_collection(LineCollection([d[:2] for d in drops], colors=shades, lw=0.5, alpha=0.35))
    style.scatter(axes, view.points, view.labels, style.marker_size(len(feet)))
    style.scatter(axes, feet, view.labels, style.marker_size(len(feet)) / 2.5)
    arrow = {"arrowstyle": "-|>", "color": INK, "lw": 1.2, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", tip, tail, arrowprops=arrow, zorder=2)
    axes.update_datalim([tail, tip])
    axes.axline(t, slope=-u / v if v else math.inf, color=VERMILION, lw=1.8, zorder=4)
    axes.plot(*t, "o", color=VERMILION, mfc=PAPER, mew=1.8, ms=8, zorder=5)
    _tag(axes, "w", tip, (v, -u), INK)
    _tag(axes, "t", t, ((-u - v) * 0.75, (u - v) * 0.75), VERMILION)
    moved = "\n(the axis along w is moved from the origin)" * bool(dx or dy)
    axes.set_title(f"The hyperplane meets the axis at t,\nwhose component is the threshold{moved}")
    _frame(axes, view)


def _frame(axes: Axes, view: View) -> None:
    axes.update_datalim(axes.dataLim.expanded(1.06, 1.12).corners())  # room for the tags
    axes.autoscale_view()
    for axis, attribute in zip((axes.xaxis, axes.yaxis), view.axes, strict=False):
        style.show_attribute(axis, attribute)
    if len(view.axes) == 1:
        axes.set_yticks([])
    elif all(view.plane.normal):
        axes.set_aspect("equal", adjustable="datalim")  # so that a slanted right angle looks right


def _bar_name(scored: Candidates, feature: Feature) -> str:
    words = scored.subject(feature)
    if isinstance(feature, int) or feature.axis is not None or len(words) <= 40:
        return style.caption(words, lines=1)
    return f"w{scored.oblique.index(feature) + 1}, in {len(feature.terms)} attributes"


def _best_of_each(axes: Axes, scored: Candidates, winner: Split) -> None:
    """A bar for each normal or attribute, as long as its score, with the winner first."""
    scores = {
        split.feature: float(score) for split, score in scores_by_feature(scored.selection, scored)
    }
    features = sorted(scores, key=lambda f: (f != winner.feature, -scores[f]))[:MAX_BARS]
    fills = [VERMILION if feature == winner.feature else RULE for feature in features]
    bars = axes.barh(range(len(features)), [scores[f] for f in features], 0.6, color=fills)
    axes.bar_label(bars, fmt="%.4f", padding=3, size=9)
    names = [_bar_name(scored, feature) for feature in features]
    axes.set_yticks(range(len(features)), names, size=9, color=INK)
    count = f" ({MAX_BARS} of {len(scores)})" * (len(scores) > MAX_BARS)
    axes.set_title(f"Stage two compares the normals{count}")
    axes.set_xlabel(f"{score_name(scored.rules.criterion)} at the best threshold")
    axes.margins(x=0.22)
    axes.set_ylim(max(len(features), 4) - 0.4, -0.6)


def _thresholds(
    axes: Axes, scored: Candidates, winner: Split, view: View, test: Hyperplane
) -> None:
    """The score of each gap along the chosen normal, against the component."""
    length = math.hypot(*(weight for _, weight in test.normal.terms))
    criterion, curve = score_curve(scored, winner, MAX_CUTS)
    ends, scores = [end / length for end, _ in curve], [score for _, score in curve]
    axes.plot(ends, scores, color=INK, lw=1.3)
    floor = -0.07 * (max(scores) or 1)
    rug = [(component(point, view.plane.normal), floor) for point in view.points]
    style.scatter(axes, rug, view.labels, style.marker_size(len(rug)) / 2)
    axes.axvline(view.plane.threshold, color=VERMILION, lw=1.8)
    axes.scatter(view.plane.threshold, float(winner.score(criterion)), 36, VERMILION, zorder=5)
    axes.margins(y=0.08)
    attributes, normal = scored.records.data.table.attributes, test.normal
    threshold = position(normal, view.plane.threshold, attributes)
    axes.set(
        title=f"Along the best normal, the threshold is {threshold}", ylabel=score_name(criterion)
    )
    along = Attribute("component along the unit normal")
    style.show_attribute(axes.xaxis, along if normal.axis is None else attributes[normal.axis])


@styled
def draw_stages(explanation: Explanation, node: int = 0) -> Picture:
    """The normals at a node of the grown tree, and the projections and threshold on the best."""
    decision = explanation.run.decisions[explanation.run.checked(node)]
    branch, winner = decision.node, decision.split
    test = branch.test if isinstance(branch, Branch) else None
    if winner is None or not isinstance(test, Hyperplane) or test.threshold is None:
        raise OptionError(f"node {node} has no hyperplane, so it has no two stages to draw")
    scored, view = (
        Candidates(decision, full=False),
        view_of(decision.records, test, style.MAX_POINTS),
    )
    figure = style.sheet(12, 5.4)
    grid = figure.add_gridspec(2, 2, width_ratios=[1, 1.1])
    left, upper, lower = map(figure.add_subfigure, (grid[:, 0], grid[0, 1], grid[1, 1]))
    _geometry(left.add_subplot(), view)
    _best_of_each(upper.add_subplot(), scored, winner)
    _thresholds(lower.add_subplot(), scored, winner, view, test)
    style.class_key(figure, explanation.tree.schema)
    return figure
