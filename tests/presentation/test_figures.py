"""What the SVG and DOT pictures say."""

import re

import pytest

import exactree as et
from exactree.builder import build_tree, cut, leaf
from exactree.presentation import to_dot, to_svg
from tests.presentation.samples import LOAN


@pytest.mark.parametrize("draw", [to_dot, to_svg])
def test_an_ordinal_branch_lists_only_the_values_that_reach_it(draw):
    doses, labels = ["3", "8", "20", "60", "150"], ["none", "none", "some", "full", "full"]
    data = et.as_dataset([[dose] for dose in doses], labels, ordinal={0: doses})
    groups = re.findall(r"\{([\d, ]+)\}", draw(et.fit(data)))
    assert sorted(groups) == ["20, 60, 150", "3, 8", "60, 150"]


def test_impurities_and_one_records_path():
    dot = to_dot(et.fit(LOAN), impurity="gini", record=["no", "single", 80])
    assert re.findall(r"Gini ([\d.]+)", dot)[:4] == ["0.420", "0.500", "0.000", "0.375"]
    assert re.findall(r"(\d -> \d).*penwidth", dot) == ["0 -> 1", "1 -> 3", "3 -> 5"]


def test_a_numeric_tree_shows_its_values():
    root = cut(0, 1.5, leaf(value=2.5), leaf(value=7.25))
    tree = build_tree(root, [[1], [2]], [2.5, 7.25])
    assert ">7.25</text>" in to_svg(tree, record=[2])
    with pytest.raises(et.ExactreeError, match="no class counts"):
        to_svg(tree, impurity="gini")
