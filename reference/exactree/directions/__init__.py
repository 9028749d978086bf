"""Stage one: the candidate normals at a node."""

from exactree.dialect import Finder
from exactree.directions.climbing import HillClimbing
from exactree.directions.components import ICA, PCA, Householder
from exactree.directions.discriminant import LDA, MaxMargin, MeanDifferences
from exactree.directions.estimated import Estimated
from exactree.directions.exhaustive import Exhaustive
from exactree.directions.fixed import Fixed
from exactree.directions.names import finders_from
from exactree.geometry import Axes

__all__ = [
    "ICA",
    "LDA",
    "PCA",
    "Axes",
    "Estimated",
    "Exhaustive",
    "Finder",
    "Fixed",
    "HillClimbing",
    "Householder",
    "MaxMargin",
    "MeanDifferences",
    "finders_from",
]
