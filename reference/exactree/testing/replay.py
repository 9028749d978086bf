"""The line that runs one input again, with the arguments of the check that found it.  [KIT-11]"""

import ast
import json
import shlex
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

from exactree.criteria import Criterion
from exactree.dialect import Dialect
from exactree.dialects import DIALECTS, OPTIONS, resolve
from exactree.dialects.registry import _as_data
from exactree.errors import ExactreeError
from exactree.testing.cases import Case
from exactree.testing.learner import Learner
from exactree.testing.process import Command


def _is_literal(value: Any) -> bool:
    try:
        return bool(ast.literal_eval(repr(value)) == value)
    except (SyntaxError, ValueError):
        return False


def _plain(value: Any) -> Any:
    """An option's value as a literal that means the same, if there is one."""
    if _is_literal(value):
        return value
    try:
        return _as_data(value.name if isinstance(value, Criterion) else value)
    except TypeError:
        return value


def _by_name(dialect: Dialect) -> dict[str, Any]:
    """A derived dialect as a named one with options, where that gives the same rules."""
    if dialect.recipe is not None:
        return {"dialect": dialect.recipe.dialect, **dialect.recipe.options}
    rules = [rule.name for rule in fields(Dialect) if rule.name in OPTIONS]
    for name in sorted(DIALECTS, key=lambda name: (name != dialect.name, name != "cart")):
        changed = [r for r in rules if getattr(dialect, r) != getattr(DIALECTS[name], r)]
        options = {rule: _plain(getattr(dialect, rule)) for rule in changed}
        try:
            if replace(resolve(name, **options), name=dialect.name) == dialect:
                return {"dialect": name, **options}
        except ExactreeError:
            continue
    return {"dialect": dialect}


def spelt(arguments: Mapping[str, Any]) -> str:
    """Keywords in Python. An object that has no literal goes by its keyword, as `learner` does."""
    return ", ".join(f"{n}={repr(v) if _is_literal(v) else n}" for n, v in arguments.items())


def _word(value: Any) -> str:
    """An option's value as the command line has it: lists by commas, a normal by colons."""
    if not isinstance(value, list | tuple):
        return str(value)
    return ",".join(":".join(map(str, v)) if isinstance(v, list | tuple) else str(v) for v in value)


def _flags(arguments: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in arguments.items():
        flag, word = "--" + name.replace("_", "-"), _word(value)
        words += (
            [flag] if name == "strict" else [f"{flag}={word}"] if word[:1] == "-" else [flag, word]
        )
    return words


def _have_flags(arguments: Mapping[str, Any]) -> bool:
    normals = arguments.get("directions")
    if isinstance(normals, list | tuple) and any(len(normal) == 1 for normal in normals):
        return False  # with no colon, it would be read as a name
    is_plain = all(_is_literal(v) and not isinstance(v, dict) for v in arguments.values())
    return is_plain and not arguments.keys() & {"ccp_alpha", "edges"}


def replay_line(learner: Learner, case: Case, arguments: Mapping[str, Any]) -> str:
    """A shell command for a `Command`, if flags can say it all; otherwise a call in Python."""
    given = {name: _plain(value) for name, value in arguments.items()}
    if isinstance(dialect := given.get("dialect"), Dialect):
        given = _by_name(dialect) | {name: v for name, v in given.items() if name != "dialect"}
    if isinstance(learner, Command) and _have_flags(given):
        document = json.dumps(case.to_fields(), separators=(",", ":"))
        words = ["exactree", "check", *_flags(given), "--case", document, "--", *learner.words]
        return shlex.join(words)
    keywords = f"{spelt(given)}, " if given else ""
    return f"check_learner(learner, {keywords}cases=[{case!r}])"
