"""Typed access to parsed JSON, with errors that name the place."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import Any, TypeVar

from exactree.errors import ExactreeError, TreeError
from exactree.exact import Rational, rational
from exactree.tree.rounded import Rounded

Value = TypeVar("Value")

_KINDS = {bool: "true or false", int: "an integer", str: "text", list: "a list", dict: "an object"}


@dataclass(frozen=True, slots=True)
class Fields:
    """A JSON value, and where in the document it stands."""

    value: Any
    place: str

    def error(self, problem: str) -> TreeError:
        return TreeError(f"{self.place}: {problem}")

    def expect(self, kind: type[Value]) -> Value:
        if type(self.value) is not kind:
            raise self.error(f"expected {_KINDS[kind]}, found {type(self.value).__name__}")
        return self.value

    def __contains__(self, key: str) -> bool:
        return key in self.expect(dict)

    def __getitem__(self, key: str) -> Fields:
        if key not in self:
            raise self.error(f"{key!r} is missing")
        return Fields(self.value[key], f"{self.place}.{key}")

    def get(self, key: str, kind: type[Value], default: Value) -> Value:
        return self[key].expect(kind) if key in self else default

    def allow(self, *keys: str) -> None:
        """Refuse any other key: a misspelt one would otherwise change the tree silently."""
        for key in self.expect(dict):
            if key not in keys:
                raise self.error(f"unknown key {key!r:.60}")

    def each(self) -> list[Fields]:
        return [Fields(item, f"{self.place}[{i}]") for i, item in enumerate(self.expect(list))]

    def index(self, count: int) -> int:
        if not 0 <= (index := self.expect(int)) < count:
            raise self.error(f"expected an index below {count}, found {index}")
        return index

    def number(self) -> Rational:
        if type(self.value) not in {str, int, float}:
            raise self.error(f"expected a number, found {type(self.value).__name__}")
        try:
            return rational(self.value)
        except ExactreeError as error:
            raise self.error(str(error)) from None

    def figure(self) -> Rational:
        """A number that a node states. After a tilde, it is right only to its last digit."""
        is_rounded = str(self.value).startswith("~") and "/" not in self.value
        number = Fields(self.value[1:] if is_rounded else self.value, self.place).number()
        if not -sys.float_info.max <= number <= sys.float_info.max:
            raise self.error("the figure is too large for a double")
        return Rounded(self.value[1:]) if is_rounded else number
