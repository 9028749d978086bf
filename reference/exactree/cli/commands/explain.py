"""Show each step of growth and pruning, with exact numbers.

Nodes are numbered in preorder from 0, in the tree as it was grown, and keep their numbers
through pruning.
"""

import argparse

from exactree.cli.inputs import add_data_arguments, load_data
from exactree.cli.output import add_document_arguments, emit, written
from exactree.cli.progress import Progress
from exactree.cli.records import add_record_arguments, chosen_record
from exactree.cli.rules import add_dialect_arguments, dialect_options
from exactree.dialects import resolve
from exactree.markup import Document
from exactree.presentation import Explanation, explain

EXAMPLES = """
exactree explain loan
exactree explain weather --dialect id3 --node 0
exactree explain iris --prune ebp --pruning
exactree explain weather --dialect c45 --record 'sunny,hot,?,false'
exactree explain iris --dialect tsdt -o steps.html
exactree explain loan --no-clauses -o handout.tex
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--node", type=int, metavar="N", help="only this node")
    part.add_argument("--pruning", action="store_true", help="only the pruning")
    add_record_arguments(part)
    parser.add_argument("--full", action="store_true", help="cut no table and leave out no node")
    parser.add_argument("--no-clauses", action="store_true", help="hide tags such as [HUNT-2]")
    add_document_arguments(parser)
    add_data_arguments(parser)
    add_dialect_arguments(parser)


def run(args: argparse.Namespace) -> int:
    dialect, data = resolve(args.dialect, **dialect_options(args)), load_data(args)
    record = chosen_record(args, data)
    with Progress("growing", "rows", len(data), quiet=args.quiet) as bar:
        whole = explain(
            data,
            dialect=dialect,
            full=args.full,
            clauses=not args.no_clauses,
            observer=bar.observer,
        )
    part: Explanation | Document = whole
    if args.node is not None:
        part = whole.node(args.node)
    elif args.pruning:
        part = whole.pruning()
    elif record is not None:
        part = whole.record(record)
    emit(written(part, args.format), args.output)
    return 0
