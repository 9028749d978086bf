"""The course, cell by cell, in a real Jupyter kernel."""

import doctest
import re
import sys

import pytest

from tests import outside

pytestmark = pytest.mark.thorough

BLOCK = re.compile(r"^```(pycon|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def executed(sources, folder):
    """The outputs of each cell."""
    nbformat, nbclient, _ = map(outside.module, ["nbformat", "nbclient", "ipykernel"])
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    resources = {"metadata": {"path": str(folder)}}
    nbclient.NotebookClient(notebook, kernel_name="python3", resources=resources).execute()
    return [cell.outputs for cell in notebook.cells]


def examples(page):
    """Each example as a cell, with what it should print. A command goes to the shell."""
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "pycon":
            yield from ((e.source, e.want) for e in doctest.DocTestParser().get_examples(block))
        else:
            for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                command, _, shown = example.partition("\n")
                yield f"!'{sys.executable}' -m {command} 2>/dev/null || echo failed", shown


def printed(outputs):
    parts = (output.get("text") or output.data["text/plain"] + "\n" for output in outputs)
    return "".join(parts).replace("\r\n", "\n")


def test_the_course(tmp_path):
    pages = sorted((outside.ROOT / "docs" / "course").glob("*.md"))
    sources, wanted = zip(*(example for page in pages for example in examples(page)), strict=True)
    for source, want, outputs in zip(sources, wanted, executed(sources, tmp_path), strict=True):
        got = printed(outputs)
        assert doctest.OutputChecker().check_output(want, got, FLAGS), f"{source}\n{got}"


def test_what_a_notebook_shows(tmp_path):
    setting = """
import exactree as et
from exactree import datasets, geometry, pruning
from exactree.presentation import exercises, pictures
loan = datasets.load("loan")
tree = et.fit(loan)"""
    shows = {
        "loan": ("text/html", "<code>divorced</code>"),
        "tree": ("image/svg+xml", ">marital_status</text>"),
        "et.audit(tree, loan)": ("text/html", "conforms"),
        "et.evaluate(loan, folds=3)": ("text/html", "only a guide"),
        "pruning.pruning_path(tree)": ("text/html", "<code>1/10</code>"),
        "geometry.proposition_1(geometry.Plane.of([3, 4], 25))": ("text/html", "(3/5, 4/5)"),
        "et.explain(loan)": ("text/html", "<iframe"),
        "exercises.exercise('hunt')": ("text/html", "<table>"),
        "pictures.draw_impurity()": ("image/png", "iVBOR"),
    }
    _, *cells = executed([setting, *shows], tmp_path)
    for (kind, words), (output,) in zip(shows.values(), cells, strict=True):
        assert words in output.data[kind]
