"""The option `composites`: formulas as people type them. They are parsed, and never run."""

import ast
import re
from collections.abc import Iterable, Mapping
from typing import Any

from exactree.errors import OptionError
from exactree.exact import rational
from exactree.tree.composites import Composite, Step

_SYMBOLS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
    ast.USub: "-",
}
_HELP = "use + - * / < <= > >= == != and or not, and put `back quotes` around a name with spaces"

# Quoted text, which stays as it is; or a name, in back quotes or bare.
_WORD = re.compile(
    r"""'[^']*'|"[^"]*"|`([^`]+)`|(?<![\w.])(?!(?:and|or|not|True|False)\b)([^\W\d][\w.]*)"""
)
_ENTRY = re.compile(r"""(?:'[^']*'|"[^"]*"|`[^`]*`|[^;])+""")
_NAMED = re.compile(r"([^=<>!`'\"]+)=(?!=)(.*)", re.DOTALL)


def _postfix(node: ast.AST, names: list[str]) -> list[ast.AST | Step]:
    """A node's operands, and then its operator. Raises KeyError for what a formula cannot hold."""

    def step(operator: ast.AST) -> Step:
        return Step("operator", _SYMBOLS[type(operator)])

    match node:
        case ast.Name(placeholder):
            return [Step("column", names[int(placeholder[1:])])]
        case ast.Constant(str(text)):
            return [Step("text", text)]
        case ast.Constant(int(number) | float(number)):
            return [Step("number", rational(number))]
        case ast.UnaryOp(ast.USub() as minus, operand):
            return [Step("number", 0), operand, step(minus)]
        case ast.UnaryOp(operator, operand):
            return [operand, step(operator)]
        case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
            return [left, right, step(operator)]
        case ast.BoolOp(operator, [first, *others]):
            return [first, *(item for other in others for item in (other, step(operator)))]
    raise KeyError


def parse_composite(name: str, formula: str) -> Composite:
    """Read a formula in Python's syntax for expressions.  [CON-1]"""
    names: list[str] = []

    def placeholder(word: re.Match[str]) -> str:
        # Python would refuse a column called `class`, and would respell some letters.
        if word.lastindex is None:
            return word[0]
        names.append(word[word.lastindex])
        return f"_{len(names) - 1}"

    steps: list[Step] = []
    try:
        source = _WORD.sub(placeholder, formula.strip())
        pending: list[ast.AST | Step] = [ast.parse(source, mode="eval").body]
        while pending:
            if isinstance(item := pending.pop(), Step):
                steps.append(item)
            else:
                pending += reversed(_postfix(item, names))
    except (SyntaxError, LookupError, ValueError, RecursionError, MemoryError):
        raise OptionError(f"cannot read the composite {formula!r:.80}; {_HELP}") from None
    return Composite(name, tuple(steps))


def _named(entry: Any) -> tuple[Any, Any]:
    named = _NAMED.fullmatch(entry) if isinstance(entry, str) else None
    return (named[1], named[2]) if named else (entry, entry)


def composites_from(entries: Any) -> tuple[Composite, ...]:
    """From {name: formula}, or "name = formula; …", or a list. A bare formula is its own name."""
    if isinstance(entries, str):
        entries = [entry for entry in _ENTRY.findall(entries) if entry.strip()]
    elif not isinstance(entries, Iterable):
        entries = [entries]
    pairs = list(entries.items() if isinstance(entries, Mapping) else map(_named, entries))
    for name, formula in pairs:
        if not (isinstance(name, str) and isinstance(formula, str) and name.strip()):
            raise OptionError(f"a composite is text such as 'area = a * b', not {formula!r:.60}")
    return tuple(parse_composite(name.strip(), formula) for name, formula in pairs)
