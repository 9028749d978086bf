"""CSV, TSV and ARFF files as checked tables. docs/files.md states the rules."""

from exactree.readers.reading import read_dataset, read_rows, read_table
from exactree.readers.settings import Listener, Settings

__all__ = ["Listener", "Settings", "read_dataset", "read_rows", "read_table"]
