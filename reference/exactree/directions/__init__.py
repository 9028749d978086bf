"""Stage one: the candidate normals at a node."""

from exactree.directions.basic import Axes, Fixed
from exactree.directions.climbing import HillClimbing
from exactree.directions.components import ICA, PCA, Householder
from exactree.directions.discriminant import LDA, MaxMargin, MeanDifferences
from exactree.directions.estimated import Estimated
from exactree.directions.exhaustive import Exhaustive
from exactree.directions.finder import Finder, candidate_features
from exactree.directions.names import finders_from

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
    "candidate_features",
    "finders_from",
]
