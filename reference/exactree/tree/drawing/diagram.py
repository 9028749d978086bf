"""A tree laid out as plain shapes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from exactree.checks import whole
from exactree.tree.drawing.cards import UNMARKED, Card, Marks, answers, card_for, top_of
from exactree.tree.drawing.palette import INK, MUTED, PAPER, colour, tint
from exactree.tree.drawing.shapes import Box, Shape, Stroke, Words, width_of
from exactree.tree.nodes import Branch
from exactree.tree.structure import Structure
from exactree.tree.text import shown

MAX_NODES, MAX_DEPTH = 255, 30
LARGE, SMALL = 13, 12  # font sizes
LINE, PADDING, BAR, GAP, ELBOW, MARGIN = 16, 9, 4, 12, 16, 14
HEAVY = 3.2  # the pen of a record's path


@dataclass(slots=True)
class Place:
    """A node's card, the lines above it, and a note below it if its subtree is left out."""

    card: Card
    answer: list[str]
    note: str
    width: float
    number: str
    is_marked: bool
    x: float = 0  # of the centre
    y: float = 0  # of the top
    stem: tuple[tuple[float, float], ...] = ()  # the edge from its parent

    @property
    def edge(self) -> list[Shape]:
        if not self.stem:
            return []
        return [Stroke(self.stem, INK, HEAVY) if self.is_marked else Stroke(self.stem)]

    @property
    def height(self) -> float:
        lines = len(self.card.title) + len(self.card.figures)
        return LINE * lines + BAR * bool(self.card.counts) + PADDING + 1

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
        for place in sorted(self.places.values(), key=lambda place: place.is_marked):
            yield from place.edge  # siblings share a stretch, and the marked one goes on top
        for place in self.places.values():
            yield from margin_shapes(place)
            yield from card_shapes(place, place.card, place.note)


def margin_shapes(place: Place) -> Iterator[Shape]:
    """What surrounds a card: the answer that leads to it, and its number."""
    for up, line in enumerate(reversed(place.answer)):
        yield Words(place.x, place.y - 5 - LINE * up, line, SMALL)
    half = width_of([place.number], SMALL) / 2
    x = place.x + max(place.width / 2 - half - 2, half + 3)
    yield Words(x, place.y + place.height + SMALL, place.number, SMALL, MUTED)


def card_shapes(place: Place, card: Card, note: str) -> Iterator[Shape]:
    """A box with its title, its counts and a bar of its class shares."""
    left, bottom = place.x - place.width / 2, place.y + place.height
    fill, line = (PAPER, MUTED) if card.label is None else (tint(card.label), colour(card.label))
    pen = HEAVY if place.is_marked else 1.2
    yield Box(left, place.y, place.width, place.height, fill, line, pen)
    top = place.y + 1 + LINE * (len(place.card.title) - len(card.title)) / 2
    for row, text in enumerate(card.title, 1):
        yield Words(place.x, top + LINE * row, text, LARGE, bold=True)
    for up, text in enumerate(reversed(card.figures)):
        yield Words(place.x, bottom - BAR - PADDING - LINE * up, text, SMALL, MUTED)
    if note:
        yield Words(place.x, bottom + SMALL + LINE, note, SMALL, MUTED)
    start, room, total = left + 6, place.width - 12, sum(card.counts)
    for label, count in enumerate(card.counts):
        if count:
            length = room * float(count / total)
            yield Box(start, bottom - BAR - 4, length, BAR, colour(label))
            start += length


def _places(
    tree: Structure, indices: list[int], marks: Marks, later: Mapping[int, Sequence[Card]]
) -> dict[int, Place]:
    drawn, leaves = set(indices), tree.fold(lambda _: 1, lambda _, below: sum(below))
    above: dict[int, list[str]] = {0: []}
    places = {}
    for index in indices:
        node, note = tree.nodes[index], ""
        card = card_for(tree, node, marks)
        if isinstance(node, Branch) and node.children[0] in drawn:
            above.update(zip(node.children, answers(tree, index), strict=True))
        elif isinstance(node, Branch):
            note = f"+ {leaves[index]:,} leaves"
        width = 2 * PADDING + max(
            max(width_of(each.title, LARGE, bold=True), width_of(["", *each.figures], SMALL))
            for each in [card, *later.get(index, ())]
        )
        number, is_marked = shown(tree.name_of(index)), index in marks.path
        places[index] = Place(card, above[index], note, width, number, is_marked)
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


def lay_out(
    tree: Structure,
    max_nodes: int = MAX_NODES,
    marks: Marks = UNMARKED,
    *,
    max_depth: int = MAX_DEPTH,
    later: Mapping[int, Sequence[Card]] | None = None,
) -> Diagram:
    """The top of a tree; a subtree that does not fit is stood for by its number of leaves.

    `later` has the cards that pruning will put in a node's place, which must fit there too.
    """
    top = top_of(tree, whole(1)("max_nodes", max_nodes), max_depth)
    places = _places(tree, top, marks, later or {})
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
