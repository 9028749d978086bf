"""The lines of a tree's text, nested by their indentation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from exactree.data import Dataset
from exactree.errors import ExactreeError, TreeError
from exactree.importers.text.conditions import SIGN, Claim, Columns
from exactree.importers.text.figures import Figures, readings
from exactree.importers.text.names import Names, divisions

# Bars and spaces; a bullet or a drawn twig; and the depth, which a very deep line states.
_INDENT = re.compile(r"([|│｜ ]*+)([├└]─* ?|[-*•]+ +)?(?:\((\d{2,9})\) )?")
_BAR_WIDTH = 4
_ARROW = re.compile(r"[:：→]|-+>|=>|\bthen\b")
_NO_CONDITION = {"", "always", "class"}


@dataclass(slots=True)
class Line:
    """A condition, and the node that it leads to. The root has no condition."""

    number: int
    claim: Claim | None = None
    label: int | None = None
    figures: Figures = field(default_factory=dict)
    below: list[Line] = field(default_factory=list)


@contextmanager
def at_line(number: int) -> Iterator[None]:
    try:
        yield
    except ExactreeError as error:
        raise TreeError(f"line {number}: {error}") from None


def numbered(text: str, data: Dataset) -> list[tuple[int, str]]:
    """The lines that hold anything but a comment, a rule or a Markdown fence."""
    attributes = data.table.attributes
    names = [data.target, *data.classes, *(n for a in attributes for n in (a.name, *a.values))]
    comment = r"^ *# .*" if any("#" in str(name) for name in names) else "#.*"
    lines = enumerate(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")), 1)
    spaced = ((n, re.sub(r"[^\S ]", " ", line.expandtabs(_BAR_WIDTH))) for n, line in lines)
    plain = ((n, re.sub(comment, "", line).rstrip()) for n, line in spaced)
    return [(n, line) for n, line in plain if not re.fullmatch(r"[ |│=-]*| *```.*", line)]


def _indented(text: str, margin: int) -> tuple[int, str]:
    """How far in a line begins, and its words. Where there are bars, spaces do not count."""
    indent = _INDENT.match(text)
    assert indent is not None
    bars = len(indent[1].replace(" ", ""))
    if indent[3] and bars:
        bars = int(indent[3])
    is_drawn = (indent[2] or "").startswith(("├", "└"))
    width = bars * _BAR_WIDTH if bars and not is_drawn else max(0, len(indent[1]) - margin)
    return width, text[indent.end() if bars or not indent[3] else indent.start(3) - 1 :]


@dataclass(frozen=True)
class Reader:
    columns: Columns
    classes: Names
    target: str

    def _class(self, words: str) -> int | None:
        """A class, alone or as in `play = yes`."""
        label, (subject, _, name) = self.classes.find(words), words.partition("=")
        is_named = subject.strip().casefold() in {self.target.casefold(), "class"}
        is_tested = self.columns.names.find(subject) is not None
        return self.classes.find(name) if label is None and is_named and not is_tested else label

    def _leaf(self, number: int, words: str) -> Line | None:
        for head, _, name in [*divisions(_ARROW, words), ("", "", words)]:
            if (label := self._class(name)) is not None:
                is_bare = head.lower() in _NO_CONDITION
                return Line(number, None if is_bare else self.columns.claim(head), label)
        return None

    def _line(self, number: int, words: str) -> Line:
        """The first reading that the data's names fit: as a leaf, or else as a condition."""
        errors: list[ExactreeError] = []
        for rest, figures in readings(words):
            try:
                line = self._leaf(number, rest) or Line(number, self._condition(rest))
            except ExactreeError as error:
                errors += [error] if SIGN.search(rest) or not errors else []
            else:
                line.figures = figures
                return line
        raise errors[-1]

    def _condition(self, words: str) -> Claim:
        try:
            return self.columns.claim(words.removesuffix(":"))
        except ExactreeError as error:
            blamed = error
        for head, _, name in divisions(_ARROW, words):
            with suppress(ExactreeError):
                self.columns.claim(head)
                blamed = self.classes.unknown(name, "the classes")
        raise blamed

    def _heading(self, words: str, root: Line) -> list[int] | None:
        """Take the root's figures from a line above the tree. Returns any classes that it lists."""
        target, bracket, rest = words.partition("[")
        if bracket and self.columns.names.find(target) is not None:
            raise TreeError(f"the tree predicts {target.strip()!r}; name that column as the target")
        order = None
        for listing, _, tail in divisions(re.compile(r"\]"), rest):
            with suppress(TreeError):
                if len(set(listed := self.classes.listed(listing, ""))) == len(listed) > 0:
                    order, words = listed, tail
                    break
        *_, (unread, figures) = readings(words)
        counts = figures.get("counts", "0, 0")
        if not bracket and not re.fullmatch(r"[\d. ]+,[\d., ]+", counts):
            del figures["counts"]  # a title's "(page 2)"
        elif not re.search(r"\d", counts):
            self.classes.listed(figures.pop("counts"), "the classes")
        if bracket and re.search(r"\d", unread if order else unread[len(target) :]):
            raise TreeError(f"expected figures such as [9, 5] gini=0.46, found {unread!r:.60}")
        root.figures |= figures
        return order

    def _is_heading(self, words: str) -> bool:
        for rest, _ in readings(words):
            with suppress(ExactreeError):
                if self._leaf(0, rest) is None:
                    self.columns.claim(rest)
                return False
        # What is left is prose, which may hold an "is" or an "in", or else a mistyped condition.
        signs = SIGN.findall(rest := rest.partition("[")[0])
        starts = [*rest.split()[:1], *(subject for subject, _, _ in divisions(SIGN, rest))]
        has_column = any(self.columns.names.find(start) is not None for start in starts)
        has_class = any(self._class(end) is not None for _, _, end in divisions(_ARROW, rest))
        return all(sign[0].isalpha() for sign in signs) and bool(signs) + has_column + has_class < 2

    def tree(self, lines: list[tuple[int, str]]) -> tuple[Line, list[int] | None]:
        """The root, and the order of the classes if a header gives it."""
        root, order, start = Line(lines[0][0] if lines else 1), None, 0
        while start < len(lines) and self._is_heading(_indented(lines[start][1], 0)[1]):
            with at_line(lines[start][0]):
                order = self._heading(lines[start][1], root) or order
            start += 1
        if start == len(lines):
            raise TreeError("there is no tree in the text; its lines read like 'x <= 3: yes'")
        margin = len(lines[start][1]) - len(lines[start][1].lstrip())
        parents: list[tuple[int, Line]] = []  # each with the indentation of its branches
        previous, previous_width = root, -1
        for number, text in lines[start:]:
            width, words = _indented(text, margin)
            with at_line(number):
                line = self._line(number, words)
            if previous.label is None and line.claim is None:  # a class on a line of its own
                previous.label, previous.figures = line.label, previous.figures | line.figures
                continue
            if previous.label is None:
                if width <= previous_width:
                    raise _unfinished(previous)
                parents.append((width, previous))
            with at_line(number):
                _parent(parents, width, line).below.append(line)
            previous, previous_width = line, width
        if previous.label is None:
            raise _unfinished(previous)
        return root, order


def _unfinished(line: Line) -> TreeError:
    return TreeError(f"line {line.number}: it has no class, as in ': yes', and no indented branch")


def _parent(parents: list[tuple[int, Line]], width: int, line: Line) -> Line:
    """The open test whose branches are indented most like this line. Deeper tests are closed."""
    if line.claim is None or not parents:
        raise TreeError("the line above is a leaf already")
    while len(parents) > 1 and 2 * width <= parents[-1][0] + parents[-2][0]:
        if 2 * width == parents.pop()[0] + parents[-1][0]:
            raise TreeError("it is indented halfway between two levels")
    parent = parents[-1][1]
    for first in parent.below[:1]:
        if first.claim and first.claim.terms != line.claim.terms:
            raise TreeError(
                f"it is indented like line {first.number} or follows its leaf, but tests another "
                "column; check the indentation"
            )
    return parent
