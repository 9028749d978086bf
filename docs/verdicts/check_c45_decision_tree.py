"""c45-decision-tree's C45Classifier, which takes every column as nominal."""

import pandas as pd
from C45 import C45Classifier

from exactree.testing import build_tree, by_value, check_learner, leaf


def describe(node):
    if hasattr(node, "label"):
        return leaf(node.label, weight=node.weight)
    return by_value(node.attribute, node.children)


def fit(X, y):
    model = C45Classifier()
    model.fit(pd.DataFrame(X).add_prefix("x"), pd.Series(y, name="class"))
    return build_tree(model.tree, X, y, describe=describe), model.predict


def check(**arguments):
    columns = {"supports": ["nominal"], "without": ["numeric"]}
    conventions = {"criterion": "gain_ratio", "zero_gain": False}
    return check_learner(fit, "id3", must_pass=False, **columns | conventions | arguments)


if __name__ == "__main__":
    print(check())
