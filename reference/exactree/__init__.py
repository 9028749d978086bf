"""exactree: exact decision trees, and an oracle for other implementations."""

from typing import TYPE_CHECKING

from exactree.api import audit, evaluate, fit, prune
from exactree.criteria import compare_splits
from exactree.data import Dataset, as_dataset
from exactree.dialect import Dialect
from exactree.dialects import resolve
from exactree.errors import ExactreeError
from exactree.oracle import Finding, Report, Verdict
from exactree.readers import read_table
from exactree.tree import Branch, Leaf, Tree

if TYPE_CHECKING:
    from exactree.presentation import explain

__version__ = "0.2.0"

__all__ = [
    "Branch",
    "Dataset",
    "Dialect",
    "ExactreeError",
    "Finding",
    "Leaf",
    "Report",
    "Tree",
    "Verdict",
    "as_dataset",
    "audit",
    "compare_splits",
    "evaluate",
    "explain",
    "fit",
    "prune",
    "read_table",
    "resolve",
]


def __getattr__(name: str) -> object:
    """Load `explain` on first use, so that programs which only compute start quickly."""
    if name != "explain":
        raise AttributeError(f"module 'exactree' has no attribute {name!r}")
    from exactree.presentation import explain

    return explain
