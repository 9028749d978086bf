"""An exported rpart fit that is damaged, or does not fit the data."""

import copy
import json

import pytest

import exactree as et
from exactree.importers.rpart import read_rpart

pytestmark = pytest.mark.clause("RPART-9")

DATA = et.as_dataset([[1, "p"], [2, "p"], [3, "q"], [4, "q"]], list("BBAA"), names=["x", "f"])


def node(number, counts, **more):
    figures = {"rows": sum(counts), "weight": sum(counts), "errors": min(counts)}
    return {"id": number, "label": counts.index(max(counts)), "counts": counts, **figures, **more}


FIT = {
    "format": "exactree-rpart",
    "version": 1,
    "split": "gini",
    "unusual": [],
    "minsplit": 2,
    "minbucket": 1,
    "maxdepth": 30,
    "maxsurrogate": 5,
    "usesurrogate": 2,
    "cp": 0.01,
    "last_cp": 0.01,
    "classes": ["A", "B"],
    "predictors": [
        {"name": "x", "ordered": False},
        {"name": "f", "ordered": False, "levels": ["q", "p"]},
    ],
    "nodes": [
        node(1, [2, 2], splits=[{"predictor": 0, "threshold": 2.5, "below_goes_left": False}]),
        node(2, [2, 0]),
        node(3, [0, 2]),
    ],
}


def changed(path, value):
    part = fit = copy.deepcopy(FIT)
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    return json.dumps(fit)


def paths(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in items:
        yield (*path, key)
        if isinstance(item, dict | list):
            yield from paths(item, (*path, key))


def test_the_left_child_may_hold_the_higher_values():
    tree = read_rpart(json.dumps(FIT), DATA)
    assert tree.predict([[2.4, None], [2.5, None]]) == ["B", "A"]
    assert et.audit(tree, DATA, strict=True).ok


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["format"], "exactree-tree", "not what export_rpart writes"),
        (["version"], 2, "version 2"),
        (["nodes"], FIT["nodes"][:2], "lacks node 3"),
        (["nodes"], [*FIT["nodes"], node(9, [1, 0])], "node 9 .* has no parent"),
        (["nodes", 2, "id"], 1, "the same id"),
        (["nodes", 0, "splits"], [], "primary split is missing"),
        (["nodes", 0, "splits", 0], {"predictor": 1, "directions": [1]}, "for each level of 'f'"),
        (["nodes", 0, "splits", 0], {"predictor": 1, "directions": [1, 2]}, "the same way"),
        (["nodes", 0, "splits", 0, "predictor"], 1, "cannot test the nominal 'f'"),
        (["predictors", 0, "name"], "log(x)", r"uses 'log\(x\)'"),
        (["predictors", 0, "name"], "class", "name another column as target"),
        (["predictors", 1], {"name": "f"}, "'f' as numbers"),
        (["classes"], ["A", "C"], "'B' is not among"),
    ],
)
def test_damage_is_named(path, value, message):
    with pytest.raises(et.ExactreeError, match=message):
        read_rpart(changed(path, value), DATA)


def test_every_truncation_and_every_misplaced_list_is_refused():
    text = json.dumps(FIT)
    damaged = [text[:length] for length in range(len(text))]
    damaged += [changed(path, [[]]) for path in paths(FIT) if path[-1] != "ordered"]
    for document in damaged:
        with pytest.raises(et.ExactreeError):
            read_rpart(document, DATA)


def test_a_row_of_weight_zero_is_refused():
    with pytest.raises(et.ExactreeError, match="row 2 has weight 0"):
        read_rpart(json.dumps(FIT), DATA.weighted([1, 0, 1, 1]))
