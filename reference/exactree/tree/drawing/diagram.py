"""A tree laid out as plain shapes, which SVG and Matplotlib both draw. y grows downwards."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from exactree.checks import whole
from exactree.tree.drawing.cards import Card, answers, card_for, top_of
from exactree.tree.drawing.palette import INK, MUTED, PAPER, RULE, colour, tint
from exactree.tree.nodes import Branch
from exactree.tree.structure import Structure
from exactree.tree.text import shown

MAX_NODES, MAX_DEPTH = 255, 30
LARGE, SMALL, TINY = 12, 11, 8  # font sizes
LINE, PADDING, BAR, GAP, ELBOW, MARGIN = 15, 9, 4, 12, 13, 14


@dataclass(frozen=True, slots=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    fill: str
    outline: str | None = None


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
    points: tuple[tuple[float, float], ...]
    colour: str = RULE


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


@dataclass(slots=True)
class Place:
    """A node's card, the lines above it, and a note below it if its subtree is left out."""

    card: Card
    answer: list[str]
    note: str
    width: float
    x: float = 0  # of the centre
    y: float = 0  # of the top
    stem: tuple[tuple[float, float], ...] = ()  # the edge from its parent

    @property
    def edge(self) -> list[Shape]:
        return [Stroke(self.stem)] if self.stem else []

    @property
    def height(self) -> float:
        return LINE * len(self.card.title) + (LINE + BAR) * bool(self.card.counts) + PADDING + 1

    @property
    def reach(self) -> float:
        """Half the width of all that is drawn for the node."""
        return max(self.width, width_of([*self.answer, self.note], SMALL)) / 2


@dataclass(frozen=True)
class Diagram:
    width: float
    height: float
    key: list[Shape]
    places: dict[int, Place]

    def shapes(self) -> Iterator[Shape]:
        yield from self.key
        for index, place in self.places.items():
            yield from place.edge
            yield from margin_shapes(place, index)
            yield from card_shapes(place, place.card)


def margin_shapes(place: Place, index: int) -> Iterator[Shape]:
    """What surrounds a card: the answer that leads to it, its number and its note."""
    for up, line in enumerate(reversed(place.answer)):
        yield Words(place.x, place.y - 5 - LINE * up, line, SMALL)
    below = place.y + place.height
    yield Words(
        place.x + place.width / 2 - 2.6 * len(str(index)) - 2, below + 9, str(index), TINY, MUTED
    )
    if place.note:
        yield Words(place.x, below + 22, place.note, SMALL, MUTED)


def card_shapes(place: Place, card: Card) -> Iterator[Shape]:
    """A box with its title, its counts and a bar of its class shares."""
    left, bottom = place.x - place.width / 2, place.y + place.height
    fill, line = (PAPER, MUTED) if card.label is None else (tint(card.label), colour(card.label))
    yield Box(left, place.y, place.width, place.height, fill, line)
    top = place.y + 1 + LINE * (len(place.card.title) - len(card.title)) / 2
    for row, text in enumerate(card.title, 1):
        yield Words(place.x, top + LINE * row, text, LARGE, bold=True)
    if card.counts:
        yield Words(place.x, bottom - BAR - PADDING, card.tally, SMALL, MUTED)
    start, room, total = left + 6, place.width - 12, sum(card.counts)
    for label, count in enumerate(card.counts):
        if count:
            length = room * float(count / total)
            yield Box(start, bottom - BAR - 4, length, BAR, colour(label))
            start += length


def _places(tree: Structure, indices: list[int]) -> dict[int, Place]:
    drawn, leaves = set(indices), tree.fold(lambda _: 1, lambda _, below: sum(below))
    above: dict[int, list[str]] = {0: []}
    places = {}
    for index in indices:
        node, note = tree.nodes[index], ""
        card, title = card_for(tree, node), []
        if isinstance(node, Branch) and node.children[0] in drawn:
            above.update(zip(node.children, answers(tree, node), strict=True))
            title = card_for(tree, node.as_leaf()).title  # pruning may write this here instead
        elif isinstance(node, Branch):
            note = f"+ {leaves[index]:,} leaves"
        width = max(width_of(card.title + title, LARGE, bold=True), width_of([card.tally], SMALL))
        places[index] = Place(card, above[index], note, width + 2 * PADDING)
    return places


