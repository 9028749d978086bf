"""A module for each peer with rules of its own. Importing one registers how they are explained."""

from exactree.presentation.explanation.peers import c45, rpart, tsdt

__all__ = ["c45", "rpart", "tsdt"]
