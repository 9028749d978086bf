"""The rules, read back from their text, classify as the tree does."""

import operator
import re
from fractions import Fraction

import pytest

import exactree as et
from tests.presentation.samples import LOAN, WEATHER, mixed

SIGNS = {"<=": operator.le, ">": operator.gt, "<": operator.lt, ">=": operator.ge}


def holds(claim, record):
    if claim.startswith("("):
        parts = claim.removeprefix("(").removesuffix(", or missing)").split(" and ")
        return record[parts[0].split()[0]] is None or all(holds(part, record) for part in parts)
    name, sign, rest = claim.split(" ", 2)
    if (value := record[name]) is None or sign == "is":
        return rest == ("missing" if value is None else "known")
    if sign in SIGNS:
        return SIGNS[sign](value, Fraction(rest))
    return value in rest.strip("{}").split(", ")


def conclusions(rules, record):
    for premise, label in re.findall(r"if (.*) then class = (\w)", rules):
        if all(holds(claim, record) for claim in re.split(r" and (?![^(]*\))", premise)):
            yield label


@pytest.mark.parametrize("options", [{}, {"dialect": "hunt"}, {"prune": "ebp"}], ids=str)
@pytest.mark.parametrize("seed", range(6))
def test_one_rule_fires_and_agrees_with_the_tree(seed, options):
    tree = et.fit(mixed(seed, missing=0.25 * (seed % 2)), **options)
    rules, rows = tree.to_rules(), mixed(99, missing=0.15, rows=80).table.rows()
    fired = [list(conclusions(rules, dict(zip("abcd", row, strict=True)))) for row in rows]
    for labels, answer in zip(fired, tree.predict(rows), strict=True):
        assert labels in ([], [answer])
    assert any(fired)


@pytest.mark.parametrize("seed", range(6))
def test_every_training_record_meets_a_rule(seed):
    data = mixed(seed, missing=0.25)
    rules = et.fit(data).to_rules()
    for row in data.table.rows():
        assert len(list(conclusions(rules, dict(zip("abcd", row, strict=True))))) == 1


def test_quinlans_five_rules():
    assert et.fit(WEATHER, dialect="id3").to_rules().splitlines() == [
        "if outlook = sunny and humidity = high then play = no  (3 of 3)",
        "if outlook = sunny and humidity = normal then play = yes  (2 of 2)",
        "if outlook = overcast then play = yes  (4 of 4)",
        "if outlook = rainy and windy = true then play = no  (2 of 2)",
        "if outlook = rainy and windy = false then play = yes  (3 of 3)",
    ]


def test_a_looser_bound_is_dropped():
    rules = et.fit([[0], [1], [2]], list("ABC")).to_rules()
    assert rules.splitlines()[-1] == "if x0 > 1.5 then class = C  (1 of 1)"


def test_a_composite_is_defined_after_the_rules():
    tree = et.fit([[0, 2], [2, 0], [2, 2]], list("AAB"), composites="total = x0 + x1")
    assert tree.to_rules().splitlines()[-2:] == [
        "if total > 3 then class = B  (1 of 1)",
        "where total = x0 + x1",
    ]


def test_a_lone_leaf():
    assert et.fit(LOAN, max_depth=0).to_rules() == "always defaulted = no  (7 of 10)\n"
