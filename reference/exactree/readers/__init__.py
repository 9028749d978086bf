"""CSV, ARFF, Parquet and Excel files as checked tables. docs/files.md states the rules."""

from exactree.data.listener import Listener
from exactree.readers.reading import read_dataset, read_rows, read_table
from exactree.readers.settings import Settings

__all__ = ["Listener", "Settings", "read_dataset", "read_rows", "read_table"]
