"""The CPU time of auditing a numeric model, as a multiple of that of fitting it on one thread.

The memory is the most that the audit had added after a tenth of its work, and at its end.
A later model reuses what an earlier one freed, so name one model to measure its memory.
"""

import argparse
import time

import numpy as np
import psutil
from lightgbm import LGBMClassifier
from sklearn import ensemble
from sklearn.datasets import make_friedman1
from sklearn.tree import DecisionTreeRegressor
from threadpoolctl import threadpool_limits
from xgboost import XGBClassifier

import exactree as et

# Each model for a number of trees. The unbinned ones, which are slow to fit too, get a tenth.
MODELS = {
    "hist": lambda n: ensemble.HistGradientBoostingRegressor(max_iter=n, early_stopping=False),
    "hist-logistic": lambda n: ensemble.HistGradientBoostingClassifier(
        max_iter=n, early_stopping=False
    ),
    "xgboost": lambda n: XGBClassifier(n_estimators=n, n_jobs=1),
    "lightgbm": lambda n: LGBMClassifier(n_estimators=n, n_jobs=1, verbose=-1),
    "xgboost-exact": lambda n: XGBClassifier(
        n_estimators=-(-n // 10), n_jobs=1, tree_method="exact"
    ),
    "gradient-boosting": lambda n: ensemble.GradientBoostingRegressor(n_estimators=-(-n // 10)),
    "tree": lambda _: DecisionTreeRegressor(),
}


def timed(task, *arguments):
    start = time.process_time()
    result = task(*arguments)
    return time.process_time() - start, result


def watched_audit(model, X, y):
    """The report, and the megabytes that were in use each time that a leaf was done."""
    process = psutil.Process()
    sizes = [process.memory_info().rss]
    report = et.audit(model, X, y, observer=lambda _: sizes.append(process.memory_info().rss))
    return report, [(size - sizes[0]) / 1e6 for size in sizes]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--trees", type=int, default=100)
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    X, measured = make_friedman1(args.rows, 20, noise=1, random_state=args.seed)
    print(
        f"{'model':18} {'nodes':>7} {'fit':>7} {'audit':>7} {'ratio':>6}  {'memory':>12}  verdict"
    )
    for name in args.models:
        model = MODELS[name](args.trees)
        y = measured > np.median(measured) if "Classifier" in repr(model) else measured
        fit = min(timed(model.fit, X, y)[0] for _ in range(3))
        audit, (report, sizes) = timed(watched_audit, model, X, y)
        line = f"{name:18} {report.node_count:7,} {fit:6.2f}s {audit:6.1f}s {audit / fit:5.0f}x"
        memory = f"{max(sizes[: len(sizes) // 10 + 1]):3.0f} -> {max(sizes):2.0f} MB"
        print(line, memory, report.verdict, sep="  ", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
