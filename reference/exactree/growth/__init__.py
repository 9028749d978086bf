"""Growing a tree: Hunt's recursion around the paper's two stages."""

from exactree.growth.decision import Decision
from exactree.growth.unpruned import grow, workshop_for

__all__ = ["Decision", "grow", "workshop_for"]
