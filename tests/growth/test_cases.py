"""Tiny inputs of the kinds that break real learners."""

import json
from fractions import Fraction

import pytest

import exactree as et
from exactree import criteria
from exactree.data import Records
from exactree.fast import FastSearch
from exactree.pruning import pruning_path
from exactree.two_stage import stage_one, stage_two
from tests.outside import ROOT

CASES = list(map(json.loads, (ROOT / "tests/cases/faults.jsonl").read_text().splitlines()))
OUR_NAMES = {
    "min_samples_leaf": "min_leaf",
    "min_samples_split": "min_split",
    "min_impurity_decrease": "min_weighted_gain",
    "min_weight_fraction_leaf": "min_leaf_share",
}


@pytest.mark.clause("GAIN-4", "NUM-1", "NUM-2", "DATA-3", "MISS-1", "PRUNE-12")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    options = {OUR_NAMES.get(name, name): value for name, value in case["params"].items()}
    nominal = options.pop("categorical", [])
    data = et.as_dataset(case["X"], case["y"], case.get("weights"), nominal=nominal)
    dialect = et.resolve("cart", nominal_split="multiway", **options)
    tree, root = et.fit(data, dialect=dialect), Records.of(data)
    rules = dialect.on(root.data)
    winners = stage_two(FastSearch.of(root), stage_one(root, rules), rules)
    top = tree.nodes[0]

    def root_score():
        return dialect.criterion.score([tree.nodes[child].counts for child in top.children])

    measures = {
        "root_feature": lambda: top.test.attribute if nominal else top.test.normal.axis,
        "root_threshold": lambda: top.test.threshold,
        "root_gini_gain": root_score,
        "root_gain_ratio": root_score,
        "best_root_gini_gain": lambda: winners[0].score(criteria.GINI),
        "optimal_root_splits": lambda: len(winners),
        "train_predictions": lambda: tree.predict(case["X"]),
        "n_leaves": lambda: tree.leaf_count,
        "node_faults": lambda: list(et.audit(tree, data).findings),
        "ccp_alphas": lambda: [str(step.alpha) for step in pruning_path(tree, criteria.gini).steps],
    }
    for name, expected in case["expected"].items():
        if name != "note":
            allowed = expected["any_of"] if isinstance(expected, dict) else [expected]
            assert measures[name]() in [
                Fraction(x) if isinstance(x, str) else x for x in allowed
            ], name
