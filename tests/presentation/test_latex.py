"""The LaTeX compiles, and the PDF holds what was meant."""

import subprocess
import unicodedata

import pytest

from exactree.presentation import explain
from exactree.presentation.exercises import exercise
from tests import outside
from tests.presentation.samples import AWKWARD, IRIS, LOAN, mixed, named, noisy

pytestmark = pytest.mark.thorough

COMMANDS = [r"\textbf{x}", r"\end{document}", "50% #1 ~^^41", "a--b<<c", "[1]", "''q``", "ação"]


@pytest.fixture
def typeset(tmp_path):
    """Gives the PDF's text, without spaces."""

    def run(document, engine="pdflatex"):
        (tmp_path / "a.tex").write_text(document.to_latex(), "utf-8")
        command = [outside.program(engine), "-halt-on-error", "-no-shell-escape", "a.tex"]
        done = subprocess.run(command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True)
        assert done.returncode == 0, done.stdout[-1500:]
        assert b"Overfull" not in done.stdout
        read = [outside.program("pdftotext"), "-raw", "a.pdf", "-"]
        text = subprocess.check_output(read, cwd=tmp_path, encoding="utf-8")
        return "".join(unicodedata.normalize("NFKC", text).split())

    return run


def test_a_worksheet_and_its_key(typeset):
    made = exercise(seed=3, ties=True)
    assert "7.Theintervalaroundanaccuracy" in typeset(made.worksheet)
    assert typeset(made.key).count("Answer:") == sum(
        len(p.questions) for p in made.problems.values()
    )


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (LOAN, {"criterion": "entropy", "prune": "ebp", "bound": "wilson"}),
        (IRIS, {"dialect": "tsdt"}),
        (IRIS, {"max_depth": 1, "full": True}),
        (mixed(1, missing=0.1), {"dialect": "j48"}),
        (noisy(), {"prune": "ccp"}),
    ],
    ids=["loan", "oblique", "long table", "j48", "large"],
)
def test_an_explanation(typeset, data, options):
    assert "Thetree" in typeset(explain(data, **options))


@pytest.mark.parametrize("name", [*AWKWARD[:-1], *COMMANDS])
def test_a_name_stays_text(typeset, name):
    ours = explain(named(name))
    # The figure has it as the target, a class, a leaf and a column, besides the text's.
    assert typeset(ours).count(name.replace(" ", "")) >= ours.to_text().count(name) + 4


def test_chinese(typeset):
    outside.installed_file("/usr/share/fonts/truetype/wqy/wqy-microhei.ttc")
    run = explain(named("年收入"))
    assert "Atreefor[U+5E74][U+6536][U+5165]" in typeset(run)
    assert "Atreefor年收入" in typeset(run, "lualatex")
