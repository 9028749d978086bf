"""The CPU time of each feature and interface, over that of a plain Gini tree on the same table.

python benchmarks/features.py [SEED]
"""

import contextlib
import io
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.datasets import make_classification
from timing import header, row, seconds

import exactree as et
from exactree import cli, criteria
from exactree.pruning import pruning_path
from exactree.sklearn import ExactTreeClassifier


def command(*arguments):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        assert cli.main(list(map(str, arguments))) == 0


def features(X, y, folder, source):
    fit, tree, table = partial(et.fit, X, y), et.fit(X, y), folder / "table.csv"
    names = ",".join([*(f"x{j}" for j in range(X.shape[1])), "y"])
    np.savetxt(table, np.c_[X, y], "%.9g", ",", header=names, comments="")
    gappy = np.where(source.rand(*X.shape) < 0.1, np.nan, X)
    nominal = [[f"v{round(x)}" for x in cells] for cells in X.tolist()]
    many_valued = [[f"v{round(300 * x)}" for x in cells[:5]] for cells in X.tolist()]
    return {
        "the estimator's `fit`": lambda: ExactTreeClassifier().fit(X, y),
        "`exactree fit`, from CSV to JSON": partial(command, "fit", table, "-o", folder / "t.json"),
        **{
            f"criterion `{name}`": partial(fit, criterion=name)
            for name in ("entropy", "gain_ratio", "error")
        },
        "fractional weights": partial(fit, source.uniform(0.5, 1.5, len(y))),
        "10% missing": partial(et.fit, gappy, y),
        "nominal columns, binary": partial(et.fit, nominal, y),
        "nominal columns, multiway": partial(et.fit, nominal, y, dialect="hunt"),
        "5 nominal columns of over 1,000 values": partial(et.fit, many_valued, y),
        **{
            f"dialect `{name}`, with its pruning": partial(fit, dialect=name)
            for name in ("sklearn", "c45", "j48", "rpart")
        },
        **{
            f"pruning by `{name}`": partial(et.prune, tree, X, y, method=name)
            for name in ("pessimistic", "ebp", "reduced_error", "ccp")
        },
        "the whole cost-complexity path": partial(pruning_path, tree, criteria.gini),
        "10-fold evaluation": partial(et.evaluate, X, y),
        "`explain`, as text": lambda: str(et.explain(X, y)),
        "predicting every row": partial(tree.predict, X),
        "saving": tree.to_json,
        "loading": partial(et.Tree.from_json, tree.to_json()),
    }


if __name__ == "__main__":
    source = np.random.RandomState(int(sys.argv[1]) if sys.argv[1:] else 0)
    X, y = make_classification(5_000, 20, random_state=source)
    plain = seconds(lambda: et.fit(X, y))
    header("Work", f"÷ a Gini tree ({plain:.2f} s)")
    with tempfile.TemporaryDirectory() as folder:
        for name, work in features(X, y, Path(folder), source).items():
            row(name, f"{seconds(work, budget=0.3) / plain:.2g}")
