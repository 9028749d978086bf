"""c5tree's C5Classifier without pruning, on numeric columns."""

from c5tree import C5Classifier

from exactree.testing import build_tree, check_learner, cut, leaf


def describe(node):
    if node.is_leaf:
        return leaf(node.class_label, weight=node.n_samples)
    return cut(node.feature, node.threshold, node.children["left"], node.children["right"])


def fit(X, y, max_depth=None, min_samples_split=2, min_samples_leaf=1):
    model = C5Classifier(max_depth, min_samples_split, min_samples_leaf, pruning=False).fit(X, y)
    return build_tree(model.tree_, X, y, describe=describe), model.predict


def check(**arguments):
    conventions = {"criterion": "gain_ratio", "zero_gain": False}
    return check_learner(fit, must_pass=False, **conventions | arguments)


if __name__ == "__main__":
    print(check())
