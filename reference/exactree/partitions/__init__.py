"""The exact search of a nominal attribute's binary partitions, for `fit` and the audit alike."""

from exactree.partitions.search import grouping_contenders

__all__ = ["grouping_contenders"]
