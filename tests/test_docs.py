"""The examples in the README and the manual run, and their links lead somewhere."""

import doctest
import re
import shlex

import pytest

from exactree.cli import main
from tests.outside import ROOT, absent

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(pycon|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def name_of(page):
    return str(page.relative_to(ROOT))


def run_python(block, namespace, page):
    test = doctest.DocTestParser().get_doctest(block, namespace, name_of(page), str(page), 0)
    complaints = []
    doctest.DocTestRunner(optionflags=FLAGS).run(test, out=complaints.append, clear_globs=False)
    namespace.update(test.globs)
    report = "".join(complaints)
    if lacking := re.search(r"(?:ModuleNotFound|Import)Error: (.*)", report):
        absent(f"a package that the page uses ({lacking[1]})")
    assert not report, report


def run_commands(block, capsys):
    for example in re.split(r"^\$ ", block.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        assert program == "exactree", command
        status = main(arguments)
        printed, complaints = capsys.readouterr()
        if status == 2 and "pip install" in complaints:
            absent(f"an extra that the page uses ({complaints.strip()})")
        assert status != 2 or expected, f"{command}\n{complaints}"
        shown = complaints if status == 2 else printed
        assert doctest.OutputChecker().check_output(expected, shown, FLAGS), f"{command}\n{shown}"


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=name_of
)
def test_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "pycon":
            run_python(block, namespace, page)
        else:
            run_commands(block, capsys)


@pytest.mark.parametrize("page", [*PAGES, *sorted((ROOT / "spec").rglob("*.md"))], ids=name_of)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
