"""The exact search of a nominal attribute's binary partitions, for `fit` and the audit alike."""

from exactree.partitions.search import cheapest_first, grouping_contenders

__all__ = ["cheapest_first", "grouping_contenders"]
