"""The speed targets, each as a ratio to a peer in the same run.

    python benchmarks/speed.py [--quick]

--quick leaves out the million rows, and the pure-Python peers on 100,000 rows.
"""

import compileall
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path

import c5tree
import cartlet
import datasets
import numpy as np
from sklearn.tree import DecisionTreeClassifier

import exactree as et

MILLION = """
import json, resource, sys, time, exactree as et
data = et.read_table(sys.argv[1])
start = time.process_time()
tree = et.fit(data)
grown = time.process_time()
assert et.audit(tree, data, strict=True).ok
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
print(json.dumps([grown - start, time.process_time() - grown, peak]))
"""


def seconds(work, clock=time.process_time, budget=1.0):
    """The best of as many runs as fit in the budget, and of one at least."""
    times = []
    while not times or sum(times) < budget:
        start = clock()
        work()
        times.append(clock() - start)
    return min(times)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*titles):
    print()
    row(*titles)
    row(*["---"] * len(titles))


def against(ratio, target, *, at_least=False):
    """A ratio, in bold where it misses its target."""
    text = f"{ratio:.2f}" if ratio < 10 else f"{ratio:.0f}"
    return text if (ratio >= target if at_least else ratio <= target) else f"**{text}**"


def fit_cartlet(X, y):
    columns = [{"name": f"x{j}", "dtype": "float", "type": "num"} for j in range(X.shape[1])]
    model = cartlet.DecisionTree(columns, task="classification", criterion="gini")
    model.load_data(X.tolist(), list(map(str, y)))
    model.train(validation_split=0)


def slower_peer(fit, ours, least):
    try:
        return against(seconds(fit) / ours, least, at_least=True)
    except RecursionError:
        return "it overflows"


def growth_row(name, X, y, target, with_slow_peers):
    model = DecisionTreeClassifier(random_state=0)
    theirs, ours = seconds(lambda: model.fit(X, y)), seconds(lambda: et.fit(X, y))
    peers = [lambda: fit_cartlet(X, y), lambda: c5tree.C5Classifier(pruning=False).fit(X, y)]
    faster = [
        slower_peer(peer, ours, least) if with_slow_peers else ""
        for peer, least in zip(peers, (3, 2), strict=True)
    ]
    weights = np.random.RandomState(0).uniform(0.5, 1.5, len(y))
    variants = [{"criterion": "entropy"}, {"criterion": "gain_ratio"}, {"weights": weights}]
    slower = [against(seconds(lambda v=v: et.fit(X, y, **v)) / ours, 2.5) for v in variants]
    tree = et.fit(X, y)
    audits = [against(seconds(lambda m=m: et.audit(m, X, y)) / ours, 1.5) for m in (tree, model)]
    shape = f"{len(y):,} × {X.shape[1]}, {len(set(y))} classes"
    row(
        f"{name}, {shape}",
        f"{against(ours / theirs, target)} (≤ {target})",
        *faster,
        *slower,
        *audits,
    )


def growth_table(quick):
    header(
        *("Full Gini tree", "÷ scikit-learn", "cartlet ÷ ours (≥ 3)", "c5tree ÷ ours (≥ 2)"),
        *("Entropy (≤ 2.5)", "Gain ratio (≤ 2.5)", "Fractional weights (≤ 2.5)"),
        *("Audit of ours (≤ 1.5)", "Audit of theirs (≤ 1.5)"),
    )
    for sets, usual in ((datasets.TWO_CLASS, 2), (datasets.MANY_CLASS, 8)):
        for name, load in sets.items():
            X, y = load()
            is_large = len(y) >= 100_000
            growth_row(name, X, y, 1 if is_large else usual, not (quick and is_large))


def whole_process(*arguments):
    def children():
        return sum(os.times()[2:4])

    command = [sys.executable, *arguments]
    runs = [command] * 10  # the clock for child processes ticks only 100 times a second
    return seconds(
        lambda: [subprocess.run(c, capture_output=True, check=True) for c in runs], children
    )


def million_rows():
    X, y = datasets.synthetic(1_000_000)
    X = X.round(6)
    with tempfile.TemporaryDirectory() as folder:
        path, names = Path(folder, "table.csv"), ",".join([*(f"x{j}" for j in range(20)), "y"])
        np.savetxt(path, np.c_[X, y], ["%.6f"] * 20 + ["%d"], ",", header=names, comments="")
        output = subprocess.check_output([sys.executable, "-c", MILLION, path])
    grown, audited, peak = json.loads(output)
    theirs = seconds(lambda: DecisionTreeClassifier(random_state=0).fit(X, y))
    row("1,000,000 × 20 from CSV: growth", "scikit-learn", "≤ 1", against(grown / theirs, 1))
    row("the same: audit", "our growth", "≤ 1.5", against(audited / grown, 1.5))
    row("the same: peak memory", "the table as doubles", "≤ 8", against(peak / X.nbytes, 8))


def other_table(quick):
    header("Work", "Divided by", "Target", "Measured")
    compileall.compile_dir(Path(et.__file__).parent, quiet=1)  # as pip does when it installs
    X, y = datasets.synthetic(100_000)
    model, rows = DecisionTreeClassifier(random_state=0), X.tolist()
    theirs = seconds(lambda: model.fit(X, y), time.perf_counter)
    with ProcessPoolExecutor(2) as pool:
        ours = seconds(lambda: et.fit(X, y, executor=pool), time.perf_counter, budget=5)
        tree = et.fit(X, y, executor=pool)
    row(
        "100,000 × 20 on two workers, wall time",
        "scikit-learn",
        "aim 0.5",
        against(ours / theirs, 0.5),
    )
    ratio = seconds(lambda: tree.predict(rows)) / seconds(lambda: model.predict(rows))
    row("predicting 100,000 rows from lists", "scikit-learn", "≤ 10", against(ratio, 10))
    ratio = whole_process("-m", "exactree", "fit", "iris") / whole_process(
        "-c", "import sklearn.tree"
    )
    row(
        "`exactree fit iris`, whole process",
        "importing `sklearn.tree`",
        "≤ 0.2",
        against(ratio, 0.2),
    )
    if not quick:
        million_rows()


if __name__ == "__main__":
    peers = ", ".join(f"{name} {version(name)}" for name in ("scikit-learn", "cartlet", "c5tree"))
    print(f"Python {platform.python_version()}, {peers}. Bold misses its target.")
    growth_table("--quick" in sys.argv)
    other_table("--quick" in sys.argv)
