"""Decide whether a tree is one of the legal trees for its training data.

Exit status: 0 if it is, 1 if it is not, 3 if that could not be decided.
"""

import argparse
from dataclasses import replace
from typing import Any

from exactree.cli.inputs import (
    add_data_arguments,
    load_data,
    load_tree,
    refuse_to_overwrite,
    tree_bytes,
)
from exactree.cli.output import add_report_arguments, emit, wants_json
from exactree.cli.progress import Progress
from exactree.cli.rules import add_dialect_arguments, dialect_options
from exactree.cli.workers import add_jobs_argument, pool
from exactree.errors import OptionError
from exactree.importers import subjects_of
from exactree.oracle import Subject, audit_subjects
from exactree.readers.reading import naming

EXAMPLES = """
exactree fit iris -o tree.json
exactree audit tree.json iris
exactree audit tree.json iris --criterion entropy --format json
exactree audit model.onnx train.csv --from onnx --dialect sklearn
"""


def _from_json(args: argparse.Namespace, options: dict[str, Any]) -> list[Subject]:
    tree = load_tree(args.tree)
    unpruned = args.unpruned and load_tree(args.unpruned)
    subjects = subjects_of(tree, load_data(args, tree.schema), None, None, args.dialect, options)
    return [replace(subject, unpruned=unpruned) for subject in subjects]


def _from_onnx(args: argparse.Namespace, options: dict[str, Any]) -> list[Subject]:
    from exactree.importers import onnx_trees

    if args.unpruned is not None:
        raise OptionError("--unpruned does not go with --from onnx")
    options, data = options | {"member": args.member}, load_data(args)
    with naming(args.tree):
        return onnx_trees.subjects_of(
            tree_bytes(args.tree), data, None, None, args.dialect, options
        )


_SOURCES = {"json": _from_json, "onnx": _from_onnx}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("tree", metavar="TREE", help="the file of the tree")
    summary = "the format of TREE (default: json, unless its name ends in .onnx)"
    parser.add_argument("--from", dest="source", choices=list(_SOURCES), help=summary)
    summary = "the same tree before it was pruned, in the same format"
    parser.add_argument("--unpruned", metavar="FILE", help=summary)
    summary = "onnx: judge this one tree of an ensemble, counted from 0"
    parser.add_argument("--member", type=int, metavar="N", help=summary)
    summary = "fail on rounding too, on a departure from a peer's habit, and on anything unchecked"
    parser.add_argument("--strict", action="store_true", help=summary)
    summary = "score every candidate by the definition, without the fast search"
    parser.add_argument("--definition", action="store_true", help=summary)
    add_report_arguments(parser)
    add_jobs_argument(parser)
    add_data_arguments(parser)
    add_dialect_arguments(parser, default=None)


def run(args: argparse.Namespace) -> int:
    for path in filter(None, [args.tree, args.unpruned]):
        refuse_to_overwrite(args, path)
    source = args.source or ("onnx" if args.tree.lower().endswith(".onnx") else "json")
    if args.member is not None and source != "onnx":
        raise OptionError("--member needs --from onnx")
    subjects = _SOURCES[source](args, dialect_options(args))
    rows = sum(len(subject.data) for subject in subjects)
    with pool(args.jobs) as executor, Progress("auditing", "rows", rows, quiet=args.quiet) as bar:
        report = audit_subjects(
            subjects,
            strict=args.strict,
            definition=args.definition,
            observer=bar.observer,
            executor=executor,
        )
    emit(report.to_json() if wants_json(args) else str(report), args.output)
    return report.exit_status
