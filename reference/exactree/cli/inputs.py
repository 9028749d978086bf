"""The data and the trees that commands read."""

import argparse
import os

from exactree import datasets
from exactree.data import Dataset, Schema, Table, as_table, conformed
from exactree.readers import read_table
from exactree.tree import Tree


def add_data_arguments(parser: argparse.ArgumentParser, *, optional: bool = False) -> None:
    """Add the positional DATA, and the flags that say how to read it."""
    summary = f"a CSV, TSV or ARFF file, or a bundled table: {', '.join(datasets.NAMES)}"
    parser.add_argument("data", metavar="DATA", nargs="?" if optional else None, help=summary)
    parser.add_argument("--target", metavar="COLUMN", help="the class column (default: the last)")


def load_data(args: argparse.Namespace, schema: Schema | None = None) -> Dataset:
    """The labelled rows of DATA, read as a tree's `schema` if one is given."""
    is_bundled = args.data in datasets.NAMES and not os.path.isfile(args.data)
    data = read_table(datasets.path(args.data) if is_bundled else args.data, args.target)
    return data if schema is None else conformed(schema, data)


def load_rows(args: argparse.Namespace, schema: Schema) -> Table:
    """The rows of DATA, to be predicted. They need no labels."""
    return as_table(load_data(args), schema.attributes)


def load_tree(path: str) -> Tree:
    """A tree that was saved as JSON."""
    with open(path, "rb") as file:
        return Tree.from_json(file.read())
