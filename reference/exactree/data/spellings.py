"""Finding the data's own names and values in what another program printed."""

from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation

from exactree.data.schema import Label


def _loosely(label: Label) -> object:
    """What survives a trip through another program: 1.0 is 1, and True is TRUE."""
    text = str(label).strip()
    try:
        return number if (number := Decimal(text)).is_finite() else text.casefold()
    except InvalidOperation:
        return text.casefold()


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
