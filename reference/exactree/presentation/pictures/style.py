"""What the pictures share: fonts, colours, markers, and text that is never read as a formula."""

import io
import re
import textwrap
from collections.abc import Callable, Sequence
from functools import cache, wraps
from typing import Any, ParamSpec

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from wcwidth import wcswidth

from exactree.data import Attribute, Schema
from exactree.exact import decimal_value
from exactree.tree.drawing.palette import INK, MUTED, PAPER, RULE, colour
from exactree.tree.drawing.shapes import Point
from exactree.tree.text import shown

Arguments = ParamSpec("Arguments")

MAX_POINTS = 3_000
MAX_KEYS = 30
# Few Chinese fonts have a bold face, and Matplotlib warns of each that lacks one.
BOLD: dict[str, Any] = {"weight": "bold", "family": "DejaVu Sans"}
_MARKERS = "o^sDvP<X>"  # nine against eight colours, so that 72 classes differ
_CJK_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "WenQuanYi Micro Hei"),
    *("PingFang SC", "Hiragino Sans GB", "Arial Unicode MS", "Microsoft YaHei", "SimHei"),
)


class Picture(Figure):
    """A figure that a notebook shows even if pyplot was never loaded."""

    def to_bytes(self, form: str) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format=form)
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        return self.to_bytes("png")


@cache
def _settings() -> Any:
    installed = {font.name for font in fontManager.ttflist}
    return {
        "font.family": ["DejaVu Sans", *(name for name in _CJK_FONTS if name in installed)],
        "font.size": 10,
        "text.parse_math": False,
        "text.usetex": False,
        "figure.dpi": 120,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 11,
        "legend.frameon": False,
        "axes.edgecolor": RULE,
        **dict.fromkeys(["figure.facecolor", "axes.facecolor"], PAPER),
        **dict.fromkeys(["text.color", "axes.labelcolor"], INK),
        **dict.fromkeys(["xtick.color", "ytick.color"], MUTED),
    }


def styled(draw: Callable[Arguments, Picture]) -> Callable[Arguments, Picture]:
    """Draw under our settings, and leave the user's as they were."""

    @wraps(draw)
    def wrapper(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Picture:
        with matplotlib.rc_context(_settings()):
            return draw(*args, **kwargs)

    return wrapper


def sheet(width: float, height: float) -> Picture:
    return Picture((width, height), layout=ConstrainedLayoutEngine(w_pad=0.1, h_pad=0.08))


def caption(words: str, width: int = 40, lines: int = 3) -> str:
    """A user's words, on lines short enough for a label."""
    words = shown(words)
    width = width * len(words) // max(wcswidth(words), 1) or width  # Chinese is twice as wide
    wrapped = textwrap.wrap(words, width)
    return "\n".join(wrapped[:lines]) + "…" * (len(wrapped) > lines)


def show_attribute(axis: Axis, attribute: Attribute) -> None:
    """Name an axis whose limits are set. Dates and durations get ticks at whole units of time."""
    axis.set_label_text(caption(attribute.name))
    if attribute.time_kind:
        low, high = axis.get_view_interval()
        unit = next((unit for unit in (86_400, 3_600, 60) if 2 * unit < high - low), 1)
        round_ticks = MaxNLocator(4, integer=True).tick_values(low / unit, high / unit)
        ticks = [tick * unit for tick in map(float, round_ticks) if low <= tick * unit <= high]
        labels = (attribute.spell(decimal_value(round(tick, 6))) for tick in ticks)
        axis.set_ticks(ticks, [re.sub(r" (?=\S+:)", "\n", label) for label in labels])


def scatter(axes: Axes, points: Sequence[Point], labels: Sequence[int], size: float) -> None:
    """Each class has its own marker as well as its colour."""
    rim = 0.4 if size >= 30 else 0
    for label in sorted(set(labels)):
        xs, ys = zip(*(p for p, c in zip(points, labels, strict=True) if c == label), strict=True)
        marker = _MARKERS[label % len(_MARKERS)]
        axes.scatter(xs, ys, size, colour(label), marker=marker, edgecolors=PAPER, lw=rim, zorder=3)


def marker_size(count: int) -> float:
    return 60 if count <= 30 else 30 if count <= 400 else 12


def class_key(figure: Figure, schema: Schema) -> None:
    """A legend beside the axes, where it can hide nothing."""
    classes = schema.classes[:MAX_KEYS]
    handles = [
        Line2D([], [], ls="", marker=_MARKERS[label % len(_MARKERS)], color=colour(label))
        for label in range(len(classes))
    ]
    title = caption(schema.target, 20) + f"\n(first {MAX_KEYS})" * (classes != schema.classes)
    names = [caption(str(name), 20) for name in classes]
    legend = figure.legend(
        handles,
        ["."] * len(names),
        title=title,
        loc="outside right upper",
        ncols=1 + len(names) // 16,
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)  # Matplotlib 3.8 drops a label that it is given with a leading _
