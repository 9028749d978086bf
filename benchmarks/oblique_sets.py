"""The data sets of the oblique benchmark, as NumPy arrays with classes numbered from 0."""

import csv
import io
import itertools
import subprocess
from functools import partial

import numpy as np
from scipy.io import arff
from sklearn import datasets

SEGMENT = "/usr/share/doc/weka/examples/segment-challenge.arff"


def _numbered(X, y):
    return np.array(X, float), np.unique(y, return_inverse=True)[1]


def _from_r(expression):
    """The complete rows of a data frame whose last column is the class."""
    script = f"library(mlbench); write.csv(na.omit({expression}), row.names=FALSE)"
    output = subprocess.run(["Rscript", "-e", script], capture_output=True, text=True, check=True)
    _, *rows = csv.reader(io.StringIO(output.stdout))
    return _numbered([row[:-1] for row in rows], [row[-1] for row in rows])


def mlbench(name, part=""):
    return _from_r(f"{{data({name}); {name}{part}}}")


def balance():
    """A scale with a weight and a distance on each side tips left, tips right or balances."""
    X = np.array(list(itertools.product(range(1, 6), repeat=4)))
    return _numbered(X, np.sign(X[:, 0] * X[:, 1] - X[:, 2] * X[:, 3]))


def segment():
    rows = arff.loadarff(SEGMENT)[0].tolist()
    return _numbered([row[:-1] for row in rows], [row[-1] for row in rows])


# The defaults of tsdt were chosen on these.
ELEVEN = {
    "iris": partial(datasets.load_iris, return_X_y=True),
    "wine": partial(datasets.load_wine, return_X_y=True),
    "breast cancer": partial(datasets.load_breast_cancer, return_X_y=True),
    "breast cancer 683": partial(mlbench, "BreastCancer", "[-1]"),
    "Pima": partial(mlbench, "PimaIndiansDiabetes"),
    "sonar": partial(mlbench, "Sonar"),
    "glass": partial(mlbench, "Glass"),
    "vehicle": partial(mlbench, "Vehicle"),
    "ionosphere": partial(mlbench, "Ionosphere"),
    "vowel": partial(mlbench, "Vowel", "[-1]"),
    "balance": balance,
}

# These had no part in that choice.
FURTHER = {
    "digits": partial(datasets.load_digits, return_X_y=True),
    "segment": segment,
    "satellite, every 4th row": partial(mlbench, "Satellite", "[c(TRUE, FALSE, FALSE, FALSE), ]"),
    "waveform": partial(_from_r, "{set.seed(0); as.data.frame(mlbench.waveform(1000))}"),
    "house votes": partial(_from_r, "{data(HouseVotes84); data.matrix(rev(HouseVotes84))}"),
}
