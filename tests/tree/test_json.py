import json

import jsonschema
import pytest
from hypothesis import given, settings

import exactree as et
from exactree.errors import TreeError
from tests.outside import ROOT
from tests.strategies import mixed_data, seeds

pytestmark = pytest.mark.clause("TREE-4")
SCHEMA = jsonschema.Draft202012Validator(
    json.loads((ROOT / "spec/schemas/tree.schema.json").read_text())
)
SAVED = sorted((ROOT / "tests/tree/saved").glob("*.json"))


def by_hand():
    return {
        "format": "exactree-tree",
        "version": 2,
        "attributes": [{"name": "x"}, {"name": "c", "kind": "nominal", "values": ["p", "q"]}],
        "classes": ["no", "yes"],
        "nodes": [
            {"label": 0, "test": {"normal": [[0, 1]], "threshold": 0.5}, "children": [2, 1]},
            {"label": 1},
            {"label": 0},
        ],
    }


def test_a_tree_written_by_hand_in_any_order():
    SCHEMA.validate(by_hand())
    tree = et.Tree.from_json(json.dumps(by_hand()))
    assert tree.predict([[0.5, "p"], [0.6, "p"]]) == ["no", "yes"]
    assert tree.nodes[0].children == (1, 2)


@settings(max_examples=25)
@given(seeds)
def test_saved_trees_follow_the_schema(source):
    tree = et.fit(mixed_data(source), dialect=source.choice(["cart", "hunt", "tsdt"]), prune="none")
    assert not list(SCHEMA.iter_errors(json.loads(tree.to_json())))


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.name)
def test_trees_of_each_format_version_open_whole(path):
    document = json.loads(path.read_text(encoding="utf-8"))
    SCHEMA.validate(document)
    assert json.loads(et.Tree.from_json(path.read_bytes()).to_json()) == document | {"version": 2}


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ("format", "pmml", "not a tree"),
        ("version", 3, "version 3"),
        ("colour", 1, "unknown key 'colour'"),
        ("classes", ["no", "no"], "'no' appears 2 times"),
        ("classes", [["no"], "yes"], "is not text"),
        ("attributes.0.kind", "ordinal", "'values' is missing"),
        ("attributes.0.kind", "colour", "'colour' is not one of"),
        ("preprocessing", {"class_weight": {"no": -1}}, "at least 0"),
        ("nodes", [], "no node 0"),
        ("nodes.0.children", [0, 1], "node 0 is reached twice"),
        ("nodes.0.children", [1, 1], "node 1 is reached twice"),
        ("nodes.0.children", [1, 3], r"children\[1\]: expected an index below 3"),
        ("nodes.0.children", [1], "2 outcomes but 1 children"),
        ("nodes.0", {"label": 0}, "node 1 cannot be reached"),
        ("nodes.1.label", "yes", r"nodes\[1\].label: expected an integer"),
        ("nodes.1.counts", [1], "each of the 2 classes"),
        ("nodes.1.counts", [1, -1], "negative"),
        ("nodes.0.test.threshold", "1e999999999", "not a finite number"),
        ("nodes.0.test.threshold", None, "expected a number"),
        ("nodes.0.test.normal", [[1, 1]], "cannot read the nominal 'c'"),
        ("nodes.0.test.normal", [[0, 0]], "not zero"),
        ("nodes.0.test.normal", [[0, -1]], "must be positive"),
        ("nodes.0.test.normal", [[0, 1], [0, 1]], "once for each"),
        ("nodes.0.test", {"attribute": 1, "groups": [[0], [0, 1]]}, "no value in common"),
        ("nodes.0.missing", {"child": 2}, "index below 2"),
        ("nodes.0.missing", "left", "expected an object"),
    ],
)
def test_a_malformed_tree_names_the_place(place, value, message):
    document = holder = by_hand()
    *steps, last = [int(step) if step.isdigit() else step for step in place.split(".")]
    for step in steps:
        holder = holder[step]
    holder[last] = value
    with pytest.raises(TreeError, match=message):
        et.Tree.from_json(json.dumps(document))


@pytest.mark.parametrize(
    "text", ["", '{"format": ', "[" * 100_000, b"\xff\xfe\x00", "[]"], ids=range(5)
)
def test_what_is_no_json_object(text):
    with pytest.raises(TreeError, match=r"not valid JSON|expected an object"):
        et.Tree.from_json(text)


def test_version_2_holds_dates_and_class_weights():
    tree = et.Tree.from_json((ROOT / "tests/tree/saved/v2-dates.json").read_bytes())
    assert tree.path(1) == ["day <= 2024-03-12"]
    assert tree.preprocessing.class_weight == (("c", 2.5),)
