"""chefboost's CART, on numeric columns. It writes its tree as a Python function, parsed here."""

import ast
import contextlib
import sys
import tempfile
from pathlib import Path
from unittest import mock

import pandas as pd
from chefboost import Chefboost

from exactree.testing import build_tree, check_learner, cut, leaf


def describe(statement):
    if isinstance(statement, ast.Return):
        return leaf(int(statement.value.value))
    sides, test = {}, statement.test
    while isinstance(statement, ast.If):
        sides[type(statement.test.ops[0])] = statement.body[0]
        statement = statement.orelse[0]
    left, right = (sides.get(sign, statement) for sign in (ast.LtE, ast.Gt))
    return cut(test.left.slice.value, ast.literal_eval(test.comparators[0]), left, right)


def fit(X, y):
    frame = pd.DataFrame(X).add_prefix("x")
    frame["Decision"] = pd.Series(map(str, y), dtype=object)
    settings = {"algorithm": "CART", "enableParallelism": False, "max_depth": 99}
    Chefboost.fit(frame, settings, silent=True)
    function = ast.parse(Path("outputs/rules/rules.py").read_text()).body[0]
    return build_tree(function.body[0], X, y, describe=describe)


def check(**arguments):
    """chefboost writes below the working folder, and imports what it wrote."""
    usual = {"examples": 100, "without": ["extremes"]}
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        mock.patch("sys.path", [folder, *sys.path]),
        mock.patch("gc.collect"),  # it collects at every node, which is most of its time
    ):
        return check_learner(fit, must_pass=False, **usual | arguments)


if __name__ == "__main__":
    print(check())
