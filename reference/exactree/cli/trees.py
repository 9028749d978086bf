"""The forms in which a command writes a tree."""

import argparse
import os

from exactree.cli.output import add_output_argument, emit
from exactree.tree import Tree

_SUFFIXES = {".txt": "text", ".dot": "dot", ".gv": "dot"}


def add_tree_output_arguments(parser: argparse.ArgumentParser) -> None:
    summary = "default: text, or in a file json, unless its name ends in .txt or .dot"
    parser.add_argument("--format", choices=["text", "json", "rules", "dot"], help=summary)
    add_output_argument(parser)


def emit_tree(tree: Tree, args: argparse.Namespace) -> None:
    """A file gets JSON by default, because no other form can be loaded again."""
    form = args.format or "text"
    if args.format is None and args.output not in {None, "-"}:
        form = _SUFFIXES.get(os.path.splitext(args.output)[1].lower(), "json")
    if form in {"rules", "dot"}:
        from exactree.presentation import to_dot, to_rules

        emit(to_dot(tree) if form == "dot" else to_rules(tree), args.output)
    else:
        emit(tree.to_json() if form == "json" else str(tree), args.output)
