"""The data's own names and values, found in what a person typed."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from exactree.data import Label
from exactree.data.notation import spellings
from exactree.data.spellings import Spellings
from exactree.errors import TreeError
from exactree.exact import Rational, parse
from exactree.tree.text import shown

Item = TypeVar("Item")

# Nothing is quoted, so a mark may be part of a name. This many places are tried for each mark.
MOST_TRIES = 40


def _squeezed(text: str) -> str:
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", text)).casefold()


class Names:
    """Labels as `shown` prints them or, where only one fits, in any case, spacing and quotes."""

    def __init__(self, labels: Iterable[Label]) -> None:
        self.labels = list(labels)
        self._exact = {shown(label).strip(): j for j, label in enumerate(self.labels)}
        self._spellings = Spellings(self._exact)
        self._squeezed: dict[str, int | None] = {}
        for text, j in self._exact.items():
            self._squeezed[_squeezed(text)] = None if _squeezed(text) in self._squeezed else j

    def find(self, text: str) -> int | None:
        for spelling in (text.strip(), text.strip().strip("'\"`‘’“”").removesuffix(".")):
            if (found := self._spellings.find(spelling)) is not None:
                return self._exact[str(found)]
            if (j := self._squeezed.get(_squeezed(spelling))) is not None:
                return j
        return None

    def unknown(self, text: str, what: str) -> TreeError:
        known = ", ".join(map(shown, self.labels[:12])) + ", ..." * (len(self.labels) > 12)
        return TreeError(f"{text.strip()!r:.60} is not among {what}: {known}")

    def listed(self, text: str, what: str) -> list[int]:
        """The labels in a list with commas."""
        found, rest = items(re.split("(?=[,，、;])", "," + text)[1:], lambda s: self.find(s[1:]))
        if rest:
            raise self.unknown(rest[1:], what)
        return found


def items(pieces: list[str], read: Callable[[str], Item | None]) -> tuple[list[Item], str]:
    """Items that may each span several pieces, and the first piece that begins none."""
    found: list[Item] = []
    start = 0
    while start < len(pieces):
        for end in range(start + 1, min(start + MOST_TRIES, len(pieces)) + 1):
            if (item := read("".join(pieces[start:end]))) is not None:
                break
        else:
            return found, pieces[start]
        found.append(item)
        start = end
    return found, ""


def divisions(mark: re.Pattern[str], text: str) -> Iterator[tuple[str, str, str]]:
    """The text before a mark, the mark and the text after it, for the first and last marks."""
    marks = list(mark.finditer(text))
    for match in [*islice(marks, MOST_TRIES), *marks[MOST_TRIES:][-MOST_TRIES:]]:
        yield text[: match.start()].strip(), match[0], text[match.end() :].strip()


def digits(text: str) -> str:
    """A number in Python's notation. A comma is a decimal mark, unless it may group thousands."""
    readings = spellings(text := text.strip()) or {".": re.sub(r" ?/ ?", "/", text)}
    if "," in text and len(set(readings.values())) > 1:
        raise TreeError(f"{text!r:.60} may be {' or '.join(readings.values())}; write one of them")
    return next(iter(readings.values()))


def number(text: str) -> Rational:
    return parse(digits(text))
