"""Prune a saved tree by the method that --prune names.

DATA is the training data or, for reduced_error, the rows that were held out.
"""

import argparse

from exactree.api import prune
from exactree.cli.inputs import add_data_arguments, load_data, load_tree
from exactree.cli.output import add_tree_output_arguments, emit, written
from exactree.cli.rules import add_option_arguments, dialect_options
from exactree.errors import OptionError
from exactree.pruning import PRUNERS

EXAMPLES = """
exactree fit iris -o tree.json
exactree prune tree.json iris --prune ebp --confidence 0.1
exactree prune tree.json iris --prune ccp --alpha 0.02 -o pruned.json
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tree", metavar="TREE", help="a tree saved as JSON")
    add_tree_output_arguments(parser)
    add_data_arguments(parser)
    add_option_arguments(parser.add_argument_group("rules"))


def run(args: argparse.Namespace) -> int:
    options = dialect_options(args)
    if (method := options.pop("prune", "none")) == "none":
        raise OptionError(f"name a method with --prune: {', '.join(PRUNERS)}")
    tree = load_tree(args.tree)
    pruned = prune(tree, load_data(args, tree.schema), method=method, **options)
    emit(written(pruned, args.format), args.output)
    return 0
