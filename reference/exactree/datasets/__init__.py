"""The bundled tables.

| Name | Credit |
|---|---|
| loan | Tan, Steinbach and Kumar, Introduction to Data Mining (2006) |
| weather | Quinlan, Induction of Decision Trees (1986), as Witten and Frank name its values |
| weather-numeric | Witten and Frank, Data Mining, after Quinlan, C4.5 (1993) |
| iris | Measured by Edgar Anderson (1935), as printed by R. A. Fisher (1936) |
"""

import os

from exactree.checks import choice
from exactree.data import Dataset
from exactree.readers import read_table

_FILES = {
    "loan": "loan.arff",
    "weather": "weather.arff",
    "weather-numeric": "weather-numeric.arff",
    "iris": "iris.csv",
}
NAMES = tuple(_FILES)


def path(name: str) -> str:
    """The file of a bundled table."""
    return os.path.join(os.path.dirname(__file__), _FILES[choice(NAMES)("the table", name)])


def load(name: str) -> Dataset:
    """A bundled table, with its last column as the target."""
    return read_table(path(name), encoding="utf-8")
