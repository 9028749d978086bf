"""Grow a tree on the iris table, audit it, then catch a fault planted in a copy of it."""

import argparse
from dataclasses import replace
from fractions import Fraction
from textwrap import indent

from exactree import datasets
from exactree.api import audit, fit
from exactree.cli.output import emit
from exactree.data import Dataset
from exactree.errors import OracleError
from exactree.pruning import recounted
from exactree.tree import Branch, Hyperplane, Tree

EXAMPLES = "exactree demo"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def _off_by_one(tree: Tree, data: Dataset) -> Tree:
    """The tree with its last cut one measurement too low, and counts that are true to that cut."""
    index, branch = [(i, node) for i, node in enumerate(tree.nodes) if isinstance(node, Branch)][-1]
    assert isinstance(branch.test, Hyperplane)
    assert branch.test.threshold is not None
    test = replace(branch.test, threshold=branch.test.threshold - Fraction(1, 10))
    nodes = (*tree.nodes[:index], replace(branch, test=test), *tree.nodes[index + 1 :])
    return recounted(replace(tree, nodes=nodes), data)


def _show(heading: str, *results: object) -> None:
    emit("\n\n".join([heading, *(indent(str(result), "    ") for result in results)]) + "\n\n")


def run(args: argparse.Namespace) -> int:
    data = datasets.load("iris")
    tree = fit(data, max_depth=2)
    faulty = _off_by_one(tree, data)
    sound, caught = audit(tree, data), audit(faulty, data)
    if not sound.ok or caught.ok:
        raise OracleError("the audit misjudged a tree of the demo")
    _show("1. Grow a tree on Fisher's irises, and audit it.", tree, sound)
    _show("2. Plant a fault in a copy: its last cut is off by one value.", faulty)
    _show("3. Audit the copy. The audit names the node and shows a better split.", caught)
    emit("Next, on a table of your own: exactree fit table.csv -o tree.json")
    return 0