def _spread(places: dict[int, Place], families: dict[int, tuple[int, ...]]) -> None:
    """Set x: push subtrees together until their outlines meet, and centre each parent."""
    outlines: dict[int, list[tuple[float, float]]] = {}  # the two ends of each level of a subtree
    for index in reversed(places):
        levels: list[tuple[float, float]] = []
        children = families.get(index, ())
        for child in children:
            outline = outlines.pop(child)
            shared = list(zip(levels, outline, strict=False))
            x = max((end + GAP - start for (_, end), (start, _) in shared), default=0)
            rest = levels[len(shared) :] or [(a + x, b + x) for a, b in outline[len(shared) :]]
            levels = [(start, end + x) for (start, _), (_, end) in shared] + rest
            places[child].x = x
        middle = places[children[-1]].x / 2 if children else 0
        for child in children:
            places[child].x -= middle
        reach = places[index].reach
        outlines[index] = [(-reach, reach), *((a - middle, b - middle) for a, b in levels)]
    places[0].x = MARGIN - min(start for start, _ in outlines[0])
    for index, children in families.items():
        for child in children:
            places[child].x += places[index].x


def _stack(places: dict[int, Place], families: dict[int, tuple[int, ...]], top: float) -> float:
    """Set y and the edges, a level at a time, and return the bottom."""
    level, fork = [0], top
    while level:
        y = fork + (LINE * max(len(places[i].answer) for i in level) + ELBOW) * (level != [0])
        for place in map(places.__getitem__, level):
            place.y = y
            if place.stem:
                place.stem += ((place.x, fork), (place.x, y - LINE * len(place.answer) - 3))
        fork = y + max(places[i].height + LINE * bool(places[i].note) for i in level) + ELBOW
        for index in level:
            parent = places[index]
            for child in families.get(index, ()):
                places[child].stem = ((parent.x, y + parent.height), (parent.x, fork))
        level = [child for index in level for child in families.get(index, ())]
    return fork


def _key(tree: Structure, room: float) -> tuple[list[Shape], float, float]:
    """The target and the colour of each class, with the right and bottom ends of them."""
    target = f"{shown(tree.schema.target)}:"
    x = right = MARGIN + width_of([target], SMALL)
    y = MARGIN + SMALL
    shapes: list[Shape] = [Words((MARGIN + x) / 2, y, target, SMALL, MUTED)]
    for label, name in enumerate(map(shown, tree.schema.classes)):
        width = width_of([name], SMALL)
        if x + width + 24 > room:
            x, y = MARGIN, y + LINE
        shapes += [
            Box(x + 10, y - 9, 10, 10, colour(label)),
            Words(x + 24 + width / 2, y, name, SMALL),
        ]
        x += width + 24
        right = max(right, x)
    return shapes, right, y


def lay_out(tree: Structure, max_nodes: int = MAX_NODES) -> Diagram:
    """The top of a tree; a subtree that does not fit is stood for by its number of leaves."""
    places = _places(tree, top_of(tree, whole(1)("max_nodes", max_nodes), MAX_DEPTH))
    families = {
        index: node.children
        for index in places
        if isinstance(node := tree.nodes[index], Branch) and not places[index].note
    }
    _spread(places, families)
    right = max(place.x + place.reach for place in places.values())
    key, key_right, key_bottom = _key(tree, max(right, 480))
    for place in places.values():
        place.x += max(key_right - right, 0) / 2
    bottom = _stack(places, families, key_bottom + MARGIN)
    return Diagram(max(right, key_right) + MARGIN, bottom + MARGIN / 2, key, places)
