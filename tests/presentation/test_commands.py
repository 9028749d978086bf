"""`exactree explain` and `exactree plot`."""

import subprocess
import sys

import pytest

from exactree.cli import main
from tests import outside
from tests.presentation.samples import flowing


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("explain loan", "== Node 6"),
        ("explain loan --node 3 --format markdown", r"\frac{3}{8}"),
        ("explain loan --pruning --prune ebp", "confidence 0.25 [PRUNE-6]"),
        ("explain loan --row 5", "income = 95, so income > 77.5"),
        ("explain loan --record no,single,?", "income is missing"),
        ("explain loan --format html", "<!doctype html>"),
    ],
)
def test_explain(command, words, capsys):
    assert main(command.split()) == 0
    assert words in flowing(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("command", "start"),
    [
        ("explain loan -o out.HTML", b"<!doctype html>"),
        ("explain loan --node 0 -o out.md", b"## Node 0"),
        ("explain loan -o out.tex", b"% Compile with pdflatex"),
        ("explain loan --node 0 --format text -o out.log", b"== Node 0"),
        ("plot tree --max-depth 1 loan -o out.dot", b"digraph"),
        ("plot tree loan -o out.svg", b"<svg"),
        ("plot tree loan -o out.pdf", b"%PDF"),
        ("plot regions iris --attributes sepal_length sepal_width -o out.png", b"\x89PNG"),
        ("plot stages loan --node 3 -o out.png", b"\x89PNG"),
        ("plot impurity -o out.svg", b"<?xml"),
        ("plot pruning loan --prune ccp -o out.png", b"\x89PNG"),
        ("plot errors weather -o out.png", b"\x89PNG"),
    ],
)
def test_the_suffix_gives_the_format(command, start, tmp_path):
    outside.module("matplotlib")
    assert main(command.split()) == 0
    assert (tmp_path / command.split()[-1]).read_bytes().startswith(start)


def test_a_saved_tree_draws_like_a_fresh_one(tmp_path):
    assert main(["fit", "iris", "--format", "json", "-o", "tree.json"]) == 0
    marks = ["--impurity", "entropy", "--record", "5.1, 3.5, 1.4, 0.2"]  # the first row
    assert main(["plot", "tree", "--tree", "tree.json", *marks, "-o", "saved.svg"]) == 0
    assert main(["plot", "tree", "iris", *marks[:2], "--row", "1", "-o", "fresh.svg"]) == 0
    assert (tmp_path / "saved.svg").read_bytes() == (tmp_path / "fresh.svg").read_bytes()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("explain loan --node 7", "nodes 0 to 6"),
        ("explain loan --row 0", "rows are 1 to 10"),
        ("explain loan --record no,single", "needs 3 values"),
        ("explain loan --record no,single,much", "'income' needs a number"),
        ("explain loan -o out.pdf", "write a .tex file, and run pdflatex"),
        ("explain loan --format latex -o out.pdf", "write a .tex file"),
        ("explain loan -o out.docx", "end its name in one of .txt, .md, .tex"),
        ("plot tree --tree tree.json --row 1 -o out.svg", "--row needs DATA"),
        ("plot tree loan -o out.jpg", "must end in"),
        ("plot tree loan --max-nodes 0 -o out.svg", "at least 1"),
        ("plot errors -o out.png", "needs DATA"),
        ("plot tree loan --node 1 -o out.png", "--node is not for"),
        ("plot tree --tree tree.json --max-depth 1 -o out.svg", "takes no rules"),
    ],
)
def test_bad_usage_names_the_cause_and_writes_nothing(command, words, capsys, tmp_path):
    assert main(command.split()) == 2
    assert words in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_without_matplotlib_one_line_says_what_to_install():
    script = (
        "import sys; sys.modules['matplotlib'] = None; from exactree.cli import main;"
        "print(main('plot tree loan -o a.svg'.split()), main('plot impurity -o a.png'.split()))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "0 2\n"
    assert done.stderr.splitlines()[-1].endswith('pip install ".[plot]" in the exactree folder')
    assert "Traceback" not in done.stderr


def test_a_record_may_be_typed_in_any_case_and_a_new_value_is_named(capsys):
    assert main(["explain", "loan", "--record", "No,Single,80"]) == 0
    assert "new" not in "".join(capsys.readouterr())
    assert main(["plot", "tree", "loan", "--record", "no,singel,80", "-o", "t.svg"]) == 0
    assert "'singel' is no value of 'marital_status'" in capsys.readouterr().err
