"""The plain shapes that SVG, TikZ and Matplotlib all draw. A unit is a point, and y grows down."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from exactree.tree.drawing.palette import INK, RULE

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    fill: str
    outline: str | None = None
    pen: float = 1.2


@dataclass(frozen=True, slots=True)
class Words:
    """One line, centred on x and standing on y."""

    x: float
    y: float
    text: str
    size: int
    colour: str = INK
    bold: bool = False


@dataclass(frozen=True, slots=True)
class Stroke:
    points: Sequence[Point]
    colour: str = RULE
    pen: float = 1.2


Shape = Box | Words | Stroke


def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%":
        return 1
    if character in " fijlrtI.,:;'!|()[]-/":
        return 0.38
    return 0.64 if character.isascii() and (character.islower() or character.isdigit()) else 0.8


def width_of(lines: Iterable[str], size: int, *, bold: bool = False) -> float:
    """Room enough for the longest line in DejaVu Sans, the widest of the usual fonts."""
    return max(sum(map(_ems, line)) for line in lines) * size * (1.12 if bold else 1)
