"""The links from statements to clauses, code and proofs. `python -m tools.trace` writes the table.

The files are parsed and never imported, so nothing here depends on what is installed.
"""

import ast
import re
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

ROOT = Path(__file__).parent.parent
SPEC, PACKAGE = ROOT / "spec", ROOT / "reference" / "exactree"
TABLE = SPEC / "trace.md"

ID = r"[A-Z][A-Z0-9]+-\d+"
BODY = r"((?:(?!#{1,3} ).*\n)*)"  # up to the next heading
HEADING = re.compile(rf"^### ({ID}) (.+)\n+(?:\*([^*]+)\*$)?{BODY}", re.MULTILINE)
STATEMENT = re.compile(r"^\| ([PN]\d+) \| (.+?) \| (.+) \| (.*?) ?\|$", re.MULTILINE)
ENTRY = re.compile(rf"^### ([EG]\d+) (.+)\n{BODY}", re.MULTILINE)
Definition = ast.FunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Statement:
    id: str
    section: str
    words: str
    remark: str  # what an erratum makes of it

    @property
    def document(self):
        return "Paper" if self.id.startswith("P") else "Notes"

    @property
    def errata(self):
        return re.findall(r"\bE\d+\b", self.remark)


@dataclass(frozen=True)
class Clause:
    id: str
    title: str
    source: str  # its line in italics
    text: str
    path: Path

    @property
    def is_informal(self):
        return self.source.endswith("Informal.")

    def listed(self, letters):
        """The statements (P, N), errata (E) or gaps (G) that its source line names."""
        return re.findall(rf"\b[{letters}]\d+\b(?!\.\d)", self.source)

    @property
    def link(self):
        anchor = re.sub(r"[^\w\- ]", "", f"{self.id} {self.title}".lower()).replace(" ", "-")
        return f"[{self.id}]({self.path.relative_to(SPEC).as_posix()}#{anchor})"


@dataclass(frozen=True)
class Place:
    """A function or a class that names some clauses. An empty name is the file as a whole."""

    path: Path
    name: str
    clauses: tuple[str, ...]
    docstring: str = ""
    lines: tuple[int, int] = (0, 0)  # the first and the last


def _files(folder, pattern):
    return sorted(folder.rglob(pattern), key=lambda path: (len(path.parts), path.parts))


def clauses():
    return [
        Clause(id, title, " ".join(source.split()), text.strip(), path)
        for path in _files(SPEC, "*.md")
        for id, title, source, text in HEADING.findall(path.read_text("utf-8"))
    ]


def statements():
    """What the two documents assert, in their order."""
    text = (SPEC / "statements.md").read_text("utf-8")
    return [Statement(*cells) for cells in STATEMENT.findall(text)]


def sections():
    """The statements of each section, by its document and number."""
    by_section = groupby(statements(), lambda each: (each.document, each.section))
    return {section: list(members) for section, members in by_section}


def errata():
    """The title and the text of each erratum and gap."""
    text = (SPEC / "errata.md").read_text("utf-8")
    return {id: (title, body.strip()) for id, title, body in ENTRY.findall(text)}


def homes(statement, every):
    """The clauses that account for a statement."""
    return [clause for clause in every if statement.id in clause.listed("PN")]


def span(definition):
    """The first and the last line of a definition, with its decorators."""
    first = min(part.lineno for part in [definition, *definition.decorator_list])
    return first, definition.end_lineno


def _enclosing(node, line):
    """The definitions that hold a line, from the outside in."""
    for part in node.body:
        if isinstance(part, Definition) and part.lineno <= line <= part.end_lineno:
            return [part, *_enclosing(part, line)]
    return []


def _step(definition, line):
    """The lines of an `if` that cites a clause in a comment: one case of its function."""
    steps = (part for part in ast.walk(definition) if isinstance(part, ast.If))
    return next(((line, step.end_lineno) for step in steps if step.lineno == line), None)


def citations():
    """Each place in the package that cites a clause in square brackets."""
    for path in _files(PACKAGE, "*.py"):
        text = path.read_text("utf-8")
        module = ast.parse(text)
        for number, line in enumerate(text.split("\n"), 1):
            if not (cited := tuple(re.findall(rf"\[({ID})\]", line))):
                continue
            if around := _enclosing(module, number):
                name = ".".join(part.name for part in around)
                yield Place(path, name, cited, lines=_step(around[-1], number) or span(around[-1]))
            else:  # a comment on the statement that follows, or the file's docstring
                ends = (part.end_lineno for part in module.body if part.end_lineno >= number)
                yield Place(path, "", cited, lines=(number, next(ends, number)))


def _marked(nodes):
    """The ids in each `clause(...)` among these expressions."""
    calls = [call for node in nodes for call in ast.walk(node) if isinstance(call, ast.Call)]
    marks = [call for call in calls if ast.unparse(call.func).split(".")[-1] == "clause"]
    return [id.value for mark in marks for id in mark.args if isinstance(id, ast.Constant)]


def _tests(scope, path, inherited):
    assignments = [part for part in scope.body if isinstance(part, ast.Assign)]
    shared = inherited + _marked(a for a in assignments if ast.unparse(a.targets) == "pytestmark")
    for part in scope.body:
        if isinstance(part, Definition) and part.name.lower().startswith("test"):
            ids = shared + _marked(part.decorator_list)
            if isinstance(part, ast.ClassDef):
                yield from _tests(part, path, ids)
            elif ids:
                yield Place(path, part.name, tuple(ids), ast.get_docstring(part) or "", span(part))


def marked_tests(folder):
    """Each test in a folder that has a `clause` mark: its own, its class's or its module's."""
    for path in _files(ROOT / folder, "test_*.py"):
        yield from _tests(ast.parse(path.read_text("utf-8")), path, [])


def rendered():
    """The table names no function and no test, so it changes only with the specification."""
    every = clauses()
    lines = [
        "# The trace",
        "",
        "The clauses that account for each section's [statements](statements.md), as written by",
        "`python -m tools.trace`. The [side-by-side reading](../docs/reviewers.md) adds the code,",
        "the proofs and the tests of each.",
        "",
        "| Section | Statements | Clauses |",
        "|---|---|---|",
    ]
    for section, members in sections().items():
        span = " to ".join(dict.fromkeys([members[0].id, members[-1].id]))
        links = dict.fromkeys(c.link for statement in members for c in homes(statement, every))
        lines.append(f"| {' '.join(section)} | {span} | {', '.join(links)} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    TABLE.write_text(rendered(), "utf-8", newline="\n")
