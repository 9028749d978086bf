"""Show each step of growth and pruning, with exact numbers.

Nodes are numbered in preorder from 0, in the tree as it was grown.
"""

import argparse
import csv
import os

from exactree.cli.inputs import add_data_arguments, load_data
from exactree.cli.output import add_output_argument, emit
from exactree.cli.progress import Progress
from exactree.cli.rules import add_dialect_arguments, dialect_options
from exactree.data import Attribute, Dataset, Label
from exactree.dialects import resolve
from exactree.errors import OptionError
from exactree.markup import Document
from exactree.presentation import Explanation, explain

EXAMPLES = """
exactree explain loan
exactree explain weather --dialect id3 --node 0
exactree explain iris --prune ebp --pruning
exactree explain weather --dialect c45 --record 'sunny,hot,?,false'
exactree explain iris --dialect tsdt -o steps.html
"""

_SUFFIXES = {".md": "markdown", ".html": "html", ".htm": "html"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--node", type=int, metavar="N", help="only this node")
    part.add_argument("--pruning", action="store_true", help="only the pruning")
    part.add_argument("--row", type=int, metavar="N", help="the path of this row of DATA, from 1")
    summary = "the path of a new record: its values in the columns' order, with ? for a missing one"
    part.add_argument("--record", metavar="A,B,...", help=summary)
    parser.add_argument("--full", action="store_true", help="cut no table and leave out no node")
    summary = "default: by the suffix of --output, and otherwise text"
    parser.add_argument("--format", choices=["text", "markdown", "html"], help=summary)
    add_output_argument(parser)
    add_data_arguments(parser)
    add_dialect_arguments(parser)


def _cell(word: str, attribute: Attribute) -> Label | None:
    declared = {str(value): value for value in attribute.values}
    if word in declared or word in {"", "?"}:
        return declared.get(word)
    try:
        return float(word) if attribute.is_numeric else word
    except ValueError:
        raise OptionError(f"--record: {attribute.name!r} needs a number, not {word!r}") from None


def _record(args: argparse.Namespace, data: Dataset) -> list[Label | None] | None:
    """The record whose path was asked for, if any."""
    attributes = data.table.attributes
    if args.row is not None:
        if not 1 <= args.row <= len(data):
            raise OptionError(f"there is no row {args.row}; the rows are 1 to {len(data)}")
        return list(data.table.take([args.row - 1]).rows()[0])
    if args.record is None:
        return None
    words = [word.strip() for row in csv.reader(args.record.splitlines()) for word in row]
    if len(words) != len(attributes):
        names = ", ".join(attribute.name for attribute in attributes[:20])
        raise OptionError(f"--record needs {len(attributes)} values ({names}), not {len(words)}")
    return list(map(_cell, words, attributes))


def run(args: argparse.Namespace) -> int:
    dialect, data = resolve(args.dialect, **dialect_options(args)), load_data(args)
    record = _record(args, data)
    with Progress("growing", "rows", len(data), quiet=args.quiet) as bar:
        whole = explain(data, dialect=dialect, full=args.full, observer=bar.observer)
    part: Explanation | Document = whole
    if args.node is not None:
        part = whole.node(args.node)
    elif args.pruning:
        part = whole.pruning()
    elif record is not None:
        part = whole.record(record)
    form = args.format or _SUFFIXES.get(os.path.splitext(args.output or "")[1].lower(), "text")
    writers = {"text": part.to_text, "markdown": part.to_markdown, "html": part.to_html}
    emit(writers[form](), args.output)
    return 0
