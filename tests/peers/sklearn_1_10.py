"""Run by a Python that has scikit-learn 1.10: print the verdicts on its categorical models."""

import itertools
import json
import sys

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import exactree as et

SETTINGS = [{}, {"min_samples_leaf": 7}, {"max_depth": 3, "criterion": "entropy"}]
SETTINGS += [{"max_features": 2, "min_samples_leaf": 4}, {"splitter": "random"}]


def table(seed):
    draw = np.random.default_rng(seed)
    X = np.c_[draw.integers(0, 7, 90), draw.normal(size=90), draw.integers(0, 3, 90) * 10]
    y = (X[:, 0] % 3 == 0) ^ (X[:, 1] > 0.8) ^ (draw.random(90) < 0.15)
    X[draw.random(X.shape) < 0.1 * (seed % 2)] = np.nan
    return X, y


def honest():
    for seed, settings in itertools.product(range(int(sys.argv[1])), SETTINGS):
        model = DecisionTreeClassifier(categorical_features=[0, 2], random_state=seed, **settings)
        yield model, *table(seed)
    for kind in (RandomForestClassifier, ExtraTreesClassifier):
        yield kind(3, random_state=0), *table(0)
        yield kind(3, categorical_features=[0, 2], random_state=0), *table(1)
    X, y = table(2)
    frame = pd.DataFrame({"colour": pd.Categorical([f"c{x:g}" for x in X[:, 0]]), "size": X[:, 1]})
    yield DecisionTreeClassifier(categorical_features="from_dtype"), frame, y


def planted():
    """A stump that was fitted on other labels, with the counts of the true ones. Of the shares
    0, 1, 0, 1, it puts the first two together, where the first and third would be pure."""
    X, y = np.arange(4).reshape(4, 1), [0, 1, 0, 1]
    model = DecisionTreeClassifier(categorical_features=[0], max_depth=1).fit(X, [0, 0, 1, 1])
    model.tree_.value[:] = 0.5
    model.tree_.impurity[:] = 0.5
    return et.audit(model, X, y)


reports = [et.audit(model.fit(X, y), X, y) for model, X, y in honest()]
faults = [[f.verdict, f.clause, str(f.gap)] for f in planted().findings]
print(json.dumps([len(reports), [str(r) for r in reports if r.verdict != "conforms"], faults]))
