"""The fast search. It only discards candidates that provably lose; exact scores decide the rest."""

from exactree.splits.fast.search import FastSearch

__all__ = ["FastSearch"]
