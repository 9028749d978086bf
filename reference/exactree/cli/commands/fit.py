"""Grow the canonical tree of a dialect."""

import argparse

from exactree.cli.inputs import add_data_arguments, load_data
from exactree.cli.output import add_output_argument, emit
from exactree.cli.rules import add_dialect_arguments, dialect_options
from exactree.dialects import resolve
from exactree.fitting import fit

EXAMPLES = """
exactree fit iris --max-depth 2
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["text", "json"], default="text")
    add_output_argument(parser)
    add_data_arguments(parser)
    add_dialect_arguments(parser)


def run(args: argparse.Namespace) -> int:
    dialect = resolve(args.dialect, **dialect_options(args))
    tree = fit(load_data(args), dialect=dialect)
    emit(tree.to_json() if args.format == "json" else str(tree), args.output)
    return 0
