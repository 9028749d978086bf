"""Finding the data's own names and values in what another program printed."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation

from exactree.data.schema import Label


def folded(text: str) -> str:
    """A name or a value without what typing varies: case, width, spacing and a final period."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(re.sub("[\0\u200b\ufeff]", "", plain).split()).removesuffix(".")


def first_few(names: Iterable[object], most: int = 12) -> str:
    """The first few of a list that may be long."""
    words = list(map(str, names))
    return ", ".join(words[:most]) + f" and {len(words) - most:,} more" * (len(words) > most)


def _loosely(label: Label) -> object:
    """What survives a trip through another program: 1.0 is 1, and True is TRUE or 1."""
    text = folded(str(label))
    try:
        return number if (number := Decimal(text)).is_finite() else text
    except InvalidOperation:
        return {"false": 0, "true": 1}.get(text, text)


class Spellings:
    """Some labels, by their exact text or else by a loose spelling that fits only one."""

    def __init__(self, labels: Iterable[Label]) -> None:
        self._exact = {str(label): label for label in labels}
        self._loose: dict[object, Label | None] = {}
        for label in self._exact.values():
            key = _loosely(label)
            self._loose[key] = None if key in self._loose else label

    def find(self, text: str) -> Label | None:
        return self._exact[text] if text in self._exact else self._loose.get(_loosely(text))

    def adopt(self, texts: Sequence[str]) -> tuple[Label, ...]:
        """The labels in the program's order. One that the data lacks stays as it was printed."""
        exact = {self._exact[text] for text in texts if text in self._exact}
        found = [self.find(text) for text in texts]
        return tuple(
            text if label is None or (label in exact and text not in self._exact) else label
            for text, label in zip(texts, found, strict=True)
        )
