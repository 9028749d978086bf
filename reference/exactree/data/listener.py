"""How the reading of data talks back: what it assumed, and what to do about an error."""

import warnings
from typing import ClassVar

from exactree.errors import DataWarning


class Listener:
    """The caller of `read_table`. The command line has its own."""

    _ADVICE: ClassVar[dict[str, tuple[str, str]]] = {  # the words, and the setting in them
        "ignore": ("leave it out with {}", "ignore"),
        "nominal": ("use {} if it holds names", "nominal"),
        "numeric": ("use {} if it holds amounts", "numeric"),
        "missing": ("use {} if it means missing", "missing"),
        "decimal": ("state the decimal mark, as in {}", "decimal"),
        "date_format": ("state the format, as in {}", "date_format"),
        "target": ("name the class column with {}", "target"),
        "classes": ("keep these with {}", "nominal"),
    }

    def assumed(self, fact: str) -> None:
        """Something that the data did not state."""

    def warn(self, fact: str) -> None:
        """An assumption that a caller should hear of, even one who does not listen."""
        warnings.warn(fact, DataWarning, 3)

    def unlabelled(self, count: int, rows: int) -> None:
        """Some rows have no label.  [DATA-2]"""
        self.warn(f"left out, having no label: {count:,} of {rows:,} rows")

    def advanced(self, line: int, lines: int) -> None:
        """The reader has got to this line."""

    def option(self, name: str, value: object = True) -> str:
        """A setting as this caller would write it, for an error that suggests it."""
        return f"{name}={value!r}"

    def advice(self, topic: str, value: object) -> str:
        """One way out of an error."""
        words, setting = self._ADVICE[topic]
        return words.format(self.option(setting, value))


class InMemoryListener(Listener):
    """A caller who holds the table, and so can change it."""

    _ADVICE: ClassVar = Listener._ADVICE | {
        "ignore": ("leave it out", ""),
        "missing": ("put None if it means missing", ""),
        "decimal": ("convert the column to numbers", ""),
        "date_format": ("convert the column to dates, or write them like 2024-12-31", ""),
        "target": ("choose another target", ""),
        "classes": ("declare the classes with as_dataset(..., classes=[...])", ""),
    }

    def option(self, name: str, value: object = True) -> str:
        return f"as_dataset(..., {name}=[{value!r}])"
