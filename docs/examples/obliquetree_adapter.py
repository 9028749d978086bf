"""An adapter for obliquetree's `Classifier`, which exports its nodes as nested dictionaries."""

from typing import Any

from obliquetree.utils import export_tree

import exactree as et
from exactree.builder import Sketch, build_tree, by_value, cut, leaf


def describe(node: dict[str, Any]) -> Sketch:
    # With two classes, a node stores the second one's share alone.
    shares = node["values"] if "values" in node else [1 - node["value"], node["value"]]
    # Its impurity is left out: release 1.1.1 stores an arbitrary number at a leaf of one row.
    figures = {"shares": shares, "rows": node["n_samples"]}
    if node["is_leaf"]:
        return leaf(**figures)
    left, right = node["left"], node["right"]
    if node["is_oblique"]:
        weights = dict(zip(node["features"], node["weights"], strict=True))
        return cut(weights, node["threshold"], left, right, **figures)
    figures["missing"] = "left" if node["missing_go_left"] else "right"
    if "category_left" in node:
        children = {tuple(node["category_left"]): left, ...: right}
        return by_value(node["feature_idx"], children, **figures)
    return cut(node["feature_idx"], node["threshold"], left, right, **figures)


def tree_of(model: Any, X: Any, y: Any) -> et.Tree:
    data = et.as_dataset(X, y, nominal=model.categories)
    return build_tree(export_tree(model)["tree"], data, describe=describe)
