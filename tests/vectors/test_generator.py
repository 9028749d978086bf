"""The published vectors are what the package computes today, and the command hands them out."""

import json

import pytest

import exactree as et
from exactree import vectors
from exactree.cli import main
from exactree.vectors.notation import data_in, tree_in
from tests.outside import ROOT


def in_spec(name):
    return next((ROOT / "spec").rglob(name)).read_text(encoding="utf-8")


@pytest.mark.parametrize("topic", vectors.TOPICS)
def test_no_vector_is_stale(topic):
    """If a change is meant, run `exactree vectors --regenerate -o spec/vectors`."""
    text = in_spec(f"{topic}.json")
    assert vectors.regenerated(json.loads(text)).splitlines() == text.splitlines()


def test_regenerating_trusts_no_stored_answer():
    document = vectors.load("intervals")
    document["vectors"][0] |= {"answer": ["0", "1"], "also_legal": [["1", "0"]]}
    assert vectors.regenerated(document) == in_spec("intervals.json")


@pytest.mark.parametrize("topic", ["trees", "hyperplanes"])
def test_the_audit_accepts_every_listed_tree(topic):
    for vector in (each for each in vectors.load(topic)["vectors"] if each["task"] == "tree"):
        data = data_in(vector["input"])
        for nodes in [vector["answer"], *vector["also_legal"]]:
            report = et.audit(tree_in(nodes, data.schema), data, **vector["input"]["options"])
            assert report.findings == (), vector["id"]


def test_the_command_writes_every_file_and_the_schema(tmp_path):
    assert main(["vectors", "-o", str(tmp_path / "new/folder")]) == 0
    written = {path.name: path.read_text("utf-8") for path in (tmp_path / "new/folder").iterdir()}
    names = [path.name for path in (ROOT / "spec/vectors").glob("*.json")] + [vectors.SCHEMA]
    assert written == {name: in_spec(name) for name in names}


def test_the_command_prints_a_topic_or_a_summary(capsys):
    assert main(["vectors", "--topic", "intervals", "--regenerate"]) == 0
    assert capsys.readouterr().out == in_spec("intervals.json")
    assert main(["vectors"]) == 0
    assert "hyperplanes.json" in capsys.readouterr().out


def test_a_file_in_the_folders_place_is_kept(tmp_path, capsys):
    (path := tmp_path / "notes").write_text("mine")
    assert main(["vectors", "-o", str(path)]) == 2
    assert (path.read_text(), "notes" in capsys.readouterr().err) == ("mine", True)


def test_only_vector_files_are_replaced(tmp_path):
    assert main(["vectors", "-o", str(tmp_path)]) == main(["vectors", "-o", str(tmp_path)]) == 0
    (tmp_path / "trees.json").write_text("mine")
    assert main(["vectors", "-o", str(tmp_path)]) == 2
    assert (tmp_path / "trees.json").read_text() == "mine"


def test_an_unknown_topic_is_refused():
    with pytest.raises(et.ExactreeError, match="choose from criteria"):
        vectors.load("../README")
