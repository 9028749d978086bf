"""ydf's random forest. The defaults of `fit` are ydf's own; it counts the root as a level."""

import math

import pandas as pd
import ydf

from exactree.testing import Forest, build_tree, check_learner, cut, leaf

CONVENTIONS = {"criterion": "entropy", "zero_gain": False, "single_precision": True}
CONVENTIONS |= {"impute": "mean", "zero_weights_count": True}


def describe(node):
    said = {"shares": node.value.probability, "weight": node.value.num_examples}
    if node.is_leaf:
        return leaf(**said)
    test, sides = node.condition, (node.neg_child, node.pos_child)
    column = test.attribute - 2  # the label and the weights come first
    return cut(column, test.threshold, *sides, strict=True, missing=int(test.missing))


def fit(X, y, weights, min_leaf=5, max_depth=15, trees=3):
    settings = {"min_examples": min_leaf, "max_depth": max_depth + 1, "num_threads": 1}
    learner = ydf.RandomForestLearner("y", weights="w", num_trees=trees, **settings)
    model = learner.train(pd.DataFrame(X).add_prefix("x").assign(y=y, w=weights), verbose=0)
    roots = [tree.root for tree in model.iter_trees()]
    members = [build_tree(root, X, y, describe=describe, float32=True) for root in roots]
    samples = [
        learner.in_bag_example_indices(num_examples=len(y), tree_idx=t) for t in range(trees)
    ]
    forest = Forest(members, samples, max_features=math.ceil(math.sqrt(len(X[0]))))
    return forest, lambda rows: model.predict_class(pd.DataFrame(rows).add_prefix("x")).astype(int)


def check(**arguments):
    return check_learner(fit, supports=["missing"], must_pass=False, **CONVENTIONS | arguments)


if __name__ == "__main__":
    print(check())
