"""Grow the canonical tree of a dialect."""

import argparse

from exactree.api import fit
from exactree.cli.inputs import add_data_arguments, load_data
from exactree.cli.output import add_tree_output_arguments, emit, written
from exactree.cli.progress import Progress
from exactree.cli.rules import add_dialect_arguments, dialect_options
from exactree.cli.workers import add_jobs_argument, pool
from exactree.dialects import resolve

EXAMPLES = """
exactree fit iris --max-depth 2
exactree fit weather --dialect id3 --format rules
exactree fit iris --criterion entropy --prune ebp -o tree.json
exactree fit shirts.csv --target sold --ignore id --ordinal size=S,M,L
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_tree_output_arguments(parser)
    summary = "grow the same tree by the two documents' code alone, which is slow"
    parser.add_argument("--definition", action="store_true", help=summary)
    add_jobs_argument(parser)
    add_data_arguments(parser)
    add_dialect_arguments(parser)


def run(args: argparse.Namespace) -> int:
    dialect, data = resolve(args.dialect, **dialect_options(args)), load_data(args)
    with (
        pool(args.jobs) as executor,
        Progress("growing", "rows", len(data), quiet=args.quiet) as bar,
    ):
        tree = fit(
            data,
            dialect=dialect,
            definition=args.definition,
            observer=bar.observer,
            executor=executor,
        )
    emit(written(tree, args.format), args.output)
    return 0
