"""The learners of the oblique benchmark. Each maps (X, y, test rows) to (predictions, leaves)."""

import re
import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import exactree as et

WEKA = "/usr/share/java/weka.jar"


def ours(dialect="tsdt", **options):
    def learn(X, y, test):
        tree = et.fit(X, y, dialect=dialect, **options)
        return tree.predict(test), tree.leaf_count

    return learn


def _folds(count):
    """Shuffled, since the rows of several sets come in order."""
    return StratifiedKFold(count, shuffle=True, random_state=0)


def tuned_stree(X, y, test):
    """Standardised, with C chosen by 3-fold cross-validation."""
    from stree import Stree

    model = make_pipeline(StandardScaler(), Stree(random_state=0))
    search = GridSearchCV(model, {"stree__C": [0.01, 0.1, 1, 10]}, cv=_folds(3))
    with warnings.catch_warnings(action="ignore"):
        search.fit(X, y)
    return search.predict(test), search.best_estimator_[-1].nodes_leaves()[1]


def pruned_cart(X, y, test):
    """With ccp_alpha chosen by 5-fold cross-validation among all the steps of the path."""
    model = DecisionTreeClassifier(random_state=0)
    alphas = np.unique(model.cost_complexity_pruning_path(X, y).ccp_alphas.clip(0))[::-1]
    with warnings.catch_warnings(action="ignore"):
        search = GridSearchCV(model, {"ccp_alpha": alphas}, cv=_folds(5)).fit(X, y)
    return search.predict(test), search.best_estimator_.get_n_leaves()


def _write_arff(path, X, y, classes):
    lines = ["@relation data", *(f"@attribute x{j} numeric" for j in range(X.shape[1]))]
    lines += [f"@attribute class {{{','.join(map(str, range(classes)))}}}", "@data"]
    lines += [",".join(map(str, [*row, label])) for row, label in zip(X.tolist(), y, strict=True)]
    path.write_text("\n".join(lines) + "\n")


def weka_ft(X, y, test):
    """Gama's functional tree, with logistic models in its nodes and leaves, at its defaults."""
    with tempfile.TemporaryDirectory() as folder:
        train, held_out, model = (Path(folder, name) for name in ("a.arff", "b.arff", "model"))
        _write_arff(train, X, y, max(y) + 1)
        _write_arff(held_out, test, [0] * len(test), max(y) + 1)

        def run(*arguments):
            command = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", WEKA]
            command += ["weka.classifiers.trees.FT", *arguments]
            return subprocess.run(command, capture_output=True, text=True, check=True).stdout

        leaves = re.search(r"Number of Leaves\s*:\s*(\d+)", run("-t", train, "-no-cv", "-d", model))
        listing = run("-l", model, "-T", held_out, "-p", "0")
    return list(map(int, re.findall(r"^\s*\d+\s+\S+\s+\d+:(\d+)", listing, re.M))), int(leaves[1])


COMPARED = {
    "tsdt": ours(),
    "tsdt, ccp alone": ours(prune="ccp"),
    "STree, tuned": tuned_stree,
    "Weka FT": weka_ft,
    "CART, pruned": pruned_cart,
}
