"""mutmut's mutants of a module, and a way to switch one on inside a running process."""

import __future__

import ast
import contextlib
import hashlib
import importlib
import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from operator import eq
from pathlib import Path

SOURCE = Path(__file__).parents[2] / "reference" / "exactree"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def common_start(a: list[str], b: list[str]) -> int:
    return len(list(takewhile(bool, map(eq, a, b))))


@dataclass(frozen=True)
class Mutant:
    file: str  # relative to the package
    function: str  # `name` or `Class.name`
    line: int
    statement: str  # the one that holds the change, as `statements` names it
    original: str
    source: str  # the whole mutated function, without decorators

    @property
    def key(self) -> str:
        return digest(self.file + self.function + self.source)

    def __str__(self) -> str:
        old, new = (
            re.findall(r"\w+|\W", " ".join(t.split())) for t in (self.original, self.source)
        )
        head = common_start(old, new)
        tail = common_start(old[head:][::-1], new[head:][::-1])
        was, now = ("".join(words[head : len(words) - tail]) for words in (old, new))
        left, right = "".join(old[:head])[-30:], "".join(old[len(old) - tail :])[:12]
        return f"{self.file}:{self.line}  {left}«{was} → {now}»{right}"

    def switch_on(self) -> None:
        """Give the live function the mutant's code, so that every reference to it follows."""
        dotted = self.file.removesuffix(".py").replace("/", ".")
        module = importlib.import_module(f"exactree.{dotted}")
        owner, _, name = self.function.rpartition(".")
        live = vars(getattr(module, owner) if owner else module)[name]
        for wrapper in ("fget", "func", "__func__", "__wrapped__"):
            live = getattr(live, wrapper, live)
        text = f"class Holder:\n{'' if owner else ' '}" + (
            self.source if owner else self.source.replace("\n", "\n ")
        )
        if live.__code__.co_freevars:  # keep the cell of `super()`, even if the call has gone
            text += "        __class__\n"
        scope = dict(vars(module))
        exec(compile(text, "<mutant>", "exec", __future__.annotations.compiler_flag), scope)
        for part in ("__code__", "__defaults__", "__kwdefaults__"):
            setattr(live, part, getattr(vars(scope["Holder"])[name], part))


def functions(text: str) -> Iterator[tuple[str, ast.FunctionDef]]:
    for node in ast.parse(text).body:
        prefix, members = (
            (f"{node.name}.", node.body) if type(node) is ast.ClassDef else ("", [node])
        )
        yield from ((prefix + f.name, f) for f in members if isinstance(f, ast.FunctionDef))


def statements(text: str) -> dict[int, str]:
    """For each line of a function, a name for its statement that outlasts edits elsewhere."""
    lines, names = text.splitlines(), {}
    for name, function in functions(text):
        for node in ast.walk(function):  # outer statements first
            if isinstance(node, ast.stmt):
                words = "" if node is function else lines[node.lineno - 1].strip()
                span = range(node.lineno, (node.end_lineno or 0) + 1)
                names |= dict.fromkeys(span, f"{name}: {words}")
    return names


def mutants_of(file: str) -> Iterator[Mutant]:
    from mutmut.mutation.file_mutation import create_mutations

    text = (SOURCE / file).read_text()
    bare = re.sub(r"(?m)^( *)@", r"\1#", text)  # mutmut passes over decorated functions
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.mkdir("src")  # without which mutmut asks for a configuration
        module, mutations, _, _ = create_mutations(file, bare)
    lines, names, defined = text.splitlines(keepends=True), statements(text), list(functions(text))
    for mutation in mutations:
        span = mutation.source_span
        for name, function in defined:
            if function.lineno <= span.start_line <= (function.end_lineno or 0):
                whole = "".join(lines[function.lineno - 1 : function.end_lineno])
                start, end = (
                    sum(map(len, lines[function.lineno - 1 : line - 1])) + column
                    for line, column in [
                        (span.start_line, span.start_column),
                        (span.end_line, span.end_column),
                    ]
                )
                source = whole[:start] + module.code_for_node(mutation.mutated_node) + whole[end:]
                place = file, name, span.start_line, names[span.start_line]
                yield Mutant(*place, whole, source)
