"""The rules of trees whose leaves are numbers: regression trees, and the trees of a booster.

exactree audits such trees, and does not grow them.
"""

from exactree.dialects.numeric.rules import LOSSES, NumericDialect, with_loss

__all__ = ["LOSSES", "NumericDialect", "with_loss"]
