"""Split search: the definition, and one fast equivalent."""

from exactree.splits.definition import Definition, candidates, spelled_out
from exactree.splits.fast import FastSearch
from exactree.splits.search import Search, optimal
from exactree.splits.split import Feature, Gap, Groups, Split
from exactree.splits.terms import Terms

__all__ = [
    "Definition",
    "FastSearch",
    "Feature",
    "Gap",
    "Groups",
    "Search",
    "Split",
    "Terms",
    "candidates",
    "optimal",
    "spelled_out",
]
