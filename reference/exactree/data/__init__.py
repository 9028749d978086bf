"""Typed columns, labels and weights, and the subset of them that reaches a node."""

from exactree.data.dataset import Dataset
from exactree.data.ingest import as_dataset, as_table, conformed
from exactree.data.records import Counts, Records, majority
from exactree.data.schema import Attribute, Kind, Label, Schema
from exactree.data.table import UNSEEN, Table

__all__ = [
    "UNSEEN",
    "Attribute",
    "Counts",
    "Dataset",
    "Kind",
    "Label",
    "Records",
    "Schema",
    "Table",
    "as_dataset",
    "as_table",
    "conformed",
    "majority",
]
