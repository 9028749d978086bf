"""Write spec/trace.md from the specification, the package and the tests: python -m proofs.trace

The files are parsed and never imported, so the table does not depend on what is installed.
"""

import ast
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
SPEC, PACKAGE = ROOT / "spec", ROOT / "reference" / "exactree"
TABLE = SPEC / "trace.md"

ID = r"[A-Z][A-Z0-9]+-\d+"
HEADING = re.compile(rf"^### ({ID}) (.+)\n+(?:\*([^*]+)\*$)?", re.MULTILINE)
STATEMENT = re.compile(r"^\| ([PN]\d+) \| (.+?) \| .+ \| (E\d+)? ?\|$", re.MULTILINE)
Definition = ast.FunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Clause:
    id: str
    title: str
    source: str  # its line in italics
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


def _files(folder, pattern):
    return sorted(folder.rglob(pattern), key=lambda path: (len(path.parts), path.parts))


def clauses():
    return [
        Clause(id, title, " ".join(source.split()), path)
        for path in _files(SPEC, "*.md")
        for id, title, source in HEADING.findall(path.read_text("utf-8"))
    ]


def statements():
    """The section of each statement of the two texts, and its erratum if it has one."""
    rows = STATEMENT.findall((SPEC / "statements.md").read_text("utf-8"))
    return {id: (section, erratum) for id, section, erratum in rows}


def _enclosing(node, line):
    """The names of the definitions that hold a line, from the outside in."""
    for part in node.body:
        if isinstance(part, Definition) and part.lineno <= line <= part.end_lineno:
            return [part.name, *_enclosing(part, line)]
    return []


def citations():
    """Each place in the package that cites a clause in square brackets."""
    for path in _files(PACKAGE, "*.py"):
        text = path.read_text("utf-8")
        module = ast.parse(text)
        for number, line in enumerate(text.split("\n"), 1):
            if cited := re.findall(rf"\[({ID})\]", line):
                yield Place(path, ".".join(_enclosing(module, number)), tuple(cited))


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
                yield Place(path, part.name, tuple(ids), ast.get_docstring(part) or "")


def marked_tests(folder):
    """Each test in a folder that has a `clause` mark: its own, its class's or its module's."""
    for path in _files(ROOT / folder, "test_*.py"):
        yield from _tests(ast.parse(path.read_text("utf-8")), path, [])


def _link(path, base):
    return f"[{path.relative_to(base).as_posix()}](../{path.relative_to(ROOT).as_posix()})"


def _cell(clause, places, base):
    """The places that name a clause, a line for each file."""
    names = defaultdict(set)
    for place in places:
        if clause.id in place.clauses:
            names[place.path].add(place.name)
    return "<br>".join(
        f"{_link(path, base)} {', '.join(f'`{name}`' for name in sorted(found) if name)}".strip()
        for path, found in names.items()
    )


def _table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(c.replace("|", "\\|") for c in row) + " |" for row in lines)


def _clause_tables(every, proofs):
    columns = [(list(citations()), PACKAGE), (list(marked_tests("tests")), ROOT / "tests")]
    columns.append((proofs, ROOT / "proofs"))
    for path in dict.fromkeys(clause.path for clause in every):
        yield f"### {path.read_text('utf-8').splitlines()[0].lstrip('# ')}"
        rows = [
            [c.source, f"{c.link} {c.title}", *(_cell(c, *column) for column in columns)]
            for c in every
            if c.path == path
        ]
        yield _table(["Source", "Clause", "Code", "Tests", "Proofs"], rows)


def _statement_table(every):
    rows = []
    for statement, (section, erratum) in statements().items():
        homes = [clause for clause in every if statement in clause.listed("PN")]
        status = "informal" if all(clause.is_informal for clause in homes) else "implemented"
        status = f"corrected by {erratum}, and {status}" if erratum else status
        rows.append([statement, section, ", ".join(c.link for c in homes), status if homes else ""])
    return _table(["Statement", "Section", "Clauses", "Status"], rows)


def _proof_tables(proofs):
    for path in dict.fromkeys(proof.path for proof in proofs):
        yield f"### {_link(path, ROOT)}"
        rows = [
            [f"`{proof.name}`", ", ".join(proof.clauses), " ".join(proof.docstring.split())]
            for proof in proofs
            if proof.path == path
        ]
        yield _table(["Proof", "Clauses", "What it establishes"], rows)


def rendered():
    every, proofs = clauses(), list(marked_tests("proofs"))
    blocks = [
        "# The trace",
        "Generated by `python -m proofs.trace`; do not edit. It leads from each\n"
        "[clause](#clauses) to its code, tests and proofs, lists each\n"
        "[statement](#statements) of the two texts, and says what each [proof](#proofs)\n"
        "establishes. [docs/reviewers.md](../docs/reviewers.md) is the guide.",
        "## Clauses",
        *_clause_tables(every, proofs),
        "## Statements",
        "[statements.md](statements.md) gives the words of each.",
        _statement_table(every),
        "## Proofs",
        *_proof_tables(proofs),
    ]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    TABLE.write_text(rendered(), "utf-8", newline="\n")
