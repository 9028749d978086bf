"""The two stages at one node, which is also Proposition 1 as a picture."""

import math
import statistics
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from exactree.candidate import Feature, Gap, Split
from exactree.data import Records
from exactree.errors import OptionError
from exactree.geometry import Plane, component, projection
from exactree.presentation.explanation import Explanation
from exactree.presentation.explanation.arithmetic import score_name
from exactree.presentation.explanation.choice import standings, threshold_rules
from exactree.presentation.explanation.contest import Contest
from exactree.presentation.pictures import style
from exactree.presentation.pictures.style import Picture, Point, styled
from exactree.splits import candidates
from exactree.tree import Branch, Hyperplane
from exactree.tree.drawing.palette import INK, PAPER, RULE, VERMILION, colour

MAX_BARS, MAX_CUTS, MAX_DROPS = 7, 400, 150


@dataclass(frozen=True)
class View:
    """The records in a plane that holds the normal, so that components are seen at true length."""

    points: list[Point]
    labels: list[int]
    plane: Plane  # in the view's coordinates, with a unit normal
    names: tuple[str, str]


def _view(records: Records, test: Hyperplane) -> View:
    """Two attributes, if the normal lies in their plane; else the hyperplane is seen edge-on."""
    table, used = records.data.table, [j for j, _ in test.normal.terms]
    exact = Plane.of_test(test, len(table.attributes))
    plane = Plane(tuple(map(float, exact.normal)), float(exact.threshold)).normalised(math.sqrt)
    known = [r for r in records.rows if not any(math.isnan(table.columns[j][r]) for j in used)]
    rows = style.thinned(known, style.MAX_POINTS)
    values = {
        j: [table.columns[j][r] for r in rows]
        for j, a in enumerate(table.attributes)
        if a.is_numeric
    }
    spare = [j for j in values if j not in used and not math.isnan(sum(values[j]))]
    labels = [records.data.labels[row] for row in rows]
    for j in used + spare[:1]:
        style.require_drawable(values[j], table.attributes[j].name)
    if len(pair := sorted((used + spare)[: max(len(used), 2)])) == 2:
        x, y = pair
        flat = Plane((plane.normal[x], plane.normal[y]), plane.threshold)
        names = table.attributes[x].name, table.attributes[y].name
        return View(list(zip(values[x], values[y], strict=True)), labels, flat, names)
    unit = [plane.normal[j] for j in used]
    along = [component(point, unit) for point in zip(*map(values.__getitem__, used), strict=True)]
    edge_on = Plane((1.0, 0.0), plane.threshold)
    if len(used) == 1:
        points = [(x, label + 1.0) for x, label in zip(along, labels, strict=True)]
        return View(points, labels, edge_on, (table.attributes[used[0]].name, ""))
    across = {
        j: [x - a * plane.normal[j] for x, a in zip(values[j], along, strict=True)] for j in used
    }
    widest = max(used, key=lambda j: statistics.pvariance(across[j]))
    names = "component along w", f"{table.attributes[widest].name}, less its part along w"
    return View(list(zip(along, across[widest], strict=True)), labels, edge_on, names)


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
    drops = style.thinned(list(zip(view.points, feet, view.labels, strict=True)), MAX_DROPS)
    shades = [colour(label) for *_, label in drops]
    axes.add_collection(LineCollection([d[:2] for d in drops], colors=shades, lw=0.5, alpha=0.35))
    style.scatter(axes, view.points, view.labels, style.marker_size(len(feet)))
    style.scatter(axes, feet, view.labels, style.marker_size(len(feet)) / 2.5)
    arrow = {"arrowstyle": "-|>", "color": INK, "lw": 1.2, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", tip, tail, arrowprops=arrow, zorder=2)
    axes.update_datalim([tail, tip])
    axes.axline(t, (t[0] - reach * v, t[1] + reach * u), color=VERMILION, lw=1.8, zorder=4)
    axes.plot(*t, "o", color=VERMILION, mfc=PAPER, mew=1.8, ms=8, zorder=5)
    _tag(axes, "w", tip, (v, -u), INK)
    _tag(axes, "t", t, ((-u - v) * 0.75, (u - v) * 0.75), VERMILION)
    moved = "\n(the axis along w is moved from the origin)" * bool(dx or dy)
    axes.set_title(f"The hyperplane meets the axis at t,\nwhose component is the threshold{moved}")
    _frame(axes, view)


def _frame(axes: Axes, view: View) -> None:
    axes.update_datalim(axes.dataLim.expanded(1.06, 1.12).corners())  # room for the tags
    axes.set(xlabel=style.caption(view.names[0]), ylabel=style.caption(view.names[1]))
    spans = sorted(axes.dataLim.size)
    if not view.names[1]:
        axes.set_yticks([])
    elif spans[1] < 5 * spans[0]:  # so that right angles look right, unless units differ too much
        axes.set_aspect("equal", adjustable="datalim")


def _bar_name(contest: Contest, feature: Feature) -> str:
    words = contest.subject(feature)
    if isinstance(feature, int) or feature.axis is not None or len(words) <= 40:
        return style.caption(words, lines=1)
    return f"oblique, in {len(feature.terms)} attributes"


def _stage_one(axes: Axes, contest: Contest, winner: Split) -> None:
    """A bar for each normal or attribute, as long as its score, with the winner first."""
    scores = {split.feature: float(score) for split, score in standings(contest)}
    features = sorted(scores, key=lambda f: (f != winner.feature, -scores[f]))[:MAX_BARS]
    fills = [VERMILION if feature == winner.feature else RULE for feature in features]
    bars = axes.barh(range(len(features)), [scores[f] for f in features], 0.6, color=fills)
    axes.bar_label(bars, fmt="%.4f", padding=3, size=9)
    names = [_bar_name(contest, feature) for feature in features]
    axes.set_yticks(range(len(features)), names, size=9, color=INK)
    count = f" ({MAX_BARS} of {len(scores)})" * (len(scores) > MAX_BARS)
    axes.set_title(f"Stage one: the normals{count}")
    axes.set_xlabel(f"{score_name(contest.rules.criterion)} at the best threshold")
    axes.margins(x=0.22)
    axes.set_ylim(max(len(features), 4) - 0.4, -0.6)


def _stage_two(axes: Axes, contest: Contest, winner: Split, view: View, length: float) -> None:
    """The score of each gap along the chosen normal, against the component."""
    rules = threshold_rules(contest, winner.feature)
    criterion, listed = rules.criterion, candidates(contest.records, winner.feature, rules)
    cuts = [s for s in listed if s.missing == winner.missing and not s.isolates_missing]
    drawn = sorted({*style.thinned(cuts, MAX_CUTS), winner}, key=lambda split: split.rank)
    gaps = [split.shape.ends for split in drawn if isinstance(split.shape, Gap)]
    ends = [float(end) / length for gap in gaps for end in gap]
    scores = [float(split.score(criterion)) for split in drawn for _ in range(2)]
    axes.plot(ends, scores, color=INK, lw=1.3)
    floor = -0.07 * (max(scores) or 1)
    rug = [(component(point, view.plane.normal), floor) for point in view.points]
    style.scatter(axes, rug, view.labels, style.marker_size(len(rug)) / 2)
    axes.axvline(view.plane.threshold, color=VERMILION, lw=1.8)
    axes.scatter(view.plane.threshold, float(winner.score(criterion)), 36, VERMILION, zorder=5)
    axes.margins(y=0.08)
    axes.set(
        title=f"Stage two: the threshold, {view.plane.threshold:.5g}", ylabel=score_name(criterion)
    )
    axes.set_xlabel("component along the unit normal")


@styled
def draw_stages(explanation: Explanation, node: int = 0) -> Picture:
    """The normals at a node of the grown tree, and the projections and threshold on the best."""
    decision = explanation.run.decisions[explanation.run.checked(node)]
    branch, winner = decision.node, decision.split
    test = branch.test if isinstance(branch, Branch) else None
    if winner is None or not isinstance(test, Hyperplane) or test.threshold is None:
        raise OptionError(f"node {node} has no hyperplane, so it has no two stages to draw")
    contest, view = Contest(decision, full=False), _view(decision.records, test)
    figure = style.sheet(12, 5.4)
    grid = figure.add_gridspec(2, 2, width_ratios=[1, 1.1])
    left, upper, lower = map(figure.add_subfigure, (grid[:, 0], grid[0, 1], grid[1, 1]))
    _geometry(left.add_subplot(), view)
    _stage_one(upper.add_subplot(), contest, winner)
    length = math.hypot(*(weight for _, weight in test.normal.terms))
    _stage_two(lower.add_subplot(), contest, winner, view, length)
    style.class_key(figure, explanation.tree.schema)
    return figure
