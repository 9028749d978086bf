"""An adapter for STree with a linear kernel: each branch is a support vector machine's plane."""

from collections import Counter
from typing import Any

import exactree as et
from exactree.builder import Sketch, build_tree, cut, leaf


def plane(node: Any, is_normalised: bool) -> tuple[dict[int, float], float]:
    """The weights and the threshold, in the units of the rows as they were given."""
    machine, column = node.get_classifier(), node.get_partition_column()
    weights, threshold = machine.coef_[column], -machine.intercept_[column]
    if is_normalised:
        weights = weights / node._scaler.scale_
        threshold += weights @ node._scaler.mean_
    return dict(zip(node.get_features(), weights, strict=True)), threshold


def tree_of(model: Any, X: Any, y: Any) -> et.Tree:
    if (model.kernel, model.multiclass_strategy) not in {("linear", "ovo"), ("liblinear", "ovr")}:
        raise ValueError("only with linear and ovo, or liblinear and ovr, is each test a plane")

    def describe(node: Any) -> Sketch:
        counts = Counter(model.classes_[node._y].tolist())
        if node.is_leaf():
            return leaf(counts=counts)
        return cut(*plane(node, model.normalize), node.get_down(), node.get_up(), counts=counts)

    return build_tree(model.tree_, X, y, describe=describe)
