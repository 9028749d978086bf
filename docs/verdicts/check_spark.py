"""Spark MLlib's decision tree in local mode, at its defaults: 32 bins and a depth of 5."""

from pyspark.ml.classification import DecisionTreeClassifier
from pyspark.ml.linalg import Vectors
from pyspark.sql import SparkSession
from sklearn.datasets import load_breast_cancer, load_digits

import exactree as et
from exactree.testing import build_tree, cut, leaf

CONVENTIONS = {"zero_gain": False, "merge_leaves": True, "max_depth": 5}
SPARK = SparkSession.builder.master("local[1]").config("spark.ui.enabled", False).getOrCreate()


def describe(node):
    if node.numDescendants() == 0:
        return leaf(int(node.prediction()), counts=list(node.impurityStats().stats()))
    test = node.split()
    return cut(test.featureIndex(), test.threshold(), node.leftChild(), node.rightChild())


def fit(X, y):
    rows = [(Vectors.dense(row), float(label)) for row, label in zip(X, y, strict=True)]
    model = DecisionTreeClassifier().fit(SPARK.createDataFrame(rows, ["features", "label"]))
    return build_tree(model._java_obj.rootNode(), X, y, describe=describe)


if __name__ == "__main__":
    for X, y in (load(return_X_y=True) for load in (load_breast_cancer, load_digits)):
        print(et.audit(fit(X, y), X, y, edges="used", **CONVENTIONS), end="\n\n")
