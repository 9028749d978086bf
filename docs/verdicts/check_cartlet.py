"""cartlet's DecisionTree, on numeric and nominal columns."""

from cartlet import DecisionTree

from exactree.testing import build_tree, by_value, check_learner, cut, leaf


def describe(node):
    if not isinstance(node, list):
        return leaf(int(node if isinstance(node, str) else max(node, key=node.get)))
    name, operator, value, yes, no = node
    if operator == "<=":
        return cut(name, value, yes, no)
    return by_value(name, [(value, yes), (..., no)])


def fit(X, y, weights=None, criterion="gini", max_depth=None, min_split=2, min_leaf=1):
    kinds = [("str", "cat") if isinstance(cell, str) else ("float", "num") for cell in X[0]]
    model = DecisionTree(
        features=[{"name": f"x{j}", "dtype": d, "type": t} for j, (d, t) in enumerate(kinds)],
        task="classification",
        criterion=criterion,
        max_depth=max_depth,
        min_samples_split=min_split,
        min_samples_leaf=min_leaf,
    )
    model.load_data(X, y, weights)
    model.train()
    tree = build_tree(model.model, X, y, describe=describe)
    return tree, lambda rows: [int(model.predict(row)) for row in rows]


def check(**arguments):
    conventions = {"nominal_split": "one_vs_rest", "zero_gain": False}
    return check_learner(fit, supports=["nominal"], must_pass=False, **conventions | arguments)


if __name__ == "__main__":
    print(check())
