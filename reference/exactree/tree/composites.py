"""Constructive induction: an attribute that is computed from others, held as data."""

from __future__ import annotations

import math
import operator
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeVar

from exactree.capacity import require_at_most
from exactree.data import UNSEEN, Attribute, Table
from exactree.errors import DataError, OptionError
from exactree.exact import decimal_value, spell
from exactree.tree.fields import Fields

MAX_FORMULA_STEPS = 1_000

Result = TypeVar("Result")
Sort = Literal["number", "truth", "text"]


@dataclass(frozen=True, slots=True)
class Operator:
    arity: int
    gives: Sort
    apply: Callable[..., Any]


OPERATORS = {
    "+": Operator(2, "number", operator.add),
    "-": Operator(2, "number", operator.sub),
    "*": Operator(2, "number", operator.mul),
    "/": Operator(2, "number", lambda a, b: Fraction(a, b) if b else None),
    "<": Operator(2, "truth", operator.lt),
    "<=": Operator(2, "truth", operator.le),
    ">": Operator(2, "truth", operator.gt),
    ">=": Operator(2, "truth", operator.ge),
    "==": Operator(2, "truth", operator.eq),
    "!=": Operator(2, "truth", operator.ne),
    "and": Operator(2, "truth", lambda a, b: bool(a and b)),
    "or": Operator(2, "truth", lambda a, b: bool(a or b)),
    "not": Operator(1, "truth", operator.not_),
}


@dataclass(frozen=True, slots=True)
class Step:
    """One word of a formula in postfix order: a column's name, a constant or an operator."""

    kind: Literal["column", "number", "text", "operator"]
    value: Any

    def to_fields(self) -> dict[str, str]:
        return {self.kind: spell(self.value) if self.kind == "number" else self.value}

    @classmethod
    def from_fields(cls, fields: Fields) -> Step:
        fields.allow("column", "number", "text", "operator")
        if len(fields.value) != 1:
            raise fields.error("a step has exactly one key")
        (kind,) = fields.value
        value = fields[kind].number() if kind == "number" else fields[kind].expect(str)
        if kind == "operator" and value not in OPERATORS:
            raise fields.error(f"unknown operator {value!r:.60}")
        return cls(kind, value)


def _sort_of(attribute: Attribute) -> Sort:
    """A column of numbers computes as numbers, even where it was declared nominal."""
    return "text" if any(isinstance(value, str) for value in attribute.values) else "number"


def _exact_cells(table: Table, j: int) -> list[Any]:
    cells = table.cells(j)
    if table.attributes[j].time_kind is not None:
        cells = [x if x == x else None for x in table.columns[j]]
    exact: dict[Any, Any] = {x: decimal_value(x) for x in set(cells) if isinstance(x, float)}
    # A text that training never saw is not missing: it equals no other.
    unseen = object() if _sort_of(table.attributes[j]) == "text" else None
    is_coded, codes = not table.attributes[j].is_numeric, table.columns[j]
    return [
        unseen if is_coded and code == UNSEEN else exact.get(x, x)
        for x, code in zip(cells, codes, strict=True)
    ]


@dataclass(frozen=True, slots=True)
class Composite:
    """A named arithmetic or logical combination of attributes.  [CON-1]"""

    name: str
    steps: tuple[Step, ...]

    def __post_init__(self) -> None:
        require_at_most(len(self.steps), MAX_FORMULA_STEPS, f"steps in {self.name!r:.60}")
        self._fold(lambda step: None, lambda symbol, operands: None)

    def _error(self, problem: str) -> OptionError:
        return OptionError(f"the composite {self.name!r:.60} {problem}")

    def _fold(
        self,
        at_operand: Callable[[Step], Result],
        at_operator: Callable[[str, list[Result]], Result],
    ) -> Result:
        stack: list[Result] = []
        for step in self.steps:
            if step.kind != "operator":
                stack.append(at_operand(step))
                continue
            arity = OPERATORS[step.value].arity
            if len(stack) < arity:
                raise self._error(f"lacks an operand for {step.value}")
            stack[-arity:] = [at_operator(step.value, stack[-arity:])]
        if len(stack) != 1:
            raise self._error("is not one formula")
        return stack[0]

    def _position(self, name: str, attributes: Sequence[Attribute]) -> int:
        names = [attribute.name for attribute in attributes]
        if name not in names:
            raise self._error(f"reads {name!r}, but the columns are {', '.join(names[:20])}")
        return names.index(name)

    def attribute(self, given: Sequence[Attribute]) -> Attribute:
        """The new column: numeric, or nominal over false and true.  [CON-2]"""
        if any(attribute.name == self.name for attribute in given):
            raise self._error("has the name of another column")

        def at_operand(step: Step) -> Sort:
            if step.kind == "column":
                return _sort_of(given[self._position(step.value, given)])
            return "text" if step.kind == "text" else "number"

        def at_operator(symbol: str, sorts: list[Sort]) -> Sort:
            if "text" in sorts and (symbol not in {"==", "!="} or sorts[0] != sorts[1]):
                raise self._error(f"applies {symbol} to text, which can only be compared with text")
            return OPERATORS[symbol].gives

        if (sort := self._fold(at_operand, at_operator)) == "text":
            raise self._error("is text, not a number or a condition")
        return (
            Attribute(self.name, "nominal", (False, True))
            if sort == "truth"
            else Attribute(self.name)
        )

    def column(self, table: Table) -> array[float]:
        """Each row's value, computed exactly and rounded once.  [CON-3]"""

        def at_operand(step: Step) -> list[Any]:
            if step.kind == "column":
                return _exact_cells(table, self._position(step.value, table.attributes))
            return [step.value] * len(table)

        def at_operator(symbol: str, operands: list[list[Any]]) -> list[Any]:
            apply = OPERATORS[symbol].apply
            return [None if None in row else apply(*row) for row in zip(*operands, strict=True)]

        doubles = array("d")
        for row, value in enumerate(self._fold(at_operand, at_operator)):
            try:
                doubles.append(math.nan if value is None else float(value))
            except OverflowError:
                raise DataError(f"row {row + 1}: the composite {self.name!r} overflows") from None
        return doubles

    def __str__(self) -> str:
        def at_operand(step: Step) -> str:
            if step.kind == "column":
                return step.value if step.value.isidentifier() else f"`{step.value}`"
            if step.kind == "text":
                return repr(step.value)
            return f"({number})" if "/" in (number := spell(step.value)) else number

        def at_operator(symbol: str, words: list[str]) -> str:
            return f"({' '.join([*words[:-1], symbol, words[-1]])})"

        formula = self._fold(at_operand, at_operator)
        return f"{self.name} = {formula[1:-1] if len(self.steps) > 1 else formula}"

    def to_fields(self) -> dict[str, object]:
        return {"name": self.name, "postfix": [step.to_fields() for step in self.steps]}

    @classmethod
    def from_fields(cls, fields: Fields) -> Composite:
        fields.allow("name", "postfix")
        steps = tuple(map(Step.from_fields, fields["postfix"].each()))
        try:
            return cls(fields["name"].expect(str), steps)
        except OptionError as error:
            raise fields.error(str(error)) from None
