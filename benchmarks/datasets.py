"""The data sets of the benchmarks, as NumPy arrays."""

import csv
import io
import subprocess

import numpy as np
from sklearn import datasets


def synthetic(rows, columns=20, seed=0, **settings):
    return datasets.make_classification(rows, columns, random_state=seed, **settings)


def letter():
    """Frey and Slate's letter recognition data, from R's mlbench package."""
    script = "data(LetterRecognition, package='mlbench'); write.csv(LetterRecognition, row.names=F)"
    output = subprocess.run(["Rscript", "-e", script], capture_output=True, text=True, check=True)
    _, *rows = csv.reader(io.StringIO(output.stdout))
    return np.array([row[1:] for row in rows], float), np.array([ord(row[0]) - 65 for row in rows])
