"""Time full Gini trees against scikit-learn's, on tables whose shapes are drawn from a seed."""

import argparse
import platform
from importlib.metadata import version

import shapes
from sklearn.tree import DecisionTreeClassifier
from timing import against, header, row, seconds

import exactree as et

COLUMNS = {
    "fit": ["`fit`, arrays", "`fit`, lists"],
    "audit": ["`audit`"],
    "peers": ["cartlet ÷ `fit` (≥ 3)", "c5tree ÷ `fit` (≥ 2)"],
}
# The pure-Python peers take minutes on a larger table, and fall further behind.
PEER_CELLS = 100_000


def fit_cartlet(X, y):
    import cartlet

    columns = [{"name": f"x{j}", "dtype": "float", "type": "num"} for j in range(X.shape[1])]
    model = cartlet.DecisionTree(columns, task="classification", criterion="gini")
    model.load_data(X.tolist(), list(map(str, y)))
    model.train(validation_split=0)


def fit_c5tree(X, y):
    import c5tree

    c5tree.C5Classifier(pruning=False).fit(X, y)


def peer_cell(fit, X, y, ours, least):
    if X.size > PEER_CELLS:
        return "–"
    try:
        return against(seconds(lambda: fit(X, y)) / ours, least, at_least=True)
    except RecursionError:
        return "overflows"


def cells(kind, X, y, columns):
    """scikit-learn is given its input in the same form as exactree is."""
    model, lists = DecisionTreeClassifier(random_state=0), (X.tolist(), y.tolist())

    def audit():
        assert et.audit(model, X, y).ok

    theirs = seconds(lambda: model.fit(X, y))
    ours = seconds(lambda: et.fit(X, y)) if columns != ["audit"] else None
    if "fit" in columns:
        yield against(ours / theirs, kind.fit)
        from_lists = seconds(lambda: et.fit(*lists)) / seconds(lambda: model.fit(*lists))
        yield against(from_lists, kind.fit)
    if "audit" in columns:
        yield against(seconds(audit) / theirs, kind.audit)
    if "peers" in columns:
        yield peer_cell(fit_cartlet, X, y, ours, 3)
        yield peer_cell(fit_c5tree, X, y, ours, 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--shapes", type=int, default=3, help="tables of each kind")
    parser.add_argument("--kinds", nargs="+", choices=shapes.KINDS, default=list(shapes.KINDS))
    parser.add_argument("--columns", nargs="+", choices=COLUMNS, default=list(COLUMNS))
    given = parser.parse_args()
    print(f"Python {platform.python_version()}, scikit-learn {version('scikit-learn')}.")
    print("CPU time over that of scikit-learn's fit. Bold misses its target.")
    titles = [title for name in COLUMNS if name in given.columns for title in COLUMNS[name]]
    header("Table", *titles)
    for name in given.kinds:
        kind = shapes.KINDS[name]
        row(f"*{kind.title}: `fit` ≤ {kind.fit}, `audit` ≤ {kind.audit}*", *[""] * len(titles))
        for shape, X, y in shapes.tables(name, given.seed, given.shapes):
            row(shape, *cells(kind, X, y, given.columns))


if __name__ == "__main__":
    main()
