"""The time of each feature beside a plain Gini tree, on 10,000 rows of 20 columns.

python benchmarks/features.py
"""

import numpy as np
from sklearn.datasets import make_classification
from timing import header, row, seconds

import exactree as et
from exactree import criteria
from exactree.pruning import pruning_path


def features(X, y, tree):
    source = np.random.RandomState(0)
    gappy = np.where(source.rand(*X.shape) < 0.1, np.nan, X)
    nominal = [[f"v{round(x)}" for x in cells] for cells in X.tolist()]
    many_valued = [[f"v{round(300 * x)}" for x in cells[:5]] for cells in X.tolist()]
    saved = tree.to_json()
    return {
        **{
            f"dialect `{name}`, with its pruning": lambda name=name: et.fit(X, y, dialect=name)
            for name in ("sklearn", "c45", "j48", "rpart", "tsdt")
        },
        "10% missing": lambda: et.fit(gappy, y),
        "nominal columns, binary": lambda: et.fit(nominal, y),
        "nominal columns, multiway": lambda: et.fit(nominal, y, dialect="hunt"),
        "5 nominal columns of about 2,000 values": lambda: et.fit(many_valued, y),
        "the `error` criterion (thousands of levels)": lambda: et.fit(X, y, criterion="error"),
        **{
            f"pruning by `{name}`": lambda name=name: et.prune(tree, X, y, method=name)
            for name in ("pessimistic", "ebp", "reduced_error", "ccp")
        },
        "10-fold evaluation": lambda: et.evaluate(X, y),
        "`explain`, as text": lambda: str(et.explain(X, y)),
        "saving": tree.to_json,
        "loading": lambda: et.Tree.from_json(saved),
    }


def pruning_paths():
    X, y = make_classification(100_000, random_state=0)
    for name, impurity in [("gini", criteria.gini), ("entropy", criteria.entropy)]:
        tree, growth = (
            et.fit(X, y, criterion=name),
            seconds(lambda n=name: et.fit(X, y, criterion=n)),
        )
        for risk, measure in [("errors", criteria.classification_error), (name, impurity)]:
            path = seconds(lambda t=tree, m=measure: pruning_path(t, m))
            row(f"{name}, {tree.leaf_count:,} leaves", risk, f"{path / growth:.2f}")


if __name__ == "__main__":
    X, y = make_classification(10_000, random_state=0)
    plain = seconds(lambda: et.fit(X, y))
    header("Work", "÷ our Gini tree")
    for name, work in features(X, y, et.fit(X, y)).items():
        row(name, f"{seconds(work) / plain:.2g}")
    header("Tree", "Risk", "The whole cost-complexity path ÷ growth (< 1)")
    pruning_paths()
