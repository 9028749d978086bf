"""Stage one: the candidate normals at a node."""

from exactree.directions.basic import Axes, Fixed
from exactree.directions.finder import Finder, candidate_features
from exactree.directions.names import finders_from

__all__ = ["Axes", "Finder", "Fixed", "candidate_features", "finders_from"]
