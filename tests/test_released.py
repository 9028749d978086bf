"""What the last release showed and saved still works. The release is read from the git history."""

import doctest
import json
import os
import re
import shlex
import subprocess
import sys

import pytest

import exactree as et
from exactree import vectors
from exactree.cli import main
from tests import outside
from tests.test_docs import BLOCK, FLAGS

pytestmark = pytest.mark.thorough

RELEASE = "94195f0"

# Run by both versions, so that they have the same tables and options.
CASES = """
import random
import exactree as et
from exactree.datasets import load

source = random.Random(1)
columns = [None, *range(20)], [None, *"abcdef"], range(1000), "lmh"
X = [[source.choice(values) for values in columns] for _ in range(120)]
y = ["p" if (a or 0) > 9 or source.random() < 0.2 else "qr"[b in ("a", "b")] for a, b, *_ in X]
mixed = et.as_dataset(X, y, ordinal={3: "lmh"})
weighted = et.as_dataset(X, y, [source.randint(1, 30) / 10 for _ in y])
options = [{"dialect": name} for name in ("hunt", "id3", "cart", "c45", "j48", "rpart", "tsdt")]
options += [{"prune": name} for name in ("pessimistic", "ebp", "ccp", "reduced_error")]
options += [{"max_leaves": 5}, {"directions": ["axes", "pca", "ica"], "max_depth": 3}]
tables = load("iris"), load("weather"), load("loan"), mixed, weighted
cases = [(tables[0], {"dialect": "sklearn"}), *((t, o) for t in tables for o in options)]
STUMP = {"dialect": "cart", "criterion": "error", "max_depth": 1}
"""
SAVE = """
import json
for data, options in cases:
    tree = et.fit(data, **options)
    print(json.dumps([tree.to_json(), tree.predict(data), et.audit(tree, data, **STUMP).to_json()]))
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    command = [outside.program("git"), "archive", RELEASE]
    archive = subprocess.run(command, cwd=outside.ROOT, capture_output=True, check=False)
    if archive.returncode:
        pytest.skip("this checkout lacks the history")
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    return folder


def run_python(block, namespace):
    for example in doctest.DocTestParser().get_examples(block):
        try:
            exec(example.source, namespace)
        except ImportError as error:
            if (error.name or "").startswith("exactree"):
                raise
            outside.absent(f"a package that the manual uses ({error})")
        except Exception as error:
            if type(error).__name__ not in (example.exc_msg or ""):
                raise


def run_commands(block, capsys):
    for example in re.split(r"^\$ ", block.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        status = main(shlex.split(command, comments=True)[1:])
        complaints = capsys.readouterr().err
        is_foreseen = expected and doctest.OutputChecker().check_output(expected, complaints, FLAGS)
        assert status != 2 or is_foreseen, f"{command}\n{complaints}"


def test_each_example_of_its_manual_runs(release, tmp_path_factory, monkeypatch, capsys):
    """What they print may have changed."""
    blocks = 0
    for page in [release / "README.md", *sorted((release / "docs").rglob("*.md"))]:
        monkeypatch.chdir(tmp_path_factory.mktemp("page"))
        namespace = {}
        for language, block in BLOCK.findall(page.read_text("utf-8")):
            blocks += 1
            if language == "pycon":
                run_python(block, namespace)
            else:
                run_commands(block, capsys)
    assert blocks == 72


def fields(value, path=""):
    if isinstance(value, dict):
        return {path}.union(*(fields(inner, f"{path}.{key}") for key, inner in value.items()))
    items = value if isinstance(value, list) else ()
    return {path}.union(*(fields(inner, path) for inner in items))


def test_its_trees_open_and_conform_and_its_reports_lose_no_field(release):
    environment = os.environ | {"PYTHONPATH": str(release / "reference")}
    printed = subprocess.check_output([sys.executable, "-c", CASES + SAVE], env=environment)
    exec(CASES, names := {})
    for (data, options), line in zip(names["cases"], printed.splitlines(), strict=True):
        document, predictions, report = json.loads(line)
        assert json.loads(document)["version"] == 1
        tree = et.Tree.from_json(document)
        assert tree.predict(data) == predictions
        assert tree.nodes == et.fit(data, **options).nodes
        assert et.audit(tree, data).verdict == "conforms"
        today = et.audit(tree, data, **names["STUMP"]).to_json()
        assert fields(json.loads(report)) <= fields(json.loads(today))


def test_its_vectors_are_unchanged(release):
    paths = sorted((release / "spec/vectors").glob("*.json"))
    assert len(paths) == 6
    for path in paths:
        today = vectors.load(path.stem)["vectors"]
        assert [v for v in json.loads(path.read_bytes())["vectors"] if v not in today] == []
