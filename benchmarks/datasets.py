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


def noise():
    source = np.random.RandomState(0)
    return source.rand(5_000, 10), source.randint(0, 2, 5_000)


def binary():
    X, y = synthetic(10_000, 40, n_informative=10)
    return (X > 0).astype(float), y


TWO_CLASS = {
    "breast cancer": lambda: datasets.load_breast_cancer(return_X_y=True),
    "narrow": lambda: synthetic(500, 5),
    "pure noise": noise,
    "synthetic": lambda: synthetic(10_000),
    "tall": lambda: synthetic(100_000),
}
MANY_CLASS = {
    "digits": lambda: datasets.load_digits(return_X_y=True),
    "letter": letter,
    "binary columns": binary,
    "continuous": lambda: synthetic(5_000, n_informative=8, n_classes=5),
}
