"""Each key, against a student who has only the worksheet, and against the audit."""

import re
import shlex
import textwrap
from pathlib import Path
from statistics import mode

import pytest

from exactree.cli import main
from exactree.presentation.exercises import TOPICS, exercise
from tests.presentation import by_hand
from tests.presentation.samples import assert_true_arithmetic, flowing

WITH_TIES = ["impurity", "hunt", "cuts", "pruning", "stages"]
CASES = [
    *((topic, False, range(1)) for topic in TOPICS),
    *(pytest.param(t, False, range(200), marks=pytest.mark.thorough) for t in TOPICS),
    *(pytest.param(t, True, range(40), marks=pytest.mark.thorough) for t in WITH_TIES),
]
FIGURE = r"-?\d+(?:\.\d+)?"


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def answers(key):
    """A tree as its lines, and any other answer as its words and figures."""
    for words, tree in re.findall(r"^Answer:(?: (.+?)\.|\n\n(.+?))(?=\n\n|\Z)", key, re.M | re.S):
        bare = re.sub(rf"[^;]*, with|sample \d|= {FIGURE}/\d+", "", flowing(words))
        yield textwrap.dedent(tree).splitlines()[1:] or re.findall(rf"{FIGURE}|\bno\b|yes", bare)


def agrees(printed, expected):
    """Whether a figure is right to its digits, of which an inexact one needs three."""
    if isinstance(expected, str):
        return printed == expected
    places = len(printed.partition(".")[2])
    return abs(float(printed) - expected) <= (places >= 3) * 10**-places / 2 + 1e-12


def slipped(printed):
    """An answer that is wrong: a figure by two in its last digit."""
    if not re.fullmatch(FIGURE, printed):
        return f"not {printed}"
    places = len(printed.partition(".")[2])
    return f"{float(printed) + 2 * 10**-places:.{places}f}"


def slips(topic, sheet, lines):
    """A wrong class, a wrong count, and the worst split at the root or no pruning."""
    text = "\n".join(lines)
    yield re.sub(r": (no|yes) ", lambda m: ": no " if m[1] == "yes" else ": yes ", text, count=1)
    yield re.sub(r"\[(\d+)", lambda m: f"[{int(m[1]) + 1}", text, count=1)
    if topic == "pruning":
        yield "\n".join(by_hand.lines_of(by_hand.given_tree(sheet)))
        return
    candidates = by_hand.splits(by_hand.tables(sheet)[0])
    worst = min(candidates, key=by_hand.gain)
    yield "\n".join(f"{test}: {by_hand.label(rows[0])}" for test, rows in worst.items())


def marked(key, tree):
    Path("tree.txt").write_text(tree)
    return main(
        shlex.split(str(key).partition("    exactree")[2].replace("\\\n", "").partition("\n")[0])
    )


@pytest.mark.parametrize(("topic", "ties", "seeds"), CASES, ids=str)
def test_the_key_is_right_and_a_slip_is_marked_wrong(topic, ties, seeds, capsys):
    sheets = set()
    for seed in seeds:
        made = exercise(topic, seed=seed, ties=ties)
        sheets.add(sheet := made.worksheet.to_markdown())
        key = made.key.to_text()
        printed, worked = list(answers(key)), getattr(by_hand, topic)(sheet, 1 + ties)
        for ours, theirs in zip(printed, worked, strict=True):
            assert len(ours) == len(theirs), (seed, ours, theirs)
            assert all(map(agrees, ours, theirs)), (seed, ours, theirs)
            assert not any(map(agrees, map(slipped, ours), theirs)), (seed, ours, theirs)
        assert_true_arithmetic(key)
        for name, rows in made.tables.items():
            Path(name).write_text(rows)
            (tree,) = (lines for lines in printed if lines[-1].endswith("]"))
            assert marked(key, "\n".join(tree)) == 0, seed
            for slip in slips(topic, sheet, tree):
                assert marked(key, slip) == 1, (seed, slip)
        capsys.readouterr()
    assert len(sheets) > 0.95 * len(seeds)


def test_a_figure_that_is_off_in_its_last_digit_does_not_agree():
    assert agrees("0.667", 2 / 3)
    assert not any(agrees(printed, 2 / 3) for printed in ["0.666", "0.7", "0.66668"])


def test_both_tied_trees_are_marked_right():
    made = exercise("impurity", ties=True)
    ((name, rows),) = made.tables.items()
    Path(name).write_text(rows)
    (table,) = by_hand.tables(made.worksheet.to_markdown())
    for split in by_hand.best(by_hand.splits(table), tied=2):
        tree = (f"{test}: {mode(map(by_hand.label, part))}" for test, part in split.items())
        assert marked(made.key, "\n".join(tree)) == 0


def test_the_worksheet_gives_nothing_away_and_a_topic_stands_alone():
    both = exercise(["interval", "cuts"], seed=4711)
    for sheet in both.worksheet.to_text(), both.worksheet.to_html(), both.worksheet.to_latex():
        assert not re.search("Answer|4711", sheet)
    assert both.tables == exercise("cuts", seed=4711).tables


def test_the_command_writes_a_worksheet_a_key_and_tables(tmp_path, capsys):
    (tmp_path / "week 1").mkdir()
    for seed in "12":  # a second draft replaces the first
        assert (
            main(["exercise", "--topic=cuts, interval", "--seed", seed, "-o", "week 1/hw.md"]) == 0
        )
    files = {file.name: file.read_text() for file in (tmp_path / "week 1").iterdir()}
    assert sorted(files) == ["hw-cuts.csv", "hw-key.md", "hw.md"]
    assert "key for seed 2" in files["hw-key.md"]
    assert "audit tree.txt hw-cuts.csv" in files["hw-key.md"]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--topic gini", "topic must be one of impurity, hunt"),
        ("--seed -1", "seed must be a whole number"),
        ("--topic interval --ties", "no problem with a tie on interval"),
        ("-o hw.pdf", "write a .tex file"),
        ("-o nowhere/hw.md", "there is no folder"),
        ("--topic cuts -o hw.md", "hw-cuts.csv would be overwritten"),
    ],
)
def test_bad_usage_names_the_cause_and_writes_nothing(words, complaint, tmp_path, capsys):
    Path("hw-cuts.csv").write_text("the teacher's own")
    assert main(["exercise", *words.split()]) == 2
    assert complaint in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["the teacher's own"]
