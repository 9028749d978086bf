"""mlpack's decision tree, by its predictions and class shares. It runs in a child process."""

import mlpack
import numpy as np

from exactree.testing import check_learner


def fit(X, y, min_leaf=1):
    settings = {"minimum_leaf_size": min_leaf, "minimum_gain_split": 1e-12, "copy_all_inputs": True}
    model = mlpack.decision_tree_train(np.array(X), labels=np.array(y), **settings)["output_model"]

    def predict(rows):
        return mlpack.decision_tree_classify(model, np.array(rows))["predictions"]

    def shares(rows):
        return mlpack.decision_tree_probabilities(model, np.array(rows))["probabilities"]

    return None, predict, shares


def check(**arguments):
    return check_learner(fit, zero_gain=False, isolate=True, must_pass=False, **arguments)


if __name__ == "__main__":
    print(check())
