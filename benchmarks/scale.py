"""Large and awkward tables: two workers, a million rows, twin rows and a thousand classes.

python benchmarks/scale.py [workers] [million] [awkward]
"""

import json
import subprocess
import sys
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from sklearn.datasets import make_classification
from sklearn.tree import DecisionTreeClassifier
from timing import against, figure, header, row, seconds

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


def theirs(X, y, clock=time.process_time):
    return seconds(lambda: DecisionTreeClassifier(random_state=0).fit(X, y), clock)


def workers():
    X, y = make_classification(100_000, 20, random_state=0)
    with ProcessPoolExecutor(2) as pool:
        ours = seconds(lambda: et.fit(X, y, executor=pool), time.perf_counter, budget=5)
    ratio = against(ours / theirs(X, y, time.perf_counter), 0.6)
    row("100,000 × 20 on two workers, in wall time", f"{ours:.1f} s", ratio, "0.6")


def million():
    X, y = make_classification(1_000_000, 20, random_state=0)
    X = X.round(6)
    with tempfile.TemporaryDirectory() as folder:
        path, names = Path(folder, "table.csv"), ",".join([*(f"x{j}" for j in range(20)), "y"])
        np.savetxt(path, np.c_[X, y], ["%.6f"] * 20 + ["%d"], ",", header=names, comments="")
        output = subprocess.check_output([sys.executable, "-c", MILLION, path])
    (grown, audited, peak), peer = json.loads(output), theirs(X, y)
    row("1,000,000 × 20 from CSV: `fit`", f"{grown:.0f} s", against(grown / peer, 1), 1)
    row("the same: `audit`", f"{audited:.0f} s", against(audited / peer, 4), 4)
    memory = f"{against(peak / X.nbytes, 8)} × the table as doubles"
    row("the same: peak memory of both", f"{peak / 2**20:,.0f} MiB", memory, 8)


def awkward():
    warnings.filterwarnings("ignore", "The number of unique classes")  # scikit-learn's
    source, tables = np.random.RandomState(0), {}
    for rows in (400, 1_600):
        X = source.rand(rows // 2, 5).repeat(2, axis=0)
        tables[f"{rows:,} × 5, each row with a twin of the other class"] = X, np.arange(rows) % 2
    tables["1,000 × 5, labels drawn from 1,000 classes"] = (
        source.rand(1_000, 5),
        source.randint(0, 1_000, 1_000).astype(str),
    )
    for name, (X, y) in tables.items():
        data = et.as_dataset(X, y, classes=sorted(set(y.tolist())))
        ours = seconds(lambda data=data: et.fit(data))
        row(name, f"{ours:.2f} s", figure(ours / theirs(X, y)), "–")


if __name__ == "__main__":
    header("Work", "Measured", "÷ scikit-learn's fit", "Target")
    for part in (workers, million, awkward):
        if part.__name__ in sys.argv or not sys.argv[1:]:
            part()
