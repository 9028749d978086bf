"""The published files, read with a JSON parser alone and checked without exactree."""

import hashlib
import json
import re
from fractions import Fraction

import jsonschema
import pytest

from tests.outside import ROOT
from tests.vectors.consumer import agrees, answers
from tests.vectors.mistakes import MISTAKES, is_caught

FILES = [json.loads(path.read_bytes()) for path in sorted((ROOT / "spec/vectors").glob("*.json"))]
VECTORS = {vector["id"]: vector for file in FILES for vector in file["vectors"]}

each_file = pytest.mark.parametrize("file", FILES, ids=lambda file: file["topic"])
each_vector = pytest.mark.parametrize("vector", VECTORS.values(), ids=VECTORS)


@each_vector
def test_brute_force_finds_the_same_answers_and_the_named_mistake_does_not(vector):
    ours, theirs = answers(vector), [vector["answer"], *vector["also_legal"]]
    assert agrees(ours[0], theirs[0])
    assert len(ours) == len(theirs) == len(set(map(json.dumps, theirs)))
    assert all(any(agrees(one, other) for one in ours) for other in theirs)
    assert not is_caught(vector, None)
    assert is_caught(vector, vector["catches"])


@each_file
def test_a_file_follows_the_schema(file):
    jsonschema.validate(file, json.loads((ROOT / "spec/schemas/vectors.schema.json").read_bytes()))
    assert file["count"] == len(file["vectors"])
    assert file["mistakes"].keys() == {vector["catches"] for vector in file["vectors"]}
    assert all(vector["id"].startswith(f"{file['topic']}/") for vector in file["vectors"])


def test_there_are_enough_vectors_and_none_repeats_another():
    inputs = {json.dumps([vector["task"], vector["input"]]) for vector in VECTORS.values()}
    assert len(inputs) == len(VECTORS) == sum(file["count"] for file in FILES) >= 300
    assert MISTAKES.keys() == {vector["catches"] for vector in VECTORS.values()}


def test_every_clause_is_in_the_specification():
    text = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / "spec").rglob("*.md"))
    cited = {clause for vector in VECTORS.values() for clause in vector["clauses"]}
    assert cited <= set(re.findall(r"^### (\S+)", text, re.MULTILINE))


def test_an_id_keeps_its_input_for_good():
    """ids.txt is only ever added to. For a new vector, add the line that this test asks for."""
    lines = set()
    for name, vector in VECTORS.items():
        given = json.dumps([vector["task"], vector["input"]], sort_keys=True)
        lines.add(f"{name} {hashlib.sha256(given.encode()).hexdigest()[:8]}")
    assert lines == set((ROOT / "tests/vectors/ids.txt").read_text().splitlines())


def figure(name, key):
    answer = VECTORS[name]["answer"]
    return Fraction((answer if key is None else answer[key]).removeprefix("~"))


LOAN_CUTS = ["55", "65", "72p5", "80", "87p5", "92p5", "97p5", "110", "122p5", "172p5"]
LOAN_GINI = [".420", ".400", ".375", ".343", ".417", ".400", ".300", ".343", ".375", ".400"]
WEATHER = {
    "outlook": (".247", "1.577", ".156"),
    "temperature": (".029", "1.557", ".019"),
    "humidity": (".152", "1.000", ".152"),
    "windy": (".048", ".985", ".049"),
}
INTERVALS = {
    20: (".584", ".919"),
    50: (".670", ".888"),
    100: (".711", ".867"),
    500: (".763", ".833"),
    1000: (".774", ".824"),
    5000: (".789", ".811"),
}
RATIO_PARTS = ("gain", "split_information", "gain_ratio")

# A vector, which of its figures, the weight to divide it by, and the figure as textbooks give it.
PRINTED = [
    *(
        (f"criteria/loan-income-{cut}", "child_impurity", 1, gini)
        for cut, gini in zip(LOAN_CUTS, LOAN_GINI, strict=True)
    ),
    *(
        (f"criteria/weather-{name}", key, 1, value)
        for name, row in WEATHER.items()
        for key, value in zip(RATIO_PARTS, row, strict=True)
    ),
    *(
        (f"intervals/0p8-on-{n}-at-0p95", end, 1, row[end])
        for n, row in INTERVALS.items()
        for end in (0, 1)
    ),
    ("criteria/car-multiway-gini", "child_impurity", 1, ".163"),
    ("criteria/car-sports-gini", "child_impurity", 1, ".167"),
    ("criteria/node-1-5-gini", None, 1, ".278"),
    ("criteria/node-1-5-entropy", None, 1, ".650"),
    ("criteria/node-2-4-gini", None, 1, ".444"),
    ("pruning/pessimistic-7-leaves-penalty-1", None, 1, ".458"),
    ("pruning/pessimistic-4-leaves-penalty-1", None, 1, ".417"),
    ("pruning/wilson-2-in-7", None, 7, ".503"),
    ("pruning/wilson-1-in-4", None, 4, ".537"),
    ("pruning/wilson-1-in-3", None, 3, ".650"),
    ("pruning/c45-0-in-6", None, 6, ".206"),
    ("pruning/c45-0-in-9", None, 9, ".143"),
    ("pruning/c45-0-in-1", None, 1, ".750"),
    ("pruning/c45-1-in-16", None, 16, ".157"),
]


def test_the_worked_examples_give_the_textbooks_figures():
    for name, key, weight, printed in PRINTED:
        assert abs(figure(name, key) / weight - Fraction(printed)) <= Fraction(1, 2000), name


def cases(name):
    lines = (ROOT / "tests/cases" / name).read_text().splitlines()
    return [(case["name"].replace("_", "-"), case) for case in map(json.loads, lines)]


def test_every_pair_of_splits_is_a_vector_with_its_known_order():
    for name, case in cases("split-pairs.jsonl"):
        assert figure(f"criteria/{name}", None) == case["exact_order"]


def test_every_fault_is_a_vector_with_its_known_figures():
    for name, case in cases("faults.jsonl"):
        expected = case["expected"]
        if case["kind"] == "pruning":
            steps = VECTORS[name.replace("-", "/", 1)]["answer"]
            assert [Fraction(s["alpha"]) for s in steps] == list(
                map(Fraction, expected["ccp_alphas"])
            )
            continue
        vector = VECTORS[f"trees/{name}"]
        leaves = sum("children" not in node for node in vector["answer"])
        assert leaves == expected.get("n_leaves", leaves), name
        if "best_root_gini_gain" in expected:
            roots = answers(vector | {"task": "split"})
            assert roots[0]["score"] == Fraction(expected["best_root_gini_gain"]), name
            assert len(roots) == expected["optimal_root_splits"], name
