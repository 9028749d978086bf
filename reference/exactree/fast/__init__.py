"""All that exists only for speed. Each part equals its definition, and no audit runs any of it."""

from exactree.fast.pruning_path import links_in_one_pass
from exactree.fast.search import FastSearch

__all__ = ["FastSearch", "links_in_one_pass"]
