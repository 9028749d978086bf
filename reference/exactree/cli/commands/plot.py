"""Draw a picture, as png, svg or pdf by the suffix of the output file. A tree can be dot too.

  tree      the tree
  regions   decision regions over two numeric attributes, with the hyperplanes
  stages    the two stages at a node: normals, projections, and score against threshold
  impurity  entropy, Gini and classification error for two classes; needs no DATA
  pruning   the cost-complexity path
  errors    training and test error as the tree grows

All but a tree as svg or dot need Matplotlib.
"""

from __future__ import annotations

import argparse
import os
from typing import TYPE_CHECKING, Any

from exactree.cli.inputs import add_data_arguments, load_data, load_tree
from exactree.cli.output import check_output, emit
from exactree.cli.progress import Progress
from exactree.cli.records import add_record_arguments, chosen_record, typed_record
from exactree.cli.rules import add_dialect_arguments, dialect_options
from exactree.data import Dataset
from exactree.dialects import resolve
from exactree.errors import OptionError
from exactree.presentation import Explanation, explain, to_dot, to_svg
from exactree.tree import Tree
from exactree.tree.drawing.diagram import MAX_NODES

if TYPE_CHECKING:
    from exactree.presentation.pictures.style import Picture

EXAMPLES = """
exactree plot tree weather --dialect id3 -o tree.svg
exactree plot tree --tree tree.json -o tree.png
exactree plot tree loan --impurity gini --record no,single,80 -o path.svg
exactree plot regions iris --ignore sepal_length,sepal_width --dialect tsdt -o regions.png
exactree plot stages iris --dialect tsdt --node 2 -o stages.png
exactree plot pruning iris --prune ccp -o path.pdf
"""

# Each picture, with the flags that are for it and not for all.
_PICTURES = {
    "tree": {"tree", "max_nodes", "impurity", "row", "record"},
    "regions": {"tree", "attributes"},
    "stages": {"node"},
    "impurity": set(),
    "pruning": set(),
    "errors": set(),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("picture", choices=list(_PICTURES), metavar="PICTURE", help="see above")
    parser.add_argument("-o", "--output", metavar="FILE", required=True, help="the file to write")
    parser.add_argument("--tree", metavar="FILE", help="tree, regions: draw this saved tree")
    summary = f"tree: the most nodes to draw (default: {MAX_NODES})"
    parser.add_argument("--max-nodes", type=int, metavar="N", help=summary)
    summary = "tree: show this impurity at each node"
    parser.add_argument("--impurity", choices=["gini", "entropy", "error"], help=summary)
    add_record_arguments(parser.add_mutually_exclusive_group())
    summary = "regions: the two axes (default: those tested first)"
    parser.add_argument("--attributes", nargs=2, metavar=("X", "Y"), help=summary)
    summary = "stages: the node, numbered as in explain (default: the root)"
    parser.add_argument("--node", type=int, metavar="N", help=summary)
    add_data_arguments(parser, optional=True)
    add_dialect_arguments(parser)


def _format(args: argparse.Namespace) -> str:
    """The file's format, once the arguments are known to make sense together."""
    for flag in sorted(set().union(*_PICTURES.values()) - _PICTURES[args.picture]):
        if getattr(args, flag) is not None:
            raise OptionError(f"--{flag.replace('_', '-')} is not for the picture {args.picture}")
    if args.tree and dialect_options(args):
        raise OptionError("--tree draws a saved tree as it is, so it takes no rules for growing")
    if not (args.data or args.picture == "impurity" or (args.picture == "tree" and args.tree)):
        raise OptionError(f"the picture {args.picture} needs DATA")
    if args.row is not None and not args.data:
        raise OptionError("--row needs DATA")
    formats = ["png", "svg", "pdf", *["dot"] * (args.picture == "tree")]
    if (form := os.path.splitext(args.output)[1][1:].lower()) not in formats:
        raise OptionError(f"{args.output}: the name must end in one of .{', .'.join(formats)}")
    return str(form)


def _run(args: argparse.Namespace, data: Dataset) -> Explanation:
    dialect = resolve(args.dialect, **dialect_options(args))
    with Progress("growing", "rows", len(data), quiet=args.quiet) as bar:
        return explain(data, dialect=dialect, observer=bar.observer)


def _tree_and_record(args: argparse.Namespace) -> tuple[Tree, Any]:
    if not args.tree:
        record = chosen_record(args, data := load_data(args))
        return _run(args, data).tree, record
    tree = load_tree(args.tree)
    if args.row is not None:
        return tree, chosen_record(args, load_data(args, tree.schema))
    return tree, None if args.record is None else typed_record(args.record, tree.schema.attributes)


def _tree_picture(args: argparse.Namespace, form: str) -> str | bytes:
    tree, record = _tree_and_record(args)
    max_nodes = MAX_NODES if args.max_nodes is None else args.max_nodes
    if form == "dot":
        return to_dot(tree, impurity=args.impurity, record=record)
    if form == "svg":
        return to_svg(tree, max_nodes, impurity=args.impurity, record=record)
    from exactree.presentation.pictures import draw_tree

    return draw_tree(tree, max_nodes, impurity=args.impurity, record=record).to_bytes(form)


def _drawn(args: argparse.Namespace) -> Picture:
    from exactree.presentation import pictures

    if args.picture == "impurity":
        return pictures.draw_impurity()
    saved = load_tree(args.tree) if args.tree else None
    data = load_data(args, saved.schema if saved else None)
    if args.picture == "regions":
        tree = saved or _run(args, data).tree
        return pictures.draw_regions(tree, data, attributes=args.attributes)
    if args.picture == "errors":
        return pictures.draw_errors(data, dialect=args.dialect, **dialect_options(args))
    if args.picture == "stages":
        return pictures.draw_stages(_run(args, data), args.node or 0)
    return pictures.draw_pruning_path(_run(args, data))


def run(args: argparse.Namespace) -> int:
    form = _format(args)
    check_output(args, args.tree)
    is_tree = args.picture == "tree"
    emit(_tree_picture(args, form) if is_tree else _drawn(args).to_bytes(form), args.output)
    return 0
